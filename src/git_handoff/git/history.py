"""Commits, how they are related, and the files that they moved."""

import re
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from git_handoff.git import process
from git_handoff.git.changes import DIFF_OPTIONS, FileChange, read_changes
from git_handoff.git.process import GitError, as_input
from git_handoff.git.repo import Repo, porcelain

_LOG_OPTIONS = (
    "--format=%H %at %P%x00%an <%ae>%x00%cn <%ce>%x00%B",
    "--root",
    "--encoding=UTF-8",
    "--no-follow",
    "--no-notes",
    "--no-show-signature",
    *DIFF_OPTIONS,
)
# With pathspecs, these list every commit but show only the matching files.
EVERY_COMMIT = ("--sparse", "--full-history")
# How far back a hook looks, so that its time does not grow with history.
LOOKBACK = 500
# Past so many added and deleted files, git finds only the renames that keep the content or the base name.
_MOST_COMPARED = 100

_GITHUB = r"GitHub Enterprise <noreply@.*|.* <noreply@github\.com>"
# GitHub's file editor commits under the same name as its merge button. These are the editor's subjects.
_WEB_EDIT = r"(?:Create|Update|Delete) \S*[./]\w+|Rename \S+ to \S*\.\w+|Add files via upload"
_GITHUB_NUMBER = r"^Merge pull request #\d|\(#\d+\)$"
# Other forges commit as whoever pressed the button, so only their default messages tell.
_MERGE_MESSAGES = (
    r"^See merge request \S*(?:!|/merge_requests/)\d+\s*$",  # GitLab
    r"\AMerged in \S+ \(pull request #\d+\)",  # Bitbucket Cloud
    r"\A(?:Merge p|P)ull request #\d+(?::| in \S+ from) ",  # Bitbucket Data Center
    r"\AMerged PR \d+: ",  # Azure Repos
    r"^Reviewed-on: \S+/pulls/\d+\s*$",  # Gitea and Forgejo
)


class Commit(NamedTuple):
    id: str = ""  # empty for the commit that is about to be made
    parents: Sequence[str] = ()
    author: str = ""  # "Name <address>"
    time: int = 0
    message: str = ""
    changes: Sequence[FileChange] = ()
    committer: str = ""

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def first_parent(self) -> str:
        return self.parents[0] if self.parents else ""

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


class Link(NamedTuple):
    time: int
    author: str  # the address
    parents: list[str]
    is_left: bool  # of `a...b`, only `a` has it


def commits(
    repo: Repo, revisions: Iterable[str], pathspecs: Sequence[str] = (), options: Sequence[str] = ()
) -> Generator[Commit, None, None]:
    """Stream `git log`, newest first. "^id" excludes; the option "--numstat" counts lines."""
    return _read_log(repo, ("log", *_LOG_OPTIONS, *options, "--stdin", "--", *pathspecs), as_input(revisions))


def commits_by_id(
    repo: Repo, ids: Collection[str], *options: str, pathspecs: Sequence[str] = ()
) -> list[Commit]:
    """Exactly these commits, without their ancestors."""
    return list(commits(repo, ids, pathspecs, ("--no-walk=unsorted", *options))) if ids else []


def file_history(repo: Repo, revisions: Iterable[str], pathspecs: Sequence[str]) -> Iterator[Commit]:
    """Every commit, each with only its changes to these files. For a merge, those that no parent has."""
    return commits(repo, revisions, pathspecs, (*EVERY_COMMIT, "-c"))


def recent_file_history(repo: Repo, tip: str, pathspecs: Sequence[str]) -> Generator[Commit, None, None]:
    return _read_log(repo, _recent_history_command(tip, pathspecs))


def start_recent_file_history(repo: Repo, tip: str, pathspecs: Sequence[str]) -> None:
    process.start_ahead(repo.root, _recent_history_command(tip, pathspecs))


def _recent_history_command(tip: str, pathspecs: Sequence[str]) -> tuple[str, ...]:
    return ("log", *_LOG_OPTIONS, *EVERY_COMMIT, "-c", f"--max-count={LOOKBACK}", tip, "--", *pathspecs)


def _read_log(repo: Repo, arguments: Sequence[str], stdin: bytes = b"") -> Generator[Commit, None, None]:
    with closing(process.fields(repo.root, *arguments, stdin=stdin)) as fields:
        header = next(fields, "")
        while header:
            commit_id, time, *parents = header.split()
            author, committer, message = next(fields), next(fields), next(fields)
            changes, header = read_changes(fields)
            yield Commit(commit_id, parents, author, int(time or 0), message, changes, committer)


def find_by_subject(repo: Repo, tip: str, subject: str) -> str:
    """The id of the newest commit with this subject; empty when there is none."""
    found = commits(repo, [tip], options=("--fixed-strings", f"--grep={subject}", "--max-count=10"))
    return next((commit.id for commit in found if commit.subject == subject), "")


def is_forge_merge(commit: Commit, *, is_on_base: bool = True) -> bool:
    """Whether a forge made this commit by merging or squashing a pull request."""
    if not re.fullmatch(_GITHUB, commit.committer):
        return any(re.search(pattern, commit.message, re.MULTILINE) for pattern in _MERGE_MESSAGES)
    if is_on_base:
        return not re.fullmatch(_WEB_EDIT, commit.subject)
    # On other branches GitHub also commits suggestions and updates, so only a number marks a merge.
    return bool(re.search(_GITHUB_NUMBER, commit.subject))


def commit_ids(repo: Repo, revisions: Iterable[str], *options: str) -> list[str]:
    return repo.git("rev-list", *options, "--stdin", stdin=as_input(revisions)).split()


def excluding(commit_ids: Iterable[str]) -> list[str]:
    return [f"^{commit_id}" for commit_id in commit_ids]


def contains(repo: Repo, tips: Iterable[str], commit: str) -> bool:
    """Whether a commit is one of these tips or an ancestor of one."""
    return not commit_ids(repo, [commit, *excluding(tips)], "--max-count=1")


def unpublished(repo: Repo, revisions: Sequence[str]) -> list[str]:
    """The commits of a range that no remote is known to have."""
    return commit_ids(repo, revisions, "--not", "--remotes", "--not")


def newest_tips(repo: Repo, tips: Sequence[str], known: Iterable[str]) -> list[str]:
    """Those of the tips that neither another one nor a known commit contains."""
    if not tips:
        return []
    listing = repo.git("rev-list", "--parents", "--stdin", stdin=as_input([*tips, *excluding(known)]))
    rows = [line.split() for line in listing.splitlines()]
    parents = {parent for row in rows for parent in row[1:]}
    return [row[0] for row in rows if row[0] not in parents]


def fork_point(repo: Repo, tip: str, bases: Sequence[str]) -> str:
    """The newest commit that a tip shares with its bases; empty when there is none."""
    return repo.git("merge-base", tip, *bases, allow=(1,)).strip() if bases else ""


def has_author(repo: Repo, tip: str, address: str) -> bool:
    """Whether this address wrote a commit. After a squash, all but one of the authors are co-authors."""
    if not tip:
        return False
    search = ("--max-count=1", "--extended-regexp", "--regexp-ignore-case")
    literal = address.replace(".", "[.]").replace("+", "[+]")
    patterns = (f"--author=<{literal}>", f"--grep=^Co-authored-by:.*<{literal}>")
    return any(commit_ids(repo, [tip], *search, pattern) for pattern in patterns)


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
    options = ("--no-merges", "--diff-filter=RD", f"-l{_MOST_COMPARED}")
    try:
        return commits_by_id(repo, ids, *options)
    except GitError:
        # A partial clone may lack the blobs to compare. A file that moved unchanged is known by its id.
        return commits_by_id(repo, ids, *options, "--find-renames=100%")


def commits_touching(repo: Repo, ids: Collection[str], paths: Sequence[str]) -> list[Commit]:
    """Those of these commits that changed one of these files or folders. They come without their changes."""
    pathspecs = [f":(literal){path}" for path in paths]
    return commits_by_id(repo, ids, "--no-merges", "--no-renames", "--no-patch", pathspecs=pathspecs)


def lines_added(repo: Repo, ids: Collection[str], pathspecs: Sequence[str]) -> dict[str, int]:
    """The time at which each line first came into these files, in one of these commits."""
    options = ("--no-walk=unsorted", "--no-merges", "--format=%x00%at %P", "--no-show-signature", "-p", "-U0")
    plain = ("--root", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--stdin", "--")
    log = repo.git("log", *options, *plain, *pathspecs, stdin=as_input(ids))
    times: dict[str, int] = {}
    for record in log.split("\0")[1:]:
        header, *lines = record.split("\n")
        seconds, _, parents = header.partition(" ")
        if repo.is_shallow and not parents:
            continue  # where a clone is cut off, everything looks new
        time = int(seconds or 0)
        for line in lines:
            if line.startswith("+"):
                text = line[1:].rstrip("\r")
                times[text] = min(time, times.get(text, time))
    return times


def commits_saying(repo: Repo, pattern: str) -> list[Commit]:
    """HEAD's commits that have a line which matches, in any letter case. They come without their changes."""
    options = ("-z", "--format=%H %at %an%n%B", "--encoding=UTF-8", "--no-show-signature", "--no-notes")
    search = ("--extended-regexp", "--regexp-ignore-case", f"--grep={pattern}")
    found = []
    for record in filter(None, porcelain(repo, "log", *options, *search, repo.head, "--").split("\0")):
        header, _, message = record.partition("\n")
        commit, time, author = header.split(" ", 2)
        found.append(Commit(commit, author=author, time=int(time or 0), message=message))
    return found
