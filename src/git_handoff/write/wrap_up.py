"""Checking and saving what a wrap-up proposes."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.findings import Finding
from git_handoff.gate.content import check_text
from git_handoff.gate.status import Status
from git_handoff.notes.facts import BUCKETS
from git_handoff.notes.markdown import read_items
from git_handoff.notes.model import BULLET, KINDS, PARAGRAPH, Item
from git_handoff.notes.words import identity
from git_handoff.places import HANDOFF_FILE
from git_handoff.project import Project
from git_handoff.text import decode, unix_newlines
from git_handoff.write import memory_file, save, topics
from git_handoff.write.given import (
    Content,
    as_list,
    as_markdown,
    combined,
    content_from_json,
    parse_json,
    split_json,
)
from git_handoff.write.handoff import Saved, write_handoff
from git_handoff.write.memory_file import Facts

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
        """Empty while there is no answer."""
        if not any(self):
            return ""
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


class Outcome(NamedTuple):
    handoff: Saved | None
    memories: list[Change]  # as saved, each fact with its id
    warnings: list[Finding]
    notices: list[str]


def read_answers(text: str) -> Answers:
    data = parse_json(split_json(text)[0] or text)
    if not isinstance(data, dict):
        raise HandoffError("the answers must be a JSON object", f"such as {json.dumps(EXAMPLE)}")
    learned = [_lesson(item) for key in ("learned", "facts") for item in as_list(data.pop(key, None))]
    memories = [pair for key in ("memories", "topics") for pair in _memories(data.pop(key, None))]
    return Answers(content_from_json(data), learned, memories)


def is_trivial(project: Project, now: Status) -> bool:
    """The gate asks no note for work that has reached a base, but the next person may need one."""
    unrecorded = 0 if now.pending else sum(now.since_note.values())
    return not now.needs_handoff and unrecorded <= project.settings.allowance


def propose(project: Project, answers: Answers, now: Status) -> list[Change]:
    """The rules come first: nobody should approve text that would then be refused."""
    markdown = as_markdown(answers.content)
    findings = [finding._replace(path="", line=0) for finding in check_text(project, HANDOFF_FILE, markdown)]
    facts, changes = Facts(project), []
    known = [fact for _, fact in facts.all()]
    replaceable = [fact for data in facts.files.values() for fact in memory_file.our_facts(data)]
    for lesson in answers.learned:
        change = _fact_change(known, replaceable, lesson)
        changes.append(change)
        if change.action != KNOWN:
            facts.add(change.what, change.text, change.tags, change.name)
            replaceable = [fact for fact in replaceable if fact.id != change.name]
    for name, text in answers.memories:
        changes.append(_topic_change(project, name, text))
        findings += check_text(project, topics.topic_path(project, name), changes[-1].text)
    save.require_clean(findings + save.check(project, facts.changed()))
    if answers.content:
        lines = "\n".join(filter(None, markdown.split("\n")))
        changes.append(Change(UPDATE if now.pending else NEW, "handoff", now.pending, lines))
    return changes


def apply(project: Project, answers: Answers, approved: Sequence[Change]) -> Outcome:
    """Memory first, so that the handoff can link to it."""
    memories = []
    with memory_file.editing(project) as facts:
        for change in approved:
            if change.what in BUCKETS:
                fact, _ = facts.add(change.what, change.text, change.tags, change.name)
                memories.append(change._replace(name=fact.id))
        warnings, notices = facts.save()
        for change in approved:
            if change.what == "topic":
                old = save.load(project, topics.topic_path(project, change.name))
                lines = f"\n{change.text}" if old else change.text
                text = memory_file.with_lines(old, lines.split("\n")).decode()
                changed = topics.write_topic(project, change.name, text)
                warnings, notices = warnings + changed.warnings, notices + changed.notices
                memories.append(change)
        if not any(change.what == "handoff" for change in approved):
            return Outcome(None, memories, warnings, notices)
        content = combined(answers.content, {"memory_ids": [change.name for change in memories]})
        handoff = write_handoff(project, content, from_commits=False)
    return Outcome(handoff, memories, [*warnings, *handoff.warnings], [*notices, *handoff.notices])


def _fact_change(known: list[Item], replaceable: list[Item], lesson: Lesson) -> Change:
    new = Change(NEW, lesson.kind, "", lesson.text, tags=tuple(lesson.tags))
    for fact in known:
        if memory_file.is_same(fact, lesson.kind, lesson.text):
            return new._replace(action=KNOWN, name=fact.id)
    for fact in replaceable:
        # Only a fuller form, which has every word of a fact, takes its place.
        if KINDS[fact.part] == lesson.kind and identity(lesson.text).startswith(identity(fact.text) + " "):
            return new._replace(action=UPDATE, name=fact.id, old_text=fact.text)
    return new


def _topic_change(project: Project, name: str, text: str) -> Change:
    old = decode(save.load(project, topics.topic_path(project, name)))
    name, text = topics.topic_name(name), unix_newlines(text).strip()
    if not old:
        return Change(NEW, "topic", name, text)
    if f"\n{text}\n" in f"\n{old}\n":
        return Change(KNOWN, "topic", name, "")
    lines = text.split("\n")
    # The lines of code, of a table or under a heading or lead-in mean nothing one by one.
    items = read_items(lines)
    if all(
        item.kind in (BULLET, PARAGRAPH) and not item.depth and ":\n" not in item.text + "\n"
        for item in items
    ):
        known = set(map(identity, old.split("\n")))
        text = "\n".join(line for line in lines if not line.strip() or identity(line) not in known).strip()
    return Change(UPDATE if text else KNOWN, "topic", name, text)


def _lesson(item: Any) -> Lesson:
    match {"text": item} if isinstance(item, str) else item:
        case {"text": str(text), **rest} if rest.keys() <= {"kind", "tags"}:
            kind, tags = str(rest.get("kind", "convention")).replace("_", "-"), as_list(rest.get("tags"))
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
    for item in as_list(value):
        match item:
            case {"name": str(name), "content": str(text), **rest} if not rest and text.strip():
                pairs.append((name, text))
            case _:
                raise HandoffError(
                    'each item of "memories" needs a name and content',
                    f"such as {json.dumps(EXAMPLE['memories'])}",
                )
    return pairs
