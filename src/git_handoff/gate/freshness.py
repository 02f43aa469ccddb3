"""How much of a tip's own work nobody has told. Commit, push, CI and `status` all measure it here.

A commit is told by a note, a `Next:` line or a waiver, and that covers its ancestors too.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from git_handoff.gate.update import update_in
from git_handoff.gate.work import Work, WorkCounter, total_work
from git_handoff.git.history import Commit, commit_ids, excluding, file_history
from git_handoff.git.snapshot import Snapshot
from git_handoff.notes.message_lines import FILE_KEY, next_steps_in, waiver_in
from git_handoff.places import HANDOFF
from git_handoff.project import Project

# Once this many commits decide the verdict, older ones are left unread.
_ENOUGH_COMMITS, _FEW_COMMITS = 100, 20
_TO_BE_SQUASHED = ("fixup! ", "squash! ", "amend! ")


class Tip(NamedTuple):
    """What is being judged: a commit, or at commit time the one about to be made."""

    snapshot: Snapshot
    bases: Callable[[], Sequence[str]]  # a function, since a commit with a note needs none
    pending: Commit | None = None
    rules_from: Snapshot | None = None  # in CI, the base: a branch cannot exempt its own files
    merged: Collection[str] = ()  # commits that were judged as pull requests, and are no work again
    pushed: Sequence[str] = ()  # at push, the tips of all its refs


class Stretch(NamedTuple):
    """The commits after the last note."""

    commits: list[Commit]  # newest first; they hold only their changes to handoffs
    is_partial: bool  # whether older ones were left unread


class Freshness(NamedTuple):
    untold: Work  # after the last note, line or waiver
    unnoted: Work  # after the last note or waiver
    commits: Sequence[Commit]  # those that `unnoted` comes from, newest first
    is_partial: bool  # whether there may be more than was counted
    exempt: Counter[str]  # the lines that were left out, by the reason
    is_missing: bool  # there is work, and no handoff at all
    is_stale: bool  # `untold` is over the allowance
    is_note_due: bool  # `unnoted` is over `note_after`

    @property
    def rule(self) -> str:
        """The rule by which push and CI refuse; empty for a fresh tip."""
        if self.is_missing:
            return "missing"
        return "stale" if self.is_stale or self.is_note_due else ""


def judge_freshness(project: Project, tip: Tip) -> Freshness:
    # A commit with a line cannot be stale, and a few commits mostly show whether a note is due.
    limits = [_ENOUGH_COMMITS, None]
    if tip.pending and not after_last_line(project, [tip.pending]):
        limits.insert(0, _FEW_COMMITS)
    for limit in limits:
        freshness = _measure(project, tip, since_note(project, tip, limit=limit))
        if freshness.rule or not freshness.is_partial:
            break
    return freshness


def _measure(project: Project, tip: Tip, stretch: Stretch) -> Freshness:
    settings = project.settings
    counter = WorkCounter(project, tip.rules_from or tip.snapshot, tip.pushed)
    work = counter.in_history([commit for commit in stretch.commits if commit.id not in tip.merged])
    unnoted = total_work(work.values())
    asked = after_last_line(project, stretch.commits)
    if tip.pending:
        asked = [commit for commit in asked if not is_to_be_squashed(commit)]
    untold = total_work(work[commit.id] for commit in asked if commit.id in work)
    trees = filter(None, (tip.snapshot, tip.rules_from))
    return Freshness(
        untold=untold,
        unnoted=unnoted,
        commits=stretch.commits,
        is_partial=stretch.is_partial,
        exempt=counter.exempt,
        is_missing=bool(unnoted) and not any(_has_handoff(project, tree) for tree in trees),
        is_stale=untold.total() > settings.allowance,
        is_note_due=unnoted.total() > max(settings.note_after, settings.allowance),
    )


def since_note(
    project: Project, tip: Tip, *, limit: int | None = _ENOUGH_COMMITS, past_waivers: bool = False
) -> Stretch:
    """Walk back over own commits until each line of history has met a note or a waiver."""
    found: list[Commit] = []
    covered: set[str] = set()
    seen: set[str] = set()
    unread: set[str] = set()  # parents of the commits found
    for commit in _own_commits(project, tip):
        seen.add(commit.id)
        is_waived = not past_waivers and waiver_in(commit.message)
        if commit.id in covered or is_waived or (commit is not tip.pending and _is_noted(project, commit)):
            covered.update((commit.id, *commit.parents))
            unread.difference_update((commit.id, *commit.parents))
        else:
            found.append(commit)
            unread.discard(commit.id)
            unread.update(parent for parent in commit.parents if parent not in seen and parent not in covered)
        if not unread or len(found) == limit:
            break
    else:
        unread.clear()  # what is left belongs to a base
    if any(commit.is_merge for commit in found):
        # Git orders by date, so past a merge a commit can come before the note that covers it.
        beyond = excluding([*tip.bases(), *covered, *unread])
        certain = set(commit_ids(project.repo, [*_newest_commits(tip), *beyond]))
        found = [commit for commit in found if commit is tip.pending or commit.id in certain]
    return Stretch(found, is_partial=bool(unread))


def after_last_line(project: Project, stretch: Sequence[Commit]) -> list[Commit]:
    """The commits of a stretch that no `Next:` line tells."""
    if not project.settings.note_after:
        return list(stretch)
    untold = {commit.id: commit for commit in stretch}
    told = [commit.id for commit in stretch if next_steps_in(commit.message)]
    while told:
        commit = untold.pop(told.pop(), None)
        if commit:
            told += commit.parents
    return list(untold.values())


def is_to_be_squashed(commit: Commit) -> bool:
    return commit.subject.startswith(_TO_BE_SQUASHED)


def named_handoffs(project: Project, commit: Commit) -> list[str]:
    """The handoffs in a commit's tree that its `Handoff-File` trailers name."""
    paths = []
    for line in commit.message.split("\n")[1:]:
        # The hooks leave an indented copy alone, as a quotation, so nothing says that it was earned.
        key, _, path = line.rstrip().partition(": ")
        if key == FILE_KEY and project.places.role(path) == HANDOFF:
            paths.append(path)
    return [path for path in paths if Snapshot(project.repo, commit.id).blob(path)]


def _is_noted(project: Project, commit: Commit) -> bool:
    return bool(named_handoffs(project, commit) or update_in(project, commit))


def _newest_commits(tip: Tip) -> Sequence[str]:
    if tip.pending:
        return tip.pending.parents
    return [tip.snapshot.commit] if tip.snapshot.commit else []


def _own_commits(project: Project, tip: Tip) -> Iterator[Commit]:
    if tip.pending:
        yield tip.pending
    if _newest_commits(tip):
        revisions = [*_newest_commits(tip), *excluding(tip.bases())]
        yield from file_history(project.repo, revisions, project.places.handoff_pathspecs())


def _has_handoff(project: Project, tree: Snapshot) -> bool:
    places = project.places
    return any(places.role(path) == HANDOFF for path, _ in tree.files(places.may_hold_handoffs))
