"""What a handoff says of the repository: its name, the branch, and the work that is not committed.

The Working Tree section is for readers only. No verdict depends on it.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from git_handoff.gate.status import uncommitted_changes, uncommitted_work
from git_handoff.git.refs import current_branch
from git_handoff.notes import render
from git_handoff.notes.model import PARTS
from git_handoff.places import is_note
from git_handoff.project import Project
from git_handoff.report import mask
from git_handoff.text import counted, printable

MAX_ENTRIES = 10

_HEADING = PARTS["working_tree"]
_OPENING = r"On (?:branch `[^`]*`|a branch|a detached HEAD), (?:clean\.|all is committed except:)"
_ENTRY = r"- (?:`[^`]+`|[\d,]+ (?:\w+ )?files?) \([\d,]+ lines?(?: in [\d,]+ files?)?\)"


class GitState(NamedTuple):
    project: str  # this and the branch are empty when they must not be shown
    branch: str
    slug: str  # the branch as part of a file's name
    work: dict[str, int]  # uncommitted lines by path
    has_notes: bool  # whether any note is not committed
    tree: list[str]  # the lines of the Working Tree section
    short_tree: list[str]  # the same for a handoff that has no room for names


def git_state(project: Project) -> GitState:
    repo = project.repo
    # A linked worktree's folder is often named after its branch, so ask where the repository is.
    home, git_dir = os.path.split(repo.common_dir)
    name = os.path.basename(home if git_dir == ".git" else repo.root)
    changes = uncommitted_changes(project)
    work = uncommitted_work(project, changes)
    branch = current_branch(repo)
    slug = "-".join(re.findall(r"[a-z0-9]+", branch.lower())) or "branch"
    if not branch:
        place, slug = "a detached HEAD", "detached"
    elif _can_show(branch) and _can_show(slug):
        place = f"branch `{branch}`"
    else:
        place, branch, slug = "a branch", "", "branch"
    tree = short_tree = [f"On {place}, clean."]
    if work:
        opening = [f"On {place}, all is committed except:", ""]
        tree = opening + listing(work, {change.path for change in changes if not change.mode})
        short_tree = [*opening, _count(work, work, "file")]
    has_notes = any(is_note(change.path) for change in changes)
    return GitState(name if _can_show(name) else "", branch, slug, work, has_notes, tree, short_tree)


def listing(work: Mapping[str, int], new: Collection[str]) -> list[str]:
    """Bullets for the tracked and staged paths. The untracked ones, `new`, are only counted.

    Nobody chose to share those, and a name can say as much as a file.
    """
    groups = _folded([path for path in work if path not in new])
    largest_first = sorted(groups, key=lambda name: -sum(work[path] for path in groups[name]))
    named = sorted(filter(_can_show, largest_first[:MAX_ENTRIES]))
    lines = []
    for name in named:
        paths = groups.pop(name)
        size = counted(sum(work[path] for path in paths), "line")
        if name.endswith("/"):
            size += f" in {counted(len(paths), 'file')}"
        lines.append(f"- `{name}` ({size})")
    if groups:
        lines.append(_count(work, [path for paths in groups.values() for path in paths], "other file"))
    unnamed = [path for path in work if path in new]
    if unnamed:
        lines.append(_count(work, unnamed, "untracked file"))
    return lines


def with_working_tree(text: str, tree: list[str], layout: str) -> str:
    """Put `tree` in place of the lines that we generated before. What people added there stays."""
    lines = text.split("\n")
    ours = []
    for section in render.sections_of(text):
        if section.heading.lower() == _HEADING.lower():
            inside = range(section.line, min(section.end, len(lines)))
            ours += [index for index in inside if re.fullmatch(f"{_OPENING}|{_ENTRY}", lines[index].rstrip())]
    if not ours:
        return render.extended(text, [render.Addition("working_tree", _HEADING, tree)], layout)
    if ours[0] + 2 in ours and not lines[ours[0] + 1]:
        ours.append(ours[0] + 1)
    rest = [line for index, line in enumerate(lines) if index > ours[0] and index not in ours]
    return "\n".join([*lines[: ours[0]], *tree, *rest])


def _folded(paths: list[str]) -> dict[str, list[str]]:
    """The paths under the names that stand for them: their own, or for a long list those of folders."""
    groups = {path: [path] for path in paths}
    depth = max((path.count("/") for path in paths), default=0)
    while len(groups) > MAX_ENTRIES and depth:
        by_folder = defaultdict(list)
        for path in paths:
            steps = path.split("/")
            by_folder["/".join(steps[:depth]) + "/" if len(steps) > depth else path].append(path)
        groups = {name if len(held) > 1 else held[0]: held for name, held in by_folder.items()}
        depth -= 1
    return groups


def _count(work: Mapping[str, int], paths: Collection[str], noun: str) -> str:
    return f"- {counted(len(paths), noun)} ({counted(sum(work[path] for path in paths), 'line')})"


def _can_show(name: str) -> bool:
    """Whether a name can stand in backticks, and holds nothing for which the gate would refuse the note."""
    return "`" not in name and len(name) <= 200 and name == printable(name).strip() == mask(name)
