"""What a note saw: how much work lay uncommitted in each path when `write` saved it.

The record stays under the git directory, so only the commit hooks and `status` can use it.
"""

import marshal
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.gate.update import Update, update_in
from git_handoff.gate.work import Work, WorkCounter
from git_handoff.git.history import Commit, commits, excluding
from git_handoff.git.refs import BRANCHES, current_branch
from git_handoff.git.repo import Repo
from git_handoff.project import Project

_MOST_RECORDS = 20
_MOST_COMMITS = 100
_MARSHAL_VERSION = 4  # every Python that we support reads it, and unlike JSON it costs a commit no import
_DAY = 24 * 60 * 60
# A formatter may change these, and the note is still the one that `write` saved.
_LAYOUT = b" \t\r\n*_-+|\\" + "\ufeff".encode()


class Record(NamedTuple):
    path: str
    text: str  # the note's checksum
    branch: str
    head: str
    time: float
    lines: dict[str, int]  # see `by_checksum`


def by_checksum(work: Mapping[str, int]) -> dict[str, int]:
    """Work in a form to store: the name of an untracked file is nobody else's business."""
    return {_checksum(path): lines for path, lines in work.items()}


def by_path(stored: Mapping[str, int], work: Mapping[str, int]) -> Work:
    """What was stored for the paths of this work."""
    return +Work({path: stored.get(_checksum(path), 0) for path in work})


def record_seen(project: Project, path: str, text: str, work: Mapping[str, int]) -> None:
    """Remember the uncommitted work beside a handoff that was just saved. `text` is the whole file."""
    repo = project.repo
    new = Record(path, _text_checksum(text), current_branch(repo), repo.head, time.time(), by_checksum(work))
    kept = [tuple(record) for record in (new, *records(repo))][:_MOST_RECORDS]
    with suppress(OSError, HandoffError):  # with no record, a note tells the commit that holds it
        files.replace(_location(repo), marshal.dumps(kept, _MARSHAL_VERSION), durable=False)


def is_about_other_work(project: Project, path: str, work: Mapping[str, int]) -> bool:
    """Whether an uncommitted note was written on another branch, or beside work that is all gone now."""
    for record in records(project.repo):
        if record.path == path:
            is_gone = bool(record.lines) and not by_path(record.lines, work)
            return is_gone or record.branch != current_branch(project.repo)
    return False


def record_of(project: Project, text: str) -> Record | None:
    """None for a handoff that `write` did not save here, or that was edited afterwards."""
    checksum = _text_checksum(text)
    return next((record for record in records(project.repo) if record.text == checksum), None)


def unseen_work(counter: WorkCounter, record: Record, commit: Commit, work: Work) -> Work:
    """The part of a commit's work that its own note never saw."""
    repo = counter.project.repo
    unseen = work - by_path(record.lines, work)
    for change in commit.changes:
        if change.old_path != change.path:  # perhaps renamed after the note was written
            unseen[change.path] -= record.lines.get(_checksum(change.old_path), 0)
    unseen = +unseen
    has_moved = record.head not in commit.parents and repo.resolve(record.head)
    if unseen and has_moved and record.branch == current_branch(repo):
        # An amend or a soft reset folds in commits that were there when the note was written.
        options = ("--numstat", "-c", f"--max-count={_MOST_COMMITS}")
        for folded in commits(repo, [record.head, *excluding(commit.parents)], options=options):
            unseen -= counter.in_commit(folded) if folded.is_merge else counter.in_changes(folded.changes)
    return unseen


def earlier_note(counter: WorkCounter, parent: str, work: Work) -> tuple[Update | None, Work]:
    """A note of the last day, on this branch, that saw this work. Also the few lines that it did not see."""
    project, repo = counter.project, counter.project.repo

    def is_enough(saw: Work) -> bool:
        return bool(saw) and (work - saw).total() <= min(project.settings.allowance, (work & saw).total())

    for record in records(repo):
        saw = by_path(record.lines, work)
        if time.time() - record.time > _DAY or not is_enough(saw) or not _holds(repo, parent, record):
            continue
        # People often start a branch only after writing, and then the note belongs to the new one.
        if record.branch != current_branch(repo) and _holds(repo, BRANCHES + record.branch, record):
            break
        # An older note has no more to give: what it left uncommitted, this one saw too.
        holder, used = _since_written(counter, parent, record)
        update = update_in(project, holder) if holder and is_enough(saw - used) else None
        return update, work - (saw - used)
    return None, work


def _holds(repo: Repo, revision: str, record: Record) -> bool:
    return _text_checksum(repo.text_or_nothing(f"{revision}:{record.path}")) == record.text


def _since_written(counter: WorkCounter, parent: str, record: Record) -> tuple[Commit | None, Work]:
    """The commit that holds a note, with that change alone, and all work committed since it was written."""
    repo = counter.project.repo
    before = excluding(filter(None, [repo.resolve(record.head)]))
    options = ("--numstat", "--first-parent", f"--max-count={_MOST_COMMITS}")
    holder, used = None, Work()
    for commit in commits(repo, [parent, *before], options=options):
        if holder and commit.time < int(record.time):
            break  # a rebase has put older commits after `record.head`
        used += counter.in_changes(commit.changes)
        changes = [change for change in commit.changes if change.path == record.path]
        if changes and _holds(repo, commit.id, record):
            holder = commit._replace(changes=changes)
    return holder, used


def records(repo: Repo) -> list[Record]:
    """Newest first."""
    with suppress(OSError, EOFError, ValueError, TypeError), open(_location(repo), "rb") as file:
        return [Record(*fields) for fields in marshal.loads(file.read())]
    return []


def _location(repo: Repo) -> str:
    return os.path.join(repo.state_dir, "seen")


def _checksum(path: str) -> str:
    return f"{crc32(path.encode('utf-8', 'surrogateescape')):x}"


def _text_checksum(text: str) -> str:
    return f"{crc32(text.encode('utf-8', 'surrogateescape').translate(None, _LAYOUT)):x}"
