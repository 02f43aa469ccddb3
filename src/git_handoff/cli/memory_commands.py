"""`handoff memory`: durable facts and topic memories."""

import sys
from typing import TYPE_CHECKING, BinaryIO

import click

from git_handoff.cli.options import json_option, print_json
from git_handoff.project import open_project
from git_handoff.report import print_findings, say
from git_handoff.text import counted, shorten

if TYPE_CHECKING:
    from git_handoff.notes.facts import Fact
    from git_handoff.write.compaction import Plan
    from git_handoff.write.topics import Changed

_KINDS = click.Choice(["decision", "convention", "dead-end", "thread"], case_sensitive=False)
_SHOWN = 20


@click.group("memory")
def memory_command() -> None:
    """Keep durable facts in MEMORY.md, and longer topic memories.

    \b
    Example:
      handoff memory add decision "Use SQLite, because there is no server to run"
      handoff memory write known-issues --from notes.md
      handoff memory compact
    """


@memory_command.command()
@click.argument("kind", type=_KINDS)
@click.argument("text")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="A tag; repeatable.")
@click.option(
    "--replaces", default="", metavar="ID", help="A fact that this outdates, such as a solved dead end."
)
@json_option
def add(kind: str, text: str, tags: tuple[str, ...], replaces: str, as_json: bool) -> None:
    """Add one fact, unless MEMORY.md already has it.

    \b
    Example:
      handoff memory add convention "Store money as whole cents" --tag billing
    """
    from git_handoff.write.memory_file import remember

    with open_project() as project:
        fact, is_new, warnings = remember(project, kind, text, tags, replaces)
    print_findings(warnings, sys.stderr)
    if as_json:
        print_json({**_fact_json(fact), "is_new": is_new})
    else:
        say(f"{'Added' if is_new else 'Already known as'} {_fact_line(fact)}")


@memory_command.command()
@click.argument("identifier", metavar="ID")
def forget(identifier: str) -> None:
    """Remove one fact.

    \b
    Example:
      handoff memory forget h3k9d2f
    """
    from git_handoff.write import memory_file

    with open_project() as project:
        say(f"Forgot {_fact_line(memory_file.forget(project, identifier))}")


@memory_command.command("list")
@click.option("--kind", type=_KINDS, help="Only facts of this kind.")
@click.option("--tag", metavar="TAG", help="Only facts with this tag.")
@json_option
def list_command(kind: str | None, tag: str | None, as_json: bool) -> None:
    """List the facts with their ids, and the topic memories.

    \b
    Example:
      handoff memory list --kind dead-end
    """
    from git_handoff.write.memory_file import shown_facts
    from git_handoff.write.topics import list_topics

    with open_project() as project:
        facts = [fact for fact in shown_facts(project) if kind in (None, fact.kind)]
        facts = [fact for fact in facts if not tag or tag.lstrip("#").lower() in map(str.lower, fact.tags)]
        topics = [] if kind or tag else list_topics(project)
    if as_json:
        print_json({"facts": list(map(_fact_json, facts)), "topics": topics})
    else:
        say(*([*map(_fact_line, facts), *(f"topic: {name}" for name in topics)] or ["No memories."]))


@memory_command.command()
@click.argument("name", required=False)
def show(name: str | None) -> None:
    """Print a topic memory, the fact with this id, or else MEMORY.md.

    \b
    Example:
      handoff memory show known-issues
    """
    from git_handoff.write.memory_file import shown_facts, shown_text
    from git_handoff.write.topics import read_topic

    with open_project() as project:
        if not name or name.lower() == "memory.md":
            text = shown_text(project) or "MEMORY.md holds nothing yet. Start with: handoff memory add"
        else:
            facts = [fact for fact in shown_facts(project) if fact.id == name.strip("[]").lower()]
            text = _fact_line(facts[0]) if facts else read_topic(project, name)
    # Tabs are layout here; every other control character is shown as an escape.
    say(*text.expandtabs(4).removesuffix("\n").split("\n"))


@memory_command.command()
@click.argument("name")
@click.argument("text", required=False)
@click.option(
    "--from", "source", type=click.File("rb"), help="Read the text from a file; - is standard input."
)
def write(name: str, text: str | None, source: BinaryIO | None) -> None:
    """Create a topic memory, or replace its text.

    The text is TEXT, a file or standard input. On a terminal, git's editor opens.

    \b
    Example:
      handoff memory write known-issues "The sandbox drops webhooks after 30 seconds."
    """
    from git_handoff.write import topics
    from git_handoff.write.given import read_given

    if text is not None and source:
        raise click.UsageError("give TEXT or --from, not both")
    with open_project() as project:
        if text is None and not source and sys.stdin.isatty():
            _report(topics.write_in_editor(project, name))
        else:
            text = read_given(source or sys.stdin.buffer) if text is None else text
            _report(topics.write_topic(project, name, text))


@memory_command.command()
@click.argument("name")
@click.option("--find", metavar="TEXT", help="The text to replace.")
@click.option("--replace", metavar="TEXT", help="What to put in its place.")
@click.option("--regex", is_flag=True, help="Read --find as a regular expression.")
@click.option("--all", "every", is_flag=True, help="Replace every match, where there are several.")
def edit(name: str, find: str | None, replace: str | None, regex: bool, every: bool) -> None:
    """Replace text in a topic memory, or open it in git's editor.

    \b
    Example:
      handoff memory edit known-issues --find "30 seconds" --replace "a minute"
    """
    from git_handoff.write import topics

    if (find is None) != (replace is None):
        raise click.UsageError("--find and --replace go together")
    with open_project() as project:
        if find is None or replace is None:
            _report(topics.write_in_editor(project, name, must_exist=True))
        else:
            _report(topics.edit_topic(project, name, find, replace, regex=regex, every=every))


@memory_command.command()
@click.argument("name")
def delete(name: str) -> None:
    """Delete a topic memory. Git keeps its text.

    \b
    Example:
      handoff memory delete known-issues
    """
    from git_handoff.write.topics import delete_topic

    with open_project() as project:
        _report(delete_topic(project, name), "Deleted")


@memory_command.command()
@click.option("--yes", is_flag=True, help="Apply the plan without asking.")
@click.option("--keep", type=click.IntRange(1), default=3, show_default=True, help="How many handoffs stay.")
def compact(yes: bool, keep: int) -> None:
    """Move what is still open into MEMORY.md, and remove old handoffs.

    It shows its plan first. History keeps what is removed, and `handoff log` still lists it.

    \b
    Example:
      handoff memory compact --yes
    """
    from git_handoff.write import compaction

    with open_project() as project:
        plan = compaction.plan_compaction(project, keep)
        say(*_plan_lines(plan))
        if not (plan.files or plan.removed):
            say(
                f"Nothing to compact. The newest {counted(keep, 'handoff')} and uncommitted text always stay."
            )
        elif yes or (sys.stdin.isatty() and click.confirm("Apply this plan?")):
            compaction.compact(project, plan, keep)
            say("Compacted and staged.", "Next: git commit")
        else:
            say("Nothing was changed. To apply this plan: handoff memory compact --yes")


def _plan_lines(plan: "Plan") -> list[str]:
    from git_handoff.secrets.scan import redact
    from git_handoff.write.compaction import ARCHIVES

    groups = {
        "Promote to MEMORY.md": [f"[{entry.id}] {entry.text}" for entry in plan.promoted.facts],
        **{
            f"Move to the topic {topic}": [
                entry.text for entry in plan.promoted.archived if entry.part == part
            ]
            for part, topic in ARCHIVES.items()
        },
        "Merge as duplicates": list(map(_fact_line, plan.pruned.duplicates)),
        "Drop as closed": list(map(_fact_line, plan.pruned.closed)),
        "Remove, as history keeps them": [f"{note.date} {note.summary}" for note in plan.removed],
    }
    lines = []
    for title, items in groups.items():
        lines += [f"{title} ({len(items):,}):"] if items else []
        lines += [f"  {shorten(redact(item), 110)}" for item in items[:_SHOWN]]
        lines += [f"  and {len(items) - _SHOWN:,} more"] if len(items) > _SHOWN else []
    if plan.staying:
        lines.append(
            f"Staying: {counted(plan.staying, 'old handoff')} with open items that MEMORY.md cannot take, "
            "or that close an item kept elsewhere."
        )
    return lines


def _fact_line(fact: "Fact") -> str:
    from git_handoff.secrets.scan import redact

    return " ".join([f"[{fact.id}] {fact.kind}:", redact(fact.text), *(f"#{tag}" for tag in fact.tags)])


def _fact_json(fact: "Fact") -> dict[str, object]:
    return {"id": fact.id, "kind": fact.kind, "text": fact.text, "tags": fact.tags, "line": fact.line}


def _report(changed: "Changed", verb: str = "") -> None:
    print_findings(changed.warnings, sys.stderr)
    say(f"{verb or ('Created' if changed.is_new else 'Updated')} {changed.path}")
    if changed.earlier:
        say(f"Its earlier text: git show {changed.earlier[:12]}")
