"""Open items for their readers: which ones some work touches, which are alike, and closing them.

`entries.open_entries` decides what is open. A closing lasts as long as the handoff that holds it, so whoever
removes that handoff must remove the closed item too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.index.database import Index, open_index
from git_handoff.index.entries import SEEN_TAG, Entry
from git_handoff.notes.markup import plain
from git_handoff.notes.model import LASTING_PARTS, THREAD_PARTS
from git_handoff.notes.words import Gist, gist, is_alike
from git_handoff.project import Project
from git_handoff.text import printable, shorten

_DIGEST_CHARS, _CLOSING_CHARS = 200, 100
# Only groups that share one of an item's rarest words are compared with it, which keeps grouping linear.
_RAREST_WORDS, _GROUPS_PER_WORD = 3, 10
_REWORDED, _LEAST_WORDS = 0.6, 4  # a rewording has that share of the shorter text's words


class Digest(NamedTuple):
    text: str  # the newest wording
    times: int  # how many notes ran into it
    ids: list[str]  # of each wording, newest first


def touched_items(project: Project, paths: Iterable[str]) -> list[Entry]:
    """The open items that work on these paths touches. Threads come first, as it may have ended them."""
    with open_index(project, recent=True) as index:
        return sorted(index.open_about(list(paths)), key=lambda entry: entry.part not in THREAD_PARTS)


def find_open(project: Project, identifier: str) -> Entry:
    """The open item with an id, given as the brief shows it or without its brackets."""
    typed = printable(identifier.strip("[]` "))
    with open_index(project) as index:
        still_open = index.open_entries()
        found = [entry for entry in still_open if entry.id in (typed, typed.lower())]
        is_known = any(
            entry.part in LASTING_PARTS and entry.id == typed.lower() for entry in index.find(typed.lower())
        )
        if not found and not is_known:
            found = [entry for entry in still_open if entry.old_id == typed.lower()]
            is_known = any(entry.part in LASTING_PARTS for entry in index.find(typed.lower()))
    if found:
        return found[0]
    # What was typed is not repeated, as it has not been scanned.
    reason = f"{typed.lower()} is already closed" if is_known else "no open item has that id"
    raise HandoffError(reason, "list the open items and their ids: handoff resume --all")


def closing_line(entry: Entry) -> str:
    """The id, with enough of the item's words for a reader of the note to know what was closed."""
    return f"{entry.id}: {shorten(entry.text, _CLOSING_CHARS)}"


def seems_finished(thread: Entry, later: Iterable[Entry]) -> Entry | None:
    """What a later handoff lists as done in much the same words. It is a reason to ask, and no more."""
    words = gist(thread.text)
    return next(
        (entry for entry in later if entry.part == "done" and is_alike(words, gist(entry.text))), None
    )


def without_old_wordings(entries: Iterable[Entry], current: Iterable[Entry]) -> list[Entry]:
    """The items, less those of overwritten versions that were only reworded since. For display only."""
    said = [gist(entry.text) for entry in current if entry.part in LASTING_PARTS]
    kept = []
    for entry in entries:
        words = gist(entry.text)
        shared = (len(words & other) / max(min(len(words), len(other)), _LEAST_WORDS) for other in said)
        if not (entry.earlier and any(share >= _REWORDED for share in shared)):
            kept.append(entry)
            said.append(words)
    return kept


def recurring(index: Index) -> list[Digest]:
    """The dead ends that several notes ran into, the most frequent first."""
    digests = [
        Digest(shorten(plain(group[0].text), _DIGEST_CHARS), times_said(group), [entry.id for entry in group])
        for group in alike_groups(index.open_entries(["dead_ends"]))
        if times_said(group) > 1
    ]
    return sorted(digests, key=lambda digest: -digest.times)


def times_said(group: Sequence[Entry]) -> int:
    """How many notes say one of these. Alike items of one note are variations that were tried together."""
    by_note = Counter[str]()
    for entry in group:
        by_note[entry.note] = max(by_note[entry.note], entry.times + _seen_before(entry))
    return by_note.total()


def _seen_before(entry: Entry) -> int:
    """The further notes that a fact stands for since they were compacted."""
    counts = (tag.removeprefix(SEEN_TAG) for tag in entry.tags if tag.startswith(SEEN_TAG))
    return max((int(count[:6]) - 1 for count in counts if count.isdecimal()), default=0)


def alike_groups(entries: Sequence[Entry]) -> list[list[Entry]]:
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
