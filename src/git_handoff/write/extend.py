"""Adding to one handoff's text. Lines are only ever inserted, so that every edit by hand stays."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from git_handoff.gate.content import check_text
from git_handoff.gate.status import uncommitted_work
from git_handoff.git.refs import current_branch
from git_handoff.notes import render
from git_handoff.notes.model import OTHER, PARTS, Section
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.render import Block
from git_handoff.notes.words import tokens
from git_handoff.notes.working_tree import listing
from git_handoff.places import HANDOFF_FILE
from git_handoff.project import Project
from git_handoff.text import BOM, printable

_ORDER = [*list(PARTS)[:-1], OTHER, "working_tree"]
_RULES = ("", "---", "***", "___")


def extended(text: str, blocks: Sequence[Block], layout: str) -> str:
    """The text with each block in its section: a summary first, all else last, and nothing twice."""
    if not blocks:
        return text
    lines = render.closed(text).removesuffix("\n").split("\n") if text else []
    sections = sections_of("\n".join(lines))
    groups = defaultdict(list)
    for block in sorted(blocks, key=lambda block: _ORDER.index(block.part)):
        groups[block.part, block.heading].append(block.lines)
    # At one place, an old section's new lines come before new sections.
    additions: dict[tuple[int, bool], list[str]] = defaultdict(list)
    for (part, heading), bodies in groups.items():
        if section := _section_for(sections, part, heading, layout):
            ends = (s.line - 1 for s in sections if s.line > section.line and s.level <= section.level)
            old = "\n".join(["", *lines[section.line : next(ends, len(lines))], ""])
            new = [body for body in bodies if "\n".join(["", *body, ""]) not in old]
            place, added = _addition(lines, section, new)
            additions[place, False] += added
        else:
            later = (s for s in sections if s.level < 7 and _ORDER.index(s.part) > _ORDER.index(part))
            first = next(iter(sections) if part == "summary" else later, None)
            place = _last_filled(lines, first.line - 1 if first else len(lines))
            title = f"{'#' * render.section_level(layout)} {heading}"
            additions[place, True] += ["", title, *_joined(title, bodies)]
    for (place, _), added in sorted(additions.items(), reverse=True):
        gap = [""] if added and place < len(lines) and lines[place].strip() else []
        lines[place:place] = added + gap
    return "\n".join(lines).removeprefix("" if text else "\n") + "\n"


def sections_of(text: str) -> list[Section]:
    return [section for handoff in read_handoffs(text) for section in handoff.sections]


def styled_like(original: str, text: str) -> str:
    """Give `text` the BOM and line ends of the file it came from; each old line gets its own end back."""
    if "\r" not in original:
        return BOM * original.startswith(BOM) + text
    pieces = re.split(r"(\r\n|\r|\n)", original.removeprefix(BOM))
    ends: dict[str, deque[str]] = defaultdict(deque)
    for line, end in zip(pieces[::2], pieces[1::2], strict=False):
        ends[line].append(end)
    *lines, last = text.split("\n")
    styled = (line + (ends[line].popleft() if ends[line] else pieces[1]) for line in lines)
    return BOM * original.startswith(BOM) + "".join(styled) + last


def _section_for(sections: list[Section], part: str, heading: str, layout: str) -> Section | None:
    """The section with this heading. Our own headings also make do with somebody's synonym."""
    headed = [section for section in sections if section.level < 7]
    matches = [section for section in headed if tokens(section.heading) == tokens(heading)]
    # Under "Files Changed", a list of uncommitted work would say something else.
    if part not in (OTHER, "working_tree") and heading == render.heading_for(part, layout):
        matches += [section for section in headed if section.part == part]
    return matches[0] if matches else None


def _addition(lines: list[str], section: Section, bodies: list[list[str]]) -> tuple[int, list[str]]:
    """After how many lines to insert, and what."""
    end = _last_filled(lines, section.end)
    is_underlined = not lines[section.line - 1].lstrip().startswith(("#", "<"))
    top = section.line + is_underlined
    place = top if section.part == "summary" else max(top, end)
    return place, _joined(lines[place - 1], bodies)


def _joined(previous: str, bodies: list[list[str]]) -> list[str]:
    """Bullets follow each other directly; everything else stands after an empty line."""
    lines: list[str] = []
    for body in filter(None, bodies):
        in_list = previous.startswith(("- ", "  ")) and body[0].startswith("- ")
        lines += body if in_list else ["", *body]
        previous = body[-1]
    return lines


def _last_filled(lines: list[str], end: int) -> int:
    """How many of the first `end` lines remain without the empty lines and rules that close them."""
    end = min(end, len(lines))
    while end and lines[end - 1].strip() in _RULES:
        if lines[end - 1].strip() and end > 1 and lines[end - 2].strip():
            break  # an underline, or the end of front matter
        end -= 1
    return end


_HEADING = PARTS["working_tree"]
_GENERATED = (
    r"On (?:branch `[^`]*`|a branch|a detached HEAD), (?:clean\.|all is committed except:)"
    r"|- `[^`]+` \([\d,]+ lines?(?: in [\d,]+ files?)?\)"
)


class GitState(NamedTuple):
    project: str  # this and the branch are empty when they must not be shown
    branch: str
    slug: str
    tree: list[str]
    short_tree: list[str]  # for a handoff that has no room for the list


def git_state(project: Project) -> GitState:
    """The state, without the names for which the gate would refuse the note."""

    def is_private(text: str) -> bool:
        findings = check_text(project, HANDOFF_FILE, text)
        return any(finding.rule in ("secret", "private-data", "unreadable") for finding in findings)

    repo = project.repo
    # A linked worktree's folder is often named after its branch, so ask where the repository is.
    home, git_dir = os.path.split(repo.common_dir)
    name = os.path.basename(home if git_dir == ".git" else repo.root)
    facts = (printable(name), printable(current_branch(repo)), uncommitted_work(project))
    state = _state(*facts, hide=lambda text: False)
    # One check clears the usual case, in which nothing is hidden.
    if is_private("\n".join([state.project, state.branch, state.slug, *state.tree])):
        return _state(*facts, hide=lambda text: is_private(f"{text}\n\n- `{text}` (1 line)\n"))
    return state


def with_working_tree(text: str, tree: list[str], layout: str) -> str:
    """Put `tree` in place of the lines that we generated before. What people added there stays."""
    lines = text.split("\n")
    sections = [section for section in sections_of(text) if section.heading.lower() == _HEADING.lower()]
    inside = (index for section in sections for index in range(section.line, min(section.end, len(lines))))
    ours = [index for index in inside if re.fullmatch(_GENERATED, lines[index].rstrip())]
    if not ours:
        return extended(text, [Block("working_tree", _HEADING, tree)], layout)
    dropped = set(ours)
    rest = [line for index, line in enumerate(lines) if index > ours[0] and index not in dropped]
    return "\n".join([*lines[: ours[0]], *tree, *rest])


def _state(name: str, branch: str, work: Mapping[str, int], hide: Callable[[str], bool]) -> GitState:
    slug = "-".join(re.findall(r"[a-z0-9]+", branch.lower()))[:40].strip("-")
    if not branch:
        place, slug = "a detached HEAD", "detached"
    elif hide(branch) or hide(slug) or "`" in branch:
        place, branch, slug = "a branch", "", ""
    else:
        place = f"branch `{branch}`"
    # With "committed" or "clean" in this line, the branch is not read as an uncommitted path.
    opening = f"On {place}, {'all is committed except:' if work else 'clean.'}"
    tree, short_tree = listing(work, hide), listing(work, lambda path: True)
    return GitState(
        "" if hide(name) else name, branch, slug or "branch", [opening, *tree], [opening, *short_tree]
    )
