"""Handoffs and facts as flat entries, and which of them are open. Light enough for the commit hook."""

from collections import defaultdict
from typing import NamedTuple

from git_handoff.notes.facts import Fact, read_facts
from git_handoff.notes.headings import BOOKKEEPING
from git_handoff.notes.mentions import paths_in
from git_handoff.notes.model import BULLET, CODE, COMMENT, META, OTHER, PARAGRAPH, Handoff, Item, grouped
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import ids_in, item_id
from git_handoff.text import shorten

HANDOFF, FACTS, TOPIC = "handoff", "facts", "topic"

CONVENTIONS = "conventions"  # a part that only MEMORY.md has
THREAD_PARTS = ("in_progress", "deferred")
# What stays true or open after its handoff is no longer the latest, until someone closes it.
LASTING_PARTS = (*THREAD_PARTS, "dead_ends", "decisions", CONVENTIONS, "revisit")
# MEMORY.md has four buckets, so tags say what else a compacted item was, and how many notes it stands for.
TAGGED_PARTS, SEEN_TAG = ("revisit", "deferred"), "seen-"


class Note(NamedTuple):
    """One handoff (a file, or an entry of a log), MEMORY.md, or one topic memory."""

    key: str  # unique; the path, with more after it for a log entry or an earlier version
    kind: str  # HANDOFF, FACTS or TOPIC
    path: str
    line: int
    end: int
    digest: str  # changes whenever its entries or their lines do
    title: str
    date: str  # as written in it, else its commit's; "YYYY-MM-DD" or "YYYY-MM-DD HH:MM"; may be empty
    branch: str
    summary: str
    next_step: str
    commit: str  # the commit that brought it in; empty while uncommitted, and for facts and topics
    author: str
    earlier: bool  # a version of handoff.md that only history has (the `file` layout)


class Entry(NamedTuple):
    """One item of a handoff or topic with the bullets nested in it, or one fact."""

    id: str  # what `write --close` takes; items with the same words share it
    part: str  # a key of notes.model.PARTS, CONVENTIONS or "other"; a thread in MEMORY.md is "in_progress"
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

    @property
    def as_written(self) -> str:
        """The text with a fact's own tags, which may end its sentence: "Announce it in #releases"."""
        tags = (tag for tag in self.tags if tag not in TAGGED_PARTS and not tag.startswith(SEEN_TAG))
        return " #".join([self.text, *tags])


class Problem(NamedTuple):
    """A file that was skipped, and why."""

    path: str
    reason: str


_PART_OF_FACT = {
    "decision": "decisions",
    "convention": CONVENTIONS,
    "dead-end": "dead_ends",
    "thread": "in_progress",
}
_STATEMENTS = ("decisions", "dead_ends", "revisit", "should_know")
_OUTLIVING = (*_STATEMENTS, *THREAD_PARTS)  # the parts whose items are shown away from their handoff
_LABEL_WORDS, _OPENING_CHARS = 6, 100


def handoff_entries(handoff: Handoff) -> list[Entry]:
    entries = []
    opening, heading = "", ""
    said = (item for item in handoff.items if item.kind not in (META, COMMENT))
    for first, *nested in grouped(said, _belongs_to):
        lead = " ".join(first.text.split())
        details = "; ".join(" ".join(item.text.split()) for item in nested)
        introduces = _introduces(first)
        text = f"{lead}{' ' if introduces else '; '}{details}" if details else lead
        if first.kind != BULLET or first.heading != heading:
            opens_list = introduces and not details and first.kind == PARAGRAPH and first.part in _OUTLIVING
            opening, heading = shorten(lead, _OPENING_CHARS) if opens_list else "", first.heading
        if says_nothing(text):
            continue
        # A code block, or the line that leads into a list, is no thread or decision of its own.
        is_aside = first.kind == CODE or (introduces and not details)
        part = OTHER if is_aside and first.part not in BOOKKEEPING else first.part
        # A bare label, such as "Blocked:", says too little to tell two items apart.
        identifier = item_id(text if introduces else lead)
        # Without "Do not use:" in front of it, a bullet would say the opposite once it stands alone.
        text = f"{opening} {text}" if opening and first.kind == BULLET else text
        entries.append(
            Entry(identifier, part, text, first.line, first.heading, (), _paths(text), bool(first.checked))
        )
    return entries


def fact_entries(text: str) -> list[Entry]:
    return [
        Entry(
            fact.id,
            _part_of(fact),
            fact.text,
            fact.line,
            "",
            fact.tags,
            _paths(fact.text),
        )
        for fact in read_facts(text)
    ]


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


def spellings(path: str) -> list[str]:
    """The ways in which people name a file: its whole path, then each shorter end of it."""
    steps = path.split("/")
    return ["/".join(steps[start:]) for start in range(len(steps))]


def _part_of(fact: Fact) -> str:
    tagged = (tag for tag in fact.tags if tag in TAGGED_PARTS and fact.kind == "thread")
    return next(tagged, _PART_OF_FACT.get(fact.kind, OTHER))


def _paths(text: str) -> tuple[str, ...]:
    names = (name.removeprefix("./").rstrip("/") for name in paths_in(text))
    return tuple(dict.fromkeys(filter(None, names)))


def _belongs_to(first: Item, item: Item) -> bool:
    # A nested checkbox is a task of its own, which can be ticked alone.
    if item.part != first.part or item.checked is not None:
        return False
    if first.kind == BULLET:
        return item.depth > first.depth
    # A whole sentence that ends in a colon is itself the decision or the finding, and its list completes it.
    is_statement = (
        first.kind == PARAGRAPH and first.part in _STATEMENTS and len(first.text.split()) > _LABEL_WORDS
    )
    return is_statement and _introduces(first) and item.kind == BULLET and item.heading == first.heading


def _introduces(item: Item) -> bool:
    return item.text.rstrip().rstrip("*_").endswith(":")


class Statement(NamedTuple):
    """One place where an item's words stand. Statements sort oldest first."""

    rank: str
    place: int
    note: str
    kind: str
    part: str
    ticked: bool
    number: int


def still_open(statements: list[Statement], closed_at: str) -> list[tuple[Statement, int]]:
    """Of the statements with one id, the newest of each sort that is open, with how many notes make it.

    `closed_at` is the rank of the newest handoff that closes the id. Saying it again later reopens it.
    """
    finished = [
        said.rank for said in statements if said.kind == HANDOFF and (said.ticked or said.part == "done")
    ]
    sorts = defaultdict(list)
    for said in statements:
        is_thread = said.part in THREAD_PARTS
        ended = max([closed_at, *finished]) if is_thread else closed_at
        # A fact has no place in history, so any closing is later than it.
        is_open = not ended if said.kind == FACTS else said.rank > ended
        if said.part in LASTING_PARTS and is_open and not (is_thread and said.ticked):
            sorts["thread" if is_thread else said.part].append(said)
    return [(max(group), len({said.note for said in group})) for group in sorts.values()]
