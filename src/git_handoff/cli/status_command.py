"""`handoff status`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import click

from git_handoff.cli.options import json_option
from git_handoff.errors import HandoffError
from git_handoff.files import read_text
from git_handoff.gate.documents import edited_handoffs, latest_documents
from git_handoff.gate.refusal import NEXT_LINE, WRITE_OPTIONS, work_lines
from git_handoff.gate.status import Status, current_status
from git_handoff.gate.verdict import LINE
from git_handoff.git.refs import current_branch
from git_handoff.install.installed import advice, running_hooks
from git_handoff.notes.reader import newest_first
from git_handoff.places import LOG_FILE, MEMORY_FILE
from git_handoff.project import Project, open_project
from git_handoff.report import print_json, say
from git_handoff.text import counted


@click.command()
@json_option
def status_command(as_json: bool) -> None:
    """Show uncovered work, budgets, and which hooks really run.

    \b
    Example:
      handoff status
    """
    with open_project() as project:
        status = current_status(project)
        if as_json:
            print_json(_as_json(project, status))
        else:
            say(*_work_lines(project, status), "", *_budget_lines(project, status), *_hook_lines(project))


def _as_json(project: Project, status: Status) -> dict[str, Any]:
    return {
        "branch": current_branch(project.repo) or None,
        "operation": status.operation or None,
        "layout": project.places.layout,
        "settings": project.settings.source or None,
        "allowance": project.settings.allowance,
        "note_after": project.settings.note_after,
        "needs_handoff": status.needs_handoff,
        "note_due": status.note_due,
        "uncovered": status.uncovered,
        "pending_handoff": status.pending or None,
        "next_steps": status.next_steps,
        "since_handoff": {
            "commits": len(status.commits),
            "lines": sum(status.since_note.values()),
            "is_partial": status.is_partial,
        },
        "budgets": list(_budgets(project, status)),
        "hooks": {stage: how or None for stage, how in running_hooks(project.repo).items()},
    }


def _work_lines(project: Project, status: Status) -> Iterator[str]:
    branch = current_branch(project.repo)
    answer = "a handoff is needed" if status.needs_handoff else "no handoff is needed"
    if status.note_due:
        answer += f"{', and' if status.needs_handoff else ' to commit, but'} a note is due before you push"
    yield f"On {branch or 'a detached HEAD'}: {answer}."
    if status.operation:
        yield f"A {status.operation} is under way; what it brings in is not counted."
    if status.pending:
        yield f"Written, not yet committed: {status.pending}"
    total = counted(sum(status.uncovered.values()), "line")
    yield f"Uncovered work, committed or not: {total} (the allowance is {project.settings.allowance})"
    yield from work_lines(status.uncovered)
    if status.since_note:
        amount = (
            f"{counted(sum(status.since_note.values()), 'line')} in {counted(len(status.commits), 'commit')}"
        )
        yield f"Committed since the last note: {'at least ' if status.is_partial else ''}{amount}"
    yield from (f"Next: {step}" for step in status.next_steps)
    # With nothing left to commit, the fix has to make a commit of its own.
    commit, write = "git commit", "handoff write"
    if not (status.uncommitted or status.operation):
        commit, write = "git commit --allow-empty", "handoff write --commit"
    if status.needs_handoff and status.due == LINE and not status.note_due:
        yield f'help: {commit} -m "<subject>" -m {NEXT_LINE}'
        yield f"  or: {write} {WRITE_OPTIONS}"
    elif status.needs_handoff:
        yield f"help: {write} {WRITE_OPTIONS}"
    elif status.note_due:
        yield "help: handoff write --commit"


def _budgets(project: Project, status: Status) -> Iterator[dict[str, Any]]:
    """The latest handoff (of a log, its newest entry), and MEMORY.md."""
    settings = project.settings
    pending = edited_handoffs(project, [status.pending])
    for latest in pending or latest_documents(project, project.repo.head, 1):
        for entry in newest_first(latest.handoffs, appended=latest.path == LOG_FILE)[:1]:
            yield {"path": latest.path, "lines": entry.end - entry.line + 1, "limit": settings.max_lines}
    with suppress(HandoffError, OSError):
        facts = (read_text(project.repo.root, MEMORY_FILE) or "").strip()
        if facts:
            yield {"path": MEMORY_FILE, "lines": facts.count("\n") + 1, "limit": settings.memory_max_lines}


def _budget_lines(project: Project, status: Status) -> list[str]:
    rows = ["  {lines} of {limit} lines  {path}".format_map(budget) for budget in _budgets(project, status)]
    return ["Budgets:", *rows, ""] if rows else []


def _hook_lines(project: Project) -> Iterator[str]:
    hooks = running_hooks(project.repo)
    yield "Hooks:"
    yield from (f"  {stage:<19} {how or 'does not run'}" for stage, how in hooks.items())
    if not project.settings.source:
        yield "This branch has no settings file, so plain hooks only scan for secrets."
    yield from advice(project.repo)
