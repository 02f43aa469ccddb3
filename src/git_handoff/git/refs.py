"""Branches, other refs and worktrees."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from git_handoff.files import read_bytes
from git_handoff.git.history import excluding
from git_handoff.git.process import as_input
from git_handoff.git.repo import Repo, porcelain

BRANCHES, REMOTES, TAGS = "refs/heads/", "refs/remotes/", "refs/tags/"


class Ref(NamedTuple):
    name: str
    id: str
    is_current: bool = False

    @property
    def short_name(self) -> str:
        return self.name.removeprefix(BRANCHES).removeprefix(REMOTES)


class Worktree(NamedTuple):
    folder: str
    commit: str
    branch: str  # the full name; empty when HEAD is detached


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
    refs = {}
    for ref, target in _list_refs(repo, *patterns):
        name = target or ref.name
        refs[name] = ref._replace(name=name)
    return list(refs.values())


def unmerged_branches(repo: Repo, base_ids: Sequence[str]) -> list[Ref]:
    """The local and remote branches with commits that no base has, the most recently changed first."""
    unmerged = [f"--no-merged={base}" for base in base_ids]
    listed = _list_refs(repo, "--sort=-committerdate", *unmerged, BRANCHES, REMOTES)
    return [ref for ref, target in listed if not target]


def _list_refs(repo: Repo, *arguments: str) -> Iterator[tuple[Ref, str]]:
    """Each ref, and the name that it points to if it is symbolic."""
    listing = repo.git("for-each-ref", "--format=%(HEAD)%(objectname) %(refname) %(symref)", *arguments)
    for line in listing.split("\n")[:-1]:
        commit, name, target = line[1:].split(" ")
        yield Ref(name, commit, is_current=line[0] == "*"), target


def branches_that_add(repo: Repo, branches: Sequence[Ref], known: Sequence[str], *filters: str) -> set[str]:
    """The names of the branches with a commit that `known` lacks and that passes these `git log` filters."""
    revisions = [*(ref.name for ref in branches), *excluding(known)]
    options = ("--no-show-signature", "--source", "--format=%S", "--stdin")
    return set(repo.git("log", *options, *filters, stdin=as_input(revisions)).split())


def worktrees(repo: Repo) -> list[Worktree]:
    """Those that have a commit checked out, the main one first."""
    found = []
    for record in porcelain(repo, "worktree", "list", "--porcelain").split("\n\n"):
        fields = dict(line.partition(" ")[::2] for line in record.split("\n"))
        if fields.get("HEAD", "").strip("0") and "prunable" not in fields:
            found.append(Worktree(fields["worktree"], fields["HEAD"], fields.get("branch", "")))
    return found
