"""What every command owes a stranger: help, version, completion, and colour only where it is wanted."""

import os
import subprocess
import sys

import click
import pytest

from git_handoff import __version__
from git_handoff.cli.main import cli
from support import SCRIPTS, Scratch, made_up_key


def commands(group=cli):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield name, command
        if isinstance(command, click.Group):
            yield from ((f"{name} {inner}", found) for inner, found in commands(command))


@pytest.mark.parametrize(("name", "command"), list(commands()))
def test_each_help_has_an_example_of_that_command(name, command):
    example = command.get_help(click.Context(command)).partition("Example")[2].partition("\n\n")[0]
    assert f"handoff {name}" in example


def test_the_version_under_both_names(repo):
    assert repo.handoff("--version").stdout == f"handoff, version {__version__}\n"
    assert repo.git("handoff", "--version").stdout == f"handoff, version {__version__}\n"


@pytest.mark.parametrize(("typed", "offered"), [("res", "resume"), ("write --dead", "--dead-end")])
def test_shell_completion(repo, typed, offered):
    asking = {"COMP_WORDS": f"handoff {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert repo.handoff(env=asking | {"_HANDOFF_COMPLETE": "bash_complete"}).stdout == f"plain,{offered}\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_colour_only_on_a_terminal_that_wants_it(repo):
    def on_a_terminal(**variables):
        ours, theirs = os.openpty()
        subprocess.run(
            [SCRIPTS / "handoff", "check"], cwd=repo.path, stdout=theirs, env=os.environ | variables
        )
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            return terminal.read(4000).decode()

    repo.work()
    assert "\x1b[" in on_a_terminal()
    for shown in (on_a_terminal(NO_COLOR="1"), repo.handoff("check", code=1).text):
        assert "handoff: missing:" in shown and "\x1b" not in shown


def test_outside_a_repository(tmp_path):
    outside = Scratch(tmp_path).handoff(
        "status", code=2, env={"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)}
    )
    assert "not in a git repository" in outside.text


@pytest.mark.parametrize(
    "before", [("verify", "--base"), ("memory", "add"), ("memory", "show"), ("status",), ()]
)
def test_a_token_typed_in_the_wrong_place_is_not_printed(gated, before):
    assert made_up_key() not in gated.handoff(*before, made_up_key(), code=2).text
