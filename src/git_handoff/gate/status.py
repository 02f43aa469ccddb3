"""Where the working copy stands: the gate's question, asked of all uncommitted work at once."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from git_handoff.errors import HandoffError
from git_handoff.files import TEMPORARY, read_bytes
from git_handoff.gate.bases import find_bases, is_base_branch
from git_handoff.gate.commit import (
    Need,
    Pending,
    find_need,
    freshness_level,
    is_direct_commit,
    pending_commit,
)
from git_handoff.gate.documents import edited_handoffs
from git_handoff.gate.freshness import Stretch, Tip, since_note
from git_handoff.gate.seen import by_checksum, by_path
from git_handoff.gate.work import Work, WorkCounter, is_work, total_work
from git_handoff.git import state
from git_handoff.git.changes import FileChange, between, staged, text_lines, unstaged, untracked
from git_handoff.git.history import Commit, commits, excluding
from git_handoff.git.refs import BRANCHES, matching_refs
from git_handoff.git.snapshot import Snapshot
from git_handoff.notes.message_lines import next_steps_in
from git_handoff.project import Project, working_bytes

_DELETED = "000000"
_MOST_PAIRS = 400  # past this, a moved file is looked for only under its old name


class Status:
    """Ask it while the project is open: what came since the last note is counted only on demand."""

    def __init__(self, project: Project) -> None:
        repo = project.repo
        self._project = project
        self.operation = state.replaying(repo)  # the merge, rebase or pick whose changes are not counted
        changes = [] if self.operation else uncommitted_changes(project)
        need = find_need(pending_commit(repo)) if self.operation else _need(project, changes)
        self.needs_handoff = _is_refused(project, need)  # whether a commit of everything would be refused
        self.due = need.due
        self.note_due = bool(need.notice) and freshness_level(project, "stale") == "error"
        self.uncovered = dict(need.uncovered)  # lines by path, committed or not, that nothing tells
        self.uncommitted = uncommitted_work(project, changes)
        self.pending = need.outdated  # the path of a note that is written but not committed
        if need.update and any(change.path == need.update.document.path for change in changes):
            self.pending = need.update.document.path

    @cached_property
    def _since(self) -> tuple[Stretch, Work]:
        return _work_since_note(self._project)

    @property
    def since_note(self) -> dict[str, int]:
        """Committed work after the last note, even if it is waived or on a base."""
        return dict(self._since[1])

    @property
    def commits(self) -> list[Commit]:
        """Those that hold it or a `Next:` line, oldest first."""
        return self._since[0].commits[::-1]

    @property
    def is_partial(self) -> bool:
        """Whether the last note lies further back than was counted."""
        return self._since[0].is_partial

    @property
    def subjects(self) -> list[str]:
        return [commit.subject for commit in self.commits]

    @property
    def next_steps(self) -> list[str]:
        """Those of the newest `Next:` line, unless a note is newer."""
        lines = (next_steps_in(commit.message) for commit in reversed(self.commits))
        return [] if self.pending else next(filter(None, lines), [])


class _WorkingCopy(Snapshot):
    def read(self, path: str) -> bytes | None:
        return working_bytes(self.repo, path)


def current_status(project: Project) -> Status:
    return Status(project)


def _work_since_note(project: Project, bases: Sequence[str] = (), author: str = "") -> tuple[Stretch, Work]:
    """The commits after the last note that hold work or a `Next:` line, and their work."""
    snapshot = Snapshot(project.repo, project.repo.head)
    stretch = since_note(project, Tip(snapshot, lambda: bases), past_waivers=True)
    found = [commit for commit in stretch.commits if not author or is_direct_commit(commit, author)]
    work = WorkCounter(project, snapshot).in_history(found)
    telling = [commit for commit in found if work[commit.id] or next_steps_in(commit.message)]
    return stretch._replace(commits=telling), total_work(work.values())


def work_to_note(project: Project) -> tuple[list[Commit], Work]:
    """What a new note is about, oldest first: this branch's commits, or on a base branch this author's."""
    repo = project.repo
    bases = find_bases(project)
    if is_base_branch(project, bases):
        stretch, work = _work_since_note(project, author=state.author(repo))
    else:
        stretch, work = _work_since_note(project, [base.id for base in bases])
    return stretch.commits[::-1], work


def uncommitted_changes(project: Project) -> list[FileChange]:
    """A file that is partly staged comes twice, since it may be committed in two steps.

    An untracked file has no mode.
    """
    repo = project.repo
    new = [FileChange(path, path, "", "", "") for path in untracked(repo) if not path.endswith(TEMPORARY)]
    changes = staged(repo)
    for change in (*unstaged(repo), *new):
        if change.lines is None:  # git has no blob to count from, so all its lines count
            location = os.path.join(repo.root, change.path)
            change = change._replace(lines=_lines_on_disk(location) if is_work(project, change) else 0)
        changes.append(change)
    return _with_moves(project, changes)


def _with_moves(project: Project, changes: list[FileChange]) -> list[FileChange]:
    """After a plain `mv`, count the rename that git will see once both paths are staged."""
    repo = project.repo
    gone = [change for change in changes if change.mode == _DELETED and is_work(project, change)]
    new = {change.path for change in changes if gone and not change.mode and is_work(project, change)}
    few = len(gone) * len(new) <= _MOST_PAIRS
    namesakes = defaultdict(list)
    for path in new:
        namesakes[os.path.basename(path)].append(path)

    @cache
    def lines_of(path: str) -> Counter[bytes]:
        with suppress(OSError, HandoffError):
            return Counter((working_bytes(repo, path) or b"").splitlines())
        return Counter()

    moves = {}
    for change in gone:
        candidates = new if few else new.intersection(namesakes[os.path.basename(change.path)])
        old = Counter((repo.read(change.old_id) or b"").splitlines()) if candidates else Counter()
        if old:
            lines, path = min((_lines_changed(old, lines_of(path)), path) for path in candidates)
            if lines <= old.total() / 2:
                moves[path] = change._replace(path=path, mode="", lines=lines)
                new.remove(path)
    moved = {move.old_path for move in moves.values()}
    return [moves.get(change.path, change) for change in changes if change.path not in moved]


def _lines_changed(old: Counter[bytes], new: Counter[bytes]) -> int:
    return (old - new).total() + (new - old).total()


def uncommitted_work(project: Project, changes: Sequence[FileChange] | None = None) -> dict[str, int]:
    """Staged, unstaged and untracked work, in lines by path."""
    counter = WorkCounter(project, _WorkingCopy(project.repo, project.repo.head))
    return dict(counter.in_changes(uncommitted_changes(project) if changes is None else changes))


def mark_work(project: Project) -> dict[str, Any]:
    """This moment, in a form to store as JSON and to give to `work_since`."""
    tips = [ref.id for ref in matching_refs(project.repo, [BRANCHES])]
    return {"head": project.repo.head, "tips": tips, "lines": by_checksum(uncommitted_work(project))}


def work_since(project: Project, mark: Mapping[str, Any]) -> dict[str, int]:
    """The work that needs a handoff and was not there at the mark."""
    repo = project.repo
    if state.replaying(repo):
        return {}
    changes = uncommitted_changes(project)
    need = _need(project, changes)
    if not _is_refused(project, need):
        return {}
    start = repo.resolve(mark["head"])
    if repo.head and start != repo.head:
        # A switch or a pull also moves HEAD, but to commits that were there before or are somebody else's.
        revisions = [repo.head, *excluding(mark.get("tips", []))]
        author = state.author(repo)
        new = commits(repo, revisions, options=("--ignore-missing",))
        own = [commit for commit in new if is_direct_commit(commit, author)]
        paths = {change.path for commit in own for change in commit.changes}
        moved = between(repo, start, repo.head, count=True)
        changes += [change for change in moved if change.path in paths]
    done = Work(uncommitted_work(project, changes))
    return dict(need.uncovered & (done - by_path(mark["lines"], done)))


def _is_refused(project: Project, need: Need) -> bool:
    return bool(need.rule) and freshness_level(project, need.rule) == "error"


def _need(project: Project, changes: Sequence[FileChange]) -> Need:
    """What a commit of these changes would need."""
    repo = project.repo
    parents = [repo.head] if repo.head else []
    work = [change for change in changes if is_work(project, change)]
    commit = Commit(
        parents=parents, author=state.author(repo), message=state.drafted_message(repo), changes=work
    )
    bases = cache(lambda: find_bases(project))
    tree = _WorkingCopy(repo, repo.head)
    pending = Pending(project, tree, commit, work, bases, operation=state.operation(repo))
    handoffs = edited_handoffs(project, (change.path for change in changes))
    need = find_need(pending, handoffs)
    # A note may have seen so much of what is not staged that it hides how little it saw of what is.
    if need.update and need.uncovered and not need.rule:
        only_staged = commit._replace(changes=staged(repo))
        staged_need = find_need(pending._replace(commit=only_staged), handoffs)
        return staged_need if staged_need.rule and only_staged.changes else need
    return need


def _lines_on_disk(location: str) -> int:
    if os.path.islink(location):
        return 0
    with suppress(OSError):
        start = read_bytes(location)
        lines = text_lines(start)
        if lines and os.path.getsize(location) > len(start):
            with open(location, "rb") as file:
                return sum(chunk.count(b"\n") for chunk in iter(lambda: file.read(1 << 20), b"")) + 1
        return lines or 0
    return 0
