"""Which handoff is current on a branch, and what was committed after it."""

import posixpath
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from git_handoff import places
from git_handoff.errors import HandoffError
from git_handoff.gate.bases import SHARED_BRANCHES, find_bases
from git_handoff.git import history, state
from git_handoff.git.history import Commit, excluding, is_forge_merge
from git_handoff.git.refs import BRANCHES
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.index.database import Index
from git_handoff.index.entries import HANDOFF
from git_handoff.index.store import Note
from git_handoff.index.why import notes_touching
from git_handoff.notes.message_lines import is_squash, next_steps_in
from git_handoff.notes.metadata import date_in
from git_handoff.project import Project
from git_handoff.text import counted

_MOST_COMMITS, _LAST_ENTRIES = 500, 3
_REVERTS = r"This reverts commit (\w+)"
_DAY = 24 * 60 * 60
# Of several files that are kept side by side, one with such a name says where the work stands.
_LEADING_NAMES = ("hando", "continue", "active", "current", "state", "status")


class Current(NamedTuple):
    note: Note | None
    is_about_path: bool
    beside: list[Note]  # what is kept up together with it, such as the progress.md of a memory bank
    others: list[Note]  # newer handoffs that a merge brought in, and this branch's earlier ones
    is_merged: bool  # whether the note was left by another branch, which has since been merged
    since: list[Commit]  # newest first, without merges
    has_more_commits: bool  # than `since` holds
    line: Commit | None  # the commit with the newest `Next:` line, unless the note is newer
    is_line_merged: bool
    is_line_on_base: bool  # also after a fast-forward, which leaves no trace of a merge
    touched: list[str]  # the paths that this branch's own commits change
    bases: list[str]


def find_current(index: Index, tip: str, ref: str | None = None, path: str = "") -> Current:
    """`ref` is the tip's full name, as for `find_bases`. With `path`, only work on that path counts."""
    repo = index.project.repo
    bases = find_bases(index.project, ref) if tip else []
    base_ids = [base.id for base in bases]
    own_commits = recent_commits(index, [tip, *excluding(base_ids)]) if bases else []
    own = {commit.id for commit in own_commits}

    about_path = [note for note in notes_touching(index, path) if not note.earlier] if path else []
    recent = about_path or [note for note in index.notes(HANDOFF) if not note.earlier]
    if tip == repo.head and state.operation(repo) == state.MERGE:
        # The uncommitted notes of a merge are the other side's.
        recent = [note for note in recent if note.commit] or recent
    # Merging the base in brings newer notes, which do not say where this branch stands.
    ours = [note for note in recent if note.commit in own or not note.commit]
    together = _kept_together(index, (ours or recent)[0], recent) if recent else []
    note = together[0] if together else None
    others = recent[: recent.index(ours[0])] + ours if ours else []

    noted = note.commit if note else ""
    commits = []  # back to the note's own
    if tip and (noted or not note):
        commits = recent_commits(index, [tip, f"{noted}^!"] if note else [tip], path, "--no-patch")
    reverted = {name for commit in commits for name in re.findall(_REVERTS, commit.message)}
    lines = [commit for commit in commits if next_steps_in(commit.message) and commit.id not in reverted]
    own_lines = [commit for commit in lines if commit.id in own]
    if own_lines or (ours and bases):
        lines = own_lines
    line = lines[0] if lines else None
    is_line_merged = line is not None and _came_by_merge(repo, line, tip)
    if line and note and is_line_merged and line.time < note.time:
        line = None  # merged after the note, but written before it

    branch = (ref or "").removeprefix(BRANCHES)
    shared = {*SHARED_BRANCHES, "trunk", *index.project.settings.base}
    is_merged = False
    if note and note.commit and note.branch not in ("", branch, *shared):
        is_merged = note.commit not in own or branch in shared
    return Current(
        note=note,
        is_about_path=bool(about_path),
        beside=together[1:],
        others=[other for other in others if other not in together],
        is_merged=is_merged,
        since=[commit for commit in commits if not commit.is_merge and commit.id != noted],
        has_more_commits=len(commits) == _MOST_COMMITS,
        line=line,
        is_line_merged=is_line_merged,
        is_line_on_base=bool(line and bases and line.id not in own),
        touched=list(dict.fromkeys(change.path for commit in own_commits for change in commit.changes)),
        bases=base_ids,
    )


def _kept_together(index: Index, newest: Note, recent: list[Note]) -> list[Note]:
    """The newest handoff and the files that are kept up together with it, the leading one first."""
    if _is_one_of_a_series(newest):
        return [newest]
    by_path = {newest.path: newest}
    for note in recent:
        is_beside = posixpath.dirname(note.path) == posixpath.dirname(newest.path)
        is_lately = abs(newest.time - note.time) < 2 * _DAY
        are_rivals = _has_leading_name(note) and _has_leading_name(newest)
        is_together = note.commit == newest.commit or (is_beside and is_lately and not are_rivals)
        if is_together and not _is_one_of_a_series(note):
            by_path.setdefault(note.path, note)
    together = sorted(by_path.values(), key=lambda note: not _has_leading_name(note))
    if not _has_leading_name(together[0]):
        together = [newest]  # files named for their subjects are separate handoffs
    # A log may keep the state of the work above or below its entries.
    same_file = [note for note in recent if note.path == together[0].path]
    above = [note for note in same_file if note.line == 1 and date_in(note.title) is None]
    below = [note for note in same_file if note.line > 1 and not note.title]
    kept_up = [note for note in below if _is_kept_up(index, note, same_file)]
    return list(dict.fromkeys([*together, *above, *kept_up]))


def _is_kept_up(index: Index, section: Note, entries: list[Note]) -> bool:
    """Whether a section below a log has changed along with its last few entries. Many are forgotten there."""
    if not section.commit:
        return True
    lines = f"-L{section.line},{section.end}:{section.path}"
    try:
        changed = recent_commits(index, [index.tip], "", "--no-patch", "--max-count=1", lines)
    except HandoffError:  # the working copy's lines may lie past the end of the committed file
        return True
    return any(commit.time >= entries[:_LAST_ENTRIES][-1].time for commit in changed)


def _is_one_of_a_series(note: Note) -> bool:
    return places.is_note(note.path) or any(map(str.isdigit, posixpath.basename(note.path)))


def _has_leading_name(note: Note) -> bool:
    return any(word in posixpath.basename(note.path).lower() for word in _LEADING_NAMES)


def recent_commits(index: Index, revisions: list[str], path: str = "", *more: str) -> list[Commit]:
    # Finding renames would read blobs, which a partial clone may lack.
    options = ("--no-renames", "--date-order", f"--max-count={_MOST_COMMITS}", *more)
    pathspecs = [f":(literal){path}"] if path else []
    return list(history.commits(index.project.repo, revisions, pathspecs, options))


def is_squashed(project: Project, own: Sequence[Commit], bases: Sequence[str]) -> bool:
    """Git still calls a branch unmerged after a squash or a rebase, but a base has its last note or files."""
    newest: dict[str, str] = {}
    for commit in reversed(own):
        newest |= {change.path: change.new_id for change in commit.changes}
    last_notes = {change.path: change.new_id for change in own[0].changes if places.is_note(change.path)}
    files = {path: blob for path, blob in last_notes.items() if blob} or newest
    trees = [Snapshot(project.repo, base) for base in bases]
    return bool(files) and any(all(tree.blob(path) == files[path] for path in files) for tree in trees)


def _came_by_merge(repo: Repo, commit: Commit, tip: str) -> bool:
    if is_squash(commit.message) or is_forge_merge(commit):
        return True
    since = [tip, *excluding(commit.parents)]
    return commit.id != tip and commit.id not in history.commit_ids(repo, since, "--first-parent")


def age(seconds: int) -> str:
    """How long ago a commit was made."""
    days = int(time.time() - seconds) // _DAY
    if days < 1:
        return "in the last day"
    return f"{counted(days, 'day') if days < 60 else counted(days // 30, 'month')} ago"
