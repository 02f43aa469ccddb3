"""What the handoffs say of a file or folder, under its present and its earlier names."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from git_handoff import places
from git_handoff.git import changes
from git_handoff.git.history import commits_touching
from git_handoff.git.process import GitError
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.index import versions
from git_handoff.index.cache import query
from git_handoff.index.database import Index, KnownCommit, folders_above
from git_handoff.index.entries import Entry
from git_handoff.index.sources import LISTING
from git_handoff.index.store import RECENT, Note
from git_handoff.notes.model import KNOWLEDGE_PARTS, THREAD_PARTS
from git_handoff.notes.words import gist, is_alike

# Each section's key in JSON and its title. An item of any other part goes under the last.
SECTIONS = {
    "dead_ends": "Dead ends",
    "decisions": "Decisions",
    "should_know": "Should know",
    "conventions": "Conventions",
    "revisit": "Revisit triggers",
    "threads": "Threads",
    "other": "Also said",
}
# How an item bears on the path, after the index's EXACT and SHORT_NAME.
ABOUT_WORK, FOLDER_ABOVE = 2, 3

_MOVES_FOR_THE_BRIEF, _MOVES_BEFORE_NOTES = 200, 1000  # commits
_MOST_INDIRECT = 5
_MOST_RENAMES = 100
_MOST_COMMITS_TOLD = 30  # by one handoff
_NOTE_TRAILER = r"(?m)^Handoff-File: *(\S+)"


class Reason(NamedTuple):
    entry: Entry
    bearing: int
    is_closed: bool


class Reasons(NamedTuple):
    other_names: list[str]
    sections: dict[str, list[Reason]]
    left_out: int


def reasons_for(index: Index, path: str, limit: int | None) -> Reasons:
    """In each section the exact names come first, then what is open, then the newest.

    With a limit, a section has at most so many, and fewer of those that do not name the path.
    """
    if path == ".":
        others, names = [], [name for name in os.listdir(index.project.repo.root) if name != ".git"]
    else:
        others = _other_names(index, path)
        names = [path, *others]
    # A closing only repeats its item.
    found = [(entry, bearing) for entry, bearing in index.naming(names) if entry.part != "closed"]
    found += [(entry, ABOUT_WORK) for entry in _about_work(index, names)]
    above = index.naming_folders({folder for name in names for folder in folders_above(name)})
    found += [(entry, FOLDER_ABOVE) for entry in above if entry.part in KNOWLEDGE_PARTS]
    if any(entry.part != "working_tree" for entry, _ in found):
        found = [(entry, bearing) for entry, bearing in found if not _is_bare_listing(entry)]

    closed = index.closed_among(entry for entry, _ in found)
    reasons = [Reason(entry, bearing, entry in closed) for entry, bearing in found]
    reasons.sort(key=lambda reason: (reason.entry.rank, -reason.entry.line), reverse=True)
    reasons.sort(key=lambda reason: (reason.bearing, reason.is_closed, reason.entry.earlier))
    sections: dict[str, list[Reason]] = {key: [] for key in SECTIONS}
    seen, left_out = set(), 0
    for reason in reasons:
        section = _section_of(reason.entry)
        # An id leaves out nested bullets.
        words = (section, reason.entry.id, reason.entry.text.partition("; ")[2])
        if words in seen:
            continue
        seen.add(words)
        if limit is None or _has_room(sections[section], reason, limit):
            sections[section].append(reason)
        else:
            left_out += 1
    return Reasons(others, sections, left_out)


def _section_of(entry: Entry) -> str:
    if entry.part in THREAD_PARTS:
        return "threads"
    return entry.part if entry.part in SECTIONS else "other"


def _is_bare_listing(entry: Entry) -> bool:
    """The Working Tree that `write` adds says only that a file had changed."""
    return entry.part == "working_tree" and bool(re.fullmatch(LISTING, entry.text))


def _has_room(shown: list[Reason], reason: Reason, limit: int) -> bool:
    if len(shown) >= limit:
        return False
    indirect = [own for own in shown if own.bearing >= ABOUT_WORK]
    if reason.bearing >= ABOUT_WORK and len(indirect) >= _MOST_INDIRECT:
        return False
    # Each edit of a long item leaves its earlier wording behind.
    words = gist(reason.entry.text) if reason.entry.earlier else None
    return not words or not any(is_alike(words, gist(own.entry.text)) for own in shown)


def _about_work(index: Index, paths: Sequence[str]) -> list[Entry]:
    """The lasting items that name no file, but were written about work on these paths."""
    keys, commits = _work_on(index, paths)
    whole_notes = []
    for note in index.notes_by(keys, commits):
        # A file that is edited in place holds items from many commits. Those are found by their lines.
        is_log_entry = note.key != note.path and not note.earlier
        if is_log_entry or places.is_note(note.path) or (note.key in keys and not note.commit):
            whole_notes.append(note.key)
    return [entry for entry in index.lasting_from(whole_notes, commits) if not entry.paths]


def notes_touching(index: Index, path: str) -> list[Note]:
    """The handoffs whose work touched a file or folder, newest first. It may be an uncommitted one."""
    return index.notes_by(*_work_on(index, [path]))


def _work_on(index: Index, paths: Sequence[str]) -> tuple[set[str], set[str]]:
    """The handoffs that name these paths as their work, by key, and the commits of those that tell it."""
    keys = set().union(*map(index.notes_listing, paths))
    history = index.commits()
    told_by = _told_by(index, history)
    moments = [history[commit].moment for commit in told_by if commit in history]
    if not moments:
        return keys, set()
    since = min(moments)
    asked = [commit for commit, known in history.items() if known.moment >= since]
    commits = set()
    for touching in commits_touching(index.project.repo, asked, paths):
        # One note may serve for several later commits, which then name it.
        named = re.findall(_NOTE_TRAILER, touching.message)
        keys.update(filter(places.is_note, named))
        if touching.id in told_by and not any(map(places.is_note, named)):
            commits.add(told_by[touching.id])
    return keys, commits


def _told_by(index: Index, history: dict[str, KnownCommit]) -> dict[str, str]:
    """For each commit, that of the handoff which tells it; empty for a handoff that is not committed yet.

    A handoff tells its own commit, and its author's commits back to the handoff before.
    """
    handoffs = index.handoff_commits()
    told_by = {commit: commit for commit in handoffs}
    for handoff in handoffs:
        own = history.get(handoff or index.tip)
        if not own:
            continue
        commit = own.parent if handoff else index.tip
        for _ in range(_MOST_COMMITS_TOLD):
            if commit in told_by or commit not in history or history[commit].author != own.author:
                break
            told_by[commit] = handoff
            commit = history[commit].parent
    return told_by


def _other_names(index: Index, path: str) -> list[str]:
    """What a file or folder was called before and after, and where the files in a folder came from."""
    try:
        staged = [(own.old_path, own.path) for own in changes.staged(index.project.repo, count=False)]
    except GitError:  # a partial clone lacks a blob to compare
        staged = []
    names = dict.fromkeys([path])
    for side in ("new", "old"):
        unvisited = [path]
        while unvisited:
            name = unvisited.pop()
            for old, new in (*_moves(index, side, name), *staged):
                inside, outside = (old, new) if side == "old" else (new, old)
                if outside and _is_at_or_under(inside, name) and not _is_at_or_under(outside, name):
                    # When a whole folder moved, notes know it by its old name too.
                    folder = outside.removesuffix(inside.removeprefix(name))
                    other = outside if index.project.has_working_path(folder) else folder
                    if other not in names:
                        names[other] = None
                        unvisited.append(other)
    return list(names)[1:]


def what_became_of(index: Index, name: str) -> str:
    """Such as "x.py is gone". Empty for a path that is there, or that recent history never had."""
    repo = index.project.repo
    if _exists(index, name):
        return ""
    for old, new in _moves(index, "old", name):
        if _is_at_or_under(old, name) or old.endswith(f"/{name}"):
            if "/" not in name and name in _base_names(repo):
                return ""  # a bare file name, which some folder still has
            now = "" if old.startswith(f"{name}/") else _followed(index, new)
            return f"{name} is now {now}" if now else f"{name} is gone"
    return f"{name} is gone" if Snapshot(repo, index.tip).exists(name) else ""


def _is_at_or_under(path: str, place: str) -> bool:
    return path == place or path.startswith(f"{place}/")


@lru_cache(maxsize=1)
def _base_names(repo: Repo) -> set[str]:
    return {path.rpartition("/")[2] for path in changes.tracked(repo)}


def _exists(index: Index, path: str) -> bool:
    if index.commit:
        return Snapshot(index.project.repo, index.commit).exists(path)
    return index.project.has_working_path(path)


def _followed(index: Index, path: str) -> str:
    """The end of a chain of renames; empty when it ends in a deletion."""
    for _ in range(_MOST_RENAMES):
        if not path or _exists(index, path):
            return path
        path = next((new for old, new in _moves(index, "old", path) if old == path), "")
    return ""


@query
def _moves(index: Index, side: str, path: str) -> list[tuple[str, str]]:
    """Renames long before the first handoff concern no note, and are slow to find."""
    if index.scope == RECENT:
        since = index.store.moment_at(_MOVES_FOR_THE_BRIEF)
    else:
        since = min(index.store.moment_at(_MOVES_BEFORE_NOTES), index.store.first_version_moment())
    versions.read_moves(index.store, index.project.repo, since)
    return index.moves(side, path, since)
