"""`init` and `uninstall` with plain hooks, and with hook folders that are not ours."""

import os
import shutil

import pytest

from support import STAGES, Scratch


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
    assert "Remove the `handoff hook` line" in repo.handoff("uninstall").text
    assert os.listdir(repo.path / ".githooks") == ["pre-commit"]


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


@pytest.mark.skipif(not shutil.which("husky"), reason="needs husky")
def test_real_husky(repo):
    repo.run("husky")
    repo.handoff("init")
    repo.assert_gated()
    assert set(repo.json("status")["hooks"].values()) == {"husky"}


@pytest.mark.skipif(not shutil.which("lefthook"), reason="needs lefthook")
def test_real_lefthook(repo):
    repo.write("lefthook.yml", "# Ours\n")
    settings = repo.handoff("init", code=1).stdout.split("\n\n")[1]
    repo.write("lefthook.yml", settings + "\n")
    repo.run("lefthook", "install")
    repo.handoff("init")
    repo.assert_gated()
