"""`handoff wrap-up`, and its seven steps as asked at a terminal."""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, BinaryIO

import click

from git_handoff.cli.options import json_option, print_json
from git_handoff.errors import HandoffError
from git_handoff.install.instructions import STEPS
from git_handoff.notes.facts import BUCKETS
from git_handoff.report import finding_json, print_findings, say
from git_handoff.text import counted, printable, shorten
from git_handoff.write.topics import topic_name
from git_handoff.write.wrap_up import Answers, Lesson


def interview(answers: Answers, commits: Sequence[str], memories: Sequence[str]) -> None:
    """Fills `answers` line by line, so that an interruption loses nothing."""

    def ask(part: str, label: str) -> None:
        for line in _lines(label):
            answers.content.setdefault(part, []).append(line)

    say("An empty line ends each list.")
    _step(1, *(f"  - {subject}" for subject in commits))
    if commits and click.confirm("  Keep these?", default=True):
        answers.content["done"] = list(commits)
    ask("done", "done")
    _step(2, *memories)
    for text in _lines("learned"):
        answers.learned.append(Lesson("convention", text, []))
        kind = click.prompt("  kind", type=click.Choice(list(BUCKETS)), default="convention")
        answers.learned[-1] = Lesson(kind, text, [])
    _step(3)
    for name in _lines("name of a topic memory"):
        try:
            name = topic_name(name)
        except HandoffError as error:
            say(f"  {error.message}: {error.help}")
            continue
        for line in _lines(f"add to {name}"):
            earlier = (
                answers.memories.pop()[1] if answers.memories[-1:] and answers.memories[-1][0] == name else ""
            )
            answers.memories.append((name, f"{earlier}{line}\n"))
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


def _step(number: int, *details: str) -> None:
    say("", f"{number}/{len(STEPS)}  {STEPS[number - 1]}", *details)


def _lines(label: str) -> Iterator[str]:
    while line := click.prompt(f"  {label}", default="", show_default=False).strip():
        yield line


if TYPE_CHECKING:
    from git_handoff.project import Project
    from git_handoff.write.wrap_up import Change, Outcome

_TRIVIAL = "No handoff is needed: the work since the last one is within the allowance."
_SHOWN_FACTS = 20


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

    from git_handoff.gate.status import standing
    from git_handoff.project import open_project
    from git_handoff.write import drafts, wrap_up
    from git_handoff.write.editor import recent_subjects
    from git_handoff.write.given import combined, read_given
    from git_handoff.write.wrap_up import KNOWN, Answers, read_answers

    can_ask = sys.stdin.isatty() and not as_json
    source = source or (None if sys.stdin.isatty() else sys.stdin.buffer)
    given = read_given(source) if source else ""
    answers = read_answers(given) if given.strip() else Answers({}, [], [])
    with open_project() as project:
        now = standing(project)
        is_trivial, commits = wrap_up.is_trivial(project, now), recent_subjects(now)
        if is_trivial and not as_json:
            say(_TRIVIAL)
        if not any(answers) and not can_ask:
            _print_form(project, commits, is_trivial, as_json)
            return
        if not any(answers) and is_trivial and not click.confirm("Wrap up anyway?"):
            return
        with wrap_up.kept_on_failure(project, answers, source.name if source else ""):
            if not any(answers):
                interview(answers, commits, _memory_lines(project))
            elif not as_json:
                say(*_memory_lines(project))
            if given and answers.content and commits:
                answers.content.setdefault("done", commits)
            answers = answers._replace(content=combined(answers.content))
            proposal = wrap_up.propose(project, answers, now)
            if not as_json:
                say("", "Proposal:", *(line for change in proposal for line in _change_lines(change)), "")
            wanted = [change for change in proposal if change.action != KNOWN]
            approved = [change for change in wanted if yes or (can_ask and _is_approved(change))]
            outcome = wrap_up.apply(project, answers, approved) if yes or can_ask else None
        if outcome and source and drafts.is_draft(project.repo, source.name):
            drafts.discard(source.name)
    if as_json:
        report = _outcome_json(outcome) if outcome else {"applied": False}
        print_json(
            {"needs_handoff": not is_trivial, "proposal": [change._asdict() for change in proposal], **report}
        )
    elif outcome:
        _report(outcome, project.places.layout)
    else:
        say("Nothing was written. To apply this, run it again with --yes.")


def _memory_lines(project: "Project") -> list[str]:
    from git_handoff.write.memory_file import shown_facts
    from git_handoff.write.topics import list_topics

    facts, topics = shown_facts(project), list_topics(project)
    lines = [f"Memory holds {counted(len(facts), 'fact')}, and these topics: {', '.join(topics) or 'none'}"]
    lines += [f"  [{fact.id}] {fact.kind}: {shorten(fact.text, 100)}" for fact in facts[:_SHOWN_FACTS]]
    return lines + ["  The rest: handoff memory list"] * (len(facts) > _SHOWN_FACTS)


def _print_form(project: "Project", commits: list[str], is_trivial: bool, as_json: bool) -> None:
    from git_handoff.install.instructions import NUMBERED_STEPS
    from git_handoff.write.wrap_up import EXAMPLE

    form = EXAMPLE | {"done": commits or EXAMPLE["done"]}
    steps, memories = NUMBERED_STEPS.split("\n"), _memory_lines(project)
    if as_json:
        print_json({"needs_handoff": not is_trivial, "steps": steps, "memories": memories, "answers": form})
    elif not is_trivial:
        say(
            *steps,
            "",
            *memories,
            "",
            "Answer in this form, with: handoff wrap-up --from FILE",
            json.dumps(form),
        )


def _label(change: "Change") -> str:
    return " ".join(filter(None, (change.what, change.name)))


def _change_lines(change: "Change") -> list[str]:
    first, *rest = (change.text or "has all of that").split("\n")
    first, rest = ("", [first, *rest]) if rest else (first, [])
    replaced = [f"in place of: {change.old_text}"] if change.old_text else []
    return [
        f"  {change.action:6} {_label(change)}: {first}".rstrip(),
        *(f"         {line}" for line in rest + replaced),
    ]


def _is_approved(change: "Change") -> bool:
    gist = "" if "\n" in change.text else f": {shorten(change.text, 50)}"
    return click.confirm(printable(f"Save {_label(change)}{gist}?"), default=True)


def _outcome_json(outcome: "Outcome") -> dict[str, object]:
    return {
        "applied": True,
        "handoff": outcome.handoff and outcome.handoff.path,
        "memories": [change._asdict() for change in outcome.memories],
        "updated": outcome.handoff.updated if outcome.handoff else [],
        "warnings": list(map(finding_json, outcome.warnings)),
        "next_action": _next_action(outcome),
    }


def _next_action(outcome: "Outcome") -> str:
    return outcome.handoff.next_action if outcome.handoff else "git commit" if outcome.memories else "none"


def _report(outcome: "Outcome", layout: str) -> None:
    print_findings(outcome.warnings)
    handoff = outcome.handoff
    say(f"Handoff: {f'saved and staged {handoff.path}' if handoff else 'not written'}")
    for action, verb in (("NEW", "created"), ("UPDATE", "updated")):
        labels = [_label(change) for change in outcome.memories if change.action == action]
        say(f"Memories {verb}: {', '.join(labels) or 'none'}")
    if handoff and handoff.updated:
        say(f"State and index: updated {', '.join(handoff.updated)}")
    else:
        say("State and index: not updated" + " (only the log layout keeps them)" * (layout != "log"))
    say(*(handoff.notices if handoff else ()), f"Next: {_next_action(outcome)}")
