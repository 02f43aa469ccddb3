"""Why a commit is refused.

`pending_commit` describes the commit that git is about to make. `content_findings` runs the rules on its
handoffs, and `find_need` says whether it needs one: the hooks, `check`, `status` and agents all ask there.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from git_handoff.findings import Finding, Verdict, graded, verdict
from git_handoff.gate.bases import find_bases, is_base_branch
from git_handoff.gate.documents import handoff_commits, handoff_documents
from git_handoff.gate.freshness import (
    Freshness,
    Tip,
    after_last_line,
    is_to_be_squashed,
    judge_freshness,
    named_handoffs,
    since_note,
)
from git_handoff.gate.seen import earlier_note, record_of, unseen_work
from git_handoff.gate.update import Update, update_in, updates_among
from git_handoff.gate.work import Work, WorkCounter, counted_lines, is_work, total_work
from git_handoff.git import state
from git_handoff.git.changes import FileChange, staged, unlike_other_parents
from git_handoff.git.history import Commit, commits_by_id, is_forge_merge
from git_handoff.git.refs import Ref
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.notes.message_lines import next_steps_in, requested_waiver, waiver_in
from git_handoff.project import Project, project_at
from git_handoff.rules.document import Document

LINE, NOTE = "line", "note"
# For a comment in the editor, by what is due.
HINTS = {
    LINE: 'This commit needs a handoff. Add a line such as "Next: add jitter to the delay", or "Next: none".',
    NOTE: "This commit needs a note, and a Next line will not do. Write one with: handoff write",
}
_MOST_NOTES = 5  # of one commit: an import may bring thousands


class Pending(NamedTuple):
    """A commit before it is made."""

    project: Project
    snapshot: Snapshot  # its tree
    commit: Commit  # for an amend, this holds HEAD's changes too
    changes: Sequence[FileChange]  # what is staged
    bases: Callable[[], list[Ref]]
    amended: Commit | None = None
    operation: str = ""  # the merge, rebase, squash, pick or revert that it is part of

    @property
    def tip(self) -> Tip:
        return Tip(self.snapshot, lambda: [base.id for base in self.bases()], self.commit)


class Need(NamedTuple):
    rule: str = ""  # "missing", "stale" or "predates-work"; empty when nothing is needed
    due: str = ""  # what would do: a LINE (or a note), or only a NOTE
    uncovered: Work = Work()
    update: Update | None = None  # the note whose trailers the commit has earned
    notice: str = ""  # says that a push will want a note
    is_partial: bool = False  # whether there may be more uncovered work than was counted
    outdated: str = ""  # the path of the note that predates the work


def pending_commit(repo: Repo, message: str | None = None) -> Pending:
    """Without a message, we assume the one that git has drafted, as for an amend, a squash or a revert."""
    changes = staged(repo)
    snapshot = Snapshot(repo, repo.head, changes)
    project = project_at(snapshot)
    parents = [repo.head, *state.merge_heads(repo)] if repo.head else []
    whole, amended = changes, None
    if state.is_amending(repo):
        [amended] = commits_by_id(repo, [repo.head], "--no-patch")
        parents = list(amended.parents)
        whole = staged(repo, since=amended.first_parent)
    if len(parents) > 1:
        whole = unlike_other_parents(repo, whole, parents[1:])
        changes = changes if amended else whole
    if message is None:
        message = amended.message if amended else state.drafted_message(repo)
    operation = state.operation(repo)
    if operation == state.REPLAY:
        # Nobody is stopped in the middle of a pick for what it copies, or for resolving its conflicts.
        message += state.replayed_commit_line(repo)
        conflicted = state.conflicted_paths(repo)
        whole = [change for change in whole if change.path not in conflicted or not is_work(project, change)]
    commit = Commit(parents=parents, author=state.author(repo), message=message, changes=whole)
    return Pending(project, snapshot, commit, changes, cache(lambda: find_bases(project)), amended, operation)


def made_commit(repo: Repo, commit_id: str) -> Pending:
    """A commit that was made without our hooks, as they would have seen it."""
    [commit] = commits_by_id(repo, [commit_id], "--numstat", "-c")
    snapshot = Snapshot(repo, commit.id)
    project = project_at(snapshot)
    return Pending(project, snapshot, commit, commit.changes, cache(lambda: find_bases(project)))


def judge_commit(pending: Pending, retry: str = "") -> Verdict:
    findings = content_findings(pending)
    if has_unreadable(findings):
        return Verdict(findings)
    need = find_need(pending)
    findings += freshness_findings(pending, need, retry)
    return verdict(pending.project.settings.rules, findings, [need.notice] if need.notice else [])


def has_unreadable(findings: Sequence[Finding]) -> bool:
    """An unreadable handoff is the whole story: it may well be the note that is needed."""
    return any(finding.rule == "unreadable" and finding.severity == "error" for finding in findings)


def content_findings(pending: Pending, *, secrets_only: bool = False) -> list[Finding]:
    project = pending.project
    if not any(project.places.is_scanned(change.path) for change in pending.changes):
        return []
    from git_handoff.gate.content import Checker  # most commits hold no handoff

    checker = Checker(project, pending.snapshot, pending.commit.first_parent)
    findings = checker.scanner.in_changes(pending.changes)
    if secrets_only:
        findings = [finding for finding in findings if finding.rule == "secret"]
    else:
        findings += checker.contents(pending.changes)
    return graded(dict.fromkeys(findings), project.settings.rules)


def freshness_findings(pending: Pending, need: Need, retry: str = "") -> list[Finding]:
    """`retry` is the command that repeats this commit. Without one, no `Next:` line is offered."""
    if not need.rule:
        return []
    from git_handoff.gate.refusal import commit_refusal  # most commits pass

    return graded(commit_refusal(pending, need, retry), pending.project.settings.rules)


def find_need(pending: Pending, working_copy: Sequence[Document] | None = None) -> Need:
    """Whether a handoff is needed.

    `status` passes the handoffs of the working copy, and hears of untold commits even if nothing has changed.
    """
    project, commit = pending.project, pending.commit
    if pending.operation == state.REBASE:
        return Need()
    counter = WorkCounter(project, pending.snapshot)
    work = counter.in_commit(commit)
    need = _own_note(pending, counter, work, working_copy) or _earlier_note(pending, counter, work)
    if requested_waiver() or waiver_in(commit.message) or is_to_be_squashed(commit):
        return Need(update=need.update if need else None)
    if not need and (work or working_copy is not None):
        need = _from_history(pending)
    if not need:
        return Need()
    has_line = need.due == LINE and next_steps_in(commit.message)
    if has_line and need.outdated and need.uncovered.total() > project.settings.note_after:
        # Push will take the note for all of it, so this is the last chance to say so.
        amount = counted_lines(need.uncovered)
        need = need._replace(notice=f"the note predates {amount} of this commit: handoff write --commit")
    if has_line or freshness_level(project, need.rule) == "off":
        return need._replace(rule="", due="")
    return need


def freshness_level(project: Project, rule: str) -> str:
    """Whoever lowered `stale` does not want the same refusal under another name."""
    levels = project.settings.rules
    if rule == "predates-work" and rule not in levels:
        rule = "stale"
    return levels.get(rule, "error")


def _own_note(
    pending: Pending, counter: WorkCounter, work: Work, working_copy: Sequence[Document] | None
) -> Need | None:
    """A note tells the commit that holds it, unless it was written before most of the work."""
    project, commit = pending.project, pending.commit
    documents = list(handoff_documents(project, commit.changes)) if working_copy is None else working_copy
    # A note that git brings in, or that an amend only keeps, has been judged before.
    is_brought_in = pending.operation in (state.SQUASH, state.REPLAY)
    recorded, unrecorded = [], []
    for update in islice(updates_among(project, documents, commit), _MOST_NOTES):
        is_judged = is_brought_in or update.document.path in _kept_notes(pending)
        record = None if is_judged else record_of(project, update.document.text)
        if record:
            unseen = unseen_work(counter, record, commit, work)
            rank = (unseen.total(), -record.time)
            recorded.append((rank, update, unseen))
        else:
            unrecorded.append(update)
    if not recorded:
        return Need(update=unrecorded[0]) if unrecorded else None
    # Of several notes, take the one that saw most of this work, and then the one saved last.
    _, update, unseen = min(recorded, key=itemgetter(0))
    if unseen.total() <= max(project.settings.allowance, (work - unseen).total()):
        return Need(uncovered=unseen, update=update)
    if unrecorded:
        return Need(update=unrecorded[0])
    earned = None if freshness_level(project, "predates-work") == "error" else update
    return Need("predates-work", _least_that_tells(project), unseen, earned, outdated=update.document.path)


def _earlier_note(pending: Pending, counter: WorkCounter, work: Work) -> Need | None:
    """One note serves for the commits that the work it saw is split into."""
    project, commit = pending.project, pending.commit
    if pending.operation or len(commit.parents) != 1:
        return None
    for path in _kept_notes(pending):
        for older in handoff_commits(project, commit.first_parent):
            changes = [change for change in older.changes if change.path == path]
            update = update_in(project, older._replace(changes=changes))
            if update:
                return Need(update=update)
    update, unseen = earlier_note(counter, commit.first_parent, work)
    return Need(uncovered=unseen, update=update) if update else None


def _kept_notes(pending: Pending) -> list[str]:
    """An amend that adds no work stays told by the notes that its trailers named."""
    if not pending.amended or any(is_work(pending.project, change) for change in pending.changes):
        return []
    return named_handoffs(pending.project, pending.amended)


def _from_history(pending: Pending) -> Need:
    """With no note, the commit's work is added to that of the commits before it."""
    project = pending.project
    freshness = judge_freshness(project, pending.tip)
    if freshness.is_missing:
        return Need("missing", NOTE, freshness.unnoted, is_partial=freshness.is_partial)
    notice = ""
    if freshness.is_note_due and project.settings.note_after and freshness_level(project, "stale") != "off":
        amount = counted_lines(freshness.unnoted, is_partial=freshness.is_partial)
        notice = f"a note is due before you push, after {amount} without one: handoff write --commit"
    untold = freshness.untold
    if untold and not freshness.is_stale:
        untold = untold + _published_by_author(pending, freshness)
    need = Need(uncovered=untold, notice=notice, is_partial=freshness.is_partial)
    if untold.total() > project.settings.allowance:
        return need._replace(rule="stale", due=_least_that_tells(project))
    return need


def _published_by_author(pending: Pending, own: Freshness) -> Work:
    """On a base branch, the author's untold commits that are pushed already, so that small pushes add up."""
    project = pending.project
    if not pending.bases() or not is_base_branch(project, pending.bases()):
        return Work()
    counted_already = {commit.id for commit in own.commits}
    stretch = since_note(project, pending.tip._replace(bases=list))
    published = [
        commit
        for commit in after_last_line(project, stretch.commits)
        if commit.id not in counted_already and is_direct_commit(commit, pending.commit.author)
    ]
    return total_work(WorkCounter(project, pending.snapshot).in_history(published).values())


def is_direct_commit(commit: Commit, author: str) -> bool:
    """Whether this author made it, rather than a forge from their pull request."""
    address = author.rpartition("<")[2].lower()
    return commit.author.lower().endswith(f"<{address}") and not is_forge_merge(commit)


def _least_that_tells(project: Project) -> str:
    return LINE if project.settings.note_after else NOTE
