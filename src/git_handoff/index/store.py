"""The index's tables, and the statements that fill them. The readers' queries are in `database.py`.

Everything in here is masked. A path or a line that is needed as it really is stands as its checksum.
"""

import marshal
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from git_handoff.index.entries import TOPIC, Entry

FORMAT = 3  # raise it when the tables, or the way notes are read into them, change
FILE_NAME = f"index-{FORMAT}.sqlite"
RECENT, WHOLE = "recent", "whole"  # the scopes

_LOCK_WAIT_SECONDS = 2
_MOST_VALUES = 10_000  # in one statement
_FIRST_RELEASE_FILES = ("index-1.sqlite", "search-1.sqlite", "reminders-1")  # private data stood in these

_TABLES = {
    "state": "(name TEXT PRIMARY KEY, value BLOB)",
    # What has been read. A source is a file, or an earlier version of one.
    "sources": "(key INTEGER PRIMARY KEY, stamp TEXT, digest INT, earlier INT, path TEXT, problem TEXT)",
    "notes": """(key TEXT PRIMARY KEY, kind TEXT, path TEXT, line INT, last INT, title TEXT, written TEXT,
        branch TEXT, summary TEXT, next_step TEXT, earlier INT, reverted INT,
        source INT, position INT, marks BLOB, text TEXT)""",
    "entries": """(number INTEGER PRIMARY KEY AUTOINCREMENT,
        note TEXT, id TEXT, old_id TEXT, part TEXT, mark INT, folded TEXT, data BLOB)""",
    "closings": "(id TEXT, entry INT)",
    "mentions": "(path TEXT, name TEXT, entry INT)",
    "listed": "(path TEXT, note TEXT)",  # under Working Tree
    # The notes that a scope shows, and where history puts each.
    "ranks": """(scope TEXT, note TEXT, rank TEXT, date TEXT, commit_id TEXT, author TEXT, time INT,
        PRIMARY KEY (scope, note)) WITHOUT ROWID""",
    "commits": """(id TEXT PRIMARY KEY, moment INT, parent TEXT, author INT,
        versions_read INT DEFAULT 0, moves_read INT DEFAULT 0) WITHOUT ROWID""",
    "versions": """(number INTEGER PRIMARY KEY, commit_id TEXT, moment INT, author TEXT, time INT, file INT,
        blob TEXT, parents TEXT, undone TEXT, digest INT, added BLOB)""",
    "moves": "(commit_id TEXT, moment INT, old TEXT, name TEXT, new TEXT)",
    # Filled by the first search.
    "passages": "(entry INTEGER PRIMARY KEY, tags TEXT, prose TEXT)",
    "vectors": "(prose TEXT PRIMARY KEY, vector BLOB)",
}
_INDEXES = {
    "notes": ["source", "kind"],
    "entries": ["note", "id", "mark"],
    "closings": ["id", "entry"],
    "mentions": ["path", "name", "entry"],
    "listed": ["path", "note"],
    "commits": ["moment"],
    "ranks": ["commit_id"],
    "versions": ["moment"],
    "moves": ["old", "name", "new"],
}
_WORDS = """CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    own, context, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'")"""


class Note(NamedTuple):
    """One handoff (a file, or an entry of a log), a file of facts, or one topic memory."""

    key: str  # unique; the path, with more after it for a log entry or an earlier version
    kind: str  # HANDOFF, FACTS or TOPIC
    path: str
    line: int
    end: int
    title: str = ""
    date: str = ""  # as written in it, else its commit's; "YYYY-MM-DD" or "YYYY-MM-DD HH:MM"; may be empty
    branch: str = ""
    summary: str = ""
    next_step: str = ""
    earlier: bool = False  # only history has it, as it was overwritten or reverted
    reverted: bool = False
    commit: str = ""  # the commit that brought it in; empty while uncommitted, and for facts and topics
    author: str = ""
    time: int = 0  # that commit's
    rank: str = ""  # sorts oldest first


class Version(NamedTuple):
    """One handoff file as one commit left it."""

    number: int | None = None  # None until it is stored
    commit: str = ""
    moment: int = 0  # the commit's time, pushed on so that it comes after each of its parents
    author: str = ""
    time: int = 0
    file: int = 0  # the checksum of its path
    blob: str = ""  # empty when a revert deleted it
    parents: str = ""  # the blobs before, with spaces between
    undone: str = ""  # its path, when the commit is a revert
    digest: int | None = None  # the checksum of its text; None until that is read
    added: tuple[int, ...] = ()  # the marks of its new lines


class Store:
    """One connection, to a file or to ":memory:"."""

    def __init__(self, file: str) -> None:
        self.db = sqlite3.connect(file, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)
        try:
            self.db.execute("PRAGMA synchronous = OFF")  # a cache that a power cut spoils is rebuilt
            if not self.rows("PRAGMA user_version")[0][0]:
                self._create(file)
        except sqlite3.Error:
            self.db.close()
            raise

    def _create(self, file: str) -> None:
        # With a write-ahead log, readers neither wait for a writer nor see half of its work.
        self.db.execute("PRAGMA journal_mode = WAL")
        with self.writing():
            for table, columns in _TABLES.items():
                self.db.execute(f"CREATE TABLE IF NOT EXISTS {table} {columns}")
                for column in _INDEXES.get(table, ()):
                    self.db.execute(f"CREATE INDEX IF NOT EXISTS {table}_by_{column} ON {table} ({column})")
            self.db.execute(_WORDS)
            self.db.execute(f"PRAGMA user_version = {FORMAT}")
        if os.path.isfile(file):
            for name in _FIRST_RELEASE_FILES:
                discard(os.path.join(os.path.dirname(file), name))

    @contextmanager
    def writing(self) -> Iterator[None]:
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.db.execute(query, values).fetchall()

    def rows_among(self, query: str, among: Collection[object], *values: object) -> list[Any]:
        """A query whose last parameter is `IN (...)`."""
        listed, found = list(among), []
        for start in range(0, len(listed), _MOST_VALUES):
            some = listed[start : start + _MOST_VALUES]
            found += self.rows(query.replace("(...)", placeholders(some)), *values, *some)
        return found

    def get(self, name: str) -> Any:
        found = self.rows("SELECT value FROM state WHERE name = ?", name)
        return marshal.loads(found[0][0]) if found else None

    def put(self, name: str, value: Any) -> None:
        self.rows("REPLACE INTO state VALUES (?, ?)", name, marshal.dumps(value))

    def clear(self) -> None:
        for table in (*_TABLES, "words"):
            self.rows(f"DELETE FROM {table}")

    def _insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self.db.executemany(f"REPLACE INTO {table} VALUES {placeholders(rows[0])}", rows)

    # Sources and what they say

    def sources(self, *, earlier: bool) -> dict[int, tuple[str, int]]:
        """The stamp and the digest of each source that has been read."""
        rows = self.rows("SELECT key, stamp, digest FROM sources WHERE earlier = ?", earlier)
        return {key: (stamp, digest) for key, stamp, digest in rows}

    def topic_sources(self) -> set[int]:
        return {key for (key,) in self.rows("SELECT source FROM notes WHERE kind = ?", TOPIC)}

    def put_source(
        self, key: int, stamp: str, digest: int, *, earlier: bool, problem: tuple[str, str] = ("", "")
    ) -> None:
        self._insert("sources", [(key, stamp, digest, earlier, *problem)])

    def remove_source(self, key: int) -> None:
        notes = "SELECT key FROM notes WHERE source = ?"
        entries = f"SELECT number FROM entries WHERE note IN ({notes})"
        self.rows(f"DELETE FROM words WHERE rowid IN ({entries})", key)
        if self.rows("SELECT 1 FROM vectors LIMIT 1"):
            self.put("has_unused_vectors", True)
        for table in ("passages", "mentions", "closings"):
            self.rows(f"DELETE FROM {table} WHERE entry IN ({entries})", key)
        for table in ("entries", "listed"):
            self.rows(f"DELETE FROM {table} WHERE note IN ({notes})", key)
        self.rows("DELETE FROM notes WHERE source = ?", key)
        self.rows("DELETE FROM sources WHERE key = ?", key)

    def add_note(
        self, note: Note, *, source: int, position: int, marks: list[int], text: str, listed: Iterable[str]
    ) -> None:
        own_fields = note[: Note._fields.index("commit")]
        self._insert("notes", [(*own_fields, source, position, marshal.dumps(marks), text)])
        self._insert("listed", [(path, note.key) for path in listed])

    def add_entry(
        self, entry: Entry, *, mark: int | None, mentions: Iterable[str], closes: Iterable[str]
    ) -> None:
        data = marshal.dumps(tuple(entry))
        row = (entry.note, entry.id, entry.old_id, entry.part, mark, entry.text.casefold(), data)
        number = self.db.execute("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        self._insert("mentions", [(path, path.rpartition("/")[2], number) for path in mentions])
        self._insert("closings", [(identifier, number) for identifier in closes])

    def notes_to_rank(self, sources: Collection[int]) -> list[Any]:
        columns = "source, key, kind, path, written, position, marks"
        return self.rows_among(f"SELECT {columns} FROM notes WHERE source IN (...)", sources)

    def set_ranks(self, scope: str, ranks: Sequence[Sequence[object]]) -> None:
        self.rows("DELETE FROM ranks WHERE scope = ?", scope)
        self._insert("ranks", [(scope, *row) for row in ranks])

    # History

    def forget_commits(self, ids: Collection[str] | None = None) -> None:
        """These commits, or all."""
        for table, column in (("commits", "id"), ("versions", "commit_id"), ("moves", "commit_id")):
            if ids is None:
                self.rows(f"DELETE FROM {table}")
            else:
                self.rows_among(f"DELETE FROM {table} WHERE {column} IN (...)", ids)

    def moments(self, ids: Collection[str]) -> dict[str, int]:
        return dict(self.rows_among("SELECT id, moment FROM commits WHERE id IN (...)", ids))

    def add_commits(self, rows: Sequence[tuple[str, int, str, int]]) -> None:
        self.db.executemany("REPLACE INTO commits (id, moment, parent, author) VALUES (?, ?, ?, ?)", rows)

    def moment_at(self, depth: int) -> int:
        """The moment of the commit that has so many newer ones; 0 when history is shorter."""
        found = self.rows("SELECT moment FROM commits ORDER BY moment DESC LIMIT 1 OFFSET ?", depth)
        return found[0][0] if found else 0

    def first_commit(self, since: int) -> str:
        found = self.rows("SELECT id FROM commits WHERE moment >= ? ORDER BY moment, id LIMIT 1", since)
        return found[0][0] if found else ""

    def commits_since(self, moment: int) -> list[str]:
        return [commit for (commit,) in self.rows("SELECT id FROM commits WHERE moment >= ?", moment)]

    def unread_commits(self, what: str, since: int) -> dict[str, int]:
        """Those whose "versions" or "moves" are not known yet, newest first, each with its moment."""
        query = f"SELECT id, moment FROM commits WHERE moment >= ? AND NOT {what}_read ORDER BY moment DESC"
        return dict(self.rows(query, since))

    def mark_read(self, what: str, since: int) -> None:
        self.rows(f"UPDATE commits SET {what}_read = 1 WHERE moment >= ? AND NOT {what}_read", since)

    def versions(self, since: int = 0, limit: int = -1) -> list[Version]:
        """Newest first. Within a commit, the later path comes first."""
        order = "moment DESC, commit_id, number DESC"
        rows = self.rows(f"SELECT * FROM versions WHERE moment >= ? ORDER BY {order} LIMIT ?", since, limit)
        return [Version._make((*row[:-1], marshal.loads(row[-1]))) for row in rows]

    def first_version_moment(self) -> int:
        return int(self.rows("SELECT coalesce(min(moment), 9e18) FROM versions")[0][0])

    def put_versions(self, versions: Sequence[Version]) -> None:
        self._insert("versions", [(*version[:-1], marshal.dumps(version.added)) for version in versions])

    def add_moves(self, rows: Sequence[Sequence[object]]) -> None:
        self._insert("moves", rows)

    # Search

    def add_passage(self, entry: int, tags: str, prose: str, words: tuple[str, str]) -> None:
        self._insert("passages", [(entry, tags, prose)])
        self.rows("INSERT INTO words (rowid, own, context) VALUES (?, ?, ?)", entry, *words)

    def prose_without_vector(self) -> list[str]:
        if self.get("has_unused_vectors"):
            self.rows("DELETE FROM vectors WHERE prose NOT IN (SELECT prose FROM passages)")
            self.put("has_unused_vectors", False)
        rows = self.rows("SELECT prose FROM passages EXCEPT SELECT prose FROM vectors")
        return [prose for (prose,) in rows]

    def add_vectors(self, rows: Sequence[tuple[str, bytes]]) -> None:
        with self.writing():
            self._insert("vectors", rows)


def placeholders(values: Sequence[object]) -> str:
    return f"({', '.join('?' * len(values))})"


def discard(file: str) -> None:
    for suffix in ("-wal", "-shm", ""):
        with suppress(OSError):
            os.unlink(file + suffix)


def is_locked(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
