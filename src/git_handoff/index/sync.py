"""Bringing the index up to date with the working copy and with history."""

import json
import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from git_handoff import places
from git_handoff.errors import explain
from git_handoff.files import inside, read_bytes
from git_handoff.git import changes
from git_handoff.index import origins
from git_handoff.index.entries import (
    FACTS,
    HANDOFF,
    LASTING_PARTS,
    TOPIC,
    Entry,
    Statement,
    closed_ids,
    fact_entries,
    handoff_entries,
    still_open,
)
from git_handoff.index.origins import REWRITTEN, Origin, fingerprint, identities
from git_handoff.notes.model import Handoff
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.summary import next_line, summary_line
from git_handoff.notes.working_tree import listed_paths
from git_handoff.project import Project
from git_handoff.secrets.scan import redact
from git_handoff.text import UnreadableError, decode, printable

# A number for a file on disk; the blob id for one that only git has.
Stamps = dict[str, int | str]

_SECOND = 1_000_000_000


def sweep(project: Project) -> Stamps:
    """One `stat` for each file: unlike `git status`, that also sees ignored and assume-unchanged notes."""
    repo, stamps = project.repo, Stamps()
    if os.path.exists(os.path.join(repo.git_dir, "info", "sparse-checkout")):
        absent = changes.not_checked_out(repo, project.places.checked_pathspecs())
        stamps.update({path: blob for path, blob in absent.items() if is_source(project, path)})
    now = time.time_ns()
    for folder in (places.NOTES_DIR, places.SERENA_DIR, places.TOPICS_DIR):
        _sweep_folder(repo.root, folder, now, stamps)
    others = [*os.listdir(repo.root), places.LOG_FILE]
    if project.settings.paths:
        pathspecs = project.places.extra_pathspecs()
        others += changes.tracked(repo, pathspecs) + changes.untracked(repo, pathspecs)
    for path in others:
        location = os.path.join(repo.root, path)
        if path not in stamps or isinstance(stamps[path], str):
            with suppress(OSError):
                if is_source(project, path) and os.path.isfile(location):
                    stamps[path] = _stamp(os.stat(location), now)
    return stamps


def is_source(project: Project, path: str) -> bool:
    return project.places.role(path) == places.HANDOFF or places.is_facts_file(path) or places.is_topic(path)


def _sweep_folder(root: str, folder: str, now: int, stamps: Stamps) -> None:
    try:
        found = list(os.scandir(os.path.join(root, folder)))
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError:
        stamps[folder] = now  # reading it will fail too, and so name it as damaged
        return
    for file in found:
        path = folder + file.name
        if file.is_dir(follow_symlinks=False):
            _sweep_folder(root, path + "/", now, stamps)
        elif path.endswith(".md") or places.is_note(path) or places.is_topic(path):
            try:
                stamps[path] = _stamp(file.stat(), now)
            except OSError:
                stamps[path] = 0


def _stamp(status: os.stat_result, now: int) -> int:
    changed = status.st_ctime_ns
    # A file changed within this tick of the clock could change again unseen, so it gets a stamp that
    # never matches. Whole seconds betray a file system with a coarse clock.
    if abs(now - changed) < (_SECOND // 50 if changed % _SECOND else 2 * _SECOND):
        return now
    return hash((changed, status.st_mtime_ns, status.st_size, status.st_ino))


EARLIER = "\t"  # joins a path and a blob id in the name of a version that only history has


class Loader:
    """One round of changes. It notes which ids they touch, as only those can open or close."""

    def __init__(self, db: sqlite3.Connection, project: Project, baseline: bytes | None) -> None:
        self.db, self.project, self.baseline = db, project, baseline
        self.touched: set[str] = set()
        self.changed = False

    def load(self, name: str, path: str, stamp: int | str) -> None:
        try:
            text, problem = self._read(path, stamp), ""
        except Exception as error:
            text, problem = "", printable(explain(error).message.rpartition(f"{path}: ")[2])
        digest = fingerprint(text, problem)
        if self.db.execute("SELECT digest FROM sources WHERE name = ?", (name,)).fetchone() != (digest,):
            self.remove(name)
            self._add(name, printable(path), text)
        self.db.execute("REPLACE INTO sources VALUES (?, ?, ?, ?)", (name, str(stamp), digest, problem))

    def remove(self, name: str) -> None:
        self.changed = True
        for (key,) in self.db.execute("SELECT key FROM notes WHERE source = ?", (name,)).fetchall():
            self.touch(key)
            numbers = "SELECT number FROM entries WHERE note = ?"
            self.db.execute(f"DELETE FROM mentions WHERE entry IN ({numbers})", (key,))
            self.db.execute("DELETE FROM entries WHERE note = ?", (key,))
            self.db.execute("DELETE FROM closings WHERE note = ?", (key,))
        self.db.execute("DELETE FROM notes WHERE source = ?", (name,))
        self.db.execute("DELETE FROM sources WHERE name = ?", (name,))

    def touch(self, key: str) -> None:
        self.changed = True
        query = "SELECT id FROM entries WHERE note = ?1 UNION SELECT id FROM closings WHERE note = ?1"
        self.touched.update(identifier for (identifier,) in self.db.execute(query, (key,)))

    def _read(self, path: str, stamp: int | str) -> str:
        if isinstance(stamp, str):
            return decode(self.project.repo.read(stamp))
        location = inside(self.project.repo.root, path)
        if os.path.exists(location) and not os.path.isfile(location):
            raise UnreadableError("not a file that can be read")  # opening a named pipe would hang
        return decode(read_bytes(location))

    def _add(self, name: str, path: str, raw: str) -> None:
        text = redact(raw, self.baseline)
        if places.is_facts_file(path) or places.is_topic(path):
            self._add_memory(name, path, text)
            return
        handoffs = read_handoffs(text)
        # History knows a handoff by the text that was committed.
        known_as = identities(path, raw, handoffs if text == raw else read_handoffs(raw))
        known_as += [("", "")] * (len(handoffs) - len(known_as))
        is_log = path == places.LOG_FILE or len(handoffs) > 1
        upwards = _runs_newest_first(path, handoffs)
        for number, (handoff, (identity, family)) in enumerate(zip(handoffs, known_as, strict=False)):
            key = name.replace(EARLIER, "@") + (f"#{handoff.line}" if is_log else "")
            position = len(handoffs) - number if upwards and is_log else number
            entries = handoff_entries(handoff)
            about = (handoff.title, handoff.date, handoff.branch, summary_line(handoff), next_line(handoff))
            row = (key, HANDOFF, path, handoff.line, handoff.end, fingerprint(about, entries), *about)
            self._insert((*row, "", "", EARLIER in name, name, identity, family, handoff.date, position))
            self._insert_entries(key, HANDOFF, path, entries, _worked_on(handoff))

    def _add_memory(self, name: str, path: str, text: str) -> None:
        if places.is_facts_file(path):
            kind, title, entries = FACTS, path, fact_entries(text)
        else:
            kind = TOPIC
            title = os.path.splitext(path.removeprefix(places.SERENA_DIR).removeprefix(places.TOPICS_DIR))[0]
            entries = [entry for handoff in read_handoffs(text) for entry in handoff_entries(handoff)]
        row = (name, kind, path, 1, text.count("\n") + 1, fingerprint(entries), title, "", "", "", "")
        self._insert((*row, "", "", False, name, "", "", "", 0))
        self._insert_entries(name, kind, path, entries, [])

    def _insert(self, row: tuple[object, ...]) -> None:
        self.db.execute(f"REPLACE INTO notes VALUES ({'?, ' * len(row)} '')", row)

    def _insert_entries(self, key: str, kind: str, path: str, entries: list[Entry], work: list[str]) -> None:
        for entry in entries:
            lists = (json.dumps(entry.tags), json.dumps(entry.paths))
            row = (*entry[:5], *lists, entry.ticked, key, kind, path)
            number = self.db.execute(
                f"INSERT INTO entries VALUES (NULL, {'?, ' * len(row)} 1, '', 0)", row
            ).lastrowid
            if entry.part in LASTING_PARTS:
                mentions = [(name, bool(entry.paths), number) for name in entry.paths or work]
                self.db.executemany("REPLACE INTO mentions VALUES (?, ?, ?)", mentions)
            if kind == HANDOFF:
                self.db.executemany(
                    "REPLACE INTO closings VALUES (?, ?)", [(id_, key) for id_ in closed_ids(entry)]
                )


def _runs_newest_first(path: str, handoffs: list[Handoff]) -> bool:
    """Where the dates do not tell: we append to our own log, and people mostly add to the top of theirs."""
    days = [handoff.date[:10] for handoff in handoffs if handoff.date]
    falls = sum((above > below) - (above < below) for above, below in pairwise(days))
    return falls > 0 if falls else path != places.LOG_FILE


def _worked_on(handoff: Handoff) -> list[str]:
    """An item that names no file is taken to be about the work that its handoff lists."""
    return [path.rstrip("/") for path in listed_paths(handoff) if path.strip("./*")]


_UNCOMMITTED = 10**19 - 1
_TABLES = ("sources", "notes", "entries", "closings", "mentions", "commits", "origins", "moves")
# A version of a file that keeps its date and summary is the same handoff, edited.
_STATEMENTS = """
    SELECT entries.rank, -entries.line, iif(family = ?1, ?1 || written || summary, key), entries.kind, part,
        ticked, number
    FROM entries JOIN notes ON key = note WHERE id = ?2
"""


def update(
    db: sqlite3.Connection,
    project: Project,
    stamps: Stamps,
    baseline: bytes | None,
    states: tuple[dict[str, str], dict[str, str]],
) -> None:
    """Go from the state that the index is in to the wanted one, inside the caller's transaction."""
    old, wanted = states
    loader = Loader(db, project, baseline)
    if old.get("setup") != wanted["setup"]:
        for table in _TABLES:
            db.execute(f"DELETE FROM {table}")
        old, loader.changed = {}, True
    moved = old.get("head") != wanted["head"] and origins.follow_head(db, project, old.get("head", ""))
    if old.get("files") != wanted["files"]:
        _load(loader, {printable(path): (path, stamp) for path, stamp in stamps.items()}, earlier=False)
    if moved or loader.changed:
        history = origins.all_origins(db)
        _load(loader, _earlier_versions(db, project, history), earlier=True)
        _rank(loader, history)
        _settle(db, loader.touched)
    if loader.changed:
        wanted = wanted | {"version": os.urandom(8).hex()}
    db.executemany("REPLACE INTO state VALUES (?, ?)", wanted.items())


def _load(loader: Loader, sources: dict[str, tuple[str, int | str]], *, earlier: bool) -> None:
    stored = loader.db.execute("SELECT name, stamp FROM sources")
    known = {name: stamp for name, stamp in stored if (EARLIER in name) == earlier}
    for name in known.keys() - sources.keys():
        loader.remove(name)
    for name, (path, stamp) in sources.items():
        if known.get(name) != str(stamp):
            loader.load(name, path, stamp)


def _earlier_versions(
    db: sqlite3.Connection, project: Project, history: list[Origin]
) -> dict[str, tuple[str, int | str]]:
    """`write` renews handoff.md, and what its earlier versions left open must not drop out."""
    if project.places.layout != "file":
        return {}
    present = {identity for (identity,) in db.execute("SELECT identity FROM notes WHERE NOT earlier")}
    versions = {origin.identity: origin for origin in history if origin.path.lower() == places.HANDOFF_FILE}
    return {
        f"{origin.path}{EARLIER}{origin.blob}": (origin.path, origin.blob)
        for origin in versions.values()
        if origin.family == REWRITTEN and origin.identity not in present
    }


def _rank(loader: Loader, history: list[Origin]) -> None:
    """Give each note its commit, and a rank that sorts by history, then by time."""
    db = loader.db
    query = "SELECT key, kind, path, identity, family, written, position, rank, commit_id FROM notes"
    notes = db.execute(query + " ORDER BY path, position").fetchall()
    present = {row[3] for row in notes}
    first: dict[str, Origin] = {}
    for origin in history:
        # A file that returns to an earlier text has been written anew.
        if origin.identity not in first or origin.family == REWRITTEN:
            first[origin.identity] = origin
    edited = defaultdict(list)
    for origin in reversed(first.values()):
        if origin.identity not in present and origin.family not in ("", REWRITTEN):
            edited[origin.family].append(origin)
    for key, kind, path, identity, family, written, position, old_rank, old_commit in notes:
        found = first.get(identity) or (edited[family].pop() if edited[family] else None)
        commit, moment, author, date = found[:4] if found else ("", _UNCOMMITTED, "", "")
        # Curated facts outrank every handoff, and topic memories rank below them all.
        rank = (
            f"{moment:019} {written:16} {path} {position:07}"
            if kind == HANDOFF
            else "~"
            if kind == FACTS
            else "!"
        )
        if (rank, commit) != (old_rank, old_commit):
            change = "UPDATE notes SET rank = ?, commit_id = ?, author = ?, date = ? WHERE key = ?"
            db.execute(change, (rank, commit, author, written or date, key))
            db.execute("UPDATE entries SET rank = ? WHERE note = ?", (rank, key))
            loader.touch(key)


def _settle(db: sqlite3.Connection, ids: Iterable[str]) -> None:
    """Mark the entry that now stands for each of these ids, if any does."""
    closings = "SELECT max(rank) FROM closings JOIN notes ON key = note WHERE id = ?"
    for identifier in ids:
        rows = db.execute(_STATEMENTS, (REWRITTEN, identifier)).fetchall()
        # Earlier versions of handoff.md outlive compaction, so a fact made from them is no further mention.
        version = next((row[2] for row in rows if row[2].startswith(REWRITTEN)), "")
        statements = [Statement(*row) for row in rows]
        statements = [
            said._replace(note=version) if version and said.kind == FACTS else said for said in statements
        ]
        closed_at = db.execute(closings, (identifier,)).fetchone()[0] or ""
        db.execute("UPDATE entries SET open = 0, times = 1 WHERE id = ? AND open", (identifier,))
        for statement, times in still_open(statements, closed_at):
            db.execute("UPDATE entries SET open = 1, times = ? WHERE number = ?", (times, statement.number))
