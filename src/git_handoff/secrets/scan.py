"""The way in: find secrets in text, or blank them out. Clean text never loads detect-secrets."""

import re
from collections.abc import Collection
from typing import NamedTuple

from git_handoff.secrets.screen import Line, suspects

REDACTED = "[redacted]"
_SHORTEST_ECHO = 6


class Leak(NamedTuple):
    line: int
    kind: str
    fingerprint: str  # identifies the value; a short password can be guessed from it, so never show it
    allowed: bool  # by a pragma or the baseline


def scan(
    text: str,
    lines: Collection[int] | None = None,
    *,
    baseline: bytes | None = None,
    cache_dir: str | None = None,
    path: str = "",
) -> list[Leak]:
    """The secrets on the given lines (from 1), or on all.

    `path` serves only the baseline entries that record a token's prefix in place of its value.
    """
    doubtful = suspects(text, lines)
    if not doubtful:
        return []
    if cache_dir is None:
        return _leaks(doubtful, baseline, path)

    from git_handoff.secrets import screen

    place = screen.location(cache_dir, (doubtful, baseline, path if baseline else ""))
    remembered = screen.recall(place)
    if remembered is not None:
        return [Leak(*row, allowed=True) for row in remembered]
    leaks = _leaks(doubtful, baseline, path)
    if all(leak.allowed for leak in leaks):
        screen.remember(place, [leak[:3] for leak in leaks])
    return leaks


def _leaks(lines: list[Line], baseline: bytes | None, path: str) -> list[Leak]:
    from git_handoff.secrets.baseline import read_baseline
    from git_handoff.secrets.engine import secrets_on

    known = read_baseline(baseline)
    return [
        Leak(line.number, secret.kind, secret.fingerprint, secret.allowed)
        for line in lines
        for secret in secrets_on(line, known, path)
    ]


def redact(text: str, baseline: bytes | None = None) -> str:
    """The text with each secret that is not allowed replaced. Lines keep their numbers."""
    doubtful = suspects(text)
    if not doubtful:
        return text

    from git_handoff.secrets.baseline import read_baseline
    from git_handoff.secrets.engine import secrets_on

    known = read_baseline(baseline)
    lines, values = text.split("\n"), set()
    for line in doubtful:
        kept, position = [], 0
        for secret in secrets_on(line, known):
            if not secret.allowed:
                kept += [line.text[position : secret.start], REDACTED]
                values.add(line.text[secret.start : secret.end])
                position = secret.end
        lines[line.number - 1] = "".join(kept) + line.text[position:]
    return _without_echoes("\n".join(lines), values) if values else text


def _without_echoes(text: str, values: set[str]) -> str:
    """A password that one line labels may stand on another with no label."""

    def blank(match: re.Match[str]) -> str:
        word = match[0].strip(".,;:()*")
        return (
            match[0].replace(word, REDACTED) if len(word) >= _SHORTEST_ECHO and word in values else match[0]
        )

    return re.sub(r"""[^\s`"'|]+""", blank, text)
