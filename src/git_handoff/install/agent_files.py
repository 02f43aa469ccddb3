"""What `init --agents` writes and `uninstall` takes out. Every file written here is meant to be committed."""

import json
import os
import re
import shutil
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib.resources import files as package_files
from importlib.util import find_spec
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import InlineTable

from git_handoff import files
from git_handoff.errors import HandoffError, explain
from git_handoff.git.repo import Repo
from git_handoff.install import edits, instructions, json_settings
from git_handoff.install.clients import CLIENTS, SERVER_NAME, hook_call, hook_entry
from git_handoff.lock import writers_lock
from git_handoff.project import Project

AGENTS_FILE = "AGENTS.md"

_TITLE = "# Instructions for coding agents\n"
_OLD_SKILL_OPENING = "f91db63e"  # the checksum of the front matter that 0.1.0 wrote
_BEGIN, _END = "git-handoff:begin", "git-handoff:end"
_BLOCK = re.compile(
    rf"^(?:<!--|#|//) {_BEGIN} (?P<sum>\w+)[^\n]*\n(?P<body>.*?)^(?:<!-- {_END} -->|(?:#|//) {_END})",
    re.MULTILINE | re.DOTALL,
)


class Block(NamedTuple):
    """Text of ours between two marks. Like each kind of addition, it takes None for a missing file."""

    path: str
    body: str
    opening: str = _TITLE  # what a new file has above the block
    is_whole_file: bool = False

    def add(self, text: str | None) -> str:
        begin, body = f"{_BEGIN} {_checksum(self.body)}", self.body.strip()
        block = f"// {begin}\n{body}\n// {_END}"
        if self.path.endswith(".md"):
            block = f"<!-- {begin} -->\n\n{body}\n\n<!-- {_END} -->"
        # A file that holds nothing but our block is written anew, with today's opening.
        if text is None or self.remove(text) is None:
            if text and text.startswith(self.opening) and begin in text:
                return text
            return f"{self.opening}\n{block}\n".lstrip()
        if found := _find_block(text):
            return text if begin in found[0] else text[: found.start()] + block + text[found.end() :]
        if self.is_whole_file:
            raise HandoffError("it is your own file")
        # The block ends as the file did, so that `remove` can tell whether there was a final newline.
        if text.endswith("\n") or not text:
            return f"{text}\n{block}\n"
        return f"{text}\n\n{block}"

    def remove(self, text: str) -> str | None:
        found = _find_block(text)
        if not found:
            return text
        before, after = text[: found.start()], text[found.end() :]
        is_our_opening = before.split() == self.opening.split() or _checksum(before) == _OLD_SKILL_OPENING
        if (not before or (self.opening and is_our_opening)) and not after.strip():
            return None
        if not after:
            return before.removesuffix("\n").removesuffix("\n")
        after = after.removeprefix("\n")
        # Text that was added below the block must not join the paragraph above it.
        if (before.endswith("\n\n") or not before.strip()) and not after[:1].strip():
            before = before.removesuffix("\n")
        return before + after


def _find_block(text: str) -> re.Match[str] | None:
    found = _BLOCK.search(text)
    if found and found["sum"] != _checksum(found["body"]):
        raise HandoffError("the text between its git-handoff markers was edited")
    if not found and (_BEGIN in text or _END in text):
        raise HandoffError("one of its git-handoff markers is missing or damaged")
    return found


def _checksum(body: str) -> str:
    """Tells a block of any release from one that a person edited. Formatters may move spaces freely."""
    return f"{zlib.crc32(''.join(body.split()).encode()):08x}"


class TomlServer(NamedTuple):
    """Our server's table in Codex's settings."""

    client: str
    path: str

    def add(self, text: str | None) -> str:
        client = CLIENTS[self.client]
        document = edits.parse_toml(self.path, text)
        servers = document.get(client.mcp_key, {})
        if not isinstance(servers, dict):
            raise HandoffError(f"its {client.mcp_key} is not a TOML table")
        if SERVER_NAME in servers or isinstance(servers, InlineTable):
            servers.setdefault(SERVER_NAME, dict(client.mcp_server))
            return document.as_string()
        # At the end, because tomlkit would put the table among dotted keys, and so above the user's others.
        table = tomlkit.dumps({client.mcp_key: {SERVER_NAME: client.mcp_server}})
        return f"{text.rstrip()}\n\n{table}" if text else table

    def remove(self, text: str) -> str | None:
        client = CLIENTS[self.client]
        document = edits.parse_toml(self.path, text)
        servers = document.get(client.mcp_key)
        if not isinstance(servers, dict) or SERVER_NAME not in servers:
            return text
        if servers[SERVER_NAME] != client.mcp_server:
            raise HandoffError(f"you changed its [{client.mcp_key}.{SERVER_NAME}] table")
        if _BEGIN in text:  # 0.1.0 put the table between marks
            return Block(self.path, "").remove(text)
        del servers[SERVER_NAME]
        rest = document.as_string()
        return rest.rstrip("\n") + "\n" if rest.strip() else None


class JsonEntries(NamedTuple):
    """Our entries in one JSON file of one client: its hooks file, its MCP file, or both in one."""

    client: str
    path: str
    has_hooks: bool
    has_server: bool

    def add(self, text: str | None) -> str:
        client = CLIENTS[self.client]
        if text is None or not text.strip():
            text = "{}\n"
        if json_settings.has_comments(text) and not client.takes_comments:
            raise HandoffError(f"it has comments, and {self.client} reads only plain JSON")
        if not json_settings.parse(text) and self._bare():
            text = json_settings.dumps(self._bare())
        for keys, mark, value in self._list_entries():
            if mark not in json.dumps(json_settings.container(text, keys, list)):
                text = json_settings.add(text, keys, None, value)
        if self.has_server and SERVER_NAME not in json_settings.container(text, [client.mcp_key], dict):
            text = json_settings.add(text, [client.mcp_key], SERVER_NAME, client.mcp_server)
        return text

    def remove(self, text: str) -> str | None:
        client, before = CLIENTS[self.client], text
        if json_settings.container(text, [client.mcp_key], dict).get(SERVER_NAME) == client.mcp_server:
            text = json_settings.remove(text, [client.mcp_key, SERVER_NAME])
        for keys, mark, _ in self._list_entries():
            while place := _find_entry(json_settings.container(text, keys, list), mark):
                text = json_settings.remove(text, [*keys, *place])
        is_bare = json_settings.parse(text) == self._bare() and not json_settings.has_comments(text)
        return None if is_bare and text != before else text

    def _list_entries(self) -> list[tuple[list[str], str, object]]:
        """For each hook and permission: the list that it goes in, the words that tell it, and itself."""
        if not self.has_hooks:
            return []
        client = CLIENTS[self.client]
        entries: list[tuple[list[str], str, object]] = [
            (["hooks", hook.name], hook_call(self.client, event), hook_entry(client, self.client, event))
            for event, hook in client.hooks.items()
        ]
        return entries + [(["permissions", "allow"], rule, rule) for rule in client.allowed]

    def _bare(self) -> dict[str, object]:
        """What the client wants in a file that sets nothing."""
        if self.client == "opencode":  # it would add this by itself, and leave the file modified
            return {"$schema": "https://opencode.ai/config.json"}
        return {"version": 1} if self.has_hooks and not CLIENTS[self.client].nested else {}


def _find_entry(entries: list[Any], mark: str) -> list[str | int]:
    """Where a permission or handler of ours is: its whole group, unless the user has put others in it."""
    for index, entry in enumerate(entries):
        fields = entry if isinstance(entry, dict) else {}
        if entry == mark or str(fields.get("command")).partition(" ||")[0] == mark:
            return [index]
        group = fields.get("hooks")
        if isinstance(group, list) and (inner := _find_entry(group, mark)):
            return [index] if len(group) == 1 else [index, "hooks", *inner]
    return []


Addition = Block | TomlServer | JsonEntries

# Release 0.1.0 pointed to AGENTS.md from here.
_OLD_POINTER = Block("CLAUDE.md", "")


def install_agents(project: Project, clients: Sequence[str]) -> tuple[list[str], list[str]]:
    """Set the clients up. Returns what to tell the user, and the files that had to be left alone."""
    if unknown := [name for name in clients if name not in CLIENTS]:
        raise HandoffError(f"unknown agent {unknown[0]!r}", f"choose from: {', '.join(CLIENTS)}")
    if not clients:
        return [], []
    repo, with_server = project.repo, find_spec("mcp") is not None
    report = _take_out(repo, [_OLD_POINTER]) if "claude" in clients else []
    skipped = []
    with writers_lock(repo.state_dir):
        for addition in _additions(repo, clients, with_server):
            try:
                report += edits.edit(repo, addition.path, partial(_add, repo, addition), stage=False)
            except (HandoffError, OSError) as error:
                skipped.append(addition.path)
                reason = explain(error).message
                report.append(f"Left {addition.path} alone: {reason}; put that right, then run init again")
    if report:
        report.append("The agents' files are not staged: review them, then add and commit them")
        report += [CLIENTS[name].advice for name in clients if CLIENTS[name].advice]
    else:
        report.append("The agents are already set up")
    if "codex" in clients and project.has_working_path("AGENTS.override.md"):
        report.append(f"Codex reads AGENTS.override.md instead of {AGENTS_FILE}: copy our section there")
    if not with_server:
        report.append("No MCP server was added without the mcp extra; `handoff mcp` says how to get it")
    if not shutil.which("handoff"):
        report.append(
            "`handoff` is not on PATH, where agents look for it; their hooks do nothing until it is"
        )
    return report, skipped


def uninstall_agents(repo: Repo) -> list[str]:
    """Take out what `install_agents` added for any client, here or in another clone."""
    return _take_out(repo, [_OLD_POINTER, *_additions(repo, list(CLIENTS), with_server=True)])


def _additions(repo: Repo, clients: Sequence[str], with_server: bool) -> list[Addition]:
    additions: list[Addition] = [Block(AGENTS_FILE, instructions.AGENTS_BLOCK)]
    for name in clients:
        client = CLIENTS[name]
        if client.pointer_file:
            way_up = "../" * client.pointer_file.count("/")
            additions.append(Block(client.pointer_file, f"@{way_up}{AGENTS_FILE}"))
        skill = f"{client.skills_dir}/handoff/SKILL.md"
        additions.append(
            Block(skill, instructions.SKILL, instructions.SKILL_FRONT_MATTER, is_whole_file=True)
        )
        if client.hooks:
            has_server = with_server and client.mcp_file == client.hooks_file
            additions.append(JsonEntries(name, client.hooks_file, has_hooks=True, has_server=has_server))
        else:
            script = package_files(__package__).joinpath(f"{name}_plugin.js").read_text("utf-8")
            additions.append(Block(client.hooks_file, script, "", is_whole_file=True))
        if with_server and client.mcp_file.endswith(".toml"):
            additions.append(TomlServer(name, client.mcp_file))
        elif with_server and client.mcp_file != client.hooks_file:
            path = client.mcp_file
            if client.takes_comments and os.path.exists(os.path.join(repo.root, f"{path}c")):
                path += "c"
            additions.append(JsonEntries(name, path, has_hooks=False, has_server=True))
    # Clients share some files, and would add the same to them.
    return list({addition.path: addition for addition in additions}.values())


def _add(repo: Repo, addition: Addition, text: str | None) -> str | None:
    if isinstance(addition, Block):
        is_pointer = addition.body.startswith("@")
        return text if is_pointer and _sees_agents_file(repo, addition.path) else addition.add(text)
    added = addition.add(text)
    if text is not None and added != text:
        earlier = _as_it_was(repo, addition.path, text)
        # Taking our entries out cannot always tell the old layout, or that `"hooks": {}` was the user's.
        if addition.remove(added) != earlier:
            files.replace(_backup(repo, addition.path, added), earlier.encode(), 0o600)
    return added


def _sees_agents_file(repo: Repo, pointer_file: str) -> bool:
    """Whether the user's own instructions for this client import AGENTS.md, or are a link to it."""
    path = "CLAUDE.md" if pointer_file == CLIENTS["claude"].pointer_file else pointer_file
    if files.inside(repo.root, path) == os.path.realpath(os.path.join(repo.root, AGENTS_FILE)):
        return True
    own_text = _BLOCK.sub("", files.read_text(repo.root, path) or "")
    return not {f"@{AGENTS_FILE}", f"@./{AGENTS_FILE}"}.isdisjoint(own_text.split())


def _take_out(repo: Repo, additions: list[Addition]) -> list[str]:
    def remove(addition: Addition, text: str | None) -> str | None:
        earlier = _as_it_was(repo, addition.path, text or "")
        return addition.remove(earlier) if "handoff" in earlier else earlier

    report = []
    with writers_lock(repo.state_dir):
        for addition in additions:
            with suppress(HandoffError, OSError):
                location = files.inside(repo.root, addition.path)
                is_link_to_ours = addition.path != AGENTS_FILE and location.endswith(os.sep + AGENTS_FILE)
                if b"handoff" not in files.read_bytes(location) or is_link_to_ours:
                    continue
                try:
                    report += edits.edit(repo, addition.path, partial(remove, addition), stage=False)
                except (HandoffError, OSError) as error:
                    report.append(f"Left {addition.path} alone: {explain(error).message}")
    return report


def _backup(repo: Repo, path: str, edited: str) -> str:
    """Named after the edited text, so that it serves only while nobody else has changed the file."""
    return os.path.join(repo.state_dir, "agent-settings", f"{zlib.crc32((path + edited).encode()):08x}")


def _as_it_was(repo: Repo, path: str, text: str) -> str:
    """Gives up the backup, if there is one for this text."""
    location = _backup(repo, path, text)
    if not os.path.exists(location):
        return text
    earlier = files.read_bytes(location).decode()
    os.unlink(location)
    return earlier
