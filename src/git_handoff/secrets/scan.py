"""The way in: find secrets and private data in text, or blank them out.

Clean text never loads detect-secrets.
"""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import groupby
from typing import NamedTuple

from git_handoff.secrets.private_data import private_data
from git_handoff.secrets.screen import Line, suspects
from git_handoff.secrets.values import Hit

REDACTED = "[redacted]"
_SHORTEST_ECHO = 6


class Leak(NamedTuple):
    line: int
    start: int
    end: int
    kind: str
    value: str  # never show or store it
    allowed: bool  # by a pragma or the baseline

    @property
    def fingerprint(self) -> str:
        return self.value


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

    return [_leak(line, hit, baseline, path) for line in doubtful for hit in secrets_on(line)]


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
                leaks.append(_leak(Line(number, line, previous, ""), hit, baseline, ""))
        previous = line
    return leaks


def _leak(line: Line, hit: Hit, baseline: bytes | None, path: str) -> Leak:
    allowed = False
    if baseline or any("pragma" in text for text in (line.text, line.previous, line.above)):
        from git_handoff.secrets.baseline import read_baseline
        from git_handoff.secrets.engine import is_allowed

        allowed = is_allowed(line, hit, read_baseline(baseline), path)
    return Leak(line.number, hit.start, hit.end, hit.kind, line.text[hit.start : hit.end], allowed)


def redact(text: str, baseline: bytes | None = None) -> str:
    """The text with each secret that is not allowed replaced."""
    return blank(text, scan(text, baseline=baseline))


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
