"""No command may wait on a pipe."""

import os

import pytest

from git_handoff.git import process
from git_handoff.git.repo import Repo


@pytest.mark.parametrize("command", [["status"], ["resume"], ["write", "--summary", "Edited every module"]])
def test_more_warnings_than_a_pipe_holds(gated, command):
    names = [f"src/{'long' * 30}{number}.py" for number in range(400)]
    for name in names:
        gated.write(name, "one\n")
    gated.git("add", "src")
    gated.commit_unchecked()
    gated.git("config", "core.autocrlf", "true")
    for name in names:
        gated.write(name, "one\ntwo\n")
    assert len(gated.git("diff", "--numstat").stderr) > 1 << 16
    gated.handoff(*command)


def test_git_answers_before_it_has_read_everything(repo):
    paths = b"".join(b"folder/%d.py\0" % number for number in range(20_000))
    fields = list(process.fields(str(repo.path), "check-attr", "-z", "--stdin", "text", stdin=paths))
    assert len(fields) == 3 * 20_000


def test_the_object_reader_warns_without_end(gated):
    gated.git("tag", "main")
    with Repo(str(gated.path)) as repo:
        assert {repo.resolve("main") for _ in range(3000)} == {gated.rev()}


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes")
@pytest.mark.parametrize("command", [["status"], ["resume"], ["memory", "list"]])
def test_a_pipe_named_like_our_files(gated, command):
    for name in ("HANDOFF.md", "MEMORY.md"):
        os.mkfifo(gated.path / name)
    result = gated.handoff(*command, code=None)
    assert result.returncode == 0 or "is a pipe" in result.text
