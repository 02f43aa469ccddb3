"""The trailers that a commit gets from its handoff or waiver: short, masked, and inert on a forge."""

import re

from git_handoff.gate.freshness import Tip
from git_handoff.gate.update import Update
from git_handoff.git.message import Trailers
from git_handoff.notes.message_lines import FILE_KEY, NEXT_KEY, SUMMARY_KEY, WAIVER_KEY
from git_handoff.notes.summary import next_line, summary_line
from git_handoff.places import BASELINE_FILE
from git_handoff.project import Project
from git_handoff.secrets.scan import blank, scan, scan_private
from git_handoff.text import printable, shorten

_CLOSING_WORD = r"\b(?i:clos|fix|resolv|implement|complet|reopen)\w{0,3}:? *(?i:issues? )?"
_TRACKER_KEY = r"(?!(?:UTF|SHA|ISO|RFC|CVE|AES|PEP)-)(?:[A-Z][A-Z0-9_]+|gh)-\d+"
# What a forge obeys anywhere in a message: a sign that a pattern needs, the pattern, and a harmless spelling.
_FORGE_COMMANDS = (
    ("[", r"(?i)\[((?:skip|no)[ _-]\w+|\w+[ _-]skip|issue:[^]]+)\]", r"(\1)"),
    ("*", r"\*{3}(NO_CI)\*{3}", r"\1"),
    (
        "://",
        r"<?https?://[^/ ]+/(\S+?)/(?:-/)?(?:issues|work_items|pulls?)/(\d+)(?:[/?#][\w=-]*)?>?",
        r"\1#\2",
    ),
    ("#", r"(?<=\w)#(?=\d+\b)", " #"),
    ("#", r"#(?=\d+\b)", "no. "),
    ("://", rf"({_CLOSING_WORD})(https?://\S+)", r"\1(\2)"),
    ("-", rf"({_CLOSING_WORD})\b({_TRACKER_KEY})", r"\1(\2)"),
)


def note_trailers(project: Project, tip: Tip, update: Update) -> Trailers:
    """For a pending commit that carries this update, or holds work that the note saw."""
    width = project.settings.trailer_width
    baseline = tip.snapshot.read(BASELINE_FILE)
    trailers = []
    for key, text in zip((SUMMARY_KEY, NEXT_KEY), _summary_and_next(update, baseline), strict=True):
        # Masked again because markup may have hidden a value, and before the cut, which may split one.
        if text:
            trailers.append((key, shorten(_harmless(text, baseline), width - len(f"{key}: "))))
    path = printable(_masked(update.document.path, baseline))
    # A path cannot be cut. A commit that holds the file does without it; push needs it from any other.
    holds_file = tip.pending and any(change.path == update.document.path for change in tip.pending.changes)
    if len(f"{FILE_KEY}: {path}") <= width or not holds_file:
        trailers.append((FILE_KEY, path))
    return trailers


def waiver_trailer(project: Project, reason: str) -> tuple[str, str]:
    """A long reason is folded and not cut, since it is written nowhere else."""
    from textwrap import fill

    label = f"{WAIVER_KEY}: "
    folded = fill(
        _harmless(reason, None),
        project.settings.trailer_width,
        initial_indent=label,
        subsequent_indent=" ",
        break_on_hyphens=False,
    )
    return WAIVER_KEY, folded.removeprefix(label)


def _summary_and_next(update: Update, baseline: bytes | None) -> tuple[str, str]:
    """Masked in the note's own context, where a label or a table header shows a value to be a password."""
    handoff, lines = update.handoff, update.document.lines
    entry = "\n".join(lines[handoff.line - 1 : handoff.end])
    masked = blank(entry, scan(entry, baseline=baseline))
    handoff, items = update.as_in("\n".join([*lines[: handoff.line - 1], masked, *lines[handoff.end :]]))
    return summary_line(handoff, items), next_line(handoff, items)


def _harmless(text: str, baseline: bytes | None) -> str:
    return printable(defused(" ".join(_masked(text, baseline).split())))


def defused(text: str) -> str:
    """The same words, spelled so that no forge closes an issue or skips a pipeline over them."""
    for sign, pattern, spelling in _FORGE_COMMANDS:
        if sign in text:  # compiling them all would slow every commit
            text = re.sub(pattern, spelling, text)
    return text


def _masked(text: str, baseline: bytes | None) -> str:
    return blank(text, scan(text, baseline=baseline) + scan_private(text, baseline=baseline))
