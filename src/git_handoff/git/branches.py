"""The other work that is under way: unmerged branches, and worktrees."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from git_handoff.git.history import excluding
from git_handoff.git.porcelain import porcelain
from git_handoff.git.refs import BRANCHES, REMOTES, Ref
from git_handoff.git.repo import Repo


class Worktree(NamedTuple):
    folder: str
    commit: str
    branch: str  # the full name; empty when HEAD is detached


def unmerged_branches(repo: Repo, base_ids: Sequence[str]) -> list[Ref]:
    """The local and remote branches with commits that no base has, the most recently changed first."""
    options = ("--sort=-committerdate", "--format=%(HEAD)%(objectname) %(refname) %(symref)")
    unmerged = [f"--no-merged={base}" for base in base_ids]
    branches = []
    for line in repo.git("for-each-ref", *options, *unmerged, BRANCHES, REMOTES).split("\n")[:-1]:
        commit, name, target = line[1:].split(" ")
        if not target:
            branches.append(Ref(name, commit, is_current=line[0] == "*"))
    return branches


def branches_that_add(repo: Repo, branches: Sequence[Ref], known: Sequence[str], *filters: str) -> set[str]:
    """The names of the branches with a commit that `known` lacks and that passes these `git log` filters."""
    revisions = "".join(f"{name}\n" for name in [*(ref.name for ref in branches), *excluding(known)])
    options = ("--no-show-signature", "--source", "--format=%S", "--stdin")
    return set(repo.git("log", *options, *filters, stdin=os.fsencode(revisions)).split())


def worktrees(repo: Repo) -> list[Worktree]:
    """Those that have a commit checked out, the main one first."""
    found = []
    for record in porcelain(repo, "worktree", "list", "--porcelain").split("\n\n"):
        fields = dict(line.partition(" ")[::2] for line in record.split("\n"))
        if fields.get("HEAD", "").strip("0") and "prunable" not in fields:
            found.append(Worktree(fields["worktree"], fields["HEAD"], fields.get("branch", "")))
    return found
