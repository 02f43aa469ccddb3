"""Every handoff that this branch has or had, and the `Next:` lines between them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

from git_handoff import places, serena
from git_handoff.git import history
from git_handoff.git.history import commits_saying
from git_handoff.index import versions
from git_handoff.index.database import Index
from git_handoff.index.entries import HANDOFF
from git_handoff.index.sources import checksum
from git_handoff.index.store import Note, Version
from git_handoff.notes.message_lines import next_steps_in
from git_handoff.notes.reader import read_handoffs, split_log
from git_handoff.notes.summary import next_line, summary_line
from git_handoff.secrets.masking import mask, mask_file

NOTE, LINE = "note", "line"


class Logged(NamedTuple):
    date: str
    branch: str
    author: str
    commit: str  # empty while it is uncommitted
    summary: str  # for a line, its commit's subject
    path: str = ""  # empty for a line
    removed: bool = False  # only history has it: `git show COMMIT:PATH`
    kind: str = NOTE
    next: str = ""


def handoff_log(index: Index) -> list[Logged]:
    """Newest first: by history, then by time."""
    notes: dict[tuple[str, int], list[Note]] = defaultdict(list)
    for note in index.notes(HANDOFF):
        if not note.earlier:
            notes[note.commit, checksum(note.path)].append(note)
    logs = {file for (_, file), own in notes.items() if own[0].key != own[0].path}
    present = {checksum(path): path for path in index.stamps}
    present_notes = {file for file, path in present.items() if places.is_note(path)}
    versions_read = [own for own in index.versions() if own.blob and own.file not in present_notes]
    paths = cache(lambda: _paths(index, {version.commit for version in versions_read}))

    ranked = list(_lines(index))
    for version in versions_read:
        is_log = version.file in logs if version.file in present else None
        compute = partial(_brought_in, index, version, paths, is_log)
        rows = index.remember(f"log {version.commit} {version.file}", is_log, compute)
        gone = [Logged(*row) for row in rows]
        kept = notes[version.commit, version.file]
        if kept and gone and not is_log:
            # A file that is edited in place keeps its opening for long, so go by what its commit added.
            kept[0] = kept[0]._replace(summary=gone[0].summary)
        # An entry that was edited since says something else now, but it kept its commit.
        summaries = {note.summary for note in kept}
        gone.sort(key=lambda logged: logged.summary not in summaries)
        for place, logged in enumerate(gone[len(kept) :]):
            if not serena.is_hidden(index.project.repo.root, logged.path):
                ranked.append((f"{version.moment:019} {logged.date:16} {logged.path} {place}", logged))
    for note in chain.from_iterable(notes.values()):
        about = (note.date, note.branch, note.author, note.commit, note.summary, note.path)
        ranked.append((note.rank, Logged(*about, next=note.next_step)))
    return [logged for _, logged in sorted(ranked, reverse=True)]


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
                kind=LINE,
                next="; ".join(steps),
            )
            yield f"{known[commit.id].moment:019}", logged


def _paths(index: Index, commits: set[str]) -> dict[int, str]:
    """The index knows the files of history only by their checksums."""
    pathspecs = index.project.places.handoff_pathspecs()
    found = history.commits(index.project.repo, commits, pathspecs, versions.VERSION_OPTIONS)
    return {checksum(change.path): change.path for commit in found for change in commit.changes}


def _brought_in(
    index: Index, version: Version, paths: Callable[[], dict[int, str]], is_log: bool | None
) -> list[tuple[Any, ...]]:
    """The handoffs that one commit wrote into one file. For a file that is gone, `is_log` is not known."""
    repo, path = index.project.repo, paths()[version.file]
    text = repo.text_or_nothing(version.blob)
    before = "\n".join(map(repo.text_or_nothing, version.parents.split()))
    if is_log is None:
        is_log = path == places.LOG_FILE or len(split_log(text)) > 2
    if is_log:
        new_lines = Counter(text.split("\n")) - Counter(before.split("\n"))
        entries = [entry for _, entry in split_log(text)[1:] if _is_new(entry, new_lines)]
        texts, added = [entry for entry in entries if entry.strip() not in before], set[int]()
    else:
        changed, added = versions.difference(text, before)
        texts = [changed]
    rows = []
    handoffs = [found for own in texts for found in read_handoffs(mask_file(repo, path, own))[:1]]
    for handoff in handoffs:
        items = [item for item in handoff.items if not added.isdisjoint(range(item.line, item.end + 1))]
        new = items if before else []  # a first version is summed up as a whole
        logged = Logged(
            date=handoff.date or versions.date_of(version.time),
            branch=handoff.branch,
            author=version.author,
            commit=version.commit,
            summary=summary_line(handoff, new),
            path=versions.stored(path, repo),
            removed=True,
            next=next_line(handoff, new),
        )
        rows.append(tuple(logged))
    return rows


def _is_new(entry: str, new_lines: Counter[str]) -> bool:
    """Rather than corrected or retitled. Entries may share any line with older ones, even the title."""
    title, *lines = (line for line in entry.split("\n") if line.strip())
    new = [line for line in lines if line in new_lines]
    return title in new_lines and 2 * len(new) >= len(lines)
