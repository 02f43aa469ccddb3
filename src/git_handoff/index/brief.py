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
from datetime import date
from typing import Any, NamedTuple

from git_handoff import report
from git_handoff.errors import HandoffError
from git_handoff.gate.status import Status, current_status
from git_handoff.git.branches import branches_that_add, unmerged_branches
from git_handoff.git.changes import surveying_working_copy
from git_handoff.git.refs import BRANCHES, REMOTES, current_branch, full_name
from git_handoff.index.current import MOST_COMMITS, age, find_current
from git_handoff.index.database import Index, open_index
from git_handoff.index.entries import FACTS, Entry, is_warning
from git_handoff.index.excerpt import Excerpt, key_of, path_remarks
from git_handoff.index.fitting import (
    MAX_CHARS,
    MAX_LINES,
    Line,
    Page,
    Point,
    Priority,
    fit,
    item_line,
    joined,
)
from git_handoff.index.threads import alike_groups, seems_finished, times_said, without_old_wordings
from git_handoff.index.why import notes_touching
from git_handoff.notes.headings import letters
from git_handoff.notes.markup import plain
from git_handoff.notes.message_lines import NO_NEXT_STEP, next_steps_in
from git_handoff.notes.model import KINDS, KNOWLEDGE_PARTS, THREAD_PARTS
from git_handoff.notes.placeholders import is_chore
from git_handoff.places import is_note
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
_MOST_THREADS, _MOST_CANDIDATES, _MOST_COMMITS_SHOWN, _MOST_OTHERS, _MOST_NAMES = 10, 30, 5, 3, 3
_MOST_RELEVANT, _FIRST_TURNS, _LONG_ITEM_CHARS, _HEADING_CHARS = 4, 2, 600, 50
_CHARS_PER_TURN, _MOST_MONTHS, _STALE_MONTHS = 300, 6, 3
_WHOLE_SHARE = 0.8  # a handoff that needs no more of the characters than this is shown whole
_LAST_LINES = 2  # kept free for saying what was left out
_LIST_CHARS = 220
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
) -> Brief:
    """`path` is a file or folder from the root, `about` the task at hand, and `branch` another tip than HEAD.

    With `whole`, nothing is left out.
    """
    repo = project.repo
    commit = repo.resolve(branch) if branch else ""
    if branch and not commit:
        raise HandoffError(
            "no branch or commit has that name", "list the branches with handoffs: handoff board"
        )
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
        return writer.finish()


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
    def __init__(
        self, index: Index, max_chars: int | None, path: str, about: str = "", other: str = ""
    ) -> None:
        self.index, self.max_chars, self.path = index, max_chars, path
        self.repo = repo = index.project.repo
        self.page = Page()
        self.not_listed = Counter[str]()  # the items that did not even get onto the page, by their list

        self.tip = repo.resolve(other) if other else repo.head
        ref = full_name(repo, other) if other else BRANCHES + current_branch(repo)
        self.branch = self._masked(ref.removeprefix(BRANCHES).removeprefix(REMOTES))
        self.current = find_current(index, self.tip, ref, path)
        self.status: Status | None = None
        self.is_other = bool(other)
        if not other:
            with suppress(HandoffError):  # a partial clone may lack the blobs to count lines in
                self.status = current_status(index.project)

        touched = [*(self.status.uncommitted if self.status else ()), *self.current.touched]
        relevant = index.open_matching(about) if about else []
        relevant += index.open_about([path]) if path else []
        relevant += index.open_about(touched) if touched else []
        self.relevant: dict[tuple[str, int], int] = {}  # each one's place, by its note and line
        for entry in relevant:
            self.relevant.setdefault((entry.note, entry.line), len(self.relevant))
        # Both lists are in order already, so this puts the most relevant first, and then the newest.
        self.open = list(
            {(entry.note, entry.line): entry for entry in (*relevant, *index.open_entries())}.values()
        )
        self.open_ids = {entry.id for entry in self.open}
        self.excerpt: Excerpt | None = None

    def where_this_stands(self) -> None:
        page, note = self.page, self.current.note
        page.start("Where this stands")
        if note:
            if self.path and not self.current.is_about_path:
                page.say(f"No handoff is about {self._masked(self.path)}, so this is the newest of all.")
            page.say(self._source())
            self.excerpt = Excerpt(self.index, note, self.open_ids)
            is_whole = not self.max_chars or self.excerpt.size() <= self.max_chars * _WHOLE_SHARE
            left = self.excerpt.add_rest(page, is_whole=is_whole)
            self.open = [entry for entry in self.open if entry.note != note.key or entry.line in left]
            self._commits_since()
            self._other_handoffs()
        else:
            page.say('There is no handoff yet. Write one: handoff write --summary "..." --next "..."')

    def _source(self) -> str:
        note = self.current.note
        assert note
        details = [note.date, note.author and f"by {note.author}", note.branch and f"on {note.branch}"]
        details.append(f"committed {age(note.time)}" if note.commit else "not committed yet")
        place = f"{note.path}:{note.line}" if note.line > 1 else note.path
        source = f"From {place} ({', '.join(filter(None, details))})"
        # "Handoff - shop" and the like tell the reader nothing more.
        title = re.sub(r"(?i)^[\W\d]*(session )?hand-?o(ff|ver)\b(\s+-\s+\S+$)?", "", note.title).strip(
            " :,-—"
        )
        return f"{source}: {shorten(note.title, 160)}" if len(title.split()) > 2 else f"{source}:"

    def _commits_since(self) -> None:
        commits = [commit for commit in self.current.since if not commit.is_merge]
        if not commits:
            return
        at_least = "at least " if len(self.current.since) >= MOST_COMMITS - 1 else ""
        title = f"### Since then: {at_least}{counted(len(commits), 'commit')}"
        heading = self.page.add(Line(title, point=Point(title)))
        shown = commits[: _MOST_COMMITS_SHOWN if self.max_chars else None]
        self.not_listed["commits"] += len(commits) - len(shown)
        for turn, commit in enumerate(shown):
            point = Point(self._masked(commit.subject))
            self.page.add(
                Line(
                    item_line(point),
                    Priority.STATE if turn < 2 else Priority.EARLIER,
                    turn,
                    "commits",
                    point,
                    (heading,),
                )
            )

    def _other_handoffs(self) -> None:
        heading = self.page.add(Line("### Other recent handoffs"))
        others = [note for note in self.current.others if note.summary]
        for turn, note in enumerate(others[: _MOST_OTHERS if self.max_chars else None]):
            point = Point(
                note.summary, "", note.path, note.line, tuple(filter(None, (note.branch, note.date[:10])))
            )
            self.page.add(Line(item_line(point), Priority.FINISHED, turn, "merged", point, (heading,)))

    def next_steps(self) -> None:
        current = self.current
        if not current.note and not current.line:
            return
        self.page.start("Next")
        has_steps = self._steps_of_line()
        # A line in the note's own commit is no newer than the note.
        if not current.line or (current.note and current.line.id == current.note.commit):
            has_steps = self._steps_of_note() or has_steps
        if not has_steps:
            self.page.say("The newest handoff leaves no next step.")

    def _steps_of_line(self) -> bool:
        commit = self.current.line
        if not commit:
            return False
        steps = [step for step in next_steps_in(self._masked(commit.message)) if step != NO_NEXT_STEP]
        steps = [step for step in steps if not (self.current.is_line_merged and is_chore(step))]
        source = "left by merged commit" if self.current.is_line_merged else "commit"
        for turn, step in enumerate(steps):
            point = Point(step, remarks=(f"{source} {commit.id[:7]}, {age(commit.time)}",))
            self.page.add(Line(item_line(point), Priority.FIRST_STEPS, turn, "next_steps", point))
        return bool(steps)

    def _steps_of_note(self) -> bool:
        excerpt = self.excerpt
        if not excerpt:
            return False
        if not excerpt.names_steps:
            beside = (Excerpt(self.index, note, self.open_ids) for note in self.current.beside)
            excerpt = next((other for other in beside if other.names_steps), excerpt)
        steps, sources = excerpt.steps, []
        if self.current.is_merged:
            steps = [group for group in steps if not is_chore(plain(group[0].text))]
            sources.append(f"left by the merged branch {excerpt.note.branch}")
        if excerpt is not self.excerpt:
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
        for entry in self.open:
            if entry.part in KNOWLEDGE_PARTS:
                by_list[_list_of(entry)].append(entry)
        # The lists take turns, so that many decisions cannot crowd out the dead ends or the facts.
        lines = {}
        for name, entries in by_list.items():
            lines |= self._earlier_lines(entries, _MOST_CANDIDATES, _TURNS_APART.get(name, 2))
        self._add_in_order(lines)

    def open_threads(self) -> None:
        shown = sum(1 for line in self.page.lines if line.key == "threads")
        self.page.start("Open threads")
        threads = [entry for entry in self.open if entry.part in THREAD_PARTS]
        if self.max_chars:
            self.not_listed["threads"] += sum(map(self._is_forgotten, threads))
            threads = [thread for thread in threads if not self._is_forgotten(thread)]
        self._add_in_order(self._earlier_lines(threads, max(_MOST_THREADS - shown, _FIRST_TURNS), 1))

    def _earlier_lines(self, entries: list[Entry], most: int, turns_apart: int) -> dict[Entry, Line]:
        """Lines for the first few items of a list. What repeats another, or seems finished, comes last."""
        if not self.max_chars:
            return {entry: self._earlier_line([entry], Priority.EARLIER, 0) for entry in entries}
        current = list(self.excerpt.entries.values()) if self.excerpt else []
        fresh, repeats = [], []
        for group in alike_groups(without_old_wordings(entries[: 2 * _MOST_CANDIDATES], current)):
            is_doubtful = group[0].part in THREAD_PARTS and seems_finished(group[0], current)
            (repeats if is_doubtful else fresh).append(group)
            repeats += [[entry] for entry in group[1:] if not entry.earlier]
        lines = {}
        for place, group in enumerate([*fresh, *repeats][:most]):
            # Long items and old ones wait a little.
            turn = place * turns_apart + len(group[0].text) // _CHARS_PER_TURN
            turn += 2 * min(self._months_before(group[0]), _MOST_MONTHS)
            priority = self._priority(group[0], turn) if place < len(fresh) else Priority.HISTORY
            lines[group[0]] = self._earlier_line(group, priority, turn)
        self.not_listed.update(key_of(entry.part) for entry in entries if entry not in lines)
        return lines

    def _months_before(self, entry: Entry) -> int:
        """How much older an item is than the current handoff. A fact does not age."""
        if self.current.note and entry.kind != FACTS:
            with suppress(ValueError):  # either may have no date
                gap = date.fromisoformat(self.current.note.date[:10]) - date.fromisoformat(entry.date[:10])
                return max(gap.days // 30, 0)
        return 0

    def _is_forgotten(self, thread: Entry) -> bool:
        """People who keep a file by hand do not close its threads, so the old ones are mostly finished."""
        is_relevant = (thread.note, thread.line) in self.relevant
        return self._months_before(thread) >= _STALE_MONTHS and not (is_relevant or is_note(thread.path))

    def _priority(self, entry: Entry, turn: int) -> Priority:
        place = self.relevant.get((entry.note, entry.line))
        if place is not None:
            return Priority.MOST_RELEVANT if place < _MOST_RELEVANT else Priority.FIRST_EARLIER
        return Priority.FIRST_EARLIER if turn < _FIRST_TURNS else Priority.EARLIER

    def _earlier_line(self, group: list[Entry], priority: Priority, turn: int) -> Line:
        """An item with its author's own heading, or "The ledger" would lose its "Do not touch"."""
        entry = group[0]
        heading = plain(entry.heading)
        if len(heading) > _HEADING_CHARS:
            heading = shorten(heading.partition(" (")[0], 2 * _HEADING_CHARS)
        if entry.kind == FACTS and entry.part != "should_know":
            heading = KINDS[entry.part].replace("-", " ").capitalize()
        point = Point(entry.as_written, entry.id, entry.path, entry.line, self._remarks(group))
        return Line(
            item_line(point, label=heading and f"{heading}: "), priority, turn, key_of(entry.part), point
        )

    def _add_in_order(self, lines: dict[Entry, Line]) -> None:
        for entry in self.open:
            if entry in lines:
                self.page.add(lines[entry])

    def _remarks(self, group: list[Entry]) -> tuple[str, ...]:
        entry = group[0]
        remarks = [entry.date[:10], *path_remarks(self.index, entry)]
        if entry.part == "dead_ends" and times_said(group) > 1:
            remarks.append(f"{times_said(group)} times")
        if entry.earlier:
            note = self.index.note(entry.note)
            remarks.append("its commit was reverted" if note and note.reverted else "from an earlier version")
        return tuple(filter(None, remarks))

    def _linked_memories(self) -> None:
        """The facts and topics that the current handoff names under Memory IDs."""
        entries = self.excerpt.entries.values() if self.excerpt else ()
        names = [name for entry in entries if entry.part == "memory_ids" for name in _names_in(entry.text)]
        for name in dict.fromkeys(names):
            found = self.index.find(name.lower())
            topic = None if found else self.index.topic(name)
            if found:
                point = Point(found[0].as_written, found[0].id, found[0].path, found[0].line)
                self.open = [entry for entry in self.open if entry.id != point.id]
            elif topic:
                text = " ".join(entry.text for entry in topic)
                is_long = self.max_chars and len(text) > _LONG_ITEM_CHARS
                point = Point(
                    f"{name}: {f'see handoff memory show {name}' if is_long else text}", "", topic[0].path, 1
                )
            else:
                point = Point(name, remarks=("no such memory",))
            self.page.add(Line(item_line(point), Priority.STATE, 0, "memories", point))

    def topics(self) -> None:
        names = sorted(self.index.topic_names())
        self.page.start("Topic memories")
        if len(", ".join(names)) > _LIST_CHARS and self.max_chars:
            self.page.say(
                f"There are {len(names):,}. Find one: handoff search TEXT", "topics", Priority.DETAIL
            )
        elif names:
            self.page.say(
                f"{', '.join(names)}. Read one: handoff memory show NAME", "topics", Priority.DETAIL
            )

    def git(self) -> None:
        self.page.start("Git")
        self.page.say(self._git_state(), "git")
        if self.status and self.status.needs_handoff and self.current.note:
            lines = counted(sum(self.status.uncovered.values()), "line")
            self.page.say(f"No handoff covers {lines} of work. See: handoff status", "git", Priority.STATE)
        names = self._other_branches()
        if names:
            more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
            listed = self._masked(", ".join(names[:_MOST_NAMES]))
            self.page.say(
                f"Other branches with handoffs: {listed}{more}. See: handoff board", "git", Priority.STATE
            )
        for turn, problem in enumerate(self.index.problems()):
            self.page.say(f"Skipped as damaged: {': '.join(problem)}", "skipped", Priority.STATE, turn)

    def _git_state(self) -> str:
        if self.is_other:
            return f"This is the brief of {self.branch or self.tip[:7]}, as it was committed."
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
        known = [self.tip, *self.current.bases]
        branches = unmerged_branches(self.repo, known) if self.tip else []
        if not branches:
            return []
        pathspecs = self.index.project.places.handoff_pathspecs()
        found = branches_that_add(self.repo, branches, known, "--", *pathspecs)
        found |= branches_that_add(self.repo, branches, known, "-i", "-E", "--grep=^next( steps?)?:")
        return [branch.short_name for branch in branches if branch.name in found]

    def finish(self) -> Brief:
        lines = self.page.lines
        max_lines = MAX_LINES - _LAST_LINES if self.max_chars else sys.maxsize
        left_out = self.not_listed + Counter(line.key for line in lines if line.key)
        max_chars = self.max_chars - len(self._last_line(left_out)) if self.max_chars else sys.maxsize
        shown = fit(lines, max_lines, max_chars)
        left_out -= Counter(lines[place].key for place in shown)
        text = joined([lines[place] for place in shown], max_lines) + self._last_line(left_out)

        note, status = self.current.note, self.status
        data: dict[str, Any] = {"branch": self.branch or None, "latest": None, **{key: [] for key in _NOUNS}}
        if note:
            data["latest"] = {
                key: getattr(note, key) for key in ("path", "date", "branch", "commit", "summary")
            }
        for line in (lines[place] for place in shown):
            if line.key and line.point:
                data[line.key].append(line.point._asdict())
        data["needs_handoff"] = bool(status and status.needs_handoff)
        since = sum(status.since_note.values()) if status else 0
        data["since_handoff"] = {
            "commits": len(status.commits if status else self.current.since),
            "lines": since,
        }
        data["left_out"] = dict(left_out)
        return Brief(text, data)

    def _last_line(self, left_out: Counter[str]) -> str:
        by_noun = Counter[str]()
        for key, noun in _NOUNS.items():
            by_noun[noun or "other item"] += left_out[key]
        by_noun["older handoff"] = self.index.unread
        counts = ", ".join(counted(number, noun) for noun, number in by_noun.items() if number)
        if not counts:
            return ""
        return f"\n\nLeft out: {shorten(counts, _LIST_CHARS)}. See all: handoff resume --all"

    def _masked(self, text: str) -> str:
        return report.mask(text, self.repo)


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
