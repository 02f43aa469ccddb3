"""Any reasonable Markdown handoff or log, read into the model with its line numbers."""

from collections import Counter
from itertools import pairwise

from git_handoff.notes.headings import (
    OPEN_PARTS,
    exact_part,
    is_opening,
    letters,
    names_update,
    outright_part,
    part_of,
)
from git_handoff.notes.markdown import read_headings, read_items
from git_handoff.notes.markup import is_marked_done, split_label
from git_handoff.notes.metadata import BRANCH, DATE, branch_name, date_in, fields_in
from git_handoff.notes.model import (
    BULLET,
    COMMENT,
    HEADING,
    LABEL_LEVEL,
    META,
    OTHER,
    PARAGRAPH,
    ROW,
    Handoff,
    Item,
    Section,
)
from git_handoff.text import BOM, unix_newlines

_NUMBERED = ("session", "handoff", "handover", "entry", "day")
_LOG_WORDS = frozenset(("log", "journal", "history", "handoffs", "handovers", "sessions"))
_MIXED = (OTHER, "summary")  # people put labelled lines of every part under these
_NAMED_IN_PASSING = ("should_know", "decisions", "dead_ends", "next_steps")  # as in "**Caching gotcha:** ..."
_LABEL_WORDS = 6


def read_handoffs(text: str) -> list[Handoff]:
    """One handoff for each entry of a log, in file order; else one for the whole text, or none if empty.

    A log's title and introduction are no handoff. They are kept as META items of the first entry, outside
    its lines.
    """
    blocks = read_items(unix_newlines(text.removeprefix(BOM)).split("\n"))
    starts = _entry_starts(blocks)
    if not starts:
        return [_Reader(blocks).read()] if blocks else []
    spans = zip(starts, [*starts[1:], len(blocks)], strict=True)
    handoffs = [
        _Reader(blocks[start:stop], is_entry=not _is_standing(blocks[start].text)).read()
        for start, stop in spans
    ]
    above = blocks[: starts[0]]
    if above:
        opening = _Reader(above).read()
        if any(item.part != OTHER and item.kind not in (META, COMMENT) for item in opening.items):
            return [opening, *handoffs]
        if len(handoffs) == 1 and not _introduces(opening, handoffs[0]):
            return [_Reader(blocks).read()]
        handoffs[0].items[:0] = [Item(block.text, block.line, block.end, kind=META) for block in above]
    return handoffs


def read_entry(text: str, title: str) -> Handoff:
    """One handoff that was cut out of its file, read as it was there. `title` is the title that it had."""
    blocks = read_items(text.split("\n")) or [Item("", 1, 1, kind=META)]
    return _Reader(blocks, is_entry=blocks[0].kind == HEADING and blocks[0].text == title).read()


def split_log(text: str) -> list[tuple[int, str]]:
    """What stands above a log's first entry, and then each entry: its first line's number, and its text.

    This is much quicker than reading the entries. A text that is no log comes back as one piece.
    """
    lines = unix_newlines(text.removeprefix(BOM)).split("\n")
    headings = read_headings(lines)
    starts = [0, *(headings[index].line - 1 for index in _entry_starts(headings)), len(lines)]
    return [(start + 1, "\n".join(lines[start:stop])) for start, stop in pairwise(starts)]


def newest_first(handoffs: list[Handoff], *, appended: bool = False) -> list[Handoff]:
    """A log's entries in the order that most of their dates show.

    Where dates do not tell, people mostly add at the top; `appended` says that this log grows at its end.
    """
    dates = [handoff.date[:10] for handoff in handoffs if handoff.date]
    falls = sum(1 for above, below in pairwise(dates) if above > below)
    rises = sum(1 for above, below in pairwise(dates) if above < below)
    if rises > falls or (rises == falls and appended):
        return handoffs[::-1]
    return handoffs


def is_log(handoffs: list[Handoff]) -> bool:
    """Whether these are entries. A lone entry has the log's introduction above its own lines."""
    return len(handoffs) > 1 or any(item.line < entry.line for entry in handoffs for item in entry.items[:1])


def _entry_starts(blocks: list[Item]) -> list[int]:
    """The indexes of the headings that open log entries; empty when the file is one handoff."""
    headings = {index: block for index, block in enumerate(blocks) if block.kind == HEADING}
    entries = _entry_headings(headings)
    if not entries:
        return []
    level = min(headings[index].depth for index in entries)
    named, title = set(entries), next(iter(headings))
    others = [
        index
        for index, heading in headings.items()
        if index not in named and heading.depth <= level and (index != title or heading.depth == level)
    ]
    parts = {index for index in others if _is_part(headings[index].text)}
    after = [index for index in others if index > entries[-1]]
    if any(headings[index].depth < level for index in parts.intersection(after)):
        return []  # the dated headings are subsections of one handoff
    before = [index for index in others if index < entries[0]]
    if before and all(names_update(headings[index].text) for index in entries):
        return []  # one handoff, with additions
    if len(before) > 1 and len(after) >= len(entries) and parts.issubset(before + after):
        return []  # a few dated sections in the middle of one handoff
    if parts and min(parts) < entries[0]:
        # A handoff that keeps a few dated sections among its parts is still one handoff.
        if len(entries) <= max(len(others), 2) or any(headings[index].depth < level for index in parts):
            return []
    elif parts and parts.issubset(after) and _falls(headings[entries[0]], headings[entries[-1]]):
        # No other entry has such headings, so they are the log's own and not its oldest entry's.
        return [*entries, min(parts)]
    elif parts:
        # Entries whose parts have headings of the entries' own level.
        return entries if len(entries) > 1 or entries[0] == title else []
    later = [index for index in others if index > entries[0]]
    is_log = len(entries) > len(later) and (len(entries) > 1 or len(others) <= 2)
    return sorted(entries + later) if is_log else []


def _is_standing(heading: str) -> bool:
    return _is_part(heading) and not _names_an_entry(heading) and date_in(heading) is None


def _falls(first: Item, last: Item) -> bool:
    return (date_in(first.text) or "") > (date_in(last.text) or "9")


def _entry_headings(headings: dict[int, Item]) -> list[int]:
    """The headings that name an entry, at the levels where entries stand side by side."""
    titles = Counter(heading.text for heading in headings.values() if heading.depth == 1)
    by_level: dict[int, list[int]] = {}
    for index, heading in headings.items():
        is_pasted = heading.depth == 1 and titles[heading.text] > 1 and "hando" in heading.text.lower()
        if is_pasted or _names_an_entry(heading.text):
            by_level.setdefault(heading.depth, []).append(index)
    repeated = sorted(level for level, found in by_level.items() if len(found) > 1)
    if not repeated:
        return by_level[max(by_level)] if by_level else []
    entries = by_level[repeated[0]]
    # A long log may change the level of its entries part way. Dated sections inside an entry are no entries.
    for level in repeated[1:]:
        if by_level[level][1] < min(entries):
            entries = entries + by_level[level]
    return sorted(entries)


def _names_an_entry(heading: str) -> bool:
    if date_in(heading) is not None:
        # "Done (2027-01-02)" is a part, and "Done (2027-01-02): the cart" is an entry.
        has_subject = "): " in heading and exact_part(heading) == "done"
        return heading.lstrip("[(*")[:1].isdigit() or has_subject or exact_part(heading) in _MIXED
    word, _, rest = heading.lower().partition(" ")
    is_titled = word == "session" and rest.startswith(("— ", "– ", "- "))
    return is_titled or (word in _NUMBERED and rest.lstrip("#")[:1].isdigit())


def _is_part(heading: str) -> bool:
    """A long heading that merely mentions a part is the title of something else."""
    return exact_part(heading) != OTHER or (part_of(heading) != OTHER and len(heading.split()) < _LABEL_WORDS)


def _introduces(opening: Handoff, entry: Handoff) -> bool:
    """Whether the text above a lone dated heading opens a log, rather than being the handoff itself."""
    if opening.branch:
        return False
    says_log = not _LOG_WORDS.isdisjoint(letters(opening.title).split()) or "hando" in entry.title.lower()
    return says_log or not opening.part(OTHER)


class _Reader:
    """Gives each block of one handoff its part."""

    def __init__(self, blocks: list[Item], *, is_entry: bool = False) -> None:
        self.blocks = blocks
        self.title = blocks[0] if is_entry else _title(blocks)
        self.fields: dict[str, str] = {}
        self.items: list[Item] = []
        self.sections: list[Section] = []
        self.headings: list[Section] = []  # those we are under, outermost first
        self.label: Section | None = None  # a label on a line of its own, which lasts until the next
        self.inline: Section | None = None  # a label in front of text, which lasts for that and its bullets
        self.inline_kind = ""

    def read(self) -> Handoff:
        for block, following in zip(self.blocks, [*self.blocks[1:], None], strict=True):
            if block.kind == HEADING:
                self._heading(block)
            else:
                self._item(block, following)
        title = self.title.text if self.title else ""
        dates = (date_in(self.fields.get(DATE, "")) or "", date_in(title) or "")
        end = self.blocks[-1].end
        stops = [section.line - 1 for section in self.sections[1:]] + [end]
        sections = [own._replace(end=stop) for own, stop in zip(self.sections, stops, strict=False)]
        branch = branch_name(self.fields.get(BRANCH, ""))
        return Handoff(title, max(dates, key=len), branch, self.blocks[0].line, end, self.items, sections)

    def _heading(self, block: Item) -> None:
        self.label = self.inline = None
        if block is self.title:
            self.headings = []
            return
        while self.headings and self.headings[-1].level >= block.depth:
            self.headings.pop()
        self.headings.append(self._section(block.text, self._part(block.text), block.depth, block))

    def _section(self, heading: str, part: str, level: int, block: Item) -> Section:
        self.sections.append(Section(heading, part, level, block.line, block.end))
        return self.sections[-1]

    def _part(self, heading: str) -> str:
        """A subheading belongs to the part above it, unless it is the very name of another."""
        above = self.headings[-1].part if self.headings else OTHER
        # Under "Next steps", a heading with a check mark is a step that was taken.
        if above in OPEN_PARTS and is_marked_done(heading) and part_of(heading) not in OPEN_PARTS:
            return "done"
        if above != "decisions" and heading.endswith("✅") and part_of(heading) == OTHER:
            return "done"
        if not self._is_mixed():
            part = outright_part(heading)
            return above if part in _MIXED else part
        part = part_of(heading)
        if above == "summary" and len(heading.split()) > 1 and part == OTHER:
            return OTHER  # a summary is short, and its further sections are about something else
        return above if part == OTHER else part

    def _is_mixed(self) -> bool:
        """Whether the heading that we are under leaves open what its text is."""
        if not self.headings or self.headings[-1].part in _MIXED:
            return True
        return self.headings[-1].part == "next_steps" and is_opening(self.headings[-1].heading)

    def _item(self, block: Item, following: Item | None) -> None:
        text, kind = block.text, block.kind
        if self.inline and not block.depth and (kind != BULLET or self.inline_kind == BULLET):
            self.inline = None
        if kind == META and text.startswith("</"):
            self.headings, self.label, self.inline = [], None, None
        elif kind == META:
            self._front_matter(block)
        elif kind in (BULLET, PARAGRAPH, ROW) and not block.depth and block.checked is None:
            around = self._under()
            part = around[-1].part if around else OTHER
            fields = fields_in(text) if part in (*_MIXED, "working_tree") or kind == PARAGRAPH else {}
            if fields:
                self.fields, kind = fields | self.fields, META
            elif kind == PARAGRAPH or (kind == BULLET and (part in _MIXED or _leads_steps(text, part))):
                rest = self._take_label(block, following)
                if rest is None:
                    return
                text = rest
        under = self._under()
        heading, part = (under[-1].heading, under[-1].part) if under else ("", OTHER)
        checked = True if kind in (BULLET, ROW) and is_marked_done(text) else block.checked
        self.items.append(
            Item(text, block.line, block.end, part, heading, kind, block.depth, checked, under=under)
        )

    def _under(self) -> tuple[Section, ...]:
        return (*self.headings, *filter(None, (self.label, self.inline)))

    def _take_label(self, block: Item, following: Item | None) -> str | None:
        """Open the section that a block's label names, and return the text left; None if it was all label."""
        text = block.text
        label, rest, bold = split_label(text)
        if not label or (". " in label[4:] and not bold):
            return text  # whole sentences are no label
        named = exact_part(label)
        is_short = len(label.partition(" (")[0].split()) <= _LABEL_WORDS
        if not rest:
            leads = following and following.kind != HEADING and (block.kind != BULLET or following.depth)
            if named == OTHER and not (leads and is_short and (bold or part_of(label) != OTHER)):
                return text
            section = self._section(label, self._part(label), LABEL_LEVEL, block)
            if block.kind == BULLET:
                self.inline, self.inline_kind = section, BULLET
            else:
                self.label = section
            return None
        if bold and block.kind == PARAGRAPH:
            self.label = None
            if named == OTHER and is_short and self._is_mixed() and part_of(label) in _NAMED_IN_PASSING:
                named = part_of(label)
        is_under_nothing = not self.headings or self.headings[-1].part == OTHER
        may_open = (is_under_nothing or bold) and (self._is_mixed() or named == "next_steps")
        if named == OTHER or not may_open:
            return text
        self.inline, self.inline_kind = self._section(label, named, LABEL_LEVEL, block), block.kind
        self.label = self.label if block.kind == BULLET else None
        return rest

    def _front_matter(self, block: Item) -> None:
        for line in block.text.split("\n"):
            self.fields = fields_in(line.replace(" = ", ": ", 1)) | self.fields


def _leads_steps(bullet: str, part: str) -> bool:
    """Whether a bullet such as "Next actions:" picks out the steps among other things to start with."""
    return part == "next_steps" and bullet.endswith((":", ":**")) and part_of(bullet) == part


def _title(blocks: list[Item]) -> Item | None:
    """The first heading, unless it is a part, or one of several sections of its level."""
    headings = [block for block in blocks if block.kind == HEADING]
    if not headings:
        return None
    first = headings[0]
    outranks = all(heading.depth > first.depth for heading in headings[1:])
    if exact_part(first.text) != OTHER:
        # "# Project Status" above other sections is a title; "# Summary" is not.
        is_title = first.depth == 1 and outranks and len(headings) > 1 and " " in first.text
    else:
        is_subject = outranks and part_of(first.text) == OTHER
        is_title = first.depth == 1 or is_subject or "hando" in first.text.lower()
    return first if is_title else None
