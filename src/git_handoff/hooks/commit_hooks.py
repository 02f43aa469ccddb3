"""The hooks of one commit: pre-commit, prepare-commit-msg and commit-msg.

Only commit-msg sees the final message, so it gives the whole verdict wherever it can refuse. Where that is
in doubt, pre-commit gives it without the message. The scanner is imported only where there is text to scan.
"""

import os
import re
import shlex
from itertools import dropwhile
from typing import TYPE_CHECKING

from git_handoff.errors import HandoffError
from git_handoff.findings import Finding, Verdict, graded, has_errors
from git_handoff.gate.commit import (
    HINTS,
    Need,
    Pending,
    content_findings,
    find_need,
    freshness_findings,
    has_unreadable,
    judge_commit,
    pending_commit,
)
from git_handoff.gate.documents import start_handoff_commits
from git_handoff.git import state
from git_handoff.git.changes import unstaged
from git_handoff.git.message import Trailers
from git_handoff.git.repo import Repo
from git_handoff.hooks.message_file import MessageFile
from git_handoff.index.reminders import reminders
from git_handoff.notes.message_lines import (
    HANDOFF_KEYS,
    WAIVER_KEY,
    requested_waiver,
    waiver_in,
    written_next_steps,
)

if TYPE_CHECKING:
    from git_handoff.install.installed import Hooks

_REPLAYS = (state.REBASE, state.REPLAY)  # a replayed commit keeps its own trailers
_MOST_NAMED_PATHS = 8
_PARTIAL = {"-p", "--patch", "--interactive", "-i", "--include"}
_REPEATED = r"-S\w*|--(no-)?gpg-sign(=.*)?|--date=.*|--reset-author"  # options that a retry must not lose


def before_message(hooks: "Hooks", *, is_plain: bool, is_deferred: bool) -> Verdict:
    """pre-commit. With `is_deferred`, it only spares someone from typing a message in vain."""
    pending = pending_commit(hooks.repo, "" if is_deferred else None)
    is_gated = _is_gated(pending, is_plain)
    if is_deferred or not is_gated:
        findings = content_findings(pending, secrets_only=not is_gated)
        return Verdict(findings if has_errors(findings) else [])
    findings, notices = judge_commit(pending)
    if has_errors(findings):
        return Verdict(findings)
    if requested_waiver() and not (hooks.runner("prepare-commit-msg") or hooks.runner("commit-msg")):
        fix = f"git commit --amend --no-edit --trailer {shlex.quote(_waiver_line(pending))}"
        notices = [
            f"waived, but no message hook records that for push and CI; unless you passed --trailer: {fix}"
        ]
        return Verdict(findings, notices)
    return Verdict(findings, [*notices, *_notices(pending)])


def annotate_message(repo: Repo, location: str, source: str, *, is_plain: bool) -> None:
    """prepare-commit-msg, whose second argument is `source`, and a commit-msg hook that cannot refuse."""
    from git_handoff.spelling import runnable  # commit-msg mostly does without it

    # A commit that a person makes in the middle of a replay may still take a waiver.
    if state.operation(repo) in _REPLAYS and (source or not requested_waiver()):
        return
    file = MessageFile(repo, location)
    if source == "template":
        file.remember_as_template()
    if source == "commit" and not state.is_amending(repo):
        file.drop_waiver()  # it was given for other work
    pending, waiver = _pending_with(file)
    if _is_gated(pending, is_plain):
        need = Need() if file.is_for_clean_merge else find_need(pending)
        hints = [runnable(HINTS[need.due])] if need.due else []
        file.stamp(*_trailers(pending, need, waiver), hints)


def judge_message(repo: Repo, location: str, *, is_plain: bool) -> Verdict:
    """commit-msg, where it can refuse. Whatever stops the commit, its message is kept."""
    file = MessageFile(repo, location)
    # Under a framework, prepare-commit-msg may not have run to drop a waiver that was given for other work.
    if waiver_in(file.text) and not requested_waiver() and _reuses_message() and not state.is_amending(repo):
        file.drop_waiver()
    try:
        pending, waiver = _pending_with(file)
    except HandoffError as error:
        file.save_copy(file.text)
        kept = f"your message is kept in {file.copy_location}"
        raise HandoffError(f"{error.message} ({kept})", error.help) from None
    is_gated = _is_gated(pending, is_plain)
    may_need_handoff = is_gated and not file.is_for_clean_merge
    if may_need_handoff:
        start_handoff_commits(pending.project, pending.commit)
    leaks = [leak for leak in _leaks(pending, file.text) if is_gated or leak.rule == "secret"]
    findings = [] if file.is_for_clean_merge else content_findings(pending, secrets_only=not is_gated)
    findings += leaks
    need = find_need(pending) if may_need_handoff and not has_unreadable(findings) else Need()
    # Where these only warn, the commit is made, and can be amended.
    stale = freshness_findings(pending, need, "git commit --amend --no-edit")
    if has_errors(findings + stale):
        return _refuse(file, pending, need, findings, has_leak=has_errors(leaks))
    if not is_gated:
        return Verdict([])
    file.stamp(*_trailers(pending, need, waiver))
    if not file.bare.content():  # git is about to abort, so nothing was waived or recorded
        return Verdict(findings + stale)
    return Verdict(findings + stale, [*filter(None, [need.notice]), *_notices(pending)])


def _refuse(
    file: MessageFile, pending: Pending, need: Need, findings: list[Finding], *, has_leak: bool
) -> Verdict:
    retry = _retry(file, pending)
    stale = freshness_findings(pending, need, retry)
    if has_leak:
        from git_handoff.secrets.scan import blank, scan

        file.save_copy(blank(file.text, scan(file.text)))
        return Verdict(findings + stale, [f"your message is kept; to correct it: {retry} --edit"])
    file.save_copy(file.text)
    if stale or not file.bare.content():
        return Verdict(findings + stale)
    return Verdict(findings, [f"your message is kept; to use it again: {retry}"])


def _is_gated(pending: Pending, is_plain: bool) -> bool:
    """A plain hook serves every branch. On one that never asked for the gate, it only looks for secrets."""
    if pending.project.settings.source or not is_plain:
        return True
    from git_handoff.install.installed import Hooks

    # The framework's pre-commit hook needs no settings, and may have left this commit to a plain one.
    return Hooks(pending.project.repo).framework_runs("pre-commit", "handoff")


def _pending_with(file: MessageFile) -> tuple[Pending, str]:
    """The commit with this message, and a waiver to record: a new one, or one that `-m` has dropped."""
    pending = pending_commit(file.repo, file.authors_text())
    # With an editor the old waiver was shown, so it is missing because someone took it out.
    if requested_waiver() or waiver_in(file.text) or file.message.comment:
        return pending, requested_waiver()
    waiver = waiver_in(pending.amended.message if pending.amended else state.squash_message(file.repo))
    if waiver:
        message = f"{pending.commit.message}\n\n{WAIVER_KEY}: {waiver}"
        pending = pending._replace(commit=pending.commit._replace(message=message))
    return pending, waiver


def _trailers(pending: Pending, need: Need, waiver: str) -> tuple[list[str], Trailers]:
    """The keys to take out of the message, as `commit -C` copies them to other work, and what goes in."""
    is_replayed = pending.operation in _REPLAYS
    keys = [] if is_replayed else list(HANDOFF_KEYS)
    trailers: list[tuple[str, str]] = []
    if not (need.update or waiver):
        return keys, trailers
    from git_handoff.gate.trailers import note_trailers, waiver_trailer

    if need.update and not is_replayed:
        trailers += note_trailers(pending.project, pending.tip, need.update)
    if waiver:
        keys.append(WAIVER_KEY)
        trailers.append(waiver_trailer(pending.project, waiver))
    return keys, trailers


def _leaks(pending: Pending, message: str) -> list[Finding]:
    if not written_next_steps(message):
        return []
    from git_handoff.gate.leaks import LeakScanner

    found = LeakScanner(pending.project, pending.snapshot).in_message(message)
    return graded(found, pending.project.settings.rules)


def _notices(pending: Pending) -> list[str]:
    waived = [f"waived, and recorded as {_waiver_line(pending)}"] if requested_waiver() else []
    return waived + reminders(pending.project, pending.changes)


def _waiver_line(pending: Pending) -> str:
    from git_handoff.gate.trailers import waiver_trailer

    return ": ".join(waiver_trailer(pending.project, requested_waiver())).replace("\n", "")


def _commit_arguments() -> list[str]:
    return list(dropwhile(lambda word: word != "commit", state.git_arguments() or ()))


def _reuses_message() -> bool:
    return any(re.match(r"-[aqsv]*C|--reuse-message", word) for word in _commit_arguments())


def _retry(file: MessageFile, pending: Pending) -> str:
    """The command that makes this commit again, from the user's folder and with the message that we keep."""
    repo, folder = file.repo, os.environ.get("GIT_PREFIX", "")
    words, typed = ["git", "commit"], _commit_arguments()
    if pending.amended:
        words.append("--amend")
    elif not pending.changes and not pending.operation:
        words.append("--allow-empty")
    if os.path.basename(os.environ.get("GIT_INDEX_FILE", "")) == "index.lock":
        # A framework hides unstaged changes from us, so look at git's arguments too.
        is_partial = unstaged(repo) or _PARTIAL.intersection(typed)
        words.append("--patch" if is_partial else "-a")
    if file.bare.content():
        words += ["-F", os.path.relpath(file.copy_location, os.path.join(repo.root, folder))]
    words += [word for word in typed if re.fullmatch(_REPEATED, word)]
    if any(word.startswith("--author") for word in typed):
        words.append(f"--author={pending.commit.author}")
    if not state.commits_named_paths():
        return shlex.join(words)
    paths = sorted({path for change in pending.changes for path in (change.old_path, change.path) if path})
    if len(paths) > _MOST_NAMED_PATHS:
        return f"{shlex.join(words)} <the same paths>"
    # No `--`, since options are added after these.
    return shlex.join([*words, *(f":/{path}" if folder or path[0] == "-" else path for path in paths)])
