"""What history says of the handoffs: the versions of each file, and which of two commits is the newer."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from graphlib import TopologicalSorter

from git_handoff import places
from git_handoff.git import history
from git_handoff.git.history import Commit, Link, lineage, lines_added, moves_in
from git_handoff.git.process import GitError
from git_handoff.git.repo import Repo
from git_handoff.index.sources import checksum
from git_handoff.index.store import Store, Version
from git_handoff.notes.markdown import read_headings
from git_handoff.project import Project
from git_handoff.secrets.masking import mask
from git_handoff.text import printable

# How far back the recent scope looks, so that neither the brief nor a hook slows down as history grows.
RECENT_HANDOFFS, RECENT_COMMITS = 200, 1000

VERSION_OPTIONS = ("--no-walk=unsorted", "--full-history", "--diff-merges=combined", "--no-renames")
_FACTS_PATHSPECS = (f":(icase){places.MEMORY_FILE}", places.FACTS_DIR)
_TICKS = 1_000_000  # moments in a second
_LAST_SECOND = 32_000_000_000  # git accepts times that no calendar or 64-bit moment can hold
_REVERT = r"(?i)\Arevert\b|\nThis reverts commit [0-9a-f]{7}"


def follow_tip(store: Store, repo: Repo, tip: str, *, recent: bool) -> None:
    """Forget the commits that the tip has left, and learn its new ones."""
    old_tip, is_whole = store.get("history") or ("", False)
    most = RECENT_COMMITS + 1 if recent else -1
    can_go_on = bool(old_tip and tip) and (is_whole or recent)
    if can_go_on and old_tip == tip:
        return
    links = None
    if can_go_on and repo.resolve(old_tip):
        links = lineage(repo, f"{old_tip}...{tip}", most)
    if links is None or len(links) == most:
        store.forget_commits()
        links = lineage(repo, tip, most) if tip else {}
        is_whole = len(links) != most
    store.forget_commits([commit for commit, link in links.items() if link.is_left])
    _add_commits(store, {commit: link for commit, link in links.items() if not link.is_left})
    store.put("history", (tip, is_whole))


def _add_commits(store: Store, links: dict[str, Link]) -> None:
    parents = {commit: link.parents for commit, link in links.items()}
    moments = store.moments({parent for own in parents.values() for parent in own} - links.keys())
    rows = []
    for commit in TopologicalSorter(parents).static_order():
        if commit in links:
            link = links[commit]
            after_parents = [moments.get(parent, 0) + 1 for parent in link.parents]
            moments[commit] = max([_seconds(link.time) * _TICKS, *after_parents])
            first_parent = link.parents[0] if link.parents else ""
            rows.append((commit, moments[commit], first_parent, checksum(link.author.lower())))
    store.add_commits(rows)


def read_versions(store: Store, project: Project, *, recent: bool) -> list[Version]:
    """The versions in a scope, newest first. Git is asked only about the commits not yet seen."""
    limit, since = -1, 0
    if recent:
        limit, since = RECENT_HANDOFFS, store.moment_at(RECENT_COMMITS)
    known = store.versions(since, limit)
    if len(known) == limit:
        since = known[-1].moment
    unread = store.unread_commits("versions", since)
    if not unread:
        return known
    found: list[Version] = []
    authors: dict[str, str] = {}
    pathspecs = [*project.places.handoff_pathspecs(), *_FACTS_PATHSPECS]
    with closing(history.commits(project.repo, unread, pathspecs, VERSION_OPTIONS)) as commits:
        for commit in commits:
            if recent and len(found) >= limit and unread[commit.id] < found[-1].moment:
                since = found[-1].moment
                break
            if commit.author not in authors:
                authors[commit.author] = stored(commit.author.rpartition(" <")[0], project.repo)
            found += _versions_in(project, commit, unread[commit.id], authors[commit.author])
    store.put_versions(found)
    store.mark_read("versions", since)
    return store.versions(since, limit)


def _versions_in(project: Project, commit: Commit, moment: int, author: str) -> Iterator[Version]:
    is_revert = re.search(_REVERT, commit.message)
    for change in commit.changes:
        path, parents = change.path, " ".join(filter(None, (change.old_id, *change.other_ids)))
        is_handoff = project.places.role(path) == places.HANDOFF
        is_undone = is_revert and parents and (is_handoff or places.is_facts_file(path))
        # Correcting an old note does not make it the latest.
        is_written = is_handoff and change.is_file and not (parents and places.is_note(path))
        if is_written or (is_undone and not (change.is_file and places.is_note(path))):
            yield Version(
                commit=commit.id,
                moment=moment,
                author=author,
                time=_seconds(commit.time),
                file=checksum(path),
                blob=change.new_id if change.is_file else "",
                parents=parents,
                undone=stored(path, project.repo) if is_undone else "",
            )


def with_lines(store: Store, repo: Repo, versions: list[Version]) -> list[Version]:
    """One file's versions, each with its digest and the lines that it added. A missing blob has none."""
    result = []
    for version in versions:
        if version.digest is None:
            text = repo.text_or_nothing(version.blob)
            new, old = Counter(text.split("\n")), Counter[str]()
            for parent in version.parents.split():
                old |= Counter(repo.text_or_nothing(parent).split("\n"))
            added = Counter(map(line_mark, (new - old).elements()))
            added -= Counter(map(line_mark, (old - new).elements()))
            version = version._replace(digest=checksum(text), added=tuple(added))
            if text or not version.blob:
                store.put_versions([version])
        result.append(version)
    return result


@lru_cache(maxsize=16)  # most lines of an earlier version are blanked
def line_mark(line: str) -> int:
    """Stands for a line, whatever a formatter does to its marker."""
    return checksum(line.strip(" \t*+-#"))


def difference(text: str, other: str) -> tuple[str, set[int]]:
    """The sections of a text that have lines which another lacks, and the numbers of those lines.

    The sections above them in the outline stay too. All others are blanked, since reading each version of a
    long file whole would take time in the square of its length.
    """
    lines, known = text.split("\n"), set(other.split("\n"))
    own = {number for number, line in enumerate(lines, 1) if line not in known and line.strip()}
    if not own:
        return "", own
    outline = [(1, 0), *((heading.line, heading.depth) for heading in read_headings(lines))]
    end, wanted_above = len(lines) + 1, 0
    for start, level in reversed(outline):
        if level < wanted_above or not own.isdisjoint(range(start, end)):
            wanted_above = level
        else:
            lines[start - 1 : end - 1] = [""] * (end - start)
        end = start
    return "\n".join(lines), own


def read_moves(store: Store, repo: Repo, since: int) -> None:
    """Learn the renames and deletions from this moment on."""
    if not store.unread_commits("moves", since):
        return
    with store.writing():
        unread = store.unread_commits("moves", since)
        moves = [
            (commit.id, change)
            for commit in (moves_in(repo, unread) if unread else ())
            for change in commit.changes
            if not places.is_note(change.old_path)
        ]
        rows = []
        for commit, change in moves:
            old = stored(change.old_path, repo)
            new = stored(change.path, repo) if change.new_id else ""
            rows.append((commit, unread[commit], old, old.rpartition("/")[2], new))
        store.add_moves(rows)
        store.mark_read("moves", since)


def fact_dates(store: Store, repo: Repo) -> dict[int, str]:
    """The date on which each line of facts was first committed, by its mark, as far as that is recent."""
    ids = store.commits_since(store.moment_at(RECENT_COMMITS))
    try:
        times = lines_added(repo, ids, _FACTS_PATHSPECS) if ids else {}
    except GitError:  # a partial clone lacks a blob
        return {}
    return {line_mark(line): date_of(seconds) for line, seconds in times.items()}


def stored(text: str, repo: Repo) -> str:
    """A path, a name or a line of a message as the cache may hold it."""
    return printable(mask(text, repo))


def date_of(seconds: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.gmtime(_seconds(seconds)))


def _seconds(claimed: int) -> int:
    return min(max(claimed, 0), _LAST_SECOND)
