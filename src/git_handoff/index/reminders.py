"""The dead ends and revisit triggers that name a staged file. The commit hook asks, so this has no database.

Its cache holds, for each committed file, ids and checksums of names: no text, and so no secret.
"""

import marshal
import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from zlib import crc32

from git_handoff import files, places
from git_handoff.errors import HandoffError
from git_handoff.gate.documents import handoff_commits, written_handoffs
from git_handoff.git.snapshot import Snapshot
from git_handoff.index.entries import (
    FACTS,
    HANDOFF,
    Entry,
    Statement,
    closed_ids,
    fact_entries,
    handoff_entries,
    spellings,
    still_open,
)
from git_handoff.project import Project
from git_handoff.rules.document import Document
from git_handoff.text import shorten

MOST_REMINDERS = 3
_NEW_FILES_PER_COMMIT = 20  # a long history is read a little at a time, newest first
_LABELS = {"dead_ends": "dead end", "revisit": "revisit"}
_CLOSED = "closed"
_CACHE = "reminders-1"

# An id, its part, the date of its handoff, its line, and the checksums of the paths that it names.
Record = tuple[str, str, str, int, tuple[int, ...]]


def reminders(project: Project, paths: Iterable[str]) -> list[str]:
    """Never fails: a reminder is no reason to stop a commit."""
    try:
        return _reminders(project, paths)
    except Exception:
        if os.environ.get("HANDOFF_DEBUG"):
            raise
        return []


def read_all(project: Project) -> None:
    """Fill the cache at once, so that the first commits in a clone miss nothing."""
    _records(project, _sources(project), None)


def _reminders(project: Project, paths: Iterable[str]) -> list[str]:
    sources = _sources(project)
    records = _records(project, sources, _NEW_FILES_PER_COMMIT)
    staged = {_checksum(name): (name, path) for path in paths for name in spellings(path)} if records else {}
    head = Snapshot(project.repo, project.repo.head)
    statements: dict[str, list[Statement]] = {}
    closed_at: dict[str, str] = {}
    for blob, found in records.items():
        for identifier, part, date, line, names in found:
            if part == _CLOSED:
                # Without history to ask, a closing is taken to come last among notes of the same minute.
                closed_at[identifier] = max(closed_at.get(identifier, ""), f"{date}~")
            elif not staged.keys().isdisjoint(names) and any(
                # A short name that is a path of its own means that file.
                name == path or not head.exists(name)
                for name, path in map(staged.__getitem__, staged.keys() & names)
            ):
                kind = FACTS if places.is_facts_file(sources[blob]) else HANDOFF
                said = Statement(f"{date} {sources[blob]}", line, blob, kind, part, False, 0)
                statements.setdefault(identifier, []).append(said)
    live = [
        said for key, group in statements.items() for said, _ in still_open(group, closed_at.get(key, ""))
    ]
    newest = sorted(live, reverse=True)[:MOST_REMINDERS]
    return [line for said in newest for line in _worded(project, sources[said.note], said)]


def _sources(project: Project) -> dict[str, str]:
    """The path of each committed handoff and of MEMORY.md, by blob."""
    repo, roles = project.repo, project.places
    sources = {
        blob: path
        for path, blob in Snapshot(repo, repo.head).files(roles.may_hold_handoffs)
        if places.is_note(path) or places.is_facts_file(path) or roles.role(path) == places.HANDOFF
    }
    if roles.layout == "file":  # renewing the file does not close what it said
        for commit in handoff_commits(project, repo.head):
            sources |= {change.new_id: change.path for change in written_handoffs(project, commit)}
    return sources


def _records(project: Project, sources: dict[str, str], most_new: int | None) -> dict[str, list[Record]]:
    location = os.path.join(project.repo.cache_dir, _CACHE)
    known = _load(location)
    records = {blob: known[blob] for blob in sources if blob in known}
    # Notes sort by time, and after them come the files of the root and the log.
    unread = sorted((blob for blob in sources if blob not in known), key=sources.__getitem__, reverse=True)
    for blob in islice(unread, most_new):
        entries = _entries(sources[blob], project.repo.text_or_nothing(blob))
        records[blob] = [record for date, entry in entries for record in _of(date, entry)]
    if unread:
        data = marshal.dumps(records)
        with suppress(OSError, HandoffError):
            files.replace(location, b"%08x" % crc32(data) + data, durable=False)
    return {blob: found for blob, found in records.items() if found}


def _load(location: str) -> dict[str, list[Record]]:
    with suppress(OSError, ValueError, EOFError), open(location, "rb") as file:
        seal, data = file.read(8), file.read()
        if int(seal, 16) == crc32(data):
            return dict(marshal.loads(data))
    return {}


def _entries(path: str, text: str) -> list[tuple[str, Entry]]:
    if places.is_facts_file(path):
        return [("~", entry) for entry in fact_entries(text) if entry.part in _LABELS]
    entries = []
    for handoff in Document(path, places.HANDOFF, text).handoffs:
        items = [item for item in handoff.items if item.part in (*_LABELS, _CLOSED)]
        entries += [(handoff.date, entry) for entry in handoff_entries(handoff._replace(items=items))]
    return entries


def _of(date: str, entry: Entry) -> list[Record]:
    if entry.part in _LABELS and entry.paths:
        return [(entry.id, entry.part, date, entry.line, tuple(map(_checksum, entry.paths)))]
    return [(identifier, _CLOSED, date, 0, ()) for identifier in closed_ids(entry) if len(identifier) < 16]


def _worded(project: Project, path: str, said: Statement) -> list[str]:
    from git_handoff.secrets.scan import redact

    entries = _entries(path, redact(project.repo.text_or_nothing(said.note)))
    return [
        f"{_LABELS[entry.part]} [{entry.id}]: {shorten(entry.as_written, 200)}"
        for _, entry in entries
        if entry.line == said.place and entry.part in _LABELS
    ]


def _checksum(name: str) -> int:
    return crc32(name.encode("utf-8", "surrogateescape"))
