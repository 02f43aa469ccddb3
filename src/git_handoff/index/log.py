"""Every handoff that this branch has or had, and the `Next:` lines between them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from git_handoff import places, serena
from git_handoff.git import history
from git_handoff.git.changes import FileChange
from git_handoff.git.lineage import commits_saying
from git_handoff.index import versions
from git_handoff.index.cache import query
from git_handoff.index.database import Index
from git_handoff.index.entries import HANDOFF
from git_handoff.index.sources import checksum
from git_handoff.index.store import Note, Version
from git_handoff.notes.message_lines import next_steps_in
from git_handoff.notes.reader import is_log, read_handoffs
from git_handoff.notes.summary import next_line, summary_line
from git_handoff.secrets.masking import mask, mask_file

NOTE, LINE = "note", "line"


class Logged(NamedTuple):
    date: str
    branch: str
    author: str
    commit: str  # empty while it is uncommitted
    summary: str  # for a line, its commit's subject
    path: str  # empty for a line
    removed: bool  # only history has it: `git show COMMIT:PATH`
    kind: str = NOTE
    next: str = ""


def handoff_log(index: Index) -> list[Logged]:
    """Newest first: by history, then by time."""
    notes = [note for note in index.notes(HANDOFF) if not note.earlier]
    ranked = {(note.commit, note.key): (note.rank, _logged(note)) for note in notes}
    for rank, row in _from_history(index, notes):
        logged = Logged(*row)
        present = ranked.get((logged.commit, logged.path))
        if present:
            # A file that is edited in place keeps its opening for long, so go by what its commit added.
            ranked[logged.commit, logged.path] = (present[0], present[1]._replace(summary=logged.summary))
        else:
            ranked[rank, ""] = (rank, logged)
    return [logged for _, logged in sorted([*ranked.values(), *_lines(index)], reverse=True)]


def _logged(note: Note) -> Logged:
    return Logged(
        note.date, note.branch, note.author, note.commit, note.summary, note.path, False, next=note.next_step
    )


def _lines(index: Index) -> Iterator[tuple[str, Logged]]:
    repo = index.project.repo
    commits = commits_saying(repo, "^[^[:alnum:]]*next") if index.tip else []
    known = index.commits() if commits else {}
    for commit in commits:
        steps = next_steps_in(mask(commit.message, repo))
        if steps and commit.id in known:
            logged = Logged(
                date=versions.date_of(commit.time),
                branch="",
                author=commit.author,
                commit=commit.id,
                summary=mask(commit.subject, repo),
                path="",
                removed=False,
                kind=LINE,
                next="; ".join(steps),
            )
            yield f"{known[commit.id].moment:019}", logged


@query
def _from_history(index: Index, notes: list[Note]) -> list[tuple[str, Any]]:
    """Each version of a file kept by hand, and the notes and log entries that are gone."""
    present = {checksum(path) for path in index.stamps if places.is_note(path)}
    wanted = {
        (version.commit, version.file): version
        for version in index.store.versions()
        if version.blob and version.file not in present
    }
    titles: dict[str, set[tuple[str, str]]] = {}
    for note in notes:
        if note.key != note.path:
            titles.setdefault(note.path, set()).add((note.title, note.commit))
    inputs = (list(wanted), {path: sorted(own) for path, own in titles.items()})
    return index.remember("log", inputs, lambda: list(_read_history(index, wanted, titles)))


def _read_history(
    index: Index, wanted: dict[tuple[str, int], Version], titles: dict[str, set[tuple[str, str]]]
) -> Iterator[tuple[str, Any]]:
    project, ids = index.project, {commit for commit, _ in wanted}
    pathspecs = project.places.handoff_pathspecs()
    for commit in history.commits(project.repo, ids, pathspecs, versions.VERSION_OPTIONS) if ids else ():
        for change in commit.changes:
            version = wanted.get((commit.id, checksum(change.path)))
            if version and not serena.is_hidden(project.repo.root, change.path):
                for position, logged in enumerate(
                    _brought_in(index, version, change, titles.get(change.path))
                ):
                    yield f"{version.moment:019} {logged.date:16} {logged.path} {position}", tuple(logged)


def _brought_in(
    index: Index, version: Version, change: FileChange, titles: set[tuple[str, str]] | None
) -> Iterator[Logged]:
    """The handoffs that one commit wrote into one file. `titles` has a log's entries and their commits."""
    repo = index.project.repo
    before = "\n".join(map(repo.text_or_nothing, version.parents.split()))
    text, added = versions.difference(repo.text_or_nothing(version.blob), before)
    handoffs = read_handoffs(mask_file(repo, change.path, text))
    has_entries = titles is not None or change.path == places.LOG_FILE or is_log(handoffs)
    for handoff in handoffs:
        items = [item for item in handoff.items if not added.isdisjoint(range(item.line, item.end + 1))]
        is_present = any(title == handoff.title or commit == version.commit for title, commit in titles or ())
        if not has_entries or (handoff.line in added and not is_present):
            yield Logged(
                date=handoff.date or versions.date_of(version.time),
                branch=handoff.branch,
                author=version.author,
                commit=version.commit,
                summary=summary_line(handoff, items if before else ()),
                path=versions.stored(change.path, repo),
                removed=True,
                next=next_line(handoff, items),
            )
