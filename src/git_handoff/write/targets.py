"""Where new text goes in each layout: into the handoff that no commit holds yet, else into a new one."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from git_handoff.files import read_as_saved
from git_handoff.git import staging
from git_handoff.notes import render
from git_handoff.notes.reader import read_handoffs
from git_handoff.places import HANDOFF, HANDOFF_FILE, LOG_FILE, NOTES_DIR, is_note
from git_handoff.project import Project
from git_handoff.text import UnreadableError, decode
from git_handoff.write.extend import GitState, styled_like

LOG_TITLE = "# Agent Handoffs\n"

_ENTRY = r"(?m)^## \d{4}-\d\d-\d\d \d\d:\d\d - Handoff.*$"


class Target(NamedTuple):
    path: str
    layout: str
    handoff: str  # the text to add to
    is_new: bool
    committed: str = ""  # the file at HEAD
    original: str = ""  # the file as it is on disk
    before: str = ""  # in a log, the text around the entry
    after: str = ""

    def file_with(self, handoff: str) -> str:
        return styled_like(self.original, self.before + handoff + self.after)


def targets(project: Project, state: GitState) -> Iterator[Target]:
    """The places to try in turn. The last is always a new handoff."""
    layout = project.places.layout
    if layout == "log":
        yield from _log_targets(project, state)
        return
    if layout == "file":
        target = _file_target(project, state)
        yield target
        if target.is_new:
            return
    else:
        for path in pending_notes(project):
            with suppress(UnreadableError):
                original = read_as_saved(project.repo.root, path) or ""
                yield Target(path, layout, decode(original.encode()), False, original=original)
                break
    now = time.gmtime()
    path = f"{NOTES_DIR}{time.strftime('%Y-%m/%Y%m%dT%H%M%SZ', now)}-{state.slug}-{os.urandom(2).hex()}.md"
    yield Target(path, "notes", _header("notes", state), True)


def pending_notes(project: Project) -> Iterator[str]:
    """The notes that no commit holds, the last one saved first."""
    repo = project.repo
    changed = staging.changed_paths(repo, [NOTES_DIR])
    new = [path for path, status in changed.items() if status in ("??", "A ", "AM", " A") and is_note(path)]
    saved = {path: os.lstat(os.path.join(repo.root, path)).st_mtime_ns for path in new}
    for path in sorted(new, key=lambda path: (saved[path], path), reverse=True):
        # A merge, squash, pick or revert stages notes that some commit already has.
        if not (
            os.path.islink(os.path.join(repo.root, path))
            or staging.in_other_commit(repo, path)
            or staging.in_history(repo, path, since=_month_of(path))
        ):
            yield path


def edited_handoffs(project: Project) -> list[str]:
    """Handoff files, other than new notes, that differ from HEAD."""
    changed = staging.changed_paths(project.repo, project.places.handoff_pathspecs())
    return [
        path
        for path, status in changed.items()
        if project.places.role(path) == HANDOFF
        and "D" not in status
        and (status.strip() in ("M", "MM") or not is_note(path))
    ]


def committed_text(project: Project, path: str, revision: str = "HEAD") -> str:
    """A file in a commit, or in the index for an empty revision. Empty when absent or unreadable."""
    return project.repo.text_or_nothing(f"{revision}:{path}")


def _file_target(project: Project, state: GitState) -> Target:
    """Renew the file when git has all of its text, else add to it."""
    names = sorted(name for name in os.listdir(project.repo.root) if name.lower() == HANDOFF_FILE)
    path = names[-1] if names else HANDOFF_FILE
    committed, original = committed_text(project, path), read_as_saved(project.repo.root, path) or ""
    text = _newest_text(project, path, original, committed)
    is_new = text.strip() in ("", committed.strip())
    return Target(path, "file", _header("file", state) if is_new else text, is_new, committed, original)


def _log_targets(project: Project, state: GitState) -> Iterator[Target]:
    committed, original = committed_text(project, LOG_FILE), read_as_saved(project.repo.root, LOG_FILE) or ""
    text = _newest_text(project, LOG_FILE, original, committed) or committed or LOG_TITLE
    before = render.closed(text).removesuffix("\n") + "\n"
    new = Target(LOG_FILE, "log", _header("log", state), True, committed, original, before)
    for last in list(re.finditer(_ENTRY, text))[-1:]:
        title, entry = last[0], text[last.start() :]
        if (
            text.count(title) > committed.count(title)
            and entry.partition("\n")[2].strip() not in committed
            and len(read_handoffs(LOG_TITLE + entry)) == 1
            and not staging.in_other_commit(project.repo, LOG_FILE, adding=title)
        ):
            yield new._replace(handoff=entry, is_new=False, before=text[: last.start()])
    yield new if before.endswith("\n\n") else new._replace(before=before + "\n")


def _newest_text(project: Project, path: str, original: str, committed: str) -> str:
    """The working copy, unless only the index has something new, which staging would overwrite."""
    text = decode(original.encode())
    return (committed_text(project, path, "") or text) if text in ("", committed) else text


def _header(layout: str, state: GitState) -> str:
    return render.header(layout, state.project, time.strftime("%Y-%m-%d %H:%M", time.gmtime()), state.branch)


def _month_of(path: str) -> str:
    """When a note's folder was started: no older commit needs to be searched for it."""
    month = re.match(r"\d{4}-\d\d(?=/)", path.removeprefix(NOTES_DIR))
    return f"{month[0]}-01T00:00:00Z" if month else ""
