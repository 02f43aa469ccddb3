"""Findings are data: rules return them, and `report` prints them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

FRESHNESS_RULES = ("missing", "stale", "not-staged", "cosmetic")
ERROR_RULES = (
    *FRESHNESS_RULES,
    "secret",
    "private-data",
    "hidden-text",
    "over-budget",
    "placeholder",
    "conflict-marker",
    "unreadable",
)
WARNING_RULES = (
    "transcript",
    "no-next-step",
    "no-reason",
    "no-cause",
    "vague",
    "long-rationale",
    "no-git-state",
    "predates-work",
    "repetitive",
    "ephemeral",
    "dangling-path",
)


class Finding(NamedTuple):
    rule: str
    path: str  # empty when it concerns no one file
    line: int  # 0 when it concerns no one line
    message: str
    help: str
    details: tuple[str, ...] = ()  # further lines of the message
    severity: str = ""  # "error" or "warning"; a rule sets it only to excuse a finding


def graded(findings: Iterable[Finding], levels: Mapping[str, str]) -> list[Finding]:
    """Give each finding its severity under the `[rules]` settings, errors first."""
    kept = []
    for finding in findings:
        level = levels.get(finding.rule, "error" if finding.rule in ERROR_RULES else "warn")
        if level != "off":
            severity = finding.severity or ("error" if level == "error" else "warning")
            kept.append(finding._replace(severity=severity))
    return sorted(kept, key=lambda finding: finding.severity != "error")


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


class Refused(Exception):
    """Text was not saved, because of these findings. `draft` is the file where it waits."""

    def __init__(self, findings: Iterable[Finding], draft: str = "") -> None:
        super().__init__("refused")
        self.findings = list(findings)
        self.draft = draft
