"""Fitting the brief into its lines and characters, and saying what did not fit. Pure."""

from collections.abc import Sequence
from typing import NamedTuple

from git_handoff.text import counted, printable, shorten

MAX_LINES, MAX_CHARS = 80, 8000

_POINT_CHARS, _LEADING_POINT_CHARS, _REMARK_CHARS = 220, 500, 160
_CLOSING_LINES, _CLOSING_CHARS = 2, 420


class Point(NamedTuple):
    text: str
    id: str = ""  # for an item that `write --close` takes
    path: str = ""
    line: int = 0
    remarks: tuple[str, ...] = ()


class Section(NamedTuple):
    key: str
    title: str
    points: list[Point]
    share: int  # the lines that it gets before any section gets more
    more: int = 0  # how many further points there are


def fitted(sections: Sequence[Section], max_chars: int | None) -> tuple[str, list[Section]]:
    """The text, and the sections as far as it shows them. With no limit, it shows everything whole."""
    lines = [
        [_line(point, _width(rank, max_chars)) for point in section.points]
        for rank, section in enumerate(sections)
    ]
    counts = _counts(sections, lines, max_chars) if max_chars else list(map(len, lines))
    shown = [
        section._replace(points=section.points[:count], more=section.more + len(section.points) - count)
        for section, count in zip(sections, counts, strict=True)
    ]
    blocks = [
        "\n".join([_heading(section), *own[:count]])
        for section, own, count in zip(shown, lines, counts, strict=True)
        if count
    ]
    cut = sum(
        len(point.text) > _width(rank, max_chars)
        for rank, section in enumerate(shown)
        for point in section.points
    )
    return "\n\n".join([*blocks, *_closing(shown, cut)]), shown


def _width(rank: int, max_chars: int | None) -> int:
    return 10**9 if not max_chars else _LEADING_POINT_CHARS if rank < 2 else _POINT_CHARS


def _heading(section: Section) -> str:
    return f"## {printable(section.title)}"


def _line(point: Point, width: int) -> str:
    remarks = shorten(printable("; ".join(point.remarks)), max(width // 2, _REMARK_CHARS))
    words = (
        "-",
        point.id and f"[{point.id}]",
        shorten(printable(point.text), width),
        remarks and f"({remarks})",
    )
    return " ".join(filter(None, words))


def _counts(sections: Sequence[Section], lines: list[list[str]], max_chars: int) -> list[int]:
    """One line each, then each section's share, then what is left by turns."""
    counts = [0] * len(sections)
    free_lines, free_chars = MAX_LINES - _CLOSING_LINES, max_chars - _CLOSING_CHARS
    for turn in range(2 * MAX_LINES):
        for place, section in enumerate(sections):
            count = counts[place]
            if count < len(lines[place]) and (turn >= MAX_LINES or count < section.share):
                added = [lines[place][count], *([] if count else [_heading(section), ""])]
                size = sum(len(line) + 1 for line in added)
                if len(added) <= free_lines and size <= free_chars:
                    counts[place], free_lines, free_chars = (
                        count + 1,
                        free_lines - len(added),
                        free_chars - size,
                    )
    return counts


def _closing(shown: Sequence[Section], cut: int) -> list[str]:
    left = [f"{section.more:,} under {section.title.partition(' (')[0]}" for section in shown if section.more]
    left += [f"the ends of {counted(cut, 'long item')}"] if cut else []
    return (
        [f"Left out: {shorten(', '.join(left), _CLOSING_CHARS - 60)}. See all: handoff resume --all"]
        if left
        else []
    )
