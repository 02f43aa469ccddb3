"""What someone wants a handoff to say, as flags, JSON or Markdown give it."""

import re
from typing import Any

from git_handoff.errors import HandoffError
from git_handoff.notes import render
from git_handoff.notes.model import LABEL_LEVEL, META, OTHER, PARTS, Handoff, Section
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.render import Addition
from git_handoff.notes.words import tokens
from git_handoff.report import mask

Content = dict[str, list[str]]  # a key of PARTS, and its items

_FIELDS = [part for part in PARTS if part != "working_tree"]
# The flags' names work as keys too.
_ALIASES = {
    "completed": "done",
    "accomplished": "done",
    "unfinished": "in_progress",
    "in_progress_blocked": "in_progress",
    "blocked": "in_progress",
    "decision": "decisions",
    "key_decisions": "decisions",
    "dead_end": "dead_ends",
    "know": "should_know",
    "revisit_triggers": "revisit",
    "skill": "skills",
    "skill_candidates": "skills",
    "next": "next_steps",
    "close": "closed",
    "closed_threads": "closed",
}
_FENCED = r"(?is)(?P<fence>`{3,}|~{3,}) *(?:json\w*|markdown|md)? *\n(?P<text>.*)\n(?P=fence)"
_KEY = "|".join(key.replace("_", "[ _-]?") for key in (*_FIELDS, *_ALIASES, "learned", "memories"))
_JSON_IN_PROSE = rf'(?ims)^(?: *[`~]{{3,}} ?\w*\n)? *(?P<text>\{{\s*"(?:{_KEY})".*\}}) *(?:\n *[`~]{{3,}})?$'
_DETAILS, _REMARKS = "Details", "Text Around the JSON"
_EXAMPLE = 'give an object such as {"summary": "...", "next_steps": ["..."]}'


def content_from_json(data: object) -> Content:
    """Content from parsed JSON: an object whose values are strings or lists of strings."""
    if not isinstance(data, dict):
        raise HandoffError("the JSON for a handoff must be an object", _EXAMPLE)
    content: Content = {}
    for key, value in data.items():
        part = _part(str(key))
        items = as_list(value)
        if not all(isinstance(item, str) for item in items):
            raise HandoffError(f'"{part}" must be a string or a list of strings', _EXAMPLE)
        content.setdefault(part, []).extend(items)
    return combined(content)


def as_list(value: Any) -> list[Any]:
    """In JSON, one item may stand without a list, and null for none."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def combined(*contents: Content) -> Content:
    """All items in the order of PARTS, without empty ones and repeats."""
    merged = {}
    for part in PARTS:
        items = [item for content in contents for item in content.get(part, ()) if item.strip()]
        if items:
            merged[part] = list(dict.fromkeys(items))
    return merged


def content_or_markdown(text: str) -> tuple[Content, str]:
    """What `--from` gave: the content of its JSON, and its Markdown."""
    data, markdown = split_json(text)
    if not data:
        return {}, markdown
    # What stood around the fence is kept, but must not pass for the summary.
    remarks = f"# Handoff\n\n## {_REMARKS}\n\n{markdown}" if markdown else ""
    return content_from_json(parse_json(data)), remarks


def split_json(text: str) -> tuple[str, str]:
    """The JSON in a text, and the rest. Models put a fence around their answer, and talk around that."""
    fenced = re.fullmatch(_FENCED, text.strip())
    if fenced and not re.search(f"(?m)^{fenced['fence']}", fenced["text"]):
        text = fenced["text"]
    if "".join(text[:200].split()).startswith(("{", '["', "[{", "[]")):
        return text, ""
    found = re.search(_JSON_IN_PROSE, text)
    # Under a heading of a handoff, it is code that the handoff quotes.
    if found and all(section.part == OTHER for section in render.sections_of(text[: found.start()])):
        return found["text"], (text[: found.start()] + text[found.end() :]).strip()
    return "", text


def parse_json(text: str) -> object:
    import json  # `write` with flags never gets here, and must start quickly

    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise HandoffError(f"not valid JSON (line {error.lineno}): {error.msg}", _EXAMPLE) from None
    except RecursionError:
        raise HandoffError("the JSON is nested too deeply", _EXAMPLE) from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    # A parser would keep the last value, and lose the others without a word.
    if len(dict(pairs)) < len(pairs):
        raise HandoffError("the JSON has the same key twice", "put that key's items in one list")
    return dict(pairs)


def _part(key: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|-", " ", key)
    name = "_".join(spaced.lower().split())
    if name in _FIELDS or name in _ALIASES:
        return _ALIASES.get(name, name)
    # Masked before the cut, which could leave a piece of a secret that no longer looks like one.
    raise HandoffError(f'unknown key "{mask(key)[:40]}" in the JSON', f"use these keys: {', '.join(_FIELDS)}")


def from_content(content: Content, layout: str) -> list[Addition]:
    return [
        Addition(part, render.heading_for(part, layout), _item_lines(part, item))
        for part, items in content.items()
        for item in items
    ]


def from_markdown(markdown: str, layout: str) -> list[Addition]:
    """Each section as it was written, under its own heading unless that is one of ours."""
    markdown = render.closed(markdown)
    handoffs = read_handoffs(markdown)
    if not handoffs:
        return []
    if len(handoffs) > 1:
        raise HandoffError(f"the text is a log of {len(handoffs)} handoffs", "give one entry at a time")
    handoff, lines = handoffs[0], markdown.split("\n")
    outer = render.outer_sections(handoff)
    starts = [*(section.line for section in outer), len(lines) + 1]
    additions = [
        _from_section(handoff, section, lines, end, layout)
        for section, end in zip(outer, starts[1:], strict=True)
    ]
    additions += _from_opening(handoff, lines[: starts[0] - 1])
    return [
        addition
        for addition in additions
        if addition.lines or addition.heading != _own_heading(addition, layout)
    ]


def as_markdown(content: Content, markdown: str = "") -> str:
    """The writer's own text as Markdown, which `--from` takes back."""
    return render.extended(markdown, from_content(content, "notes"), "notes")


def _item_lines(part: str, item: str) -> list[str]:
    lines, unescaped = render.item_lines(part, item), render.item_lines(part, item, escape_labels=False)
    # An escaped colon could hide "password: ..." from the scan that is about to refuse it.
    return unescaped if lines != unescaped and mask(item) != item else lines


def _own_heading(addition: Addition, layout: str) -> str:
    return render.heading_for(addition.part, layout) if addition.part in PARTS else ""


def _from_section(handoff: Handoff, outer: Section, lines: list[str], end: int, layout: str) -> Addition:
    """The section that ends before line `end`, with its inner headings moved to this layout's depth."""
    body = dict(enumerate(lines[outer.line - 1 : end - 1], outer.line))
    heading = _take_heading(body, outer)
    for inner in handoff.sections:
        if outer.line < inner.line < end and inner.level != LABEL_LEVEL:
            depth = min(6, inner.level - outer.level + render.section_level(layout))
            body[inner.line] = f"{'#' * depth} {_take_heading(body, inner)}"
    if render.is_our_heading(outer._replace(heading=heading)):
        heading = render.heading_for(outer.part, layout)
    return Addition(outer.part, heading, _trimmed([body[number] for number in sorted(body)]))


def _take_heading(body: dict[int, str], section: Section) -> str:
    """A section's heading as it was written. A label stays in the body when text shares its line."""
    if section.level == LABEL_LEVEL:
        if tokens(body[section.line]) == tokens(section.heading):
            del body[section.line]
        return section.heading
    line = body.pop(section.line).strip()
    if line.startswith("#"):
        return line.lstrip("#").strip()
    if not tokens(body.get(section.line + 1, "no underline")):
        del body[section.line + 1]
    return line


def _from_opening(handoff: Handoff, lines: list[str]) -> list[Addition]:
    """What stands above the first section: prose is summary, and title and front matter are details."""
    prose = {n for item in handoff.items if item.kind != META for n in range(item.line, item.end + 1)}
    summary, details = [], []
    for number, line in enumerate(lines, 1):
        if number in prose or not line.strip() or ("|" in line and not tokens(line)):
            summary.append(line)
        elif tokens(line) not in ([], ["handoff"]):
            details.append(line.lstrip("#").strip())
    additions = [Addition("summary", PARTS["summary"], _trimmed(summary))]
    return additions + [
        Addition(OTHER, _DETAILS, render.item_lines("done", d, escape_labels=False)) for d in details
    ]


def _trimmed(lines: list[str]) -> list[str]:
    filled = [index for index, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
