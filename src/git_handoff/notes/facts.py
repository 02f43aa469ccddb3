"""MEMORY.md read as facts: `- text #tag <!-- id: ID -->`, or any list that a person wrote."""

import re
from collections.abc import Iterator, Sequence

from git_handoff.notes.headings import exact_part, part_of
from git_handoff.notes.markdown import read_items
from git_handoff.notes.markup import split_label
from git_handoff.notes.metadata import fields_in
from git_handoff.notes.model import (
    BULLET,
    CODE,
    COMMENT,
    HEADING,
    KINDS,
    LABEL_LEVEL,
    META,
    OTHER,
    PARAGRAPH,
    PART_OF_KIND,
    Item,
    grouped,
)
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import item_id

# Each kind of fact with the heading that we write for it, in the order we write them.
BUCKETS = {
    "decision": "Decisions",
    "convention": "Conventions",
    "dead-end": "Dead Ends",
    "thread": "Open Threads",
}
# Only compaction writes this one.
HEADINGS = BUCKETS | {"know": "Should Know"}

_HEADING_WORDS = {
    "convention": "convention",
    "open thread": "thread",
    "open question": "thread",
    "should know": "know",
}
_SILENT = (HEADING, CODE, COMMENT, META)


def read_facts(text: str) -> list[Item]:
    """Every fact of a memory file, each on one line with its nested bullets, and without its tags and id."""
    lines = text.split("\n")
    facts = (_fact(group, lines[group[0].line - 1]) for group in grouped(outline(text), _is_nested))
    return [fact for fact in facts if fact]


def outline(text: str) -> Iterator[Item]:
    """Each heading and item with the part of its bucket. A subheading keeps its parent's."""
    parents: list[tuple[int, str]] = [(0, OTHER)]
    for item in read_items(text.split("\n")):
        if item.kind == PARAGRAPH and not item.depth:
            label, rest, _ = split_label(item.text)
            if label and not rest and _bucket_part(label, exact=True) != OTHER:
                item = item._replace(kind=HEADING, text=label, depth=LABEL_LEVEL)
        if item.kind == HEADING:
            while parents[-1][0] >= item.depth:
                parents.pop()
            inherited = parents[-1][1]
            own = _bucket_part(item.text, exact=inherited != OTHER or item.depth == 1)
            parents.append((item.depth, inherited if own == OTHER else own))
        yield item._replace(part=parents[-1][1])


def fact_line(text: str, tags: Sequence[str], identifier: str) -> str:
    return " ".join(["-", text, *(f"#{tag}" for tag in tags), f"<!-- id: {identifier} -->"])


def split_tags(text: str) -> tuple[str, tuple[str, ...]]:
    """The text on one line, and the `#tags` that end it."""
    words, tags = text.split(), []
    while len(words) > 1 and words[-1].startswith("#") and is_tag(words[-1][1:]):
        tags.append(words.pop()[1:])
    return " ".join(words), tuple(reversed(tags))


def is_tag(word: str) -> bool:
    """Tags start with a letter, so that `#123` stays a reference to a ticket."""
    return bool(re.fullmatch(r"[^\W\d_][\w./-]*", word))


def _is_nested(first: Item, item: Item) -> bool:
    return first.kind == BULLET and item.kind != HEADING and item.depth > 0


def _bucket_part(heading: str, *, exact: bool) -> str:
    for words, kind in _HEADING_WORDS.items():
        if words in heading.lower():
            return PART_OF_KIND[kind]
    kind = KINDS.get(exact_part(heading) if exact else part_of(heading), OTHER)
    return PART_OF_KIND[kind] if kind in BUCKETS else OTHER


def _fact(group: list[Item], source: str) -> Item | None:
    first = group[0]
    if first.kind in _SILENT:
        return None
    said = (item.text.split("\n") for item in group if item.kind not in _SILENT)
    pieces = [split_tags(" ".join(_without_id(line)[0] for line in lines)) for lines in said]
    text = "; ".join(words for words, _ in pieces)
    stored = _without_id(source)[1]
    is_metadata = (first.part == OTHER or first.kind == PARAGRAPH) and fields_in(text)
    if not stored and (is_metadata or says_nothing(text)):
        return None
    is_ticked_thread = first.checked and KINDS[first.part] == "thread"
    return first._replace(
        text=text,
        end=group[-1].end,
        part=OTHER if is_ticked_thread else first.part,
        id=stored or item_id(pieces[0][0]),
        tags=tuple(dict.fromkeys(tag for _, tags in pieces for tag in tags)),
    )


def _without_id(line: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.*)<!--\s*id:\s*(\w[\w-]*)\s*-->(.*)", line) if "<!--" in line else None
    return ((found[1] + found[3]).rstrip(), found[2]) if found else (line, "")
