"""The Markdown that we write: headings for each layout, items that stay items, and additions to a text.

Lines are only ever inserted, so that every edit by hand stays.
"""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from git_handoff.notes.model import LABEL_LEVEL, OTHER, PARTS, Handoff, Section
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.words import tokens
from git_handoff.text import BOM, unix_newlines

_OWN_HEADINGS = {
    "notes": {},
    "file": {"done": "Completed", "decisions": "Key Decisions"},
    "log": {"should_know": "Next Agent Should Know"},
}
_ORDER = [*list(PARTS)[:-1], OTHER, "working_tree"]
# The trailers take the first summary and the first next step, which must be the newest.
_NEWEST_FIRST = ("summary", "next_steps")
_RULES = ("", "---", "***", "___")
ENTRY_TITLE = r"## \d{4}-\d\d-\d\d \d\d:\d\d - Handoff.*"
_HEADER = rf"\A(?:# Handoff(?: - .*)?\n\n\*\*Date:\*\* .*\n|{ENTRY_TITLE}\n(?:\n\*\*Branch:\*\* \S+\n)?)"
_FENCE = r"\s*(`{3,}(?=[^`]*$)|~{3,})"
_MARKER = r"\s*(?:(?:[-*+]|\d{1,9}[.)])\s+|>\s*)*"
# A heading, an underline or rule, a fence, a conflict marker or an HTML heading.
_STRUCTURE = r"##|#(?:\s|$)|[-=_*][-=_*\s]*$|```[^`]*$|~~~|<{7}|>{7}|<(?i:h[1-6]|details|summary)\b"


class Addition(NamedTuple):
    """Lines to put under one heading."""

    part: str
    heading: str
    lines: list[str]


def heading_for(part: str, layout: str) -> str:
    return _OWN_HEADINGS[layout].get(part, PARTS[part])


def is_our_heading(section: Section) -> bool:
    """Whether it says no more than the heading that some layout gives its part."""
    ours = [heading_for(section.part, layout) for layout in _OWN_HEADINGS if section.part in PARTS]
    return tokens(section.heading) in map(tokens, ours)


def section_level(layout: str) -> int:
    return 3 if layout == "log" else 2


def header(layout: str, project: str, time: str, branch: str) -> str:
    """How a handoff starts. `time` is "YYYY-MM-DD HH:MM" in UTC; a name that is empty is left out."""
    named = [f"**Branch:** {_without_comments(branch)}"] if branch else []
    if layout == "log":
        return "\n\n".join([f"## {time} - Handoff", *named]) + "\n"
    title = f"# Handoff - {_without_comments(project)}" if project else "# Handoff"
    return f"{title}\n\n" + " | ".join([f"**Date:** {time} UTC", *named]) + "\n"


def without_header(text: str) -> str:
    return re.sub(_HEADER, "", text)


def log_title(title: str) -> str:
    # Every entry has the same headings, which markdownlint would call duplicates.
    return f"# {title}\n\n<!-- markdownlint-disable MD024 -->\n"


def item_lines(part: str, text: str, *, escape_labels: bool = True) -> list[str]:
    """A paragraph for the summary, else a bullet. No line of it can start a section."""
    first, *rest = unix_newlines(text).strip().split("\n")
    is_listed = first.startswith(("- ", "* "))
    lines = _escaped([first, *(line.rstrip() for line in rest)])
    if part != "summary" and not is_listed:
        lines = [f"- {lines[0]}", *(f"  {line}" if line else "" for line in lines[1:])]
    return _without_labels(part, lines) if escape_labels else lines


def closed(text: str) -> str:
    """The text with the fence or comment that it leaves open closed, so that more can follow it."""
    fence, in_comment = "", False
    for line in text.split("\n"):
        if not in_comment:
            fence = _fence_after(line, fence)
        if not fence and (in_comment or line.lstrip().startswith("<!--")):
            in_comment = "-->" not in line
    closer = "-->" if in_comment else fence
    return text.rstrip("\n") + f"\n{closer}\n" if closer else text


def _fence_after(line: str, fence: str) -> str:
    """The fence that is open after a line, given the one that was open before it."""
    if fence:
        return "" if line.strip().startswith(fence) and not line.strip().strip(fence[0]) else fence
    opener = re.match(_FENCE, line)
    return opener[1] if opener else ""


def _escaped(lines: list[str]) -> list[str]:
    """Code in a fence that opens and closes below the first line is left as it is."""
    code: set[int] = set()
    fence, start = "", 0
    for index, line in enumerate(lines):
        before, fence = fence, _fence_after(line, fence)
        if fence and not before:
            start = index
        elif before and not fence and start:
            code.update(range(start, index + 1))
    return [line if index in code else _as_text(line) for index, line in enumerate(lines)]


def _as_text(line: str) -> str:
    marker = re.match(_MARKER, line)
    for start in (len(line) - len(line.lstrip()), marker.end() if marker else 0):
        if re.match(_STRUCTURE, line[start:]):
            return f"{line[:start]}\\{_without_comments(line[start:])}"
    return _without_comments(line)


def _without_comments(line: str) -> str:
    """A comment that closes on its line stays one: the allowlist pragma is such a comment."""
    done, closer, rest = line.rpartition("-->")
    pieces = rest.split("`")
    pieces[::2] = [piece.replace("<!--", "&lt;!--") for piece in pieces[::2]]
    return done + closer + "`".join(pieces)


def _without_labels(part: str, lines: list[str]) -> list[str]:
    """Escape lines such as "Next steps: none", which the reader would take for the start of another part."""
    probe = ["# Handoff", "", f"## {PARTS[part]}", ""]
    if len(lines) == 1 and ":" not in lines[0] and lines[0].removeprefix("- ")[:1].isalnum():
        return lines
    sections = sections_of("\n".join(probe + lines))
    labels = {section.line - len(probe) - 1 for section in sections if section.part != part}
    return [_unlabelled(line) if index in labels else line for index, line in enumerate(lines)]


def _unlabelled(line: str) -> str:
    return re.sub(r"\*\*|__", lambda bold: f"\\{bold[0][0]}" * 2, line, count=2).replace(":", "\\:", 1)


def extended(text: str, additions: Sequence[Addition], layout: str) -> str:
    """The text with each addition in its section, and nothing twice."""
    if not additions:
        return text
    lines = closed(text).removesuffix("\n").split("\n") if text else []
    sections = sections_of("\n".join(lines))
    groups: dict[tuple[str, str], list[list[str]]] = defaultdict(list)
    for addition in sorted(additions, key=lambda addition: _ORDER.index(addition.part)):
        if addition.lines not in groups[addition.part, addition.heading]:
            groups[addition.part, addition.heading].append(addition.lines)
    under_old: dict[int, list[str]] = defaultdict(list)
    under_new: dict[int, list[str]] = defaultdict(list)
    for (part, heading), bodies in groups.items():
        section = _section_for(sections, part, heading, layout)
        if section:
            old = "\n".join(["", *lines[section.line : _end_of(section, sections)], ""])
            new = [body for body in bodies if "\n".join(["", *body, ""]) not in old]
            place = _place_in(lines, section)
            under_old[place] += _joined(lines[place - 1], new)
        else:
            title = f"{'#' * section_level(layout)} {heading}"
            under_new[_place_for(lines, sections, part)] += ["", title, *_joined(title, bodies)]
    for place in sorted({*under_old, *under_new}, reverse=True):
        added = under_old[place] + under_new[place]
        lines[place : place + 1] = _before(added, lines[place : place + 2])
    return "\n".join(lines).removeprefix("" if text else "\n") + "\n"


def sections_of(text: str) -> list[Section]:
    return [section for handoff in read_handoffs(text) for section in handoff.sections]


def outer_sections(handoff: Handoff) -> list[Section]:
    """The sections that stand in no other. Each ends where the last one inside it does."""
    outer: list[Section] = []
    for section in handoff.sections:
        if outer and section.level > outer[-1].level:
            outer[-1] = outer[-1]._replace(end=section.end)
        else:
            outer.append(section)
    return outer


def styled_like(original: str, text: str) -> str:
    """Give `text` the BOM and line ends of the file it came from; each old line gets its own end back."""
    mark = BOM if original.startswith(BOM) else ""
    if "\r" not in original:
        return mark + text
    pieces = re.split(r"(\r\n|\r|\n)", original.removeprefix(BOM))
    ends: dict[str, deque[str]] = defaultdict(deque)
    for line, end in zip(pieces[::2], pieces[1::2], strict=False):
        ends[line].append(end)
    *lines, last = text.split("\n")
    styled = (line + (ends[line].popleft() if ends[line] else pieces[1]) for line in lines)
    return mark + "".join(styled) + last


def _section_for(sections: list[Section], part: str, heading: str, layout: str) -> Section | None:
    """The section with this heading. Our own headings also make do with somebody's synonym."""
    headed = [section for section in sections if section.level < LABEL_LEVEL]
    matches = [section for section in headed if tokens(section.heading) == tokens(heading)]
    # Under "Files Changed", a list of uncommitted work would say something else.
    if part not in (OTHER, "working_tree") and heading == heading_for(part, layout):
        matches += [section for section in headed if section.part == part]
    return matches[0] if matches else None


def _end_of(section: Section, sections: list[Section]) -> int | None:
    """The last line of a section with those inside it; None when it runs to the end."""
    later = (other for other in sections if other.line > section.line and other.level <= section.level)
    return next((other.line - 1 for other in later), None)


def _place_in(lines: list[str], section: Section) -> int:
    """After how many lines to add to a section."""
    is_underlined = not lines[section.line - 1].lstrip().startswith(("#", "<"))
    top = section.line + 1 if is_underlined else section.line
    return top if section.part in _NEWEST_FIRST else max(top, _last_filled(lines, section.end))


def _place_for(lines: list[str], sections: list[Section], part: str) -> int:
    """After how many lines a new section goes."""
    for section in sections:
        is_later = section.level < LABEL_LEVEL and _ORDER.index(section.part) > _ORDER.index(part)
        if is_later or part == "summary":
            return _last_filled(lines, section.line - 1)
    return _last_filled(lines, len(lines))


def _joined(previous: str, bodies: list[list[str]]) -> list[str]:
    """Bullets follow each other directly; everything else stands after an empty line."""
    lines: list[str] = []
    for body in filter(None, bodies):
        lines += body if _is_one_list(previous, body[0]) else ["", *body]
        previous = "" if "" in body else body[-1]  # as formatters space an item of several paragraphs
    return lines


def _before(added: list[str], following: list[str]) -> list[str]:
    """New lines and the first of the two that follow them, spaced by the same rule."""
    if not added or not following:
        return added + following[:1]
    if following[0].strip():
        return [*added, "", following[0]]
    return added if _is_one_list(added[-1], following[-1]) else [*added, following[0]]


def _is_one_list(above: str, below: str) -> bool:
    return above.startswith(("- ", "  ")) and below.startswith("- ")


def _last_filled(lines: list[str], end: int) -> int:
    """How many of the first `end` lines remain without the empty lines and rules that close them."""
    end = min(end, len(lines))
    while end and lines[end - 1].strip() in _RULES:
        if lines[end - 1].strip() and end > 1 and lines[end - 2].strip():
            break  # an underline, or the end of front matter
        end -= 1
    return end
