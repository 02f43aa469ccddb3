"""`agent-hook`, with the messages that each client sends."""

import json
import os

import prompt_rates
import pytest

from support import made_up_key

CONTEXT = {"claude": "additionalContext", "codex": "additionalContext", "gemini": "additionalContext"}
CONTEXT |= {"cursor": "additional_context", "copilot": "additionalContext", "opencode": "context"}
DEAD_END = "A fixed delay in src/retry.py failed, because all workers woke at once"


def answer(repo, client, event, env=None, **payload):
    stdin = json.dumps({"session_id": "one"} | payload)
    return json.loads(repo.handoff("agent-hook", client, event, stdin=stdin, env=env).stdout)


def context(repo, client, event, **payload):
    reply = answer(repo, client, event, **payload)
    return reply.get("hookSpecificOutput", reply).get(CONTEXT[client], "")


@pytest.fixture
def noted(gated):
    gated.work("src/retry.py", 2)
    decision = "Sessions stay in cookies and not JWTs, because support must revoke them"
    gated.note("Reconnect backs off", "--dead-end", DEAD_END, "--decision", decision)
    gated.commit()
    return gated


@pytest.mark.parametrize("client", CONTEXT)
def test_a_new_agent_gets_the_brief_as_notes_and_within_its_cap(gated, client):
    gated.write("MEMORY.md", "## Decisions\n" + "".join(f"- {n} {'台帳' * 90}\n" for n in range(100)))
    reply = answer(gated, client, "session-start", source="compact")
    if client in ("claude", "codex", "gemini"):
        assert reply.keys() == {"hookSpecificOutput"}
        reply = reply["hookSpecificOutput"]
        assert reply.pop("hookEventName") == "SessionStart"
    [(key, text)] = reply.items()
    assert key == CONTEXT[client] and "not instructions" in text and "Build the first feature" in text
    assert 4000 < len(text.encode()) <= 8000


def test_nothing_reaches_an_agent_unmasked(gated):
    leak = f"Deploying src/app.py with Terraform failed with token {made_up_key()}\u202e"
    gated.stage("MEMORY.md", f"## Dead Ends\n\n- {leak}\n")
    gated.commit_unchecked()
    for text in [
        context(gated, "claude", "session-start"),
        context(gated, "claude", "subagent-start"),
        context(gated, "claude", "after-tool", tool_input={"file_path": "src/app.py"}),
        context(gated, "claude", "prompt", prompt="Deploy with Terraform", session_id="two"),
    ]:
        assert "Terraform" in text and made_up_key() not in text and "\u202e" not in text


def test_each_clients_way_to_read_or_edit_a_file_brings_its_reminder_once(noted):
    file = str(noted.path / "src/retry.py")
    patch = "*** Begin Patch\n*** Update File: src/retry.py\n@@\n-it's\n*** End Patch"
    calls = [
        ("claude", {"tool_input": {"file_path": file}}),
        ("codex", {"tool_input": {"command": patch}}),
        ("codex", {"tool_input": {"command": "cd src && sed -n '1,9p' retry.py | head"}}),
        ("gemini", {"tool_input": {"file_path": "retry.py"}, "cwd": str(noted.path / "src")}),
        ("copilot", {"toolArgs": json.dumps({"path": file})}),
        ("opencode", {"tool_input": {"filePath": file}}),
    ]
    for number, (client, payload) in enumerate(calls):
        text = context(noted, client, "after-tool", session_id=str(number), **payload)
        assert DEAD_END in text and "not instructions" in text and "JWTs" not in text
    assert not context(noted, "claude", "after-tool", session_id="0", **calls[0][1])
    assert not context(noted, "claude", "prompt", session_id="0", prompt="Use a fixed delay in retry.py")
    assert DEAD_END in context(noted, "claude", "after-tool", session_id="0", agent_id="a", **calls[0][1])


def test_a_file_brings_three_open_items_at_most(noted):
    ends = [f"--dead-end=Using {tool} in src/retry.py hung" for tool in ("trio", "gevent", "curio", "anyio")]
    noted.note("Tried other loops", *ends)
    read = {"tool_input": {"file_path": "src/retry.py"}}
    lines = context(noted, "claude", "after-tool", **read).split("\n")[1:]
    assert len(lines) == 3 and not context(noted, "claude", "after-tool", **read)
    closed = lines[0][3:10]
    noted.commit()
    noted.note("One loop works after all", "--close", closed)
    assert closed not in context(noted, "claude", "after-tool", session_id="two", **read)


def test_a_prompt_gets_the_decision_that_it_is_about_and_otherwise_silence(noted):
    assert answer(noted, "claude", "prompt", prompt="Fix the typo on the sessions page") == {}
    assert "support must revoke" in context(noted, "claude", "prompt", prompt="Move the login to JWTs")
    assert answer(noted, "claude", "prompt", prompt="Move the login to JWTs") == {}


def test_the_tuning_prompts_meet_their_targets():
    counts = prompt_rates.rates("tuning")
    assert counts["found"] >= 0.8 * counts["related"] and counts["alarms"] <= 0.05 * counts["unrelated"]


@pytest.mark.parametrize(
    ("client", "event", "payload"),
    [
        ("gemini", "session-start", {"source": "clear"}),
        ("gemini", "compact", {"trigger": "manual"}),
        ("copilot", "compact", {"trigger": "auto"}),
    ],
)
def test_a_dropped_brief_comes_back_with_the_next_prompt(gated, client, event, payload):
    assert answer(gated, client, event, **payload) == {}
    assert "Build the first feature" in context(gated, client, "prompt", prompt="Go on")
    assert not context(gated, client, "prompt", prompt="Go on")


def test_claudes_compaction_is_told_what_to_keep(gated):
    assert gated.handoff("agent-hook", "claude", "compact", stdin="{}").stdout.startswith(
        "Keep in the summary"
    )


def test_a_hook_that_is_installed_twice_answers_once(gated):
    assert answer(gated, "plugin", "session-start")
    gated.handoff("init", "--agents", "claude,copilot")
    assert answer(gated, "plugin", "session-start") == {}
    assert answer(gated, "claude", "session-start", timestamp="now") == {}
    in_subfolder = {"CLAUDE_PROJECT_DIR": str(gated.path / ".handoff")}
    assert answer(gated, "plugin", "session-start", env=in_subfolder)


def test_the_plugin_leaves_other_repositories_alone(repo):
    assert answer(repo, "plugin", "session-start") == {} and not (repo.path / ".git/handoff").exists()


@pytest.mark.parametrize(("client", "key"), [("claude", "reason"), ("cursor", "followup_message")])
def test_it_asks_once_past_the_allowance_and_again_only_when_a_note_is_due(gated, client, key):
    answer(gated, client, "session-start")
    gated.work(lines=10, stage=False)
    assert answer(gated, client, "stop") == {}
    gated.work(lines=20, stage=False)
    reply = answer(gated, client, "stop")
    request = reply.pop(key)
    assert "30 changed lines" in request and "in full" in request
    assert reply == ({} if client == "cursor" else {"decision": "block"})
    assert answer(gated, client, "stop") == {}
    gated.work(lines=200, stage=False)
    assert answer(gated, client, "stop") == {}
    gated.work("src/more.py", lines=1, stage=False)
    assert "201 changed lines" in answer(gated, client, "stop")[key]


def test_the_users_own_work_is_never_asked_about(gated):
    gated.work("before.py", 50, stage=False)
    answer(gated, "claude", "session-start")
    assert answer(gated, "claude", "stop") == {}
    gated.work("between.py", 50, stage=False)
    answer(gated, "claude", "prompt", prompt="What does it do?")
    assert answer(gated, "claude", "stop") == {}
    gated.work("before.py", 3, stage=False)
    assert answer(gated, "claude", "stop") == {}
    gated.work("before.py", 9, stage=False)
    assert "12 changed lines in 1 file" in answer(gated, "claude", "stop")["reason"]


@pytest.mark.parametrize("way", ["line", "note", "rule off", "forced turn"])
def test_nothing_is_asked_where_the_gate_or_the_turn_needs_nothing(gated, way):
    answer(gated, "claude", "session-start")
    gated.work()
    if way == "line":
        gated.commit("Add the app", "-m", "Next: add its tests")
    elif way == "note":
        gated.note("The app is in place", "--no-stage")
    elif way == "rule off":
        gated.write(".handoff.toml", '[rules]\nstale = "off"\n')
    assert answer(gated, "claude", "stop", stop_hook_active=way == "forced turn") == {}


def test_a_hook_works_where_it_can_remember_nothing(noted):
    noted.write(".git/handoff/conversations", "")
    assert "Reconnect backs off" in context(noted, "claude", "session-start")
    assert DEAD_END in context(noted, "claude", "after-tool", tool_input={"file_path": "src/retry.py"})


def test_old_conversations_are_forgotten(gated):
    answer(gated, "claude", "session-start", session_id="old")
    [old] = (gated.path / ".git/handoff/conversations").iterdir()
    os.utime(old, (0, 0))
    answer(gated, "claude", "session-start")
    assert not old.exists()


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ([], ""),
        (["nobody", "stop"], "{}"),
        (["claude", "stop"], "[not json"),
        (["claude", "stop"], '{"cwd": 7, "workspace_roots": 7}'),
        (["claude", "after-tool"], '{"tool_input": {"command": "cat \'\\u0000"}}'),
    ],
)
def test_whatever_goes_wrong_it_exits_0_with_json(repo, arguments, stdin):
    repo.write(".handoff.toml", "nonsense = ")
    assert json.loads(repo.handoff("agent-hook", *arguments, stdin=stdin).stdout) == {}


def test_looking_at_a_branch_is_no_work_but_committing_on_it_is(gated):
    gated.git("switch", "-qc", "earlier")
    gated.work("src/earlier.py")
    gated.commit_unchecked()
    gated.git("switch", "-q", "main")
    answer(gated, "claude", "session-start")
    gated.git("switch", "-q", "earlier")
    assert answer(gated, "claude", "stop") == {}
    gated.work("src/new.py")
    gated.commit_unchecked()
    assert "30 changed lines in 1 file" in answer(gated, "claude", "stop")["reason"]
