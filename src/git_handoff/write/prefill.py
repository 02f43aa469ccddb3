"""What a handoff starts from: what the commits already say, and the open items that the work touches."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from git_handoff.git.history import Commit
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


def said_by_commits(commits: Sequence[Commit], *, has_more_work: bool) -> Content:
    """Their subjects and `Next:` lines, which a squash would lose.

    Only the last line still says what comes next, and only while no uncommitted work has followed it.
    """
    told = [commit for commit in commits if not (commit.is_merge or commit.subject.startswith(_NO_SUBJECT))]
    steps = {commit.id: next_steps_in(mask(commit.message)) for commit in told[-MAX_SUBJECTS:]}
    with_line = [identifier for identifier in steps if steps[identifier]]
    next_steps = steps.pop(with_line[-1]) if with_line and not has_more_work else []
    done = []
    for commit in told[-MAX_SUBJECTS:]:
        planned = "; ".join(step for step in steps.get(commit.id, ()) if step.lower() != "none")
        if planned:
            done.append(f"{mask(commit.subject)} (next was: {planned})")
        elif not says_nothing(commit.subject):
            done.append(mask(commit.subject))
    if len(told) > MAX_SUBJECTS:
        done.append(f"Before these came {counted(len(told) - MAX_SUBJECTS, 'more commit')}")
    return combined({"done": done, "next_steps": next_steps})


def summary_of(commits: Sequence[Commit]) -> str:
    """For a note that nobody gave any text: the last subject, and how much came before it."""
    subjects = [commit.subject for commit in commits if not commit.subject.startswith(_NO_SUBJECT)]
    if len(subjects) > 1:
        return f"{mask(subjects[-1])}, after {counted(len(subjects) - 1, 'other commit')}"
    return mask("".join(subjects))


def open_items(project: Project, commits: Sequence[Commit], work: Collection[str]) -> list[OpenItem]:
    """The open items about the files of these commits and of the uncommitted work."""
    paths = list(dict.fromkeys([*work, *(change.path for commit in commits for change in commit.changes)]))
    if not paths:
        return []
    from git_handoff.index.threads import touched_items  # loads the database

    entries = touched_items(project, paths)
    return [OpenItem(entry.id, KINDS[entry.part], entry.text) for entry in entries[:MAX_OPEN_ITEMS]]


def open_item_lines(items: Sequence[OpenItem], how: str = "handoff write --close ID") -> list[str]:
    if not items:
        return []
    return [f"This work touches these open items. To close one: {how}", *(f"  {item}" for item in items)]


def editor_draft(said: Content, items: Sequence[OpenItem]) -> str:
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
