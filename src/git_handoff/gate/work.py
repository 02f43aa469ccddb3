"""What counts as work, and how much. Exemptions go by content: no phrase frees a whole commit."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from git_handoff import globs
from git_handoff.git.changes import FileChange, beyond_merge, changed_lines, recount
from git_handoff.git.history import Commit, commits_by_id, excluding, find_by_subject, unpublished
from git_handoff.git.snapshot import LFS, Attributes, Snapshot
from git_handoff.places import WORK
from git_handoff.project import Project
from git_handoff.text import counted

Work = Counter[str]  # changed lines by path

_NOT_WRITTEN_HERE = ("linguist-generated", "linguist-vendored")
# A squash indents the messages that it gathers.
_REVERTS = r"(?m)^ *This reverts commit ([0-9a-f]{7,64})"
_COPIES = r"(?m)^ *\(cherry picked from commit ([0-9a-f]{7,64})"


class WorkCounter:
    """Counts lines of work under one tree's attributes, and keeps a tally of what it left out."""

    def __init__(self, project: Project, tree: Snapshot, pushed: Sequence[str] = ()) -> None:
        self.project = project
        self._pushed = pushed
        self.exempt: Counter[str] = Counter()  # lines by the reason
        self._attributes = Attributes(tree, _NOT_WRITTEN_HERE)

    def in_changes(self, changes: Iterable[FileChange]) -> Work:
        work = Work()
        for change in changes:
            if not is_work(self.project, change):
                continue
            lines = recount(self.project.repo, change) if change.lines is None else change.lines
            attributes = self._attributes.set_on(change.path)
            # Git counts the lines of the pointer that stands for a submodule or a file in LFS.
            lines = 1 if change.is_submodule or LFS in attributes else max(lines, 1)
            if attributes.intersection(_NOT_WRITTEN_HERE):
                self.exempt["in generated or vendored files"] += lines
            else:
                work[change.path] += lines
        return work

    def in_commit(self, commit: Commit) -> Work:
        """The commit must hold all its changes, or for a merge those that differ from every parent."""
        changes = [change for change in commit.changes if is_work(self.project, change)]
        if commit.is_merge:
            changes = beyond_merge(self.project.repo, commit.parents, commit.id, changes)
        work = self.in_changes(changes)
        if work and _is_exempt(self.project, commit.author):
            self.exempt[f"by {commit.author.rpartition(' <')[0]}"] += work.total()
            return Work()
        if work and " commit " in commit.message:
            own = work & self._not_replayed(commit, changes, work)
            self.exempt += Counter({"reverted or cherry-picked": work.total() - own.total()})
            return own
        return work

    def in_history(self, history: Sequence[Commit]) -> dict[str, Work]:
        """By commit id, for commits that were read without their work."""
        plain = [commit.id for commit in history if commit.id and not commit.is_merge]
        merges = [commit.id for commit in history if commit.id and commit.is_merge]
        whole = [commit for commit in history if not commit.id]
        whole += commits_by_id(self.project.repo, plain, "--numstat")
        whole += commits_by_id(self.project.repo, merges, "-c")
        return {commit.id: self.in_commit(commit) for commit in whole}

    def _not_replayed(self, commit: Commit, changes: Sequence[FileChange], work: Work) -> Work:
        """What is left of a commit's work without the lines that it undoes or copies."""
        repo = self.project.repo
        picked = list(filter(None, map(repo.resolve, re.findall(_COPIES, commit.message))))
        if picked and self._pushed:
            # CI cannot compare a pick with a commit that stays in this clone, so push does not either.
            local = unpublished(repo, [*picked, *excluding(self._pushed)])
            picked = [source for source in picked if source not in local]
        copied = _changes_of(self.project, picked)
        sources = copied + [change.reversed() for change in reverted_changes(self.project, commit)]
        if not sources:
            return work
        # Most files come out exactly as in the source, and need not be read.
        exact = {change.edit for change in changes} & {source.edit for source in sources}
        inexact = [change for change in changes if change.edit not in exact]
        lines: Counter[bytes] = Counter()
        for source in sources:
            if inexact and source.edit not in exact and is_work(self.project, source):
                lines.update(changed_lines(repo, source))
        own = Work()
        for change in inexact:
            changed = changed_lines(repo, change)
            replayed = changed & lines
            lines.subtract(replayed)
            own[change.path] = changed.total() - replayed.total() if replayed else work[change.path]
        return own


def is_work(project: Project, change: FileChange) -> bool:
    return WORK in (project.places.role(change.path), project.places.role(change.old_path))


def total_work(works: Iterable[Work]) -> Work:
    total = Work()
    for work in works:
        total.update(work)
    return total


def counted_lines(work: Work, *, is_partial: bool = False) -> str:
    amount = counted(work.total(), "line")
    return f"at least {amount}" if is_partial else amount


def reverted_changes(project: Project, commit: Commit) -> list[FileChange]:
    """The changes of the commits that a message says it reverts."""
    if "This reverts commit" not in commit.message:
        return []
    named = re.findall(_REVERTS, commit.message)
    if commit.parents and not all(map(project.repo.resolve, named)):
        # A rebase gives the reverted commit a new id, and a fresh clone lacks the old one.
        subjects = re.findall(r'(?m)^ *Revert "(.+)"$', commit.message)
        named += filter(None, (find_by_subject(project.repo, commit.first_parent, text) for text in subjects))
    return _changes_of(project, named)


def _changes_of(project: Project, names: Iterable[str]) -> list[FileChange]:
    ids = list(filter(None, map(project.repo.resolve, names)))
    found = commits_by_id(project.repo, ids, "--diff-merges=first-parent")
    return [change for commit in found for change in commit.changes]


def _is_exempt(project: Project, author: str) -> bool:
    name, _, address = author.lower().removesuffix(">").rpartition(" <")
    is_listed = globs.matcher(pattern.lower() for pattern in project.settings.exempt_authors)
    return any(map(is_listed, (author.lower(), name, address)))
