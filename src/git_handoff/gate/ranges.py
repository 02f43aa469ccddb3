"""The gate on finished commits, as push and CI both run it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import tee
from typing import NamedTuple

from git_handoff.findings import Finding
from git_handoff.gate.content import Checker
from git_handoff.gate.documents import fetched, load
from git_handoff.gate.freshness import Tip, judge_freshness, waiver_in
from git_handoff.gate.refusal import range_refusal
from git_handoff.git.changes import FileChange, diff, empty_tree
from git_handoff.git.history import EVERY_COMMIT, commits, excluding, fork_point
from git_handoff.git.snapshot import Snapshot
from git_handoff.notes.message_lines import WAIVER_KEY
from git_handoff.project import Project
from git_handoff.secrets.scan import scan
from git_handoff.text import UnreadableError


class Range(NamedTuple):
    """The commits reachable from a tip and from no base."""

    tip: str
    bases: Sequence[str]
    name: str  # what users call the tip
    switch_to: str = ""  # its branch, when a fix has to check that out first

    @property
    def revisions(self) -> list[str]:
        return [self.tip, *excluding(self.bases)]


def freshness_findings(project: Project, own: Range) -> list[Finding]:
    freshness = judge_freshness(project, Tip(Snapshot(project.repo, own.tip), lambda: own.bases))
    return range_refusal(project, freshness, own.name, own.switch_to) if freshness.rule else []


def net_change(project: Project, own: Range) -> tuple[Checker, list[FileChange]]:
    """The handoff and memory files that differ from where the range left its bases, and their checker."""
    repo = project.repo
    start = fork_point(repo, own.tip, own.bases)
    checker = Checker(project, Snapshot(repo, own.tip), start)
    changes = diff(repo, start or empty_tree(repo), own.tip, pathspecs=project.places.checked_pathspecs())
    # With several bases there is still one fork point, so the others' files look new.
    bases = [Snapshot(repo, base) for base in own.bases] if len(set(own.bases)) > 1 else []
    return checker, [
        change
        for change in checker.checked(changes)
        if all(base.blob(change.path) != change.new_id for base in bases)
    ]


def published_secrets(checker: Checker, revisions: Sequence[str], tip: str) -> list[Finding]:
    """Secrets that any of these commits adds, even one that a later commit removes."""
    project = checker.project
    history = commits(project.repo, revisions, project.places.checked_pathspecs(), ("--full-history", "-c"))
    # No list is made first, so that git goes on with the log while we scan.
    written = ((commit.id, change) for commit in history for change in checker.checked(commit.changes))
    changes, ahead = tee(written)
    leaking, paths = [], set()
    for (commit, _), change in zip(changes, fetched(project, (change for _, change in ahead)), strict=True):
        paths.add(change.path)
        if checker.secrets(change, commit=commit):
            leaking.append((commit, change))
    if not leaking:
        return []
    allowed = _allowed_at(checker, Snapshot(project.repo, tip), paths)
    return [finding for commit, change in leaking for finding in checker.secrets(change, allowed, commit)]


def waivers(project: Project, own: Range) -> list[str]:
    options = (*EVERY_COMMIT, "--regexp-ignore-case", f"--grep={WAIVER_KEY}:")
    found = commits(project.repo, own.revisions, project.places.handoff_pathspecs(), options)
    return [
        f"waived in {commit.id[:10]}: {reason}" for commit in found if (reason := waiver_in(commit.message))
    ]


def _allowed_at(checker: Checker, snapshot: Snapshot, paths: set[str]) -> set[str]:
    """The values that a pragma at the tip allows, so that a false alarm needs no rewritten history."""
    allowed = set()
    for path in paths:
        if blob := snapshot.blob(path):
            with suppress(UnreadableError):
                text = load(checker.project, FileChange(path, path, "", blob, "100644")).text
                allowed |= {
                    leak.fingerprint for leak in scan(text, baseline=checker.baseline) if leak.allowed
                }
    return allowed
