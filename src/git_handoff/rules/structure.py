"""Rules on a file's form: its length, and text that was never meant to stay."""

from collections.abc import Iterator, Sequence
from itertools import islice

from git_handoff.notes.model import BULLET, CODE, PARAGRAPH, Handoff
from git_handoff.notes.placeholders import is_placeholder
from git_handoff.notes.reader import is_log
from git_handoff.places import HANDOFF, is_note
from git_handoff.rules.document import Context, Document, Problem
from git_handoff.text import hidden_text

SHORTEN_A_NOTE = "keep what the next person needs, and move the rest to a topic: handoff memory write NAME"
BYTES_PER_LINE = 200

_MARKERS = ("<<<<<<<", "|||||||", ">>>>>>>")
_PEOPLE = ("user", "human", "me", "you")
_MACHINES = ("assistant", "ai", "agent", "claude", "chatgpt", "gpt", "gemini", "copilot", "codex", "cursor")
_FEWEST_TURNS, _LONGEST_TURN = 3, 40

Piece = tuple[str, ...]  # the lines of a file, or of one entry of a log


def over_budget(document: Document, context: Context) -> Iterator[Problem]:
    is_handoff = document.role == HANDOFF
    setting = "max_lines" if is_handoff else "memory_max_lines"
    limit: int = getattr(context.settings, setting)
    if not excess(document.lines, limit):
        return
    has_entries = is_handoff and document.is_log
    if has_entries:
        pieces = _edited_entries(document, limit)
    else:
        pieces = [(1, tuple(document.lines), tuple(document.old_text.split("\n")))]
    for line, piece, old in pieces:
        over, old_over = excess(piece, limit), excess(old, limit)
        grown = [unit for unit, size in over.items() if size > old_over.get(unit, 0)]
        unit = (grown or list(over))[0]
        allowed = f"{limit:,} ({setting})"
        if unit == "bytes":
            allowed = f"{limit * BYTES_PER_LINE:,} ({BYTES_PER_LINE} times {setting})"
        message = f"{over[unit]:,} {unit}, over the budget of {allowed}"
        if has_entries:
            message = f"this entry has {message}"
        if unit in old_over:
            message += f"; it had {old_over[unit]:,}, and may shrink or stay but not grow"
        yield Problem(line, message, _way_to_shorten(document), is_excused=not grown)


def excess(lines: Sequence[str], limit: int) -> dict[str, int]:
    """The sizes that are over their limit, by unit."""
    text = "\n".join(lines).strip()
    sizes = {"lines": text.count("\n") + 1, "bytes": len(text.encode(errors="replace"))}
    limits = {"lines": limit, "bytes": limit * BYTES_PER_LINE}
    return {unit: size for unit, size in sizes.items() if size > limits[unit]}


def _way_to_shorten(document: Document) -> str:
    import shlex

    if document.role != HANDOFF:
        return "run `handoff memory compact`, or drop facts with `handoff memory forget ID`"
    if is_note(document.path):
        return SHORTEN_A_NOTE
    command = shlex.join(["handoff", "memory", "compact", document.path])
    return f"move its finished and oldest sections to a topic: {command}"


def _edited_entries(document: Document, limit: int) -> list[tuple[int, Piece, Piece]]:
    """Each entry that is too long and was not there before: its first line, itself, and its earlier form."""
    entries = _entries(document.lines, document.handoffs)
    long = {line: entry for line, entry in entries.items() if excess(entry, limit)}
    if not long:
        return []
    before = _entries(document.old_text.split("\n"), document.old_handoffs).values()
    kept = set(before) & set(entries.values())
    replaced = {text: entry for entry in before if entry not in kept for text in entry}
    return [
        (line, entry, _earlier_form(entry, replaced)) for line, entry in long.items() if entry not in kept
    ]


def _entries(lines: list[str], handoffs: list[Handoff]) -> dict[int, Piece]:
    """What has a budget of its own, by first line: a log's introduction and each of its entries."""
    if not is_log(handoffs):
        return {1: tuple(lines)}
    ends = {handoff.line: handoff.end for handoff in handoffs}
    ends.setdefault(1, handoffs[0].line - 1)
    return {line: tuple(lines[line - 1 : end]) for line, end in ends.items()}


def _earlier_form(entry: Piece, replaced: dict[str, Piece]) -> Piece:
    """The old entry that this one is an edit of: the one with its heading, else with its longest old line."""
    shared = entry[0]
    if shared not in replaced:
        shared = max((line for line in entry if line in replaced), key=len, default="")
    return replaced[shared] if shared.strip() else ()


def placeholder(document: Document, context: Context) -> Iterator[Problem]:
    for handoff in document.changed_handoffs:
        for index, item in enumerate(handoff.items):
            if item.kind not in (BULLET, PARAGRAPH) or not document.adds(item):
                continue
            is_left_over = is_placeholder(item.text) and not _is_meant(handoff, index)
            if is_left_over and not context.is_from_commit(item.text):
                yield Problem(item.line, "this is still template text")


def _is_meant(handoff: Handoff, index: int) -> bool:
    """Whether it is a state ("Status: TODO"), the label of some bullets, or a last "..." for "and so on"."""
    item = handoff.items[index]
    if item.text.lstrip("*_")[0] in "[<{":
        return False
    if any(section.line == item.line for section in handoff.sections):
        return True
    if any(below.depth > item.depth for below in handoff.items[index + 1 : index + 2]):
        return True
    follows_another = index > 0 and handoff.items[index - 1].heading == item.heading != ""
    return item.text in ("...", "…") and follows_another


def conflict_marker(document: Document, _: Context) -> Iterator[Problem]:
    if not any(marker in document.text for marker in _MARKERS):
        return
    items = (item for handoff in document.handoffs for item in handoff.items)
    code = {line for item in items if item.kind == CODE for line in range(item.line, item.end + 1)}
    inside = False
    for number in sorted(document.added - code):
        marker = document.lines[number - 1].partition(" ")[0]
        if marker in _MARKERS:
            if not inside or marker[0] == "<":
                yield Problem(number, "a merge left its markers here")
            inside = marker[0] != ">"


def hidden_characters(document: Document, _: Context) -> Iterator[Problem]:
    for number in sorted(document.added):
        for run, kind in islice(hidden_text(document.lines[number - 1]), 1):
            yield Problem(number, f"hidden text at column {run.start() + 1} ({kind})")


def transcript(document: Document, _: Context) -> Iterator[Problem]:
    turns: list[int] = []  # the line at which each starts
    was_person = False
    for number in sorted(document.added):
        line = document.lines[number - 1].lstrip("-*>#[ ")[:24].lower()
        speaker = line.partition(":")[0].rstrip("*] ").removesuffix(" said")
        is_person = speaker in _PEOPLE
        if not is_person and speaker not in _MACHINES:
            continue
        if turns and number - turns[-1] > _LONGEST_TURN:
            turns = []
        if not turns or is_person != was_person:
            turns.append(number)
        was_person = is_person
        if len(turns) == _FEWEST_TURNS:
            yield Problem(turns[0], "this is a pasted conversation")
            return
