"""Fitting the brief into its lines and characters, in whole items. Pure."""

from collections.abc import Sequence
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from git_handoff.notes.model import KNOWLEDGE_PARTS, THREAD_PARTS
from git_handoff.text import printable

MAX_LINES, MAX_CHARS, LEAST_CHARS = 80, 8000, 600
CHARS_PER_TURN = 300  # a long item waits longer for its turn
_BETWEEN_BULLETS = " • "


class Priority(IntEnum):
    """What gets room first."""

    FRAME = auto()  # where the handoff comes from, and the state of git
    FIRST_STEPS = auto()
    MOST_RELEVANT = auto()
    STATE = auto()  # the current handoff's summary and open items, or all of it where it is short
    FIRST_EARLIER = auto()  # the first few items from earlier handoffs
    DETAIL = auto()  # what else the current handoff says
    EARLIER = auto()
    FINISHED = auto()
    HISTORY = auto()
    NEVER = auto()  # only counted, or shown because another line needs it


class Point(NamedTuple):
    """An item as the JSON form gives it."""

    text: str
    id: str = ""  # for an item that `write --close` takes
    path: str = ""
    line: int = 0
    remarks: tuple[str, ...] = ()


class Line(NamedTuple):
    """A heading or a whole item. Only a code block takes several lines."""

    text: str
    priority: Priority = Priority.FRAME
    turn: int = 0  # within one priority, lower turns get room first
    key: str = ""  # the list in the JSON form that its point belongs to
    point: Point | None = None
    above: tuple[int, ...] = ()  # the places of the headings and lead-ins that it needs
    may_share_line: bool = False  # with the item before it, when lines run out before characters do


class Page:
    """All that a brief could say, in the order in which it would say it."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._section: tuple[int, ...] = ()

    def start(self, title: str) -> None:
        """Open a section. Its heading is shown only if some item of it is."""
        self._section = (len(self.lines),)
        self.lines.append(Line(f"\n## {title}"))

    def add(self, line: Line) -> int:
        """Add a line to the open section, and return its place."""
        self.lines.append(line._replace(above=self._section + line.above))
        return len(self.lines) - 1

    def bullet(self, point: Point, key: str, priority: Priority, turn: int = 0, *above: int) -> None:
        self.add(Line(item_line(point), priority, turn, key, point, above))

    def say(self, text: str, key: str = "", priority: Priority = Priority.FRAME) -> int:
        """Add a sentence of our own."""
        return self.add(Line(printable(text), priority, 0, key, Point(text)))


def key_of(part: str) -> str:
    """The list in the JSON form that holds the items of a part."""
    if part in THREAD_PARTS:
        return "threads"
    return part if part in ("summary", "done", *KNOWLEDGE_PARTS) else "more"


def item_line(point: Point, marker: str = "- ", label: str = "") -> str:
    text = f"[{point.id}] {label}{point.text}" if point.id else f"{label}{point.text}"
    if point.remarks:
        text += f" ({'; '.join(point.remarks)})"
    return printable(marker + text)


def fit(lines: Sequence[Line], max_lines: int, max_chars: int) -> list[int]:
    """The places of the lines that there is room for, in order."""
    chosen: set[int] = set()
    chars = rows = 0
    items = [place for place, line in enumerate(lines) if line.point and line.priority != Priority.NEVER]
    for place in sorted(items, key=lambda place: (lines[place].priority, lines[place].turn, place)):
        added = {*lines[place].above, place} - chosen
        new_chars = chars + sum(len(lines[other].text) + len(_BETWEEN_BULLETS) for other in added)
        new_rows = rows + sum(lines[other].text.count("\n") + 1 for other in added)
        if new_chars > max_chars:
            continue
        saved_rows = 0
        # Finished work and history are no reason to run items together.
        if new_rows > max_lines and lines[place].priority <= Priority.EARLIER:
            shown = (lines[other] for other in sorted(chosen | added))
            saved_rows = sum(1 for one, other in pairwise(shown) if _are_neighbours(one, other))
        if new_rows - saved_rows <= max_lines:
            chosen |= added
            chars, rows = new_chars, new_rows
    return sorted(chosen)


def joined(lines: Sequence[Line], max_lines: int) -> str:
    """The lines as one text. Where they are too many, the shortest neighbouring items share a line."""
    rows = list(lines)
    for _ in range(sum(line.text.count("\n") + 1 for line in rows) - max_lines):
        pairs = [place for place in range(len(rows) - 1) if _are_neighbours(rows[place], rows[place + 1])]
        place = min(pairs, key=lambda place: len(rows[place].text) + len(rows[place + 1].text))
        second = rows.pop(place + 1).text.removeprefix("- ")
        rows[place] = rows[place]._replace(text=rows[place].text + _BETWEEN_BULLETS + second)
    return "\n".join(row.text for row in rows).strip("\n")


def _are_neighbours(one: Line, other: Line) -> bool:
    return one.may_share_line and other.may_share_line and one.above == other.above
