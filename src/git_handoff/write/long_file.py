"""`memory compact FILE`: making room in a handoff file that is kept by hand.

Finished and old sections move to a topic, word for word and under their own headings.
"""

import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.gate.content import check_text
from git_handoff.git import staging
from git_handoff.lock import writers_lock
from git_handoff.notes.metadata import date_in
from git_handoff.notes.model import BULLET, CODE, LASTING_PARTS, META, ROW, Handoff, Item, Section, grouped
from git_handoff.notes.reader import is_log, read_handoffs
from git_handoff.notes.render import closed, styled_like
from git_handoff.places import HANDOFF, is_note
from git_handoff.project import Project
from git_handoff.rules.structure import excess
from git_handoff.text import decode
from git_handoff.write import memory_file, save
from git_handoff.write.topics import topic_path

TOPIC = "earlier-sections"

# The order in which pieces go.
_FINISHED, _UNKNOWN, _KNOWLEDGE, _CURRENT = range(4)
_UNCOMMITTED = 2**63


class Piece(NamedTuple):
    """A section's own text, or one item of a long section."""

    lines: range
    context: tuple[range, ...]  # the headings, lead-in and column names above it
    part: str
    is_finished: bool
    date: str  # from the nearest heading that has one


class Shortened(NamedTuple):
    topic: str  # its path
    moved: int  # lines; 0 when the file has room
    left: int
    headings: list[str]  # those that lost text
    notices: list[str]


def shorten_file(project: Project, path: str) -> Shortened:
    """Bring the file, or each entry of a log that is over its budget, down to three quarters of that."""
    if project.places.role(path) != HANDOFF or is_note(path) or not project.has_working_path(path):
        raise HandoffError(
            f"{path or 'that'} is not a handoff file that is kept by hand",
            "name one such as HANDOFF.md; notes and MEMORY.md are compacted by: handoff memory compact",
        )
    with writers_lock(project.repo.state_dir):
        topic, original = topic_path(project, TOPIC), save.load(project, path)
        text = decode(original)
        lines = text.split("\n")
        going, staying = _choose(project, path, topic, text)
        if not going:
            return Shortened(topic, 0, text.count("\n"), [], [])
        copied = {number for piece in going for span in (*piece.context, piece.lines) for number in span}
        removed = copied.difference(*(span for piece in staying for span in piece.context))
        # A comment, so that it does not pass for an update.
        pointer = f"<!-- Earlier sections are in {topic} -->"
        rest = [line for number, line in enumerate(lines, 1) if number not in removed]
        if pointer not in text:
            place = min(removed) - 1
            rest[place:place] = [pointer, ""] if place and not rest[place - 1].strip() else ["", pointer, ""]
        shorter = "\n".join(rest).rstrip("\n") + "\n"
        archive = save.load(project, topic)
        moved = closed("\n".join(_spaced(lines, copied))).strip("\n")
        if moved not in decode(archive):
            start = [""] if archive else ["# Earlier sections", ""]
            title = f"## From `{path}`, {time.strftime('%Y-%m-%d', time.gmtime())}"
            archive = memory_file.with_lines(archive, [*start, title, "", *moved.split("\n")])
        # The topic is written first, so that stopping halfway loses nothing.
        files = {topic: archive, path: styled_like(original.decode(), shorter).encode()}
        headings = [lines[number - 1] for number in sorted(copied) if lines[number - 1].startswith("#")]
        return Shortened(topic, len(removed), shorter.count("\n"), headings, save.save_moved(project, files))


def _spaced(lines: list[str], numbers: set[int]) -> Iterator[str]:
    """These lines, each with the empty one that stood above it."""
    for number in sorted(numbers):
        if number - 1 not in numbers and not lines[number - 2].strip():
            yield ""
        yield lines[number - 1]


def _choose(project: Project, path: str, topic: str, text: str) -> tuple[list[Piece], list[Piece]]:
    """The pieces that go, and those that stay."""
    lines, handoffs, budget = text.split("\n"), read_handoffs(text), project.settings.max_lines
    times = staging.line_times(project.repo, path)
    # An old line may hold what the rules would refuse in a new file.
    refused = {finding.line for finding in check_text(project, topic, text) if finding.severity == "error"}
    going, staying = [], []
    for handoff in handoffs:
        span = range(handoff.line, handoff.end + 1) if is_log(handoffs) else range(1, len(lines) + 1)
        left = {number: lines[number - 1] for number in span}
        is_over = bool(excess(list(left.values()), budget))
        pieces = _in_order(list(_pieces(handoff, budget, is_entry=is_log(handoffs))), times)
        for index, piece in enumerate(pieces):
            is_crowded = is_over and excess(list(left.values()), budget * 3 // 4)
            if not is_crowded or index == len(pieces) - 1 or not refused.isdisjoint(piece.lines):
                staying.append(piece)
                continue
            going.append(piece)
            needed = {span for other in (*staying, *pieces[index + 1 :]) for span in other.context}
            for gone in {piece.lines, *piece.context} - needed:
                for number in gone:
                    left.pop(number, None)
    return going, staying


def _in_order(pieces: list[Piece], times: Mapping[int, int]) -> list[Piece]:
    """Finished work first, and the oldest of each sort. What was just written goes last."""

    def age(piece: Piece) -> tuple[int, str, int]:
        # Where neither history nor a date tells, people mostly add at the top.
        return max(times.get(number, _UNCOMMITTED) for number in piece.lines), piece.date, -piece.lines.start

    newest = {piece.part: piece.context for piece in sorted(pieces, key=age)}

    def order(piece: Piece) -> tuple[bool, int, tuple[int, str, int]]:
        if piece.is_finished:
            sort = _FINISHED
        elif piece.part in ("summary", "next_steps") and piece.context == newest[piece.part]:
            sort = _CURRENT
        elif piece.part in LASTING_PARTS:
            sort = _KNOWLEDGE
        else:
            sort = _UNKNOWN
        return sort == _CURRENT or age(piece)[0] == _UNCOMMITTED, sort, age(piece)

    return sorted(pieces, key=order)


def _pieces(handoff: Handoff, budget: int, *, is_entry: bool) -> Iterator[Piece]:
    """Text above the first section stays, unless it is long."""
    items = [item for item in handoff.items if item.line >= handoff.line]
    opening_end = handoff.sections[0].line - 1 if handoff.sections else handoff.end
    opening = Section("", "summary", 0, handoff.line, opening_end)
    title = [range(handoff.line, handoff.line + 1)] if is_entry else []
    above: list[tuple[Section, range]] = []
    for section in (opening, *handoff.sections):
        own = [item for item in items if section.line <= item.line <= section.end]
        if section is opening:
            own = [item for item in own if item.kind != META]
        body = range(own[0].line if own else section.end + 1, section.end + 1)
        above = [(outer, span) for outer, span in above if outer.level < section.level]
        above.append((section, range(section.line, body.start)))
        is_long = len(body) > budget // 2
        if not own or (section is opening and not is_long):
            continue
        context = (*title, *(span for _, span in above[1:]))
        dates = [date_in(outer.heading) or "" for outer, _ in reversed(above)]
        whole = Piece(body, context, section.part, _is_finished(own), next(filter(None, dates), ""))
        yield from _items_of(whole, own) if is_long else [whole]


def _items_of(whole: Piece, items: list[Item]) -> Iterator[Piece]:
    groups = list(grouped(items, lambda first, item: item.depth > 0 or item.kind == CODE))
    ends = [*(group[0].line for group in groups[1:]), whole.lines.stop]
    lead: tuple[range, ...] = ()
    for group, end, following in zip(groups, ends, [*groups[1:], None], strict=True):
        lines = range(group[0].line, end)
        if group[0].kind not in (BULLET, ROW):
            if following and following[0].kind in (BULLET, ROW):
                lead = (lines,)
                continue
            lead = ()
        yield whole._replace(lines=lines, context=whole.context + lead, is_finished=_is_finished(group))


def _is_finished(items: list[Item]) -> bool:
    if any(item.checked is False for item in items):
        return False
    return all(item.part == "done" or item.checked for item in items if not item.depth)
