"""Handoffs and facts as flat entries, and which of them are open. Light enough for the commit hook."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from git_handoff.notes.facts import read_facts
from git_handoff.notes.headings import BOOKKEEPING, exact_part, part_of
from git_handoff.notes.markup import paths_in
from git_handoff.notes.model import (
    BULLET,
    CODE,
    KINDS,
    LASTING_PARTS,
    OTHER,
    PARAGRAPH,
    THREAD_PARTS,
    Handoff,
    Item,
    grouped,
)
from git_handoff.notes.placeholders import is_chore, says_none, says_nothing
from git_handoff.notes.summary import REPLACED, heading_date, introduces, leading_date, standing_items
from git_handoff.notes.words import first_release_id, identity, ids_in, item_id, tokens

HANDOFF, FACTS, TOPIC = "handoff", "facts", "topic"
# MEMORY.md has four buckets, so tags say what else a compacted item was, and how many notes it stands for.
TAGGED_PARTS, SEEN_TAG = ("revisit", "deferred"), "seen-"

_STATEMENT_PARTS = ("decisions", "dead_ends", "revisit", "should_know")
# A sentence or clause that starts with "do not" or "never", and does not go on as a report: "never ran".
_PROHIBITION = (
    r"(?:^|[.,;:—] |\*\*)(?:[Dd]o (?:not|NOT)|DO NOT|[Dd]on[’']t|[Nn]ever|NEVER) "
    r"(?!\w+ed\b|\w+[^s\W]s\b|(?:know|have|think|need|exist|ran|got|had|were|saw|did|went|made|been)\b)"
    r"|不要(?![)）。、なだでにとの]|$)|切勿|严禁|禁止|しないこと|하지 말|금지"
)
_LABEL_WORDS = 6


class Entry(NamedTuple):
    """An item as it stands away from its handoff: with the bullets nested in it, an id and its source."""

    id: str  # what `write --close` takes; items with the same words share it
    part: str  # a key of notes.model.PARTS, CONVENTIONS or OTHER; a thread in MEMORY.md is "in_progress"
    text: str  # Markdown on one line
    line: int
    heading: str = ""
    tags: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()  # the files and folders it names, as written
    ticked: bool = False
    note: str = ""  # the key of its Note
    kind: str = ""  # that Note's kind
    path: str = ""  # that Note's path
    times: int = 1  # for an open item, how many notes say it
    old_id: str = ""  # the id that release 0.1.0 gave it, where that differs
    rank: str = ""  # that Note's place in history; sorts oldest first
    date: str = ""  # of the dated heading above it, else of that Note
    earlier: bool = False  # whether only an overwritten version or a reverted note says it

    @property
    def as_written(self) -> str:
        """The text with a fact's own tags, which may end its sentence: "Announce it in #releases"."""
        tags = (tag for tag in self.tags if tag not in TAGGED_PARTS and not tag.startswith(SEEN_TAG))
        return " #".join([self.text, *tags])


class Problem(NamedTuple):
    """A file that was skipped, and why."""

    path: str
    reason: str


def handoff_entries(handoff: Handoff) -> list[Entry]:
    entries = []
    opening, heading = "", ""
    for first, *nested in grouped(standing_items(handoff), _belongs_to):
        lead = text = " ".join(first.text.split())
        is_lead_in = introduces(first)
        if nested:
            details = "; ".join(" ".join(item.text.split()) for item in nested)
            text = f"{lead} {details}" if is_lead_in else f"{lead}; {details}"
        leads_list = is_lead_in and not nested
        if first.kind != BULLET or first.heading != heading:
            is_opening = leads_list and first.kind == PARAGRAPH and first.part in LASTING_PARTS
            opening, heading = lead.rpartition(". ")[2] if is_opening else "", first.heading
            if exact_part(opening) == first.part:
                opening = ""  # it only repeats the heading
        if says_nothing(text) or text == "</details>":
            continue
        # A bare label, such as "Blocked:", says too little to tell two items apart.
        words = text if is_lead_in else lead
        old_id = first_release_id(words)
        part = _lasting_part(first, text, leads_list=leads_list)
        if opening and first.kind == BULLET:
            # Without "Do not use:" in front of it, a bullet would say the opposite once it stands alone.
            text, words = f"{opening} {text}", f"{opening} {words}"
        identifier = item_id(words)
        entry = Entry(
            identifier,
            part,
            text,
            first.line,
            _heading(first),
            paths=tuple(paths_in(text)),
            ticked=bool(first.checked) or (first.part == "done" and part != "done"),
            old_id="" if old_id == identifier else old_id,
            date=leading_date(first)[:10] or heading_date(first),
        )
        entries.append(entry)
    return entries


def fact_entries(text: str) -> list[Entry]:
    return [
        Entry(
            fact.id,
            _part_of(fact),
            fact.text,
            fact.line,
            tags=fact.tags,
            paths=tuple(paths_in(fact.text)),
            old_id=_old_id(fact),
        )
        for fact in read_facts(text)
    ]


def _old_id(fact: Item) -> str:
    """A fact that someone typed has no id in the file, so release 0.1.0 made one from its first block."""
    leads = (fact.text, fact.text.partition("; ")[0])
    old_id = next((first_release_id(lead) for lead in leads if item_id(lead) == fact.id), "")
    return "" if old_id == fact.id else old_id


def open_entries(entries: Iterable[Entry]) -> list[Entry]:
    """The items that are still open, each once in its newest wording, newest first.

    A handoff ends an item by listing its id under Closed Threads. It also ends a thread by ticking it, or by
    listing the same words as done. Saying an item again later reopens it. So for each item, `entries` must
    hold all newer ones that have its id or close something, each with its `rank`, `note` and `kind`.
    """
    by_id: dict[str, list[Entry]] = defaultdict(list)
    closings: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_id[entry.id].append(entry)
        if entry.part == "closed" and entry.kind == HANDOFF:
            for identifier in closed_ids(entry):
                closings[identifier].append(entry)
    found = []
    for same in by_id.values():
        lasting = [entry for entry in same if entry.part in LASTING_PARTS]
        if not lasting:
            continue
        finished = [
            entry for entry in same if entry.kind == HANDOFF and (entry.ticked or entry.part == "done")
        ]
        by_words = defaultdict(list)
        for entry in lasting:
            ends = list(closings.get(entry.id, ()))
            # An id from release 0.1.0 counts unless other words have it as their own.
            if all(identity(owner.text) == identity(entry.text) for owner in by_id.get(entry.old_id, ())):
                ends += [end for end in closings.get(entry.old_id, ()) if not _quotes_another(end, entry)]
            if _is_open(entry, ends, finished):
                # An id leaves out nested bullets, so the words decide what is kept.
                by_words[KINDS[entry.part], identity(entry.text) if len(lasting) > 1 else ""].append(entry)
        for group in by_words.values():
            found.append(max(group, key=_recency)._replace(times=len({entry.note for entry in group})))
    return sorted(found, key=_recency, reverse=True)


def _recency(entry: Entry) -> tuple[str, int]:
    return entry.rank, -entry.line


def _is_open(entry: Entry, closings: list[Entry], finished: list[Entry]) -> bool:
    is_thread = entry.part in THREAD_PARTS
    ends = closings + finished if is_thread else closings
    if is_thread and entry.ticked:
        return False
    if entry.kind == FACTS:
        return not ends  # a fact has no place in history, so any closing is later than it
    return all(end.rank < entry.rank for end in ends)


def _quotes_another(closing: Entry, entry: Entry) -> bool:
    """Release 0.1.0 gave `C++` and `C#` one id, so the words after the id say which of them was closed."""
    quoted = closing.text.partition(": ")[2].removesuffix("...")
    opening = " ".join(entry.text.split()[: len(quoted.split())])
    return tokens(quoted) == tokens(opening) and identity(quoted) != identity(opening.rstrip(",;:.-"))


def closed_ids(entry: Entry) -> list[str]:
    """The ids that an entry closes. Words after the first id may cite others, which stay open."""
    if entry.part != "closed":
        return []
    named = ids_in(entry.text)
    words = [word for word in entry.text.replace(",", " ").split() if word != "and"]
    if not named:
        # Someone wrote the thread's own words, or an id that they chose for a fact.
        return [entry.id, words[0].strip("`[]():")] if words else []
    return named if len(words) == len(named) else named[:1]


def _heading(item: Item) -> str:
    """The nearest heading, after the one that gives it its meaning: "Do not touch / Billing"."""
    naming = [above.heading for above in item.under if part_of(above.heading) == item.part != OTHER]
    return " / ".join(dict.fromkeys([*naming[-1:], item.heading]))


def _lasting_part(item: Item, text: str, *, leads_list: bool) -> str:
    """An item's part, or OTHER where it would be no thread or decision on its own."""
    if item.part in BOOKKEEPING:
        return item.part
    if item.kind == CODE or leads_list or item.part == REPLACED:
        return OTHER
    if item.part in (OTHER, "done") and is_warning(text):
        return "should_know"
    if item.part in LASTING_PARTS and says_none(text):
        return OTHER
    if item.part in THREAD_PARTS and is_chore(text):
        return OTHER
    return item.part


def is_warning(text: str) -> bool:
    """Whether a sentence of an item forbids something. That holds wherever its author put it."""
    return re.search(_PROHIBITION, text) is not None


def _part_of(fact: Item) -> str:
    tagged = (tag for tag in fact.tags if tag in TAGGED_PARTS and fact.part == "in_progress")
    return next(tagged, fact.part)


def _belongs_to(first: Item, item: Item) -> bool:
    # A nested checkbox is a task of its own, which can be ticked alone.
    if item.part != first.part or item.checked is not None:
        return False
    if first.kind == BULLET:
        return item.depth > first.depth and item.under == first.under
    # A whole sentence that ends in a colon is itself the decision or the finding, and its list completes it.
    words = re.split(r"\.\s", first.text)[-1].split()
    is_statement = first.kind == PARAGRAPH and first.part in _STATEMENT_PARTS and len(words) > _LABEL_WORDS
    return is_statement and introduces(first) and item.kind == BULLET and item.heading == first.heading
