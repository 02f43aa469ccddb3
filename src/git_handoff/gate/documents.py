"""Handoff and memory files, loaded from the blobs of a change or from the working copy.

This is also the one place that says which handoff is the latest.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from git_handoff.errors import HandoffError
from git_handoff.files import read_text
from git_handoff.git.changes import FileChange
from git_handoff.git.history import Commit, recent_file_history, start_recent_file_history
from git_handoff.git.repo import MOST_AHEAD, Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.places import HANDOFF, Places
from git_handoff.project import Project
from git_handoff.rules.document import Document
from git_handoff.text import UnreadableError, decode


def load(project: Project, change: FileChange) -> Document:
    """Raises UnreadableError."""
    return _load(project.repo, project.places, change._replace(lines=None))


@lru_cache(maxsize=32)  # freshness, the rules and the trailers all want the same parsed file
def _load(repo: Repo, places: Places, change: FileChange) -> Document:
    text = decode(repo.read(change.new_id)) if change.is_file else ""
    # Text renamed into place from elsewhere has never been checked, so all of it is new.
    before = (change.old_id, *change.other_ids) if places.is_checked(change.old_path) else ()
    old_text = "\n".join(repo.text_or_nothing(blob) for blob in before if blob)
    return Document(change.path, places.role(change.path), text, old_text)


def fetched(project: Project, changes: Iterable[FileChange]) -> Iterator[FileChange]:
    """The same changes, each ready to load without asking git. For a range, which may hold thousands."""
    unread = iter(changes)
    while batch := list(islice(unread, MOST_AHEAD // 2)):
        project.repo.read_ahead([blob for change in batch for blob in (change.new_id, change.old_id) if blob])
        yield from batch


def handoff_documents(project: Project, changes: Iterable[FileChange]) -> Iterator[Document]:
    """The readable handoffs among some changes. A deleted one has no text, only old text."""
    for change in changes:
        if project.places.role(change.path) == HANDOFF and not change.is_submodule:
            with suppress(UnreadableError):
                yield load(project, change)


def handoff_commits(project: Project, tip: str) -> Iterator[Commit]:
    """The recent commits, up to and including `tip`, that wrote to a handoff. Newest first."""
    if not tip:
        return
    # Several rules ask, so one walk serves them all, and goes only as far as any of them reads.
    walks, key = project.repo.walks, (tip, project.places)
    if key not in walks:
        walks[key] = [], recent_file_history(project.repo, tip, project.places.handoff_pathspecs())
    seen, unread = walks[key]
    yield from seen
    for commit in unread:
        if _written_handoffs(project, commit):
            seen.append(commit)
            yield commit


def start_handoff_commits(project: Project, commit: Commit) -> None:
    """A note is compared with the one before it, which git can look for while a hook imports the rules."""
    if commit.parents and _written_handoffs(project, commit):
        start_recent_file_history(project.repo, commit.first_parent, project.places.handoff_pathspecs())


def _written_handoffs(project: Project, commit: Commit) -> list[FileChange]:
    return [
        change for change in commit.changes if change.is_file and project.places.role(change.path) == HANDOFF
    ]


def latest_documents(project: Project, tip: str, count: int) -> list[Document]:
    """The handoff files written last, newest first."""
    found: dict[str, Document] = {}
    for commit in handoff_commits(project, tip):
        # An import or a squash may bring thousands of notes, whose names sort by time.
        for document in handoff_documents(project, _written_handoffs(project, commit)[::-1][:count]):
            found.setdefault(document.path, document)
        # A file that is edited in place is the only handoff there is to find.
        if len(found) >= count or commit.changes[0].old_id:
            break
    return list(found.values())


def edited_handoffs(project: Project, paths: Iterable[str]) -> list[Document]:
    """The working copies of the handoffs among these paths, each beside its committed text."""
    head = Snapshot(project.repo, project.repo.head)
    documents = []
    for path in dict.fromkeys(paths):
        with suppress(HandoffError, OSError):
            text = read_text(project.repo.root, path) if project.places.role(path) == HANDOFF else None
            if text:
                documents.append(Document(path, HANDOFF, text, decode(head.read(path) or b"")))
    return [document for document in documents if document.text != document.old_text]
