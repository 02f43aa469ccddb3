"""`memory compact FILE`: making room in a handoff file that is kept by hand.

Finished and old sections move to a topic, word for word and under their own headings.
"""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.gate.content import check_text
from git_handoff.git import staging
from git_handoff.lock import writers_lock
from git_handoff.notes.metadata import date_in
from git_handoff.notes.model import BULLET, CODE, LASTING_PARTS, PARAGRAPH, ROW, Handoff, Item, grouped
from git_handoff.notes.reader import is_log, read_handoffs
from git_handoff.notes.render import closed, outer_sections, styled_like
from git_handoff.places import HANDOFF, is_note
from git_handoff.project import Project
from git_handoff.rules.structure import excess
from git_handoff.text import decode
from git_handoff.write import save
from git_handoff.write.topics import topic_path, with_entries

TOPIC = "earlier-sections"

# The order in which pieces go.
_OVER, _UNKNOWN, _KNOWLEDGE, _CURRENT = range(4)
_UNCOMMITTED = 2**63
_ROOM = ["<!-- for the comment that says where the rest is -->"] * 3


class Piece(NamedTuple):
    """A section with all that is inside it, or one item of a long section."""

    lines: range
    context: tuple[range, ...]  # the headings, lead-in and column names above it
    items: list[Item]
    date: str  # from its heading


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
        copied, removed = _choose(project, path, topic, text)
        if not removed:
            return Shortened(topic, 0, text.count("\n"), [], [])
        rest = [line for number, line in enumerate(lines, 1) if number not in removed]
        # A comment, so that it does not pass for an update.
        pointer = f"<!-- Earlier sections are in {topic} -->"
        if pointer not in text:
            place = min(removed) - 1
            rest[place:place] = ["", pointer, ""] if rest[place - 1].strip() else [pointer, ""]
        shorter = "\n".join(rest).rstrip("\n") + "\n"
        moved = closed("\n".join(_spaced(lines, copied))).strip("\n")
        title = f"## From `{path}`, {time.strftime('%Y-%m-%d', time.gmtime())}"
        # The topic is written first, so that stopping halfway loses nothing.
        files = {
            topic: with_entries(project, TOPIC, [f"{title}\n\n{moved}\n"]),
            path: styled_like(original.decode(), shorter).encode(),
        }
        headings = [lines[number - 1] for number in sorted(copied) if lines[number - 1].startswith("##")]
        return Shortened(topic, len(removed), shorter.count("\n"), headings, save.save_moved(project, files))


def _spaced(lines: list[str], numbers: set[int]) -> Iterator[str]:
    """These lines, each with the empty one that stood above it."""
    for number in sorted(numbers):
        if number - 1 not in numbers and not lines[number - 2].strip():
            yield ""
        yield lines[number - 1]


def _choose(project: Project, path: str, topic: str, text: str) -> tuple[set[int], set[int]]:
    """The lines that the topic gets, and those of them that leave the file."""
    lines, handoffs, budget = text.split("\n"), read_handoffs(text), project.settings.max_lines
    times = staging.line_times(project.repo, path)
    # An old line may hold what the rules would refuse in a new file.
    refused = {finding.line for finding in check_text(project, topic, text) if finding.severity == "error"}
    copied: set[int] = set()
    removed: set[int] = set()
    for handoff in handoffs:
        span = range(handoff.line, handoff.end + 1)
        if not excess(lines[span.start - 1 : span.stop - 1] if is_log(handoffs) else lines, budget):
            continue
        pieces = _in_order(list(_pieces(handoff, span, (), budget // 2)), times)
        users = Counter(above for piece, _ in pieces for above in piece.context)
        for piece, is_wanted in pieces[:-1]:
            # Room to grow is not worth what is current or was just written.
            limit = budget if is_wanted else budget * 3 // 4
            if not excess([lines[number - 1] for number in span if number not in removed] + _ROOM, limit):
                break
            numbers = set(piece.lines).union(*piece.context)
            if refused.isdisjoint(numbers):
                users.subtract(piece.context)
                copied |= numbers
                removed.update(piece.lines, *(above for above in piece.context if not users[above]))
    for pair in _folds(lines):
        if copied.intersection(pair):
            copied.update(pair)
        if not removed.issuperset(pair):
            removed.difference_update(pair)
    return copied, removed


def _folds(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The lines that open and close each `<details>`. Either tag alone would fold the rest of its file."""
    opened = []
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("<details"):
            opened.append(number)
        if line.rstrip().endswith("</details>") and opened:
            yield opened.pop(), number


def _in_order(pieces: list[Piece], times: Mapping[int, int]) -> list[tuple[Piece, bool]]:
    """What is over first, and the oldest of each sort. Last, and marked, is what is current or new."""

    def age(piece: Piece) -> tuple[int, str, int]:
        # Where neither history nor a date tells, people mostly add at the top.
        return max(times.get(number, _UNCOMMITTED) for number in piece.lines), piece.date, -piece.lines.start

    oldest_first = sorted(pieces, key=age)
    newest = {item.part: piece for piece in oldest_first for item in piece.items}
    current = [newest[part] for part in ("summary", "next_steps") if part in newest]
    is_all_new = all(age(piece)[0] == _UNCOMMITTED for piece in pieces)
    last_date = max((piece.date for piece in pieces), default="")

    def order(piece: Piece) -> tuple[bool, int]:
        items = [item for item in piece.items if not item.depth]
        if "" < piece.date < last_date or all(item.checked or _is_done(item) for item in items):
            sort = _OVER
        elif piece in current:
            sort = _CURRENT
        elif any(item.part in (*LASTING_PARTS, "next_steps") for item in items):
            sort = _KNOWLEDGE
        else:
            sort = _UNKNOWN
        return sort == _CURRENT or (age(piece)[0] == _UNCOMMITTED and not is_all_new), sort

    return [(piece, order(piece)[0]) for piece in sorted(oldest_first, key=order)]


def _is_done(item: Item) -> bool:
    return item.part == "done" and item.checked is None


def _pieces(handoff: Handoff, span: range, context: tuple[range, ...], most: int) -> Iterator[Piece]:
    """The pieces of a handoff or a long section. Short text above its first section is their context."""
    sections = outer_sections(handoff._replace(sections=[s for s in handoff.sections if s.line in span[1:]]))
    opening = range(span.start, sections[0].line if sections else span.stop)
    items = [item for item in handoff.items if item.line in opening]
    if len(opening) > most and items:
        yield from _items_of(items, opening.stop, (*context, range(span.start, items[0].line)), most)
        opening = range(span.start, items[0].line)
    for section in sections:
        lines = range(section.line, section.end + 1)
        if len(lines) > most:
            yield from _pieces(handoff, lines, (*context, opening), most)
        else:
            inside = [item for item in handoff.items if item.line in lines]
            yield Piece(lines, (*context, opening), inside, date_in(section.heading) or "")


def _items_of(items: list[Item], stop: int, context: tuple[range, ...], most: int) -> Iterator[Piece]:
    """Each item with what is nested in it and the code below it. One that is too long is taken apart."""

    def belongs(first: Item, item: Item) -> bool:
        return item.depth > first.depth or (item.kind == CODE and item.end - item.line < most)

    groups = list(grouped(items, belongs))
    lead: tuple[range, ...] = ()
    for group, following in zip(groups, [*groups[1:], None], strict=True):
        first, *nested = group
        lines = range(first.line, following[0].line if following else stop)
        if first.kind not in (BULLET, ROW):
            is_lead = following and following[0].kind in (BULLET, ROW) and len(lines) <= most
            lead = (lines,) if is_lead else ()
            if lead:
                continue
        if len(lines) > most and nested:
            yield from _items_of(
                nested, lines.stop, (*context, *lead, range(first.line, nested[0].line)), most
            )
        elif len(lines) > most and first.kind == PARAGRAPH:
            yield from (Piece(range(number, number + 1), context, group, "") for number in lines)
        else:
            yield Piece(lines, context + lead, group, "")
