"""What the gate hands to a hook or a report."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from git_handoff.findings import Finding, graded
from git_handoff.project import Project

LINE, NOTE = "line", "note"
# For a comment in the editor, by what is due.
HINTS = {
    LINE: 'This commit needs a handoff. Add a line such as "Next: add jitter to the delay", or "Next: none".',
    NOTE: "This commit needs a note, and a Next line will not do. Write one with: handoff write",
}


class Verdict(NamedTuple):
    findings: list[Finding]
    notices: Sequence[str] = ()  # worth telling, but nothing to fix


def verdict(project: Project, findings: Iterable[Finding], notices: Sequence[str] = ()) -> Verdict:
    """Grade the findings, and drop any that is there twice."""
    return Verdict(graded(dict.fromkeys(findings), project.settings.rules), notices)
