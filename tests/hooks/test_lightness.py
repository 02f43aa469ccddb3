"""What a hook may import, and how many git processes it may start. Both decide its speed."""

import json
import sys

import pytest

HEAVY = {"click", "git", "detect_secrets", "markdown_it", "sqlite3", "yaml", "mcp", "fastembed", "pre_commit"}
SLOW_TO_IMPORT = {"dataclasses", "pathlib", "hashlib", "json", "tomllib", "inspect", "shutil", "logging"}
# Runs the program, and reports what it had imported and started when it left.
WATCHED = """
import os, sys
before, started, leave = set(sys.modules), [], os._exit
sys.addaudithook(lambda event, details: event == "subprocess.Popen" and started.append(details[1][1]))
def report(code):
    modules = sorted(set(sys.modules) - before)
    import json
    print(json.dumps([modules, started, code]), flush=True)
    leave(0)
os._exit = report
from git_handoff.__main__ import main
main()
"""
FROM_GIT = {"GIT_INDEX_FILE": ".git/index", "GIT_AUTHOR_NAME": "A", "GIT_AUTHOR_EMAIL": "a@example.com"}


def watched(repo, *arguments, stdin=""):
    result = repo.run(
        sys.executable, "-c", WATCHED, *arguments, env=FROM_GIT | {"GIT_EDITOR": ":"}, stdin=stdin
    )
    modules, started, code = json.loads(result.stdout.splitlines()[-1])
    return set(modules), sorted(started), code


@pytest.fixture(params=[1, 12])
def grown(request, gated):
    """The counts must not depend on how long the history is."""
    for number in range(request.param):
        gated.stage(f".handoff/notes/2026-01/{number}.md", f"Ported the {'x' * (number + 1)} handler to it\n")
        gated.commit_unchecked()
    return gated


@pytest.mark.parametrize(
    ("lines", "message", "code", "most_calls"),
    [(30, "", 0, 5), (30, "Retry\n\nNext: add jitter", 0, 7), (30, "Retry", 1, 9), (3, "Retry", 0, 7)],
)
def test_commit_msg(grown, lines, message, code, most_calls):
    grown.work(lines=lines)
    file = grown.write(".git/MESSAGE", message or "Retry")
    grown.commit("Lets the reminders read the new history\n\nNext: none")
    grown.work(lines=lines)
    if not message:
        grown.note("Reconnect now backs off")
    modules, started, actual = watched(grown, "hook", "commit-msg", file, "--gate")
    assert (modules & (HEAVY | SLOW_TO_IMPORT), actual) == (set(), code)
    assert "git_handoff.install.installed" not in modules
    assert len(started) <= most_calls, started


def test_a_commit_with_no_editor_starts_python_once(gated):
    script = gated.read(".git/hooks/handoff.sh")
    gated.write(".git/hooks/handoff.sh", script.replace("exec ", 'echo "$1" >>../starts; exec '))
    gated.work()
    gated.commit("Retry\n\nNext: add jitter")
    assert gated.read("../starts") == "commit-msg\n"


def test_what_another_hook_stages_later_reaches_the_trailers(gated):
    gated.work()
    gated.note("Reconnect now backs off")
    hook = gated.path / ".git/hooks/pre-commit"
    later = "handoff write --summary 'A later hook said this'"
    hook.write_text(f"#!/bin/sh\nhandoff hook pre-commit && {later}\n")
    gated.commit()
    assert ("Handoff", "A later hook said this") in gated.trailers()


def test_pre_push_and_the_agents_stop_hook(grown):
    pushed = f"refs/heads/main {grown.rev()} refs/heads/main {'0' * len(grown.rev())}\n"
    modules, started, code = watched(grown, "hook", "pre-push", "origin", "url", stdin=pushed)
    assert not modules & (HEAVY | SLOW_TO_IMPORT) and len(started) <= 13 and code == 0
    modules, started, _ = watched(grown, "agent-hook", "claude", "stop")
    assert not modules & HEAVY and len(started) <= 10
