"""What a branch's notes and lines say, and that as the description of a pull request."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_handoff.gate.documents import handoff_documents
from git_handoff.gate.freshness import is_to_be_squashed
from git_handoff.gate.trailers import defused
from git_handoff.gate.update import updates_among
from git_handoff.git.history import EVERY_COMMIT, Commit, commits, excluding
from git_handoff.index.entries import HANDOFF, Entry, handoff_entries, open_entries
from git_handoff.notes.message_lines import NO_NEXT_STEP, next_steps_in
from git_handoff.notes.model import LASTING_PARTS, PARTS
from git_handoff.notes.summary import next_steps, summary_line
from git_handoff.project import Project
from git_handoff.secrets.masking import mask, mask_file
from git_handoff.text import counted, printable

_MOST_REPORTS = 50
_MOST_CHARS = 60_000  # GitHub refuses a description of more than 65,536
_SHOWN_PARTS = ("done", "decisions", "dead_ends", "should_know", "in_progress", "deferred", "revisit")
# Code in backticks is inert already. A mention would notify somebody, and the rest is markup.
_ACTIVE = re.compile(
    r"(?P<code>(?<![`\\])`[^`]+`(?!`))|(?P<mention>(?<![\w`])@[\w/-]+)|[\\`<>\[\]*~&|$]|\b_|_\b|^[#+/=-]"
)


class Report(NamedTuple):
    """What one note, or one commit without a note, says. All of it is masked."""

    commit: Commit
    summary: str
    next_steps: Sequence[str]
    path: str = ""  # empty without a note
    entries: Sequence[Entry] = ()

    @property
    def is_note_or_line(self) -> bool:
        return bool(self.path or self.next_steps)


def reports_in(project: Project, commit: Commit) -> Iterator[Report]:
    """Of a commit's notes, newest first, or else of its message."""
    repo = project.repo
    line = [mask(step, repo) for step in next_steps_in(commit.message)]
    has_note = False
    for update in updates_among(project, list(handoff_documents(project, commit.changes)), commit):
        has_note = True
        document = update.document
        handoff, items = update.as_in(mask_file(repo, document.path, document.text))
        summary = summary_line(handoff, items)
        steps = line or [item.text for item in next_steps(handoff)]
        # What a file kept by hand said before this commit is not this branch's doing.
        new_lines = document.added | {item.line for item in update.items}
        entries = [entry for entry in handoff_entries(handoff) if entry.line in new_lines]
        yield Report(commit, summary, steps, document.path, entries)
    if not has_note and not commit.is_merge:
        yield Report(commit, mask(commit.subject, repo), line)


def newest_next_steps(reports: Sequence[Report]) -> Sequence[str]:
    """Those of the newest note or line alone: older ones are done, or were dropped."""
    steps = next((report.next_steps for report in reports if report.is_note_or_line), ())
    return [step for step in steps if step.strip(".").lower() != NO_NEXT_STEP]


def description(project: Project, base_ids: Sequence[str], tip: str) -> str:
    """Markdown in which users' text stays text, and on which a forge does not act. Empty for no commits."""
    reports: list[Report] = []
    older = 0
    revisions = [tip, *excluding(base_ids)]
    for commit in commits(project.repo, revisions, project.places.handoff_pathspecs(), EVERY_COMMIT):
        if len(reports) < _MOST_REPORTS:
            reports += reports_in(project, commit)
        else:
            older += 1

    sections = {"summary": _summaries(reports)}
    entries = _entries(reports)
    for part in _SHOWN_PARTS:
        sections[part] = [entry.text for entry in entries if entry.part == part]
    sections["done"] = [text for text in sections["done"] if text not in sections["summary"]]
    sections["next_steps"] = list(newest_next_steps(reports))

    lines = []
    for part, texts in sections.items():
        if texts:
            lines += [f"## {PARTS[part]}", "", *(f"- {as_text(text)}" for text in dict.fromkeys(texts)), ""]
    if older:
        left_out = counted(older, "older commit")
        lines.append(f"Not described here: {left_out}. `handoff log` lists their notes.\n")
    text = "\n".join(lines)
    if len(text) > _MOST_CHARS:
        text = text[:_MOST_CHARS].rpartition("\n")[0] + "\n\nThe rest does not fit: `handoff resume --all`.\n"
    return text


def as_text(text: str) -> str:
    """One line of Markdown that shows as it was typed, apart from its bold."""

    def inert(match: re.Match[str]) -> str:
        if match["mention"]:
            return f"`{match[0]}`"
        return match["code"] or f"\\{match[0]}"

    text = re.sub(r"(?<![\w/`])\*\*(\w[^*`]*)\*\*", r"\1", " ".join(text.split()))
    return _ACTIVE.sub(inert, printable(defused(text)))


def _summaries(reports: Sequence[Report]) -> list[str]:
    """Oldest first. A note speaks for the commits before it, so only later subjects are added."""
    summaries = []
    is_noted = False
    for report in reports:
        is_noted = is_noted or bool(report.path)
        if report.path or not (is_noted or is_to_be_squashed(report.commit)):
            summaries.append(report.summary)
    return [summary for summary in reversed(summaries) if summary]


def _entries(reports: Sequence[Report]) -> list[Entry]:
    """What was done, and what is still open, oldest first."""
    entries = []
    for age, report in enumerate(reports):
        rank = f"{len(reports) - age:06}"
        entries += [entry._replace(rank=rank, note=rank, kind=HANDOFF) for entry in report.entries]
    shown = [*open_entries(entries), *(entry for entry in entries if entry.part not in LASTING_PARTS)]
    return sorted(shown, key=lambda entry: (entry.rank, entry.line))
