"""The current handoff in its author's own words, headings and order, each item with its claim to room."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise

from git_handoff import places
from git_handoff.index.database import Index
from git_handoff.index.entries import is_warning
from git_handoff.index.fitting import CHARS_PER_TURN, Line, Page, Point, Priority, item_line, key_of
from git_handoff.index.store import Note
from git_handoff.index.threads import path_remarks
from git_handoff.notes.headings import BOOKKEEPING, letters, part_of
from git_handoff.notes.markup import is_marked_done, without_comments
from git_handoff.notes.metadata import AUTHOR, BRANCH, DATE, fields_in
from git_handoff.notes.model import (
    BULLET,
    CODE,
    HEADING,
    LABEL_LEVEL,
    LASTING_PARTS,
    META,
    OTHER,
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
    leading_date,
    next_steps,
    past_lines,
    standing_items,
)
from git_handoff.text import printable

_PLAIN_STEP_HEADINGS = ("next", "next step", "next steps")
_FIRST_STEPS, _TASK_LINES, _LEAD_IN_CHARS, _LONG_LIST = 3, 5, 200, 12
# The priority of a list's items, with the number of its characters from which that holds.
_OTHER_SHARES = ((Priority.DETAIL, 0), (Priority.EARLIER, 600))
_OPEN_SHARES = ((Priority.STATE, 0), (Priority.DETAIL, 2400), (Priority.EARLIER, 3600))
_BACKGROUND_SHARES = ((Priority.STATE, 0), (Priority.DETAIL, 1000), (Priority.EARLIER, 2000))
_SHARES = {
    **dict.fromkeys(("in_progress", "should_know", "dead_ends", "update"), _OPEN_SHARES),
    **dict.fromkeys(("summary", "decisions", "deferred", "revisit"), _BACKGROUND_SHARES),
    "next_steps": ((Priority.STATE, 0), (Priority.EARLIER, 600)),  # what is said around the steps
    "done": ((Priority.EARLIER, 0), (Priority.FINISHED, 600)),
    "reference": ((Priority.FINISHED, 0),),
}
# What the repository itself can tell: lists of files and commands, and the proof that finished work works.
_REFERENCE = (
    r"(?i)\b(?:files|commands|commits|artifacts|references|metrics|statistics|proof|evidence|tests run"
    r"|test results|verification|validation|structure|layout)\b|验证|検証|검증"
)
# Words with which people stress a thing, or say that it is broken, unfinished or meant to be so.
_STRESS = (
    r"\b(?:NOT|NO|ONLY|MUST|ALWAYS|IMPORTANT|CRITICAL|WARNING|OPEN|TODO)\b|[⚠❌🔴🚨⛔]"
    r"|(?i:\b(?:not yet|still|must|never|always|cannot|can't|doesn't|does not|instead of|on purpose"
    r"|deliberate|intentional|un(?:tested|verified|proven|resolved)|broken|flaky|workaround|pre-existing"
    r"|deferred|root cause|noch nicht|bewusst|absichtlich|muss|todavía|falta|pendiente|ainda não"
    r"|pas encore|пока не|нельзя))"
    r"|尚未|仍未|必须|有意|不能|未対応|未実装|必須|不可|아직|반드시"
)


class Excerpt:
    """One handoff. Its next steps are kept apart from the rest, as they may have been overtaken."""

    def __init__(self, index: Index, note: Note, open_ids: Collection[str]) -> None:
        self.index, self.note, self.open_ids = index, note, open_ids
        text = "\n" * (note.line - 1) + index.text(note)
        self.source = text.split("\n")
        self.handoff = read_entry(text, note.title)
        self.entries = {entry.line: entry for entry in index.entries(note.key)}
        self.past = past_lines(self.handoff)

        steps = next_steps(self.handoff)
        self.names_steps = bool(steps)
        steps = steps or implied_steps(self.handoff, takes_threads=not places.is_note(note.path))
        self.step_lines = {step.line: place for place, step in enumerate(steps)}
        items = [*standing_items(self.handoff), *filter(_is_worth_showing, self.handoff.items)]
        items.sort(key=lambda item: item.line)
        self.groups = [group for group in grouped(items, self._is_nested) if self._says_something(group)]
        # Each table head, or sentence that a list completes, with the line on which that list starts.
        self.lead_ins = {
            one[0].line: other[0].line for one, other in pairwise(self.groups) if _leads(one[0], other[0])
        }
        self.steps = [group for group in self.groups if self._is_with_steps(group[0])]
        self.steps.sort(key=lambda group: self.step_lines.get(group[0].line, self._led_step(group[0])))

    def size(self) -> int:
        """About how many characters it takes to show everything."""
        headings = sum(len(section.heading) + 5 for section in self.handoff.sections)
        return headings + sum(len(item.text) + 6 for group in self.groups for item in group)

    def drop_chores(self) -> None:
        """Once a branch is merged, it no longer waits on a push or a review."""
        self.groups = [
            group for group in self.groups if not (group[0].part in THREAD_PARTS and is_chore(group[0].text))
        ]

    def add_rest(self, page: Page, *, is_whole: bool, gives_steps: bool) -> set[int]:
        """Add all but the next steps. Returns the lines of the items that are left to the later sections."""
        # What a long file keeps from earlier sittings competes with the items of earlier handoffs.
        left = set() if is_whole else {line for line in self.past if self._open_id(line)}
        headings, claims = _Headings(page), self._claims()
        for group in self.groups:
            item = group[0]
            # An overtaken step is dropped, but an open box or a gotcha that stood in for one is not.
            is_step = self._is_with_steps(item) and (gives_steps or item.part == "next_steps")
            if is_step or item.line in left:
                continue
            priority, turn = claims[item.line]
            if is_whole:
                priority, turn = Priority.STATE, priority  # the lines may still run out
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

    def _is_nested(self, first: Item, item: Item) -> bool:
        if item.line in self.step_lines:
            return False
        if first.kind == HEADING:
            # A task that has a heading takes its first few lines along.
            is_under = any(above.line == first.line for above in item.under)
            return is_under and item.end - first.line <= _TASK_LINES and item.kind in (BULLET, PARAGRAPH)
        # A nested box is a task of its own, except in a step.
        is_own_task = item.checked is False and first.part != "next_steps"
        is_below = first.kind == BULLET and item.depth > first.depth and item.under == first.under
        return is_below and not is_own_task

    def _is_with_steps(self, item: Item) -> bool:
        return item.line in self.step_lines or self._led_step(item) >= 0

    def _led_step(self, item: Item) -> int:
        """The place of the step that a lead-in stands above; -1 for any other item."""
        return self.step_lines.get(self.lead_ins.get(item.line, 0), -1)

    def _claims(self) -> dict[int, tuple[Priority, int]]:
        """Each item's priority and turn, by its line. A list's turns go by the room that it has had."""
        lists: dict[object, list[list[Item]]] = defaultdict(list)
        claims = {}
        for group in self.groups:
            item = group[0]
            part = self._part(item)
            if item.line in self.past or item.part == REPLACED:
                claims[item.line] = Priority.NEVER if part == "done" else Priority.HISTORY, 0
            elif item.line in self.lead_ins or item.line in self.step_lines:
                claims[item.line] = Priority.STATE, 0
            elif is_update(item) and part != "done":
                lists["update"].append(group)
            elif _is_reference(item) and not is_warning(item.text):
                lists["reference"].append(group)
            else:
                lists[item.under[:1] if part == OTHER else part].append(group)
        for name, groups in lists.items():
            shares, used = _SHARES.get(str(name), _OTHER_SHARES), 0
            for group in _best_first(groups):
                size = _size(group)
                middle = used + size // 2
                priority, start = next((share, start) for share, start in reversed(shares) if middle >= start)
                if not used:
                    priority, start = shares[0]
                if group[0].kind != CODE and _stands_out(group):
                    priority = min(priority, Priority.DETAIL)
                claims[group[0].line] = priority, (middle - start) // CHARS_PER_TURN
                used += size
        return claims

    def _part(self, item: Item) -> str:
        """An item's part as the index has it, where a warning counts as a gotcha wherever it stands."""
        if item.checked and item.part in (*THREAD_PARTS, "next_steps"):
            return "done"
        entry = self.entries.get(item.line)
        if item.part == "done" or not entry or (item.part in THREAD_PARTS and is_chore(item.text)):
            return item.part
        return entry.part

    def _line(self, group: list[Item], key: str, sources: Sequence[str] = ()) -> Line:
        item = group[0]
        if item.kind == CODE:
            fence = "~~~" if "```" in item.text else "```"
            code = "\n".join(printable(line.expandtabs(4)) for line in item.text.split("\n"))
            point = Point(item.text, "", self.note.path, item.line)
            return Line(f"{fence}\n{code}\n{fence}", key=key, point=point)
        entry, identifier = self.entries.get(item.line), self._open_id(item.line)
        remarks = path_remarks(self.index, entry) if entry and identifier else []
        if item.part == REPLACED:
            remarks.append("see the update below")
        point = Point(_words(group), identifier, self.note.path, item.line, tuple(remarks))
        text = item_line(point, self._marker(item), _label(item))
        point = point._replace(remarks=(*sources, *remarks))  # the text says those once, above the steps
        return Line(text, key=key, point=point, may_share_line=key not in ("", "next_steps"))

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
            if section.line == item.line:
                continue
            if section not in self.places:
                text = f"{'#' * min(3 + depth, 6)} {section.heading}"
                if section.level == LABEL_LEVEL:
                    text = f"**{section.heading}:**"
                self.places[section] = self.page.add(Line(printable(text)))
            needed.append(self.places[section])
        # Without "Do not use:" above it, a list would say the opposite.
        if self.lead and item.kind not in (PARAGRAPH, META) and item.under == self.lead[0].under:
            return (*needed, self.lead[1])
        self.lead = None
        return tuple(needed)

    def lead_in(self, item: Item, line: Line) -> None:
        self.lead = item, self.page.add(line._replace(may_share_line=False))


def _is_reference(item: Item) -> bool:
    if item.kind == CODE or item.part in BOOKKEEPING:
        return True
    if item.part == OTHER:
        return item.kind == ROW or any(re.search(_REFERENCE, above.heading) for above in item.under)
    is_subheading = item.part == "should_know" and part_of(item.heading) == OTHER
    return is_subheading and bool(re.search(_REFERENCE, item.heading))


def _stands_out(group: list[Item]) -> bool:
    return any(is_warning(item.text) or re.search(_STRESS, item.text) for item in group)


def _size(group: list[Item]) -> int:
    return sum(len(item.text) for item in group)


def _best_first(groups: list[list[Item]]) -> list[list[Item]]:
    """What stands out, then the newest of dated items, then as much from each heading as from the others."""
    by_heading = defaultdict(list)
    for group in groups:
        by_heading[group[0].under].append(group)
    ends = {}
    for listed in by_heading.values():
        if len(listed) > _LONG_LIST and listed[0][0].part == "decisions":
            listed = [*listed[: _LONG_LIST // 2], *reversed(listed[_LONG_LIST // 2 :])]  # it grew at its end
        for group, end in zip(listed, accumulate(map(_size, listed)), strict=True):
            ends[group[0].line] = end
    ordered = sorted(groups, key=lambda group: ends[group[0].line])
    ordered.sort(key=lambda group: leading_date(group[0]) or "9", reverse=True)
    opening = groups[0] if groups[0][0].part == "summary" else None
    return sorted(ordered, key=lambda group: group is not opening and not _stands_out(group))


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
