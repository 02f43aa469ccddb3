"""`handoff resume`."""

import os

import click

from git_handoff import report
from git_handoff.cli.options import from_root, json_option
from git_handoff.discovery import open_for_reading
from git_handoff.errors import HandoffError
from git_handoff.index.brief import brief
from git_handoff.index.fitting import LEAST_CHARS, MAX_CHARS


@click.command()
@click.argument("path", default=".", type=click.Path())
@click.option("--for", "about", default="", metavar="TEXT", help="Put first what bears on this task.")
@click.option("--branch", default="", metavar="REF", help="Give the brief of another branch or commit.")
@click.option(
    "--max-chars",
    type=click.IntRange(min=LEAST_CHARS),
    default=MAX_CHARS,
    metavar="N",
    help=f"Fit N characters, in place of {MAX_CHARS:,}.",
)
@click.option("--all", "whole", is_flag=True, help="Leave nothing out, however long that gets.")
@json_option
def resume_command(path: str, about: str, branch: str, max_chars: int, whole: bool, as_json: bool) -> None:
    """Print the brief: where the work stands, the next step, and what to keep in mind.

    With PATH, or in a subfolder, it is the brief of the work on that path. The id in front of an item is
    what `handoff write --close` takes.

    \b
    Examples:
      handoff resume
      handoff resume apps/web --for "retry failed uploads"
    """
    with open_for_reading() as project:
        # Notes print paths from the root, so people type those from any folder.
        if not os.path.lexists(path) and project.has_working_path(path):
            path = os.path.join(project.repo.root, path)
        name = from_root(project.repo.root, path)
        if not name:
            raise HandoffError("that path is outside the repository", "name a file or folder inside it")
        name = "" if name == "." else name
        found = brief(
            project, max_chars, whole=whole, path=name, about=about, branch=branch, counts_lines=as_json
        )
    if as_json:
        report.print_json(found.data)
    else:
        report.show(found.text)
