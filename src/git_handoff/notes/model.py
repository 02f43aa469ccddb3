"""One model of a handoff, for every layout and for files written by hand."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

# Each part with the heading that we write for it, in the order we write them.
PARTS = {
    "summary": "Summary",
    "done": "Done",
    "in_progress": "In Progress / Blocked",
    "decisions": "Decisions",
    "debated": "Debated",
    "dead_ends": "Dead Ends",
    "deferred": "Deferred",
    "should_know": "Should Know",
    "revisit": "Revisit Triggers",
    "skills": "Skill Candidates",
    "next_steps": "Next Steps",
    "memory_ids": "Memory IDs",
    "closed": "Closed Threads",
    "working_tree": "Working Tree",
}
OTHER = "other"  # the part of text under no heading, or under one we do not know
CONVENTIONS = "conventions"  # a part that only MEMORY.md has

THREAD_PARTS = ("in_progress", "deferred")
KNOWLEDGE_PARTS = ("dead_ends", "decisions", CONVENTIONS, "should_know", "revisit")
# What stays true or open after its handoff is no longer the latest, until someone closes it.
LASTING_PARTS = (*THREAD_PARTS, *KNOWLEDGE_PARTS)

# What users call one item of each part, as in `memory add dead-end` and `search --kind thread`.
KINDS = {
    "summary": "summary",
    "done": "done",
    "in_progress": "thread",
    "deferred": "thread",
    "decisions": "decision",
    CONVENTIONS: "convention",
    "debated": "debated",
    "dead_ends": "dead-end",
    "should_know": "know",
    "revisit": "revisit",
    "skills": "skill",
    "next_steps": "next",
    OTHER: "other",
}
PART_OF_KIND = {kind: part for part, kind in KINDS.items() if part != "deferred"}

# An item's form. META is a date, branch or author line, or front matter; COMMENT is an HTML comment.
BULLET, PARAGRAPH, ROW, CODE, META, COMMENT = "bullet", "paragraph", "row", "code", "meta", "comment"
HEADING = "heading"  # the reader makes sections of these, so a Handoff has no such item
LABEL_LEVEL = 7  # a label that serves as a heading ranks below every real one


class Section(NamedTuple):
    """A heading, or a label that serves as one, and the lines up to the next."""

    heading: str
    part: str
    level: int  # 1 to 6, or LABEL_LEVEL
    line: int
    end: int


class Item(NamedTuple):
    """One bullet, paragraph, table row, code block or fact. A nested bullet is an item of its own."""

    text: str  # its Markdown without list marker, checkbox or fences; source lines are joined by "\n"
    line: int  # first line in the file, from 1
    end: int  # last line
    part: str = OTHER  # a key of PARTS, CONVENTIONS or OTHER
    heading: str = ""  # the nearest heading or label above it; empty directly under the handoff's title
    kind: str = BULLET
    depth: int = 0  # 0 unless nested in another bullet; for a HEADING, its level
    checked: bool | None = None  # None without a checkbox
    id: str = ""  # only a fact has an id and tags of its own
    tags: tuple[str, ...] = ()
    under: tuple[Section, ...] = ()  # the headings and labels that it stands under, outermost first


class Handoff(NamedTuple):
    """A whole file, or one entry of a log."""

    title: str
    date: str  # "YYYY-MM-DD" or "YYYY-MM-DD HH:MM"; empty when absent or ambiguous
    branch: str
    line: int
    end: int  # its last line that is not empty or a rule
    items: list[Item]
    sections: list[Section]

    def part(self, name: str) -> list[Item]:
        """What a part says, without metadata and comments."""
        return [item for item in self.items if item.part == name and item.kind not in (META, COMMENT)]


def grouped(items: Iterable[Item], belongs_to: Callable[[Item, Item], bool]) -> Iterator[list[Item]]:
    """Each item with those after it that belong to it."""
    group: list[Item] = []
    for item in items:
        if group and not belongs_to(group[0], item):
            yield group
            group = []
        group.append(item)
    if group:
        yield group
