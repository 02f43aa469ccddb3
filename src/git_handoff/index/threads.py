"""What is still open, and closing it.

A handoff closes an item by listing its id under Closed Threads; `closing_line` gives the bullet's text.
A thread also ends when a handoff ticks it or lists the same words as done. A closing lasts as long as the
handoff that holds it, so whoever removes that handoff must remove the closed item too.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.index.database import Index, open_index
from git_handoff.index.entries import FACTS, HANDOFF, LASTING_PARTS, SEEN_TAG, Entry
from git_handoff.index.schema import marks
from git_handoff.notes.markup import plain
from git_handoff.notes.words import Gist, gist, is_alike
from git_handoff.project import Project
from git_handoff.text import printable, shorten


def open_entries(
    index: Index,
    parts: Sequence[str] = LASTING_PARTS,
    kinds: Sequence[str] = (FACTS, HANDOFF),
    limit: int = -1,
) -> list[Entry]:
    """Each open item once, in its newest wording: facts first, then from the newest handoff back."""
    condition = f"open AND part IN {marks(parts)} AND kind IN {marks(kinds)} ORDER BY rank DESC, line LIMIT ?"
    return index.entries_where(condition, *parts, *kinds, limit)


def open_count(index: Index, parts: Sequence[str]) -> int:
    query = f"SELECT count(*) FROM entries WHERE open AND part IN {marks(parts)} AND kind IN (?, ?)"
    return int(index.rows(query, *parts, FACTS, HANDOFF)[0][0])


def find_open(project: Project, identifier: str) -> Entry:
    """The open item with an id, given as the brief shows it or without its brackets."""
    typed = printable(identifier.strip("[]` "))
    with open_index(project) as index:
        if found := index.entries_where("id IN (?, ?) AND open ORDER BY rank DESC", typed, typed.lower()):
            return found[0]
        is_known = any(entry.part in LASTING_PARTS for entry in index.find(typed.lower()))
    # What was typed is not repeated, as it has not been scanned.
    reason = f"{typed.lower()} is already closed" if is_known else "no open item has that id"
    raise HandoffError(reason, "list the open items and their ids: handoff resume --all")


def closing_line(entry: Entry) -> str:
    """The id, with enough of the item's words for a reader of the note to know what was closed."""
    return f"{entry.id}: {shorten(entry.text, 100)}"


_DIGEST_CHARS = 200
# Only groups that share one of a dead end's rarest words are compared with it, which keeps this linear.
_RAREST_WORDS, _GROUPS_PER_WORD = 3, 10
_OPEN_DEAD_ENDS = """
    SELECT group_concat(id || note || times || tags || text) FROM entries WHERE open AND part = 'dead_ends'
"""


class Digest(NamedTuple):
    text: str  # the newest wording
    times: int  # how many notes ran into it
    ids: list[str]  # of each wording, newest first


def recurring(index: Index) -> list[Digest]:
    """The most frequent first."""
    # Most new handoffs bring no dead end, and leave the digests as they were.
    inputs = index.rows(_OPEN_DEAD_ENDS)[0][0] or ""
    return [Digest(*row) for row in index.remember("digests", inputs, lambda: _digests(index))]


def _digests(index: Index) -> list[Digest]:
    digests = []
    for group in _groups(open_entries(index, ["dead_ends"])):
        # Alike items of one note are variations that were tried together.
        by_note = Counter[str]()
        for entry in group:
            by_note[entry.note] = max(by_note[entry.note], entry.times + _seen_before(entry))
        if by_note.total() > 1:
            text = shorten(plain(group[0].text), _DIGEST_CHARS)
            digests.append(Digest(text, by_note.total(), [entry.id for entry in group]))
    return sorted(digests, key=lambda digest: -digest.times)


def _seen_before(entry: Entry) -> int:
    """The further notes that a fact stands for since they were compacted."""
    counts = (tag.removeprefix(SEEN_TAG) for tag in entry.tags if tag.startswith(SEEN_TAG))
    return max((int(count[:6]) - 1 for count in counts if count.isdecimal()), default=0)


def _groups(entries: list[Entry]) -> list[list[Entry]]:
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
