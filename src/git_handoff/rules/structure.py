"""Rules on a file's form: its length, and text that was never meant to stay."""

from collections.abc import Iterator
from itertools import islice

from git_handoff.findings import Finding
from git_handoff.notes.model import BULLET, CODE, PARAGRAPH, Handoff
from git_handoff.notes.placeholders import is_placeholder
from git_handoff.notes.reader import is_log
from git_handoff.places import HANDOFF, is_facts_file
from git_handoff.rules.document import Document, Surroundings
from git_handoff.text import hidden_text

BYTES_PER_LINE = 200

Piece = tuple[str, ...]  # the lines of a file, or of one entry


def over_budget(document: Document, surroundings: Surroundings) -> Iterator[Finding]:
    if document.role == HANDOFF:
        setting, limit = "max_lines", surroundings.settings.max_lines
        fix = "keep what the next person needs, and move the rest to a topic: handoff memory write NAME"
    elif is_facts_file(document.path):
        setting, limit = "memory_max_lines", surroundings.settings.memory_max_lines
        fix = "run `handoff memory compact`, or drop facts with `handoff memory forget ID`"
    else:
        return
    if not excess(document.lines, limit):
        return
    pieces = _pieces(document.lines, document.handoffs if document.role == HANDOFF else [])
    long = {line: piece for line, piece in pieces.items() if excess(piece, limit)}
    if not long:
        return
    before = _pieces(document.old_text.split("\n"), document.old_handoffs if len(pieces) > 1 else [])
    kept = set(before.values()) & set(pieces.values()) if len(pieces) > 1 else set()
    replaced = {text: piece for piece in before.values() if piece not in kept for text in piece}
    for line, piece in long.items():
        if piece in kept:
            continue
        old = _earlier_form(piece, replaced) if len(pieces) > 1 else before.get(1, ())
        over, old_over = excess(piece, limit), excess(old, limit)
        grown = [unit for unit, size in over.items() if size > old_over.get(unit, 0)]
        unit = (grown or list(over))[0]
        allowed = f"{limit:,} ({setting})"
        if unit == "bytes":
            allowed = f"{limit * BYTES_PER_LINE:,} ({BYTES_PER_LINE} times {setting})"
        message = (
            f"{'this entry has ' * (len(pieces) > 1)}{over[unit]:,} {unit}, over the budget of {allowed}"
        )
        if unit in old_over:
            message += f"; it had {old_over[unit]:,}, and may shrink or stay but not grow"
        yield Finding("over-budget", document.path, line, message, fix, severity="" if grown else "warning")


def _pieces(lines: list[str], handoffs: list[Handoff]) -> dict[int, Piece]:
    """What has a budget of its own, by first line: the file, or a log's introduction and each entry."""
    if not is_log(handoffs):
        return {1: tuple(lines)}
    spans = {handoff.line: handoff.end for handoff in handoffs}
    spans.setdefault(1, handoffs[0].line - 1)
    return {line: tuple(lines[line - 1 : end]) for line, end in spans.items()}


def _earlier_form(piece: Piece, replaced: dict[str, Piece]) -> Piece:
    """The old entry that this one is an edit of: the one with its heading, else with its longest old line."""
    shared = (
        piece[0] if piece[0] in replaced else max(filter(replaced.__contains__, piece), key=len, default="")
    )
    return replaced[shared] if shared.strip() else ()


def excess(lines: Piece | list[str], limit: int) -> dict[str, int]:
    """The sizes that are over their limit, by unit."""
    text = "\n".join(lines).strip()
    sizes = (
        ("lines", text.count("\n") + 1, 1),
        ("bytes", len(text.encode(errors="replace")), BYTES_PER_LINE),
    )
    return {unit: size for unit, size, per_line in sizes if size > limit * per_line}


_MARKERS = ("<<<<<<<", "|||||||", ">>>>>>>")
_PEOPLE = ("user", "human", "me", "you")
_MACHINES = ("assistant", "ai", "agent", "claude", "chatgpt", "gpt", "gemini", "copilot", "codex", "cursor")
_FEWEST_TURNS = 3


def placeholder(document: Document, _: Surroundings) -> Iterator[Finding]:
    for handoff in document.changed_handoffs:
        labelled = {section.line for section in handoff.sections}
        items = handoff.items
        for index, item in enumerate(items):
            if (
                item.kind not in (BULLET, PARAGRAPH)
                or not document.adds(item)
                or not is_placeholder(item.text)
            ):
                continue
            is_slot = item.text.lstrip("*_")[0] in "[<{"
            # "Status: TODO" is a state, "TODO" above bullets their label, and a last "..." is "and so on".
            leads = any(below.depth > item.depth for below in items[index + 1 : index + 2])
            goes_on = item.text in ("...", "…") and index and items[index - 1].heading == item.heading != ""
            if is_slot or not (item.line in labelled or leads or goes_on):
                message, fix = "this is still template text", "write what happened, or delete the line"
                yield Finding("placeholder", document.path, item.line, message, fix)


def conflict_marker(document: Document, _: Surroundings) -> Iterator[Finding]:
    if not any(marker in document.text for marker in _MARKERS):
        return
    items = (item for handoff in document.handoffs for item in handoff.items)
    code = {line for item in items if item.kind == CODE for line in range(item.line, item.end + 1)}
    inside = False
    for number, line in enumerate(document.lines, 1):
        if (
            line[:7] in _MARKERS
            and line[7:8] in ("", " ")
            and number in document.added
            and number not in code
        ):
            if not inside or line[0] == "<":
                fix = "keep the lines that are right, delete the markers, and stage the file again"
                yield Finding("conflict-marker", document.path, number, "a merge left its markers here", fix)
            inside = line[0] != ">"


def hidden(document: Document, _: Surroundings) -> Iterator[Finding]:
    for number in sorted(document.added):
        for run, kind in islice(hidden_text(document.lines[number - 1]), 1):
            message = f"hidden text at column {run.start() + 1} ({kind})"
            fix = "delete the line and type it afresh, as an agent would read what a reviewer cannot see"
            yield Finding("hidden-text", document.path, number, message, fix)


def transcript(document: Document, _: Surroundings) -> Iterator[Finding]:
    turns: list[tuple[int, bool]] = []
    for number in sorted(document.added):
        line = document.lines[number - 1].lstrip("-*>#[ ")[:24].lower()
        speaker = line.partition(":")[0].rstrip("*] ").removesuffix(" said")
        if speaker in _PEOPLE or speaker in _MACHINES:
            is_person = speaker in _PEOPLE
            if turns and number - turns[-1][0] > 40:
                turns = []
            if not turns or turns[-1][1] != is_person:
                turns.append((number, is_person))
            if len(turns) == _FEWEST_TURNS:
                fix = 'keep the outcome only, as in "Kept polling, because webhooks need a public address"'
                yield Finding("transcript", document.path, turns[0][0], "this is a pasted conversation", fix)
                return
