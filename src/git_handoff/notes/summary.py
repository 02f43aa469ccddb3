"""A handoff in one line: what happened, and what comes next."""

from collections.abc import Sequence

from git_handoff.notes.headings import BOOKKEEPING, exact_part, letters
from git_handoff.notes.markup import is_marked_done, plain, split_label, undecorated
from git_handoff.notes.metadata import date_in, field_of
from git_handoff.notes.model import BULLET, PARAGRAPH, ROW, Handoff, Item
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import word_count

# Lower is better. Every other part ranks 2, and so goes by its place in the file.
_RANKS = {"summary": 0, "done": 1, "next_steps": 3}


def summary_line(handoff: Handoff, new: Sequence[Item] = ()) -> str:
    """The summary, else the first thing done, else the first item; "" when nothing would serve.

    Where `new` holds the items that a change added, they come first: an old summary does not describe it.
    """
    for items in (new, [*_said_in_headings(handoff), *handoff.items]):
        for item in sorted((item for item in items if item.part not in BOOKKEEPING), key=_rank):
            if line := _line(handoff, item):
                return line
    return ""


def next_line(handoff: Handoff, new: Sequence[Item] = ()) -> str:
    """The first open next step, a new one before an old one; else the first unticked box; else ""."""
    steps = [item for item in (*new, *handoff.items) if item.part == "next_steps" and not item.checked]
    # Prose above a list introduces it, and a nested bullet is a detail of its step.
    steps.sort(key=lambda item: (not _is_under_steps(item), item.kind != BULLET, item.depth))
    boxes = [item for item in handoff.items if item.checked is False and item.part != "deferred"]
    return next(filter(None, (_line(handoff, item) for item in steps + boxes)), "")


def _is_under_steps(item: Item) -> bool:
    """Headings such as "Queued" and "Start here" also hold what is for later, or no step at all."""
    return "next step" in item.heading.lower() or "next action" in item.heading.lower()


def _said_in_headings(handoff: Handoff) -> list[Item]:
    """The sentence in a heading such as "Status: the parser is built"."""
    found = []
    for section in handoff.sections:
        sentence = section.heading.partition(": ")[2]
        if section.part == exact_part(section.heading) == "summary" and word_count(sentence) >= 4:
            found.append(Item(sentence, section.line, section.line, "summary", section.heading, PARAGRAPH))
    return found


def _rank(item: Item) -> tuple[bool, int]:
    # A check mark, unlike a ticked box, often shows only a state, as in a list of features.
    rank = 1 if item.checked and not is_marked_done(item.text) else _RANKS.get(item.part, 2)
    # A table row, a bare "Status: green" or an "Issue: ..." serves only when nothing else does.
    is_weak = item.kind == ROW or (
        item.heading != "Summary" and item.text.isascii() and item.text.count(" ") < 2
    )
    is_reference = (
        item.part == "summary" and item.kind == BULLET and bool(field_of(split_label(item.text)[0]))
    )
    return is_weak or is_reference, rank


def _line(handoff: Handoff, item: Item) -> str:
    if item.kind not in (BULLET, PARAGRAPH, ROW) or says_nothing(item.text) or item.text.startswith("~~"):
        return ""
    line = _without_stamp(undecorated(plain(item.text)))
    if not any(map(str.isalpha, line)) or line == "<details>":
        return ""
    if line.endswith((":", "：")):
        line = " ".join([line, "; ".join(_listed_under(handoff, item))]).rstrip(" :：")
    return line


def _listed_under(handoff: Handoff, lead: Item) -> list[str]:
    """The bullets that complete a line ending in a colon."""
    depth = lead.depth + (lead.kind == BULLET)
    listed = []
    for item in handoff.items:
        if item.line > lead.line:
            if item.kind != BULLET or item.depth < depth or item.heading != lead.heading:
                break
            if item.depth == depth:
                listed.append(plain(item.text).rstrip(".:"))
    return listed


def _without_stamp(line: str) -> str:
    """A line without an opening such as `2027-01-02 (name):` or `Note (2027-01-02):`."""
    for separator in (": ", " - ", " — ", "] "):
        stamp, found, rest = line.partition(separator)
        is_dated = found and len(stamp) <= 60 and date_in(stamp) is not None
        if is_dated and letters(stamp.partition("(")[0]) in ("", "note", "update", "utc", "t", "t z"):
            return rest
    return line
