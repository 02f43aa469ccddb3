"""Where the working copy stands: unlike the gate, this sees uncommitted work too."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.files import TEMPORARY, read_bytes, read_text
from git_handoff.gate.bases import find_bases
from git_handoff.gate.documents import edited_handoffs, latest_documents
from git_handoff.gate.freshness import Tip, judge_freshness, spend
from git_handoff.gate.update import update_among
from git_handoff.gate.work import Work, work_of
from git_handoff.git import state
from git_handoff.git.changes import FileChange, staged, text_lines, unstaged, untracked
from git_handoff.git.history import Commit
from git_handoff.git.snapshot import Snapshot
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.working_tree import listed_paths
from git_handoff.places import MEMORY_FILE, WORK
from git_handoff.project import Project


class Standing(NamedTuple):
    uncovered: dict[str, int]  # lines by path, committed or not, that no handoff covers
    needs_handoff: bool
    since_handoff: dict[str, int]  # committed work after the last handoff, even if waived or on a base
    subjects: list[str]  # of those commits, oldest first
    is_partial: bool  # whether the last handoff lies further back than was counted
    pending: str  # the path of a handoff that is written but not committed
    uncommitted: dict[str, int]
    operation: str  # the merge, rebase or pick under way, whose changes are not counted


def uncommitted_work(project: Project) -> dict[str, int]:
    """Staged, unstaged and untracked work, in lines by path."""
    return dict(work_of(project, _uncommitted(project)))


def standing(project: Project) -> Standing:
    repo = project.repo
    head = Snapshot(repo, repo.head)
    since = judge_freshness(project, Tip(head, list, honours_waivers=False), exact=True)
    subjects = list(reversed(since.subjects))
    operation = state.replaying(repo)
    changes = [] if operation else _uncommitted(project)
    uncommitted = dict(work_of(project, changes))
    edited = edited_handoffs(project, (change.path for change in changes))
    if update := update_among(project, edited, repo.head):
        # A handoff with no list is taken to describe the working copy as it is.
        has_list = any(section.part == "working_tree" for section in update.handoff.sections)
        work = Work(uncommitted if has_list else {})
        spend(listed_paths(update.handoff), work)
        uncovered, is_stale = +work, work.total() > project.settings.allowance
    else:
        work_changes = [change for change in changes if project.places.role(change.path) == WORK]
        pending = Commit("", [repo.head] if repo.head else [], state.author(repo), 0, "", work_changes)
        bases = cache(lambda: [base.id for base in find_bases(project)])
        now = judge_freshness(project, Tip(head, bases, pending), exact=True)
        uncovered, is_stale = now.uncovered, bool(now.rule)
    pending_path = update.document.path if update else ""
    return Standing(
        dict(uncovered),
        is_stale,
        dict(since.uncovered),
        subjects,
        since.is_partial,
        pending_path,
        uncommitted,
        operation,
    )


def _uncommitted(project: Project) -> list[FileChange]:
    """A file that is partly staged comes twice, since it may be committed in two steps."""
    repo = project.repo
    new = [FileChange(path, path, "", "", "") for path in untracked(repo) if not path.endswith(TEMPORARY)]
    return [*staged(repo), *(_counted_on_disk(project, change) for change in (*unstaged(repo), *new))]


def _counted_on_disk(project: Project, change: FileChange) -> FileChange:
    """Git has no blob of an unstaged file to count from, so all its lines count."""
    if change.lines is not None:
        return change
    location = os.path.join(project.repo.root, change.path)
    if project.places.role(change.path) == WORK and os.path.isfile(location) and not os.path.islink(location):
        with suppress(OSError):
            return change._replace(lines=_lines_on_disk(location))
    return change._replace(lines=0)


def _lines_on_disk(location: str) -> int:
    start = read_bytes(location)
    lines = text_lines(start)
    if lines and os.path.getsize(location) > len(start):
        with open(location, "rb") as file:
            return sum(chunk.count(b"\n") for chunk in iter(lambda: file.read(1 << 20), b"")) + 1
    return lines or 0


class Budget(NamedTuple):
    path: str
    lines: int
    limit: int


def budgets(project: Project, pending: str) -> Iterator[Budget]:
    """The pending or else the latest handoff (of a log, its newest entry), and MEMORY.md."""
    paths = [pending] if pending else [last.path for last in latest_documents(project, project.repo.head, 1)]
    for path in paths:
        if handoffs := read_handoffs(_text(project, path)):
            newest = max(handoffs, key=lambda handoff: handoff.date)
            yield Budget(path, newest.end - newest.line + 1, project.settings.max_lines)
    if facts := _text(project, MEMORY_FILE).strip():
        yield Budget(MEMORY_FILE, facts.count("\n") + 1, project.settings.memory_max_lines)


def _text(project: Project, path: str) -> str:
    with suppress(HandoffError, OSError):
        return read_text(project.repo.root, path) or ""
    return ""
