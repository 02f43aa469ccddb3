"""The trailers that a commit gets from its handoff."""

import re

from git_handoff.gate.freshness import Tip
from git_handoff.gate.update import Update
from git_handoff.git.message import Trailers
from git_handoff.notes.message_lines import FILE_KEY, NEXT_KEY, SUMMARY_KEY, WAIVER_KEY
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.summary import next_line, summary_line
from git_handoff.places import BASELINE_FILE
from git_handoff.secrets.private_data import private_data
from git_handoff.secrets.scan import REDACTED, redact
from git_handoff.text import printable, shorten

MAX_VALUE_CHARS = 120

# Forges obey these wherever they stand in a message: one skips CI, the other closes an issue.
_SKIPS_CI = r"(?i)\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)\]"
_CLOSES_AN_ISSUE = r"(?i)\b((?:clos|fix|resolv|implement)\w{0,3}:? (?:issues? )?)#(?=\d)"


def handoff_trailers(tip: Tip, update: Update) -> Trailers:
    """For a pending commit that carries this update, or is covered through its Working Tree list."""
    baseline = tip.snapshot.read(BASELINE_FILE)
    summary, next_step = _scanned_lines(update, baseline)
    if "#" in next_step:
        # A step that is still to do must not close its issue.
        next_step = re.sub(_CLOSES_AN_ISSUE, r"\1no. ", next_step)
    trailers = [(SUMMARY_KEY, _value(summary, baseline)), (NEXT_KEY, _value(next_step, baseline))]
    path = printable(redact(update.document.path, baseline))
    return [*((key, value) for key, value in trailers if value), (FILE_KEY, path)]


def waiver_trailer(reason: str) -> Trailers:
    return [(WAIVER_KEY, _value(reason, None, limit=None))] if reason else []


def _scanned_lines(update: Update, baseline: bytes | None) -> tuple[str, str]:
    """Scan in the note's own context, where a label or a table header shows a value to be a password."""
    handoff, items = update.handoff, update.items
    lines = update.document.lines
    entry = "\n".join(lines[handoff.line - 1 : handoff.end])
    if (clean := redact(entry, baseline)) != entry:
        text = "\n".join([*lines[: handoff.line - 1], clean, *lines[handoff.end :]])
        starts = {item.line for item in items}
        handoff = min(read_handoffs(text), key=lambda other: abs(other.line - update.handoff.line))
        items = [item for item in handoff.items if item.line in starts]
    return summary_line(handoff, items), next_line(handoff, items)


def _value(text: str, baseline: bytes | None, limit: int | None = MAX_VALUE_CHARS) -> str:
    # Scanned again because markup may have hidden a value, and before the cut, which may split one.
    text = redact(text, baseline)
    if any(private_data(text, lambda address: False)):
        return REDACTED
    if "[" in text:
        text = re.sub(_SKIPS_CI, r"(\1)", text)
    return printable(shorten(text, limit or len(text)))
