"""Checking and saving what a wrap-up proposes."""

import json
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from git_handoff.errors import HandoffError, explain
from git_handoff.findings import Finding, Refused, has_errors
from git_handoff.gate.content import check_text
from git_handoff.gate.status import Standing
from git_handoff.lock import writers_lock
from git_handoff.notes.facts import BUCKETS, Fact
from git_handoff.notes.words import gist, is_alike
from git_handoff.places import HANDOFF_FILE
from git_handoff.project import Project
from git_handoff.text import decode, unix_newlines
from git_handoff.write import drafts, memory_file, save, topics
from git_handoff.write.given import Content, combined, content_from_json, parse_json
from git_handoff.write.handoff import Saved, as_markdown, write_handoff
from git_handoff.write.memory_file import facts_path
from git_handoff.write.topics import topic_name, topic_path

NEW, UPDATE, KNOWN = "NEW", "UPDATE", "KNOWN"
EXAMPLE = {
    "summary": "...",
    "done": ["..."],
    "learned": [{"kind": "convention", "text": "...", "tags": []}],
    "memories": [{"name": "known-issues", "content": "..."}],
    "in_progress": ["..."],
    "next_steps": ["..."],
    "decisions": ["..."],
    "skills": ["..."],
}


class Lesson(NamedTuple):
    kind: str
    text: str
    tags: list[str]


class Answers(NamedTuple):
    content: Content
    learned: list[Lesson]
    memories: list[tuple[str, str]]  # a topic's name, and text for it

    def as_json(self) -> str:
        learned = [lesson._asdict() for lesson in self.learned]
        memories = [{"name": name, "content": text} for name, text in self.memories]
        return json.dumps(
            {**self.content, "learned": learned, "memories": memories}, indent=2, ensure_ascii=False
        )


class Change(NamedTuple):
    """One thing to approve."""

    action: str  # NEW, UPDATE, or KNOWN for what needs no change
    what: str  # a kind of fact, "topic" or "handoff"
    name: str  # the topic's name, or the id of the fact that is known or would be replaced
    text: str  # the fact, or the lines that the topic lacks
    old_text: str = ""
    tags: tuple[str, ...] = ()


def read_answers(text: str) -> Answers:
    data = parse_json(text)
    if not isinstance(data, dict):
        raise HandoffError("the answers must be a JSON object", f"such as {json.dumps(EXAMPLE)}")
    learned = [_lesson(item) for key in ("learned", "facts") for item in _listed(data.pop(key, None))]
    memories = [pair for key in ("memories", "topics") for pair in _memories(data.pop(key, None))]
    return Answers(content_from_json(data), learned, memories)


def memory_changes(project: Project, answers: Answers) -> list[Change]:
    facts = memory_file.facts_in(save.load(project, facts_path(project)))
    changes = []
    for lesson in answers.learned:
        changes.append(_fact_change(facts, lesson))
        # A second lesson must not replace the same fact again.
        facts = [fact for fact in facts if (UPDATE, fact.id) != (changes[-1].action, changes[-1].name)]
    return changes + [_topic_change(project, name, text) for name, text in answers.memories]


def _fact_change(facts: list[Fact], lesson: Lesson) -> Change:
    new = Change(NEW, lesson.kind, "", lesson.text, tags=tuple(lesson.tags))
    peers = [fact for fact in facts if fact.kind == lesson.kind]
    for fact in peers:
        if memory_file.sameness(fact.text) == memory_file.sameness(lesson.text):
            return new._replace(action=KNOWN, name=fact.id)
    for fact in peers:
        # Only a fuller form of the same fact replaces it: "Deploy to us-east" does not replace "to eu-west".
        said, fuller = gist(fact.text), gist(lesson.text)
        if not fact.by_hand and said <= fuller and (len(said) > 2 or is_alike(said, fuller)):
            return new._replace(action=UPDATE, name=fact.id, old_text=fact.text)
    return new


def _topic_change(project: Project, name: str, text: str) -> Change:
    old = decode(save.load(project, topic_path(project, name)))
    if not old:
        return Change(NEW, "topic", topic_name(name), text.strip())
    known = {memory_file.sameness(line) for line in old.split("\n")}
    lines = unix_newlines(text).strip().split("\n")
    # Code is kept whole, as its lines mean nothing one by one.
    lacking = [
        line for line in lines if "```" in text or not line.strip() or memory_file.sameness(line) not in known
    ]
    added = "\n".join(lacking).strip() if text.strip() not in old else ""
    return Change(UPDATE if added else KNOWN, "topic", topic_name(name), added)


def _listed(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def _lesson(item: Any) -> Lesson:
    match {"text": item} if isinstance(item, str) else item:
        case {"text": str(text), **rest} if rest.keys() <= {"kind", "tags"}:
            kind, tags = str(rest.get("kind", "convention")).replace("_", "-"), _listed(rest.get("tags"))
            if kind in BUCKETS and all(isinstance(tag, str) for tag in tags):
                return Lesson(kind, text, tags)
    raise HandoffError(
        f'each item of "learned" needs a text, and a kind out of: {", ".join(BUCKETS)}',
        f"such as {json.dumps(EXAMPLE['learned'])}",
    )


def _memories(value: Any) -> list[tuple[str, str]]:
    if isinstance(value, dict) and "content" not in value:
        value = [{"name": name, "content": text} for name, text in value.items()]
    pairs = []
    for item in _listed(value):
        match item:
            case {"name": str(name), "content": str(text), **rest} if not rest and text.strip():
                pairs.append((name, text))
            case _:
                raise HandoffError(
                    'each item of "memories" needs a name and content',
                    f"such as {json.dumps(EXAMPLE['memories'])}",
                )
    return pairs


_DRAFT = "wrap-up"


class Outcome(NamedTuple):
    handoff: Saved | None
    memories: list[Change]  # as saved, each fact with its id
    warnings: list[Finding]


def is_trivial(project: Project, now: Standing) -> bool:
    """Work that has reached a base needs no handoff for the gate, but it does for the next person."""
    unrecorded = 0 if now.pending else sum(now.since_handoff.values())
    return not now.needs_handoff and unrecorded <= project.settings.allowance


def propose(project: Project, answers: Answers, now: Standing) -> list[Change]:
    """The rules come first: nobody should approve text that would then be refused."""
    changes = memory_changes(project, answers)
    path = memory_file.facts_path(project)
    data = before = save.load(project, path)
    markdown = as_markdown(answers.content)
    findings = check_text(project, HANDOFF_FILE, markdown)
    findings = [finding._replace(path="", line=0) for finding in findings]
    for change in changes:
        if change.what == "topic":
            findings += check_text(project, topics.topic_path(project, change.name), change.text)
        elif change.action != KNOWN:
            data = memory_file.revised(data, change.what, change.text, change.tags, change.name)[0]
    if has_errors(findings := findings + check_text(project, path, decode(data), decode(before))):
        raise Refused(finding for finding in findings if finding.severity == "error")
    if answers.content:
        lines = "\n".join(filter(None, markdown.split("\n")))
        changes.append(Change(UPDATE if now.pending else NEW, "handoff", now.pending, lines))
    return changes


def apply(project: Project, answers: Answers, approved: Sequence[Change]) -> Outcome:
    """Memory first, so that the handoff can link to it."""
    memories, warnings = [], []
    with writers_lock(project.repo.state_dir):
        for change in approved:
            if change.action == KNOWN or change.what == "handoff":
                continue
            if change.what == "topic":
                old = save.load(project, topics.topic_path(project, change.name))
                text = memory_file.with_lines(old, [*[""] * bool(old), *change.text.split("\n")]).decode()
                warnings += topics.write_topic(project, change.name, text).warnings
            else:
                fact, _, found = memory_file.remember(
                    project, change.what, change.text, change.tags, change.name
                )
                change, warnings = change._replace(name=fact.id), warnings + found
            memories.append(change)
        if not any(change.what == "handoff" for change in approved):
            return Outcome(None, memories, warnings)
        content = combined(answers.content, {"memory_ids": [change.name for change in memories]})
        handoff = write_handoff(project, content)
    return Outcome(handoff, memories, [*warnings, *handoff.warnings])


@contextmanager
def kept_on_failure(project: Project, answers: Answers, source: str = "") -> Iterator[None]:
    """Whatever stops a wrap-up, its answers wait as a draft. `source` is the file they came from."""
    source = source if drafts.is_draft(project.repo, source) else ""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if not (any(answers.content.values()) or answers.learned or answers.memories):
            raise
        draft = drafts.keep(project.repo, _DRAFT, answers.as_json(), source)
        resume = f"handoff wrap-up --from {shlex.quote(draft)}"
        if isinstance(error, Refused):
            *first, last = error.findings
            raise Refused(
                [*first, last._replace(help=f"{last.help}; or correct the draft: {resume}")], draft
            ) from None
        failure = explain(error) if isinstance(error, HandoffError | OSError) else HandoffError("stopped")
        raise HandoffError(
            failure.message, f"{failure.help or 'to go on'}; your answers wait for: {resume}"
        ) from None
