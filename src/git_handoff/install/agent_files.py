"""`init --agents` and its reverse. Every file written here is meant to be committed."""

import json
import os
import re
import shutil
import tomllib
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import NamedTuple

from git_handoff import files
from git_handoff.errors import HandoffError, explain
from git_handoff.install import instructions
from git_handoff.install.clients import CLIENTS
from git_handoff.install.json_settings import SERVER_NAME, Empties, Settings
from git_handoff.lock import writers_lock
from git_handoff.project import Project
from git_handoff.text import BOM

_BEGIN, _END = "git-handoff:begin", "git-handoff:end"
_BLOCK = re.compile(
    rf"^(?:<!--|#) {_BEGIN} (?P<sum>\w+)[^\n]*\n(?P<body>.*?)^(?:<!-- {_END} -->|# {_END})",
    re.MULTILINE | re.DOTALL,
)


class Block(NamedTuple):
    path: str
    body: str
    front_matter: str = ""  # opens a file that is ours as a whole

    def add(self, text: str | None) -> str:
        newline = "\r\n" if text and "\r\n" in text else "\n"
        comment = "# {}" if self.path.endswith(".toml") else "<!-- {} -->"
        begin, end = comment.format(f"{_BEGIN} {_checksum(self.body)}"), comment.format(_END)
        block = f"{begin}\n{self.body.strip()}\n{end}".replace("\n", newline)
        if text is None:
            return f"{self.front_matter}\n{block}\n" if self.front_matter else f"{block}\n"
        if found := _find(text):
            is_current = found["sum"] == _checksum(self.body)
            return text if is_current else text[: found.start()] + block + text[found.end() :]
        if self.front_matter:
            raise HandoffError("it is your own file")
        # The block ends as the file did, so that `remove` can tell whether there was a final newline.
        if text.endswith("\n") or not text:
            return text + newline + block + newline
        return text + newline * 2 + block

    def remove(self, text: str) -> str | None:
        """The text without the block; None when the file held nothing else."""
        found = _find(text)
        if not found:
            return text
        before, after = text[: found.start()], text[found.end() :]
        if not after.strip() and (
            before.split() == self.front_matter.split() if self.front_matter else not before
        ):
            return None
        if not after:
            return _without_last_newline(_without_last_newline(before))
        after = after.removeprefix("\r").removeprefix("\n")
        # Text that was added below the block must not join the paragraph above it.
        ends_in_gap = before.endswith(("\n\n", "\n\r\n")) or not before.strip()
        return (_without_last_newline(before) if ends_in_gap and not after[:1].strip() else before) + after


def _find(text: str) -> re.Match[str] | None:
    found = _BLOCK.search(text)
    if found and found["sum"] != _checksum(found["body"]):
        raise HandoffError("the text between its git-handoff markers was edited")
    if not found and (_BEGIN in text or _END in text):
        raise HandoffError("one of its git-handoff markers is missing or damaged")
    return found


def _checksum(body: str) -> str:
    """Tells a block of any release from one that a person edited. Formatters may move spaces freely."""
    return f"{zlib.crc32(''.join(body.split()).encode()):08x}"


def _without_last_newline(text: str) -> str:
    return text[:-2] if text.endswith("\r\n") else text.removesuffix("\n")


AGENTS_FILE = "AGENTS.md"
_IMPORTS = ("@AGENTS.md", "@./AGENTS.md")

Addition = Block | Settings
Edit = Callable[[Project, Addition, str | None, Empties], str | None]


def install_agents(project: Project, clients: Sequence[str]) -> tuple[list[str], list[str]]:
    """Set the clients up. Returns what to tell the user, and the files that had to be left alone."""
    if unknown := [name for name in clients if name not in CLIENTS]:
        raise HandoffError(f"unknown agent {unknown[0]!r}", f"choose from: {', '.join(CLIENTS)}")
    if not clients:
        return [], []
    with_server = find_spec("mcp") is not None
    report, skipped = _edit_files(project, _additions(clients, with_server), _add)
    if not report:
        report = ["The agents are already set up"]
    else:
        report.append("The agents' files are not staged: review them, then add and commit them")
        report += [CLIENTS[name].next_step for name in clients if CLIENTS[name].next_step]
    if "codex" in clients and os.path.exists(os.path.join(project.repo.root, "AGENTS.override.md")):
        report.append(
            f"Codex reads AGENTS.override.md instead of {AGENTS_FILE}: copy the Handoffs section there"
        )
    if not with_server:
        report.append(
            "No MCP server was added, as the mcp extra is missing; `handoff mcp` says how to get it"
        )
    if not shutil.which("handoff"):
        report.append(
            "`handoff` is not on PATH, where agents look for it; their hooks do nothing until it is"
        )
    return report, skipped


def uninstall_agents(project: Project) -> list[str]:
    """Take out what `install_agents` added for any client, here or in another clone."""
    return _edit_files(project, _additions(list(CLIENTS), with_server=True), _remove)[0]


def _additions(clients: Sequence[str], with_server: bool) -> list[Addition]:
    additions: list[Addition] = [Block(AGENTS_FILE, instructions.AGENTS_BLOCK)]
    for name in clients:
        client = CLIENTS[name]
        if client.pointer_file:
            additions.append(Block(client.pointer_file, _IMPORTS[0]))
        skill = f"{client.skills_dir}/handoff/SKILL.md"
        additions.append(Block(skill, instructions.SKILL, instructions.SKILL_FRONT_MATTER))
        additions.append(Settings(name, client.hooks_file, with_server))
        if with_server and client.mcp_file.endswith(".toml"):
            pairs = [f"{key} = {json.dumps(value)}" for key, value in client.mcp_server.items()]
            additions.append(Block(client.mcp_file, "\n".join([f"[mcp_servers.{SERVER_NAME}]", *pairs])))
        elif with_server:
            additions.append(Settings(name, client.mcp_file, with_server))
    # Clients share some files, and would add the same to them.
    return list({addition.path: addition for addition in additions}.values())


def _add(project: Project, addition: Addition, text: str | None, empties: Empties) -> str | None:
    if isinstance(addition, Settings):
        return addition.add(text, empties)
    if addition.body in _IMPORTS and _sees_agents_file(project.repo.root, addition.path, text or ""):
        return text
    if not addition.path.endswith(".toml"):
        return addition.add(text)
    if _toml_server(text or ""):
        return text
    # An inline `mcp_servers = {...}` cannot take one more table.
    _toml_server(added := addition.add(text))
    return added


def _toml_server(text: str) -> object:
    try:
        servers = tomllib.loads(text).get("mcp_servers")
    except tomllib.TOMLDecodeError as error:
        raise HandoffError(f"it is not TOML that a server can be added to: {error}") from None
    return servers.get(SERVER_NAME) if isinstance(servers, dict) else None


def _sees_agents_file(root: str, path: str, text: str) -> bool:
    is_linked = files.inside(root, path) == os.path.realpath(os.path.join(root, AGENTS_FILE))
    return is_linked or any(word in _IMPORTS for word in text.split())


def _remove(project: Project, addition: Addition, text: str | None, empties: Empties) -> str | None:
    if text is None or "handoff" not in text:
        return text
    if isinstance(addition, Settings):
        return addition.remove(text, empties)
    rest = addition.remove(text)
    # Keys below our table belong to it, and without its header they would join another.
    if addition.path.endswith(".toml") and rest != text and _toml_server(text) != _toml_server(addition.body):
        raise HandoffError(f"you changed its [mcp_servers.{SERVER_NAME}] table")
    return rest


def _edit_files(project: Project, additions: list[Addition], edit: Edit) -> tuple[list[str], list[str]]:
    record = os.path.join(project.repo.state_dir, "agent-settings.json")
    report, skipped, way_on = [], [], "; put that right, then run init again" * (edit is _add)
    with writers_lock(project.repo.state_dir):
        empties: dict[str, Empties] = {}
        with suppress(FileNotFoundError, ValueError):
            empties = json.loads(files.read_bytes(record))
        for addition in additions:
            try:
                outcome = _edit_file(project, addition, edit, empties.setdefault(addition.path, {}))
            except (HandoffError, OSError) as error:
                if edit is _add or _mentions_us(project.repo.root, addition.path):
                    skipped.append(addition.path)
                    report.append(f"Left {addition.path} alone: {explain(error).message}{way_on}")
            else:
                report += [f"{outcome} {addition.path}"] if outcome else []
        if empties := {path: places for path, places in empties.items() if places}:
            files.replace(record, json.dumps(empties).encode())
        elif os.path.exists(record):
            os.unlink(record)
    return report, skipped


def _edit_file(project: Project, addition: Addition, edit: Edit, empties: Empties) -> str:
    """Change one file, and say how; empty when it needed no change."""
    location = files.inside(project.repo.root, addition.path)
    saved = files.read_as_saved(project.repo.root, addition.path)
    old, bom = saved and saved.removeprefix(BOM), BOM * (saved or "").startswith(BOM)
    new = edit(project, addition, old, empties)
    if new == old:
        return ""
    if new is not None:
        files.replace(location, (bom + new).encode())
        return "Created" if old is None else "Updated"
    os.unlink(location)
    with suppress(OSError):
        os.removedirs(os.path.dirname(os.path.join(project.repo.root, addition.path)))
    return "Removed"


def _mentions_us(root: str, path: str) -> bool:
    """Whether a file that `uninstall` could not edit is worth a message."""
    try:
        return b"handoff" in files.read_bytes(files.inside(root, path))
    except (HandoffError, OSError):
        return False
