"""`handoff status`."""

from typing import Any

import click

from git_handoff.cli.options import json_option, print_json
from git_handoff.gate.refusal import WRITE_OPTIONS, work_lines
from git_handoff.gate.status import budgets, standing
from git_handoff.git.refs import current_branch
from git_handoff.install.installed import running_hooks
from git_handoff.project import Project, open_project
from git_handoff.report import say
from git_handoff.secrets.scan import redact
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
        status = _status(project)
    if as_json:
        print_json(status)
    else:
        say(*_work_lines(status), "", *_budget_lines(status), *_hook_lines(status))


def _status(project: Project) -> dict[str, Any]:
    now = standing(project)
    return {
        "branch": redact(current_branch(project.repo)) or None,
        "operation": now.operation or None,
        "layout": project.places.layout,
        "settings": project.settings.source or None,
        "allowance": project.settings.allowance,
        "needs_handoff": now.needs_handoff,
        "uncovered": {redact(path): lines for path, lines in now.uncovered.items()},
        "pending_handoff": now.pending or None,
        "since_handoff": {
            "commits": len(now.subjects),
            "lines": sum(now.since_handoff.values()),
            "is_partial": now.is_partial,
        },
        "budgets": [budget._asdict() for budget in budgets(project, now.pending)],
        "hooks": {stage: how or None for stage, how in running_hooks(project.repo).items()},
    }


def _work_lines(status: dict[str, Any]) -> list[str]:
    place = f"On {status['branch']}" if status["branch"] else "On a detached HEAD"
    lines = [f"{place}: {'a handoff is needed' if status['needs_handoff'] else 'no handoff is needed'}."]
    if status["operation"]:
        lines.append(f"A {status['operation']} is under way; what it brings in is not counted.")
    if pending := status["pending_handoff"]:
        lines.append(f"Written, not yet committed: {pending}")
    total = counted(sum(status["uncovered"].values()), "line")
    lines.append(f"Uncovered work, committed or not: {total} (the allowance is {status['allowance']})")
    lines += [f"  {line}" for line in work_lines(status["uncovered"])]
    since = status["since_handoff"]
    if since["lines"]:
        amount = f"{counted(since['lines'], 'line')} in {counted(since['commits'], 'commit')}"
        lines.append(
            f"Committed since the last handoff: {'at least ' if since['is_partial'] else ''}{amount}"
        )
    if status["needs_handoff"]:
        lines.append(f"help: handoff write {WRITE_OPTIONS}")
    return lines


def _budget_lines(status: dict[str, Any]) -> list[str]:
    rows = [
        f"  {budget['lines']} of {budget['limit']} lines  {budget['path']}" for budget in status["budgets"]
    ]
    return ["Budgets:", *rows, ""] if rows else []


def _hook_lines(status: dict[str, Any]) -> list[str]:
    hooks = status["hooks"]
    lines = ["Hooks:", *(f"  {stage:<19} {how or 'does not run'}" for stage, how in hooks.items())]
    if not status["settings"]:
        lines.append("This branch has no settings file, so plain hooks only scan for secrets.")
    if not all(hooks.values()):
        lines.append("help: handoff init")
    return lines
