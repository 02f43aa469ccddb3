"""Commits and how they are related."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

from git_handoff.git import process
from git_handoff.git.changes import DIFF_OPTIONS, FileChange, read_changes
from git_handoff.git.repo import Repo

_LOG_OPTIONS = (
    "--format=%H %at %P%x00%an <%ae>%x00%B",
    "--root",
    "--encoding=UTF-8",
    "--no-follow",
    "--no-notes",
    "--no-show-signature",
    *DIFF_OPTIONS,
)
# With pathspecs, these list every commit but show only the matching files.
EVERY_COMMIT = ("--sparse", "--full-history")


class Commit(NamedTuple):
    id: str  # empty for the commit that is about to be made
    parents: Sequence[str]
    author: str  # "Name <address>"
    time: int
    message: str
    changes: Sequence[FileChange]

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def commits(
    repo: Repo, revisions: Iterable[str], pathspecs: Sequence[str] = (), options: Sequence[str] = ()
) -> Generator[Commit, None, None]:
    """Stream `git log`, newest first. "^id" excludes; the option "--numstat" counts lines."""
    arguments = ("log", *_LOG_OPTIONS, *options, "--stdin", "--", *pathspecs)
    with closing(process.fields(repo.root, *arguments, stdin=_lines(revisions))) as fields:
        header = next(fields, "")
        while header:
            commit_id, time, *parents = header.split()
            author, message = next(fields), next(fields)
            changes, header = read_changes(fields)
            yield Commit(commit_id, parents, author, int(time or 0), message, changes)


def commit_ids(repo: Repo, revisions: Iterable[str], *options: str) -> list[str]:
    return repo.git("rev-list", *options, "--stdin", stdin=_lines(revisions)).split()


def excluding(commit_ids: Iterable[str]) -> list[str]:
    return [f"^{commit_id}" for commit_id in commit_ids]


def contains(repo: Repo, tips: Iterable[str], commit: str) -> bool:
    """Whether a commit is one of these tips or an ancestor of one."""
    return not commit_ids(repo, [commit, *excluding(tips)], "--max-count=1")


def fork_point(repo: Repo, tip: str, bases: Sequence[str]) -> str:
    """The newest commit that a tip shares with its bases; empty when there is none."""
    return repo.git("merge-base", tip, *bases, allow=(1,)).strip() if bases else ""


def has_author(repo: Repo, tip: str, address: str) -> bool:
    query = ("--max-count=1", "--fixed-strings", "--regexp-ignore-case", f"--author=<{address}>")
    return bool(tip and commit_ids(repo, [tip], *query))


def _lines(revisions: Iterable[str]) -> bytes:
    return "".join(f"{revision}\n" for revision in revisions).encode("utf-8", "surrogateescape")
