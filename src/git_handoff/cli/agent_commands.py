"""`handoff mcp`, and `handoff agent-hook` for its help. Real hook calls branch off before click loads."""

import os

import click

from git_handoff.errors import HandoffError, install_command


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
