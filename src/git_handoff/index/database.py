"""The one cache of all handoffs, facts and topic memories, as they are in the working copy now.

    with open_index(project) as index:
        for note in index.notes():            # handoffs newest first, then facts and topics
            for entry in index.entries(note.key): ...

Opening it brings it up to date, which costs one `stat` for each file when nothing has changed. It can be
deleted at any time; a corrupt one is rebuilt, and a locked or read-only one is replaced by one in memory.
All its text is redacted, so never write that text back over the file it came from.

To keep a cache of your own in step: store `index.version`, and when that differs, compare
`index.digests()` with the digests you stored and read again only the notes that differ.
"""

import json
import marshal
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from zlib import adler32, crc32

from git_handoff import __version__
from git_handoff.index import schema
from git_handoff.index.entries import FACTS, HANDOFF, TOPIC, Entry, Note, Problem
from git_handoff.index.sync import Stamps, sweep
from git_handoff.places import BASELINE_FILE
from git_handoff.project import Project, working_bytes

NOTE_COLUMNS = """key, kind, path, line, last, digest, title, date, branch, summary, next_step, commit_id,
    author, earlier"""
ENTRY_COLUMNS = "id, part, text, line, heading, tags, paths, ticked, note, kind, entries.path, times"

Result = TypeVar("Result")


@contextmanager
def open_index(project: Project) -> Iterator["Index"]:
    index = Index(project)
    try:
        yield index
    finally:
        index.close()


class Index:
    """A view that stays the same while it is open, whatever other commands write meanwhile."""

    version: str  # changes whenever a note, or the order of notes, does

    def __init__(self, project: Project) -> None:
        self.project = project
        self.baseline = working_bytes(project.repo, BASELINE_FILE)
        self._file = schema.location(project.repo.cache_dir)
        self._attempts = [self._file, self._file, ":memory:"]
        self._db: sqlite3.Connection | None = None
        self._new_memos: list[tuple[str, str, str]] = []
        self.using(lambda db: None)

    def notes(self, kind: str = "", limit: int = -1) -> list[Note]:
        """Notes of one kind (HANDOFF, FACTS or TOPIC) or of all. Handoffs come newest first."""
        if not kind:
            return [note for kind in (HANDOFF, FACTS, TOPIC) for note in self.notes(kind, limit)]
        return self.notes_where("kind = ? ORDER BY rank DESC, key LIMIT ?", kind, limit)

    def note(self, key: str) -> Note | None:
        return next(iter(self.notes_where("key = ?", key)), None)

    def digests(self) -> dict[str, str]:
        """Each note's digest, by its key."""
        return dict(self.rows("SELECT key, digest FROM notes"))

    def entries(self, key: str = "") -> list[Entry]:
        """The entries of one note, or of all, in file order; closed ones too. See `threads.open_entries`."""
        return self.entries_where("note = ? ORDER BY number", key) if key else self.entries_where("1")

    def find(self, identifier: str) -> list[Entry]:
        """The entries with an id, open or closed: the fact first, then from the newest handoff."""
        return self.entries_where("id = ? ORDER BY rank DESC, line", identifier)

    def closings(self) -> list[tuple[str, str]]:
        """Each id under a Closed Threads heading, with the key of the handoff that lists it."""
        return self.rows("SELECT id, note FROM closings")

    def problems(self) -> list[Problem]:
        """The files that were skipped as damaged. Tell the user."""
        damaged = self.rows("SELECT name, problem FROM sources WHERE problem != '' ORDER BY name")
        return [Problem(*row) for row in damaged]

    def remember(self, name: str, inputs: str, compute: Callable[[], Any]) -> Any:
        """A JSON value, computed again only when its `inputs` have changed."""
        for (value,) in self.rows("SELECT value FROM memos WHERE name = ? AND inputs = ?", name, inputs):
            with suppress(ValueError):
                return json.loads(value)
        value = json.dumps(compute())
        self._new_memos.append((name, inputs, value))
        return json.loads(value)

    def notes_where(self, condition: str, *values: object) -> list[Note]:
        rows = self.rows(f"SELECT {NOTE_COLUMNS} FROM notes WHERE {condition}", *values)
        return [Note._make((*row[:-1], bool(row[-1]))) for row in rows]

    def entries_where(self, condition: str, *values: object) -> list[Entry]:
        query = f"SELECT {ENTRY_COLUMNS} FROM entries WHERE {condition}"
        return self.using(lambda db: [_entry(row) for row in db.execute(query, values)])

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.using(lambda db: db.execute(query, values).fetchall())

    def using(self, action: Callable[[sqlite3.Connection], Result]) -> Result:
        """Run an action on the database. Damage can show at any read, so each one may start afresh."""
        while True:
            try:
                self._db = self._db or self._open(self._attempts[0])
                return action(self._db)
            except (sqlite3.Error, OSError, json.JSONDecodeError) as error:
                if self._db:
                    self._db.close()
                self._db = None
                if schema.is_locked(error):
                    self._attempts = self._attempts[-2:]
                elif self._attempts[0] == self._file:
                    schema.discard(self._file)
                del self._attempts[0]
                if not self._attempts:
                    raise

    def close(self) -> None:
        if not self._db:
            return
        with suppress(sqlite3.Error):
            self._db.execute("COMMIT")
            if self._new_memos:
                self._db.execute("PRAGMA busy_timeout = 0")
                self._db.executemany("REPLACE INTO memos VALUES (?, ?, ?)", self._new_memos)
        self._db.close()

    def _open(self, file: str) -> sqlite3.Connection:
        if file == self._file:
            os.makedirs(os.path.dirname(file), exist_ok=True)
        stamps = sweep(self.project)
        wanted = {"setup": self._setup(), "head": self.project.repo.head, "files": _checksum(stamps)}
        db = schema.connect(file)
        try:
            db.execute("BEGIN")
            if not wanted.items() <= schema.state(db).items():
                from git_handoff.index.sync import update

                db.execute("COMMIT")
                db.execute("BEGIN IMMEDIATE")
                update(db, self.project, stamps, self.baseline, (schema.state(db), wanted))
                db.execute("COMMIT")
                db.execute("BEGIN")
            self.version = schema.state(db)["version"]
        except BaseException:
            db.close()
            raise
        return db

    def _setup(self) -> str:
        """All else that decides what the index holds. Deepening a clone changes history under HEAD."""
        repo, shallow = self.project.repo, 0
        if repo.is_shallow:
            shallow = os.stat(os.path.join(repo.common_dir, "shallow")).st_mtime_ns
        layout, paths = self.project.places.layout, self.project.settings.paths
        return ascii((__version__, layout, paths, crc32(self.baseline or b""), shallow))


def _checksum(stamps: Stamps) -> str:
    data = marshal.dumps(stamps, 2)  # later formats vary with reference counts
    return f"{crc32(data):x}-{adler32(data):x}"


def _entry(row: Sequence[Any]) -> Entry:
    tags, paths = (() if names == "[]" else tuple(json.loads(names)) for names in row[5:7])
    return Entry._make((*row[:5], tags, paths, bool(row[7]), *row[8:]))
