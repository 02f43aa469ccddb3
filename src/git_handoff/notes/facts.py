"""MEMORY.md read as facts: `- text #tag <!-- id: ID -->`, or any list that a person wrote."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_handoff.notes.headings import exact_part, part_of
from git_handoff.notes.markdown import HEADING, Block, read_blocks
from git_handoff.notes.markup import split_label
from git_handoff.notes.metadata import fields_in
from git_handoff.notes.model import BULLET, CODE, COMMENT, META, PARAGRAPH
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import item_id

# Each kind with the heading that we write for it, in the order we write them.
BUCKETS = {
    "decision": "Decisions",
    "convention": "Conventions",
    "dead-end": "Dead Ends",
    "thread": "Open Threads",
}
OTHER = "other"

_KIND_OF_PART = {
    "decisions": "decision",
    "dead_ends": "dead-end",
    "in_progress": "thread",
    "deferred": "thread",
}
_HEADING_WORDS = {"convention": "convention", "open thread": "thread", "open question": "thread"}
_ID_START, _ID_END = "<!-- id: ", " -->"
_LABEL_LEVEL = 7
_SILENT = (HEADING, CODE, COMMENT, META)


class Fact(NamedTuple):
    id: str
    kind: str  # a key of BUCKETS, or OTHER; a ticked thread is no longer open, so it is OTHER
    text: str  # one line, without tags and id; nested bullets are joined on
    tags: tuple[str, ...]
    line: int
    end: int = 0  # its last line, nested bullets included
    by_hand: bool = True  # False for a single line that carries its id, as `memory add` writes it


def read_facts(text: str) -> list[Fact]:
    """Every fact of a memory file, in file order."""
    lines = text.split("\n")
    groups: list[tuple[list[Block], str]] = []
    for block, kind in outline(text):
        if groups and block.kind != HEADING and block.depth and groups[-1][0][0].kind == BULLET:
            groups[-1][0].append(block)
        else:
            groups.append(([block], kind))
    facts = (_fact(group, kind, lines[group[0].line - 1]) for group, kind in groups)
    return [fact for fact in facts if fact]


def outline(text: str) -> Iterator[tuple[Block, str]]:
    """Each block with the kind of fact that its heading names. A subheading keeps its parent's kind."""
    parents: list[tuple[int, str]] = [(0, OTHER)]
    for block in read_blocks(text.split("\n")):
        if block.kind == PARAGRAPH and not block.depth:
            label, rest, _ = split_label(block.text)
            if label and not rest and _kind_of(label, exact=True) != OTHER:
                block.kind, block.lines, block.depth = HEADING, [label], _LABEL_LEVEL
        if block.kind == HEADING:
            while parents[-1][0] >= block.depth:
                parents.pop()
            inherited = parents[-1][1]
            own = _kind_of(block.text, exact=inherited != OTHER or block.depth == 1)
            parents.append((block.depth, inherited if own == OTHER else own))
        yield block, parents[-1][1]


def fact_line(text: str, tags: Sequence[str], identifier: str) -> str:
    return " ".join(["-", text, *(f"#{tag}" for tag in tags), f"{_ID_START}{identifier}{_ID_END}"])


def split_tags(text: str) -> tuple[str, tuple[str, ...]]:
    """The text on one line, and the `#tags` that end it."""
    words, tags = text.split(), []
    while len(words) > 1 and words[-1].startswith("#") and is_tag(words[-1][1:]):
        tags.append(words.pop()[1:])
    return " ".join(words), tuple(reversed(tags))


def is_tag(word: str) -> bool:
    """Tags start with a letter, so that `#123` stays a reference to a ticket."""
    return bool(re.fullmatch(r"[^\W\d_][\w./-]*", word))


def _kind_of(heading: str, *, exact: bool) -> str:
    named = (kind for words, kind in _HEADING_WORDS.items() if words in heading.lower())
    return next(named, _KIND_OF_PART.get((exact_part if exact else part_of)(heading), OTHER))


def _fact(group: list[Block], kind: str, source: str) -> Fact | None:
    first, end = group[0], group[-1].end
    if first.kind in _SILENT:
        return None
    said = (block.lines for block in group if block.kind not in _SILENT)
    pieces = [split_tags(" ".join(_without_id(line)[0] for line in lines)) for lines in said]
    text = "; ".join(words for words, _ in pieces)
    stored = _without_id(source)[1]
    is_metadata = (kind == OTHER or first.kind == PARAGRAPH) and fields_in(text)
    if not stored and (is_metadata or says_nothing(text)):
        return None
    tags = tuple(dict.fromkeys(tag for _, tags in pieces for tag in tags))
    by_hand = first.line != end or source != fact_line(text, tags, stored)
    kind = OTHER if first.checked and kind == "thread" else kind
    return Fact(stored or item_id(pieces[0][0]), kind, text, tags, first.line, end, by_hand)


def _without_id(line: str) -> tuple[str, str]:
    before, start, rest = line.rpartition(_ID_START)
    identifier, end, after = rest.partition(_ID_END)
    if start and end and identifier.replace("-", "").isalnum():
        return (before + after).rstrip(), identifier
    return line, ""
