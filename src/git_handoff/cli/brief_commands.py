"""`handoff resume`."""

import click

from git_handoff.cli.options import json_option, print_json


@click.command()
@click.option("--all", "whole", is_flag=True, help="Leave nothing out, however long that gets.")
@json_option
def resume_command(whole: bool, as_json: bool) -> None:
    """Print the brief: the next step, and all that is still open.

    It fits 80 lines. The id in front of an item is what `handoff write --close` takes.

    \b
    Example:
      handoff resume
    """
    from git_handoff.index.brief import brief
    from git_handoff.project import open_project

    with open_project() as project:
        text, data = brief(project, whole=whole)
    if as_json:
        print_json(data)
    else:
        print(text)
