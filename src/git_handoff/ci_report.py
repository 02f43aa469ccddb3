"""Annotations and the job summary of GitHub Actions. Users' text stays text in both."""

import string
from collections.abc import Iterable, Sequence

from git_handoff.findings import Finding, has_errors
from git_handoff.notes.markup import plain
from git_handoff.notes.model import PARTS
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.summary import summary_line
from git_handoff.rules.document import Document
from git_handoff.secrets.scan import redact
from git_handoff.text import printable, shorten

_MOST_HANDOFFS = 20  # GitHub drops a summary over 1 MiB, and nobody reads that far
_MOST_ITEMS = 20
_SHOWN_PARTS = ("done", "in_progress", "decisions", "dead_ends", "deferred", "should_know", "next_steps")
_AS_TEXT = {ord(mark): f"\\{mark}" for mark in string.punctuation}


def annotation(finding: Finding) -> str:
    place = f"file={_property(finding.path)},line={finding.line or 1}," if finding.path else ""
    lines = (finding.message, *finding.details, f"help: {finding.help}")
    return f"::{finding.severity} {place}title={finding.rule}::" + "%0A".join(map(_data, lines))


def notice(text: str) -> str:
    return f"::notice title=handoff::{_data(text)}"


def job_summary(findings: Sequence[Finding], notices: Iterable[str], documents: Sequence[Document]) -> str:
    lines = [f"## Handoff check {'failed' if has_errors(findings) else 'passed'}", ""]
    lines += [f"- {_text(line)}" for line in list(notices)[:_MOST_ITEMS]]
    for finding in findings[:_MOST_ITEMS]:
        place = f"{_text(finding.path)}, line {finding.line or 1}: " if finding.path else ""
        lines.append(f"- **{finding.rule}**: {place}{_text(finding.message)}")
    for document in documents[::-1][:_MOST_HANDOFFS]:
        # A file that is refused for what it holds is not repeated where more people see it.
        if not any(finding.path == document.path and finding.rule == "private-data" for finding in findings):
            lines += _handoff_lines(document)
    if len(documents) > _MOST_HANDOFFS:
        lines += ["", f"{len(documents) - _MOST_HANDOFFS:,} older handoffs are not shown."]
    return "\n".join(lines) + "\n"


def _handoff_lines(document: Document) -> list[str]:
    lines = []
    for handoff in [entry for entry in read_handoffs(redact(document.text)) if document.adds(entry)][:3]:
        new = [item for item in handoff.items if document.adds(item)]
        lines += ["", f"### {_text(summary_line(handoff, new))}", "", _text(document.path)]
        for part in _SHOWN_PARTS:
            if items := [item for item in handoff.part(part) if item in new][:_MOST_ITEMS]:
                lines += ["", f"**{PARTS[part]}**", "", *(f"- {_text(plain(item.text))}" for item in items)]
    return lines


def _text(text: str) -> str:
    return printable(shorten(redact(text), 300)).translate(_AS_TEXT)


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
