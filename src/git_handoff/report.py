"""The output boundary. All that is printed passes through here, and is masked on its way.

`mask` and `mask_json` do the same for the other exits: replies to agents, and files such as a CI summary.
"""

import os
import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TextIO

from git_handoff.errors import explain
from git_handoff.findings import Finding, Refused
from git_handoff.secrets.masking import mask as mask
from git_handoff.secrets.masking import mask_json as mask_json
from git_handoff.spelling import runnable
from git_handoff.text import printable

RED, YELLOW, CYAN = "1;31", "1;33", "36"
# Findings about the commit or the branch have no file, so the program's name stands in its place.
_NO_PLACE = "handoff"


def paint(text: str, colour: str, stream: TextIO) -> str:
    wanted = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{colour}m{text}\x1b[0m" if wanted else text


def say(*lines: str, stream: TextIO | None = None) -> None:
    """Print each as one line, whatever it holds."""
    for line in _safe_lines(lines):
        print(runnable(line) if line.startswith("help:") else line, file=stream or sys.stdout)


def show(text: str, stream: TextIO | None = None) -> None:
    """Print a text of several lines, with its tabs."""
    for line in mask(text).removesuffix("\n").split("\n"):
        print("\t".join(map(printable, line.split("\t"))), file=stream or sys.stdout)


def print_json(data: object) -> None:
    import json

    # Escaped to ASCII, so that no character of a note can steer a terminal.
    print(json.dumps(mask_json(data), indent=2))


def _safe_lines(lines: Sequence[str]) -> list[str]:
    # Masked as one text, since a label may stand on the line above its value.
    masked = iter(mask("\n".join(lines)).split("\n"))
    return [printable("\n".join(islice(masked, line.count("\n") + 1))) for line in lines]


def report_failure(error: Exception) -> int:
    """Print why a command could not do its job, and return the exit code for that."""
    if os.environ.get("HANDOFF_DEBUG"):
        raise error
    failure = explain(error)
    say(f"handoff: error: {failure.message}", stream=sys.stderr)
    if failure.help:
        say(f"help: {failure.help}", stream=sys.stderr)
    return 2


def finding_lines(finding: Finding, stream: TextIO | None = None) -> list[str]:
    """`path:line: rule: message` and `help:`, in colour when `stream` is a terminal."""
    warns = finding.severity == "warning"
    rule, label = finding.rule, "help:"
    if stream:
        rule, label = paint(rule, YELLOW if warns else RED, stream), paint(label, CYAN, stream)
    path, message, fix, *details = _safe_lines(
        [finding.path, finding.message, finding.help, *finding.details]
    )
    place = f"{path}:{finding.line or 1}" if path else _NO_PLACE
    if warns:
        message += " (warning)"
    return [
        f"{place}: {rule}: {message}",
        *(f"  {runnable(detail)}" for detail in details),
        f"{label} {runnable(fix)}",
        *(f"  or: {runnable(other)}" for other in _safe_lines(list(finding.alternatives))),
    ]


def finding_json(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path or None,
        "line": (finding.line or 1) if finding.path else None,
        "message": "\n".join((finding.message, *map(runnable, finding.details))),
        "help": runnable(finding.help),
        "alternatives": [runnable(other) for other in finding.alternatives],
    }


def print_findings(findings: Iterable[Finding], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    for finding in findings:
        print(*finding_lines(finding, stream), sep="\n", file=stream)


def print_notices(notices: Iterable[str], stream: TextIO | None = None) -> None:
    for notice in _safe_lines(list(notices)):
        print(f"{_NO_PLACE}: {runnable(notice)}", file=stream or sys.stdout)


def print_refusal(refusal: Refused) -> None:
    print_findings(refusal.findings, sys.stderr)
    kept = f" Your text waits in {refusal.draft}" if refusal.draft else ""
    say(f"Nothing was saved.{kept}", stream=sys.stderr)
