"""Making the commit that `git add` and `git commit` would make, without touching the index or any ref."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from git_handoff.git import process
from git_handoff.git.repo import Repo


@contextmanager
def scratch_index(repo: Repo) -> Iterator[None]:
    """Within this, git works on a copy of the index."""
    copy = os.path.join(repo.git_dir, f"handoff-index-{os.getpid()}")
    # Git replaces an index and never writes into one, so a link is as good as a copy.
    with suppress(FileNotFoundError):
        os.link(os.path.join(repo.git_dir, "index"), copy)
    os.environ["GIT_INDEX_FILE"] = copy
    try:
        yield
    finally:
        del os.environ["GIT_INDEX_FILE"]
        with suppress(FileNotFoundError):
            os.unlink(copy)


def add(folder: str, options: list[str], paths: list[str]) -> None:
    process.output(folder, "add", *options, "--", *paths)


def commit(repo: Repo, parent: str, message: str) -> str:
    tree = repo.git("write-tree").strip()
    parents = ["-p", parent] if parent else []
    text = message.strip().encode("utf-8", "replace") + b"\n"
    return repo.git("commit-tree", "--no-gpg-sign", *parents, tree, stdin=text).strip()
