"""Findings and other lines for a terminal, and findings as JSON."""

import os
import sys
from collections.abc import Iterable
from typing import TextIO

from git_handoff.errors import explain
from git_handoff.findings import Finding, Refused
from git_handoff.text import printable

RED, YELLOW, CYAN = "1;31", "1;33", "36"


def paint(text: str, colour: str, stream: TextIO) -> str:
    wanted = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{colour}m{text}\x1b[0m" if wanted else text


def say(*lines: str, stream: TextIO | None = None) -> None:
    for line in lines:
        print(printable(line), file=stream or sys.stdout)


def report_failure(error: Exception) -> int:
    """Print why a command could not do its job, and return the exit code for that."""
    if os.environ.get("HANDOFF_DEBUG"):
        raise error
    failure = explain(error)
    say(f"handoff: error: {failure.message}", stream=sys.stderr)
    if failure.help:
        say(f"help: {failure.help}", stream=sys.stderr)
    return 2


# Findings about the commit or the branch have no file, so the program's name stands in its place.
_NO_PLACE = "handoff"


def finding_lines(finding: Finding, stream: TextIO | None = None) -> list[str]:
    """`path:line: rule: message` and `help:`, in colour when `stream` is a terminal."""
    warns = finding.severity == "warning"
    rule, label = finding.rule, "help:"
    if stream:
        rule, label = paint(rule, YELLOW if warns else RED, stream), paint(label, CYAN, stream)
    place = f"{printable(finding.path)}:{finding.line or 1}" if finding.path else _NO_PLACE
    return [
        f"{place}: {rule}: {printable(finding.message)}{' (warning)' if warns else ''}",
        *(f"  {printable(detail)}" for detail in finding.details),
        f"{label} {printable(finding.help)}",
    ]


def finding_json(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path or None,
        "line": (finding.line or 1) if finding.path else None,
        "message": "\n".join((finding.message, *finding.details)),
        "help": finding.help,
    }


def print_findings(findings: Iterable[Finding], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    for finding in findings:
        print(*finding_lines(finding, stream), sep="\n", file=stream)


def print_notices(notices: Iterable[str], stream: TextIO | None = None) -> None:
    say(*(f"{_NO_PLACE}: {notice}" for notice in notices), stream=stream)


def print_refusal(refusal: Refused) -> None:
    print_findings(refusal.findings, sys.stderr)
    kept = f" Your text waits in {refusal.draft}" if refusal.draft else ""
    say(f"Nothing was saved.{kept}", stream=sys.stderr)
