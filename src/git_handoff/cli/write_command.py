"""`handoff write`."""

import sys
from collections.abc import Callable
from typing import BinaryIO

import click

from git_handoff.cli.options import json_option
from git_handoff.cli.write_flags import FLAGS
from git_handoff.errors import HandoffError
from git_handoff.project import Project, open_project
from git_handoff.report import finding_json, print_findings, print_json, say
from git_handoff.write import drafts
from git_handoff.write.given import Content, combined, content_or_markdown, read_given
from git_handoff.write.handoff import COMMAND, Saved, write_handoff, write_in_editor
from git_handoff.write.prefill import without_hints


def _part_options(function: Callable[..., None]) -> Callable[..., None]:
    for flag, part, text in reversed(FLAGS):
        metavar = "ID" if part == "closed" else "TEXT"
        function = click.option(flag, part, multiple=True, metavar=metavar, help=text)(function)
    return function


@click.command("write")
@_part_options
@click.option("--from", "source", type=click.File("rb"), help="Read Markdown or JSON; - is standard input.")
@click.option("--no-stage", is_flag=True, help="Save the handoff without staging it.")
@click.option("--commit", is_flag=True, help="Commit the handoff alone. Other staged work stays staged.")
@json_option
def write_command(
    source: BinaryIO | None, no_stage: bool, commit: bool, as_json: bool, **parts: tuple[str, ...]
) -> None:
    """Write a handoff, or add to the one that is not committed yet.

    Each text option can be repeated. With none, git's editor opens on a draft. A new handoff starts from the
    subjects and Next lines of the commits since the last note. Without a terminal, --commit saves just that.

    \b
    Example:
      handoff write --summary "Reconnect now backs off" --next "Handle refunds"
      handoff write --commit
      handoff write --from notes.md
    """
    if commit and no_stage:
        raise click.UsageError("--commit and --no-stage cannot be used together")
    content = {part: list(items) for part, items in parts.items() if items}
    with open_project() as project:
        if source:
            saved = _write_from(project, source, content, stage=not no_stage, commit=commit)
        elif not content and sys.stdin.isatty():
            saved = write_in_editor(project, stage=not no_stage, commit=commit)
        else:
            saved = write_handoff(project, content, stage=not no_stage, commit=commit)
    if as_json:
        warnings = list(map(finding_json, saved.warnings))
        open_items = [item._asdict() for item in saved.open_items]
        print_json({"ok": True, **saved._asdict(), "warnings": warnings, "open_items": open_items})
    else:
        print_findings(saved.warnings)
        say(*saved.report())


def _write_from(project: Project, source: BinaryIO, content: Content, *, stage: bool, commit: bool) -> Saved:
    text, draft = read_given(source), drafts.as_draft(project.repo, source.name)
    if not text.strip():
        raise HandoffError(f"{source.name} is empty", "give a handoff as Markdown or JSON")
    # What came through a pipe is nowhere else.
    with drafts.kept_on_failure(project.repo, drafts.HANDOFF_DRAFT, lambda: text, COMMAND, draft):
        given, markdown = content_or_markdown(without_hints(text))
    content = combined(content, given)
    return write_handoff(project, content, stage=stage, commit=commit, markdown=markdown, draft=draft)
