"""The open items that the hooks bring up unasked. A reminder is no reason to fail, so these never raise.

The index gives every answer, so that they agree with the brief. But most commits get no reminder, and loading
the database would cost a tenth of their time. So a small file lists the names that can have one.
"""

import marshal
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING
from zlib import crc32

from git_handoff import files, places
from git_handoff.errors import HandoffError
from git_handoff.gate.documents import load
from git_handoff.git.changes import FileChange
from git_handoff.index.sources import LISTING, Stamps, checksum, names_in, read_source, working_stamps
from git_handoff.project import Project
from git_handoff.text import shorten

if TYPE_CHECKING:
    from git_handoff.index.database import Index
    from git_handoff.index.entries import Entry

Known = dict[int, int | str]  # the stamp of each file that the list has read, by the checksum of its path

MOST_REMINDERS = 3

_LABELS = {"dead_ends": "dead end", "revisit": "revisit"}
_AGENTS_PARTS = ("dead_ends", "should_know", "decisions")
_MOST_FOR_A_WORD = 40  # a word that more items hold tells none of them apart
_NAMES_FILE = "reminder-names"


def reminders(project: Project, changes: Sequence[FileChange]) -> list[str]:
    """For a commit: the dead ends and revisit triggers that name a staged file."""
    paths = {path for change in changes for path in (change.old_path, change.path)}
    lines = []
    with _never_failing():
        known, names = _load_names(project)
        is_named = not names.isdisjoint(checksum(path.rpartition("/")[2]) for path in paths)
        if known and not is_named and _is_up_to_date(project, changes, known, names):
            return []
        with _index(project) as index:
            for entry in index.open_about(paths, listed=False):
                if entry.part in _LABELS and not _is_added(project, changes, entry):
                    lines.append(f"{_LABELS[entry.part]} [{entry.id}]: {shorten(entry.as_written, 200)}")
            if not index.unread:
                _save_names(project, index.stamps, _names_in_index(index))
            elif not is_named:
                # Any name in an older handoff, which the index has not read, may have a reminder.
                names |= _names_in_index(index) | _names_on_disk(project, index.stamps, known)
                _save_names(project, index.stamps, names)
    return lines[:MOST_REMINDERS]


def items_naming(project: Project, paths: Iterable[str]) -> list["Entry"]:
    """Dead ends, gotchas and decisions: those with the exact path first, then dead ends, then the newest."""
    wanted, items = set(paths), []
    with _never_failing(), _index(project) as index:
        items = [entry for entry in index.open_about(wanted, listed=False) if entry.part in _AGENTS_PARTS]
    return sorted(items, key=lambda entry: (wanted.isdisjoint(entry.paths), entry.part != "dead_ends"))


def items_with_words(project: Project, stems: Sequence[str]) -> list["Entry"]:
    """The dead ends and decisions that hold one of these lower-case words or beginnings, newest first."""
    with _never_failing(), _index(project) as index:
        return index.open_with_words(stems, ("dead_ends", "decisions"), _MOST_FOR_A_WORD)
    return []


def _is_added(project: Project, changes: Sequence[FileChange], entry: "Entry") -> bool:
    """What comes with this commit is no news to its author."""
    own = [change for change in changes if change.path == entry.path and not entry.earlier]
    return any(entry.line in load(project, change).added for change in own)


@contextmanager
def _never_failing() -> Iterator[None]:
    try:
        yield
    except Exception:
        if os.environ.get("HANDOFF_DEBUG"):
            raise


@contextmanager
def _index(project: Project) -> Iterator["Index"]:
    from git_handoff.index.database import Index

    with project.repo.offline(), closing(Index(project, recent=True, is_hook=True)) as index:
        yield index


def _is_up_to_date(project: Project, changes: Sequence[FileChange], known: Known, names: set[int]) -> bool:
    """Whether the list of names knows every file as it is now. It learns those of this commit here."""
    stamps = working_stamps(project)
    changed = {path for path, stamp in stamps.items() if known.get(checksum(path)) != stamp}
    if not changed <= {change.path for change in changes}:
        return False
    # The gate has just read the handoffs of this commit, so their names come cheaply.
    for change in changes:
        if change.path in changed:
            document = load(project, change)
            texts = [document.text]
            if not places.is_facts_file(change.path):
                items = (item for handoff in document.handoffs for item in handoff.items)
                texts = [f"{item.text} {item.heading}" for item in items if item.part in _LABELS]
            names.update(*map(_base_names, texts))
    if changed:
        _save_names(project, stamps, names)
    return True


def _names_in_index(index: "Index") -> set[int]:
    return set(map(checksum, index.names_in(list(_LABELS))))


def _names_on_disk(project: Project, stamps: Stamps, known: Known) -> set[int]:
    """Those in the files that have changed, apart from their Working Tree lists."""
    names: set[int] = set()
    for path, stamp in stamps.items():
        if known.get(checksum(path)) != stamp:
            with suppress(HandoffError, OSError):
                names |= _base_names(re.sub(f"(?m)^- {LISTING}$", "", read_source(project, path, stamp)))
    return names


def _base_names(text: str) -> set[int]:
    return {checksum(name.rpartition("/")[2]) for name in names_in(text)}


def _load_names(project: Project) -> tuple[Known, set[int]]:
    """Both are empty when there is no list, or it is damaged."""
    with suppress(OSError):
        data = files.read_bytes(os.path.join(project.repo.cache_dir, _NAMES_FILE))
        if data[:8] == b"%08x" % crc32(data[8:]):
            known, names = marshal.loads(data[8:])
            return known, names
    return {}, set()


def _save_names(project: Project, stamps: Stamps, names: set[int]) -> None:
    """Checksums only, behind a checksum of the whole."""
    data = marshal.dumps(({checksum(path): stamp for path, stamp in stamps.items()}, names))
    with suppress(OSError, HandoffError):
        location = os.path.join(project.repo.cache_dir, _NAMES_FILE)
        files.replace(location, b"%08x" % crc32(data) + data, durable=False)
