"""The gate in CI: find the range, and never pass by having looked at nothing."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

from git_handoff import globs
from git_handoff.ci_report import job_summary
from git_handoff.errors import HandoffError
from git_handoff.findings import Finding
from git_handoff.gate.bases import SHARED_BRANCHES, find_bases
from git_handoff.gate.ci_events import Event, current_event, is_ci_event
from git_handoff.gate.commit import judge_commit, staged_tip
from git_handoff.gate.content import Checker
from git_handoff.gate.documents import handoff_documents
from git_handoff.gate.freshness import Tip
from git_handoff.gate.ranges import Range, freshness_findings, net_change, published_secrets, waivers
from git_handoff.gate.refusal import quoted
from git_handoff.gate.verdict import Verdict, verdict
from git_handoff.git.changes import diff, empty_tree
from git_handoff.git.history import commit_ids, contains, fork_point
from git_handoff.git.refs import BRANCHES, REMOTES, Ref, current_branch, full_name, matching_refs
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.project import Project, project_at
from git_handoff.rules.document import Document
from git_handoff.secrets.scan import redact
from git_handoff.settings import Settings, load_settings
from git_handoff.text import counted

_FULL_CLONE = "in GitHub Actions set fetch-depth: 0 on the checkout, in GitLab set GIT_DEPTH: 0"


def verify(repo: Repo, base: str | None, head: str | None) -> Verdict:
    """On GitHub, this also writes the job summary."""
    result, handoffs = _verify(repo, base, head)
    if location := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(location, "a", encoding="utf-8") as file:
            file.write(job_summary(result.findings, result.notices, list(handoffs)))
    return result


def _verify(repo: Repo, base: str | None, head: str | None) -> tuple[Verdict, Iterable[Document]]:
    if repo.is_shallow:
        raise HandoffError(
            "this clone is shallow, so the commits to judge cannot be told",
            f"git fetch --unshallow; {_FULL_CLONE}",
        )
    event = None if base else current_event()
    name = head or (event.head if event else "HEAD")
    if not name.strip("0"):
        return Verdict([], ["the range is empty: this push deleted a ref"]), ()
    tip = _commit(repo, name, "the tip")
    project = project_at(Snapshot(repo, tip))
    ref = full_name(repo, name)
    branch = ref.removeprefix(BRANCHES) if ref.startswith(BRANCHES) else ""
    if base:
        bases = [Ref(base, _commit(repo, base, "the base"))]
    else:
        bases = _event_bases(project, event, tip) if event else _usual_bases(project, ref)
    shown = branch or (event.branch if event else "") or _short(name)
    own = Range(tip, [base.id for base in bases], shown, "" if branch == current_branch(repo) else branch)

    base_names = ", ".join(_short(base.short_name) for base in bases)
    if not (total := len(commit_ids(repo, own.revisions))):
        return verdict(project, [], [f"the range is empty: {shown} has no commit beyond {base_names}"]), ()
    checker, changes = net_change(project, own)
    findings = published_secrets(checker, own.revisions, tip)
    findings += checker.contents(changes)
    findings += freshness_findings(project, own)
    scope = f"beyond {base_names}" if bases else "(its whole history, as it has no base)"
    notices = [f"judged {counted(total, 'commit')} on {shown} {scope}"]
    notices += [*waivers(project, own), *_settings_notice(project, own)]
    return verdict(project, findings, notices), handoff_documents(project, changes)


def _commit(repo: Repo, revision: str, what: str) -> str:
    if commit := repo.resolve(revision):
        return commit
    if revision == "HEAD":
        raise HandoffError("there is no commit to verify yet", "handoff check")
    # A clone of one branch keeps no other unless it is told where.
    revision = redact(revision)
    name = revision.removeprefix(REMOTES).removeprefix("origin/")
    wanted = (
        name if _short(name) != name else f"{name}:{name if name == revision else f'{REMOTES}origin/{name}'}"
    )
    raise HandoffError(
        f"{what} {revision} is not in this clone", f"git fetch origin {quoted(wanted)}; {_FULL_CLONE}"
    )


def _usual_bases(project: Project, ref: str) -> list[Ref]:
    bases = find_bases(project, ref)
    if not bases and project.settings.base and ref.removeprefix(BRANCHES) not in project.settings.base:
        _commit(project.repo, project.settings.base[0], "the base")
    return bases


def _event_bases(project: Project, event: Event, tip: str) -> list[Ref]:
    repo = project.repo

    def behind(refs: Sequence[Ref]) -> list[Ref]:
        # By the time CI runs, a shared branch may hold the very commits that it is to judge.
        return [ref for ref in refs if not contains(repo, [ref.id], tip)]

    if event.base:
        # The event's commit can be older than what the branch has since merged from its target.
        target = matching_refs(repo, [f"{REMOTES}origin/{event.target}"]) if event.target else []
        return [Ref(event.base, _commit(repo, event.base, "the base")), *behind(target)]
    default = [event.default_branch] if event.default_branch else []
    bases = find_bases(project, BRANCHES + event.branch, also=default)
    shared = [*SHARED_BRANCHES, *default, *(name.removeprefix("origin/") for name in project.settings.base)]
    if not globs.matcher(shared)(event.branch) and (event.branch or not event.before):
        # As at push, a topic branch is judged whole: `before` would restart the allowance with each push.
        # In a clone of that branch alone, the remote's HEAD is the branch itself.
        if bases := [base for base in bases if base.short_name != f"origin/{event.branch}"]:
            return bases
        if not (event.before and repo.resolve(event.before)):
            _commit(repo, f"origin/{event.default_branch or 'main'}", "the base")
    if event.before and (repo.resolve(event.before) or not event.forced):
        return [Ref(event.before, _commit(repo, event.before, "the base")), *behind(bases)]
    return behind(bases)


def _settings_notice(project: Project, own: Range) -> list[str]:
    before = Settings()
    with suppress(HandoffError):
        before = load_settings(Snapshot(project.repo, fork_point(project.repo, own.tip, own.bases)).read)
    now = project.settings
    changed = [name for name, old, new in zip(Settings._fields, before, now, strict=True) if old != new]
    if not changed:
        return []
    keys = ", ".join(name for name in changed if name != "source")
    return [
        f"this range changes the settings in {now.source or before.source}" + (f": {keys}" if keys else "")
    ]


def _short(name: str) -> str:
    return name[:10] if len(name) >= 40 and name.isalnum() else name


def audit(repo: Repo) -> Verdict:
    """The whole of every handoff and memory file in the index, and freshness where there is history."""
    project, tip = staged_tip(repo)
    assert tip.pending
    notices = []
    recent: list[Finding] = []
    if tip.pending.changes:
        recent = judge_commit(project, tip).findings
    elif repo.is_shallow:
        notices = ["freshness was not judged, as this clone is shallow; run: git fetch --unshallow"]
    elif is_ci_event():
        recent, notices[:] = verify(repo, None, None)
    elif repo.head:
        recent = freshness_findings(project, Range(repo.head, tip.bases(), "HEAD"))
    checker = Checker(project, tip.snapshot, "")
    files = diff(repo, "--cached", empty_tree(repo), pathspecs=project.places.checked_pathspecs())
    whole = [
        finding
        for file in checker.checked(files)
        for finding in checker.secrets(file) + checker.content(file)
    ]
    # Warnings advise on what is being written; on years of old notes they would only be noise.
    errors = [finding for finding in verdict(project, whole).findings if finding.severity == "error"]
    errors = _excused(project, tip, errors)
    told = {(finding.rule, finding.path, finding.line) for finding in recent}
    return verdict(project, [*recent, *(error for error in errors if error[:3] not in told)], notices)


def _excused(project: Project, tip: Tip, errors: list[Finding]) -> list[Finding]:
    """As at push, a file that was over its budget on a base only gets a warning."""
    repo, grown = project.repo, set[str]()
    if repo.head and not repo.is_shallow and any(error.rule == "over-budget" for error in errors):
        checker, changes = net_change(project, Range(repo.head, tip.bases(), "HEAD"))
        findings = checker.contents(changes)
        grown = {found.path for found in findings if found.rule == "over-budget" and not found.severity}
    return [
        error._replace(severity="warning")
        if error.rule == "over-budget" and error.path not in grown
        else error
        for error in errors
    ]
