"""The current handoff in its author's own words, headings and order, each item with its claim to room."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from git_handoff import places
from git_handoff.index.database import Index
from git_handoff.index.entries import is_warning
from git_handoff.index.fitting import Line, Page, Point, Priority, item_line, key_of
from git_handoff.index.store import Note
from git_handoff.index.threads import path_remarks
from git_handoff.notes.headings import BOOKKEEPING, letters
from git_handoff.notes.markup import is_marked_done, without_comments
from git_handoff.notes.metadata import AUTHOR, BRANCH, DATE, fields_in
from git_handoff.notes.model import (
    BULLET,
    CODE,
    HEADING,
    LABEL_LEVEL,
    LASTING_PARTS,
    META,
    PARAGRAPH,
    ROW,
    THREAD_PARTS,
    Item,
    Section,
    grouped,
)
from git_handoff.notes.placeholders import is_chore, says_none, says_nothing
from git_handoff.notes.reader import read_entry
from git_handoff.notes.summary import (
    REPLACED,
    implied_steps,
    introduces,
    is_update,
    next_steps,
    past_lines,
    stamp_of,
    standing_items,
)
from git_handoff.text import printable

_PLAIN_STEP_HEADINGS = ("next", "next step", "next steps")
_FIRST_STEPS, _FIRST_OF_A_LIST = 3, 3
_FIRST_THREADS, _TASK_LINES = 10, 5
_SHORT_CODE_LINES, _LEAD_IN_CHARS = 4, 200


class Excerpt:
    """One handoff. Its next steps are kept apart from the rest, as they may have been overtaken."""

    def __init__(self, index: Index, note: Note, open_ids: Collection[str]) -> None:
        self.index, self.note, self.open_ids = index, note, open_ids
        text = "\n" * (note.line - 1) + index.text(note)
        self.source = text.split("\n")
        self.handoff = read_entry(text, note.title)
        self.entries = {entry.line: entry for entry in index.entries(note.key)}
        self.past = past_lines(self.handoff)

        self.step_lines = {step.line for step in next_steps(self.handoff)}
        self.names_steps = bool(self.step_lines)
        if not self.names_steps:
            self.step_lines = {step.line for step in implied_steps(self.handoff)}
        items = [*standing_items(self.handoff), *filter(_is_worth_showing, self.handoff.items)]
        items.sort(key=lambda item: item.line)
        groups = grouped(
            items, lambda first, item: item.line not in self.step_lines and _is_nested(first, item)
        )
        self.groups = [group for group in groups if self._says_something(group)]
        # Each table head, or sentence that a list completes, with the line on which that list starts.
        self.lead_ins = {
            one[0].line: other[0].line for one, other in pairwise(self.groups) if _leads(one[0], other[0])
        }
        self.steps = [group for group in self.groups if self._is_with_steps(group[0])]

    def size(self) -> int:
        """About how many characters it takes to show everything."""
        headings = sum(len(section.heading) + 5 for section in self.handoff.sections)
        return headings + sum(len(item.text) + 6 for group in self.groups for item in group)

    def add_rest(self, page: Page, *, is_whole: bool, gives_steps: bool) -> set[int]:
        """Add all but the next steps. Returns the lines of the items that are left to the later sections."""
        # What a long file keeps from earlier sittings competes with the items of earlier handoffs.
        left = set() if is_whole else {line for line in self.past if self._open_id(line)}
        headings, turns = _Headings(page), self._turns()
        for group in self.groups:
            item = group[0]
            # An overtaken step is dropped, but an open box or a gotcha that stood in for one is not.
            if item.line in left or (
                self._is_with_steps(item) and (gives_steps or item.part == "next_steps")
            ):
                continue
            turn = turns[item.line]
            priority = Priority.STATE if is_whole else self._priority(item, turn)
            line = self._line(group, key_of(self._part(item)))
            line = line._replace(priority=priority, turn=turn, above=headings.above(item, item.under))
            if item.line not in self.lead_ins:
                page.add(line)
            elif self._open_id(item.line):
                headings.lead_in(item, line)  # with its list, it is one decision or finding
            else:
                headings.lead_in(item, line._replace(priority=Priority.NEVER, key=""))
        return left

    def add_steps(self, page: Page, steps: Sequence[list[Item]], sources: Sequence[str]) -> None:
        """`sources` are the remarks that say where the steps come from."""
        headings = _Headings(page)
        for turn, group in enumerate(steps):
            item = group[0]
            named = [above for above in item.under[-1:] if letters(above.heading) not in _PLAIN_STEP_HEADINGS]
            priority = Priority.FIRST_STEPS if turn <= _FIRST_STEPS else Priority.STATE
            is_step = item.line in self.step_lines
            if not is_step and len(item.text) > _LEAD_IN_CHARS:
                priority = Priority.DETAIL
            line = self._line(group, "next_steps" if is_step else "", sources)
            page.add(line._replace(priority=priority, turn=turn, above=headings.above(item, named)))

    def _is_with_steps(self, item: Item) -> bool:
        return item.line in self.step_lines or self.lead_ins.get(item.line) in self.step_lines

    def _turns(self) -> dict[int, int]:
        """Each item's place in its section, by its line. Finished items form one list, as do dated ones."""
        lists: dict[object, list[Item]] = defaultdict(list)
        for item, *_ in self.groups:
            lists[item.part if stamp_of(item) or item.part == "done" else item.under].append(item)
        turns = {}
        for items in lists.values():
            for turn, item in enumerate(sorted(items, key=stamp_of, reverse=True)):
                turns[item.line] = 0 if item.part in THREAD_PARTS and turn < _FIRST_THREADS else turn
        return turns

    def _part(self, item: Item) -> str:
        """An item's part as the index has it, where a warning counts as a gotcha wherever it stands."""
        if item.checked and item.part in (*THREAD_PARTS, "next_steps"):
            return "done"
        entry = self.entries.get(item.line)
        if item.part == "done" or not entry or (item.part in THREAD_PARTS and is_chore(item.text)):
            return item.part
        return entry.part

    def _priority(self, item: Item, turn: int) -> Priority:
        part = self._part(item)
        if item.line in self.past or item.part == REPLACED:
            return Priority.NEVER if part == "done" else Priority.HISTORY
        if stamp_of(item) and turn >= _FIRST_OF_A_LIST:
            return Priority.EARLIER if part in LASTING_PARTS else Priority.FINISHED
        if part in LASTING_PARTS or (item.kind != CODE and (is_update(item) or is_warning(item.text))):
            return Priority.STATE
        if part == "summary" and turn < _FIRST_OF_A_LIST:
            return Priority.STATE
        is_long_code = item.kind == CODE and item.text.count("\n") >= _SHORT_CODE_LINES
        if part in BOOKKEEPING or item.kind == ROW or is_long_code:
            return Priority.FINISHED
        if part == "done" or item.checked:
            return Priority.EARLIER if turn < _FIRST_OF_A_LIST else Priority.FINISHED
        return Priority.DETAIL

    def _line(self, group: list[Item], key: str, sources: Sequence[str] = ()) -> Line:
        item = group[0]
        if item.kind == CODE:
            fence = "~~~" if "```" in item.text else "```"
            code = "\n".join(printable(line.expandtabs(4)) for line in item.text.split("\n"))
            return Line(
                f"{fence}\n{code}\n{fence}", key=key, point=Point(item.text, "", self.note.path, item.line)
            )
        entry, identifier = self.entries.get(item.line), self._open_id(item.line)
        remarks = path_remarks(self.index, entry) if entry and identifier else []
        if item.part == REPLACED:
            remarks.append("see the update below")
        point = Point(_words(group), identifier, self.note.path, item.line, tuple(remarks))
        text = item_line(point, self._marker(item), _label(item))
        point = point._replace(remarks=(*sources, *remarks))  # the text says those once, above the steps
        return Line(
            text, key=key, point=point, may_share_line=text.startswith("- ") and key not in ("", "next_steps")
        )

    def _marker(self, item: Item) -> str:
        if item.kind not in (BULLET, HEADING):
            return ""
        own = re.match(r"[\s>]*(\d+[.)] )?(?:[-*+] )?\s*(\[.\] )?", self.source[item.line - 1])
        assert own
        return (own[1] or "- ") + (own[2] or "")

    def _open_id(self, line: int) -> str:
        entry = self.entries.get(line)
        return entry.id if entry and entry.part in LASTING_PARTS and entry.id in self.open_ids else ""

    def _says_something(self, group: list[Item]) -> bool:
        item = group[0]
        if item.part in ("memory_ids", "closed"):
            return False  # the brief gives the memories themselves, and nothing that is closed
        entry = self.entries.get(item.line)
        if entry and entry.part in LASTING_PARTS and not entry.ticked and entry.id not in self.open_ids:
            return False  # a later handoff, about other work, has closed it
        if item.part == "working_tree" and self.note.commit and places.is_note(self.note.path):
            return False  # that work has been committed since
        text = _words(group)
        is_markup = text.startswith(("<details", "</details"))
        return not (says_nothing(text) or is_markup or (item.part in LASTING_PARTS and says_none(text)))


class _Headings:
    """Puts each heading on the page once, ahead of the first item that stands under it."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.places: dict[Section, int] = {}
        self.lead: tuple[Item, int] | None = None

    def above(self, item: Item, sections: Sequence[Section]) -> tuple[int, ...]:
        """The places of the lines that an item needs above it."""
        needed = []
        for depth, section in enumerate(sections):
            if section.line != item.line:
                if section not in self.places:
                    mark = "#" * min(3 + depth, 6)
                    text = (
                        f"**{section.heading}:**"
                        if section.level == LABEL_LEVEL
                        else f"{mark} {section.heading}"
                    )
                    self.places[section] = self.page.add(Line(printable(text)))
                needed.append(self.places[section])
        # Without "Do not use:" above it, a list would say the opposite.
        if self.lead and item.kind not in (PARAGRAPH, META) and item.under == self.lead[0].under:
            return (*needed, self.lead[1])
        self.lead = None
        return tuple(needed)

    def lead_in(self, item: Item, line: Line) -> None:
        self.lead = item, self.page.add(line._replace(may_share_line=False))


def _is_worth_showing(item: Item) -> bool:
    """Of the metadata, column names and lines such as "Phase: 3". The brief has its own line for the rest."""
    if item.kind != META:
        return False
    if "\n" in item.text:
        return item.text.startswith("|")
    return not {DATE, BRANCH, AUTHOR}.issuperset(fields_in(item.text))


def _leads(item: Item, following: Item) -> bool:
    if following.kind in (PARAGRAPH, META) or following.under != item.under:
        return False
    return (item.kind == META and following.kind == ROW) or (item.kind == PARAGRAPH and introduces(item))


def _is_nested(first: Item, item: Item) -> bool:
    if first.kind == HEADING:
        # A task that has a heading takes its first few lines along.
        is_under = any(above.line == first.line for above in item.under)
        return is_under and item.end - first.line <= _TASK_LINES and item.kind in (BULLET, PARAGRAPH)
    # A nested box is a task of its own, except in a step.
    is_own_task = item.checked is False and first.part != "next_steps"
    return first.kind == BULLET and item.depth > first.depth and item.part == first.part and not is_own_task


def _detail(item: Item) -> str:
    if item.kind == CODE:
        return f"`{item.text}`"
    box = "[x] " if item.checked and not is_marked_done(item.text) else ""
    return box + _label(item) + item.text


def _label(item: Item) -> str:
    """The label that the reader took off the front of an item."""
    return f"**{item.heading}:** " if item.under and item.under[-1].line == item.line else ""


def _words(group: list[Item]) -> str:
    """An item and those nested in it on one line."""
    first, *nested = group
    text = first.text.partition("\n")[0] if first.kind == META else first.text
    text = re.sub(r"\n(?=[A-Z][a-z ]{1,20}: )", " · ", text)  # lines such as "Plan: 5 of 6" were kept apart
    if nested:
        text += " " if introduces(first) else "; "
        text += "; ".join(map(_detail, nested))
    return " ".join((text if "`" in text else without_comments(text)).split())
