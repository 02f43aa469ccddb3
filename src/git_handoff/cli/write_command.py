"""`handoff write`."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, BinaryIO

import click

from git_handoff.cli.options import json_option, print_json
from git_handoff.report import finding_json, print_findings, say

if TYPE_CHECKING:
    from git_handoff.write.handoff import Saved

_FLAGS = (
    ("--summary", "summary", "Where things stand. Becomes the commit's Handoff trailer."),
    ("--done", "done", "Something that is finished."),
    ("--in-progress", "in_progress", "Unfinished or blocked work: what was tried, and where it stalled."),
    ("--decision", "decisions", "A choice, with its reason."),
    ("--debated", "debated", "An option that was weighed."),
    ("--dead-end", "dead_ends", "What failed, with its cause."),
    ("--deferred", "deferred", "Work that was put off."),
    ("--know", "should_know", "What the next person should know."),
    ("--revisit", "revisit", "What should make someone look at a choice again."),
    ("--skill", "skills", "Something worth making reusable."),
    ("--next", "next_steps", "A next step."),
    ("--close", "closed", "Close the thread or decision that `handoff resume` shows with this id."),
)


def _part_options(function: Callable[..., None]) -> Callable[..., None]:
    for flag, part, text in reversed(_FLAGS):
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

    Each text option can be repeated. With none, git's editor opens on a draft.

    \b
    Example:
      handoff write --summary "Reconnect now backs off" --next "Handle refunds"
      handoff write --from notes.md --commit
    """
    from git_handoff.project import open_project
    from git_handoff.write import drafts, editor
    from git_handoff.write.given import combined, read_source
    from git_handoff.write.handoff import write_handoff

    if commit and no_stage:
        raise click.UsageError("--commit and --no-stage cannot be used together")
    with open_project() as project:
        content, markdown, draft = {part: list(items) for part, items in parts.items()}, "", ""
        if source:
            given, markdown = read_source(source)
            content = combined(content, given)
            draft = source.name if drafts.is_draft(project.repo, source.name) else ""
        elif not any(parts.values()) and not commit and sys.stdin.isatty():
            markdown, draft = editor.edit_draft(project)
        markdown = editor.without_hints(markdown)
        saved = write_handoff(
            project, content, stage=not no_stage, commit=commit, markdown=markdown, draft=draft
        )
    if as_json:
        print_json({"ok": True, **saved._asdict(), "warnings": list(map(finding_json, saved.warnings))})
    else:
        _report(saved)


def _report(saved: "Saved") -> None:
    print_findings(saved.warnings)
    if saved.commit:
        say(f"Committed {saved.path} as {saved.commit[:7]}")
    else:
        say(f"{'Saved' if saved.is_new else 'Extended'} {'and staged ' * saved.staged}{saved.path}")
    say(*(f"Updated {path}" for path in saved.updated), *saved.notices, f"Next: {saved.next_action}")
