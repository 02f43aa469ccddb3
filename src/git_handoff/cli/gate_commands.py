"""`handoff check`, `verify` and `status`, and verdicts in the formats of GitHub and GitLab."""

import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NoReturn

import click

from git_handoff.cli.options import from_root, json_option
from git_handoff.errors import HandoffError
from git_handoff.files import read_bytes, read_text
from git_handoff.findings import Finding, Verdict, has_errors, verdict
from git_handoff.gate.commit import LINE, judge_commit, pending_commit
from git_handoff.gate.content import check_files
from git_handoff.gate.documents import edited_handoffs, latest_documents
from git_handoff.gate.refusal import NEXT_LINE, WRITE_OPTIONS, work_lines
from git_handoff.gate.status import Status, current_status
from git_handoff.gate.verify import Verification, verify_range
from git_handoff.git.refs import current_branch
from git_handoff.git.repo import Repo
from git_handoff.index.pull_request import as_text, description
from git_handoff.install.installed import Hooks, advice, running_hooks
from git_handoff.notes.reader import newest_first
from git_handoff.places import LOG_FILE, MEMORY_FILE
from git_handoff.project import Project, open_project
from git_handoff.report import finding_json, mask, print_findings, print_json, print_notices, say
from git_handoff.settings import SETTINGS_FILE
from git_handoff.text import counted, printable, shorten

_MOST_ITEMS = 20  # of each kind in the job summary

_format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "github", "gitlab"]),
    default="text",
    help="Output format; github gives annotations, and gitlab a Code Quality report.",
)


def _finish(result: Verdict, output_format: str, passed: str = "ok") -> NoReturn:
    findings, notices = result
    ok = not has_errors(findings)
    if output_format == "json":
        print_json({"ok": ok, "findings": [finding_json(finding) for finding in findings]})
        print_notices(notices, sys.stderr)
    elif output_format == "github":
        say(*_annotations(findings, notices))
    else:
        # A GitLab job sends the report to a file, and its log still has to say what is wrong.
        stream = sys.stderr if output_format == "gitlab" else sys.stdout
        print_notices(notices, stream)
        print_findings(findings, stream)
        print_notices([passed] if ok else [], stream)
        if output_format == "gitlab":
            print_json(_code_quality(findings))
    sys.exit(0 if ok else 1)


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False))
@_format_option
def check_command(files: tuple[str, ...], output_format: str) -> None:
    """Give the commit gate's verdict on what is staged.

    With FILES, run the content rules on the whole of each instead.

    \b
    Example:
      handoff check
      handoff check HANDOFF.md --format json
    """
    if files:
        with open_project() as project:
            contents = ((from_root(project.repo.root, file) or file, read_bytes(file)) for file in files)
            result = verdict(project.settings.rules, check_files(project, contents))
            _finish(result, output_format, f"ok ({counted(len(files), 'file')})")
    with Repo() as repo:
        pending = pending_commit(repo)
        passed = "ok" if pending.changes else "ok (nothing is staged)"
        _finish(judge_commit(pending, retry="git commit"), output_format, passed)


@click.command()
@click.option("--base", metavar="REV", help="Judge only commits that REV does not have.")
@click.option("--head", metavar="REV", help="The tip to judge. Default: the CI event's, or HEAD.")
@_format_option
def verify_command(base: str | None, head: str | None, output_format: str) -> None:
    """Judge a range of commits, as CI should.

    On GitHub and GitLab the range comes from the event; elsewhere, from the usual base branches.

    \b
    Example:
      handoff verify
      handoff verify --base origin/main --format github
    """
    with Repo() as repo:
        verification = verify_range(repo, base, head)
        if location := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(location, "a", encoding="utf-8") as file:
                file.write(_job_summary(verification))
        _finish(verification.verdict, output_format)


def _annotations(findings: Sequence[Finding], notices: Sequence[str]) -> list[str]:
    lines = [f"::notice title=handoff::{_data(notice)}" for notice in notices]
    for finding in findings:
        place = f"file={_property(finding.path)},line={finding.line or 1}," if finding.path else ""
        message = "%0A".join(map(_data, _message_lines(finding)))
        lines.append(f"::{finding.severity} {place}title={finding.rule}::{message}")
    return lines


def _job_summary(verification: Verification) -> str:
    (findings, notices), project, own = verification
    lines = [f"## Handoff check {'failed' if has_errors(findings) else 'passed'}", ""]
    lines += [f"- {_markdown(notice)}" for notice in notices[:_MOST_ITEMS]]
    for finding in findings[:_MOST_ITEMS]:
        place = f"{_markdown(finding.path)}, line {finding.line or 1}: " if finding.path else ""
        lines.append(f"- **{finding.rule}**: {place}{_markdown(finding.message)}")
        if finding.severity == "error":
            lines += [f"  - {_markdown(line.strip())}" for line in _message_lines(finding)[1:]]
    if len(findings) > _MOST_ITEMS:
        lines.append(f"- The job's log has {len(findings) - _MOST_ITEMS:,} more.")
    if project and own:
        lines += ["", description(project, own.bases, own.tip)]
    return "\n".join(lines) + "\n"


def _code_quality(findings: Sequence[Finding]) -> list[dict[str, object]]:
    """GitLab wants a file for every finding, so one about the branch stands at the settings file."""
    report: list[dict[str, object]] = []
    for finding in findings:
        identity = ascii((finding.path, finding.line, finding.message))
        report.append(
            {
                "description": "\n".join(_message_lines(finding)),
                "check_name": finding.rule,
                "fingerprint": f"{finding.rule}-{zlib.crc32(identity.encode()):08x}",
                "severity": "critical" if finding.severity == "error" else "minor",
                "location": {"path": finding.path or SETTINGS_FILE, "lines": {"begin": finding.line or 1}},
            }
        )
    return report


def _message_lines(finding: Finding) -> list[str]:
    others = [f"  or: {other}" for other in finding.alternatives]
    return [finding.message, *finding.details, f"help: {finding.help}", *others]


def _markdown(text: str) -> str:
    return as_text(shorten(mask(text), 300))


def _data(text: str) -> str:
    return printable(mask(text)).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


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
        "hooks": {stage: how or None for stage, how in running_hooks(Hooks(project.repo)).items()},
    }


def _work_lines(project: Project, status: Status) -> Iterator[str]:
    branch = current_branch(project.repo)
    answer = "a handoff is needed" if status.needs_handoff else "no handoff is needed"
    if status.note_due:
        answer += ", and" if status.needs_handoff else " to commit, but"
        answer += " a note is due before you push"
    yield f"On {branch or 'a detached HEAD'}: {answer}."
    if status.operation:
        yield f"A {status.operation} is under way; what it brings in is not counted."
    if status.pending:
        yield f"Written, not yet committed: {status.pending}"
    total = counted(sum(status.uncovered.values()), "line")
    yield f"Uncovered work, committed or not: {total} (the allowance is {project.settings.allowance})"
    yield from work_lines(status.uncovered)
    if status.since_note:
        lines = counted(sum(status.since_note.values()), "line")
        amount = f"{lines} in {counted(len(status.commits), 'commit')}"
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
    hooks = Hooks(project.repo)
    yield "Hooks:"
    for stage, how in running_hooks(hooks).items():
        yield f"  {stage:<19} {how or 'does not run'}"
    if not project.settings.source:
        yield "This branch has no settings file, so plain hooks only scan for secrets."
    yield from advice(hooks)
