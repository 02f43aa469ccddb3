"""`handoff why`, `log`, `search` and `graph`."""

import os
import sys
from typing import Any

import click

from git_handoff.cli.options import from_root, json_option, print_skipped
from git_handoff.discovery import open_for_reading
from git_handoff.errors import HandoffError
from git_handoff.git.staging import stage
from git_handoff.index import embedding, search, why
from git_handoff.index.database import Index, open_index
from git_handoff.index.graph import build_graph, html_page, mermaid, overview_lines
from git_handoff.index.log import LINE, handoff_log
from git_handoff.notes.model import KINDS, LASTING_PARTS
from git_handoff.project import open_project
from git_handoff.report import mask_json, print_json, say
from git_handoff.text import counted, printable, shorten

_SHOWN, _NAMES_SHOWN = 15, 5
_INDIRECT = "Without naming it"
_BEARINGS = {
    why.ABOUT_WORK: "written while this was being changed",
    why.FOLDER_ABOVE: "names a folder above it",
}


@click.command()
@click.argument("path")
@click.option("--all", "whole", is_flag=True, help=f"Show more than {_SHOWN} of each kind.")
@json_option
def why_command(path: str, whole: bool, as_json: bool) -> None:
    """Show what the handoffs say about PATH: dead ends, decisions and more.

    PATH is a file or a folder, and may be gone. Renames are followed.

    \b
    Example:
      handoff why payments/webhook.py
    """
    with open_for_reading() as project, open_index(project) as index:
        # Notes and refusals print paths from the root, so people type those from any folder.
        if not os.path.lexists(path) and project.has_working_path(path):
            path = os.path.join(project.repo.root, path)
        name = printable(from_root(project.repo.root, path))
        if not name:
            raise HandoffError("that path is outside the repository", "name a file or folder inside it")
        others, sections, left_out = why.reasons_for(index, name, None if whole else _SHOWN)
        print_skipped(index.problems())
        if as_json:
            rows = {key: [_why_row(index, reason) for reason in own] for key, own in sections.items()}
            print_json({"path": name, "other_names": others, **rows, "left_out": left_out})
            return
        lines = _why_sections(index, sections) or [f"No handoff, fact or topic says anything about {name}."]
    if others:
        more = f" and {len(others) - _NAMES_SHOWN:,} more" if len(others) > _NAMES_SHOWN else ""
        lines.insert(0, f"Also known as: {', '.join(others[:_NAMES_SHOWN])}{more}")
    if left_out:
        lines.append(f"Left out: {counted(left_out, 'more item')}. Pass --all to see them.")
    say(*lines)


def _why_sections(index: Index, sections: dict[str, list[why.Reason]]) -> list[str]:
    by_title: dict[str, list[str]] = {title: [] for title in (*why.SECTIONS.values(), _INDIRECT)}
    for key, reasons in sections.items():
        for reason in reasons:
            title = _INDIRECT if reason.bearing in _BEARINGS else why.SECTIONS[key]
            by_title[title] += _why_lines(index, reason)
    return [line for title, lines in by_title.items() if lines for line in (f"## {title}", *lines)]


def _why_row(index: Index, reason: why.Reason) -> dict[str, Any]:
    entry = reason.entry
    note = index.note(entry.note) if entry.earlier else None
    return {
        "id": entry.id,
        "text": entry.as_written,
        "heading": entry.heading,
        "path": entry.path,
        "line": entry.line,
        "date": entry.date,
        "commit": note.commit if note else "",
        "reverted": bool(note and note.reverted),
        "names_it": reason.bearing != why.ABOUT_WORK,
        "closed": reason.is_closed,
    }


def _why_lines(index: Index, reason: why.Reason) -> list[str]:
    row = _why_row(index, reason)
    state = "(closed) " if row["closed"] else ""
    if reason.bearing in _BEARINGS:
        state += f"{KINDS[reason.entry.part]}: "
    details = [row["date"][:10], f"{row['path']}:{row['line']}"]
    if row["commit"]:
        details[-1] = f"{row['commit'][:10]}:{details[-1]}"
        details.append("since reverted" if row["reverted"] else "since overwritten")
    if reason.entry.part not in LASTING_PARTS and row["heading"]:
        details.append(f'under "{shorten(row["heading"], 60)}"')
    details.append(_BEARINGS.get(reason.bearing, ""))
    return [f"- [{row['id']}] {state}{row['text']}", f"    {'  '.join(filter(None, details))}"]


@click.command()
@click.option("-n", "--limit", type=click.IntRange(1), metavar="N", help="Only the newest N.")
@json_option
def log_command(limit: int | None, as_json: bool) -> None:
    """List notes and Next lines, newest first, including notes compacted away.

    \b
    Example:
      handoff log -n 10
    """
    with open_for_reading() as project, open_index(project) as index:
        handoffs = handoff_log(index)[:limit]
        print_skipped(index.problems())
    if as_json:
        print_json({"handoffs": [logged._asdict() for logged in handoffs]})
        return
    lines = []
    for logged in handoffs:
        about = [logged.date, logged.branch, logged.author, logged.commit[:10] or "uncommitted"]
        if logged.removed:
            about.append("(in history only)")
        lines += ["  ".join(filter(None, about)), f"    {shorten(logged.summary, 200) or logged.path}"]
        if logged.kind == LINE:
            lines.append(f"    Next: {logged.next}")
    say(*lines or ["No handoffs yet. Start with: handoff write"])


@click.command("search")
@click.argument("query", nargs=-1)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(search.KINDS, case_sensitive=False),
    metavar="KIND",
    help=f"Only this kind; repeatable. One of: {', '.join(search.KINDS)}.",
)
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only items with this tag; repeatable.")
@click.option(
    "-n", "--limit", type=click.IntRange(1), default=10, show_default=True, help="Most hits to show."
)
@click.option(
    "--mode",
    type=click.Choice(search.MODES),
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
    if download_model:
        say(f"handoff: the sentence model is in {embedding.download_model()}", stream=sys.stderr)
        if not (query or kinds or tags):
            return
    text = " ".join(query)
    with open_for_reading() as project:
        results = search.search(project, text, kinds=kinds, tags=tags, limit=limit, mode=mode)
    if as_json:
        print_json(search.results_json(results))
        return
    say(*([line for hit in results.hits for line in search.hit_lines(hit, text)] or ["Nothing matches."]))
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
    with open_for_reading() as project, open_index(project) as index:
        graph, problems = build_graph(index, last), index.problems()
    print_skipped(problems)
    if form == "json":
        print_json(graph)
    elif form == "html":
        sys.stdout.buffer.write(html_page(mask_json(graph)).encode())
    elif form == "mermaid":
        sys.stdout.buffer.write(mermaid(mask_json(graph)).encode() + b"\n")
    else:
        say(*overview_lines(graph))


def _update() -> None:
    from git_handoff.write.beside_log import FOLDER, update_graph  # loads the rules, which readers do without

    with open_project() as project:
        if project.places.layout != "log":
            raise HandoffError("only the log layout keeps graph files", "handoff graph --format json")
        paths = update_graph(project)
        notices = stage(project.repo, paths)
    say(
        f"Updated {counted(len(paths), 'file')} in {FOLDER}" if paths else f"{FOLDER} is up to date.",
        *notices,
    )
