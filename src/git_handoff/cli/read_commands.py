"""`handoff why`, `log`, `search` and `graph`."""

import os
import sys
from typing import Any

import click

from git_handoff.cli.options import from_root, json_option, print_json, print_skipped
from git_handoff.errors import HandoffError
from git_handoff.index.ranking import KINDS, MODES
from git_handoff.report import say
from git_handoff.text import counted, printable, shorten

_SHOWN = 15


@click.command()
@click.argument("path")
@click.option("--all", "whole", is_flag=True, help=f"Show more than {_SHOWN} of each kind.")
@json_option
def why_command(path: str, whole: bool, as_json: bool) -> None:
    """Show the decisions, dead ends and triggers that touch PATH.

    PATH is a file or a folder, and may be gone. Renames are followed.

    \b
    Example:
      handoff why payments/webhook.py
    """
    from git_handoff.index.database import open_index
    from git_handoff.index.why import PARTS, reasons_for
    from git_handoff.project import open_project
    from git_handoff.secrets.scan import redact

    with open_project() as project, open_index(project) as index:
        # Notes and refusals print paths from the root, so people type those from any folder.
        is_from_root = (
            not os.path.lexists(path) and not os.path.isabs(path) and project.has_working_path(path)
        )
        name = from_root(project.repo.root, os.path.join(project.repo.root, path) if is_from_root else path)
        if not name:
            raise HandoffError("that path is outside the repository", "name a file or folder inside it")
        name = printable(name)
        others, found, left_out = reasons_for(index, name, None if whole else _SHOWN)
        dates = {reason.entry.note: note.date for reason in found if (note := index.note(reason.entry.note))}
        print_skipped(index.problems())
    rows: dict[str, list[dict[str, Any]]] = {part: [] for part in PARTS}
    for entry, names_it, is_closed in found:
        place = {"path": entry.path, "line": entry.line, "date": dates[entry.note]}
        rows[entry.part].append(
            {"id": entry.id, "text": entry.as_written, **place, "names_it": names_it, "closed": is_closed}
        )
    if as_json:
        print_json({"path": redact(name), "other_names": others, **rows, "left_out": left_out})
        return
    if others:
        say(f"Also known as: {', '.join(others[:5])}" + f" and {len(others) - 5:,} more" * (len(others) > 5))
    for part, title in PARTS.items():
        say(*[f"## {title}"] * bool(rows[part]), *(line for row in rows[part] for line in _lines(row)))
    if left_out:
        say(f"Left out: {counted(left_out, 'older item')}. Pass --all to see them.")
    if not found:
        say(f"No decision, dead end or revisit trigger touches {redact(name)}.")


def _lines(row: dict[str, Any]) -> list[str]:
    how = "" if row["names_it"] else "written while this was being changed"
    details = filter(None, (row["date"][:10], f"{row['path']}:{row['line']}", how))
    return [f"- [{row['id']}] {'(closed) ' * row['closed']}{row['text']}", f"    {'  '.join(details)}"]


@click.command()
@click.option("-n", "--limit", type=click.IntRange(1), metavar="N", help="Only the newest N.")
@json_option
def log_command(limit: int | None, as_json: bool) -> None:
    """List handoffs, newest first, including those compacted away.

    \b
    Example:
      handoff log -n 10
    """
    from git_handoff.index.database import open_index
    from git_handoff.index.log import handoff_log
    from git_handoff.project import open_project

    with open_project() as project, open_index(project) as index:
        handoffs = handoff_log(index)[:limit]
        print_skipped(index.problems())
    if as_json:
        print_json({"handoffs": [logged._asdict() for logged in handoffs]})
        return
    for logged in handoffs:
        about = (logged.date, logged.branch, logged.author, logged.commit[:10] or "uncommitted")
        say("  ".join(filter(None, about)) + "  (in history only)" * logged.removed)
        say(f"    {shorten(logged.summary, 200) or logged.path}")
    if not handoffs:
        say("No handoffs yet. Start with: handoff write")


@click.command("search")
@click.argument("query", nargs=-1)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(KINDS, case_sensitive=False),
    metavar="KIND",
    help=f"Only this kind; repeatable. One of: {', '.join(KINDS)}.",
)
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only items with this tag; repeatable.")
@click.option(
    "-n", "--limit", type=click.IntRange(1), default=10, show_default=True, help="Most hits to show."
)
@click.option(
    "--mode",
    type=click.Choice(MODES),
    default="auto",
    help="auto, the default, uses both keywords and vectors once the model is downloaded.",
)
@click.option(
    "--download-model", is_flag=True, help="Fetch the sentence model (90 MB) for search by meaning."
)
@json_option
def search_command(
    query: tuple[str, ...],
    kinds: tuple[str, ...],
    tags: tuple[str, ...],
    limit: int,
    mode: str,
    download_model: bool,
    as_json: bool,
) -> None:
    """Search handoffs, facts and topic memories.

    Any text is a valid query. Put -- before one that starts with a dash.

    \b
    Example:
      handoff search why did we drop kafka
      handoff search --kind dead-end payments/webhook.py
    """
    from git_handoff.index import embedding
    from git_handoff.index.search import hit_lines, results_json, search
    from git_handoff.project import open_project

    if download_model:
        say(f"handoff: the sentence model is in {embedding.download_model()}", stream=sys.stderr)
        if not (query or kinds or tags):
            return
    text = " ".join(query)
    with open_project() as project:
        results = search(project, text, kinds=kinds, tags=tags, limit=limit, mode=mode)
    if as_json:
        print_json(results_json(results))
        return
    say(*([line for hit in results.hits for line in hit_lines(hit, text)] or ["Nothing matches."]))
    print_skipped(results.problems)
    if results.notice:
        say(f"handoff: {results.notice}", stream=sys.stderr)


@click.command("graph")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "mermaid", "html"]),
    default="text",
    help="Output format. html is one self-contained page.",
)
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Only the newest N handoffs.")
@click.option(
    "--update", is_flag=True, help="Renew and stage the graph files of the log layout, and print no graph."
)
def graph_command(form: str, last: int | None, update: bool) -> None:
    """Show how handoffs, decisions, memory and files are linked.

    \b
    Example:
      handoff graph --format html > graph.html
      handoff graph --format mermaid --last 5
    """
    if update:
        _update()
        return
    from git_handoff.index.database import open_index
    from git_handoff.index.graph import build_graph
    from git_handoff.index.graph_views import html_page, mermaid, overview_lines
    from git_handoff.project import open_project

    with open_project() as project, open_index(project) as index:
        graph, problems = build_graph(index, last), index.problems()
    print_skipped(problems)
    if form == "json":
        print_json(graph)
    elif form == "html":
        click.echo(html_page(graph).encode(), nl=False)
    elif form == "mermaid":
        click.echo(mermaid(graph).encode())
    else:
        say(*overview_lines(graph))


def _update() -> None:
    from git_handoff.project import open_project
    from git_handoff.write.save import stage_saved
    from git_handoff.write.saved_graph import FOLDER, update_graph

    with open_project() as project:
        if project.places.layout != "log":
            raise HandoffError("only the log layout keeps graph files", "handoff graph --format json")
        paths = update_graph(project)
        stage_saved(project, paths)
    say(f"Updated {counted(len(paths), 'file')} in {FOLDER}" if paths else f"{FOLDER} is up to date.")
