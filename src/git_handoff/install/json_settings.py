"""Our hooks and MCP server in a client's JSON settings, beside whatever the user keeps there."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.install.clients import CLIENTS, hook_call, hook_command

Keys = Sequence[str | int]  # the way from the top to a value

_BETWEEN = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"^[ \t]+(?=\S)", re.MULTILINE)
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int  # of its key, in an object
    value_start: int
    end: int


def source(text: str, keys: Keys) -> str:
    start, end = _span(text, keys)
    return text[start:end]


def substitute(text: str, keys: Keys, new_source: str) -> str:
    start, end = _span(text, keys)
    return text[:start] + new_source + text[end:]


def append(text: str, keys: Keys, name: str | None, value: object) -> str:
    """Add a last member to an object or, without a name, to an array, in the file's own style."""
    start, end = _span(text, keys)
    newline = "\r\n" if "\r\n" in text else "\n"
    indented = _INDENT.search(text)
    step = indented.group() if indented else "  "
    label = "" if name is None else json.dumps(name) + ": "
    members = _members(text, start)
    if members:
        gap = text[start + 1 : members[0].start]
    else:
        line = text[text.rfind("\n", 0, start) + 1 : start]
        margin = line[: len(line) - len(line.lstrip(" \t"))]
        gap = newline + margin + step
    if "\n" in gap:
        member = label + json.dumps(value, indent=step).replace("\n", newline + gap.rpartition("\n")[2])
    else:
        member = label + json.dumps(value)
    if members:
        return f"{text[: members[-1].end]},{gap or ' '}{member}{text[members[-1].end :]}"
    return text[: start + 1] + gap + member + newline + margin + text[end - 1 :]


def remove(text: str, keys: Keys) -> str:
    """Take a member out, with the comma and space that `append` put before it."""
    start, end = _span(text, keys[:-1])
    members = _members(text, start)
    place = [member.key for member in members].index(keys[-1])
    if place:
        return text[: members[place - 1].end] + text[members[place].end :]
    if len(members) > 1:
        return text[: members[0].start] + text[members[1].start :]
    return text[: start + 1] + text[end - 1 :]


def _span(text: str, keys: Keys) -> tuple[int, int]:
    start, end = _skip(text, 0), len(text.rstrip())
    for key in keys:
        member = next(member for member in _members(text, start) if member.key == key)
        start, end = member.value_start, member.end
    return start, end


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    start = _skip(text, opening + 1)
    while text[start] not in "]}":
        key, value_start = len(members), start
        if text[opening] == "{":
            key, key_end = _DECODER.raw_decode(text, start)
            value_start = _skip(text, key_end)
        end = _DECODER.raw_decode(text, value_start)[1]
        members.append(_Member(key, start, value_start, end))
        start = _skip(text, end)
    return members


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    assert between
    return between.end()


SERVER_NAME = "handoff"

# The text of each empty object, array or file that we filled, by its place. Removal prunes whatever
# it leaves empty, and could not otherwise tell the user's `"hooks": {}` from one that we made.
Empties = dict[str, str]
_WHOLE_FILE = ""


class Settings(NamedTuple):
    """One JSON file of one client: its hooks file, its MCP file, or both in one."""

    client: str
    path: str
    with_server: bool

    def add(self, text: str | None, empties: Empties) -> str:
        if text is None or not text.strip() or _parse(text) in ({}, self._bare()):
            if text is not None:
                empties[_WHOLE_FILE] = text
            text = json.dumps(self._bare(), indent=2) + "\n"
        client = CLIENTS[self.client]
        for event, keys in self._events():
            if hook_call(self.client, event) not in json.dumps(_at(text, keys, list)):
                handler = {**client.handler, "command": hook_command(self.client, event)}
                text = _add(text, keys, None, {"hooks": [handler]} if client.nested else handler, empties)
        if self._holds_server() and SERVER_NAME not in _at(text, ["mcpServers"], dict):
            text = _add(text, ["mcpServers"], SERVER_NAME, client.mcp_server, empties)
        return text

    def remove(self, text: str, empties: Empties) -> str | None:
        """The text without our entries; None when the file held nothing else."""
        before = text
        server = CLIENTS[self.client].mcp_server
        if self._holds_server() and _at(text, ["mcpServers"], dict).get(SERVER_NAME) == server:
            text = _remove(text, ["mcpServers", SERVER_NAME], empties)
        for event, keys in self._events():
            while place := _find_handler(_at(text, keys, list), hook_command(self.client, event)):
                text = _remove(text, [*keys, *place], empties)
        if text != before and _parse(text) == self._bare():
            return empties.pop(_WHOLE_FILE, None)
        return text

    def _events(self) -> list[tuple[str, list[str]]]:
        client = CLIENTS[self.client]
        events = client.events if self.path == client.hooks_file else {}
        return [(event, ["hooks", name]) for event, name in events.items()]

    def _holds_server(self) -> bool:
        return self.with_server and self.path == CLIENTS[self.client].mcp_file

    def _bare(self) -> dict[str, int]:
        return {"version": 1} if self._events() and not CLIENTS[self.client].nested else {}


def _parse(text: str) -> dict[str, Any]:
    try:
        settings = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise HandoffError(f"it is not plain JSON (line {error.lineno}: {error.msg})") from None
    if not isinstance(settings, dict):
        raise HandoffError("it is not a JSON object")
    return settings


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise HandoffError("one of its objects has the same key twice")
    return members


def _at(text: str, keys: list[str], kind: type) -> Any:
    """The object or array at a place; an empty one when the place does not exist yet."""
    value: Any = _parse(text)
    for depth, key in enumerate(keys, 1):
        expected = kind if depth == len(keys) else dict
        value = value.get(key, expected())
        if not isinstance(value, expected):
            raise HandoffError(f'its "{key}" is not a JSON {"object" if expected is dict else "array"}')
    return value


def _add(text: str, keys: list[str], name: str | None, value: object, empties: Empties) -> str:
    """Append to the container at `keys`, making it and its parents where they are missing."""
    if keys and keys[-1] not in _at(text, keys[:-1], dict):
        return _add(text, keys[:-1], keys[-1], [value] if name is None else {name: value}, empties)
    container = source(text, keys)
    if keys and not json.loads(container):
        empties[_label(keys)] = container
    return append(text, keys, name, value)


def _remove(text: str, keys: Keys, empties: Empties) -> str:
    text = remove(text, keys)
    parent = keys[:-1]
    if not parent or json.loads(source(text, parent)):
        return text
    if _label(parent) in empties:
        return substitute(text, parent, empties.pop(_label(parent)))
    return _remove(text, parent, empties)


def _label(keys: Keys) -> str:
    return ".".join(map(str, keys))


def _find_handler(entries: list[Any], command: str) -> Keys:
    """Where our handler is: its whole group, unless the user has put others in it."""
    for index, entry in enumerate(entries):
        if not isinstance(entry, dict):
            continue
        if entry.get("command") == command:
            return [index]
        group = entry.get("hooks")
        if isinstance(group, list) and (inner := _find_handler(group, command)):
            return [index] if len(group) == 1 else [index, "hooks", *inner]
    return []
