"""Options and output that several commands share."""

import os
import sys
from collections.abc import Iterable

import click

from git_handoff.report import say

json_option = click.option(
    "--format",
    "as_json",
    type=click.Choice(["text", "json"]),
    default="text",
    callback=lambda context, parameter, value: value == "json",
    help="Output format.",
)


def print_skipped(problems: Iterable[tuple[str, str]]) -> None:
    say(*(f"handoff: skipped {path}: {reason}" for path, reason in problems), stream=sys.stderr)


def from_root(root: str, typed: str) -> str:
    """A path as the repository knows it: "." for the root itself, and empty for one outside it."""
    folder, name = os.path.split(os.path.abspath(typed))
    location, top = os.path.join(os.path.realpath(folder), name), os.path.join(root, "")
    if os.path.realpath(location) == root:
        return "."
    return location.removeprefix(top).replace(os.sep, "/") if location.startswith(top) else ""
