"""Adding to a JSON settings file, and taking out again, with the user's comments and layout left as they are.

The `json` module finds where each value starts and ends, and the edit is made in the text. What is added is
laid out as Prettier would.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from git_handoff.errors import HandoffError

Keys = Sequence[str | int]  # the way from the top to a value

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_NEXT_VALUE = re.compile(r"[^\s,:]")
_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)
_DECODER = json.JSONDecoder()
_WIDTH = 80


class _Member(NamedTuple):
    key: str | int
    start: int  # of its key, in an object
    value_start: int
    end: int


def parse(text: str) -> dict[str, Any]:
    try:
        settings = json.loads(_plain(text), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise HandoffError(f"it is not valid JSON (line {error.lineno}: {error.msg})") from None
    if not isinstance(settings, dict):
        raise HandoffError("it is not a JSON object")
    return settings


def has_comments(text: str) -> bool:
    return _COMMENT.sub(_blank, text) != text


def container(text: str, keys: Sequence[str], kind: type) -> Any:
    """The object or array at a place; an empty one when the place does not exist yet."""
    value: Any = parse(text)
    for depth, key in enumerate(keys, 1):
        expected = kind if depth == len(keys) else dict
        value = value.get(key, expected())
        if not isinstance(value, expected):
            raise HandoffError(f'its "{key}" is not a JSON {"object" if expected is dict else "array"}')
    return value


def dumps(value: object, step: str = "  ") -> str:
    return _collapse_lists(json.dumps(value, indent=step)) + "\n"


def add(text: str, keys: Sequence[str], name: str | None, value: object) -> str:
    """Add a last member to an object or, without a name, to an array. Missing parents are made."""
    if keys and keys[-1] not in container(text, keys[:-1], dict):
        return add(text, keys[:-1], keys[-1], [value] if name is None else {name: value})
    indented = _INDENT.search(_plain(text))
    step = indented.group() if indented else "  "
    for depth in range(len(keys) + 1):
        # Prettier, which writes `{ "a": 1 }`, also wants each object around the new lines spread out.
        if depth == len(keys) or text.startswith("{ ", _span(_plain(text), keys[:depth])[0]):
            text = _spread(text, keys[:depth], step)
    plain = _plain(text)
    start, end = _span(plain, keys)
    members = _members(plain, start)
    margin = _margin(text, start) + step
    if members and "\n" in text[start : members[0].start]:
        margin = _margin(text, members[0].start)
    label = "" if name is None else json.dumps(name) + ": "
    member = label + dumps(value, step).rstrip().replace("\n", "\n" + margin)
    # The new member goes below any comment that follows the last one.
    last_end = members[-1].end if members else start + 1
    stop = len(text[: end - 1].rstrip())
    tail = text[last_end:stop]
    if "," in _COMMENT.sub(_blank, tail):
        member += ","
    elif members:
        tail = "," + tail
    return text[:last_end] + tail + "\n" + margin + member + text[stop:]


def remove(text: str, keys: Keys) -> str:
    """Take a member out, and with it each parent that then holds nothing."""
    plain = _plain(text)
    start, end = _span(plain, keys[:-1])
    members = _members(plain, start)
    place = [member.key for member in members].index(keys[-1])
    member = members[place]
    if len(members) == 1 and len(keys) > 1 and not has_comments(text[start:end]):
        return remove(text, keys[:-1])
    # One comma goes too: the one after it, or else the one before.
    uncommented = _COMMENT.sub(_blank, text)
    before, after = text[: member.start], text[member.end :]
    if uncommented[member.end :].lstrip().startswith(","):
        comma = uncommented.index(",", member.end)
        after = text[member.end : comma] + text[comma + 1 :]
    elif place:
        comma = uncommented.index(",", members[place - 1].end)
        before = text[:comma] + text[comma + 1 : member.start]
    if after.startswith("\n"):
        before = before.rstrip()
    else:
        after = after.lstrip(" ")
    text = before + after
    if isinstance(keys[-1], str):
        return text
    # A list that `add` had to spread over several lines may fit on one again.
    line_start = text.rfind("\n", 0, start) + 1
    end = _span(_plain(text), keys[:-1])[1]
    return text[:line_start] + _collapse_lists(text[line_start:end]) + text[end:]


def _spread(text: str, keys: Keys, step: str) -> str:
    """Give each member a line of its own, if the object or array stands on one line."""
    plain = _plain(text)
    start, end = _span(plain, keys)
    if "\n" in text[start:end] or has_comments(text[start:end]):
        return text
    line_start = "\n" + _margin(text, start)
    lines = [line_start + step + text[member.start : member.end] for member in _members(plain, start)]
    return text[: start + 1] + ",".join(lines) + line_start + text[end - 1 :]


def _collapse_lists(text: str) -> str:
    """Put each list of strings on one line, if it fits."""

    def collapsed(found: re.Match[str]) -> str:
        line = f"{found[1]}[{', '.join(re.findall(_STRING, found[2]))}]"
        return line if len(line) < _WIDTH else found[0]

    return re.sub(rf"(?m)^(.*)\[((?:\s*{_STRING},?)+)\s*\]", collapsed, text)


def _plain(text: str) -> str:
    """The text with comments and trailing commas blanked out, so that all else keeps its position."""
    return _LAST_COMMA.sub(_blank, _COMMENT.sub(_blank, text))


def _blank(found: re.Match[str]) -> str:
    return found[1] or re.sub(r"\S", " ", found[0])


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise HandoffError("one of its objects has the same key twice")
    return members


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line.removesuffix(line.lstrip(" \t"))


def _span(plain: str, keys: Keys) -> tuple[int, int]:
    start, end = _skip(plain, 0), len(plain.rstrip())
    for key in keys:
        member = next(member for member in _members(plain, start) if member.key == key)
        start, end = member.value_start, member.end
    return start, end


def _members(plain: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    start = _skip(plain, opening + 1)
    while plain[start] not in "]}":
        key, value_start = len(members), start
        if plain[opening] == "{":
            key, key_end = _DECODER.raw_decode(plain, start)
            value_start = _skip(plain, key_end)
        end = _DECODER.raw_decode(plain, value_start)[1]
        members.append(_Member(key, start, value_start, end))
        start = _skip(plain, end)
    return members


def _skip(plain: str, position: int) -> int:
    found = _NEXT_VALUE.search(plain, position)
    assert found
    return found.start()
