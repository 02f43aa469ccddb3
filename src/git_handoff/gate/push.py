"""The gate at push: each pushed ref is a tip."""

from collections.abc import Sequence
from typing import NamedTuple

from git_handoff.gate.bases import find_bases
from git_handoff.gate.content import Checker
from git_handoff.gate.ranges import Range, freshness_findings, net_change, published_secrets, waivers
from git_handoff.gate.verdict import Verdict, verdict
from git_handoff.git.history import contains, excluding
from git_handoff.git.refs import BRANCHES, REMOTES, TAGS, current_branch, full_name, matching_refs
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.project import project_at


class PushedRef(NamedTuple):
    """One line of what git tells pre-push."""

    local_ref: str
    local_id: str
    remote_ref: str
    remote_id: str


def judge_push(repo: Repo, remote: str, refs: Sequence[PushedRef], *, needs_settings: bool) -> Verdict:
    """With `needs_settings`, a tip that has no settings file is only scanned for secrets."""
    known = list({ref.id for ref in matching_refs(repo, [f"{REMOTES}{remote}/"])})
    # A tag on a branch that goes with it brings nothing new, just as if the branch had gone first.
    branches = [
        ref.local_id for ref in refs if ref.remote_ref.startswith(BRANCHES) and ref.local_id.strip("0")
    ]
    verdicts = [
        _judge_ref(repo, ref, known + branches * ref.remote_ref.startswith(TAGS), needs_settings)
        for ref in refs
    ]
    findings = dict.fromkeys(finding for result in verdicts for finding in result.findings)
    notices = dict.fromkeys(notice for result in verdicts for notice in result.notices)
    return Verdict(list(findings), list(notices))


def _judge_ref(repo: Repo, ref: PushedRef, known: list[str], needs_settings: bool) -> Verdict:
    # A deletion has no commit, and neither has a tag of a tree. The remote's commit may be unknown here.
    tip, before = repo.resolve(ref.local_id), ref.remote_id and repo.resolve(ref.remote_id)
    if (
        not tip
        or ref.remote_ref.startswith("refs/notes/")
        or contains(repo, [before] if before else known, tip)
    ):
        return Verdict([])
    snapshot = Snapshot(repo, tip)
    project = project_at(snapshot)
    published = [tip, *excluding([*known, *filter(None, [before])])]
    findings = published_secrets(Checker(project, snapshot, ""), published, tip)
    if needs_settings and not project.settings.source:
        return verdict(project, findings)
    local = ref.local_ref if ref.local_ref.startswith("refs/") else full_name(repo, ref.local_ref)
    branch = local.removeprefix(BRANCHES) if local.startswith(BRANCHES) else ""
    bases = [base.id for base in find_bases(project, local if branch else ref.remote_ref)]
    own = Range(tip, bases, branch or ref.local_ref, "" if branch == current_branch(repo) else branch)
    checker, changes = net_change(project, own)
    findings += checker.contents(changes)
    findings += freshness_findings(project, own)
    return verdict(project, findings, waivers(project, own))
