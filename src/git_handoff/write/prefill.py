"""What a handoff starts from: what the commits already say, and the open items that the work touches."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from git_handoff.gate.status import work_to_note
from git_handoff.git.history import Commit
from git_handoff.index.threads import touched_items
from git_handoff.notes.message_lines import next_steps_in
from git_handoff.notes.model import KINDS, PARTS
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.render import item_lines
from git_handoff.project import Project
from git_handoff.report import mask
from git_handoff.text import counted, shorten
from git_handoff.write.given import Content, combined

MAX_SUBJECTS = 20
MAX_OPEN_ITEMS = 5

_NO_SUBJECT = ("fixup! ", "squash! ", "amend! ")
_HINT = "<!-- handoff: {} -->"
# What only the author knows comes before what the commits have said.
_QUESTIONS = {
    "summary": "Where do things stand? This becomes the commit's trailer.",
    "dead_ends": "What did you try that failed, and why? Git cannot tell.",
    "decisions": "What did you choose, and why?",
    "should_know": "What surprised you, and would surprise the next person?",
    "in_progress": "What is half done, and where did it stall?",
    "done": "What is finished?",
    "closed": "This work touches these open items. List the id of any that is over.",
    "next_steps": "What should the next person do first?",
}


class OpenItem(NamedTuple):
    id: str
    kind: str
    text: str

    def __str__(self) -> str:
        return f"[{self.id}] {self.kind}: {shorten(self.text, 100)}"


class Start(NamedTuple):
    said: Content  # what the commits since the last note say, which a squash would lose
    open_items: list[OpenItem]  # those about the files of these commits and of the uncommitted work


def starting_point(project: Project, work: Mapping[str, int], *, is_alone: bool = False) -> Start:
    """`work` is what is not committed, and a handoff that `is_alone` will be committed without it."""
    commits, committed = work_to_note(project)
    commits = [
        commit for commit in commits if not (commit.is_merge or commit.subject.startswith(_NO_SUBJECT))
    ]
    is_up_to_date = is_alone or sum(work.values()) <= project.settings.allowance
    paths = [*work, *committed]
    entries = touched_items(project, paths)[:MAX_OPEN_ITEMS] if paths else []
    items = [OpenItem(entry.id, KINDS[entry.part], entry.text) for entry in entries]
    return Start(_said_by(commits, is_up_to_date=is_up_to_date) if commits else {}, items)


def left_to_say(said: Content, given: Collection[str]) -> Content:
    """What the commits say of the parts that were not `given`."""
    left = {part: items for part, items in said.items() if part not in given}
    if "done" in given:
        left.pop("summary", None)  # the author's own words make the better trailer
    if left.get("done") == left.get("summary"):
        left.pop("done", None)
    return left


def _said_by(commits: Sequence[Commit], *, is_up_to_date: bool) -> Content:
    """Once more work has followed, the last commit no longer says where things stand or what comes next."""
    recent = commits[-MAX_SUBJECTS:]
    steps = [next_steps_in(mask(commit.message)) for commit in recent]
    said: Content = {"done": []}
    if is_up_to_date:
        # A commit with no line may have been too small to need one.
        newest = max((index for index, own in enumerate(steps) if own), default=-1)
        others = f", and {counted(len(commits) - 1, 'other commit')}" if len(commits) > 1 else ""
        said["summary"] = [mask(recent[newest].subject) + others]
        said["next_steps"], steps[newest] = steps[newest], []
    for commit, own in zip(recent, steps, strict=True):
        planned = "; ".join(step for step in own if step.lower() != "none")
        if planned:
            said["done"].append(f"{mask(commit.subject)} (next was: {planned})")
        elif not says_nothing(commit.subject):
            said["done"].append(mask(commit.subject))
    if len(commits) > len(recent):
        said["done"].append(f"Before these came {counted(len(commits) - len(recent), 'more commit')}")
    return combined(said)


def open_item_lines(items: Sequence[OpenItem], how: str = "handoff write --close ID") -> list[str]:
    if not items:
        return []
    return [f"This work touches these open items. To close one: {how}", *(f"  {item}" for item in items)]


def editor_draft(start: Start) -> str:
    said, items = start
    lines = [_HINT.format("These comments and empty sections are left out.")]
    for part, question in _QUESTIONS.items():
        if part == "closed" and not items:
            continue
        lines += ["", f"## {PARTS[part]}", _HINT.format(question)]
        if part == "closed":
            lines += [_HINT.format(str(item).replace("-->", "->")) for item in items]
        lines += [line for text in said.get(part, ()) for line in item_lines(part, text)] or [""]
    return "\n".join(lines) + "\n"


def without_hints(text: str) -> str:
    return re.sub(_HINT.format(".*?") + r"\n?", "", text)
