"""What differs between coding agents: where each keeps its settings, and what it calls things."""

from collections.abc import Mapping
from typing import NamedTuple

SESSION_START, STOP = "session-start", "stop"
EVENTS = (SESSION_START, STOP)

_TIMEOUT_SECONDS = 30


class Client(NamedTuple):
    hooks_file: str
    events: Mapping[str, str]  # the client's name for each of EVENTS
    handler: Mapping[str, object]  # what a hook handler holds beside its command
    mcp_file: str
    nested: bool = True  # handlers sit in groups; otherwise directly under the event, in a versioned file
    mcp_server: Mapping[str, object] = {"type": "stdio", "command": "handoff", "args": ["mcp"]}
    skills_dir: str = ".agents/skills"
    pointer_file: str = ""  # instructions that must import AGENTS.md for the client to see it
    context_key: str = ""  # the top-level key for the brief; empty where it goes in hookSpecificOutput
    follow_up_key: str = ""  # the key that keeps the agent working; empty where a "block" decision does
    next_step: str = ""  # what the user must still do in the client


CLIENTS = {
    "claude": Client(
        hooks_file=".claude/settings.json",
        events={SESSION_START: "SessionStart", STOP: "Stop"},
        handler={"type": "command", "timeout": _TIMEOUT_SECONDS},
        mcp_file=".mcp.json",
        skills_dir=".claude/skills",
        pointer_file="CLAUDE.md",
    ),
    "codex": Client(
        hooks_file=".codex/hooks.json",
        events={SESSION_START: "SessionStart", STOP: "Stop"},
        handler={"type": "command", "timeout": _TIMEOUT_SECONDS},
        mcp_file=".codex/config.toml",
        mcp_server={"command": "handoff", "args": ["mcp"]},
        next_step="Codex skips new hooks until you approve them with /hooks",
    ),
    "gemini": Client(
        hooks_file=".gemini/settings.json",
        events={SESSION_START: "SessionStart", STOP: "AfterAgent"},
        handler={"type": "command", "timeout": _TIMEOUT_SECONDS * 1000},
        mcp_file=".gemini/settings.json",
        mcp_server={"command": "handoff", "args": ["mcp"]},
        pointer_file="GEMINI.md",
    ),
    "cursor": Client(
        hooks_file=".cursor/hooks.json",
        events={SESSION_START: "sessionStart", STOP: "stop"},
        handler={"timeout": _TIMEOUT_SECONDS},
        nested=False,
        mcp_file=".cursor/mcp.json",
        # Cursor does not promise to start a server inside the project.
        mcp_server={"type": "stdio", "command": "handoff", "args": ["mcp", "--repo", "${workspaceFolder}"]},
        context_key="additional_context",
        follow_up_key="followup_message",
    ),
    "copilot": Client(
        hooks_file=".github/hooks/git-handoff.json",
        events={SESSION_START: "sessionStart", STOP: "agentStop"},
        handler={"type": "command", "timeoutSec": _TIMEOUT_SECONDS},
        nested=False,
        mcp_file=".mcp.json",
        context_key="additionalContext",
    ),
}


def hook_call(client: str, event: str) -> str:
    """The program is found on PATH, because the file that names it is committed and shared."""
    return f"handoff agent-hook {client} {event}"


def hook_command(client: str, event: str) -> str:
    """Gemini takes a shell's "not found" for a refusal, so a missing program must still answer."""
    return hook_call(client, event) + " || echo '{}'"
