"""A stale tip, worded so that a person or an agent can put it right unaided."""

from collections.abc import Mapping

from git_handoff.findings import Finding
from git_handoff.gate.documents import edited_handoffs, handoff_documents, lately_saved
from git_handoff.gate.freshness import WAIVER_VARIABLE, Freshness
from git_handoff.gate.update import update_among, why_no_update
from git_handoff.git.changes import is_ignored
from git_handoff.git.refs import TAGS
from git_handoff.git.state import commits_named_paths
from git_handoff.project import Project
from git_handoff.text import counted

_SHOWN_FILES = 5
WRITE_OPTIONS = '--summary "<what changed and why>" --next "<the next step>"'


def commit_refusal(project: Project, freshness: Freshness, staged_paths: list[str]) -> list[Finding]:
    advice = (
        "A handoff that you keep by hand counts once it is staged.",
        f'To go without one: {WAIVER_VARIABLE}="<reason>" git commit',
    )
    refusal = _refusal(project, freshness, "", advice, f"handoff write {WRITE_OPTIONS}")
    if commits_named_paths():
        # A note that is only staged would be left out of this commit, so it needs a commit of its own.
        refusal = refusal._replace(help=f"handoff write --commit {WRITE_OPTIONS}")
    cause = _not_staged(project, refusal, staged_paths) or _cosmetic(project, freshness, refusal)
    return _at_levels(refusal, cause, project.settings.rules, lenient=project.settings.gate == "push")


def range_refusal(project: Project, freshness: Freshness, name: str, switch_to: str = "") -> list[Finding]:
    """`switch_to` is the branch to check out first, when it is not the current one."""
    switch = f"git switch {quoted(switch_to)} && " if switch_to else ""
    advice: tuple[str, ...] = (
        f'To go without one: {switch}{WAIVER_VARIABLE}="<reason>" git commit --allow-empty',
    )
    if name.startswith(TAGS):
        advice = ("Write it on a branch that holds the tag, and push that branch with the tag.", *advice)
    refusal = _refusal(
        project, freshness, f" on {name}", advice, f"{switch}handoff write --commit {WRITE_OPTIONS}"
    )
    return _at_levels(refusal, _cosmetic(project, freshness, refusal), project.settings.rules)


def work_lines(work: Mapping[str, int]) -> list[str]:
    """The largest files first, each with its line count."""
    largest = sorted(work.items(), key=lambda entry: (-entry[1], entry[0]))
    shown = largest if len(largest) <= _SHOWN_FILES else largest[: _SHOWN_FILES - 1]
    if rest := largest[len(shown) :]:
        shown = [*shown, (f"in {len(rest):,} more files", sum(lines for _, lines in rest))]
    width = max((len(f"{lines:,}") for _, lines in shown), default=0)
    return [f"{lines:>{width},}  {path}" for path, lines in shown]


def quoted(*words: str) -> str:
    import shlex

    return shlex.join(words)


def _refusal(
    project: Project, freshness: Freshness, where: str, advice: tuple[str, ...], fix: str
) -> Finding:
    amount = ("at least " if freshness.is_partial else "") + counted(freshness.uncovered.total(), "line")
    if freshness.rule == "missing":
        message = f"there is no handoff yet for {amount} of work{where}"
    else:
        message = f"no handoff covers {amount} of work{where} (the allowance is {project.settings.allowance})"
    listing = (f"  {line}" for line in work_lines(freshness.uncovered))
    return Finding(freshness.rule, "", 0, message, fix, (*listing, *advice))


def _not_staged(project: Project, refusal: Finding, staged_paths: list[str]) -> Finding | None:
    edited = edited_handoffs(project, lately_saved(project))
    if not (update := update_among(project, edited, project.repo.head)):
        return None
    path = update.document.path
    fix = f"git add {'--force ' if is_ignored(project.repo, path) else ''}-- {quoted(path)}"
    if not commits_named_paths():
        return _because("not-staged", path, "this handoff is written but not staged", refusal)._replace(
            help=fix
        )
    named = quoted(*staged_paths) if len(staged_paths) <= _SHOWN_FILES else "<the same paths>"
    finding = _because("not-staged", path, "this handoff is not among the paths being committed", refusal)
    return finding._replace(help=f"{fix} && git commit -- {named} {quoted(path)}")


def _cosmetic(project: Project, freshness: Freshness, refusal: Finding) -> Finding | None:
    # An edit from before the newest work is not what the user expected to count.
    for commit in freshness.commits[:1]:
        for document in handoff_documents(project, commit.changes):
            only_removes = not document.added and len(document.lines) < document.old_text.count("\n")
            if document.text and document.text != document.old_text and not only_removes:
                reason = f"this edit does not count: {why_no_update(document)}"
                finding = _because("cosmetic", document.path, reason, refusal)
                return finding._replace(line=min(document.added, default=1))
    return None


def _because(rule: str, path: str, reason: str, refusal: Finding) -> Finding:
    details = [line for line in refusal.details if "by hand" not in line]
    return Finding(
        rule, path, 1, reason, refusal.help, (f"Still {refusal.rule}: {refusal.message}", *details)
    )


def _at_levels(
    refusal: Finding, cause: Finding | None, levels: Mapping[str, str], *, lenient: bool = False
) -> list[Finding]:
    """A cause stands in for the refusal it explains. Turning the cause off must not open the gate."""
    level = levels.get(refusal.rule, "error")
    findings = [refusal]
    if cause and levels.get(cause.rule, level) == level:
        findings = [] if level == "off" else [cause._replace(severity="warning" if level == "warn" else "")]
    elif cause:
        findings = [cause._replace(details=()), refusal]
    return [finding._replace(severity="warning") for finding in findings] if lenient else findings
