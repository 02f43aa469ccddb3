"""The open items that the hooks bring up unasked. A reminder is no reason to fail, so these never raise."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing

from git_handoff.index.database import Index
from git_handoff.index.entries import Entry
from git_handoff.index.store import UNCOMMITTED
from git_handoff.project import Project
from git_handoff.text import shorten

MOST_REMINDERS = 3

_LABELS = {"dead_ends": "dead end", "revisit": "revisit"}
_AGENTS_PARTS = ("dead_ends", "should_know", "decisions")


def reminders(project: Project, paths: Iterable[str]) -> list[str]:
    """For a commit: the dead ends and revisit triggers that name a staged file."""
    staged = set(paths)
    found = _ask(project, lambda index: index.open_about(staged, listed=False))
    lines = [
        f"{_LABELS[entry.part]} [{entry.id}]: {shorten(entry.as_written, 200)}"
        for entry in found
        # A note that comes with this commit is no news to its author.
        if entry.part in _LABELS and not (entry.path in staged and entry.rank.startswith(UNCOMMITTED))
    ]
    return lines[:MOST_REMINDERS]


def items_naming(project: Project, paths: Iterable[str]) -> list[Entry]:
    """Dead ends, gotchas and decisions: those with the exact path first, then dead ends, then the newest."""
    wanted = set(paths)
    found = _ask(project, lambda index: index.open_about(wanted, listed=False))
    items = [entry for entry in found if entry.part in _AGENTS_PARTS]
    return sorted(items, key=lambda entry: (wanted.isdisjoint(entry.paths), entry.part != "dead_ends"))


def items_with_words(project: Project, stems: Sequence[str]) -> list[Entry]:
    """The dead ends and decisions that hold one of these lower-case words or beginnings, newest first."""
    return _ask(project, lambda index: index.open_with_words(stems, ("dead_ends", "decisions")))


def _ask(project: Project, question: Callable[[Index], list[Entry]]) -> list[Entry]:
    try:
        with project.repo.offline(), closing(Index(project, recent=True, is_hook=True)) as index:
            return question(index)
    except Exception:
        if os.environ.get("HANDOFF_DEBUG"):
            raise
        return []
