"""A refusal, worded so that a person or an agent can put it right unaided, with only fixes that work."""

import os
import shlex
from collections.abc import Mapping
from contextlib import suppress

from git_handoff.findings import Finding
from git_handoff.gate.commit import LINE, Need, Pending, freshness_level
from git_handoff.gate.documents import edited_handoffs, handoff_documents
from git_handoff.gate.freshness import Freshness, is_to_be_squashed
from git_handoff.gate.update import MIN_WORDS, update_among, why_no_update
from git_handoff.gate.work import counted_lines
from git_handoff.git.changes import is_ignored, unstaged_paths
from git_handoff.git.history import Commit, unpublished
from git_handoff.git.refs import TAGS
from git_handoff.git.state import commits_named_paths
from git_handoff.notes.message_lines import WAIVER_KEY, WAIVER_VARIABLE, next_steps_in, written_next_steps
from git_handoff.notes.words import word_count
from git_handoff.places import LOG_FILE, NOTES_DIR
from git_handoff.project import Project

WRITE_OPTIONS = '--summary "<what changed and why>" --next "<the next step>"'
NEXT_LINE = '"Next: <the next step>"'
# `--only` keeps what is staged out of these.
_EMPTY_COMMIT = 'git commit --allow-empty --only -m "<subject>"'
_AMEND = "git commit --amend --allow-empty --only --no-edit"
_LINE_OR_NOTE = 'Add a "Next:" line to the commit message, or write a note.'
_SHOWN_FILES = 5
_NEWEST_MONTHS, _NEWEST_NOTES = 2, 5


def commit_refusal(pending: Pending, need: Need, retry: str) -> list[Finding]:
    project = pending.project
    amount = f"{counted_lines(need.uncovered, is_partial=need.is_partial)} of work"
    if need.rule == "predates-work":
        message = f"this note was written before {amount} that it never saw"
    else:
        message = _uncovered(project, need.rule, amount)
    # `git commit <paths>` leaves out a note that is only staged. An amend must not land on the note's commit.
    write = "handoff write --commit" if commits_named_paths() and not pending.amended else "handoff write"
    note = f"{write} {WRITE_OPTIONS}"
    waiver = f'{WAIVER_VARIABLE}="<reason>" {retry or "git commit"}'
    fixes = [f"{note} && {retry}" if retry else note, waiver]
    details = work_lines(need.uncovered)
    has_label = written_next_steps(pending.commit.message)
    if retry and need.due == LINE:
        fixes.insert(0, f"{retry} --trailer {NEXT_LINE}")
        details.append(
            'The "Next:" line names no step. Name one, or say "none".' if has_label else _LINE_OR_NOTE
        )
    elif has_label and need.due != LINE:
        why = "the first handoff must be a note" if need.rule == "missing" else "note_after is 0"
        details.append(f'A "Next:" line will not do, as {why}.')
    refusal = _finding(need.rule, need.outdated, message, details, fixes)
    cause = _not_staged(pending, retry)
    if not cause and not need.outdated:
        cause = _cosmetic(project, pending.commit)
    findings = _with_cause(project, refusal, cause)
    if project.settings.gate == "push":
        return [finding._replace(severity="warning") for finding in findings]
    return findings


def range_refusal(
    project: Project, freshness: Freshness, name: str, switch_to: str = "", *, is_published: bool = False
) -> list[Finding]:
    """`switch_to` is the branch to check out first, when it is not the current one."""
    if not freshness.rule:
        return []
    needs_note = freshness.is_missing or freshness.is_note_due
    work = freshness.unnoted if needs_note else freshness.untold
    amount = f"{counted_lines(work, is_partial=freshness.is_partial)} of work on {name}"
    message = _uncovered(project, freshness.rule, amount)
    details = work_lines(work)
    # Whoever reads CI's refusal may have no hook to record HANDOFF_SKIP.
    fixes = [f"handoff write --commit {WRITE_OPTIONS}", f'{_EMPTY_COMMIT} --trailer "{WAIVER_KEY}: <reason>"']
    if not needs_note:
        can_amend = not is_published and unpublished(project.repo, [freshness.commits[0].id])
        fixes.insert(0, f"{_AMEND if can_amend else _EMPTY_COMMIT} --trailer {NEXT_LINE}")
        is_fixup = is_to_be_squashed(freshness.commits[0])
        details.append(
            "Squash the fixup commits first: git rebase -i --autosquash" if is_fixup else _LINE_OR_NOTE
        )
    elif project.settings.note_after and not freshness.is_missing:
        message = f"no note covers {amount} (note_after is {project.settings.note_after})"
    if needs_note and any(map(_can_start_a_note, freshness.commits)):
        fixes[0] = "handoff write --commit"
        details.append('The note starts from your subjects and "Next:" lines.')
    if name.startswith(TAGS):
        details.append("Do that on a branch that holds the tag, and push that branch with the tag.")
    if switch_to:
        fixes = [f"git switch {shlex.quote(switch_to)} && {fix}" for fix in fixes]
    refusal = _finding(freshness.rule, "", message, details, fixes)
    # An edit from before the newest work is not what the user expected to count.
    return _with_cause(project, refusal, _cosmetic(project, freshness.commits[0]))


def work_lines(work: Mapping[str, int]) -> list[str]:
    """The largest files first, each with its line count."""
    shown = sorted(work.items(), key=lambda entry: (-entry[1], entry[0]))
    if len(shown) > _SHOWN_FILES:
        shown, rest = shown[: _SHOWN_FILES - 1], shown[_SHOWN_FILES - 1 :]
        shown.append((f"in {len(rest):,} more files", sum(lines for _, lines in rest)))
    width = max((len(f"{lines:,}") for _, lines in shown), default=0)
    return [f"  {lines:>{width},}  {path}" for path, lines in shown]


def _can_start_a_note(commit: Commit) -> bool:
    steps = next_steps_in(commit.message)
    return bool(steps) and any(word_count(text) >= MIN_WORDS for text in (commit.subject, *steps))


def _finding(rule: str, path: str, message: str, details: list[str], fixes: list[str]) -> Finding:
    """`fixes` start with the cheapest."""
    return Finding(rule, path, 0, message, fixes[0], tuple(details), alternatives=tuple(fixes[1:]))


def _uncovered(project: Project, rule: str, amount: str) -> str:
    if rule == "missing":
        return f"there is no handoff yet for {amount}"
    return f"no handoff covers {amount} (the allowance is {project.settings.allowance})"


def _not_staged(pending: Pending, retry: str) -> Finding | None:
    project = pending.project
    staged = {document.path: document.text for document in handoff_documents(project, pending.changes)}
    edited = edited_handoffs(project, _lately_saved(project))
    unstaged = [document for document in edited if staged.get(document.path) != document.text]
    update = update_among(project, unstaged, project.repo.head)
    if not update:
        return None
    path = update.document.path
    # A hook runs in the root, and git tells it where the user is.
    from_user = os.path.relpath(os.path.join(project.repo.root, path), os.environ.get("GIT_PREFIX") or ".")
    typed = shlex.quote(from_user.replace(os.sep, "/"))
    add = f"git add {'--force ' if is_ignored(project.repo, path) else ''}-- {typed}"
    if not commits_named_paths():
        return Finding("not-staged", path, 1, "this handoff is written but not staged", add)
    if not retry:
        paths = [f":/{change.path}" for change in pending.changes]
        retry = f"git commit {shlex.join(paths) if len(paths) <= _SHOWN_FILES else '<the same paths>'}"
    fix = f"{add} && {retry} {typed}"
    return Finding("not-staged", path, 1, "this handoff is not among the paths being committed", fix)


def _lately_saved(project: Project) -> list[str]:
    """Where a handoff that is not staged is likely to be. Git takes long to say so in a large tree."""
    root, folders = project.repo.root, [NOTES_DIR]
    saved_at: dict[str, int] = {}
    for folder in folders:
        with suppress(OSError):
            found = sorted(os.scandir(os.path.join(root, folder)), key=lambda entry: entry.name)
            months = [f"{folder}{entry.name}/" for entry in found if entry.is_dir(follow_symlinks=False)]
            folders += months[-_NEWEST_MONTHS:]
            saved_at |= {folder + entry.name: entry.stat().st_mtime_ns for entry in found if entry.is_file()}
    paths = [*sorted(saved_at, key=saved_at.__getitem__)[-_NEWEST_NOTES:], *os.listdir(root), LOG_FILE]
    if project.settings.paths:
        paths += unstaged_paths(project.repo, project.places.extra_pathspecs())
    return paths


def _cosmetic(project: Project, commit: Commit) -> Finding | None:
    for document in handoff_documents(project, commit.changes):
        only_removes = not document.added and len(document.lines) < document.old_text.count("\n")
        if document.text and document.text != document.old_text and not only_removes:
            reason = f"this edit does not count: {why_no_update(document)}"
            return Finding("cosmetic", document.path, min(document.added, default=1), reason, "")
    return None


def _with_cause(project: Project, refusal: Finding, cause: Finding | None) -> list[Finding]:
    """A cause stands in for the refusal that it explains. Turning the cause off must not open the gate."""
    level = freshness_level(project, refusal.rule)
    if level == "off":
        return []
    refusal = refusal._replace(severity="error" if level == "error" else "warning")
    if not cause:
        return [refusal]
    if project.settings.rules.get(cause.rule, level) != level:
        return [cause._replace(help=cause.help or refusal.help), refusal]
    still = f"Still {refusal.rule}: {refusal.message}"
    if cause.help:
        return [cause._replace(details=(still,), severity=refusal.severity)]
    details = (still, *refusal.details)
    return [
        refusal._replace(
            rule=cause.rule, path=cause.path, line=cause.line, message=cause.message, details=details
        )
    ]
