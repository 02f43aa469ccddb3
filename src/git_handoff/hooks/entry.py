"""`handoff hook ...`: each stage imports only what it needs, because it runs on every commit."""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from git_handoff.errors import HandoffError, explain

if TYPE_CHECKING:
    from git_handoff.gate.verdict import Verdict

_USAGE = "handoff hook pre-commit|prepare-commit-msg|commit-msg|pre-push [git's arguments]"


def run_hook(arguments: Sequence[str]) -> int:
    # Listing a hook in .pre-commit-config.yaml is consent enough; a plain hook serves every branch.
    is_plain = list(arguments[:1]) != ["framework"]
    stage, *rest = (arguments if is_plain else arguments[1:]) or [""]
    if stage in ("prepare-commit-msg", "commit-msg", "message"):
        return _stamp(rest, is_plain)
    try:
        findings, notices = _judge(stage, rest, is_plain)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from git_handoff.report import report_failure

        return report_failure(error)
    if not (findings or notices):
        return 0
    from git_handoff.findings import has_errors
    from git_handoff.report import print_findings, print_notices

    print_findings(findings, sys.stderr)
    print_notices(notices, sys.stderr)
    return int(has_errors(findings))


def _judge(stage: str, arguments: Sequence[str], is_plain: bool) -> "Verdict":
    from git_handoff.git.changes import ask_ahead
    from git_handoff.git.repo import Repo

    # Only git sets GIT_INDEX_FILE, so without it someone ran the framework by hand.
    is_commit = stage == "pre-commit" or (stage == "commit" and "GIT_INDEX_FILE" in os.environ)
    if is_commit:
        ask_ahead()
    with Repo() as repo:
        if is_commit:
            from git_handoff.hooks.commit_hooks import before_commit

            return before_commit(repo, needs_settings=is_plain)
        if stage == "pre-push":
            from git_handoff.gate.push import PushedRef, judge_push

            lines = sys.stdin.buffer.read().decode("utf-8", "surrogateescape").split("\n")
            refs = [PushedRef(*line.rsplit(" ", 3)) for line in map(str.strip, lines) if line]
            return judge_push(repo, arguments[0] if arguments else "", refs, needs_settings=True)
        from git_handoff.hooks.framework import MODES

        if stage not in MODES:
            raise HandoffError(f'there is no hook named "{stage}"', _USAGE)
        return MODES[stage](repo)


def _stamp(arguments: Sequence[str], is_plain: bool) -> int:
    """Never blocks: prepare-commit-msg runs even under --no-verify, which must stay a way out."""
    source = os.environ.get("PRE_COMMIT_COMMIT_MSG_SOURCE", "")
    # lefthook passes "{2}" as it stands when git gave no second argument.
    if is_plain and len(arguments) > 1 and arguments[1].isalpha():
        source = arguments[1]
    try:
        # The framework starts us at commit-msg too, where our own shim leaves early.
        if arguments and _stamp_as_handed_over(arguments[0], keep=bool(source) and not is_plain):
            return 0
        from git_handoff.git.repo import Repo
        from git_handoff.hooks.commit_hooks import stamp_message

        with Repo() as repo:
            # A top-level `files:` pattern makes the framework withhold the message file.
            location = arguments[0] if arguments else os.path.join(repo.git_dir, "COMMIT_EDITMSG")
            stamp_message(repo, location, source, needs_settings=is_plain)
    except Exception as error:
        if os.environ.get("HANDOFF_DEBUG"):
            raise
        from git_handoff.report import say

        say(f"handoff: no trailers were added: {explain(error).message}", stream=sys.stderr)
    return 0


def _stamp_as_handed_over(location: str, *, keep: bool) -> bool:
    from git_handoff.hooks.handover import collect, stamp_unedited

    trailers = collect(os.path.dirname(location), keep=keep)
    return trailers is not None and os.environ.get("GIT_EDITOR") == ":" and stamp_unedited(location, trailers)
