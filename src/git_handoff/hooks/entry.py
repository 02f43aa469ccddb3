"""`handoff hook ...`: each stage imports only what it needs, because it runs on every commit."""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from git_handoff.errors import HandoffError, explain
from git_handoff.findings import Verdict, has_errors
from git_handoff.git.changes import ask_ahead
from git_handoff.git.repo import Repo
from git_handoff.hooks import deferral

if TYPE_CHECKING:
    from git_handoff.install.installed import Hooks

_USAGE = "handoff hook pre-commit|prepare-commit-msg|commit-msg|pre-push [git's arguments]"


def run_hook(arguments: Sequence[str]) -> int:
    # Listing a hook in .pre-commit-config.yaml is consent enough; a plain hook serves every branch.
    is_plain = not arguments or arguments[0] != "framework"
    stage, *rest = (arguments if is_plain else arguments[1:]) or [""]
    # Scripts that ignore the exit code of commit-msg do not pass --gate.
    is_gate = stage == "commit-msg" and ("--gate" in rest or not is_plain)
    try:
        if is_gate:
            verdict = _commit_msg(rest, is_plain)
        elif stage in ("prepare-commit-msg", "commit-msg", "message"):
            return _annotate(stage, rest, is_plain)
        # Only git sets GIT_INDEX_FILE, so without it someone ran the framework by hand.
        elif stage == "pre-commit" or (stage == "commit" and "GIT_INDEX_FILE" in os.environ):
            verdict = _pre_commit(is_plain)
        else:
            verdict = _judge_commits(stage, rest)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from git_handoff.report import report_failure

        return report_failure(error)
    return _print(verdict) if verdict else 0


def _pre_commit(is_plain: bool) -> Verdict | None:
    with Repo() as repo:
        hooks = _hooks(repo)
        can_defer = deferral.is_git_commit() and not hooks.folder.is_off_here
        is_deferred = can_defer and hooks.judges_messages(_skipped())
        if is_deferred:
            deferral.defer()
        if is_deferred and not deferral.has_editor():
            return None
        from git_handoff.hooks.commit_hooks import before_message

        return before_message(hooks, is_plain=is_plain, is_deferred=is_deferred)


def _commit_msg(arguments: Sequence[str], is_plain: bool) -> Verdict | None:
    deferral.use_kept_index()
    ask_ahead()
    from git_handoff.hooks.commit_hooks import annotate_message, judge_message

    with Repo() as repo:
        location = _message_file(repo, arguments)
        if not is_plain and deferral.is_git_commit() and _hooks(repo).shim_judges_messages():
            return None
        # Our shims stand in for the framework's ids, so they obey its SKIP.
        skipped = _skipped() & {"handoff", "handoff-message"}
        if skipped and skipped.intersection(_hooks(repo).listed()):
            annotate_message(repo, location, "", is_plain=is_plain)
            return None
        verdict = judge_message(repo, location, is_plain=is_plain)
        # The framework calls a hook alike at both message stages, and only commit-msg may refuse.
        refuses = not is_plain and has_errors(verdict.findings)
        if refuses and _hooks(repo).framework_runs("prepare-commit-msg", "handoff-message"):
            return None
        return verdict


def _annotate(stage: str, arguments: Sequence[str], is_plain: bool) -> int:
    """Never blocks: prepare-commit-msg runs even under --no-verify, which must stay a way out."""
    source = os.environ.get("PRE_COMMIT_COMMIT_MSG_SOURCE", "")
    # lefthook passes "{2}" as it stands when git gave no second argument.
    if is_plain and len(arguments) > 1 and arguments[1].isalpha():
        source = arguments[1]
    is_deferred = not deferral.has_editor() and deferral.was_deferred()
    # Only here does git say that a message was copied from another commit.
    if "handoff-trailer" in _skipped() or (is_deferred and source != "commit"):
        return 0
    try:
        if stage == "prepare-commit-msg" and deferral.has_editor():
            deferral.keep_index()  # other pre-commit hooks may have staged more after ours
        from git_handoff.hooks.commit_hooks import annotate_message

        with Repo() as repo:
            annotate_message(repo, _message_file(repo, arguments), source, is_plain=is_plain)
    except Exception as error:
        if os.environ.get("HANDOFF_DEBUG"):
            raise
        from git_handoff.report import say

        say(f"handoff: no trailers were added: {explain(error).message}", stream=sys.stderr)
    return 0


def _judge_commits(stage: str, arguments: Sequence[str]) -> Verdict | None:
    """The hooks that judge finished commits. The framework passes git's arguments in the environment."""
    if stage not in ("pre-push", "push", "commit", "verify"):
        raise HandoffError(f'there is no hook named "{stage}"', _USAGE)
    with Repo() as repo:
        if stage == "pre-push":
            return _pre_push(repo, arguments[0] if arguments else "")
        if stage == "push":
            return _framework_push(repo)
        from git_handoff.gate.verify import audit, verify

        # With `pre-commit run --all-files` nothing is staged, so the commit gate would check nothing.
        if stage == "commit" and not _given("TO_REF"):
            return audit(repo)
        return verify(repo, _given("FROM_REF") or None, _given("TO_REF") or None)


def _pre_push(repo: Repo, remote: str) -> Verdict:
    from git_handoff.gate.push import PushedRef, judge_push

    lines = sys.stdin.buffer.read().decode("utf-8", "surrogateescape").split("\n")
    refs = [PushedRef(*line.rsplit(" ", 3)) for line in map(str.strip, lines) if line]
    return judge_push(repo, remote, refs, needs_settings=True)


def _framework_push(repo: Repo) -> Verdict | None:
    from git_handoff.gate.push import PushedRef, judge_push
    from git_handoff.git.snapshot import Snapshot
    from git_handoff.project import project_at

    # A push that includes the root commit comes with no range, and a run by hand with no ref either.
    local = _given("LOCAL_BRANCH") or "HEAD"
    ref = PushedRef(local, _given("TO_REF") or local, _given("REMOTE_BRANCH"), _given("FROM_REF"))
    # Our shim has seen every ref, but only scans for secrets on a branch with no settings.
    shim_has_run = _given("REMOTE_NAME") and _hooks(repo).shim_runs("pre-push")
    if shim_has_run and project_at(Snapshot(repo, repo.resolve(ref.local_id))).settings.source:
        return None
    return judge_push(repo, _given("REMOTE_NAME"), [ref], needs_settings=False)


def _hooks(repo: Repo) -> "Hooks":
    from git_handoff.install.installed import Hooks  # a plain commit-msg hook needs it only under SKIP

    return Hooks(repo)


def _print(verdict: Verdict) -> int:
    if not (verdict.findings or verdict.notices):
        return 0
    from git_handoff.report import print_findings, print_notices

    print_findings(verdict.findings, sys.stderr)
    print_notices(verdict.notices, sys.stderr)
    return 1 if has_errors(verdict.findings) else 0


def _message_file(repo: Repo, arguments: Sequence[str]) -> str:
    if arguments and arguments[0] != "--gate":
        return arguments[0]
    # A top-level `files:` pattern makes the framework withhold it.
    return os.path.join(repo.git_dir, "COMMIT_EDITMSG" if deferral.is_git_commit() else "MERGE_MSG")


def _skipped() -> set[str]:
    """The ids that pre-commit and prek are told to leave out. prek's may have a project in front."""
    listed = f"{os.environ.get('SKIP', '')},{os.environ.get('PREK_SKIP', '')}"
    return {name.rpartition(":")[2] for name in listed.replace(",", " ").split()}


def _given(name: str) -> str:
    return os.environ.get(f"PRE_COMMIT_{name}", "")
