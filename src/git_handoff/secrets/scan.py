"""The way in: find secrets and private data in text, or blank them out.

Loading detect-secrets costs more than a whole hook, so `suspects` first clears the ordinary lines. It holds
no rule of its own: it asks our plugins' detectors, and looks for the runs in which stock ones are believed.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from git_handoff.secrets import command_lines, labels, tokens
from git_handoff.secrets.private_data import private_data
from git_handoff.secrets.values import Hit, Line, lowered

REDACTED = "[redacted]"
_SHORTEST_ECHO = 6
# A detector finds nothing unless the line, or the one that introduces it, holds one of its cues.
_CUED = (
    (labels.CUES, labels.labelled_values),
    (command_lines.URL_CUES, command_lines.url_credentials),
    (command_lines.COMMAND_CUES, command_lines.command_passwords),
    (tokens.KEY_CUES, tokens.private_keys),
)
_INTRODUCTION_CHARS = 600


class Leak(NamedTuple):
    line: int
    start: int
    end: int
    rule: str  # "secret" or "private-data"
    kind: str
    value: str  # never show or store it
    allowed: bool  # by a pragma or the baseline


def scan(
    text: str, lines: Collection[int] | None = None, *, baseline: bytes | None = None, path: str = ""
) -> list[Leak]:
    """The secrets on the given lines (from 1), or on all.

    `path` serves only the baseline entries that record a token's prefix in place of its value.
    """
    doubtful = suspects(text, lines)
    if not doubtful:
        return []
    from git_handoff.secrets.engine import secrets_on

    every_line = text.split("\n")
    leaks = []
    for line in doubtful:
        below = next(filter(str.strip, every_line[line.number : line.number + 3]), "")
        for hit in secrets_on(line):
            if not tokens.is_bare_header(hit, line.text, below):
                leaks.append(_leak("secret", line, hit, baseline, path))
    return leaks


def scan_private(
    text: str,
    lines: Collection[int] | None = None,
    *,
    baseline: bytes | None = None,
    is_author: Callable[[str], bool] = lambda address: False,
) -> list[Leak]:
    """The same for private data."""
    leaks = []
    previous = ""
    for number, line in enumerate(text.split("\n"), 1):
        if line and (lines is None or number in lines):
            for hit in private_data(line, is_author):
                leaks.append(_leak("private-data", Line(number, line, previous, ""), hit, baseline, ""))
        previous = line
    return leaks


def _leak(rule: str, line: Line, hit: Hit, baseline: bytes | None, path: str) -> Leak:
    allowed = False
    if baseline or any("pragma" in text for text in (line.text, line.previous, line.above)):
        from git_handoff.secrets.engine import is_allowed, read_baseline

        allowed = is_allowed(line, hit, read_baseline(baseline), path)
    return Leak(line.number, hit.start, hit.end, rule, hit.kind, line.text[hit.start : hit.end], allowed)


def read_lines(text: str) -> Iterator[Line]:
    """Each line that is not empty, with its context."""
    previous = above = ""
    in_key = in_table = False
    for number, line in enumerate(text.split("\n"), 1):
        bare = line.strip()
        if bare:
            yield Line(number, line, previous, above)
        previous = line
        in_table = in_table and "|" in line
        if in_key:
            keeps_introduction = bool(tokens.body_of(line)) or ": " in line
        else:
            keeps_introduction = in_table or bare.startswith(("```", "~~~"))
        if not bare or keeps_introduction:
            continue
        in_key = tokens.opens_key(line) or tokens.opens_public_block(line)
        in_table = "|" in bare and not bare.strip("|-: ")  # the rule under a table's header
        if not in_table:
            above = line[-_INTRODUCTION_CHARS:]


def suspects(text: str, numbers: Collection[int] | None = None) -> list[Line]:
    """The lines, of those asked for, that the engine must see."""
    lines = [line for line in read_lines(text) if numbers is None or line.number in numbers]
    # Most lines also introduce the next one, and most texts hold few cues: look at each once, for those few.
    lower = {own: lowered(own) for line in lines for own in (line.text, line.above)}
    everything = "\n".join(lower.values())
    cued = []
    for cues, find in _CUED:
        present = [cue for cue in cues if cue in everything]
        if present:
            cued.append(({own for cue in present for own in lower if cue in lower[own]}, find))

    def is_suspect(line: Line) -> bool:
        if tokens.runs(line.text) and tokens.may_hold_token(line.text, line.above):
            return True
        for texts, find in cued:
            if (line.text in texts or line.above in texts) and any(find(line.text, line.above)):
                return True
        return False

    return list(filter(is_suspect, lines))


def blank(text: str, leaks: Iterable[Leak]) -> str:
    """The text with each of these leaks that is not allowed replaced. Lines keep their numbers."""
    refused = sorted(leak for leak in leaks if not leak.allowed)
    if not refused:
        return text
    lines = text.split("\n")
    for number, on_line in groupby(refused, key=lambda leak: leak.line):
        line, kept, position = lines[number - 1], [], 0
        for leak in on_line:
            if leak.start >= position:  # a secret and an address can overlap
                kept += [line[position : leak.start], REDACTED]
            position = max(position, leak.end)
        lines[number - 1] = "".join(kept) + line[position:]
    return _without_echoes("\n".join(lines), {leak.value for leak in refused})


def _without_echoes(text: str, values: set[str]) -> str:
    """A password that one line labels may stand on another with no label."""

    def replace(match: re.Match[str]) -> str:
        word = match[0].strip(".,;:()*")
        if len(word) >= _SHORTEST_ECHO and word in values:
            return match[0].replace(word, REDACTED)
        return match[0]

    return re.sub(r"""[^\s`"'|]+""", replace, text)
