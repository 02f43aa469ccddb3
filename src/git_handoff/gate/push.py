"""The gate at push: each pushed ref is a tip."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from git_handoff.findings import FRESHNESS_RULES, Finding, Verdict, verdict
from git_handoff.gate.bases import find_bases, is_base_branch
from git_handoff.gate.ranges import Range, judge_range, leak_findings
from git_handoff.git.history import contains, newest_tips
from git_handoff.git.refs import BRANCHES, REMOTES, TAGS, Ref, current_branch, full_name, matching_refs
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.places import BASELINE_FILE
from git_handoff.project import project_at


class PushedRef(NamedTuple):
    """One line of what git tells pre-push."""

    local_ref: str
    local_id: str
    remote_ref: str
    remote_id: str


def judge_push(repo: Repo, remote: str, refs: Sequence[PushedRef], *, needs_settings: bool) -> Verdict:
    """With `needs_settings`, a tip that has no settings file is only scanned for secrets."""
    # A deletion has no commit, and neither has a tag of a tree.
    tips = {ref: repo.resolve(ref.local_id) for ref in refs if not ref.remote_ref.startswith("refs/notes/")}
    tags = {tip: ref for ref, tip in tips.items() if tip and ref.remote_ref.startswith(TAGS)}
    branches = {ref: tip for ref, tip in tips.items() if tip and not ref.remote_ref.startswith(TAGS)}

    push = _Push(repo, remote, [*tags, *branches.values()], needs_settings)
    verdicts = [push.judge(ref, tip) for ref, tip in branches.items()]
    # A tag below another ref that goes with it brings nothing new, just as if that ref had gone first.
    earlier: list[str] = []
    for tip in newest_tips(repo, list(tags), [*push.known, *branches.values()]):
        verdicts.append(push.judge(tags[tip], tip, earlier))
        earlier.append(tip)
    findings = dict.fromkeys(finding for result in verdicts for finding in result.findings)
    notices = dict.fromkeys(notice for result in verdicts for notice in result.notices)
    return Verdict(list(findings), list(notices))


class _Push:
    """What the refs of one push have in common."""

    def __init__(self, repo: Repo, remote: str, tips: Sequence[str], needs_settings: bool) -> None:
        self.repo = repo
        self.remote = remote
        self.tips = tips
        self.needs_settings = needs_settings
        self.known = list({ref.id for ref in matching_refs(repo, [f"{REMOTES}{remote}/"])})
        self.scanned: dict[str, list[str]] = defaultdict(list)  # tips, by what decided their scan

    def judge(self, ref: PushedRef, tip: str, more_bases: Sequence[str] = ()) -> Verdict:
        repo = self.repo
        before = ref.remote_id and repo.resolve(ref.remote_id)  # the remote's commit may be unknown here
        if contains(repo, [before] if before else self.known, tip):
            return Verdict([])
        snapshot = Snapshot(repo, tip)
        project = project_at(snapshot)
        local = ref.local_ref if ref.local_ref.startswith("refs/") else full_name(repo, ref.local_ref)
        branch = local.removeprefix(BRANCHES) if local.startswith(BRANCHES) else ""
        bases = find_bases(project, local if branch else ref.remote_ref)
        is_on_base = is_base_branch(project, bases, ref.remote_ref.removeprefix(BRANCHES))

        scanned = self.scanned[repr((project.settings, project.places.layout, snapshot.blob(BASELINE_FILE)))]
        is_topic = not is_on_base and not ref.remote_ref.startswith(TAGS)
        published = [*self.known, *scanned, *self._upstream(bases, is_topic)]
        if before:
            published.append(before)
        scanned.append(tip)
        if self.needs_settings and not project.settings.source:
            leaks = leak_findings(project, tip, published)
            return verdict(project.settings.rules, [finding for finding in leaks if finding.rule == "secret"])
        own = Range(
            tip,
            bases=[*(base.id for base in bases), *more_bases],
            name=branch or ref.local_ref,
            switch_to="" if branch == current_branch(repo) else branch,
            is_on_base=is_on_base,
            pushed=self.tips,
        )
        findings, notices = judge_range(project, own, published)
        earlier = Snapshot(repo, before)
        return Verdict([found for found in findings if not _was_said(found, earlier, snapshot)], notices)

    def _upstream(self, bases: Sequence[Ref], is_topic: bool) -> list[str]:
        """The base branches of the project that the remote is a fork of. Nobody can rewrite those.

        `origin` counts only for a topic branch: a base or a tag that goes elsewhere may be going public.
        """
        upstream = [base.id for base in bases if base.name.startswith(f"{REMOTES}upstream/")]
        if upstream or self.remote == "upstream" or not is_topic:
            return upstream
        return [base.id for base in bases if base.name.startswith(f"{REMOTES}origin/")]


def _was_said(finding: Finding, earlier: Snapshot, tip: Snapshot) -> bool:
    """A warning about a file that the remote already has was shown when that file was pushed."""
    if finding.severity == "error" or finding.rule in FRESHNESS_RULES or not finding.path:
        return False
    blob = earlier.blob(finding.path)
    return bool(blob) and blob == tip.blob(finding.path)
