"""The gate on finished commits. Push and CI each find a range, and `judge_range` gives both the verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from git_handoff.findings import Finding, Verdict, verdict
from git_handoff.gate.content import Checker
from git_handoff.gate.freshness import Tip, judge_freshness
from git_handoff.gate.leaks import LeakScanner
from git_handoff.gate.refusal import range_refusal
from git_handoff.git.changes import between
from git_handoff.git.history import Commit, commits, excluding, file_history, fork_point, is_forge_merge
from git_handoff.git.snapshot import Snapshot
from git_handoff.notes.message_lines import waiver_in
from git_handoff.project import Project
from git_handoff.text import counted


class Range(NamedTuple):
    """The commits reachable from a tip and from no base."""

    tip: str
    bases: Sequence[str]
    name: str  # what users call the tip
    switch_to: str = ""  # its branch, when a fix has to check that out first
    is_published: bool = False  # whether a fix has to leave the commits as they are
    is_on_base: bool = False  # whether the tip is that of a base branch, where a forge merges pull requests
    is_merged: bool = False  # whether the forge says that all of it came from pull requests
    pushed: Sequence[str] = ()  # at push, the tips of all its refs

    @property
    def revisions(self) -> list[str]:
        return [self.tip, *excluding(self.bases)]


class Authority(NamedTuple):
    """A tree whose settings and attributes decide freshness in place of the tip's own."""

    project: Project
    snapshot: Snapshot


def judge_range(
    project: Project, own: Range, published: Sequence[str], authority: Authority | None = None
) -> Verdict:
    """`published` are the commits that are public already. All others of the tip are scanned for leaks."""
    snapshot = Snapshot(project.repo, own.tip)
    gated, tree = authority or (project, None)
    history = list(commits(project.repo, own.revisions, options=("--no-patch", "--topo-order")))
    merged = _merged_by_a_forge(own, history)

    findings = leak_findings(project, own.tip, published)
    if len(merged) < len(history):
        findings += range_content_findings(project, own)
    tip = Tip(snapshot, lambda: own.bases, rules_from=tree, merged=merged, pushed=own.pushed)
    freshness = judge_freshness(gated, tip)
    findings += range_refusal(gated, freshness, own.name, own.switch_to, is_published=own.is_published)

    waivers = {commit.id[:10]: waiver_in(commit.message) for commit in history}
    notices = [f"waived in {commit}: {reason}" for commit, reason in waivers.items() if reason]
    if merged:
        notices.append(f"left out as exempt: {counted(len(merged), 'commit')} merged from a pull request")
    for reason, lines in freshness.exempt.items():
        notices.append(f"left out as exempt: {counted(lines, 'line')} {reason}")
    return verdict(project.settings.rules, findings, notices)


def leak_findings(project: Project, tip: str, published: Sequence[str]) -> list[Finding]:
    """What any new commit adds to a scanned file or says in a line, even if a later one removes it."""
    history = file_history(project.repo, [tip, *excluding(published)], project.places.scanned_pathspecs())
    return LeakScanner(project, Snapshot(project.repo, tip)).in_commits(history)


def range_content_findings(project: Project, own: Range) -> list[Finding]:
    """The other content rules judge only how the files differ from where the range left its bases."""
    repo = project.repo
    start = fork_point(repo, own.tip, own.bases)
    checker = Checker(project, Snapshot(repo, own.tip), start)
    changes = between(repo, start, own.tip, pathspecs=project.places.checked_pathspecs())
    if len(set(own.bases)) > 1:
        # There is still one fork point, so the files of the other bases look new.
        bases = [Snapshot(repo, base) for base in own.bases]
        changes = [
            change for change in changes if all(base.blob(change.path) != change.new_id for base in bases)
        ]
    return checker.contents(changes)


def _merged_by_a_forge(own: Range, history: Sequence[Commit]) -> set[str]:
    """The commits that were judged as pull requests. In `history`, each comes before its parents."""
    if own.is_merged:
        return {commit.id for commit in history}
    merged = set()
    pushed = {own.tip}
    for commit in history:
        if commit.id not in pushed:
            merged.add(commit.id)
        elif is_forge_merge(commit, is_on_base=own.is_on_base):
            merged.add(commit.id)
            pushed.update(commit.parents[:1])
        else:
            pushed.update(commit.parents)
    return merged
