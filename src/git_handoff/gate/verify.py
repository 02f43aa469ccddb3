"""The gate in CI: find the range and whose settings apply, and never pass by having looked at nothing."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from shlex import quote
from typing import Any, NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.findings import FRESHNESS_RULES, Finding, Verdict, graded, verdict
from git_handoff.gate.bases import find_bases, is_base_branch
from git_handoff.gate.commit import judge_commit, pending_commit
from git_handoff.gate.content import Checker
from git_handoff.gate.leaks import LeakScanner
from git_handoff.gate.ranges import Authority, Range, judge_range, leak_findings, range_content_findings
from git_handoff.git.changes import between, staged
from git_handoff.git.history import commit_ids, contains, fork_point
from git_handoff.git.refs import BRANCHES, REMOTES, Ref, current_branch, full_name, matching_refs
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.places import NOTES_DIR, Places
from git_handoff.project import Project, project_at
from git_handoff.settings import Settings, load_settings
from git_handoff.text import counted

_FULL_CLONE = "in GitHub Actions set fetch-depth: 0 on the checkout, in GitLab set GIT_DEPTH: 0"


class Event(NamedTuple):
    """What a CI service says about the change that it runs for."""

    head: str
    base: str = ""  # the commit that a pull request or merge queue entry builds on
    target: str = ""  # and that commit's branch
    branch: str = ""  # the branch being judged; empty for a tag
    before: str = ""  # where a pushed branch stood; empty for a new one
    forced: bool = False  # whether `before` may be gone for good
    is_push: bool = False  # a scheduled or manual run is about no commit in particular
    is_merged: bool = False  # whether the commits come from pull requests that were judged as such
    default_branch: str = ""


class Verification(NamedTuple):
    verdict: Verdict
    project: Project | None = None  # with `own`, what was judged; None when the range was empty
    own: Range | None = None


def verify(repo: Repo, base: str | None, head: str | None) -> Verdict:
    return verify_range(repo, base, head).verdict


def verify_range(repo: Repo, base: str | None, head: str | None) -> Verification:
    if repo.is_shallow:
        raise HandoffError(
            "this clone is shallow, so the commits to judge cannot be told",
            f"git fetch --unshallow; {_FULL_CLONE}",
        )
    event = None if base else _current_event()
    name = head or (event.head if event else "HEAD")
    if not name.strip("0"):
        return Verification(Verdict([], ["the range is empty: this push deleted a ref"]))
    tip = _commit(repo, name, "the tip")
    project = project_at(Snapshot(repo, tip))
    ref = full_name(repo, name)
    local = ref.removeprefix(BRANCHES) if ref.startswith(BRANCHES) else ""
    shown = local or (event.branch if event else "") or _short(name)

    bases = _bases(project, tip, ref, base, event)
    base_ids = [base.id for base in bases]
    base_names = ", ".join(dict.fromkeys(_short(base.short_name) for base in bases))
    total = len(commit_ids(repo, Range(tip, base_ids, shown).revisions))
    if not total:
        push = _current_event() if base and not head else None
        if push and push.before:
            return verify_range(repo, None, None)  # the forge knows which commits are new
        return Verification(
            _without_a_range(project, tip, event, f"{shown} has no commit beyond {base_names}")
        )

    own = Range(
        tip,
        base_ids,
        shown,
        switch_to="" if local == current_branch(repo) else local,
        is_published=bool(event or base),
        is_on_base=_is_on_base(project, tip, local, event),
        # A rebase merge leaves no mark in git, so a job may ask its forge and pass the answer on.
        is_merged=os.environ.get("HANDOFF_MERGED") == "true" or bool(event and event.is_merged),
    )
    # A pull request's first base is its target, and that of a push to a base is where the branch stood.
    is_led_by_first = event and (event.base or own.is_on_base)
    authority = _authority(project, _nearest(repo, tip, bases[:1] if is_led_by_first else bases))
    scope = f"beyond {base_names}" if bases else "(its whole history, as it has no base)"
    notices = [f"judged {counted(total, 'commit')} on {shown} {scope}", *_settings_notice(project, own)]
    project = _at_the_levels_of(project, authority)
    findings, more = judge_range(project, own, base_ids, authority)
    if event:
        findings = [_for_any_reader(finding) for finding in findings]
    return Verification(Verdict(findings, [*notices, *more]), project, own)


def _for_any_reader(finding: Finding) -> Finding:
    """Whoever reads a failed job may have nothing installed."""
    if finding.rule not in FRESHNESS_RULES or not finding.details:
        return finding
    by_hand = (
        f"Without git-handoff, a note is any new .md file in {NOTES_DIR} that says what changed and why."
    )
    return finding._replace(details=(*finding.details, by_hand))


def _current_event() -> Event | None:
    if location := os.environ.get("GITHUB_EVENT_PATH"):
        try:
            with open(location, encoding="utf-8-sig") as file:
                return _github_event(json.load(file))
        except (ValueError, KeyError, TypeError, AttributeError):
            raise HandoffError(
                f"{location} does not hold a GitHub event", "name the range: handoff verify --base <rev>"
            ) from None
    is_gitlab = os.environ.get("CI_COMMIT_SHA") or os.environ.get("CI_MERGE_REQUEST_DIFF_BASE_SHA")
    return _gitlab_event() if is_gitlab else None


def _github_event(payload: dict[str, Any]) -> Event:
    # The checkout of a pull request is a merge that GitHub made, so the tip comes from the payload.
    if request := payload.get("pull_request"):
        head, base = request["head"], request["base"]
        return Event(head["sha"], base["sha"], base.get("ref", ""), head.get("ref", ""))
    if group := payload.get("merge_group"):
        # A pull request enters the queue once its checks have passed, and may be squashed on the way.
        return Event(group["head_sha"], group["base_sha"], is_merged=True)
    ref = payload.get("ref") or os.environ.get("GITHUB_REF", "")
    branch = "" if ref.startswith("refs/tags/") else ref.removeprefix("refs/heads/")
    default_branch = (payload.get("repository") or {}).get("default_branch", "")
    return Event(
        # A push that deletes a ref ends in the all-zero id, and so in an empty range.
        head=payload.get("after") or os.environ.get("GITHUB_SHA") or "HEAD",
        branch=branch,
        before=_unless_zero(payload.get("before", "")),
        forced=bool(payload.get("forced")),
        is_push="after" in payload,
        is_merged=branch.startswith("gh-readonly-queue/"),
        default_branch=branch if "schedule" in payload else default_branch,
    )


def _gitlab_event() -> Event:
    def given(name: str) -> str:
        return os.environ.get(f"CI_{name}", "")

    # In a merged-results pipeline CI_COMMIT_SHA is a merge that GitLab made.
    head = given("MERGE_REQUEST_SOURCE_BRANCH_SHA") or given("COMMIT_SHA") or "HEAD"
    if base := given("MERGE_REQUEST_DIFF_BASE_SHA"):
        target, branch = given("MERGE_REQUEST_TARGET_BRANCH_NAME"), given("MERGE_REQUEST_SOURCE_BRANCH_NAME")
        return Event(head, base, target, branch)
    return Event(
        head,
        branch=given("COMMIT_BRANCH"),
        before=_unless_zero(given("COMMIT_BEFORE_SHA")),
        forced=True,  # GitLab does not say, and a full clone lacks that commit for no other reason
        is_push=given("PIPELINE_SOURCE") in ("push", "") and bool(given("COMMIT_BEFORE_SHA")),
        default_branch=given("DEFAULT_BRANCH"),
    )


def _unless_zero(commit: str) -> str:
    return commit if commit.strip("0") else ""


def _bases(project: Project, tip: str, ref: str, given: str | None, event: Event | None) -> list[Ref]:
    repo = project.repo
    if given:
        return [Ref(given, _commit(repo, given, "the base"))]
    if event and event.base:
        return _request_bases(project, tip, event)
    # The `base` setting would let a branch leave out its own commits, so it too comes from a base.
    unnamed = find_bases(_with_settings(project, project.settings._replace(base=())), ref)
    authority = _authority(project, _nearest(repo, tip, _behind(repo, unnamed, tip)))
    if authority:
        project = authority.project
    if event:
        return _branch_bases(project, tip, event)
    bases = find_bases(project, ref)
    if not bases and project.settings.base and ref.removeprefix(BRANCHES) not in project.settings.base:
        _commit(repo, project.settings.base[0], "the base")
    return bases


def _request_bases(project: Project, tip: str, event: Event) -> list[Ref]:
    """For a pull request: its target, and the bases that the push hook would leave out as well."""
    repo = project.repo
    target = Ref(event.base, _commit(repo, event.base, "the base"))
    # The event's commit can be older than the target is now. In a fork's clone, it can be newer.
    for current in _behind(repo, _on_origin(repo, event.target), tip):
        if contains(repo, [current.id], target.id):
            target = current
    authority = _authority(project, target.id)
    if authority:
        project = authority.project
    bases = [target, *_behind(repo, find_bases(project, BRANCHES + event.branch), tip)]
    if is_base_branch(project, [], event.branch) and event.branch != event.target:
        # A request from `develop` brings what was judged when it reached `develop`.
        bases += _on_origin(repo, event.branch)
    return bases


def _branch_bases(project: Project, tip: str, event: Event) -> list[Ref]:
    repo = project.repo
    default = [event.default_branch] if event.default_branch else []
    bases = find_bases(project, BRANCHES + event.branch, also=default)
    if not _is_shared(project, event) and (event.branch or not event.before):
        # As at push, a topic branch is judged whole: `before` would restart the allowance with each push.
        # In a clone of that branch alone, the remote's HEAD is the branch itself.
        others = [base for base in bases if base.short_name != f"origin/{event.branch}"]
        if others:
            return others
        if not (event.before and repo.resolve(event.before)):
            _commit(repo, f"origin/{event.default_branch or 'main'}", "the base")
    if not event.is_push:
        return [Ref(tip, tip)]
    bases = _behind(repo, bases, tip)
    # A branch that starts from another base, or fast-forwards to it, brings what was judged there.
    for name in _earlier_bases(event):
        for other in _on_origin(repo, name):
            if tip in commit_ids(repo, [other.id, f"^{tip}^@"], "--first-parent"):
                bases.append(other)
    if event.before and (repo.resolve(event.before) or not event.forced):
        return [Ref(event.before, _commit(repo, event.before, "the base")), *bases]
    return bases


def _earlier_bases(event: Event) -> set[str]:
    """Where a base's commits may have been first. Two bases pushed together must not excuse each other."""
    default = event.default_branch or "main"
    if event.branch == default:
        return {"develop"} - {default} if event.before else set()
    if event.branch == "develop":
        return set() if event.before else {default}
    return {"develop", default}


def _behind(repo: Repo, refs: Sequence[Ref], tip: str) -> list[Ref]:
    """By the time CI runs, a base branch may hold the very commits that it is to judge."""
    return [ref for ref in refs if not contains(repo, [ref.id], tip)]


def _on_origin(repo: Repo, branch: str) -> list[Ref]:
    name = f"{REMOTES}origin/{branch}"
    return [ref for ref in matching_refs(repo, [name]) if ref.name == name]


def _is_shared(project: Project, event: Event) -> bool:
    is_default = bool(event.branch) and event.branch == event.default_branch
    return is_default or is_base_branch(project, [], event.branch)


def _is_on_base(project: Project, tip: str, local: str, event: Event | None) -> bool:
    if event:
        return not event.base and _is_shared(project, event)
    # Most services check out a commit and no branch.
    usual = find_bases(project, "")
    return is_base_branch(project, usual, local) or contains(project.repo, [base.id for base in usual], tip)


def _nearest(repo: Repo, tip: str, bases: Sequence[Ref]) -> str:
    """The base that the tip branched from last; empty when there is none."""
    if len(bases) < 2:
        return bases[0].id if bases else ""
    start = fork_point(repo, tip, [base.id for base in bases])
    return next((base.id for base in bases if start and contains(repo, [base.id], start)), bases[0].id)


def _authority(project: Project, base: str) -> Authority | None:
    """A branch cannot loosen its own gate. None when there is no base, or its settings are broken."""
    if not base:
        return None
    snapshot = Snapshot(project.repo, base)
    try:
        settings = load_settings(snapshot.read)
    except HandoffError:
        return None  # or the branch that repairs them could never pass
    if not settings.source:
        # The branch that adopts the gate is the only one to say where handoffs and bases are.
        own = project.settings
        settings = settings._replace(paths=own.paths, layout=own.layout, base=own.base)
    return Authority(_with_settings(project, settings), snapshot)


def _at_the_levels_of(project: Project, authority: Authority | None) -> Project:
    """Budgets stay the tip's own, and a file is checked if either tree calls it a handoff."""
    if not authority:
        return project
    theirs = authority.project.settings
    own = project.settings if project.settings.source else theirs
    paths = tuple(dict.fromkeys([*own.paths, *theirs.paths]))
    return _with_settings(project, own._replace(rules=theirs.rules, paths=paths))


def _with_settings(project: Project, settings: Settings) -> Project:
    return Project(project.repo, settings, Places(settings, has_log=project.places.layout == "log"))


def _without_a_range(project: Project, tip: str, event: Event | None, why: str) -> Verdict:
    """When nothing says which commits are new, look for leaks where a new one would be, and say so."""
    if event and (event.is_push or event.base):
        return Verdict([], [f"the range is empty: {why}"])
    repo = project.repo
    parent = repo.resolve(f"{tip}^")
    findings = leak_findings(project, tip, [parent] if parent else [])
    if event:
        why, scanned = "this run is for no push or pull request", "the last commit"
    else:
        scanned = "the last commit, and each handoff and memory file as it stands"
        files = between(repo, "", tip, pathspecs=project.places.scanned_pathspecs())
        standing = LeakScanner(project, Snapshot(repo, tip)).in_changes(files)
        findings = _joined(findings, [finding for finding in standing if finding.rule == "secret"])
    notices = [
        f"the range is empty: {why}",
        f"cannot tell which commits are new, so freshness was not judged; scanned for secrets: {scanned}",
        "to judge a push to a base branch: handoff verify --base <the commit before that push>",
    ]
    return verdict(project.settings.rules, findings, notices)


def _settings_notice(project: Project, own: Range) -> list[str]:
    before = Settings()
    with suppress(HandoffError):
        before = load_settings(Snapshot(project.repo, fork_point(project.repo, own.tip, own.bases)).read)
    now = project.settings
    if now == before:
        return []
    notice = f"this range changes the settings in {now.source or before.source}"
    changed = [
        key for key in Settings._fields if key != "source" and getattr(now, key) != getattr(before, key)
    ]
    if changed:
        notice += f": {', '.join(changed)}"
    if changed and own.bases:
        notice += "; freshness and rule levels follow the base's until it is merged"
    return [notice]


def _commit(repo: Repo, revision: str, what: str) -> str:
    if commit := repo.resolve(revision):
        return commit
    if revision == "HEAD":
        raise HandoffError("there is no commit to verify yet", "handoff check")
    # A clone of one branch keeps no other unless it is told where.
    name = revision.removeprefix(REMOTES).removeprefix("origin/")
    if name != revision:
        refspec = f"{name}:{REMOTES}origin/{name}"
    elif name == _short(name):
        refspec = f"{name}:{name}"
    else:
        refspec = name
    raise HandoffError(
        f"{what} {revision} is not in this clone", f"git fetch origin {quote(refspec)}; {_FULL_CLONE}"
    )


def _short(name: str) -> str:
    return name[:10] if len(name) >= 40 and name.isalnum() else name


def _joined(first: list[Finding], second: list[Finding]) -> list[Finding]:
    """Both lists, with one finding for each rule and place."""
    places = {(finding.rule, finding.path, finding.line) for finding in first}
    return first + [finding for finding in second if (finding.rule, finding.path, finding.line) not in places]


def audit(repo: Repo) -> Verdict:
    """For `pre-commit run --all-files`: each whole file in the index, and freshness if there is history."""
    pending = pending_commit(repo)
    project, snapshot = pending.project, pending.snapshot
    own = Range(repo.head, pending.tip.bases(), "HEAD") if repo.head and not repo.is_shallow else None
    recent = Verdict([])
    if pending.changes:
        recent = judge_commit(pending, retry="git commit")
    elif repo.is_shallow:
        recent = Verdict(
            [], ["freshness was not judged, as this clone is shallow; run: git fetch --unshallow"]
        )
    elif _current_event():
        recent = verify(repo, None, None)
    elif own:
        recent = judge_range(project, own, published=[own.tip])

    checker = Checker(project, snapshot, "")
    files = staged(repo, count=False, since="", pathspecs=project.places.scanned_pathspecs())
    whole = checker.scanner.in_changes(files) + checker.contents(files)
    # Warnings advise on what is being written; on years of old notes they would only be noise.
    errors = [finding for finding in graded(whole, project.settings.rules) if finding.severity == "error"]
    if any(error.rule == "over-budget" for error in errors):
        errors = _excusing_old_length(errors, range_content_findings(project, own) if own else [])
    return verdict(project.settings.rules, _joined(recent.findings, errors), recent.notices)


def _excusing_old_length(errors: list[Finding], on_branch: list[Finding]) -> list[Finding]:
    """As at push, a file that was over its budget on a base only gets a warning."""
    grown = {finding.path for finding in on_branch if finding.rule == "over-budget" and not finding.severity}
    return [
        error._replace(severity="warning")
        if error.rule == "over-budget" and error.path not in grown
        else error
        for error in errors
    ]
