"""Whether a tip has a current handoff. Commit, push, CI and `status` all ask this one function."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from git_handoff.gate.documents import handoff_commits
from git_handoff.gate.update import Update, update_in
from git_handoff.gate.work import Work, can_be_work, work_of
from git_handoff.git.history import EVERY_COMMIT, Commit, commit_ids, commits, excluding
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.git.state import squash_message
from git_handoff.notes.message_lines import WAIVER_KEY
from git_handoff.notes.working_tree import ANYWHERE, ROOT, entry_for, listed_paths
from git_handoff.places import HANDOFF
from git_handoff.project import Project

WAIVER_VARIABLE = "HANDOFF_SKIP"


def waiver_in(message: str) -> str:
    """The reason, from any line but the subject: a squash indents trailers and buries them."""
    for line in reversed(message.split("\n")[1:]):
        key, _, reason = line.strip().partition(":")
        if key.lower() == WAIVER_KEY.lower() and reason.strip():
            return reason.strip()
    return ""


def requested_waiver() -> str:
    return " ".join(os.environ.get(WAIVER_VARIABLE, "").split())


def pending_waiver(repo: Repo) -> str:
    """The waiver that the next commit will carry: asked for now, or held by the commits being squashed."""
    return requested_waiver() or waiver_in(squash_message(repo))


class Tip(NamedTuple):
    """What is being judged: a commit, and at commit time the one about to be made on top of it."""

    snapshot: Snapshot
    bases: Callable[[], Sequence[str]]  # a function, since a commit with an update needs none
    pending: Commit | None = None
    honours_waivers: bool = True  # not when asking what no handoff tells of


class Coverage(NamedTuple):
    uncovered: list[Commit]  # newest first; they hold only their changes to handoffs
    updates: list[tuple[Commit, Update]]  # the newest ones: each line of history may have its own
    is_partial: bool  # whether older uncovered commits were left unread


def find_coverage(project: Project, tip: Tip, limit: int | None) -> Coverage:
    """Walk back from the tip until every line of history is covered, or `limit` commits are not."""
    uncovered: list[Commit] = []
    updates: list[tuple[Commit, Update]] = []
    covered: set[str] = set()
    seen: set[str] = set()
    unread: set[str] = set()  # parents of uncovered commits
    for commit in _own_commits(project, tip):
        seen.add(commit.id)
        if commit.id not in covered and (update := update_in(project, commit)):
            updates.append((commit, update))
            covered.add(commit.id)
        if commit.id in covered or (tip.honours_waivers and waiver_in(commit.message)):
            covered.update((commit.id, *commit.parents))
            unread.difference_update((commit.id, *commit.parents))
        else:
            uncovered.append(commit)
            unread.discard(commit.id)
            unread.update(parent for parent in commit.parents if parent not in seen and parent not in covered)
        if not unread or len(uncovered) == limit:
            break
    else:
        unread.clear()  # what is left belongs to a base
    if any(commit.is_merge for commit in uncovered):
        # Git orders by date, so past a merge a commit can come before the update that covers it.
        beyond = excluding([*tip.bases(), *covered, *unread])
        certain = {"", *commit_ids(project.repo, [tip.snapshot.commit, *beyond])}
        uncovered = [commit for commit in uncovered if commit.id in certain]
        updates = _without_ancestors(project, updates)
    return Coverage(uncovered, updates, is_partial=bool(unread))


def _own_commits(project: Project, tip: Tip) -> Iterator[Commit]:
    if tip.pending:
        yield tip.pending
    if tip.snapshot.commit:
        revisions = [tip.snapshot.commit, *excluding(tip.bases())]
        yield from commits(project.repo, revisions, project.places.handoff_pathspecs(), EVERY_COMMIT)


def _without_ancestors(project: Project, updates: list[tuple[Commit, Update]]) -> list[tuple[Commit, Update]]:
    if len(updates) < 2:
        return updates
    newest = project.repo.git("merge-base", "--independent", *(commit.id for commit, _ in updates)).split()
    return [(commit, update) for commit, update in updates if commit.id in newest]


_MOST_PATHSPECS = 100


def cover_listed(project: Project, tip: Tip, coverage: Coverage, work: Mapping[str, Work]) -> Update | None:
    """Take what the newest updates list out of `work`, which is by commit id.

    Returns the update that covers some of the pending commit, if one does.
    """
    covering = None
    paths = {path for lines in work.values() for path in lines}
    for source, update in coverage.updates or _earlier_update(project, tip):
        listed = listed_paths(update.handoff)
        entries = {entry_for(path, listed) for path in paths} - {""}
        if not entries:
            continue
        for commit in _commits_from(project, tip, source, entries):
            if commit.id not in work:
                spend(listed, work_of(project, commit.changes) if can_be_work(project, commit) else Work())
            # A list that reached a base describes its author's working copy, and nobody else's.
            elif coverage.updates or commit.author == source.author:
                spent = spend(listed, work[commit.id])
                covering = update if spent and commit is tip.pending else covering
    return covering


def spend(listed: dict[str, int | None], work: Work) -> bool:
    """Set one commit's work against what is left of a list, reducing both. True when any was covered."""
    before, used_up = work.total(), set()
    for path, lines in work.items():
        if not (entry := entry_for(path, listed)):
            continue
        left = listed[entry]
        if left is None:
            work[path] = 0
            used_up.add(entry)
        else:
            work[path], listed[entry] = max(lines - left, 0), max(left - lines, 0)
    listed.update(dict.fromkeys(used_up, 0))
    return work.total() < before


def _earlier_update(project: Project, tip: Tip) -> Iterator[tuple[Commit, Update]]:
    """The newest update when the walk met none, as when the first part of a split was already pushed."""
    for commit in handoff_commits(project, tip.snapshot.commit):
        if update := update_in(project, commit):
            yield commit, update
            return


def _commits_from(project: Project, tip: Tip, source: Commit, entries: set[str]) -> list[Commit]:
    """An update's commit and those built on it, oldest first, as far as they touch these entries."""
    everything = ROOT in entries or ANYWHERE in entries or len(entries) > _MOST_PATHSPECS
    pathspecs = [] if everything else [f":(literal){entry}" for entry in entries]
    options = ("--numstat", "--full-diff", "--full-history", "--topo-order", "--reverse")
    revisions = [tip.snapshot.commit, *excluding(source.parents)]
    found = list(commits(project.repo, revisions, pathspecs, (*options, f"--ancestry-path={source.id}")))
    return [*found, tip.pending] if tip.pending else found


# Once this many commits prove a tip stale, older ones cannot change the verdict.
_ENOUGH_COMMITS = 100


class Freshness(NamedTuple):
    rule: str  # "missing", "stale", or empty for a fresh tip
    uncovered: Work
    is_partial: bool  # whether there may be more uncovered work than was counted
    commits: Sequence[Commit]  # the uncovered ones, newest first
    subjects: Sequence[str]  # of those that hold uncovered work
    update: Update | None  # the one that the pending commit carries, or whose list covers it


def judge_freshness(project: Project, tip: Tip, *, exact: bool = False) -> Freshness:
    """Work within the allowance passes anyway, so only with `exact` is it set against a Working Tree list."""
    freshness = _judge(project, tip, exact, _ENOUGH_COMMITS)
    return _judge(project, tip, exact, None) if freshness.is_partial and not freshness.rule else freshness


def _judge(project: Project, tip: Tip, exact: bool, limit: int | None) -> Freshness:
    coverage = find_coverage(project, tip, limit)
    work = _work_by_commit(project, coverage.uncovered)
    update = next((update for commit, update in coverage.updates if commit is tip.pending), None)
    counted = sum(lines.total() for lines in work.values())
    has_handoff = not counted or _has_handoff(project, tip)
    if has_handoff and counted > (0 if exact else project.settings.allowance):
        update = cover_listed(project, tip, coverage, work)
    uncovered = Work()
    for lines in work.values():
        uncovered.update(+lines)
    rule = "missing" if not has_handoff else "stale" if uncovered.total() > project.settings.allowance else ""
    subjects = [commit.subject for commit in coverage.uncovered if +work.get(commit.id, Work())]
    return Freshness(rule, uncovered, coverage.is_partial, coverage.uncovered, subjects, update)


def _work_by_commit(project: Project, uncovered: Sequence[Commit]) -> dict[str, Work]:
    candidates = [commit for commit in uncovered if can_be_work(project, commit)]
    whole = [commit for commit in candidates if not commit.id]
    if ids := [commit.id for commit in candidates if commit.id]:
        whole += commits(project.repo, ids, options=("--no-walk=unsorted", "--numstat"))
    return {commit.id: work_of(project, commit.changes) for commit in whole}


def _has_handoff(project: Project, tip: Tip) -> bool:
    places = project.places
    return any(places.role(path) == HANDOFF for path, _ in tip.snapshot.files(places.may_hold_handoffs))
