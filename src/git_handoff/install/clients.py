"""What differs between coding agents: where each keeps its settings, and what it calls things.

`init --agents`, the plugin and the hooks themselves all read this one table.
"""

from collections.abc import Mapping
from typing import NamedTuple

# The events of `handoff agent-hook`.
SESSION_START = "session-start"
SUBAGENT_START = "subagent-start"
PROMPT = "prompt"
BEFORE_SHELL = "before-shell"
AFTER_TOOL = "after-tool"
COMPACT = "compact"
STOP = "stop"
EVENTS = (SESSION_START, SUBAGENT_START, PROMPT, BEFORE_SHELL, AFTER_TOOL, COMPACT, STOP)

PLUGIN = "plugin"  # stands for the client in the plugin's hooks, which several clients run
SERVER_NAME = "handoff"

# Not `search`, which can download a model, and not `graph` or `verify`, which can write files.
READ_ONLY_COMMANDS = ("status", "resume", "why", "log", "check", "board", "pr", "memory list", "memory show")
READ_ONLY_TOOLS = (
    "get_handoff",
    "prepare_for_new_conversation",
    "search_memories",
    "list_memories",
    "read_memory",
)

_TIMEOUT_SECONDS = 30


class Hook(NamedTuple):
    name: str  # the client's name for the event
    matcher: str = ""


class Client(NamedTuple):
    hooks_file: str
    hooks: Mapping[str, Hook]  # by event; empty where the hooks file is a script
    handler: Mapping[str, object]  # what a hook handler holds beside its command
    mcp_file: str
    mcp_key: str = "mcpServers"
    mcp_server: Mapping[str, object] = {"type": "stdio", "command": "handoff", "args": ["mcp"]}
    nested: bool = True  # handlers sit in groups; otherwise directly under the event, in a versioned file
    allowed: tuple[str, ...] = ()  # for `permissions.allow` in the hooks file
    takes_comments: bool = False  # in its JSON settings
    skills_dir: str = ".agents/skills"
    pointer_file: str = ""  # instructions that must import AGENTS.md for the client to be sure to see it
    context_key: str = ""  # the top-level key for context; empty where it goes in hookSpecificOutput
    follow_up_key: str = ""  # the key that keeps the agent working; empty where a "block" decision does
    advice: str = ""  # what `init` tells the user about this client


CLIENTS = {
    "claude": Client(
        hooks_file=".claude/settings.json",
        hooks={
            SESSION_START: Hook("SessionStart"),
            SUBAGENT_START: Hook("SubagentStart"),
            PROMPT: Hook("UserPromptSubmit"),
            AFTER_TOOL: Hook("PostToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit|Bash"),
            COMPACT: Hook("PreCompact"),
            STOP: Hook("Stop"),
        },
        handler={"type": "command", "timeout": _TIMEOUT_SECONDS},
        mcp_file=".mcp.json",
        allowed=(
            *(f"Bash(handoff {command}:*)" for command in READ_ONLY_COMMANDS),
            *(f"mcp__{SERVER_NAME}__{tool}" for tool in READ_ONLY_TOOLS),
        ),
        skills_dir=".claude/skills",
        pointer_file=".claude/rules/handoff.md",  # from CLAUDE.md, Copilot would load AGENTS.md a second time
        advice="Claude Code is now allowed to use our read-only tools and commands without asking: handoff "
        + ", ".join(READ_ONLY_COMMANDS),
    ),
    # Nothing is allowed here, since a command that a Codex rule allows runs outside the sandbox.
    "codex": Client(
        hooks_file=".codex/hooks.json",
        hooks={
            SESSION_START: Hook("SessionStart"),
            PROMPT: Hook("UserPromptSubmit"),
            AFTER_TOOL: Hook("PostToolUse", "Bash|apply_patch"),
            STOP: Hook("Stop"),
        },
        handler={"type": "command", "timeout": _TIMEOUT_SECONDS},
        mcp_file=".codex/config.toml",
        mcp_key="mcp_servers",
        mcp_server={"command": "handoff", "args": ["mcp"]},
        advice="Codex skips new hooks until you approve them with /hooks",
    ),
    # Nor here: one shell command in `tools.allowed` makes Gemini deny all the others.
    "gemini": Client(
        hooks_file=".gemini/settings.json",
        hooks={
            SESSION_START: Hook("SessionStart"),
            PROMPT: Hook("BeforeAgent"),
            BEFORE_SHELL: Hook("BeforeTool", "run_shell_command"),
            AFTER_TOOL: Hook("AfterTool", "read_file|replace|write_file|run_shell_command"),
            COMPACT: Hook("PreCompress", "manual"),  # "auto" fires before every call to the model
            STOP: Hook("AfterAgent"),
        },
        handler={"type": "command", "timeout": _TIMEOUT_SECONDS * 1000},
        mcp_file=".gemini/settings.json",
        mcp_server={"command": "handoff", "args": ["mcp"]},
        takes_comments=True,
        pointer_file="GEMINI.md",
        advice="Gemini turns git's hooks off in its shell, so its own hooks now deny a stale or leaking push "
        "and report a commit that git would have refused",
    ),
    "cursor": Client(
        hooks_file=".cursor/hooks.json",
        hooks={SESSION_START: Hook("sessionStart"), AFTER_TOOL: Hook("postToolUse"), STOP: Hook("stop")},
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
        hooks={
            SESSION_START: Hook("sessionStart"),
            PROMPT: Hook("userPromptSubmitted"),
            AFTER_TOOL: Hook("postToolUse"),
            COMPACT: Hook("preCompact"),
            STOP: Hook("agentStop"),
        },
        handler={"type": "command", "timeoutSec": _TIMEOUT_SECONDS},
        nested=False,
        mcp_file=".mcp.json",
        context_key="additionalContext",
    ),
    "opencode": Client(
        hooks_file=".opencode/plugins/git-handoff.js",
        hooks={},
        handler={},
        mcp_file="opencode.json",
        mcp_key="mcp",
        mcp_server={"type": "local", "command": ["handoff", "mcp"]},
        takes_comments=True,
        context_key="context",
        follow_up_key="request",
    ),
}


def hook_call(client: str, event: str) -> str:
    """The program is found on PATH, because the file that names it is committed and shared."""
    return f"handoff agent-hook {client} {event}"


def hook_entry(client: Client, name: str, event: str) -> dict[str, object]:
    """What goes in a client's list of hooks for one event."""
    # Gemini takes a shell's "not found" for a refusal, so a missing program must still answer.
    handler = {**client.handler, "command": hook_call(name, event) + " || echo '{}'"}
    if not client.nested:
        return handler
    if matcher := client.hooks[event].matcher:
        return {"matcher": matcher, "hooks": [handler]}
    return {"hooks": [handler]}
