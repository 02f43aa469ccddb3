"""Writing a handoff: compose it, check it, save it, and stage or commit it."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import NamedTuple

from git_handoff import files
from git_handoff.discovery import with_discovered
from git_handoff.errors import HandoffError
from git_handoff.findings import Finding, Refused, graded, has_errors
from git_handoff.gate.content import check_text
from git_handoff.gate.seen import is_about_other_work, record_seen
from git_handoff.gate.status import uncommitted_work
from git_handoff.gate.update import counts_as_update, why_no_update
from git_handoff.git import staging
from git_handoff.git.state import MERGE, REBASE, operation
from git_handoff.notes.model import OTHER
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.render import Addition, extended
from git_handoff.notes.words import ID_LENGTH, ids_in
from git_handoff.places import HANDOFF, LOG_FILE
from git_handoff.project import Project
from git_handoff.report import say
from git_handoff.rules.document import Document
from git_handoff.rules.structure import SHORTEN_A_NOTE
from git_handoff.text import decode
from git_handoff.write import drafts, prefill, save
from git_handoff.write.given import Content, as_markdown, combined, from_content, from_markdown
from git_handoff.write.prefill import GitState, git_state, with_working_tree
from git_handoff.write.targets import Target, committed_text, pending_notes, targets, uncommitted_handoffs

COMMAND = "handoff write"
# In the form that commit-message linters ask for most.
MESSAGE = "docs: update the handoff"


class Saved(NamedTuple):
    path: str
    warnings: list[Finding]
    updated: list[str]  # the other files that were brought up to date
    next_action: str
    is_new: bool = False  # else an uncommitted handoff was extended
    staged: bool = True
    commit: str = ""  # the id of the commit that was made
    notices: Sequence[str] = ()  # what could not be updated or staged, and drafts that still wait
    open_items: Sequence[prefill.OpenItem] = ()  # those of earlier handoffs that this work touches

    def report(self) -> list[str]:
        verb = "Saved" if self.is_new else "Extended"
        done = f"{verb} and staged {self.path}" if self.staged else f"{verb} {self.path}"
        if self.commit:
            done = f"Committed {self.path} as {self.commit[:7]}"
        updated = [f"Updated {path}" for path in self.updated]
        return [
            done,
            *updated,
            *self.notices,
            *prefill.open_item_lines(self.open_items),
            f"Next: {self.next_action}",
        ]


class _Composed(NamedTuple):
    target: Target
    handoff: str
    findings: list[Finding]


def write_handoff(
    project: Project,
    content: Content,
    *,
    stage: bool = True,
    commit: bool = False,
    markdown: str = "",
    draft: str = "",
    from_commits: bool = True,
) -> Saved:
    """Save `content` and `markdown`; `draft` is the draft file that they came from, if any.

    With `from_commits`, the commits since the last note fill in what a new handoff was not given.
    """
    repo, content = project.repo, combined(content)
    typed = as_markdown(content, markdown)
    if not typed.strip() and not commit:
        example = f'{COMMAND} --summary "what changed and why" --next "the next step"'
        raise HandoffError("there is nothing to write", example)
    if not typed.strip() and uncommitted_handoffs(project):
        return _commit_pending(project)
    keeping = partial(drafts.kept_on_failure, repo, drafts.HANDOFF_DRAFT, lambda: typed, COMMAND, draft)
    with keeping():
        state = git_state(project)
        start = prefill.starting_point(project, state.work, is_alone=commit)
    said = start.said if from_commits else {}
    if not typed.strip() and not said:
        raise HandoffError(
            "there is no uncommitted handoff, and no commit since the last note",
            f'{COMMAND} --commit --summary "what changed and why"',
        )
    # A new note has a name of its own, so only a file that others may change needs the lock.
    is_shared = commit or state.has_notes or project.places.layout != "notes"
    with _lock(project) if is_shared else nullcontext():
        with keeping():
            composed = _compose(project, state, content, markdown, said)
            if has_errors(composed.findings):
                raise _refusal(project, composed, typed, draft)
            save.store(project, composed.target.path, composed.target.file_with(composed.handoff))
        drafts.discard(draft)
        drafts.discard_saved(repo, drafts.HANDOFF_DRAFT, composed.handoff)
        saved = _finish(project, composed, state, stage=stage, commit=commit)
    named = ids_in(composed.handoff)
    unseen = [item for item in start.open_items if item.id not in named and item.text not in composed.handoff]
    return saved._replace(open_items=unseen)


def write_in_editor(project: Project, *, stage: bool, commit: bool) -> Saved:
    if commit and uncommitted_handoffs(project):
        return _commit_pending(project)
    start = prefill.starting_point(project, uncommitted_work(project), is_alone=commit)
    # With --commit, what the commits say is enough, as it is without a terminal.
    needs_change = not (commit and start.said)
    text, draft = drafts.edit(
        project.repo, drafts.HANDOFF_DRAFT, prefill.editor_draft(start), COMMAND, needs_change=needs_change
    )
    markdown = prefill.without_hints(decode(text.encode()))
    return write_handoff(
        project, {}, stage=stage, commit=commit, markdown=markdown, draft=draft, from_commits=False
    )


@contextmanager
def _lock(project: Project) -> Iterator[None]:
    from git_handoff.lock import writers_lock  # filelock takes longer to import than a note to write

    with writers_lock(project.repo.state_dir):
        staging.forget_head(project.repo)  # another writer may have committed while we waited
        yield


def _compose(project: Project, state: GitState, content: Content, markdown: str, said: Content) -> _Composed:
    """The first of the possible handoffs that is within the budget, else the last."""
    listed_ids, markdown = _without_bare_ids(markdown)
    content = combined(content, {"closed": listed_ids})
    for target in targets(project, state):
        own = from_content(_with_closings(project, content, target), target.layout)
        own += from_markdown(markdown, target.layout)
        for handoff in _forms(target, state, own, said):
            findings = check_text(project, target.path, target.file_with(handoff), target.committed)
            if not has_errors(findings):
                break
        if not any(finding.rule == "over-budget" and finding.severity == "error" for finding in findings):
            break
    closes = any(addition.part == "closed" and ids_in(" ".join(addition.lines)) for addition in own)
    if not has_errors(findings) and not closes:
        # What is carried over must not pass for news.
        news = next(_forms(target._replace(carried=()), state, own, said)) if target.carried else handoff
        findings = [*_cosmetic(project, target, target.before + news), *findings]
    return _Composed(target, handoff, findings)


def _forms(target: Target, state: GitState, own: list[Addition], said: Content) -> Iterator[str]:
    """The handoff with all that we can add to its author's text, and then with less and less of that."""
    given = {addition.part for addition in own if addition.lines}
    left = prefill.left_to_say(said, given)
    filled = from_content(left, target.layout)
    if "summary" not in (*given, *left) and "done" in left:
        # Under Done, the subject of an earlier commit would become the trailer of this one.
        filled = [addition._replace(part=OTHER, heading="Earlier Commits") for addition in filled]
    choices: list[tuple[list[Addition], list[str]]] = [([], state.tree)]
    if target.is_new:
        choices = [(filled, state.tree), (filled, state.short_tree), ([], state.short_tree)]
    for extra, tree in choices:
        text = extended(target.handoff, [*own, *extra, *target.carried], target.layout)
        yield with_working_tree(text, tree, target.layout)


def _without_bare_ids(markdown: str) -> tuple[list[str], str]:
    """The ids that stand alone under Closed Threads, as they are typed in the editor, and the other lines."""
    lines, ids = markdown.split("\n"), []
    items = [item for handoff in read_handoffs(markdown) for item in handoff.part("closed")]
    for item in items:
        words = [word.strip("[]`,") for word in item.text.split()]
        is_one_word = len(words) == 1 and len(words[0]) == ID_LENGTH  # perhaps mistyped
        if is_one_word or words == ids_in(item.text):
            ids += words
            lines[item.line - 1 : item.end] = [""] * (item.end - item.line + 1)
    return ids, "\n".join(lines)


def _with_closings(project: Project, content: Content, target: Target) -> Content:
    """Spell out each id to close. One that this handoff closes already is no error: commands get rerun."""
    if "closed" not in content:
        return content
    from git_handoff.index.threads import closing_line, find_open  # it brings in much of the brief

    done = [item.text for old in read_handoffs(target.handoff) for item in old.part("closed")]
    wanted = [
        typed for typed in content["closed"] if not any(text.startswith(f"{typed.lower()}:") for text in done)
    ]
    project = with_discovered(project)
    return combined(content | {"closed": [closing_line(find_open(project, typed)) for typed in wanted]})


def _cosmetic(project: Project, target: Target, text: str) -> list[Finding]:
    if counts_as_update(project, target.path, text, target.committed):
        return []
    reason = why_no_update(Document(target.path, HANDOFF, text, target.committed))
    message = f"this would not count as an update: {reason}"
    fix = "say in a sentence what has changed since the last handoff"
    return graded([Finding("cosmetic", target.path, 0, message, fix)], project.settings.rules)


def _refusal(project: Project, composed: _Composed, typed: str, draft: str) -> Refused:
    """The errors at their lines in the draft, unless they are in text that was in the file before."""
    target = composed.target
    errors = [finding for finding in composed.findings if finding.severity == "error"]
    if not typed.strip():
        return Refused(finding._replace(path="") for finding in errors)
    draft = drafts.keep(project.repo, drafts.HANDOFF_DRAFT, typed, draft)
    rules = {finding.rule for finding in errors}
    own = [finding for finding in check_text(project, target.path, typed) if finding.rule in rules]
    # The last target is a new handoff, so one that is only too long is not on disk either.
    is_all_typed = (target.is_new and not target.before) or rules == {"over-budget"}
    if not own and (is_all_typed or "cosmetic" in rules):
        own = [finding._replace(line=0) for finding in errors]
    errors = [finding._replace(path=draft) for finding in own] or errors
    errors = [
        error._replace(help=SHORTEN_A_NOTE) if error.rule == "over-budget" else error for error in errors
    ]
    return drafts.refusal(errors, draft, f"then run: {drafts.command_for(COMMAND, draft)}")


def _finish(project: Project, composed: _Composed, state: GitState, *, stage: bool, commit: bool) -> Saved:
    """All that follows once the text is safe."""
    repo, target = project.repo, composed.target
    updated: list[str] = []
    notices: list[str] = []
    if target.layout == "log":
        from git_handoff.write.beside_log import update_beside_log

        updated, notices = update_beside_log(project, target, composed.handoff)
    elif target.is_new and target.committed and not target.committed.startswith("# Handoff - "):
        earlier = shlex.quote(f"{repo.head[:10]}:{target.path}")
        notices = [f"This renewed a file that was written by hand. Its earlier text: git show {earlier}"]
    record_seen(project, target.path, files.read_text(repo.root, target.path) or "", state.work)
    for old in drafts.waiting(repo, drafts.HANDOFF_DRAFT):
        notices.append(f"A refused draft still waits. Delete it, or run: {drafts.command_for(COMMAND, old)}")
    saved = Saved(target.path, composed.findings, updated, "git push", target.is_new, notices=notices)
    paths = [target.path, *updated]
    if commit:
        ours = [path for path in pending_notes(project) if not is_about_other_work(project, path, state.work)]
        _checked(project, [path for path in ours if path not in paths])
        _commit(project, list(dict.fromkeys([*paths, *ours])))
        return saved._replace(commit=repo.head)
    left_out = save.stage(project, paths) if stage else []
    if left_out and staging.is_read_only(repo):
        stage, left_out = False, ["Not staged, because .git is read-only here."]
    notices += left_out
    if not stage:
        return saved._replace(staged=False, next_action=staging.add_command(repo, paths))
    if operation(repo) == REBASE:
        return saved._replace(next_action="git commit (or git rebase --continue, to put it in this commit)")
    return saved._replace(next_action="git commit")


def _commit_pending(project: Project) -> Saved:
    with _lock(project):
        paths = uncommitted_handoffs(project)
        if not paths:
            raise HandoffError("another command has just committed the handoff")
        warnings = _checked(project, paths)
        _commit(project, paths)
        return Saved(paths[0], warnings, [], "git push", commit=project.repo.head)


def _commit(project: Project, paths: list[str]) -> None:
    """Stage and commit files that have passed the rules."""
    repo = project.repo
    if LOG_FILE in paths:
        from git_handoff.write.beside_log import changed_beside_log

        beside = [path for path in changed_beside_log(project) if path not in paths]
        _checked(project, beside)
        paths = paths + beside
    if operation(repo) == MERGE:
        raise HandoffError(
            f"saved {paths[0]}, but git cannot commit it alone during a merge",
            f"finish the merge, then: {COMMAND} --commit",
        )
    if save.stage(project, paths) and staging.is_read_only(repo):
        raise HandoffError(
            f"saved {paths[0]}, but cannot commit it, because .git is read-only here",
            f"where it is not: {COMMAND} --commit",
        )
    # Git knows nothing of a file beside the log that it ignores.
    changed = staging.changed_paths(repo, project.places.checked_pathspecs())
    staged = [path for path in paths if path in changed]
    succeeded, complaint = staging.commit_only(repo, staged or paths, MESSAGE)
    if not succeeded:
        say(*complaint.splitlines(), stream=sys.stderr)
        raise HandoffError(
            f"saved and staged {paths[0]}, but git did not commit it",
            f"put right what git says above, then: {COMMAND} --commit",
        )


def _checked(project: Project, paths: list[str]) -> list[Finding]:
    """Files may have been edited by hand since we saved them, and there may be no hook to see it."""
    findings = []
    for path in paths:
        text = files.read_text(project.repo.root, path) or ""
        findings += check_text(project, path, text, committed_text(project, path))
    return save.require_clean(findings)
