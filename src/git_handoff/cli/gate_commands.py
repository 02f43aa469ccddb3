"""`handoff check` and `handoff verify`."""

import os
import sys
from typing import NoReturn

import click

from git_handoff import ci_report
from git_handoff.cli.options import from_root
from git_handoff.files import read_bytes
from git_handoff.findings import has_errors
from git_handoff.gate.commit import judge_commit, pending_commit
from git_handoff.gate.content import check_files
from git_handoff.gate.verdict import Verdict, verdict
from git_handoff.gate.verify import Verification, verify_range
from git_handoff.git.repo import Repo
from git_handoff.index.pull_request import description
from git_handoff.project import open_project
from git_handoff.report import finding_json, print_findings, print_json, print_notices, say
from git_handoff.text import counted

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "github", "gitlab"]),
    default="text",
    help="Output format; github gives annotations, and gitlab a Code Quality report.",
)


def finish(result: Verdict, output_format: str, passed: str = "ok") -> NoReturn:
    findings, notices = result
    ok = not has_errors(findings)
    if output_format == "json":
        print_json({"ok": ok, "findings": [finding_json(finding) for finding in findings]})
        print_notices(notices, sys.stderr)
    elif output_format == "github":
        say(*ci_report.annotations(findings, notices))
    else:
        # A GitLab job sends the report to a file, and its log still has to say what is wrong.
        stream = sys.stderr if output_format == "gitlab" else sys.stdout
        print_notices(notices, stream)
        print_findings(findings, stream)
        print_notices([passed] if ok else [], stream)
        if output_format == "gitlab":
            print_json(ci_report.code_quality(findings))
    sys.exit(0 if ok else 1)


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False))
@format_option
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
            findings = check_files(
                project, ((from_root(project.repo.root, file) or file, read_bytes(file)) for file in files)
            )
            finish(verdict(project, findings), output_format, f"ok ({counted(len(files), 'file')})")
    with Repo() as repo:
        pending = pending_commit(repo)
        passed = "ok" if pending.changes else "ok (nothing is staged)"
        finish(judge_commit(pending, retry="git commit"), output_format, passed)


@click.command()
@click.option("--base", metavar="REV", help="Judge only commits that REV does not have.")
@click.option("--head", metavar="REV", help="The tip to judge. Default: the CI event's, or HEAD.")
@format_option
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
            _write_summary(location, verification)
        finish(verification.verdict, output_format)


def _write_summary(location: str, verification: Verification) -> None:
    (findings, notices), project, own = verification
    told = description(project, own.bases, own.tip) if project and own else ""
    with open(location, "a", encoding="utf-8") as file:
        file.write(ci_report.job_summary(findings, notices, told))
