"""Text as it may be shown: without secrets and private data, and with its hidden characters revealed.

What a repository allows stays as it is. Git is asked about that only once something has been found.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from git_handoff.errors import HandoffError
from git_handoff.git import state
from git_handoff.git.history import has_author
from git_handoff.git.repo import Repo
from git_handoff.places import BASELINE_FILE
from git_handoff.project import open_project, working_bytes
from git_handoff.secrets.scan import Leak, blank, scan, scan_private
from git_handoff.text import reveal, salvage


def mask(text: str, repo: Repo | None = None) -> str:
    """Any text that leaves the program. Without `repo`, that of the current folder says what is allowed."""
    leaks = _all_leaks(text)
    if not all(leak.allowed for leak in leaks):
        # Where the repository cannot be read, nothing is allowed.
        with suppress(HandoffError, OSError):
            leaks = _allowances(repo.root if repo else os.getcwd(), repo).leaks(text)
    return reveal(blank(text, leaks))


def mask_json(data: Any, repo: Repo | None = None) -> Any:
    """The same for every key and value of some data."""
    mask_once = cache(lambda text: mask(text, repo))

    def masked(value: Any) -> Any:
        if isinstance(value, str):
            return mask_once(value)
        if isinstance(value, dict):
            return {masked(key): masked(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [masked(item) for item in value]
        return value

    return masked(data)


def mask_file(repo: Repo, path: str, text: str) -> str:
    """A whole file that is about to be parsed and stored. Lines keep their numbers.

    A value's label, table header or pragma may not survive parsing, so `mask` alone would come too late.
    """
    leaks = _all_leaks(text)
    if leaks:
        leaks = _Allowances(repo).leaks(text, path)
    return reveal(blank(text, leaks))


@lru_cache(maxsize=4)
def author_test(repo: Repo, tip: str) -> Callable[[str], bool]:
    """Tells whether an e-mail address is that of an author up to `tip`, or of the next commit's."""

    @cache
    def is_author(address: str) -> bool:
        return f"<{address}>".lower() in state.author(repo).lower() or has_author(repo, tip, address)

    return is_author


def _all_leaks(text: str) -> list[Leak]:
    return scan(text) + scan_private(text)


class _Allowances:
    """What one repository's working copy calls harmless."""

    def __init__(self, repo: Repo) -> None:
        self.baseline = working_bytes(repo, BASELINE_FILE)
        self.is_author = author_test(repo, repo.head)
        self.values: set[str] = set()

    def leaks(self, text: str, path: str = "") -> list[Leak]:
        leaks = scan(text, baseline=self.baseline, path=path)
        leaks += scan_private(text, baseline=self.baseline, is_author=self.is_author)
        return [leak._replace(allowed=True) if leak.value in self.values else leak for leak in leaks]


@lru_cache(maxsize=1)
def _allowances(folder: str, _repo: Repo | None) -> _Allowances:
    """With the values that are allowed where they stand, since a reader quotes them without their pragma.

    A server opens a new `Repo` for each request, and so gets a new answer.
    """
    with open_project(folder) as (repo, _, places):
        allowances = _Allowances(repo)
        paths = set(_files_with_pragmas(repo, places.scanned_pathspecs()))
        if allowances.baseline:
            from git_handoff.secrets.engine import read_baseline

            for entries in read_baseline(allowances.baseline).entries.values():
                paths.update(entry.path for entry in entries)
        for path in filter(places.is_scanned, paths):
            text = salvage(working_bytes(repo, path) or b"")
            allowances.values.update(leak.value for leak in allowances.leaks(text, path) if leak.allowed)
    return allowances


def _files_with_pragmas(repo: Repo, pathspecs: list[str]) -> list[str]:
    options = ("-z", "--files-with-matches", "--untracked", "--no-color", "--fixed-strings")
    return repo.git("grep", *options, "pragma", "--", *pathspecs, allow=(1,)).split("\0")[:-1]
