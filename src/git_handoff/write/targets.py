"""Where new text goes in each layout: into the uncommitted handoff of this work, else into a new one."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from git_handoff.files import read_as_saved
from git_handoff.gate.bases import find_bases
from git_handoff.gate.seen import is_about_other_work
from git_handoff.git import staging
from git_handoff.git.history import fork_point
from git_handoff.notes import render
from git_handoff.notes.message_lines import FILE_KEY
from git_handoff.notes.model import OTHER
from git_handoff.notes.reader import split_log
from git_handoff.notes.render import Addition
from git_handoff.places import HANDOFF, HANDOFF_FILE, LOG_FILE, NOTES_DIR, is_note
from git_handoff.project import Project
from git_handoff.text import UnreadableError, decode
from git_handoff.write.given import from_markdown
from git_handoff.write.prefill import GitState, saved_notes

LOG_TITLE = render.log_title("Agent Handoffs")

_NO_COMMIT = "0" * 40
_EARLIER = "Superseded"
_EARLIER_LABELS = {"summary": "An earlier summary was", "next_steps": "An earlier plan was"}


class Target(NamedTuple):
    path: str
    layout: str
    handoff: str  # the text to add to
    is_new: bool
    committed: str = ""  # the file at HEAD
    original: str = ""  # the file as it is on disk
    before: str = ""  # in a log, the text above the entry
    carried: Sequence[Addition] = ()  # in a file that is renewed, what would otherwise be lost

    def file_with(self, handoff: str) -> str:
        return render.styled_like(self.original, self.before + handoff)


def targets(project: Project, state: GitState) -> Iterator[Target]:
    """The places to try in turn, until one has room. The last is always a new handoff."""
    if project.places.layout == "log":
        yield from _log_targets(project, state)
        return
    if project.places.layout == "file":
        for target in _file_targets(project, state):
            yield target
            if target.is_new and not target.carried:
                return
    for path in pending_notes(project) if state.has_notes else ():
        if not is_about_other_work(project, path, state.work):
            with suppress(UnreadableError):
                original = read_as_saved(project.repo.root, path) or ""
                yield Target(path, "notes", decode(original.encode()), is_new=False, original=original)
                break
    yield Target(_note_path(project, state), "notes", _header("notes", state), is_new=True)


def pending_notes(project: Project) -> Iterator[str]:
    """The notes that no commit holds, the last one saved first."""
    repo = project.repo
    changed = staging.changed_paths(repo, [NOTES_DIR])
    new = [path for path, status in changed.items() if status in ("??", "A ", "AM", " A") and is_note(path)]
    # Any other file that git ignores may be meant to stay private.
    new += staging.ignored(repo, saved_notes(project))
    saved = {path: os.lstat(os.path.join(repo.root, path)).st_mtime_ns for path in new}
    for path in sorted(new, key=lambda path: (saved[path], path), reverse=True):
        # A merge, squash, pick or revert stages notes that some commit already has.
        if not (
            os.path.islink(os.path.join(repo.root, path))
            or staging.in_other_commit(repo, path)
            or staging.in_history(repo, path, since=_month_of(path))
        ):
            yield path


def uncommitted_handoffs(project: Project) -> list[str]:
    """The pending notes, and then the other handoff files that differ from HEAD."""
    paths = list(pending_notes(project))
    for path, status in staging.changed_paths(project.repo, project.places.handoff_pathspecs()).items():
        is_new_note = is_note(path) and status.strip() not in ("M", "MM")
        if project.places.role(path) == HANDOFF and "D" not in status and not is_new_note:
            paths.append(path)
    return paths


def committed_text(project: Project, path: str, revision: str = "HEAD") -> str:
    """A file in a commit, or in the index for an empty revision. Empty when absent or unreadable."""
    return project.repo.text_or_nothing(f"{revision}:{path}")


def lasting_commit(project: Project) -> str:
    """The newest commit that has reached a base, and so outlasts an amend or a squash.

    Where the branch has no base, nothing squashes it, but its last commit may still be amended.
    """
    bases = [base.id for base in find_bases(project)]
    if bases and project.repo.head:
        return fork_point(project.repo, project.repo.head, bases) or _NO_COMMIT
    return "HEAD^"


def _note_path(project: Project, state: GitState) -> str:
    """The branch gets the room that the trailer's width leaves."""
    start = NOTES_DIR + time.strftime("%Y-%m/%Y%m%dT%H%M%SZ", time.gmtime())
    end = f"{os.urandom(2).hex()}.md"
    room = project.settings.trailer_width - len(f"{FILE_KEY}: {start}--{end}")
    slug = state.slug[: max(0, min(room, 40))].strip("-")
    return "-".join(filter(None, (start, slug, end)))


def _file_targets(project: Project, state: GitState) -> Iterator[Target]:
    """Add to the file while this work's text in it is not committed, else renew it."""
    names = sorted(name for name in os.listdir(project.repo.root) if name.lower() == HANDOFF_FILE)
    path = names[-1] if names else HANDOFF_FILE
    committed, original = committed_text(project, path), read_as_saved(project.repo.root, path) or ""
    text = _newest_text(project, path, original, committed) or committed
    if text.strip() not in ("", committed.strip()) and not is_about_other_work(project, path, state.work):
        yield Target(path, "file", text, is_new=False, committed=committed, original=original)
        return
    renewed = Target(
        path, "file", _header("file", state), is_new=True, committed=committed, original=original
    )
    lasting = committed_text(project, path, lasting_commit(project))
    if text.strip() in ("", lasting.strip()):
        yield renewed
    elif len(split_log(text)) == 1:  # a log's entries cannot be carried into one handoff
        yield renewed._replace(carried=_carried(text, lasting))


def _carried(text: str, lasting: str) -> list[Addition]:
    """What a text says that no base has yet. Its summary and next steps are kept as what they were."""
    known = list(_pieces(lasting)) if len(split_log(lasting)) == 1 else []
    return [piece for piece in _pieces(text) if piece not in known]


def _pieces(text: str) -> Iterator[Addition]:
    for part, heading, lines in from_markdown(render.without_header(text), "file"):
        pieces = ["\n".join(lines)]
        # Only lists and summaries are taken apart, so that no item loses the line that leads into it.
        if pieces[0].startswith("- "):
            pieces = re.split(r"\n+(?=- )", pieces[0])
        elif part == "summary" and "```" not in pieces[0]:
            pieces = re.split(r"\n\n+(?=\w)", pieces[0])
        for piece in pieces:
            if part in _EARLIER_LABELS:
                place = "" if heading == render.heading_for(part, "file") else f', under "{heading}"'
                earlier = f"{_EARLIER_LABELS[part]}{place}: {piece.removeprefix('- ')}"
                yield Addition(OTHER, _EARLIER, render.item_lines("done", earlier))
            else:
                yield Addition(part, heading, piece.split("\n"))


def _log_targets(project: Project, state: GitState) -> Iterator[Target]:
    committed, original = committed_text(project, LOG_FILE), read_as_saved(project.repo.root, LOG_FILE) or ""
    text = _newest_text(project, LOG_FILE, original, committed) or committed or LOG_TITLE
    new = Target(LOG_FILE, "log", _header("log", state), is_new=True, committed=committed, original=original)
    _, entry = split_log(text)[-1]
    title, _, body = entry.partition("\n")
    if (
        re.fullmatch(render.ENTRY_TITLE, title)
        and text.count(title) > committed.count(title)
        and body.strip() not in committed
        and not is_about_other_work(project, LOG_FILE, state.work)
        and not staging.in_other_commit(project.repo, LOG_FILE, adding=title)
    ):
        yield new._replace(handoff=entry, is_new=False, before=text.removesuffix(entry))
    before = render.closed(text).removesuffix("\n") + "\n"
    yield new._replace(before=before if before.endswith("\n\n") else before + "\n")


def _newest_text(project: Project, path: str, original: str, committed: str) -> str:
    """The working copy, unless only the index has something new, which staging would overwrite."""
    text = decode(original.encode())
    if text in ("", committed):
        return committed_text(project, path, "") or text
    return text


def _header(layout: str, state: GitState) -> str:
    return render.header(layout, state.project, time.strftime("%Y-%m-%d %H:%M", time.gmtime()), state.branch)


def _month_of(path: str) -> str:
    """When a note's folder was started: no older commit needs to be searched for it."""
    month = re.match(r"\d{4}-\d\d(?=/)", path.removeprefix(NOTES_DIR))
    return f"{month[0]}-01T00:00:00Z" if month else ""
