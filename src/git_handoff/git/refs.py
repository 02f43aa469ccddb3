"""Branches and other refs."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from git_handoff.files import read_bytes
from git_handoff.git.repo import Repo

BRANCHES, REMOTES, TAGS = "refs/heads/", "refs/remotes/", "refs/tags/"


class Ref(NamedTuple):
    name: str
    id: str
    is_current: bool = False

    @property
    def short_name(self) -> str:
        return self.name.removeprefix(BRANCHES).removeprefix(REMOTES)


def current_branch(repo: Repo) -> str:
    """Empty when HEAD is detached."""
    head = os.fsdecode(read_bytes(os.path.join(repo.git_dir, "HEAD"))).strip()
    if not head.startswith(f"ref: {BRANCHES}") or head.endswith("/.invalid"):  # the latter under reftable
        head = repo.git("symbolic-ref", "--quiet", "HEAD", allow=(1,)).strip()
    return head.removeprefix("ref: ").removeprefix(BRANCHES)


def full_name(repo: Repo, revision: str) -> str:
    """The ref that a revision names, such as refs/heads/main for HEAD; empty when it names none."""
    query = ("--verify", "--quiet", "--symbolic-full-name", "--end-of-options")
    name = repo.git("rev-parse", *query, revision, allow=(1, 128)).strip()
    return name if name.startswith("refs/") else ""


def matching_refs(repo: Repo, patterns: Iterable[str]) -> list[Ref]:
    """The refs that match, with each symbolic one under the name it points to."""
    listing = repo.git("for-each-ref", "--format=%(HEAD)%(objectname) %(refname) %(symref)", *patterns)
    refs = {}
    for line in listing.split("\n")[:-1]:
        commit, name, target = line[1:].split(" ")
        refs[target or name] = Ref(target or name, commit, line[0] == "*")
    return list(refs.values())
