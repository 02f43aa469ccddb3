"""`handoff board`: who is working on what, from the refs and worktrees that are here."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from git_handoff.gate.bases import find_bases
from git_handoff.gate.freshness import Tip, judge_freshness
from git_handoff.gate.status import current_status
from git_handoff.gate.work import is_work
from git_handoff.git.history import Commit, commits, excluding
from git_handoff.git.refs import BRANCHES, REMOTES, Ref, Worktree, unmerged_branches, worktrees
from git_handoff.git.snapshot import Snapshot
from git_handoff.index.current import is_squashed
from git_handoff.index.pull_request import Report, newest_next_steps, reports_in
from git_handoff.project import Project, open_project


class Row(NamedTuple):
    """One branch, or one worktree that has none."""

    name: str
    worktree: str  # its folder; empty when it is not checked out
    author: str = ""  # of its newest commit
    time: int = 0
    commits: int = 0  # those that no base has
    summary: str = ""
    next_steps: Sequence[str] = ()
    uncovered: int = 0  # lines of work that no note, line or waiver tells
    uncommitted: int = 0
    paths: frozenset[str] = frozenset()


def board(project: Project) -> list[Row]:
    """The most recently changed first. Nothing is fetched."""
    repo = project.repo
    bases = [base.id for base in find_bases(project, "")]
    checked_out = {tree.branch or tree.folder: tree for tree in worktrees(repo)}
    refs = {ref.name: ref for ref in unmerged_branches(repo, bases)}
    for name, worktree in checked_out.items():
        refs.setdefault(name, Ref(name, worktree.commit))
    tips = [ref.id for ref in refs.values()]
    # One walk serves all branches, however many there are.
    history = {commit.id: commit for commit in commits(repo, [*tips, *excluding(bases)])} if tips else {}
    own = {name: _reachable(history, ref.id) for name, ref in refs.items()}

    rows = []
    for ref in refs.values():
        tree = checked_out.get(ref.name)
        row = Row(ref.short_name, tree.folder if tree else "")
        is_copy = not tree and _has_newer_copy(ref, refs, own)
        if own[ref.name] and not is_copy and not is_squashed(project, own[ref.name], bases):
            row = _with_commits(project, row, own[ref.name], bases)
        if tree:
            row = _with_worktree(row, tree)
        is_linked = tree and tree is not next(iter(checked_out.values()))
        if row.commits or row.uncommitted or is_linked:
            rows.append(row)
    return rows


def overlaps(rows: Sequence[Row]) -> dict[tuple[str, ...], list[str]]:
    """The files that several rows touch, by the names of those rows."""
    touching = defaultdict(list)
    for row in rows:
        for path in row.paths:
            touching[path].append(row.name)
    shared = defaultdict(list)
    for path, names in sorted(touching.items()):
        if len(names) > 1:
            shared[tuple(names)].append(path)
    return dict(shared)


def _reachable(history: dict[str, Commit], tip: str) -> list[Commit]:
    """A tip's commits among these, each before its parents on a straight line of history."""
    found: dict[str, Commit] = {}
    waiting = [tip]
    for commit_id in waiting:
        if commit_id in history and commit_id not in found:
            found[commit_id] = history[commit_id]
            waiting += history[commit_id].parents
    return list(found.values())


def _has_newer_copy(ref: Ref, refs: dict[str, Ref], own: dict[str, list[Commit]]) -> bool:
    """A branch and its copy on a remote are one piece of work, unless they have diverged."""
    if ref.name.startswith(REMOTES):
        local = BRANCHES + ref.short_name.partition("/")[2]
        return any(commit.id == ref.id for commit in own.get(local, []))
    copies = [name for name in refs if name.startswith(REMOTES) and name.split("/", 3)[3] == ref.short_name]
    return any(commit.id == ref.id for name in copies for commit in own[name][1:])


def _with_commits(project: Project, row: Row, own: Sequence[Commit], bases: Sequence[str]) -> Row:
    reports: list[Report] = []
    for commit in own:
        reports += reports_in(project, commit)
        if reports and reports[-1].is_note_or_line:
            break
    told = [report for report in reports if report.is_note_or_line]
    freshness = judge_freshness(project, Tip(Snapshot(project.repo, own[0].id), lambda: bases))
    changes = (change for commit in own for change in commit.changes)
    return row._replace(
        author=own[0].author.rpartition(" <")[0],
        time=own[0].time,
        commits=len(own),
        summary=next((report.summary for report in told or reports), ""),
        next_steps=newest_next_steps(reports),
        uncovered=freshness.untold.total(),
        paths=frozenset(change.path for change in changes if is_work(project, change)),
    )


def _with_worktree(row: Row, tree: Worktree) -> Row:
    name = row.name if tree.branch else f"(detached at {tree.commit[:10]})"
    if not os.path.isdir(tree.folder):  # a locked worktree may be on a disk that is not mounted
        return row._replace(name=name)
    with open_project(tree.folder) as project:
        status = current_status(project)
    return row._replace(
        name=name,
        uncovered=sum(status.uncovered.values()),
        uncommitted=sum(status.uncommitted.values()),
        paths=row.paths | set(status.uncommitted),
    )
