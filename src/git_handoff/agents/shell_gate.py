"""The gate for Gemini, whose shell turns git's hooks off. A push is judged before it runs, a commit after."""

import getopt
import os
import re
import time
from collections.abc import Sequence
from itertools import pairwise

from git_handoff.agents import shell
from git_handoff.agents.conversation import Conversation
from git_handoff.agents.shell import Command
from git_handoff.errors import HandoffError
from git_handoff.findings import Finding, graded, has_errors
from git_handoff.gate.commit import judge_commit, made_commit
from git_handoff.gate.leaks import LeakScanner
from git_handoff.gate.push import PushedRef, judge_push
from git_handoff.git import staging
from git_handoff.git.refs import BRANCHES, REMOTES, TAGS, full_name, matching_refs
from git_handoff.git.repo import Repo
from git_handoff.report import finding_lines, mask

_DENIED = "Nothing was run, because git-handoff refuses this push."
_NO_COMMIT_YET = (
    "The commit was not made either, so there is nothing to amend. Correct the files, or for stale work add "
    '-m "Next: <the next step>" to the commit, and run the line again.'
)
_RUN_IT_ALONE = (
    "Nothing was run. git-handoff checks each push first, and cannot tell what this one would send. "
    "Run the commands before it, and then `git push` as a command of its own."
)
_NOT_JUDGED = {"--dry-run", "-n", "--delete", "-d", "--help", "-h", "--no-verify"}
_PUSH_OPTIONS_WITH_VALUE = ("-o", "--push-option", "--repo", "--receive-pack", "--exec")
# Git commands that change neither a file nor what a push sends.
_HARMLESS = ("status", "diff", "log", "show", "fetch", "remote", "rev-parse", "describe", "config", "push")
_COMMIT_OPTIONS = ["all", "message=", "trailer=", "quiet", "signoff", "no-verify", "allow-empty"]
_JUST_MADE_SECONDS = 3600


class _UnknownOutcome(Exception):
    """What the commands before a push would do cannot be told without running them."""


def push_denial(line: str, folder: str) -> str:
    """Why a command line must not run; empty when it pushes nothing that pre-push would refuse."""
    commands = shell.commands(line, folder)
    if commands is None:
        return _RUN_IT_ALONE if re.search(r"\bgit\b.*\bpush\b", line) else ""
    for place, command in enumerate(commands):
        if command.git != "push" or _NOT_JUDGED & set(command.words):
            continue
        try:
            with Repo(command.folder) as repo:
                head = _rehearse(repo, commands[:place])
                findings = _judge_push(repo, command, head)
                if not has_errors(findings):
                    continue
                if head == repo.head:
                    return _worded(repo, _DENIED, findings)
                return _worded(repo, f"{_DENIED} {_NO_COMMIT_YET}", findings, "--amend")
        except (_UnknownOutcome, getopt.GetoptError, HandoffError, OSError) as error:
            if len(commands) > 1 or not isinstance(error, HandoffError):
                return _RUN_IT_ALONE
            return mask(f"git-handoff could not check this push: {error.message}\n{error.help}")
    return ""


def commit_report(line: str, folder: str, conversation: Conversation) -> str:
    """What the commit hooks would have said about the commits that a command line has just made."""
    made = [command for command in shell.commands(line, folder) or [] if command.git == "commit"]
    reports = []
    for back, command in enumerate(reversed(made)):
        with Repo(command.folder) as repo:
            commit = repo.resolve(f"HEAD~{back}")
            if not commit or not conversation.remember("commit", commit):
                continue
            pending = made_commit(repo, commit)
            project = pending.project
            # The command may have failed, and left an old commit at HEAD.
            if time.time() - pending.commit.time > _JUST_MADE_SECONDS or not project.settings.source:
                continue
            leaks = LeakScanner(project, pending.snapshot).in_message(pending.commit.message)
            findings = graded(leaks, project.settings.rules)
            findings += judge_commit(pending, retry="git commit --amend --no-edit").findings
            if has_errors(findings):
                opening = (
                    f"Commit {commit[:7]} was made, but only because this shell turns git's hooks off. "
                    "git-handoff would have refused it. Put this right and amend it, before you push."
                )
                reports.append(_worded(repo, opening, findings))
    return "\n\n".join(reports)


def _rehearse(repo: Repo, commands: list[Command]) -> str:
    """The commit that these commands would leave at HEAD. No ref moves, and the index stays as it is."""
    head, may_have_edited = repo.head, False
    if not commands:
        return head
    with staging.scratch_index(repo):
        for command in commands:
            if not command.git or command.writes:
                may_have_edited = True
                if "--commit" in command.words:  # as in `handoff write --commit`
                    raise _UnknownOutcome
            if (
                not command.git
                or command.git in _HARMLESS
                or command.words[1:] == ["branch", "--show-current"]
            ):
                continue
            is_expanded = any(re.search(r"[$`]", word) for word in command.words)
            is_here = (os.path.realpath(command.folder) + os.sep).startswith(os.path.join(repo.root, ""))
            if command.git not in ("add", "commit") or may_have_edited or is_expanded or not is_here:
                raise _UnknownOutcome
            if command.git == "add":
                options, paths = getopt.gnu_getopt(command.words[2:], "Aufv", ["all", "update", "force"])
                staging.add(command.folder, [name for name, _ in options], paths)
            else:
                head = _rehearse_commit(repo, head, command.words[2:])
    return head


def _rehearse_commit(repo: Repo, parent: str, arguments: list[str]) -> str:
    options, paths = getopt.gnu_getopt(arguments, "am:qsn", _COMMIT_OPTIONS)
    paragraphs = [value for name, value in options if name in ("-m", "--message")]
    trailers = [value for name, value in options if name == "--trailer"]
    if paths or not paragraphs:
        raise _UnknownOutcome
    if any(name in ("-a", "--all") for name, _ in options):
        staging.add(repo.root, ["--update"], [])
    return staging.dangling_commit(repo, parent, "\n\n".join([*paragraphs, "\n".join(trailers)]))


def _judge_push(repo: Repo, push: Command, head: str) -> list[Finding]:
    """Without the network: the remote is taken to have what was last fetched from it."""
    words = push.words[2:]
    named = [
        word
        for before, word in pairwise(["", *words])
        if not word.startswith("-") and before not in _PUSH_OPTIONS_WITH_VALUE
    ]
    usual_remote = full_name(repo, "@{push}").removeprefix(REMOTES).partition("/")[0]
    remote, *refspecs = named or [usual_remote or "origin"]
    patterns = []
    if {"--all", "--branches", "--mirror"} & set(words):
        patterns.append(BRANCHES)
    if {"--tags", "--mirror"} & set(words):
        patterns.append(TAGS)
    if patterns:
        refspecs += [ref.name for ref in matching_refs(repo, patterns)]
    elif not refspecs:
        refspecs = ["HEAD"]
    refs = []
    for refspec in refspecs:
        source, _, target = refspec.removeprefix("+").partition(":")
        # A shell expression nearly always names the current branch, as `$(git branch --show-current)` does.
        source = "HEAD" if re.search(r"[$`]", source) else source
        local = full_name(repo, source) or source
        commit = head if local in ("HEAD", full_name(repo, "HEAD")) else repo.resolve(source)
        if "*" in source or (head != repo.head and re.search(r"[~^]", source)):
            raise _UnknownOutcome
        if target and not target.startswith("refs/"):
            target = (TAGS if local.startswith(TAGS) else BRANCHES) + target
        if source and commit:
            refs.append(PushedRef(local, commit, target or local, ""))
    return judge_push(repo, remote, refs, needs_settings=True).findings


def _worded(repo: Repo, opening: str, findings: list[Finding], *useless: str) -> str:
    """Without the fixes that use something that does not work here. HANDOFF_SKIP needs git's hooks."""

    def usable(texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(text for text in texts if not any(word in text for word in ("HANDOFF_SKIP", *useless)))

    lines = [opening]
    for finding in findings:
        first, *others = usable([finding.help, *finding.alternatives]) or [finding.help]
        lines += finding_lines(
            finding._replace(details=usable(finding.details), help=first, alternatives=tuple(others))
        )
    return mask("\n".join(lines), repo)
