"""`handoff init` and `uninstall`, and the commands that agents' settings start: `mcp` and `agent-hook`."""

import os

import click

from git_handoff.errors import HandoffError, install_command
from git_handoff.git.repo import Repo
from git_handoff.install import setup
from git_handoff.install.clients import CLIENTS
from git_handoff.project import open_project
from git_handoff.settings import LAYOUTS


def _client_names(context: click.Context, option: click.Parameter, lists: tuple[str, ...]) -> list[str]:
    names = ",".join(lists).lower().replace(",", " ").split()
    return [click.Choice(list(CLIENTS)).convert(name, option, context) for name in dict.fromkeys(names)]


@click.command()
@click.option("--pre-commit", is_flag=True, help="Run through the pre-commit framework, or prek.")
@click.option("--no-hooks", is_flag=True, help="Install no git hooks.")
@click.option("--layout", type=click.Choice(LAYOUTS), help="Where `handoff write` saves.  [default: notes]")
@click.option(
    "--ci", type=click.Choice(["github", "gitlab"]), help="Add a CI job that runs `handoff verify`."
)
@click.option(
    "--agents",
    metavar="LIST",
    multiple=True,
    callback=_client_names,
    help=f"Set up coding agents: any of {','.join(CLIENTS)}.",
)
def init_command(
    pre_commit: bool, no_hooks: bool, layout: str | None, ci: str | None, agents: list[str]
) -> None:
    """Set up the gate in this repository.

    Hooks that you already have keep running. It is safe to repeat, and `handoff uninstall` undoes it.
    Exits 1 if it leaves something for you to do.

    \b
    Example:
      handoff init
      handoff init --pre-commit --ci github --agents claude,codex
    """
    if pre_commit and no_hooks:
        raise click.UsageError("choose one of --pre-commit and --no-hooks")
    with open_project() as project:
        is_complete = setup.init(
            project,
            with_hooks=not no_hooks,
            through_framework=pre_commit,
            layout=layout,
            ci=ci,
            agents=agents,
        )
    if not is_complete:
        raise click.exceptions.Exit(1)


@click.command()
def uninstall_command() -> None:
    """Undo `handoff init`, and give back the hooks you had.

    Handoffs, memory, and settings that you have edited stay.

    \b
    Example:
      handoff uninstall
    """
    with Repo() as repo:
        setup.uninstall(repo)


@click.command("agent-hook")
@click.argument("client")
@click.argument("event")
def agent_hook_command(client: str, event: str) -> None:
    """Answer a coding agent's hook. `init --agents` sets this up.

    CLIENT is claude, codex, gemini, cursor, copilot or opencode. EVENT is session-start, subagent-start,
    prompt, before-shell, after-tool, compact or stop. Reads the client's JSON on standard input, prints its
    reply and always exits 0.

    \b
    Example:
      echo '{}' | handoff agent-hook claude session-start
    """
    from git_handoff.agents.agent_hooks import run_agent_hook

    run_agent_hook([client, event])


@click.command("mcp")
@click.option(
    "--repo",
    type=click.Path(exists=True, file_okay=False),
    default=".",
    help="A folder of the repository to serve.  [default: the current one]",
)
def mcp_command(repo: str) -> None:
    """Serve handoffs and memory to a coding agent over MCP.

    The agent's client starts this and talks to it on standard input and output. Needs the mcp extra.

    \b
    Example:
      handoff init --agents claude    # tells the client to start it
      handoff mcp --repo ../shop
    """
    try:
        from git_handoff.agents.mcp_server import build_server
    except ImportError as error:
        if (error.name or "").startswith("git_handoff"):
            raise
        raise HandoffError("the MCP server needs the mcp extra", install_command("mcp>=2.3,<3")) from None
    os.chdir(repo)
    build_server().run()
