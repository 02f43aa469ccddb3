"""`handoff write`, and `handoff wrap-up` with its seven steps as asked at a terminal."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

import click

from git_handoff.cli.options import json_option
from git_handoff.cli.write_flags import FLAGS
from git_handoff.errors import HandoffError
from git_handoff.gate.status import current_status
from git_handoff.install.instructions import STEPS
from git_handoff.notes.facts import BUCKETS
from git_handoff.notes.model import KINDS
from git_handoff.project import Project, open_project
from git_handoff.report import finding_json, mask, print_findings, print_json, say
from git_handoff.text import counted, printable, shorten
from git_handoff.write import drafts, prefill, wrap_up
from git_handoff.write.given import Content, combined, content_or_markdown
from git_handoff.write.handoff import COMMAND, Saved, write_handoff, write_in_editor
from git_handoff.write.memory_file import Facts
from git_handoff.write.prefill import OpenItem, open_item_lines, without_hints
from git_handoff.write.topics import list_topics, topic_name
from git_handoff.write.wrap_up import EXAMPLE, KNOWN, NEW, UPDATE, Answers, Change, Lesson, Outcome

_DRAFT, _COMMAND = "wrap-up", "handoff wrap-up"
_TRIVIAL = "No handoff is needed: the work since the last one is within the allowance."
_HOW_TO_CLOSE = 'list its id under "closed"'
_SHOWN_FACTS = 20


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
    text, draft = drafts.read_given(project.repo, source, drafts.HANDOFF_DRAFT, COMMAND)
    if not text.strip():
        raise HandoffError(f"{source.name} is empty", "give a handoff as Markdown or JSON")
    # What came through a pipe is nowhere else.
    with drafts.kept_on_failure(project.repo, drafts.HANDOFF_DRAFT, lambda: text, COMMAND, draft):
        given, markdown = content_or_markdown(without_hints(text))
    content = combined(content, given)
    return write_handoff(project, content, stage=stage, commit=commit, markdown=markdown, draft=draft)


@click.command("wrap-up")
@click.option(
    "--from", "source", type=click.File("rb"), help="Read the answers as JSON; - is standard input."
)
@click.option("--yes", is_flag=True, help="Approve the whole proposal.")
@json_option
def wrap_up_command(source: BinaryIO | None, yes: bool, as_json: bool) -> None:
    """End a stretch of work: seven steps, then memory and a handoff.

    On a terminal it asks. Elsewhere it reads JSON and prints the proposal, which --yes applies. Given no
    answers, it prints the steps and the JSON to fill in.

    \b
    Example:
      handoff wrap-up
      handoff wrap-up --from answers.json --yes
    """
    can_ask = sys.stdin.isatty() and not as_json
    source = source or (None if sys.stdin.isatty() else sys.stdin.buffer)
    with open_project() as project:
        given, draft = drafts.read_given(project.repo, source, _DRAFT, _COMMAND) if source else ("", "")
        with drafts.kept_on_failure(project.repo, _DRAFT, lambda: given, _COMMAND, draft):
            answers = wrap_up.read_answers(given.strip()) if given.strip() else Answers({}, [], [])
        now = current_status(project)
        is_trivial = wrap_up.is_trivial(project, now)
        said, items = prefill.starting_point(project, now.uncommitted)
        about = {"needs_handoff": not is_trivial, "open_items": [item._asdict() for item in items]}
        if is_trivial and not as_json:
            say(_TRIVIAL)
        if not any(answers) and not can_ask:
            if as_json:
                form = {
                    "steps": _numbered_steps(),
                    "memories": _memory_lines(project),
                    "answers": EXAMPLE | said,
                }
                print_json(about | form)
            elif not is_trivial:
                _print_form(project, said, items)
            return
        if not any(answers) and is_trivial and not click.confirm("Wrap up anyway?"):
            return
        with drafts.kept_on_failure(project.repo, _DRAFT, answers.as_json, _COMMAND, draft):
            if not any(answers):
                _interview(answers, said, _memory_lines(project), items)
            else:
                if not as_json:
                    say(*_memory_lines(project), *open_item_lines(items, _HOW_TO_CLOSE))
                if answers.content:
                    answers.content.update(prefill.left_to_say(said, answers.content))
            answers = answers._replace(content=combined(answers.content))
            proposal = wrap_up.propose(project, answers, now)
            if not as_json:
                say("", "Proposal:", *(line for change in proposal for line in _change_lines(change)), "")
            wanted = [change for change in proposal if change.action != KNOWN]
            approved = [change for change in wanted if yes or (can_ask and _is_approved(change))]
            outcome = wrap_up.apply(project, answers, approved) if yes or can_ask else None
        if outcome and draft and approved == wanted:
            drafts.discard(draft)
    if as_json:
        report = _outcome_json(outcome) if outcome else {"applied": False}
        print_json({**about, "proposal": [change._asdict() for change in proposal], **report})
    elif outcome:
        _report(outcome, project.places.layout)
    else:
        say("Nothing was written. To apply this, run it again with --yes.")


def _interview(answers: Answers, said: Content, memories: Sequence[str], items: Sequence[OpenItem]) -> None:
    """Fills `answers` line by line, so that an interruption loses nothing."""

    def ask(part: str, label: str) -> None:
        offered = said.get(part, [])
        say(*(f"  - {text}" for text in offered))
        if offered and click.confirm("  Keep these?", default=True):
            answers.content[part] = list(offered)
        for line in _lines(label):
            answers.content.setdefault(part, []).append(line)

    say("An empty line ends each list.")
    _step(1)
    ask("done", "done")
    if items:
        say("This work touches these open items:", *(f"  {item}" for item in items))
        ask("closed", "id of one that is over")
    _step(2, *memories)
    for text in _lines("learned"):
        answers.learned.append(Lesson("convention", text, []))
        kind = click.prompt("  kind", type=click.Choice(list(BUCKETS)), default="convention")
        answers.learned[-1] = Lesson(kind, text, [])
    _step(3)
    for name in _lines("name of a topic memory"):
        _ask_for_topic(answers, name)
    _step(4)
    ask("in_progress", "tried, and stalled at")
    ask("next_steps", "next")
    _step(5)
    ask("decisions", "decision, because")
    _step(6)
    ask("skills", "skill candidate")
    _step(7)
    for line in _lines("summary"):
        answers.content["summary"] = ["\n".join([*answers.content.get("summary", ()), line])]


def _ask_for_topic(answers: Answers, name: str) -> None:
    try:
        name = topic_name(name)
    except HandoffError as error:
        say(f"  {error.message}: {error.help}")
        return
    place, text = len(answers.memories), ""
    for line in _lines(f"add to {name}"):
        text += f"{line}\n"
        answers.memories[place:] = [(name, text)]


def _step(number: int, *details: str) -> None:
    say("", f"{number}/{len(STEPS)}  {STEPS[number - 1]}", *details)


def _numbered_steps() -> list[str]:
    return [f"{number}. {step}" for number, step in enumerate(STEPS, 1)]


def _lines(label: str) -> Iterator[str]:
    return iter(lambda: click.prompt(f"  {label}", default="", show_default=False).strip(), "")


def _memory_lines(project: Project) -> list[str]:
    facts, topics = [fact for _, fact in Facts(project).shown()], list_topics(project)
    lines = [f"Memory holds {counted(len(facts), 'fact')}, and these topics: {', '.join(topics) or 'none'}"]
    lines += [f"  [{fact.id}] {KINDS[fact.part]}: {shorten(fact.text, 100)}" for fact in facts[:_SHOWN_FACTS]]
    if len(facts) > _SHOWN_FACTS:
        lines.append("  The rest: handoff memory list")
    return lines


def _print_form(project: Project, said: Content, items: Sequence[OpenItem]) -> None:
    say(*_numbered_steps(), "", *_memory_lines(project), *open_item_lines(items, _HOW_TO_CLOSE), "")
    say("Answer in this form, with: handoff wrap-up --from FILE", json.dumps(EXAMPLE | said))


def _label(change: Change) -> str:
    return f"{change.what} {change.name}".rstrip()


def _change_lines(change: Change) -> list[str]:
    title = f"  {change.action:6} {_label(change)}:"
    below = change.text.split("\n")
    if len(below) == 1:
        title, below = f"{title} {change.text or 'has all of that'}", []
    if change.old_text:
        below.append(f"in place of: {change.old_text}")
    return [title, *(f"         {line}" for line in below)]


def _is_approved(change: Change) -> bool:
    start = "" if "\n" in change.text else f": {shorten(mask(change.text), 50)}"
    return click.confirm(printable(f"Save {_label(change)}{start}?"), default=True)


def _outcome_json(outcome: Outcome) -> dict[str, object]:
    return {
        "applied": True,
        "handoff": outcome.handoff and outcome.handoff.path,
        "memories": [change._asdict() for change in outcome.memories],
        "updated": outcome.handoff.updated if outcome.handoff else [],
        "warnings": list(map(finding_json, outcome.warnings)),
        "notices": outcome.notices,
        "next_action": _next_action(outcome),
    }


def _next_action(outcome: Outcome) -> str:
    if outcome.handoff:
        return outcome.handoff.next_action
    return "git commit" if outcome.memories else "none"


def _report(outcome: Outcome, layout: str) -> None:
    print_findings(outcome.warnings)
    handoff = outcome.handoff
    if handoff:
        say(f"Handoff: {'saved and staged' if handoff.staged else 'saved'} {handoff.path}")
    else:
        say("Handoff: not written")
    for action, verb in ((NEW, "created"), (UPDATE, "updated")):
        labels = [_label(change) for change in outcome.memories if change.action == action]
        say(f"Memories {verb}: {', '.join(labels) or 'none'}")
    if handoff and handoff.updated:
        say(f"State and index: updated {', '.join(handoff.updated)}")
    elif layout == "log":
        say("State and index: not updated")
    else:
        say("State and index: not updated (only the log layout keeps them)")
    say(*outcome.notices, f"Next: {_next_action(outcome)}")
