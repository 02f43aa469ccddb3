"""The hooks of one commit: pre-commit, prepare-commit-msg and commit-msg."""

import os
from contextlib import suppress
from functools import cache

from git_handoff.findings import has_errors
from git_handoff.gate.commit import judge_commit, pending_tip, staged_tip
from git_handoff.gate.freshness import (
    Freshness,
    Tip,
    judge_freshness,
    pending_waiver,
    requested_waiver,
    waiver_in,
)
from git_handoff.gate.trailers import handoff_trailers, waiver_trailer
from git_handoff.gate.verdict import Verdict
from git_handoff.git import state
from git_handoff.git.changes import diff, empty_tree
from git_handoff.git.config import message_settings
from git_handoff.git.history import Commit, commits
from git_handoff.git.message import Message, Trailers, parse, with_hint
from git_handoff.git.repo import Repo
from git_handoff.git.state import is_amending, operation
from git_handoff.hooks import handover
from git_handoff.notes.message_lines import HANDOFF_KEYS, WAIVER_KEY
from git_handoff.project import Project


def before_commit(repo: Repo, *, needs_settings: bool) -> Verdict:
    project, tip = staged_tip(repo)
    assert tip.pending
    if needs_settings and not project.settings.source:
        return judge_commit(project, tip, secrets_only=True)
    # Trailers of any other commit depend on its message, which does not exist yet.
    is_ordinary = not (operation(repo) or requested_waiver() or is_amending(repo))
    freshness = judge_freshness(project, tip, exact=True) if is_ordinary else None
    findings, _ = judge_commit(project, tip, known=freshness)
    if has_errors(findings):
        return Verdict(findings)
    if freshness:
        handover.leave(repo.git_dir, _trailers(tip, freshness))
    from git_handoff.index.reminders import reminders

    paths = [path for change in tip.pending.changes for path in {change.old_path, change.path}]
    return Verdict(findings, [*_waiver_notice(repo), *reminders(project, paths)])


def _trailers(tip: Tip, freshness: Freshness) -> Trailers:
    if not freshness.update:
        return []
    from git_handoff.gate.trailers import handoff_trailers

    return handoff_trailers(tip, freshness.update)


def _waiver_notice(repo: Repo) -> list[str]:
    if not (reason := requested_waiver()):
        return []
    from git_handoff.gate.refusal import quoted
    from git_handoff.gate.trailers import waiver_trailer
    from git_handoff.install.installed import running_hooks

    trailer = ": ".join(waiver_trailer(reason)[0])
    hooks = running_hooks(repo)
    if hooks["prepare-commit-msg"] or hooks["commit-msg"]:
        return [f"waived, and recorded as {trailer}"]
    fix = f"git commit --amend --no-edit --trailer {quoted(trailer)}"
    return [f"waived, but no message hook records that for push and CI; unless you passed --trailer: {fix}"]


def stamp_message(repo: Repo, location: str, source: str, *, needs_settings: bool) -> None:
    """`source` is prepare-commit-msg's second argument, and empty at commit-msg."""
    replays = state.replaying(repo)
    # A replayed commit keeps its own trailers. One that a person makes meanwhile may still take a waiver.
    if replays and (source or not requested_waiver()):
        return
    amended = next(commits(repo, [repo.head], options=("-1",))) if is_amending(repo) else None
    project, tip = _amended_tip(repo, amended) if amended else staged_tip(repo)
    if needs_settings and not project.settings.source:
        return

    settings = cache(lambda: message_settings(repo))
    edited = os.environ.get("GIT_EDITOR") != ":"
    original = handover.read(location)
    message = parse(original, edited=edited, configured_comment=lambda: settings().get("comment", "#"))
    is_own = not (replays or (amended and amended.is_merge))
    update = judge_freshness(project, tip, exact=True).update if is_own else None
    trailers = list(handoff_trailers(tip, update)) if update else []
    # An amend may have taken the handoff out of the commit. Elsewhere, what we do not replace stays.
    keys = list(HANDOFF_KEYS) if trailers or (amended and not replays) else []
    if reason := _waiver(repo, message, amended):
        trailers += waiver_trailer(reason)
        keys.append(WAIVER_KEY)

    bare = handover.bare(message)
    if source == "template":
        _remember_template(repo, bare)
    if bare.content() and not (bare.comment and _is_template(repo, bare, settings().get("template"))):
        message = handover.stamped(message, keys, trailers)
    else:
        # Git aborts on an empty message, and no trailer may keep it from doing so.
        keeps_comments = edited and settings().get("cleanup") in ("verbatim", "whitespace")
        message = bare if keeps_comments else _hinted(bare, trailers)
    handover.save(location, original, message)


def _amended_tip(repo: Repo, amended: Commit) -> tuple[Project, Tip]:
    """An amend makes one commit of HEAD and the index, so its trailers come from both."""
    parent = amended.parents[0] if amended.parents else ""
    return pending_tip(repo, parent, diff(repo, "--cached", "--numstat", parent or empty_tree(repo)))


def _waiver(repo: Repo, message: Message, amended: Commit | None) -> str:
    """A reason to record: a new one, or one that `-m` has dropped from an amended or squashed message."""
    if requested_waiver() or waiver_in("\n".join(["", *message.body])):
        return requested_waiver()
    # With an editor the old waiver was shown, so it is missing because someone took it out.
    if message.comment:
        return ""
    return pending_waiver(repo) or (waiver_in(amended.message) if amended else "")


def _hinted(message: Message, trailers: Trailers) -> Message:
    lines = ["These trailers will be added to your message:", *(f"  {key}: {text}" for key, text in trailers)]
    return with_hint(message, lines) if trailers else message


def _remember_template(repo: Repo, message: Message) -> None:
    """commit-msg cannot see a template that was given with `-t`."""
    os.makedirs(repo.cache_dir, exist_ok=True)
    with open(_template_copy(repo), "w", encoding="utf-8", errors="surrogateescape") as file:
        file.write("\n".join(message.content()))


def _is_template(repo: Repo, message: Message, configured: str | None) -> bool:
    for location in filter(None, (_template_copy(repo), configured)):
        with suppress(OSError):
            lines = handover.read(os.path.expanduser(location)).split("\n")
            if message._replace(body=lines).content() == message.content():
                return True
    return False


def _template_copy(repo: Repo) -> str:
    return os.path.join(repo.cache_dir, "template")
