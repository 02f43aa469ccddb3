"""What goes in the brief, and in which order.

1. Where this stands: the current handoff as its author wrote it, and the commits since.
2. Next: from the newest note or `Next:` line alone.
3. Keep in mind: what earlier handoffs and the facts know, the most relevant first, then the newest.
4. Open threads, chosen in the same way.
5. Other branches, and the state of git.

Each line has a `Priority`, which decides what goes when there is no room. No item is ever cut short.
"""

import re
import sys
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from itertools import islice
from typing import Any, NamedTuple

from git_handoff import report
from git_handoff.errors import HandoffError
from git_handoff.gate.status import Status, current_status
from git_handoff.git.changes import surveying_working_copy
from git_handoff.git.history import excluding
from git_handoff.git.refs import (
    BRANCHES,
    REMOTES,
    Ref,
    branches_that_add,
    current_branch,
    full_name,
    unmerged_branches,
)
from git_handoff.index.current import age, find_current, is_squashed, recent_commits
from git_handoff.index.database import Index, open_index
from git_handoff.index.entries import FACTS, Entry, is_warning
from git_handoff.index.excerpt import Excerpt
from git_handoff.index.fitting import MAX_CHARS, MAX_LINES, Line, Page, Point, Priority, fit, joined, key_of
from git_handoff.index.store import Note
from git_handoff.index.threads import EarlierItems
from git_handoff.index.why import notes_touching
from git_handoff.notes.headings import letters
from git_handoff.notes.markup import plain
from git_handoff.notes.message_lines import NO_NEXT_STEP, next_steps_in
from git_handoff.notes.model import KNOWLEDGE_PARTS, THREAD_PARTS
from git_handoff.notes.placeholders import is_chore
from git_handoff.project import Project
from git_handoff.text import counted, shorten

SHORT_CHARS = 1500

# The lists of the JSON form, with what the last line calls one item of each.
_NOUNS = {
    "summary": "",
    "done": "finished item",
    "more": "",
    "next_steps": "next step",
    "threads": "open thread",
    "dead_ends": "dead end",
    "decisions": "decision",
    "conventions": "convention",
    "should_know": "gotcha",
    "revisit": "revisit trigger",
    "memories": "",
    "commits": "commit",
    "merged": "",
    "topics": "",
    "git": "",
    "skipped": "damaged file",
}
_MOST_THREADS, _LEAST_THREADS, _MOST_OF_A_KIND = 10, 2, 30
_MOST_COMMITS, _FIRST_COMMITS, _MOST_OTHERS, _MOST_BRANCHES = 5, 2, 3, 3
_RECENT_BRANCHES = 50
_WHOLE_SHARE = 0.8  # a handoff that needs no more of the characters than this is shown whole
_LAST_LINES = 2  # kept free for saying what was left out
_LIST_CHARS, _TOPIC_CHARS, _TITLE_CHARS = 220, 600, 160
# A title such as "Handoff - shop" tells nothing more.
_PLAIN_TITLE = r"(?i)^[\W\d]*(session )?hand-?o(ff|ver)\b(\s+-\s+\S+$)?"
# Warnings cost the most to miss, so their turn comes twice as often as that of most lists.
_TURNS_APART = {"warnings": 1, "dead_ends": 1, FACTS: 1, "revisit": 6, "background": 6}


class Brief(NamedTuple):
    text: str
    data: dict[str, Any]  # the same, for JSON


def brief(
    project: Project,
    max_chars: int = MAX_CHARS,
    *,
    whole: bool = False,
    path: str = "",
    about: str = "",
    branch: str = "",
    counts_lines: bool = False,
) -> Brief:
    """`path` is a file or folder from the root, `about` the task at hand, and `branch` another tip than HEAD.

    With `whole`, nothing is left out. `counts_lines` adds `since_handoff` to the data, which reads history.
    """
    repo = project.repo
    commit = repo.resolve(branch) if branch else ""
    if branch and not commit:
        raise HandoffError("no branch or commit has that name", "list the branches: handoff board")
    with ExitStack() as stack:
        if not branch:
            stack.enter_context(surveying_working_copy(repo))
        index = stack.enter_context(open_index(project, recent=not whole, commit=commit))
        if path and index.unread and not notes_touching(index, path):
            index = stack.enter_context(open_index(project, commit=commit))  # a quiet package's may be old
        writer = _Writer(index, None if whole else max_chars, path, about, branch)
        writer.where_this_stands()
        writer.next_steps()
        writer.keep_in_mind()
        writer.open_threads()
        writer.topics()
        writer.git()
        text, data = writer.finish()
        if counts_lines:
            data["since_handoff"] = writer.since_handoff()
        return Brief(text, data)


def short_brief(project: Project, path: str = "") -> str:
    """For a subagent, which has a task of its own: the summary and what to keep in mind. May be empty."""
    with open_index(project, recent=True) as index:
        writer = _Writer(index, SHORT_CHARS, path)
        if writer.current.note and writer.current.note.summary:
            writer.page.start("Where this stands")
            writer.page.say(shorten(writer.current.note.summary, SHORT_CHARS // 4))
        writer.keep_in_mind()
        return writer.finish().text


class _Writer:
    """Puts the sections on a page, and then fits it. With no `max_chars`, everything is shown."""

    def __init__(
        self, index: Index, max_chars: int | None, path: str, about: str = "", tip: str = ""
    ) -> None:
        self.index, self.repo, self.max_chars, self.path = index, index.project.repo, max_chars, path
        self.page = Page()
        self.not_listed = Counter[str]()  # the items that did not even get onto the page, by their list
        self.steps_from: Excerpt | None = None  # the handoff whose next steps are the newest

        ref = full_name(self.repo, tip) if tip else BRANCHES + current_branch(self.repo)
        self.branch = self._masked(ref.removeprefix(BRANCHES).removeprefix(REMOTES))
        self.current = find_current(index, index.tip, ref, path)
        self.status: Status | None = None
        if not tip:
            with suppress(HandoffError):  # a partial clone may lack the blobs to count lines in
                self.status = current_status(index.project)

        touched = [*(self.status.uncommitted if self.status else ()), *self.current.touched]
        relevant = index.open_matching(about) if about else []
        relevant += index.open_about([path]) if path else []
        relevant += index.open_about(touched) if touched else []
        self.earlier = EarlierItems(index, relevant, self.current.note)
        self.open_ids = {entry.id for entry in self.earlier.entries}
        self.unsaid = self.earlier.entries  # the open items that are not on the page yet

    def where_this_stands(self) -> None:
        note = self.current.note
        self.page.start("Where this stands")
        if not note and self.index.problems():
            self.page.say("No handoff could be read.")
            return
        if not note:
            self.page.say('There is no handoff yet. Write one: handoff write --summary "..." --next "..."')
            return
        if self.path and not self.current.is_about_path:
            self.page.say(f"No handoff is about {self._masked(self.path)}, so this is the newest of all.")
        self.page.say(_source(note))
        excerpt = Excerpt(self.index, note, self.open_ids)
        # A line in the note's own commit is no newer than the note.
        if not self.current.line or self.current.line.id == note.commit:
            self.steps_from = excerpt
            if not excerpt.names_steps:
                beside = (Excerpt(self.index, other, self.open_ids) for other in self.current.beside)
                self.steps_from = next((other for other in beside if other.names_steps), excerpt)
        if self.current.is_merged:
            excerpt.drop_chores()
        is_whole = not self.max_chars or excerpt.size() <= self.max_chars * _WHOLE_SHARE
        left = excerpt.add_rest(self.page, is_whole=is_whole, gives_steps=self.steps_from is excerpt)
        self.unsaid = [entry for entry in self.unsaid if entry.note != note.key or entry.line in left]
        self._commits_since()
        self._other_handoffs()

    def _commits_since(self) -> None:
        commits = self.current.since
        if not commits:
            return
        at_least = "at least " if self.current.has_more_commits else ""
        heading = self.page.say(f"### Since then: {at_least}{counted(len(commits), 'commit')}")
        shown = commits[: self._limit(_MOST_COMMITS)]
        self.not_listed["commits"] += len(commits) - len(shown)
        for turn, commit in enumerate(shown):
            priority = Priority.STATE if turn < _FIRST_COMMITS else Priority.EARLIER
            self.page.bullet(Point(self._masked(commit.subject)), "commits", priority, turn, heading)

    def _other_handoffs(self) -> None:
        heading = self.page.add(Line("### Other recent handoffs"))
        others = [note for note in self.current.others if note.summary]
        for turn, note in enumerate(others[: self._limit(_MOST_OTHERS)]):
            remarks = tuple(filter(None, (note.branch, note.date[:10])))
            point = Point(note.summary, "", note.path, note.line, remarks)
            self.page.bullet(point, "merged", Priority.FINISHED, turn, heading)

    def next_steps(self) -> None:
        self.page.start("Next")
        has_steps = [self._steps_of_line(), self._steps_of_note()]
        if not any(has_steps) and (self.current.note or self.current.line):
            self.page.say("The newest handoff leaves no next step.")

    def _steps_of_line(self) -> bool:
        commit = self.current.line
        if not commit:
            return False
        steps = [step for step in next_steps_in(self._masked(commit.message)) if step != NO_NEXT_STEP]
        if self.current.is_line_merged or self.current.is_line_on_base:
            steps = [step for step in steps if not is_chore(step)]
        source = "left by merged commit" if self.current.is_line_merged else "commit"
        for turn, step in enumerate(steps):
            point = Point(step, remarks=(f"{source} {commit.id[:7]}, {age(commit.time)}",))
            self.page.bullet(point, "next_steps", Priority.FIRST_STEPS, turn)
        return bool(steps)

    def _steps_of_note(self) -> bool:
        excerpt = self.steps_from
        if not excerpt:
            return False
        steps, sources = excerpt.steps, []
        if self.current.is_merged:
            steps = [group for group in steps if not is_chore(plain(group[0].text))]
            sources.append(f"left by the merged branch {excerpt.note.branch}")
        if excerpt.note in self.current.beside:
            sources.append(f"from {excerpt.note.path}")
        if not excerpt.names_steps:
            sources.append("no next step is named, and this comes nearest")
        if not any(group[0].line in excerpt.step_lines for group in steps):
            return False
        if sources:
            sentence = "; ".join(sources)
            self.page.say(f"{sentence[0].upper()}{sentence[1:]}:")
        excerpt.add_steps(self.page, steps, sources)
        return True

    def keep_in_mind(self) -> None:
        self.page.start("Keep in mind")
        self._linked_memories()
        by_list = defaultdict(list)
        for entry in self.unsaid:
            if entry.part in KNOWLEDGE_PARTS:
                by_list[_list_of(entry)].append(entry)
        # The lists take turns, so that many decisions cannot crowd out the dead ends or the facts.
        lines: dict[Entry, Line] = {}
        for name, entries in by_list.items():
            lines |= self.earlier.lines(entries, self._limit(_MOST_OF_A_KIND), _TURNS_APART.get(name, 2))
        self._add_earlier(KNOWLEDGE_PARTS, lines)

    def open_threads(self) -> None:
        shown = sum(1 for line in self.page.lines if line.key == "threads")
        most = self._limit(max(_MOST_THREADS - shown, _LEAST_THREADS))
        self.page.start("Open threads")
        threads = [entry for entry in self.unsaid if entry.part in THREAD_PARTS]
        self._add_earlier(THREAD_PARTS, self.earlier.lines(threads, most, 1))

    def _add_earlier(self, parts: tuple[str, ...], lines: dict[Entry, Line]) -> None:
        for entry in self.unsaid:
            if entry in lines:
                self.page.add(lines[entry])
            elif entry.part in parts:
                self.not_listed[key_of(entry.part)] += 1

    def _linked_memories(self) -> None:
        """The facts and topics that the current handoff names under Memory IDs."""
        links = [entry for entry in self.earlier.current if entry.part == "memory_ids"]
        for name in dict.fromkeys(name for link in links for name in _names_in(link.text)):
            found = self.index.find(name.lower())
            topic = None if found else self.index.topic(name)
            if found:
                point = Point(found[0].as_written, found[0].id, found[0].path, found[0].line)
                self.unsaid = [entry for entry in self.unsaid if entry.id != point.id]
            elif topic:
                text = " ".join(entry.text for entry in topic)
                if self.max_chars and len(text) > _TOPIC_CHARS:
                    text = f"see handoff memory show {name}"
                point = Point(f"{name}: {text}", "", topic[0].path, 1)
            else:
                point = Point(name, remarks=("no such memory",))
            self.page.bullet(point, "memories", Priority.STATE)

    def topics(self) -> None:
        names = self.index.topic_names()
        text = f"{', '.join(names)}. Read one: handoff memory show NAME"
        if self.max_chars and len(text) > _LIST_CHARS:
            text = f"There are {len(names):,}. Find one: handoff search TEXT"
        if names:
            self.page.start("Topic memories")
            self.page.say(text, "topics", Priority.STATE)

    def git(self) -> None:
        self.page.start("Git")
        self.page.say(self._git_state(), "git")
        if self.status and self.status.needs_handoff and self.current.note:
            lines = counted(sum(self.status.uncovered.values()), "line")
            self.page.say(f"No handoff covers {lines} of work. See: handoff status", "git", Priority.STATE)
        names = self._other_branches()
        if names:
            more = " and more" if len(names) > _MOST_BRANCHES else ""
            text = f"Other branches with handoffs: {', '.join(names[:_MOST_BRANCHES])}{more}."
            self.page.say(f"{text} See: handoff board", "git", Priority.STATE)
        for problem in self.index.problems():
            self.page.say(f"Skipped as damaged: {': '.join(problem)}", "skipped", Priority.STATE)

    def _git_state(self) -> str:
        if self.index.commit:
            return f"This is the brief of {self.branch or self.index.tip[:7]}, as it was committed."
        place = f"On {shorten(self.branch, 80)}" if self.branch else "On a detached HEAD"
        if not self.status:
            return f"{place}."
        if self.status.operation:
            return f"{place}, in the middle of a {self.status.operation}."
        work = self.status.uncommitted
        if work:
            amount = f"{counted(sum(work.values()), 'line')} in {counted(len(work), 'file')}"
            return f"{place}, with {amount} uncommitted."
        return f"{place}, with no uncommitted work."

    def _other_branches(self) -> list[str]:
        """Of the branches that changed lately, those with a note or a line that this one lacks."""
        known = [self.index.tip, *self.current.bases]
        branches = unmerged_branches(self.repo, [])[:_RECENT_BRANCHES] if self.index.tip else []
        branches = [branch for branch in branches if branch.id not in known]
        if not branches:
            return []
        pathspecs = self.index.project.places.handoff_pathspecs()

        def is_merged(branch: Ref) -> bool:
            own = recent_commits(self.index, [branch.id, *excluding(known)])
            return is_squashed(self.index.project, own, known)

        def with_handoffs() -> list[str]:
            found = branches_that_add(self.repo, branches, known, "--", *pathspecs)
            found |= branches_that_add(self.repo, branches, known, "-i", "-E", "--grep=^next( steps?)?:")
            listed = (branch for branch in branches if branch.name in found and not is_merged(branch))
            return [self._masked(branch.short_name) for branch in islice(listed, _MOST_BRANCHES + 1)]

        return self.index.remember("branches", (branches, known, pathspecs), with_handoffs)

    def finish(self) -> Brief:
        lines = self.page.lines
        left_out = self.not_listed + Counter(line.key for line in lines if line.key)
        max_lines = max_chars = sys.maxsize
        if self.max_chars:
            max_lines, max_chars = MAX_LINES - _LAST_LINES, self.max_chars - len(self._last_line(left_out))
        shown = [lines[place] for place in fit(lines, max_lines, max_chars)]
        left_out -= Counter(line.key for line in shown)
        return Brief(joined(shown, max_lines) + self._last_line(left_out), self._data(shown, left_out))

    def _data(self, shown: list[Line], left_out: Counter[str]) -> dict[str, Any]:
        note = self.current.note
        fields = ("path", "date", "branch", "commit", "summary")
        lists: dict[str, list[dict[str, Any]]] = {key: [] for key in _NOUNS}
        for line in shown:
            if line.key and line.point:
                lists[line.key].append(line.point._asdict())
        return {
            "branch": self.branch or None,
            "latest": {field: getattr(note, field) for field in fields} if note else None,
            **lists,
            "needs_handoff": bool(self.status and self.status.needs_handoff),
            "left_out": dict(left_out + Counter(handoffs=self.index.unread)),
        }

    def since_handoff(self) -> dict[str, int]:
        if self.status:
            with suppress(HandoffError):
                return {"commits": len(self.status.commits), "lines": sum(self.status.since_note.values())}
        return {"commits": len(self.current.since), "lines": 0}

    def _last_line(self, left_out: Counter[str]) -> str:
        by_noun = Counter[str]()
        for key, noun in _NOUNS.items():
            by_noun[noun or "other item"] += left_out[key]
        by_noun["older handoff"] = self.index.unread
        counts = ", ".join(counted(number, noun) for noun, number in by_noun.items() if number)
        if not counts:
            return ""
        return f"\n\nLeft out: {shorten(counts, _LIST_CHARS)}. See all: handoff resume --all"

    def _limit(self, most: int) -> int | None:
        return most if self.max_chars else None

    def _masked(self, text: str) -> str:
        return report.mask(text, self.repo)


def _source(note: Note) -> str:
    details = [note.date, note.author and f"by {note.author}", note.branch and f"on {note.branch}"]
    if note.time:
        details.append(f"committed {age(note.time)}")
    elif not note.commit:
        details.append("not committed yet")
    place = f"{note.path}:{note.line}" if note.line > 1 else note.path
    has_subject = len(re.sub(_PLAIN_TITLE, "", note.title).strip(" :,-—").split()) > 2
    title = shorten(note.title, _TITLE_CHARS) if has_subject else ""
    return f"From {place} ({', '.join(filter(None, details))}): {title}".rstrip()


def _list_of(entry: Entry) -> str:
    if entry.kind == FACTS:
        return FACTS
    if is_warning(entry.text):
        return "warnings"
    return "background" if letters(entry.heading) in ("context", "notes", "key findings") else entry.part


def _names_in(text: str) -> list[str]:
    """A list of ids, or one id and words about it."""
    names = [name.removesuffix(".md") for name in re.findall(r"[\w./-]*\w", text.replace("mem:", ""))]
    return names if len(names) == text.count(",") + 1 else names[:1]
