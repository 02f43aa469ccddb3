"""Writing a handoff: compose it, check it, save it, and stage or commit it."""

import shlex
import sys
from collections.abc import Sequence
from typing import NamedTuple

from git_handoff import files
from git_handoff.errors import HandoffError, explain
from git_handoff.findings import Finding, Refused, graded, has_errors
from git_handoff.gate.content import check_text
from git_handoff.gate.seen import record_seen
from git_handoff.gate.status import uncommitted_work
from git_handoff.gate.update import counts_as_update, why_no_update
from git_handoff.git import staging
from git_handoff.git.staging import forget_head
from git_handoff.git.state import MERGE, REBASE, operation
from git_handoff.lock import writers_lock
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.render import Block
from git_handoff.notes.words import ID_LENGTH, ids_in
from git_handoff.places import GRAPH_DIR, HANDOFF, LOG_FILE, SKILL_OUTPUTS_FILE
from git_handoff.project import Project
from git_handoff.report import say
from git_handoff.rules.document import Document
from git_handoff.secrets.scan import redact
from git_handoff.text import decode
from git_handoff.write import drafts
from git_handoff.write.beside_log import INDEX_FILE, STATE_FILE, update_beside_log
from git_handoff.write.extend import extended, git_state, with_working_tree
from git_handoff.write.given import Content, combined, content_blocks, markdown_blocks
from git_handoff.write.save import refusal, stage_saved, store
from git_handoff.write.targets import Target, committed_text, edited_handoffs, pending_notes, targets

# In the form that commit-message linters ask for most.
MESSAGE = "docs: update the handoff"


def commit_pending(project: Project) -> tuple[str, list[Finding]]:
    """Commit the handoffs that are written but not committed. Gives the newest, and the warnings."""
    paths = [*pending_notes(project), *edited_handoffs(project)]
    if not paths:
        raise HandoffError(
            "there is no uncommitted handoff to commit",
            'handoff write --commit --summary "what changed and why"',
        )
    warnings = _checked(project, paths)
    commit_handoffs(project, paths, checked=len(paths))
    return paths[0], warnings


def commit_handoffs(project: Project, paths: list[str], checked: int = 1) -> None:
    """Stage and commit `paths`, of which the first `checked` have passed the rules already."""
    repo = project.repo
    if LOG_FILE in paths:
        paths = list(dict.fromkeys([*paths, *_changed_beside_log(project)]))
    _checked(project, paths[checked:])
    if operation(repo) == MERGE:
        raise HandoffError(
            f"saved {paths[0]}, but git cannot commit it alone during a merge",
            "finish the merge, then: handoff write --commit",
        )
    stage_saved(project, paths)
    # Git knows nothing of a file beside the log that it ignores.
    changed = staging.changed_paths(repo, project.places.checked_pathspecs())
    staged = [path for path in paths if path in changed]
    succeeded, said = staging.commit_only(repo, staged or paths, MESSAGE)
    if not succeeded:
        say(*redact(said).splitlines(), stream=sys.stderr)
        raise HandoffError(
            f"saved and staged {paths[0]}, but git did not commit it",
            "put right what git says above, then: handoff write --commit",
        )


def _changed_beside_log(project: Project) -> list[str]:
    changed = staging.changed_paths(project.repo, [STATE_FILE, INDEX_FILE, SKILL_OUTPUTS_FILE, GRAPH_DIR])
    return [path for path, status in changed.items() if "D" not in status and project.places.is_checked(path)]


def _checked(project: Project, paths: list[str]) -> list[Finding]:
    """Files may have been edited by hand since we saved them, and there may be no hook to see it."""
    findings = []
    for path in paths:
        text = files.read_text(project.repo.root, path) or ""
        findings += check_text(project, path, text, committed_text(project, path))
    if has_errors(findings):
        raise Refused(findings)
    return findings


EXAMPLE = 'handoff write --summary "what changed and why" --next "the next step"'


class Saved(NamedTuple):
    path: str
    warnings: list[Finding]
    updated: list[str]  # the other files that were brought up to date
    next_action: str
    is_new: bool = False  # else an uncommitted handoff was extended
    staged: bool = True
    commit: str = ""  # the id of the commit that was made
    notices: Sequence[str] = ()  # what could not be updated, and drafts that still wait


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
) -> Saved:
    """Save `content` and `markdown`; `draft` is the draft file that they came from, if any."""
    repo, content = project.repo, combined(content)
    with writers_lock(repo.state_dir):
        forget_head(repo)  # another writer may have committed while we waited
        if not content and not markdown.strip():
            if not commit:
                raise HandoffError("there is nothing to write", EXAMPLE)
            path, warnings = commit_pending(project)
            return Saved(path, warnings, [], "git push", commit=repo.head)
        target, handoff, warnings = _save_or_keep(project, content, markdown, draft)
        if draft:
            drafts.discard(draft)
        drafts.discard_saved(repo, drafts.HANDOFF_DRAFT, handoff)
        record_seen(project, target.path, target.file_with(handoff), uncommitted_work(project))
        updated: list[str] = []
        notices: list[str] = []
        if target.layout == "log":
            updated, notices = update_beside_log(project, target, handoff)
        elif target.is_new and target.committed and not target.committed.startswith("# Handoff - "):
            earlier = shlex.quote(f"{repo.head[:10]}:{target.path}")
            notices = [f"This renewed a file that was written by hand. Its earlier text: git show {earlier}"]
        paths = [target.path, *updated]
        if commit:
            commit_handoffs(project, list(dict.fromkeys([*paths, *pending_notes(project)])))
        elif stage:
            stage_saved(project, paths)
    notices += [f"A refused draft still waits in {old}" for old in drafts.waiting(repo, drafts.HANDOFF_DRAFT)]
    next_action = "git push" if commit else _next_action(project, paths, stage)
    made = repo.head if commit else ""
    return Saved(target.path, warnings, updated, next_action, target.is_new, stage or commit, made, notices)


def _save_or_keep(project: Project, content: Content, markdown: str, draft: str) -> _Composed:
    """Save the handoff. Whatever prevents that, the text is kept as a draft."""
    try:
        composed = _compose(project, content, markdown)
        if not has_errors(composed.findings):
            store(project, composed.target.path, composed.target.file_with(composed.handoff))
            return composed
    except (HandoffError, OSError) as error:
        failure = explain(error)
        try:
            draft = drafts.keep(project.repo, drafts.HANDOFF_DRAFT, as_markdown(content, markdown), draft)
        except (HandoffError, OSError):
            raise failure from None  # the disk is full, and the first error says so
        way_on = f"{failure.help or 'put that right'}; your text waits for: {_resume(draft)}"
        raise HandoffError(failure.message, way_on) from None
    text = as_markdown(content, markdown)
    draft = drafts.keep(project.repo, drafts.HANDOFF_DRAFT, text, draft)
    raise refusal(_about_draft(project, composed, text, draft), draft, f"run: {_resume(draft)}")


def _compose(project: Project, content: Content, markdown: str) -> _Composed:
    """The first of the possible handoffs that is within the budget, else the last."""
    state = git_state(project)
    for target in targets(project, state):
        blocks = content_blocks(_with_closings(project, content, target), target.layout)
        blocks += markdown_blocks(markdown, target.layout)
        _with_closings(project, _bare_ids(markdown), target)  # a draft may still hold a mistyped id
        said = extended(target.handoff, blocks, target.layout)
        for tree in (state.tree, state.short_tree) if target.is_new else (state.tree,):
            handoff = with_working_tree(said, tree, target.layout)
            text = target.file_with(handoff)
            findings = check_text(project, target.path, text, target.committed)
            if not _is_over_budget(findings):
                break
        if not _is_over_budget(findings):
            break
    if not has_errors(findings) and not _closes(blocks):
        findings = [*_cosmetic(project, target, decode(text.encode())), *findings]
    return _Composed(target, handoff, findings)


def _is_over_budget(findings: list[Finding]) -> bool:
    return any(finding.rule == "over-budget" and finding.severity == "error" for finding in findings)


def _closes(blocks: list[Block]) -> bool:
    return any(block.part == "closed" and ids_in(" ".join(block.lines)) for block in blocks)


def _bare_ids(markdown: str) -> Content:
    items = (item.text for handoff in read_handoffs(markdown) for item in handoff.part("closed"))
    return combined({"closed": [text for text in items if len(text) == ID_LENGTH and text.isalnum()]})


def _with_closings(project: Project, content: Content, target: Target) -> Content:
    """Spell out each id to close. One that this handoff closes already is no error: commands get rerun."""
    if "closed" not in content:
        return content
    from git_handoff.index.threads import closing_line, find_open

    done = [
        item.text for old in read_handoffs(target.handoff) if not target.is_new for item in old.part("closed")
    ]
    wanted = [
        typed for typed in content["closed"] if not any(text.startswith(f"{typed.lower()}:") for text in done)
    ]
    return combined(content | {"closed": [closing_line(find_open(project, typed)) for typed in wanted]})


def _cosmetic(project: Project, target: Target, text: str) -> list[Finding]:
    if counts_as_update(project, target.path, text, target.committed):
        return []
    reason = why_no_update(Document(target.path, HANDOFF, text, target.committed))
    message = f"this would not count as an update: {reason}"
    fix = "say in a sentence what has changed since the last handoff"
    return graded([Finding("cosmetic", target.path, 0, message, fix)], project.settings.rules)


def as_markdown(content: Content, markdown: str = "") -> str:
    """The writer's own text as Markdown, which `--from` takes back."""
    return extended(markdown, content_blocks(content, "notes"), "notes")


def _about_draft(project: Project, composed: _Composed, text: str, draft: str) -> list[Finding]:
    """The errors, at their lines in the draft, unless they are in text that was in the file before."""
    path = composed.target.path
    errors = [finding for finding in composed.findings if finding.severity == "error"]
    rules = {finding.rule for finding in errors}
    own = [finding for finding in check_text(project, path, text) if finding.rule in rules]
    if not own and ((composed.target.is_new and not composed.target.before) or "cosmetic" in rules):
        own = [finding._replace(line=0) for finding in errors]
    return [finding._replace(path=draft) for finding in own] or errors


def _resume(draft: str) -> str:
    return f"handoff write --from {shlex.quote(draft)}"


def _next_action(project: Project, paths: list[str], staged: bool) -> str:
    if not staged:
        return f"git add {shlex.join(paths)}"
    remarks = {
        MERGE: " (a handoff inside a merge commit covers no work)",
        REBASE: " (or git rebase --continue, to put it in the commit being replayed)",
    }
    return "git commit" + remarks.get(operation(project.repo), "")
