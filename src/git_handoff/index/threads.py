"""Open items for their readers: those that the brief lists, those that recur, and closing them.

`entries.open_entries` decides what is open. A closing lasts as long as the handoff that holds it, so whoever
removes that handoff must remove the closed item too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from git_handoff.errors import HandoffError
from git_handoff.index.database import Index, open_index
from git_handoff.index.entries import FACTS, HANDOFF, SEEN_TAG, Entry
from git_handoff.index.fitting import CHARS_PER_TURN, Line, Point, Priority, item_line, key_of
from git_handoff.index.store import Note
from git_handoff.index.why import what_became_of
from git_handoff.notes.markup import plain
from git_handoff.notes.model import KINDS, LASTING_PARTS, THREAD_PARTS
from git_handoff.notes.words import Gist, gist, is_alike
from git_handoff.places import is_note
from git_handoff.project import Project
from git_handoff.text import printable, shorten

_MOST_CANDIDATES = 60  # of one list; no brief has room for more
_MOST_RELEVANT, _VERY_RELEVANT, _FIRST_TURNS = 4, 12, 3
_MOST_MONTHS, _FORGOTTEN_MONTHS, _REMEMBERED_HANDOFFS = 6, 3, 5
_DIGEST_CHARS, _CLOSING_CHARS, _HEADING_CHARS = 200, 100, 50
_MOST_PATHS = 5
# Only groups that share one of an item's rarest words are compared with it, which keeps grouping linear.
_RAREST_WORDS, _GROUPS_PER_WORD = 3, 10
_REWORDED, _LEAST_WORDS = 0.6, 4  # a rewording has that share of the shorter text's words


class EarlierItems:
    """The open items that the current handoff does not say itself, as lines with their claims to room."""

    def __init__(self, index: Index, relevant: Iterable[Entry], note: Note | None) -> None:
        """`relevant` comes best first, and `note` is the current handoff."""
        self.index, self.today = index, note.date if note else ""
        self.current = index.entries(note.key) if note else []
        self.recent = {other.key for other in index.notes(HANDOFF, _REMEMBERED_HANDOFFS)}
        self.relevance: dict[tuple[str, int], int] = {}
        by_place: dict[tuple[str, int], Entry] = {}
        for entry in relevant:
            self.relevance.setdefault((entry.note, entry.line), len(self.relevance))
            by_place.setdefault((entry.note, entry.line), entry)
        for entry in index.open_entries():
            by_place.setdefault((entry.note, entry.line), entry)
        self.entries = list(by_place.values())  # the most relevant first, then the newest

    def lines(self, entries: list[Entry], most: int | None, turns_apart: int) -> dict[Entry, Line]:
        """Lines for the first few of a list, or for all. What repeats another or seems finished is last."""
        if most is None:
            return {entry: self._line([entry], Priority.EARLIER, 0) for entry in entries}
        candidates = [entry for entry in entries[:_MOST_CANDIDATES] if not self._is_forgotten(entry)]
        fresh, doubtful = [], []
        for group in _alike_groups(self._without_old_wordings(candidates)):
            if group[0].part in THREAD_PARTS and seems_finished(group[0], self.current):
                doubtful.append(group)
            else:
                fresh.append(group)
            doubtful += [[entry] for entry in group[1:] if not entry.earlier]
        lines = {}
        first_turn = max(turns_apart - 2, 0)  # a list that seldom has its turn also starts late
        for place, group in enumerate([*fresh, *doubtful][:most]):
            priority, turn = self._claim(group[0], first_turn + place * turns_apart)
            lines[group[0]] = self._line(group, priority if place < len(fresh) else Priority.HISTORY, turn)
        return lines

    def _claim(self, entry: Entry, turn: int) -> tuple[Priority, int]:
        """Relevant items go by their relevance. Of the others, long ones and old ones wait a little."""
        place = self.relevance.get((entry.note, entry.line))
        if place is not None and place < _VERY_RELEVANT:
            return Priority.MOST_RELEVANT if place < _MOST_RELEVANT else Priority.FIRST_EARLIER, 0
        if place is not None:
            return Priority.EARLIER, 0
        turn += len(entry.text) // CHARS_PER_TURN + 2 * min(self._months_old(entry), _MOST_MONTHS)
        if turn < _FIRST_TURNS:
            return Priority.FIRST_EARLIER, turn + 1
        return Priority.EARLIER, turn

    def _months_old(self, entry: Entry) -> int:
        """How much older an item is than the current handoff. A fact does not age."""
        if entry.kind != FACTS:
            with suppress(ValueError):  # either may have no date
                gap = date.fromisoformat(self.today[:10]) - date.fromisoformat(entry.date[:10])
                return max(gap.days // 30, 0)
        return 0

    def _is_forgotten(self, entry: Entry) -> bool:
        """People who keep a file by hand do not close its threads, so the old ones are mostly finished."""
        is_by_hand = entry.kind == HANDOFF and not is_note(entry.path)
        if entry.part not in THREAD_PARTS or not is_by_hand or (entry.note, entry.line) in self.relevance:
            return False
        return entry.note not in self.recent or self._months_old(entry) >= _FORGOTTEN_MONTHS

    def _without_old_wordings(self, entries: list[Entry]) -> list[Entry]:
        """The items, less those of overwritten versions that were only reworded since."""
        if not any(entry.earlier for entry in entries):
            return entries
        said = [gist(entry.text) for entry in self.current if entry.part in LASTING_PARTS]
        kept = []
        for entry in entries:
            words = gist(entry.text)
            shares = (len(words & other) / max(min(len(words), len(other)), _LEAST_WORDS) for other in said)
            if not (entry.earlier and any(share >= _REWORDED for share in shares)):
                kept.append(entry)
                said.append(words)
        return kept

    def _line(self, group: list[Entry], priority: Priority, turn: int) -> Line:
        """An item with its author's own heading, or "The ledger" would lose its "Do not touch"."""
        entry = group[0]
        heading = plain(entry.heading)
        if len(heading) > _HEADING_CHARS:
            heading = shorten(heading.partition(" (")[0], 2 * _HEADING_CHARS)
        if entry.kind == FACTS and entry.part != "should_know":
            heading = KINDS[entry.part].replace("-", " ").capitalize()
        remarks = [entry.date[:10], *path_remarks(self.index, entry)]
        if entry.part == "dead_ends" and _times_said(group) > 1:
            remarks.append(f"{_times_said(group)} times")
        if entry.earlier:
            note = self.index.note(entry.note)
            remarks.append("its commit was reverted" if note and note.reverted else "from an earlier version")
        point = Point(entry.as_written, entry.id, entry.path, entry.line, tuple(filter(None, remarks)))
        text = item_line(point, label=f"{heading}: " if heading else "")
        return Line(text, priority, turn, key_of(entry.part), point)


def path_remarks(index: Index, entry: Entry) -> list[str]:
    """Such as "a.py is gone", for the files that an item names."""
    return list(filter(None, (what_became_of(index, name) for name in entry.paths[:_MOST_PATHS])))


def find_open(project: Project, identifier: str) -> Entry:
    """The open item with an id, given as the brief shows it or without its brackets."""
    typed = printable(identifier.strip("[]` "))
    with open_index(project) as index:
        # The index looks for the id that release 0.1.0 gave only when no item has this one.
        known = index.find(typed) or index.find(typed.lower())
        ids = {entry.id for entry in known if entry.part in LASTING_PARTS}
        found = [entry for entry in index.open_entries() if entry.id in ids]
    if found:
        return found[0]
    # What was typed is not repeated, as it has not been scanned.
    reason = f"{typed.lower()} is already closed" if ids else "no open item has that id"
    raise HandoffError(reason, "list the open items and their ids: handoff resume --all")


def closing_line(entry: Entry) -> str:
    """The id, with enough of the item's words for a reader of the note to know what was closed."""
    return f"{entry.id}: {shorten(entry.text, _CLOSING_CHARS)}"


def seems_finished(thread: Entry, later: Iterable[Entry]) -> Entry | None:
    """What a later handoff lists as done in much the same words. It is a reason to ask, and no more."""
    words = gist(thread.text)
    done = (entry for entry in later if entry.part == "done")
    return next((entry for entry in done if is_alike(words, gist(entry.text))), None)


def recurring(index: Index) -> list[dict[str, Any]]:
    """The dead ends that several notes ran into, the most frequent first, each in its newest wording."""
    digests: list[dict[str, Any]] = []
    for group in _alike_groups(index.open_entries(["dead_ends"])):
        if _times_said(group) > 1:
            text = shorten(plain(group[0].text), _DIGEST_CHARS)
            digests.append({"text": text, "count": _times_said(group), "ids": [entry.id for entry in group]})
    return sorted(digests, key=lambda digest: -digest["count"])


def _times_said(group: Sequence[Entry]) -> int:
    """How many notes say one of these. Alike items of one note are variations that were tried together."""
    by_note = Counter[str]()
    for entry in group:
        by_note[entry.note] = max(by_note[entry.note], entry.times + _seen_before(entry))
    return by_note.total()


def _seen_before(entry: Entry) -> int:
    """The further notes that a fact stands for since they were compacted."""
    counts = (tag.removeprefix(SEEN_TAG) for tag in entry.tags if tag.startswith(SEEN_TAG))
    return max((int(count[:6]) - 1 for count in counts if count.isdecimal()), default=0)


def _alike_groups(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Items in much the same words, in the order of each group's first. For display only."""
    gists = [gist(entry.text) for entry in entries]
    frequency = Counter(word for words in gists for word in words)
    groups: list[list[Entry]] = []
    by_word: dict[str, list[tuple[Gist, list[Entry]]]] = defaultdict(list)
    for entry, words in zip(entries, gists, strict=True):
        shared = sorted((frequency[word], word) for word in words if frequency[word] > 1)
        rarest = [word for _, word in shared[:_RAREST_WORDS]]
        candidates = (pair for word in rarest for pair in by_word[word][-_GROUPS_PER_WORD:])
        group = next((group for first, group in candidates if is_alike(first, words)), [])
        if not group:
            groups.append(group)
            for word in rarest:
                by_word[word].append((words, group))
        group.append(entry)
    return groups
