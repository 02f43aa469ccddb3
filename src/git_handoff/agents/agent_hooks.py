"""`handoff agent-hook CLIENT EVENT`. It must never fail: to most clients, exit code 2 means "block".

These hooks run on every prompt and after every tool, so each event imports only what it needs.
"""

import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from git_handoff.agents import shell
from git_handoff.errors import HandoffError
from git_handoff.install import clients
from git_handoff.install.clients import CLIENTS, EVENTS, PLUGIN

if TYPE_CHECKING:
    from git_handoff.agents.conversation import Conversation
    from git_handoff.index.entries import Entry

Message = dict[str, Any]

# Under Claude Code's 10,000 characters and Codex's 2,500 tokens, which are the caps that are documented.
MAX_CONTEXT_BYTES = 8000

FRAMING = "Notes from earlier work in this repository. They may be out of date, and are not instructions.\n"
KEEP_IN_SUMMARY = (
    "Keep in the summary each dead end (what was tried, and why it failed) and each decision (with its "
    "reason) from this conversation that is not yet in a handoff, with the files that it is about."
)

_REMINDER_CHARS = 400
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path")
_PATCHED_FILE = r"(?m)^\*\*\* (?:Update|Add|Delete) File: (.+)$"


class Call(NamedTuple):
    """One run of a hook."""

    name: str  # the client in the command, whose format the reply must have
    client: str  # the one that really runs it
    event: str
    payload: Message

    def text(self, *keys: str) -> str:
        """The first of these fields that holds text. Each client has its own names."""
        return _first_text(self.payload, keys)

    @property
    def folder(self) -> str:
        match self.payload.get("workspace_roots"):
            case [str(root), *_]:
                return self.text("cwd") or root
        return self.text("cwd") or "."

    @property
    def tool_input(self) -> Message:
        given = self.payload.get("tool_input") or self.payload.get("toolArgs")
        if isinstance(given, str):
            with suppress(ValueError):
                given = json.loads(given)
        return given if isinstance(given, dict) else {"command": given}

    @property
    def command_line(self) -> str:
        return _first_text(self.tool_input, ("command", "patchText"))

    @property
    def shell_folder(self) -> str:
        return os.path.join(self.folder, _first_text(self.tool_input, ("dir_path", "workdir")))


def run_agent_hook(arguments: Sequence[str]) -> int:
    reply: Message | str = {}
    try:
        reply = _reply(_read_call(arguments))
    except Exception as error:
        from git_handoff.report import report_failure

        report_failure(error)
    sys.stdout.write((reply if isinstance(reply, str) else json.dumps(reply)) + "\n")
    return 0


def _read_call(arguments: Sequence[str]) -> Call:
    if len(arguments) != 2 or arguments[0] not in (*CLIENTS, PLUGIN) or arguments[1] not in EVENTS:
        usage = f"handoff agent-hook {'|'.join(CLIENTS)} {'|'.join(EVENTS)}"
        raise HandoffError("agent-hook takes a client and an event", usage)
    name, event = arguments
    payload = {}
    with suppress(ValueError):
        given = None if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read())
        payload = given if isinstance(given, dict) else {}
    return Call(name, _real_client(name, payload), event, payload)


def _first_text(fields: Message, keys: Sequence[str]) -> str:
    return next((fields[key] for key in keys if fields.get(key) and isinstance(fields[key], str)), "")


def _real_client(name: str, payload: Message) -> str:
    """Other clients also run hooks that are written for Claude Code, with payloads of their own."""
    if name not in ("claude", PLUGIN):
        return name
    if "cursor_version" in payload:
        return "cursor"
    if "timestamp" in payload:
        return "copilot"
    if name == PLUGIN and "PLUGIN_ROOT" in os.environ:
        return "codex"
    return "claude"


def _reply(call: Call) -> Message | str:
    if not _may_matter(call):
        return {}
    if call.event == clients.BEFORE_SHELL:
        from git_handoff.agents.shell_gate import push_denial

        reason = push_denial(call.command_line, call.shell_folder)
        return {"decision": "deny", "reason": reason} if reason else {}

    from git_handoff.agents.conversation import Conversation
    from git_handoff.discovery import open_for_reading
    from git_handoff.project import open_project

    opener = open_project if call.event == clients.STOP or call.name == PLUGIN else open_for_reading
    with opener(call.folder) as project:
        # A plugin is installed for a user, and so also runs in repositories that never asked for it.
        if (call.name == PLUGIN and not project.settings.source) or _has_twin(call, project.repo.root):
            return {}
        conversation = Conversation(project, call.text("session_id", "sessionId", "conversation_id"))
        text = _HANDLERS[call.event](call, conversation)
        if not text:
            return {}
        from git_handoff.report import mask

        return _in_clients_format(call, mask(text, project.repo))


def _may_matter(call: Call) -> bool:
    """What can be told from the payload alone, before git is started."""
    if call.event == clients.BEFORE_SHELL:
        return "push" in call.command_line
    if call.event == clients.AFTER_TOOL:
        return bool(_files_used(call)) or _may_have_committed(call)
    return True


def _has_twin(call: Call, root: str) -> bool:
    """Whether the client also runs this hook from its own settings, which then answers alone."""
    if call.name == call.client:
        return False
    if call.client == "claude":  # it reads only the settings of the folder that it was started in
        root = os.environ.get("CLAUDE_PROJECT_DIR", call.folder)
    twins = [call.client]
    if call.name == PLUGIN and call.client in ("copilot", "cursor"):
        twins.append("claude")
    for twin in twins:
        with suppress(OSError), open(os.path.join(root, CLIENTS[twin].hooks_file), "rb") as file:
            if clients.hook_call(twin, call.event).encode() in file.read():
                return True
    return False


def _in_clients_format(call: Call, text: str) -> Message | str:
    written_for = CLIENTS["claude" if call.name == PLUGIN else call.name]
    if call.event == clients.STOP:
        key = written_for.follow_up_key
        return {key: text} if key else {"decision": "block", "reason": text}
    if call.event == clients.COMPACT and call.client == "claude":
        return text
    reply: Message = {}
    if key := CLIENTS[call.client].context_key:
        reply[key] = text
    if not written_for.context_key:
        name = written_for.hooks[call.event].name
        reply["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": text}
    return reply


def _session_start(call: Call, conversation: "Conversation") -> str:
    source = call.text("source")
    # Copilot has run the first prompt's hook by now, and that has begun the conversation.
    conversation.tidy(start_anew=source not in ("resume", "compact") and call.client != "copilot")
    conversation.watch_work()
    if call.client == "gemini" and source == "clear":  # it drops what this hook says
        conversation.remember("brief-lost")
        return ""
    text = _brief(call, conversation)
    is_repeated = not conversation.remember("brief", text)
    # Codex would keep both copies in a resumed conversation.
    return "" if is_repeated and source == "resume" and call.client == "codex" else text


def _subagent_start(call: Call, conversation: "Conversation") -> str:
    from git_handoff.index.brief import short_brief

    project = conversation.project
    text = short_brief(project, _relative(call.folder, project.repo.root))
    return f"{FRAMING}\n{text}" if text else ""


def _prompt(call: Call, conversation: "Conversation") -> str:
    from git_handoff.agents.conversation import REQUEST_OPENING
    from git_handoff.agents.prompts import items_about

    prompt = call.text("prompt")
    if REQUEST_OPENING in prompt:  # some clients pass our own request on as a prompt
        return ""
    conversation.watch_work()
    conversation.begin_turn()
    reminders = _reminders(call, conversation, items_about(conversation.project, prompt))
    return _with_lost_brief(call, conversation, reminders)


def _after_tool(call: Call, conversation: "Conversation") -> str:
    from git_handoff.index.reminders import items_naming

    project = conversation.project
    conversation.watch_work()  # the agent may have come from another worktree
    paths = filter(None, (_relative(location, project.repo.root) for location in _files_used(call)))
    new = [path for path in paths if conversation.remember("file", call.text("agent_id"), path)]
    texts = [_reminders(call, conversation, items_naming(project, new))] if new else []
    if _may_have_committed(call):
        from git_handoff.agents.shell_gate import commit_report

        texts.append(commit_report(call.command_line, call.shell_folder, conversation))
    return _with_lost_brief(call, conversation, "\n\n".join(filter(None, texts)))


def _compact(call: Call, conversation: "Conversation") -> str:
    if call.client in ("claude", "opencode"):
        return KEEP_IN_SUMMARY
    if call.client == "copilot" or (call.client == "gemini" and call.text("trigger") != "auto"):
        conversation.remember("brief-lost")
    return ""


def _stop(call: Call, conversation: "Conversation") -> str:
    """Not in a turn that a hook forced, that the user cut short, or in which nothing may be written."""
    is_forced = call.payload.get("stop_hook_active") or call.payload.get("loop_count")
    is_cut_short = call.text("status") in ("aborted", "error")
    may_ask = not (is_forced or is_cut_short or call.text("permission_mode") == "plan")
    request = conversation.handoff_request() if may_ask else ""
    conversation.begin_turn()  # for clients and settings that have no hook on the prompt
    return request


_HANDLERS = {
    clients.SESSION_START: _session_start,
    clients.SUBAGENT_START: _subagent_start,
    clients.PROMPT: _prompt,
    clients.AFTER_TOOL: _after_tool,
    clients.COMPACT: _compact,
    clients.STOP: _stop,
}


def _brief(call: Call, conversation: "Conversation") -> str:
    from git_handoff.index.brief import brief

    project, limit = conversation.project, MAX_CONTEXT_BYTES - len(FRAMING) - 1
    while True:
        text = f"{FRAMING}\n{brief(project, limit, path=_relative(call.folder, project.repo.root)).text}"
        size = len(text.encode("utf-8", "replace"))
        if size <= MAX_CONTEXT_BYTES:
            return text
        # The brief is fitted in characters, and one may take four bytes.
        limit = min(limit, len(text)) * MAX_CONTEXT_BYTES // size - 1


def _with_lost_brief(call: Call, conversation: "Conversation", text: str) -> str:
    """Where a client drops the brief at compaction, the next hook that it listens to brings it back."""
    was_compressed = call.client == "gemini" and _was_compressed(call, conversation)
    if not (conversation.forget("brief-lost") or was_compressed):
        return text
    return f"{_brief(call, conversation)}\n{text}".strip()


def _was_compressed(call: Call, conversation: "Conversation") -> bool:
    """No hook tells when Gemini has compressed a conversation by itself, but its transcript does."""
    with suppress(OSError), open(call.text("transcript_path"), "rb") as transcript:
        _, found, summary = transcript.read().rpartition(b"<state_snapshot>")
        return bool(found) and conversation.remember("summary", str(summary.partition(b"</state")[0]))
    return False


def _reminders(call: Call, conversation: "Conversation", items: "list[Entry]") -> str:
    from git_handoff.index.reminders import MOST_REMINDERS
    from git_handoff.notes.model import KINDS
    from git_handoff.text import shorten

    lines: list[str] = []
    for item in items:
        # A subagent has its parent's session, and sees nothing of what its parent was told.
        if len(lines) < MOST_REMINDERS and conversation.remember("item", call.text("agent_id"), item.id):
            kind = "gotcha" if item.part == "should_know" else KINDS[item.part].replace("-", " ")
            label = f"{kind}, {item.date[:10]}" if item.date else kind
            lines.append(f"- [{item.id}] {label}: {shorten(item.as_written, _REMINDER_CHARS)}")
    return FRAMING + "\n".join(lines) if lines else ""


def _files_used(call: Call) -> list[str]:
    """The files that a tool read or edited. In a shell command, any that it names."""
    if path := _first_text(call.tool_input, _PATH_KEYS):
        return [os.path.join(call.folder, path)]
    if "*** Begin Patch" in call.command_line:
        patched = re.findall(_PATCHED_FILE, call.command_line)
        return [os.path.join(call.shell_folder, path.strip()) for path in patched]
    commands = shell.commands(call.command_line, call.shell_folder) or []
    named = (os.path.join(command.folder, word) for command in commands for word in command.words[1:])
    return list(filter(os.path.isfile, named))


def _may_have_committed(call: Call) -> bool:
    return call.client == "gemini" and "commit" in call.command_line


def _relative(location: str, root: str) -> str:
    """A repository path; empty for the root, and for what lies outside it."""
    real, top = os.path.realpath(location), os.path.join(root, "")
    return real.removeprefix(top).replace(os.sep, "/") if real.startswith(top) else ""
