"""Text as it may be shown: without secrets and private data, and with its hidden characters revealed.

What a repository allows stays as it is. Git is asked about that only once something has been found.
"""

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from git_handoff.errors import HandoffError
from git_handoff.git import state
from git_handoff.git.changes import files_holding
from git_handoff.git.history import has_author
from git_handoff.git.repo import Repo
from git_handoff.places import BASELINE_FILE
from git_handoff.project import open_project, working_bytes
from git_handoff.secrets.scan import Leak, blank, scan, scan_private
from git_handoff.text import reveal, salvage


class Allowlist:
    """What one tree calls harmless: its baseline, its pragmas and the addresses of its authors."""

    def __init__(self, repo: Repo, tip: str, baseline: bytes | None) -> None:
        self.baseline = baseline
        self._is_author = author_test(repo, tip)
        self._values: set[str] = set()

    def leaks(self, text: str, lines: Collection[int] | None = None, path: str = "") -> list[Leak]:
        """The secrets and private data that are not allowed."""
        found = self._scan(text, lines, path)
        return [leak for leak in found if not leak.allowed and leak.value not in self._values]

    def learn(self, text: str, path: str) -> None:
        """From now on, allow everywhere the values that this file allows where they stand."""
        self._values.update(leak.value for leak in self._scan(text, None, path) if leak.allowed)

    def _scan(self, text: str, lines: Collection[int] | None, path: str) -> list[Leak]:
        secrets = scan(text, lines, baseline=self.baseline, path=path)
        return secrets + scan_private(text, lines, baseline=self.baseline, is_author=self._is_author)


def mask(text: str, repo: Repo | None = None) -> str:
    """Any text that leaves the program. Without `repo`, that of the current folder says what is allowed."""
    leaks = scan(text) + scan_private(text)
    if not all(leak.allowed for leak in leaks):
        # Where the repository cannot be read, nothing is allowed.
        with suppress(HandoffError, OSError):
            leaks = _working_allowlist(repo.root if repo else os.getcwd(), repo).leaks(text)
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
    leaks = scan(text) + scan_private(text)
    if leaks:
        leaks = Allowlist(repo, repo.head, working_bytes(repo, BASELINE_FILE)).leaks(text, path=path)
    return reveal(blank(text, leaks))


@lru_cache(maxsize=4)
def author_test(repo: Repo, tip: str) -> Callable[[str], bool]:
    """Tells whether an e-mail address is that of an author up to `tip`, or of the next commit's."""

    @cache
    def is_author(address: str) -> bool:
        return f"<{address}>".lower() in state.author(repo).lower() or has_author(repo, tip, address)

    return is_author


@lru_cache(maxsize=1)
def _working_allowlist(folder: str, _repo: Repo | None) -> Allowlist:
    """It has learned from every file, since a reader quotes a value without its pragma.

    A server opens a new `Repo` for each request, and so gets a new answer.
    """
    with open_project(folder) as (repo, _, places):
        allowlist = Allowlist(repo, repo.head, working_bytes(repo, BASELINE_FILE))
        paths = set(files_holding(repo, "pragma", places.scanned_pathspecs()))
        if allowlist.baseline:
            from git_handoff.secrets.engine import read_baseline

            for listed in read_baseline(allowlist.baseline).places.values():
                paths.update(path for path, _line in listed)
        for path in filter(places.is_scanned, paths):
            allowlist.learn(salvage(working_bytes(repo, path) or b""), path)
    return allowlist
