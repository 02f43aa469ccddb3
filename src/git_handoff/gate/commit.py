"""The gate at commit: the tip is HEAD plus the index."""

from collections.abc import Sequence
from functools import cache

from git_handoff.findings import Finding
from git_handoff.gate.bases import find_bases
from git_handoff.gate.freshness import Freshness, Tip, judge_freshness, pending_waiver
from git_handoff.gate.verdict import Verdict, verdict
from git_handoff.gate.work import can_be_work, is_work
from git_handoff.git import state
from git_handoff.git.changes import FileChange, staged
from git_handoff.git.history import Commit
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.project import Project, project_at


def pending_tip(repo: Repo, parent: str, changes: Sequence[FileChange]) -> tuple[Project, Tip]:
    """The commit that these changes would make on a parent."""
    snapshot = Snapshot(repo, parent, changes)
    project = project_at(snapshot)
    pending = Commit("", [parent] if parent else [], state.author(repo), 0, "", changes)
    return project, Tip(snapshot, cache(lambda: [base.id for base in find_bases(project)]), pending)


def staged_tip(repo: Repo) -> tuple[Project, Tip]:
    changes = staged(repo)
    return pending_tip(repo, repo.head, changes)


def judge_commit(
    project: Project, tip: Tip, *, secrets_only: bool = False, known: Freshness | None = None
) -> Verdict:
    """`known` is the tip's freshness, where the caller has judged it already."""
    assert tip.pending
    changes = tip.pending.changes
    work = [change.path for change in changes if is_work(project, change)]
    # A note that git brings in was written beside other staged work than this.
    findings = _content(project, tip, [] if state.operation(project.repo) else work, secrets_only)
    replays = state.replaying(project.repo)
    exempt = secrets_only or replays or not can_be_work(project, tip.pending) or pending_waiver(project.repo)
    if work and not exempt and (freshness := known or judge_freshness(project, tip)).rule:
        from git_handoff.gate.refusal import commit_refusal

        # An unreadable handoff is the whole story: it may well hold the update.
        refused = project.settings.rules.get("unreadable", "error") == "error"
        if not (refused and any(finding.rule == "unreadable" for finding in findings)):
            findings += commit_refusal(project, freshness, [change.path for change in changes])
    return verdict(project, findings)


def _content(project: Project, tip: Tip, work: Sequence[str], secrets_only: bool) -> list[Finding]:
    assert tip.pending
    if not any(project.places.is_checked(change.path) for change in tip.pending.changes):
        return []
    from git_handoff.gate.content import Checker

    checker = Checker(project, tip.snapshot, tip.snapshot.commit, work)
    findings = []
    for change in _own_part(project.repo, checker.checked(tip.pending.changes)):
        findings += checker.secrets(change)
        findings += [] if secrets_only else checker.content(change)
    return findings


def _own_part(repo: Repo, changes: list[FileChange]) -> list[FileChange]:
    """In a merge, only the resolution is this commit's doing."""
    others = [Snapshot(repo, head) for head in state.merge_heads(repo)]
    merged = [
        change._replace(other_ids=tuple(other.blob(change.path) for other in others)) for change in changes
    ]
    return [change for change in merged if change.new_id not in change.other_ids]
