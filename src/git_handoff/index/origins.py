"""Which commit brought each handoff in, and which of two commits is the newer."""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from git_handoff import places
from git_handoff.git import history
from git_handoff.git.changes import FileChange
from git_handoff.git.repo import Repo
from git_handoff.notes.model import Handoff
from git_handoff.notes.reader import read_handoffs
from git_handoff.project import Project
from git_handoff.secrets.scan import redact
from git_handoff.text import printable

# The `family` of a handoff that is a whole file, each version of which is a handoff of its own.
REWRITTEN = "rewritten"
_TICKS = 1_000_000
_MOVES_BEFORE_NOTES = 1000  # commits


class Origin(NamedTuple):
    commit: str
    moment: int  # the commit's time, pushed on so that it comes after each of its parents
    author: str
    date: str
    path: str
    blob: str
    identity: str
    family: str  # log entries with one title share it; that is how an edited entry keeps its commit


def fingerprint(*pieces: object) -> str:
    return blake2b(ascii(pieces).encode(), digest_size=10).hexdigest()


def identities(path: str, text: str, handoffs: list[Handoff]) -> list[tuple[str, str]]:
    """The identity and family of each handoff in a file, by which history recognises it."""
    if places.is_note(path):
        return [(fingerprint(path), "")] * len(handoffs)
    if len(handoffs) == 1 and path != places.LOG_FILE:
        return [(fingerprint(path, text.strip()), REWRITTEN)]
    families = [fingerprint(path, handoff.title) for handoff in handoffs]
    return [
        # The log's introduction is among the items of whichever entry comes first.
        (fingerprint(family, [item.text for item in handoff.items if item.line >= handoff.line]), family)
        for handoff, family in zip(handoffs, families, strict=True)
    ]


def follow_head(db: sqlite3.Connection, project: Project, old_head: str) -> bool:
    """Forget the commits that HEAD has left and learn the new ones. True when handoffs came or went."""
    repo = project.repo
    if old_head and repo.head and repo.resolve(old_head):
        left = [(commit,) for commit in history.commit_ids(repo, [old_head, f"^{repo.head}"])]
        revisions = [repo.head, f"^{old_head}"]
    else:
        left, revisions = db.execute("SELECT id FROM commits").fetchall(), [repo.head]
    db.executemany("DELETE FROM commits WHERE id = ?", left)
    db.executemany("DELETE FROM moves WHERE commit_id = ?", left)
    forgotten = db.executemany("DELETE FROM origins WHERE commit_id = ?", left).rowcount
    moments = _add_commits(db, repo, revisions) if repo.head else {}
    found = list(_origins(project, revisions, moments)) if moments else []
    db.executemany("INSERT INTO origins VALUES (?, ?, ?, ?, ?, ?, ?, ?)", found)
    db.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?)", _moves(db, project, moments))
    return forgotten > 0 or bool(found)


def all_origins(db: sqlite3.Connection) -> list[Origin]:
    """Oldest first."""
    return [Origin(*row) for row in db.execute("SELECT * FROM origins ORDER BY moment, commit_id, rowid")]


def _add_commits(db: sqlite3.Connection, repo: Repo, revisions: list[str]) -> dict[str, int]:
    moments: dict[str, int] = {}

    def moment_of(parent: str) -> int:
        if parent in moments:
            return moments[parent]
        return int(db.execute("SELECT max(moment) FROM commits WHERE id = ?", (parent,)).fetchone()[0] or 0)

    listing = ("--topo-order", "--reverse", "--no-commit-header", "--format=%H,%at,%P")
    for record in repo.git("rev-list", *listing, *revisions, "--").splitlines():
        commit, seconds, parents = record.split(",")
        after_parents = (moment_of(parent) + 1 for parent in parents.split())
        moments[commit] = max([_seconds(int(seconds or 0)) * _TICKS, *after_parents])
    db.executemany("INSERT OR REPLACE INTO commits VALUES (?, ?)", moments.items())
    return moments


def _origins(project: Project, revisions: list[str], moments: dict[str, int]) -> Iterator[Origin]:
    repo, authors = project.repo, dict[str, str]()
    options = ("--full-history", "--diff-merges=combined", "--no-renames")
    for commit in history.commits(repo, revisions, project.places.handoff_pathspecs(), options):
        name = commit.author.rpartition(" <")[0]
        if name not in authors:
            authors[name] = printable(redact(name))
        date = time.strftime("%Y-%m-%d %H:%M", time.gmtime(_seconds(commit.time)))
        for change in commit.changes:
            if change.is_file and project.places.role(change.path) == places.HANDOFF:
                where = (commit.id, moments[commit.id], authors[name], date, printable(change.path))
                yield from (Origin(*where, change.new_id, *pair) for pair in _brought_in(repo, change))


def _moves(db: sqlite3.Connection, project: Project, moments: dict[str, int]) -> list[tuple[object, ...]]:
    """Renames and deletions. Those long before the first handoff concern no note, and are slow to find."""
    first = db.execute("SELECT min(moment) FROM origins").fetchone()[0]
    newest_first = sorted(moments, key=moments.__getitem__, reverse=True)
    commits = newest_first[:_MOVES_BEFORE_NOTES]
    commits += [commit for commit in newest_first[_MOVES_BEFORE_NOTES:] if first and moments[commit] >= first]
    options = ("--no-walk=unsorted", "--no-merges", "--diff-filter=RD")
    moves: list[tuple[object, ...]] = []
    for commit in history.commits(project.repo, commits, options=options) if commits else ():
        for change in commit.changes:
            if not places.is_note(change.old_path):
                old, new = (printable(redact(path)) for path in (change.old_path, change.path))
                moves.append(
                    (commit.id, moments[commit.id], old, old.rpartition("/")[2], change.new_id and new)
                )
    return moves


def _brought_in(repo: Repo, change: FileChange) -> Iterator[tuple[str, str]]:
    path, parents = change.path, [blob for blob in (change.old_id, *change.other_ids) if blob]
    if places.is_note(path):
        # Correcting an old note does not make it the latest.
        if not parents:
            yield fingerprint(path), ""
        return
    new, old = repo.text_or_nothing(change.new_id), list(map(repo.text_or_nothing, parents))
    if path == places.LOG_FILE:
        new, old = _without_shared_entries(new, old)
    before = {pair for text in old for pair in identities(path, text, read_handoffs(text))}
    after = identities(path, new, read_handoffs(new))
    edited = Counter(family for _, family in before.difference(after) if family != REWRITTEN)
    for identity, family in after:
        if (identity, family) not in before:
            edited[family] -= 1
            if edited[family] < 0:
                yield identity, family


def _without_shared_entries(new: str, old: list[str]) -> tuple[str, list[str]]:
    """Parsing each version of a long log whole would take time in the square of its length."""
    start = "\n## 2"
    versions = [[piece.rstrip() for piece in f"\n{text}".split(start)] for text in (new, *old)]
    shared = set(versions[0]).intersection(piece for pieces in versions[1:] for piece in pieces)
    texts = [
        f"\n{start}".join([preamble, *(entry for entry in entries if entry not in shared)])
        for preamble, *entries in versions
    ]
    return texts[0], texts[1:]


def _seconds(claimed: int) -> int:
    """Git accepts times that no calendar or 64-bit moment can hold."""
    return min(max(claimed, 0), 32_000_000_000)
