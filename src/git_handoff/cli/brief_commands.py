"""`handoff resume`, `board` and `pr`: where the work stands."""

import os
import sys
from collections.abc import Iterator
from datetime import UTC, datetime

import click

from git_handoff.cli.options import from_root, json_option
from git_handoff.discovery import open_for_reading
from git_handoff.errors import HandoffError
from git_handoff.gate.bases import find_bases
from git_handoff.index.board import Row, board, overlaps
from git_handoff.index.brief import brief
from git_handoff.index.current import age
from git_handoff.index.fitting import LEAST_CHARS, MAX_CHARS
from git_handoff.index.pull_request import description
from git_handoff.report import print_json, say, show
from git_handoff.text import counted

_MOST_NAMES = 5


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
        print_json(found.data)
    else:
        show(found.text)


@click.command("board")
@json_option
def board_command(as_json: bool) -> None:
    """Show each unmerged branch and worktree, and where they touch the same files.

    It reads the refs that are here, so run `git fetch` first to see your team's newest work.

    \b
    Example:
      handoff board
    """
    with open_for_reading() as project, project.repo.offline():
        rows = board(project)
    shared = overlaps(rows)
    if as_json:
        pairs = [{"branches": names, "paths": paths} for names, paths in shared.items()]
        print_json({"branches": [_row_json(row) for row in rows], "overlaps": pairs})
        return
    lines = [line for row in rows for line in _row_lines(row)]
    if shared:
        lines.append("Touching the same files")
        lines += [f"  {_some(list(names))}: {_some(paths)}" for names, paths in shared.items()]
    say(*(lines or ["No branch or worktree has unmerged work."]))


@click.command("pr")
@click.option("--base", metavar="REV", help="What the pull request goes into, if not the usual base.")
def pr_command(base: str | None) -> None:
    """Print a pull request description from this branch's notes and `Next:` lines.

    \b
    Example:
      handoff pr | gh pr create --title "Retry dropped connections" --body-file -
    """
    with open_for_reading() as project:
        repo = project.repo
        bases = [repo.resolve(base)] if base else [ref.id for ref in find_bases(project)]
        if not bases or not all(bases):
            raise HandoffError(
                f"there is no commit named {base}" if base else "this branch has no base to compare it with",
                "name the branch that it goes into: handoff pr --base <branch>",
            )
        text = description(project, bases, repo.head) if repo.head else ""
    if text:
        show(text)
    else:
        say("handoff: this branch has no commits beyond its base", stream=sys.stderr)


def _row_lines(row: Row) -> Iterator[str]:
    if row.commits:
        yield f"{row.name}: {counted(row.commits, 'commit')}, the last by {row.author} {age(row.time)}"
    else:
        yield f"{row.name}: no unmerged commits"
    if row.summary:
        yield f"  {row.summary}"
    for step in row.next_steps[:1]:
        yield f"  Next: {step}"
    if row.uncovered:
        yield f"  No handoff covers {counted(row.uncovered, 'line')} of work."
    if row.worktree:
        uncommitted = f", with {counted(row.uncommitted, 'line')} uncommitted" if row.uncommitted else ""
        yield f"  Checked out in {row.worktree}{uncommitted}"
    yield ""


def _row_json(row: Row) -> dict[str, object]:
    return {
        "name": row.name,
        "worktree": row.worktree or None,
        "author": row.author or None,
        "date": datetime.fromtimestamp(row.time, UTC).isoformat() if row.commits else None,
        "commits": row.commits,
        "summary": row.summary,
        "next_steps": row.next_steps,
        "uncovered": row.uncovered,
        "uncommitted": row.uncommitted,
    }


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more
