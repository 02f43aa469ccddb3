import json
import os
import shutil
import sys
import tomllib

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from git_handoff.errors import HandoffError
from git_handoff.install import agent_files, json_settings
from git_handoff.install.agent_files import Block, JsonEntries
from git_handoff.install.clients import CLIENTS
from git_handoff.install.instructions import STEPS
from git_handoff.project import open_project
from support import PROJECT, SCRIPTS, Scratch

CLAUDE = ".claude/settings.json"
OWN_HOOK = {"hooks": [{"type": "command", "command": "make lint"}]}


def set_up(repo, *clients):
    with open_project(str(repo.path)) as project:
        return agent_files.install_agents(project, clients or list(CLIENTS))[0]


def take_out(repo):
    with open_project(str(repo.path)) as project:
        return agent_files.uninstall_agents(project.repo)


def tree(repo):
    paths = {path.relative_to(repo.path): path for path in repo.path.rglob("*")}
    return {
        name.as_posix(): path.read_bytes() if path.is_file() else None
        for name, path in paths.items()
        if name.parts[0] != ".git"
    }


def test_each_client_gets_its_documented_shape(repo):
    set_up(repo)

    def command(client, event):
        return f"handoff agent-hook {client} {event} || echo '{{}}'"

    def load(path):
        return json.loads(repo.read(path))

    for client, path, stop, timeout in [
        ("claude", CLAUDE, "Stop", 30),
        ("codex", ".codex/hooks.json", "Stop", 30),
        ("gemini", ".gemini/settings.json", "AfterAgent", 30000),
    ]:
        for name, event in [("SessionStart", "session-start"), (stop, "stop")]:
            handler = {"type": "command", "timeout": timeout, "command": command(client, event)}
            assert load(path)["hooks"][name] == [{"hooks": [handler]}]
    assert load(".gemini/settings.json")["hooks"]["BeforeTool"][0]["matcher"] == "run_shell_command"
    assert load("opencode.json")["mcp"] == {"handoff": {"type": "local", "command": ["handoff", "mcp"]}}
    for client, path, stop in [
        ("cursor", ".cursor/hooks.json", "stop"),
        ("copilot", ".github/hooks/git-handoff.json", "agentStop"),
    ]:
        assert load(path)["version"] == 1
        assert load(path)["hooks"]["sessionStart"][0]["command"] == command(client, "session-start")
        assert load(path)["hooks"][stop][0]["command"] == command(client, "stop")
    for path in (".mcp.json", ".gemini/settings.json", ".cursor/mcp.json"):
        server = load(path)["mcpServers"]["handoff"]
        assert (server["command"], server["args"][0]) == ("handoff", "mcp")
    codex = tomllib.loads(repo.read(".codex/config.toml"))
    assert codex == {"mcp_servers": {"handoff": {"command": "handoff", "args": ["mcp"]}}}
    assert "handoff resume" in repo.read("AGENTS.md")
    assert "@AGENTS.md" in repo.read("GEMINI.md").split("\n")
    assert "@../../AGENTS.md" in repo.read(".claude/rules/handoff.md").split("\n")
    assert not (repo.path / "CLAUDE.md").exists()
    for folder in (".claude", ".agents"):
        skill = repo.read(f"{folder}/skills/handoff/SKILL.md")
        assert yaml.safe_load(skill.split("---\n")[1])["name"] == "handoff"
        assert all(step in skill for step in STEPS)


def test_no_file_names_this_machine(repo):
    set_up(repo)
    written = b"".join(filter(None, tree(repo).values())).decode()
    assert str(SCRIPTS) not in written and str(repo.path) not in written


def test_a_missing_program_still_answers(repo):
    set_up(repo, "gemini")
    hook = json.loads(repo.read(".gemini/settings.json"))["hooks"]["AfterAgent"][0]["hooks"][0]
    assert repo.run(shutil.which("sh"), "-c", hook["command"], env={"PATH": str(repo.path)}).stdout == "{}\n"


def test_only_the_named_client_is_set_up(repo):
    set_up(repo, "cursor")
    assert sorted(os.listdir(repo.path)) == [".agents", ".cursor", ".git", "AGENTS.md"]


def test_without_the_extra_no_server_is_added(repo, monkeypatch):
    monkeypatch.setattr("git_handoff.install.agent_files.find_spec", lambda name: None)
    assert any("mcp extra" in line for line in set_up(repo))
    assert not any(b"mcpServers" in data or b"mcp_servers" in data for data in tree(repo).values() if data)


def test_twice_is_once_and_a_teammate_can_uninstall(repo, tmp_path):
    repo.write(CLAUDE, '{\n\t"permissions": {"allow": ["Bash(ls)"]}\n}')
    repo.write("AGENTS.md", "# Rules\n")
    before = tree(repo)
    set_up(repo)
    once = tree(repo)
    assert set_up(repo) == ["The agents are already set up"]
    assert tree(repo) == once
    repo.git("add", ".")
    repo.commit()
    repo.git("clone", "-q", ".", tmp_path / "clone")
    clone = Scratch(tmp_path / "clone")
    take_out(clone)
    assert tree(clone) == before


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (CLAUDE, ""),
        (CLAUDE, "{ }"),
        (
            CLAUDE,
            '\ufeff{\r\n    "model": "é\\u00e9",\r\n    "n": 1.0e3,\r\n    "hooks": {\r\n    }\r\n}\r\n',
        ),
        (CLAUDE, json.dumps({"hooks": {"Stop": [OWN_HOOK], "SessionStart": []}})),
        (".cursor/hooks.json", '{"version":1}'),
        (".cursor/hooks.json", '{"version": 1, "hooks": {}}\n'),
        (".gemini/settings.json", '{\n  "mcpServers": {},\n  "hooks": {}\n}\n'),
        (".mcp.json", '{"mcpServers": {"handoff": {"command": "uvx"}}}'),
        (".codex/config.toml", 'model = "x"\r\n[mcp_servers.other]\r\ncommand = "y"'),
        (".codex/config.toml", '[mcp_servers.handoff]\ncommand = "uvx"\n'),
        ("AGENTS.md", "\ufeff# Rules\r\n\r\nBe kind."),
        (".codex/config.toml", "# mine\nmcp_servers = {}\n"),
        (".codex/config.toml", 'mcp_servers.other.command = "y"  # mine\nmodel = "x"\n'),
        (".gemini/settings.json", '// mine\n{\n  "a": "//", /* b */\n  "c": 1 // last\n}\n'),
        ("opencode.jsonc", '{\n  "mcp": {\n    // none yet\n  },\n}\n'),
        ("AGENTS.md", ""),
        ("CLAUDE.md", "@AGENTS.md\n"),
    ],
)
def test_users_files_come_back_byte_for_byte(repo, path, content):
    repo.write(path, content)
    before = tree(repo)
    assert not [line for line in set_up(repo) if line.startswith("Left")]
    after = tree(repo)[path]
    assert b"handoff" in after or after == b"@AGENTS.md\n"
    assert "\r\n" not in content or after.count(b"\n") == after.count(b"\r\n")
    take_out(repo)
    assert tree(repo) == before


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (CLAUDE, '{\n// mine\n"a": 1}', "has comments"),
        (CLAUDE, '{\n"a": }', "not valid JSON (line 2"),
        (CLAUDE, "[]", "not a JSON object"),
        (CLAUDE, '{"hooks": {"Stop": "x"}}', '"Stop" is not a JSON array'),
        (CLAUDE, '{"hooks": {}, "hooks": {}}', "same key twice"),
        (CLAUDE, "{}".encode("utf-16"), "not UTF-8"),
        (".codex/config.toml", "model = ", "not valid TOML"),
        (".codex/config.toml", "mcp_servers = 3\n", "not a TOML table"),
        (".claude/skills/handoff/SKILL.md", "My own skill\n", "your own"),
        ("AGENTS.md", "<!-- git-handoff:begin 00 -->\nMine\n", "markers"),
    ],
)
def test_a_file_we_cannot_edit_is_left_with_a_message(repo, path, content, cause):
    repo.write(path, content)
    before = tree(repo)
    [message] = [line for line in set_up(repo) if line.startswith("Left")]
    assert path in message and cause in message
    assert tree(repo)[path] == before[path]
    assert (repo.path / ".cursor/hooks.json").exists()
    take_out(repo)
    assert tree(repo) == before


def test_later_edits_survive_uninstall(repo):
    repo.write("AGENTS.md", "Above\n")
    set_up(repo, "claude", "codex")
    edited = json.loads(repo.read(CLAUDE))
    edited["hooks"]["Stop"][0]["hooks"] += OWN_HOOK["hooks"]
    repo.write(CLAUDE, json.dumps(edited | {"model": "x"}, indent=4))
    repo.write("AGENTS.md", repo.read("AGENTS.md") + "Below\n")
    skill = ".claude/skills/handoff/SKILL.md"
    repo.write(skill, repo.read(skill).replace("## A line", "## When we do it here"))
    config = repo.read(".codex/config.toml") + "startup_timeout_sec = 20\n"
    repo.write(".codex/config.toml", config)
    report = take_out(repo)
    assert json.loads(repo.read(CLAUDE)) == {"hooks": {"Stop": [OWN_HOOK]}, "model": "x"}
    assert repo.read("AGENTS.md") == "Above\n\nBelow\n"
    assert "When we do it here" in repo.read(skill)
    assert repo.read(".codex/config.toml") == config
    assert len([line for line in report if line.startswith("Left")]) == 2


def test_the_block_of_another_release_is_replaced_in_place():
    old = Block("AGENTS.md", "Old words").add("Above\n") + "Below\n"
    assert (
        Block("AGENTS.md", "New words").add(old) == Block("AGENTS.md", "New words").add("Above\n") + "Below\n"
    )


def test_links_inside_are_kept_and_links_outside_are_not_followed(repo, tmp_path):
    repo.write("AGENTS.md", "Rules\n")
    (repo.path / "CLAUDE.md").symlink_to("AGENTS.md")
    (tmp_path / "elsewhere").mkdir()
    (repo.path / ".claude").symlink_to(tmp_path / "elsewhere")
    assert any("leads outside" in line for line in set_up(repo, "claude"))
    assert not os.listdir(tmp_path / "elsewhere")
    assert "@AGENTS.md" not in repo.read("AGENTS.md") and "## Handoffs" in repo.read("AGENTS.md")
    take_out(repo)
    assert (repo.path / "CLAUDE.md").is_symlink() and repo.read("CLAUDE.md") == "Rules\n"


def test_an_unknown_client_changes_nothing(repo):
    with pytest.raises(HandoffError, match="unknown agent"):
        set_up(repo, "claude", "clippy")
    assert tree(repo) == {}


words = st.text('a é"\\{],:', max_size=3)
values = st.recursive(
    words | st.none(), lambda inner: st.lists(inner) | st.dictionaries(words, inner), max_leaves=3
)
hooks = st.dictionaries(
    st.sampled_from(["SessionStart", "AfterAgent", "Other"]), st.lists(values, max_size=2)
)
users_settings = st.fixed_dictionaries(
    {}, optional={"own": values, "hooks": hooks, "mcpServers": st.dictionaries(words, values, max_size=2)}
)


@settings(max_examples=60)
@given(users_settings, st.sampled_from([None, 0, 4, "\t"]), st.sampled_from(["\n", " // mine, [\n"]))
def test_any_settings_are_merged_and_a_teammate_can_take_ours_out(own, indent, newline):
    text = (json.dumps(own, indent=indent) + "\n").replace("\n", newline)
    file = JsonEntries("gemini", ".gemini/settings.json", has_hooks=True, has_server=True)
    added = file.add(text)
    merged = json_settings.parse(added)
    assert merged.get("own") == own.get("own")
    assert merged["hooks"]["AfterAgent"][:-1] == own.get("hooks", {}).get("AfterAgent", [])
    assert merged["mcpServers"].keys() == own.get("mcpServers", {}).keys() | {"handoff"}
    assert file.add(added) == added
    restored = file.remove(added) or "{}"
    assert "handoff" not in restored and restored.count("// mine") == text.count("// mine")
    assert filled(json_settings.parse(restored)) == filled(own)


def filled(settings):
    """Without the empty containers, which only the clone that ran `init` can know were there."""
    hooks = {event: entries for event, entries in settings.get("hooks", {}).items() if entries}
    return [settings.get("own"), settings.get("mcpServers") or {}, hooks]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(["a", " ", "\n", "# b"])).map("".join))
def test_any_markdown_is_restored(text):
    block = Block("AGENTS.md", "Ours")
    added = block.add(text)
    assert added.startswith(text) and block.add(added) == added
    assert block.remove(added) == text


@pytest.mark.parametrize("options", [(), ("--no-hooks",)])
def test_init_exits_1_until_a_file_that_it_left_alone_is_put_right(repo, options):
    repo.write(CLAUDE, "{not json")
    said = repo.handoff("init", "--agents", "claude,cursor", *options, code=1).text
    assert f"not complete without {CLAUDE}" in said and (repo.path / ".cursor/hooks.json").exists()
    assert (repo.path / ".git/hooks/pre-commit").exists() == (not options)
    repo.write(CLAUDE, "{}")
    assert f"Updated {CLAUDE}" in repo.handoff("init", "--agents", "claude,cursor", *options).text


def first_release_files(repo):
    for path, text in json.loads((PROJECT / "tests/agents/first_release_files.json").read_bytes()).items():
        repo.write(path, text)


def test_what_the_first_release_wrote_is_upgraded_or_taken_out(repo, tmp_path):
    first_release_files(repo)
    assert not [line for line in set_up(repo) if line.startswith("Left")]
    fresh = Scratch.create(tmp_path / "fresh")
    set_up(fresh)
    assert tree(repo).keys() == tree(fresh).keys()
    for path, data in tree(fresh).items():
        parse = {"json": json.loads, "toml": tomllib.loads}.get(path.rpartition(".")[2], str)
        assert data is None or parse(repo.read(path)) == parse(fresh.read(path))
    take_out(repo)
    assert tree(repo) == {}
    first_release_files(repo)
    take_out(repo)
    assert tree(repo) == {}


def test_only_reading_is_allowed_and_init_says_so(repo):
    assert any("read-only" in line for line in set_up(repo))
    allowed = json.loads(repo.read(CLAUDE))["permissions"]["allow"]
    assert {"Bash(handoff status:*)", "mcp__handoff__get_handoff"} <= set(allowed)
    for word in ("write", "store", "edit", "delete", "add", "compact", "init", "graph", "handoff:"):
        assert word not in " ".join(allowed)
    assert "tools" not in json.loads(repo.read(".gemini/settings.json"))
    assert sorted(os.listdir(repo.path / ".codex")) == ["config.toml", "hooks.json"]


def test_a_file_that_git_ignores_is_reported(repo):
    repo.write(".gitignore", ".claude\n")
    said = "\n".join(set_up(repo, "claude"))
    assert f"Git ignores {CLAUDE}" in said and "ignores .mcp.json" not in said


def test_the_committed_plugin_is_what_the_table_gives(repo):
    repo.run(sys.executable, PROJECT / "scripts/build-plugin", ".")
    built = {path: data for path, data in tree(repo).items() if data}
    assert len(built) == 5 and built == {path: (PROJECT / path).read_bytes() for path in built}


@pytest.mark.parametrize(
    "command", [["prettier", "--check", "."], ["markdownlint", "--dot", "."], ["mdformat", "--check", "."]]
)
def test_formatters_and_linters_accept_every_file(repo, command):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    repo.write(CLAUDE, '{\n  "permissions": { "allow": ["Bash(ls)"] }\n}\n')
    repo.write("GEMINI.md", "# Rules\n\nBe kind.\n")
    set_up(repo)
    shutil.copytree(PROJECT / "plugin", repo.path / "plugin")
    repo.run(*command)
