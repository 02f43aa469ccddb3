"""The decisions, dead ends and revisit triggers that touch a file or folder."""

import json
import os
from typing import NamedTuple

from git_handoff.git import changes
from git_handoff.git.changes import staged
from git_handoff.git.snapshot import Snapshot
from git_handoff.index.database import Index
from git_handoff.index.entries import Entry, spellings

_MOST_STEPS = 100
_AT_OR_UNDER = "{0} = ?1 OR ({0} > ?1 || '/' AND {0} < ?1 || '0')"  # "0" sorts right after "/"


def other_names(index: Index, path: str) -> list[str]:
    """What a file or folder was called before and after, and where the files in a folder came from."""
    pending = [(change.old_path, change.path) for change in staged(index.project.repo, count=False)]
    names = dict.fromkeys([path])
    for here, there, pairs in (("new", "old", [pair[::-1] for pair in pending]), ("old", "new", pending)):
        query = f"SELECT {here}, {there} FROM moves WHERE {there} != '' AND ({_AT_OR_UNDER.format(here)})"
        unvisited = [path]
        while unvisited:
            name = unvisited.pop()
            for inside, outside in (*index.rows(query, name), *pairs):
                if is_at_or_under(inside, name) and not is_at_or_under(outside, name):
                    # When a whole folder moved, notes know it by its old name too.
                    folder = outside.removesuffix(inside.removeprefix(name))
                    other = outside if index.project.has_working_path(folder) else folder
                    if other not in names:
                        names[other] = None
                        unvisited.append(other)
    return list(names)[1:]


def fate(index: Index, name: str) -> str:
    """Such as "x.py is gone". Empty for a path that is there, or that this repository never had."""
    project = index.project
    if project.has_working_path(name):
        return ""
    query = f"SELECT old, new FROM moves WHERE {_AT_OR_UNDER.format('old')} OR name = ?2 ORDER BY moment DESC"
    moves = index.rows(query, name, name.rpartition("/")[2])
    move = next(
        (move for move in moves if is_at_or_under(move[0], name) or move[0].endswith(f"/{name}")), None
    )
    if not move:
        return f"{name} is gone" if Snapshot(project.repo, project.repo.head).exists(name) else ""
    if changes.tracked(project.repo, [f"*/{name}"]) and "/" not in name:
        return ""  # a bare file name, which some folder still has
    now = _followed(index, move[1]) if not move[0].startswith(f"{name}/") else ""
    return f"{name} is now {now}" if now else f"{name} is gone"


def is_at_or_under(path: str, place: str) -> bool:
    return path == place or path.startswith(f"{place}/")


def _followed(index: Index, path: str) -> str:
    """The end of a chain of renames; empty when it ends in a deletion."""
    for _ in range(_MOST_STEPS):
        if not path or index.project.has_working_path(path):
            return path
        later = index.rows("SELECT new FROM moves WHERE old = ? ORDER BY moment DESC LIMIT 1", path)
        path = later[0][0] if later else ""
    return ""


PARTS = {"dead_ends": "Dead ends", "decisions": "Decisions", "revisit": "Revisit triggers"}

_NAMES = "SELECT value FROM json_each(?)"
_MATCHES = f"""
    SELECT id, max(named) FROM entries JOIN (
        SELECT entry, named FROM mentions WHERE path IN ({_NAMES}) OR (named AND path IN ({_NAMES}))
        UNION ALL
        SELECT entry, named FROM json_each(?) CROSS JOIN mentions
        WHERE mentions.path > value || '/' AND mentions.path < value || '0'
    ) ON number = entry
    WHERE +part = ? GROUP BY id ORDER BY max(named) DESC, max(rank) DESC, min(line)
"""


class Reason(NamedTuple):
    entry: Entry
    names_it: bool  # else it names no file, and its handoff was written while this path was being changed
    is_closed: bool


class Reasons(NamedTuple):
    other_names: list[str]
    found: list[Reason]
    left_out: int


def reasons_for(index: Index, path: str, limit: int | None) -> Reasons:
    """At most `limit` of each part: those that name the path first, then the newest. "." is everything."""
    root = index.project.repo.root
    others = other_names(index, path) if path != "." else []
    names = [path, *others] if path != "." else [name for name in os.listdir(root) if name != ".git"]
    inside = changes.tracked(index.project.repo, [f":(literal){path}"]) if _is_folder(root, path) else []
    lists = [json.dumps(part) for part in (names, _loose_names(index, [*names, *inside]), names)]
    found, left_out = [], 0
    for part in PARTS:
        matches = index.rows(_MATCHES, *lists, part)
        left_out += len(matches) - len(matches[:limit])
        for identifier, named in matches[:limit]:
            condition = "id = ? AND +part = ? ORDER BY open DESC, rank DESC LIMIT 1"
            [entry] = index.entries_where(condition, identifier, part)
            is_open = index.rows(
                "SELECT 1 FROM entries WHERE id = ? AND open AND +part = ?", identifier, part
            )
            found.append(Reason(entry, bool(named), not is_open))
    return Reasons(others, found, left_out)


def _is_folder(root: str, path: str) -> bool:
    return os.path.isdir(os.path.join(root, path))


def _loose_names(index: Index, paths: list[str]) -> list[str]:
    """What else a note may call these: the end of a path, unless that is another file, or a folder above."""
    ends = {end for path in paths for end in spellings(path)[1:]}
    mentioned = index.rows(
        f"SELECT DISTINCT path FROM mentions WHERE path IN ({_NAMES})", json.dumps(list(ends))
    )
    folders = {path[:at] for path in paths for at, letter in enumerate(path) if letter == "/"}
    return [*folders, *(end for (end,) in mentioned if not index.project.has_working_path(end))]
