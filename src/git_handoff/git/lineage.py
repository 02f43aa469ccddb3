"""The shape of history without its files, and the files that commits moved."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from git_handoff.git.history import Commit, commits
from git_handoff.git.porcelain import porcelain
from git_handoff.git.process import GitError
from git_handoff.git.repo import Repo

# Past so many added and deleted files, git finds only the renames that keep the content or the base name.
_MOST_COMPARED = 100


class Link(NamedTuple):
    time: int
    author: str  # the address
    parents: list[str]
    is_left: bool  # of `a...b`, only `a` has it


def lineage(repo: Repo, revision: str, most: int = -1) -> dict[str, Link]:
    """The newest commits of a tip, or of `a...b`, by their ids."""
    options = (f"--max-count={most}", "--left-right", "--no-commit-header", "--format=%m%H,%at,%P,%ae")
    links = {}
    for line in repo.git("rev-list", *options, revision, "--").split("\n")[:-1]:
        commit, time, parents, author = line[1:].split(",", 3)
        links[commit] = Link(int(time or 0), author, parents.split(), is_left=line[0] == "<")
    return links


def moves_in(repo: Repo, ids: Collection[str]) -> list[Commit]:
    """These commits with their renames and deletions."""
    options = ("--no-walk=unsorted", "--no-merges", "--diff-filter=RD", f"-l{_MOST_COMPARED}")
    try:
        return list(commits(repo, ids, options=options))
    except GitError:
        # A partial clone may lack the blobs to compare. A file that moved unchanged is known by its id.
        return list(commits(repo, ids, options=(*options, "--find-renames=100%")))


def commits_touching(repo: Repo, ids: Collection[str], paths: Sequence[str]) -> list[Commit]:
    """Those of these commits that changed one of these files or folders."""
    options = ("--no-walk=unsorted", "--no-merges", "--no-renames")
    return list(commits(repo, ids, [f":(literal){path}" for path in paths], options)) if ids else []


def lines_added(repo: Repo, ids: Collection[str], pathspecs: Sequence[str]) -> dict[str, int]:
    """The time at which each line first came into these files, in one of these commits."""
    options = ("--no-walk=unsorted", "--no-merges", "--format=%x00%at %P", "--no-show-signature", "-p", "-U0")
    plain = ("--root", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--stdin", "--")
    log = repo.git("log", *options, *plain, *pathspecs, stdin="\n".join([*ids, ""]).encode())
    times: dict[str, int] = {}
    for record in log.split("\0")[1:]:
        header, *lines = record.split("\n")
        time, _, parents = header.partition(" ")
        if parents or not repo.is_shallow:  # where a clone is cut off, everything looks new
            for line in (line[1:].rstrip("\r") for line in lines if line.startswith("+")):
                times[line] = min(int(time or 0), times.get(line, int(time or 0)))
    return times


def commits_saying(repo: Repo, pattern: str) -> list[Commit]:
    """HEAD's commits that have a line which matches, in any letter case. They come without their changes."""
    options = ("-z", "--format=%H %at %an%n%B", "--encoding=UTF-8", "--no-show-signature", "--no-notes")
    search = ("--extended-regexp", "--regexp-ignore-case", f"--grep={pattern}")
    found = []
    for record in filter(None, porcelain(repo, "log", *options, *search, repo.head, "--").split("\0")):
        header, _, message = record.partition("\n")
        commit, time, author = header.split(" ", 2)
        found.append(Commit(commit, (), author, int(time or 0), message, ()))
    return found
