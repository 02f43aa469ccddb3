"""`init` and `uninstall` with plain hooks, and with hook folders that are not ours."""

import os
import re
import shutil
import tomllib

import pytest
from pre_commit.parse_shebang import parse_filename

from git_handoff.settings import Settings
from support import SCRIPTS, STAGES, Scratch


def hook(repo, path, body):
    repo.write(path, f"#!/bin/sh\n{body}\n").chmod(0o755)


def test_earlier_hooks_keep_running_and_come_back(repo):
    for stage in STAGES:
        hook(repo, f".git/hooks/{stage}", 'echo "${0##*/} $# $(cat)" >>../ran; [ ! -e ../fail ]')
    before = {file.name: file.read_bytes() for file in (repo.path / ".git/hooks").iterdir()}
    repo.handoff("init")
    repo.handoff("init")
    repo.assert_gated()
    ran = repo.read("../ran")
    assert all(
        line in ran for line in ("pre-commit 0", "commit-msg 1", "prepare-commit-msg 2", "pre-push 2 HEAD ")
    )
    repo.write("../fail", "")
    repo.commit("Stopped by the earlier hook", "--allow-empty", code=1)
    repo.handoff("uninstall")
    assert {file.name: file.read_bytes() for file in (repo.path / ".git/hooks").iterdir()} == before
    assert repo.notes() and not (repo.path / ".handoff.toml").exists()
    assert "Nothing was installed" in repo.handoff("uninstall").text


def test_init_asks_for_a_first_note_only_where_there_is_none(repo):
    assert "Write a note with" in repo.handoff("init", "--layout", "file").text
    repo.handoff("uninstall")
    repo.stage("docs/HANDOFF.md", "# Handoff\n\nThe parser reads dates now.\n\n## Next\n\n- Add time zones\n")
    repo.commit("Start")
    said = repo.handoff("init").text
    assert "To commit, a line is enough" in said and "handoff write" not in said and "first note" not in said
    repo.work()
    repo.commit("Add the app\n\nNext: add its tests")


def test_init_in_a_linked_worktree(repo, tmp_path):
    repo.commit("Start", "--allow-empty")
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Scratch(tmp_path / "linked")
    linked.handoff("init")
    linked.assert_gated()


def test_a_bare_path_is_enough_and_a_missing_program_is_explained(gated, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    bare = {"PATH": str(tmp_path / "bin")}
    gated.work()
    assert "stale" in gated.commit(code=1, env=bare).text
    script = gated.read(".git/hooks/handoff.sh").replace("\npython=", "\npython=/gone")
    gated.write(".git/hooks/handoff.sh", script)
    assert "handoff init" in gated.commit(code=1, env=bare).text
    gated.commit("The way out", "--no-verify", env=bare)


def test_the_repositorys_own_modules_are_not_imported(gated):
    gated.stage("subprocess.py", "raise SystemExit('shadowed')\n")
    gated.commit()


def test_a_committed_hook_folder_gets_scripts_or_the_lines_to_add(repo):
    repo.git("config", "core.hooksPath", ".githooks")
    hook(repo, ".githooks/pre-commit", "echo mine")
    asked = repo.handoff("init", code=1).stdout.split("\n")
    line = asked[
        next(number for number, text in enumerate(asked) if "Add to .githooks/pre-commit" in text) + 1
    ]
    hook(repo, ".githooks/pre-commit", f"echo mine\n{line}")
    repo.handoff("init")
    repo.assert_gated()
    hook(repo, ".githooks/pre-push", 'handoff hook pre-push "$@"')
    assert "Remove the `handoff hook` line from .githooks/pre-push" in repo.handoff("uninstall").text
    assert repo.read(".githooks/pre-commit") == "#!/bin/sh\necho mine\n"
    assert sorted(os.listdir(repo.path / ".githooks")) == ["pre-commit", "pre-push"]


def test_a_folder_that_all_repositories_share_is_left_alone(repo, home):
    (home / "hooks").mkdir()
    repo.git("config", "--global", "core.hooksPath", home / "hooks")
    said = repo.handoff("init", code=1).stdout
    assert os.listdir(home / "hooks") == []
    repo.run("sh", "-c", said.partition("of its own instead: ")[2].split("\n")[0])
    repo.assert_gated()


def test_settings_and_layout(repo):
    repo.write(".handoff.toml", "# Ours\r\nallowance = 3\r\n")
    repo.handoff("init", "--no-hooks", "--layout", "file")
    assert (repo.path / ".handoff.toml").read_bytes() == b'layout = "file"\r\n# Ours\r\nallowance = 3\r\n'
    assert not any(repo.json("status")["hooks"].values())
    assert "Kept .handoff.toml" in repo.handoff("uninstall").text


def test_settings_in_pyproject_are_edited_there(repo):
    text = "[project]\nname = 'shop'  # ours\n\n[tool.handoff]\nallowance = 3\n"
    repo.write("pyproject.toml", text)
    repo.handoff("init", "--no-hooks", "--layout", "log")
    assert repo.read("pyproject.toml") == text + 'layout = "log"\n'


def test_the_starting_file_shows_every_setting(repo):
    repo.handoff("init", "--no-hooks")
    shown = re.findall(r"(?m)^# (\w+ = .*|\[rules\])$", repo.read(".handoff.toml"))
    assert set(tomllib.loads("\n".join(shown))) == set(Settings._fields) - {"source"}


def test_handoffs_that_are_there_become_paths(repo):
    repo.stage("docs/HANDOFF.md", "# Handoff\n\n## Done\n\n- The parser\n\n## Next steps\n\n- The lexer\n")
    assert "docs/HANDOFF.md" in repo.handoff("init").text
    assert tomllib.loads(repo.read(".handoff.toml")) == {"paths": ["docs/HANDOFF.md"]}
    assert "Removed .handoff.toml" in repo.handoff("uninstall").text
    repo.stage(".handoff.toml", "paths = []\n")
    repo.handoff("init")
    assert repo.read(".handoff.toml") == "paths = []\n"


def test_files_that_git_ignores_are_reported(repo):
    repo.write(".git/info/exclude", ".*\n")
    said = repo.handoff("init", "--ci", "github", "--agents", "claude").text
    for path in (".github/workflows/handoff.yml", ".claude/settings.json"):
        assert f"Git ignores {path}" in said
    assert "Staged .handoff.toml, although git ignores it" in said


@pytest.mark.parametrize("name", ["pre-commit", "commit-msg", "handoff.sh"])
def test_lines_added_to_our_scripts_are_never_lost(gated, name):
    first, rest = gated.read(f".git/hooks/{name}").split("\n", 1)
    gated.write(f".git/hooks/{name}", f"{first}\necho mine >>../ran || exit 1\n{rest}")
    for command in ("init", "uninstall"):
        gated.handoff(command)
        assert any("echo mine" in file.read_text() for file in (gated.path / ".git/hooks").iterdir())
    gated.work()
    gated.commit()
    if name != "handoff.sh":
        assert gated.read("../ran") == "mine\n"


def test_a_teammate_without_the_program_is_told_and_let_through(repo):
    repo.git("config", "core.hooksPath", ".githooks")
    repo.git("config", "core.fileMode", "false")
    repo.handoff("init")
    assert repo.git("ls-files", "--stage", ".githooks").stdout.count("100755") == len(STAGES)
    assert all(str(SCRIPTS.parent) not in repo.read(f".githooks/{stage}") for stage in STAGES)
    repo.add_remote()
    repo.work()
    without = {"PATH": os.path.dirname(shutil.which("git"))}
    assert repo.commit(env=without).text.count("install git-handoff") == 1
    assert "install git-handoff" in repo.git("push", "origin", "main", env=without).text
    assert "The gate is on" not in repo.handoff("init", env=without, code=1).text


def test_a_shell_that_turns_hooks_off_is_explained(repo):
    gemini = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": ""}
    said = repo.handoff("init", env=gemini).text
    assert "turns git's hooks off" in said and "The gate is on" not in said
    assert sorted(os.listdir(repo.path)) == [".git", ".handoff.toml"]
    status = repo.handoff("status", env=gemini).text
    assert "handoff init --agents gemini" in status and "help: handoff init" not in status
    repo.assert_gated()


def test_jujutsu_is_said_to_run_no_hooks(repo):
    (repo.path / ".jj").mkdir()
    said = repo.handoff("init").text
    assert "Jujutsu runs no git hooks" in said and "The gate is on" not in said


def test_a_legacy_hook_starts_as_pre_commit_does_it_on_windows(repo):
    """There it looks the interpreter up on PATH itself, and ends the hook's path with a backslash."""
    repo.handoff("init", "--pre-commit")
    legacy = repo.path / ".git/hooks/pre-push.legacy"
    assert parse_filename(str(legacy)) == ("sh",)
    repo.run("sh", "-c", legacy.read_text(), f"{legacy.parent}\\pre-push.legacy", "origin", "url")


def test_a_git_that_is_too_old_is_named_before_anything_changes(repo):
    real = shutil.which("git")
    hook(repo, "../bin/git", f'[ "$1" != version ] || exec echo git version 2.25.1\nexec {real} "$@"')
    old = {"PATH": f"{repo.path.parent / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    assert "2.34" in repo.handoff("init", env=old, code=2).text
    assert os.listdir(repo.path) == [".git"]


def test_a_line_added_for_the_first_release_is_renewed_and_names_the_committed_wheel(repo):
    repo.git("config", "core.hooksPath", ".githooks")
    hook(repo, ".githooks/pre-commit", 'handoff hook pre-commit "$@" || exit\necho theirs ran')
    repo.handoff("init", "--ci", "github")
    told = repo.commit(env={"PATH": os.path.dirname(shutil.which("git"))}).text
    assert "pipx install .handoff/git_handoff-*.whl" in told and "theirs ran" in told


def test_lefthook_settings_repeat_no_key_that_is_there(repo):
    repo.write("lefthook.yml", "pre-commit:\n  parallel: true\npre-push:\n  scripts: {}\n")
    told = repo.handoff("init", code=1).stdout
    assert re.findall(r"(?m)^([a-z-]+):$", told) == ["prepare-commit-msg", "commit-msg"]
    assert "under `pre-commit:`" in told and "under the `scripts:` of `pre-push:`" in told
