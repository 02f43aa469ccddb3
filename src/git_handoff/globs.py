"""Path patterns in settings: `*`, `?` and `**`, as in .gitignore. Brackets are literal."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def matcher(patterns: Iterable[str], *, anywhere: bool = False) -> Callable[[str], bool]:
    """A test for paths. With `anywhere`, a pattern without a slash matches in every folder."""
    names, expressions = set(), []
    for pattern in patterns:
        floats = anywhere and "/" not in pattern.rstrip("/")
        if floats and literal_start(pattern) == pattern:
            # Most patterns are plain names, and compiling them would cost each hook a millisecond.
            names.add(pattern.rstrip("/"))
        else:
            expressions.append(_expression(("**/" if floats else "") + from_root(pattern)))
    regex = re.compile(f"(?:{'|'.join(expressions)})(?:/|\\Z)", re.DOTALL) if expressions else None
    return lambda path: not names.isdisjoint(path.split("/")) or bool(regex and regex.match(path))


def ignore_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A test for paths in which `!pattern` takes paths back, and the last pattern that matches decides."""
    runs = [
        (is_negated, matcher((pattern.removeprefix("!") for pattern in run), anywhere=True))
        for is_negated, run in groupby(patterns, key=lambda pattern: pattern.startswith("!"))
    ]

    def is_ignored(path: str) -> bool:
        for is_negated, matches in reversed(runs):
            if matches(path):
                return not is_negated
        return False

    return is_ignored


def from_root(pattern: str) -> str:
    return pattern.removeprefix("./").strip("/")


def literal_start(pattern: str) -> str:
    return pattern.partition("*")[0].partition("?")[0]


def _expression(pattern: str) -> str:
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", pattern)
    return "".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces)
