"""The other work that is under way: unmerged branches, and worktrees."""

from collections.abc import Sequence
from typing import NamedTuple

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


def worktrees(repo: Repo) -> list[Worktree]:
    """Those that have a commit checked out, the main one first."""
    found = []
    for record in porcelain(repo, "worktree", "list", "--porcelain").split("\n\n"):
        fields = dict(line.partition(" ")[::2] for line in record.split("\n"))
        if fields.get("HEAD", "").strip("0") and "prunable" not in fields:
            found.append(Worktree(fields["worktree"], fields["HEAD"], fields.get("branch", "")))
    return found
