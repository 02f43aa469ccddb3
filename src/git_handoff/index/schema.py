"""The index's tables, and opening them."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress

FORMAT = 1  # raise it when the tables, or the way notes are read into them, change
LOCK_WAIT_SECONDS = 2

_TABLES = """
CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS memos (name TEXT PRIMARY KEY, inputs TEXT, value TEXT);
CREATE TABLE IF NOT EXISTS sources (name TEXT PRIMARY KEY, stamp TEXT, digest TEXT, problem TEXT);
CREATE INDEX IF NOT EXISTS damaged ON sources (name) WHERE problem != '';
CREATE TABLE IF NOT EXISTS notes (
    key TEXT PRIMARY KEY, kind TEXT, path TEXT, line INT, last INT, digest TEXT, title TEXT, date TEXT,
    branch TEXT, summary TEXT, next_step TEXT, commit_id TEXT, author TEXT, earlier INT,
    source TEXT, identity TEXT, family TEXT, written TEXT, position INT, rank TEXT
);
CREATE INDEX IF NOT EXISTS notes_by_source ON notes (source);
CREATE INDEX IF NOT EXISTS notes_by_rank ON notes (kind, rank);
CREATE TABLE IF NOT EXISTS entries (
    number INTEGER PRIMARY KEY,
    id TEXT, part TEXT, text TEXT, line INT, heading TEXT, tags TEXT, paths TEXT, ticked INT,
    note TEXT, kind TEXT, path TEXT, times INT, rank TEXT, open INT
);
CREATE INDEX IF NOT EXISTS entries_by_note ON entries (note);
CREATE INDEX IF NOT EXISTS entries_by_id ON entries (id);
CREATE INDEX IF NOT EXISTS open_entries ON entries (part, kind, rank) WHERE open;
CREATE TABLE IF NOT EXISTS closings (id TEXT, note TEXT, PRIMARY KEY (note, id)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS closings_by_id ON closings (id);
CREATE TABLE IF NOT EXISTS mentions (
    path TEXT, named INT, entry INT, PRIMARY KEY (path, named, entry)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS mentions_by_entry ON mentions (entry);
CREATE TABLE IF NOT EXISTS commits (id TEXT PRIMARY KEY, moment INT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS origins (
    commit_id TEXT, moment INT, author TEXT, date TEXT, path TEXT, blob TEXT, identity TEXT, family TEXT
);
CREATE INDEX IF NOT EXISTS origins_by_commit ON origins (commit_id);
CREATE INDEX IF NOT EXISTS origins_by_moment ON origins (moment);
CREATE TABLE IF NOT EXISTS moves (commit_id TEXT, moment INT, old TEXT, name TEXT, new TEXT);
CREATE INDEX IF NOT EXISTS moves_by_old ON moves (old);
CREATE INDEX IF NOT EXISTS moves_by_name ON moves (name);
CREATE INDEX IF NOT EXISTS moves_by_new ON moves (new);
CREATE INDEX IF NOT EXISTS moves_by_commit ON moves (commit_id);
"""


def location(cache_dir: str) -> str:
    return os.path.join(cache_dir, f"index-{FORMAT}.sqlite")


def connect(file: str) -> sqlite3.Connection:
    """Open a database, or ":memory:", with its tables in place. Transactions are explicit."""
    db = sqlite3.connect(file, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = OFF")  # a cache that a power cut spoils is rebuilt
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            # With a write-ahead log, readers neither wait for a writer nor see half of its work.
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(f"BEGIN IMMEDIATE; {_TABLES} PRAGMA user_version = {FORMAT}; COMMIT;")
    except sqlite3.Error:
        db.close()
        raise
    return db


def discard(file: str) -> None:
    for suffix in ("-wal", "-shm", ""):
        with suppress(OSError):
            os.unlink(file + suffix)


def is_locked(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def state(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT name, value FROM state"))


def marks(values: Sequence[str]) -> str:
    """The parameter list for `IN`."""
    return f"({', '.join('?' * len(values))})"
