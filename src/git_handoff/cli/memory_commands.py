"""`handoff memory`: durable facts and topic memories."""

import sys
from typing import BinaryIO

import click

from git_handoff.cli.options import from_root, json_option
from git_handoff.notes.facts import BUCKETS
from git_handoff.notes.model import KINDS, Item
from git_handoff.project import Project, open_project
from git_handoff.report import mask, print_findings, print_json, say, show
from git_handoff.secrets.masking import mask_file
from git_handoff.text import counted, decode, shorten
from git_handoff.write import compaction, drafts, long_file, memory_file, topics
from git_handoff.write.memory_file import Facts

_KINDS = click.Choice(list(BUCKETS), case_sensitive=False)
_SHOWN = 20
_DRAFT, _WRITE = "topic", "handoff memory write NAME"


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
    """Add one fact, unless it is known already.

    A base branch adds it to MEMORY.md. Any other gives it a small file, so that merges never conflict.

    \b
    Example:
      handoff memory add convention "Store money as whole cents" --tag billing
    """
    with open_project() as project, memory_file.editing(project) as facts:
        fact, is_new = facts.add(kind, text, tags, replaces)
        warnings, notices = facts.save()
        path = facts.path_of(fact)
    print_findings(warnings, sys.stderr)
    if as_json:
        print_json({**_fact_json(path, fact), "is_new": is_new, "notices": notices})
        return
    say(f"{'Added' if is_new else 'Already known as'} {_fact_line(fact)}")
    if is_new and path != facts.main:
        say(f"Saved in {path}, where no other branch's fact can conflict with it.")
    say(*notices)


@memory_command.command()
@click.argument("identifier", metavar="ID")
def forget(identifier: str) -> None:
    """Remove one fact.

    \b
    Example:
      handoff memory forget h3k9d2f
    """
    with open_project() as project, memory_file.editing(project) as facts:
        fact = facts.forget(identifier)
        notices = facts.save().notices
    say(f"Forgot {_fact_line(fact)}", *notices)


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
    with open_project() as project:
        # Two branches may have added the same fact.
        once = {(fact.id, fact.text): (path, fact) for path, fact in Facts(project).shown()}
        facts = [(path, fact) for path, fact in once.values() if kind in (None, KINDS[fact.part])]
        names = [] if kind or tag else topics.list_topics(project)
    if tag:
        facts = [(path, fact) for path, fact in facts if tag.lstrip("#").lower() in map(str.lower, fact.tags)]
    if as_json:
        print_json({"facts": [_fact_json(path, fact) for path, fact in facts], "topics": names})
    else:
        lines = [_fact_line(fact) for _, fact in facts] + [f"topic: {name}" for name in names]
        say(*lines or ["No memories."])


@memory_command.command("show")
@click.argument("name", required=False)
def show_command(name: str | None) -> None:
    """Print a topic memory, the fact with this id, or else MEMORY.md.

    \b
    Example:
      handoff memory show known-issues
    """
    with open_project() as project:
        facts = Facts(project)
        if name and name.lower() != "memory.md":
            lines = {(path, fact.line) for path, fact in facts.with_id(name)}
            found = [fact for path, fact in facts.shown() if (path, fact.line) in lines]
            show(_fact_line(found[0]) if found else topics.read_topic(project, name))
            return
        text = mask_file(project.repo, facts.main, decode(facts.files[facts.main])).rstrip("\n")
        waiting = [f"- {_fact_line(fact)}" for path, fact in facts.shown() if path != facts.main]
        if waiting:
            text = "\n".join([text, "", "Added on branches, and not yet compacted:", "", *waiting]).lstrip()
        show(text or "MEMORY.md holds nothing yet. Start with: handoff memory add")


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
    if text is not None and source:
        raise click.UsageError("give TEXT or --from, not both")
    with open_project() as project:
        if text is None and not source and sys.stdin.isatty():
            _report(topics.write_in_editor(project, name))
            return
        draft = ""
        if text is None:
            text, draft = drafts.read_given(project.repo, source or sys.stdin.buffer, _DRAFT, _WRITE)
        with drafts.kept_on_failure(project.repo, _DRAFT, lambda: text, _WRITE, draft):
            _report(topics.write_topic(project, name, text))
        drafts.discard(draft)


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
    with open_project() as project:
        _report(topics.delete_topic(project, name), "Deleted")


@memory_command.command()
@click.argument("file", required=False)
@click.option("--yes", is_flag=True, help="Apply the plan without asking.")
@click.option("--keep", type=click.IntRange(1), default=3, show_default=True, help="How many handoffs stay.")
@click.option(
    "--still-open", multiple=True, metavar="ID", help="Promote this thread, although it seems to be finished."
)
def compact(file: str | None, yes: bool, keep: int, still_open: tuple[str, ...]) -> None:
    """Move what is still open into MEMORY.md, and remove old handoffs.

    It shows its plan first. What MEMORY.md does not take moves to a topic, word for word, apart from the
    summaries, finished work and next steps that a base's history keeps.

    With FILE, a handoff kept by hand, it moves that file's finished and oldest sections to a topic, until
    the file has room to grow.

    \b
    Example:
      handoff memory compact --yes
      handoff memory compact HANDOFF.md
    """
    with open_project() as project:
        path = from_root(project.repo.root, file) if file else ""
        if file and not project.has_working_path(path):
            path = file  # as a refusal prints it, from the root
        if file and path.lower() != "memory.md":
            _shorten(project, path)
        else:
            _compact(project, keep, dict.fromkeys(still_open, False), yes=yes)


def _shorten(project: Project, path: str) -> None:
    done = long_file.shorten_file(project, path)
    if not done.moved:
        say(f"Nothing was moved: {path} is within its budget, or has no section that can go.")
        return
    say(*_listed(f"Moved {counted(done.moved, 'line')} to {done.topic}, from under", done.headings))
    say(f"{path} now has {counted(done.left, 'line')}.", *done.notices or ["Both are staged."])


def _compact(project: Project, keep: int, is_finished: dict[str, bool], *, yes: bool) -> None:
    can_ask = sys.stdin.isatty() and not yes
    plan = compaction.plan_compaction(project, keep, is_finished)
    if can_ask and plan.doubts:
        for thread, ending in plan.doubts:
            say(f"[{thread.id}] {thread.text}", f"  A later note says: {ending.text}")
            is_finished[thread.id] = click.confirm("  Is it finished?")
        plan = compaction.plan_compaction(project, keep, is_finished)
    say(*_plan_lines(plan))
    if not (plan.files or plan.removed or plan.emptied):
        say(f"Nothing to compact. The newest {counted(keep, 'handoff')} and uncommitted text always stay.")
    elif yes or (can_ask and click.confirm("Apply this plan?")):
        notices = compaction.compact(project, plan, keep, is_finished)
        say(*notices or ["Compacted and staged."], "Next: git commit")
    else:
        say("Nothing was changed. To apply this plan: handoff memory compact --yes")


def _plan_lines(plan: compaction.Plan) -> list[str]:
    lines = _listed("Promote to MEMORY.md", [f"[{entry.id}] {entry.text}" for entry in plan.promoted])
    lines += _listed("Move to MEMORY.md from their branches' files", list(map(_fact_line, plan.gathered)))
    lines += _listed("Move the rest, word for word, to", plan.topics)
    lines += _listed("Merge as duplicates", list(map(_fact_line, plan.duplicates)))
    lines += _listed("Drop as closed", list(map(_fact_line, plan.closed)))
    lines += _listed("Remove", [f"{note.date} {note.summary}" for note in plan.removed])
    for thread, ending in plan.doubts:
        lines += [f"Is this finished? [{thread.id}] {thread.text}", f"  A later note says: {ending.text}"]
    if plan.doubts:
        lines.append("If so: handoff write --close ID. If not: handoff memory compact --still-open ID")
    if plan.staying:
        lines.append(
            f"Staying: {counted(plan.staying, 'old handoff')} with open items that MEMORY.md does not take, "
            "or that close an item kept elsewhere."
        )
    return lines


def _listed(title: str, items: list[str]) -> list[str]:
    if not items:
        return []
    lines = [f"{title} ({len(items):,}):", *(f"  {shorten(mask(item), 110)}" for item in items[:_SHOWN])]
    if len(items) > _SHOWN:
        lines.append(f"  and {len(items) - _SHOWN:,} more")
    return lines


def _fact_line(fact: Item) -> str:
    return " ".join([f"[{fact.id}] {KINDS[fact.part]}:", fact.text, *(f"#{tag}" for tag in fact.tags)])


def _fact_json(path: str, fact: Item) -> dict[str, object]:
    kind = KINDS[fact.part]
    return {
        "id": fact.id,
        "kind": kind,
        "text": fact.text,
        "tags": fact.tags,
        "path": path,
        "line": fact.line,
    }


def _report(changed: topics.Changed, verb: str = "Updated") -> None:
    print_findings(changed.warnings, sys.stderr)
    say(f"{'Created' if changed.is_new else verb} {changed.path}", *changed.notices)
