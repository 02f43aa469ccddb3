"""A verdict in the formats of GitHub Actions and GitLab. Users' text is masked, and stays text."""

import zlib
from collections.abc import Sequence

from git_handoff.findings import Finding, has_errors
from git_handoff.index.pull_request import as_text
from git_handoff.report import mask
from git_handoff.settings import SETTINGS_FILE
from git_handoff.text import printable, shorten

_MOST_ITEMS = 20


def annotations(findings: Sequence[Finding], notices: Sequence[str]) -> list[str]:
    lines = [f"::notice title=handoff::{_data(notice)}" for notice in notices]
    for finding in findings:
        place = f"file={_property(finding.path)},line={finding.line or 1}," if finding.path else ""
        message = "%0A".join(map(_data, _message_lines(finding)))
        lines.append(f"::{finding.severity} {place}title={finding.rule}::{message}")
    return lines


def job_summary(findings: Sequence[Finding], notices: Sequence[str], description: str) -> str:
    """`description` is Markdown that is masked and escaped already."""
    lines = [f"## Handoff check {'failed' if has_errors(findings) else 'passed'}", ""]
    lines += [f"- {_markdown(notice)}" for notice in notices[:_MOST_ITEMS]]
    for finding in findings[:_MOST_ITEMS]:
        place = f"{_markdown(finding.path)}, line {finding.line or 1}: " if finding.path else ""
        lines.append(f"- **{finding.rule}**: {place}{_markdown(finding.message)}")
    if len(findings) > _MOST_ITEMS:
        lines.append(f"- The job's log has {len(findings) - _MOST_ITEMS:,} more.")
    return "\n".join([*lines, "", description, ""])


def code_quality(findings: Sequence[Finding]) -> list[dict[str, object]]:
    """GitLab wants a file for every finding, so one about the branch stands at the settings file."""
    report: list[dict[str, object]] = []
    for finding in findings:
        identity = ascii((finding.path, finding.line, finding.message))
        report.append(
            {
                "description": "\n".join(_message_lines(finding)),
                "check_name": finding.rule,
                "fingerprint": f"{finding.rule}-{zlib.crc32(identity.encode()):08x}",
                "severity": "critical" if finding.severity == "error" else "minor",
                "location": {"path": finding.path or SETTINGS_FILE, "lines": {"begin": finding.line or 1}},
            }
        )
    return report


def _message_lines(finding: Finding) -> list[str]:
    return [finding.message, *finding.details, f"help: {finding.help}"]


def _markdown(text: str) -> str:
    return as_text(shorten(mask(text), 300))


def _data(text: str) -> str:
    return printable(mask(text)).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
