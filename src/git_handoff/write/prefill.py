"""What `write` adds to its author's text: the state of git, what the commits say, and items to close.

The Working Tree section is for readers only. No verdict depends on it.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from git_handoff.discovery import with_discovered
from git_handoff.gate.freshness import is_to_be_squashed
from git_handoff.gate.seen import records
from git_handoff.gate.status import uncommitted_changes, uncommitted_work, work_to_note
from git_handoff.git.history import Commit
from git_handoff.git.refs import current_branch
from git_handoff.index.database import open_index
from git_handoff.notes.message_lines import next_steps_in
from git_handoff.notes.model import KINDS, PARTS, THREAD_PARTS
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.render import Addition, extended, item_lines, sections_of
from git_handoff.notes.words import gist
from git_handoff.places import is_note
from git_handoff.project import Project
from git_handoff.report import mask
from git_handoff.text import counted, printable, shorten
from git_handoff.write.given import Content, combined

MAX_ENTRIES = 10
MAX_SUBJECTS = 20
MAX_OPEN_ITEMS = 5

_HEADING = PARTS["working_tree"]
_OPENING = r"On (?:branch `[^`]*`|a branch|a detached HEAD), (?:clean\.|all is committed except:)"
_ENTRY = r"- (?:`[^`]+`|[\d,]+ (?:\w+ )?files?) \([\d,]+ lines?(?: in [\d,]+ files?)?\)"
_HINT = "<!-- handoff: {} -->"
# What only the author knows comes before what the commits have said.
_QUESTIONS = {
    "summary": "Where do things stand? This becomes the commit's trailer.",
    "dead_ends": "What did you try that failed, and why? Git cannot tell.",
    "decisions": "What did you choose, and why?",
    "should_know": "What surprised you, and would surprise the next person?",
    "in_progress": "What is half done, and where did it stall?",
    "done": "What is finished?",
    "closed": "This work touches these open items. List the id of any that is over.",
    "next_steps": "What should the next person do first?",
}


class GitState(NamedTuple):
    project: str  # this and the branch are empty when they must not be shown
    branch: str
    slug: str  # the branch as part of a file's name
    work: dict[str, int]  # uncommitted lines by path
    has_notes: bool  # whether any note is not committed
    tree: list[str]  # the lines of the Working Tree section
    short_tree: list[str]  # the same for a handoff that has no room for names


class OpenItem(NamedTuple):
    id: str
    kind: str
    text: str

    def __str__(self) -> str:
        return f"[{self.id}] {self.kind}: {shorten(self.text, 100)}"


class Start(NamedTuple):
    said: Content  # what the commits since the last note say, which a squash would lose
    open_items: list[OpenItem]  # those about the files of these commits and of the uncommitted work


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
    has_notes = any(is_note(change.path) for change in changes) or bool(saved_notes(project))
    return GitState(name if _can_show(name) else "", branch, slug, work, has_notes, tree, short_tree)


def saved_notes(project: Project) -> list[str]:
    """The notes that `write` saved here and that HEAD lacks. Where git ignores them, only this tells."""
    paths = {record.path for record in records(project.repo) if is_note(record.path)}
    return [
        path for path in paths if project.has_working_path(path) and not project.repo.find(f"HEAD:{path}")
    ]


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
    for section in sections_of(text):
        if section.heading.lower() == _HEADING.lower():
            inside = range(section.line, min(section.end, len(lines)))
            ours += [index for index in inside if re.fullmatch(f"{_OPENING}|{_ENTRY}", lines[index].rstrip())]
    if not ours:
        return extended(text, [Addition("working_tree", _HEADING, tree)], layout)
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


def starting_point(project: Project, work: Mapping[str, int], *, is_alone: bool = False) -> Start:
    """`work` is what is not committed, and a handoff that `is_alone` will be committed without it."""
    commits, committed = work_to_note(project)
    commits = [commit for commit in commits if not (commit.is_merge or is_to_be_squashed(commit))]
    is_up_to_date = is_alone or sum(work.values()) <= project.settings.allowance
    paths = [*work, *committed]
    said = _said_by(commits, is_up_to_date=is_up_to_date) if commits else {}
    return Start(said, _touched_items(project, paths) if paths else [])


def _touched_items(project: Project, paths: list[str]) -> list[OpenItem]:
    """Threads come first, as the work may have ended them."""
    with open_index(with_discovered(project), recent=True) as index:
        entries = sorted(index.open_about(paths), key=lambda entry: entry.part not in THREAD_PARTS)
    return [OpenItem(entry.id, KINDS[entry.part], entry.text) for entry in entries[:MAX_OPEN_ITEMS]]


def left_to_say(said: Content, given: Collection[str]) -> Content:
    """What the commits say of the parts that were not `given`."""
    left = {part: items for part, items in said.items() if part not in given}
    if "done" in given:
        left.pop("summary", None)  # the author's own words make the better trailer
    if "; ".join(left.get("done", ())) in left.get("summary", ()):
        del left["done"]
    return left


def _said_by(commits: Sequence[Commit], *, is_up_to_date: bool) -> Content:
    """Once more work has followed, the last commit no longer says where things stand or what comes next."""
    subjects = [mask(commit.subject) for commit in commits[-MAX_SUBJECTS:]]
    steps = [next_steps_in(mask(commit.message)) for commit in commits[-MAX_SUBJECTS:]]
    said: Content = {"done": []}
    if is_up_to_date:
        # A commit with no line may have been too small to need one.
        newest = max((index for index, own in enumerate(steps) if own), default=-1)
        said["summary"] = ["; ".join(subjects) if len(subjects) < 3 else subjects[newest]]
        said["next_steps"], steps[newest] = steps[newest], []
    for index, subject in enumerate(subjects):
        if not says_nothing(subject):
            said["done"].append(subject)
        for step in steps[index]:
            is_done = any(gist(step) <= gist(later) for later in subjects[index + 1 :])
            if step.lower() != "none" and not is_done:
                said["done"].append(f"Planned at that point: {step}")
    if len(commits) > len(subjects):
        said["done"].append(f"Before these came {counted(len(commits) - len(subjects), 'more commit')}")
    return combined(said)


def open_item_lines(items: Sequence[OpenItem], how: str = "handoff write --close ID") -> list[str]:
    if not items:
        return []
    return [f"This work touches these open items. To close one: {how}", *(f"  {item}" for item in items)]


def editor_draft(start: Start) -> str:
    said, items = start
    lines = [_HINT.format("These comments and empty sections are left out.")]
    for part, question in _QUESTIONS.items():
        if part == "closed" and not items:
            continue
        lines += ["", f"## {PARTS[part]}", _HINT.format(question)]
        if part == "closed":
            lines += [_HINT.format(str(item).replace("-->", "->")) for item in items]
        lines += [line for text in said.get(part, ()) for line in item_lines(part, text)] or [""]
    return "\n".join(lines) + "\n"


def without_hints(text: str) -> str:
    return re.sub(_HINT.format(".*?") + r"\n?", "", text)
