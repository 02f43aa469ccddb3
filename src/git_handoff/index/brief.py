"""The brief: what the next person needs first, gathered from all handoffs and memory."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from git_handoff.gate.bases import find_bases
from git_handoff.gate.status import Standing, standing
from git_handoff.git.changes import surveying_working_copy
from git_handoff.git.history import commit_ids, excluding
from git_handoff.git.refs import current_branch
from git_handoff.git.state import MERGE, operation
from git_handoff.index.database import Index, open_index
from git_handoff.index.entries import CONVENTIONS, FACTS, HANDOFF, THREAD_PARTS, TOPIC, Entry, Note
from git_handoff.index.fitting import MAX_CHARS, MAX_LINES, Point, Section, fitted
from git_handoff.index.threads import open_count, open_entries, recurring
from git_handoff.index.why import fate
from git_handoff.notes.markup import plain
from git_handoff.project import Project
from git_handoff.secrets.scan import redact
from git_handoff.text import counted, shorten

_RECENT_NOTES, _OWN_COMMITS = 200, 2000
_MERGED_WITHIN, _MOST_MERGED = 12, 4


class Current(NamedTuple):
    trail: list[Note]  # this branch's handoffs, newest first; on a branch with none, the latest one's
    merged: list[Note]  # the last word of each other branch that came in lately


def current_notes(index: Index) -> Current:
    recent = index.notes(HANDOFF, _RECENT_NOTES)
    if not recent:
        return Current([], [])
    repo = index.project.repo
    bases = [base.id for base in find_bases(index.project)] if repo.head else []
    own = set(commit_ids(repo, [repo.head, *excluding(bases)], f"-{_OWN_COMMITS}") if bases else ())
    # The uncommitted notes of a merge are the other side's.
    is_merging = operation(repo) == MERGE
    candidates = [note for note in recent if note.commit or not is_merging] or recent
    # Merging the base in brings newer notes, which do not say where this branch stands.
    latest = next((note for note in candidates if note.commit in own or not note.commit), candidates[0])
    trail = [note for note in recent[recent.index(latest) :] if note.branch in (latest.branch, "")]
    merged: dict[str, Note] = {}
    for note in recent[:_MERGED_WITHIN]:
        if note not in trail:
            merged.setdefault(note.branch, note)
    return Current(trail, list(merged.values())[:_MOST_MERGED])


# Each with its key in JSON, its title, its parts, and the lines that it gets before any section gets more.
_OPEN_SECTIONS = (
    ("threads", "Open threads", THREAD_PARTS, 12),
    ("dead_ends", "Dead ends", ("dead_ends",), 8),
    ("decisions", "Decisions", ("decisions",), 6),
    ("conventions", "Conventions", (CONVENTIONS,), 5),
    ("revisit", "Revisit triggers", ("revisit",), 3),
)
_MOST_DIGESTS = 4


class Brief(NamedTuple):
    text: str
    data: dict[str, Any]  # the same, for JSON


def brief(project: Project, max_chars: int = MAX_CHARS, *, whole: bool = False) -> Brief:
    """With `whole`, nothing is left out or cut."""
    with surveying_working_copy(project.repo), open_index(project) as index:
        branch = redact(current_branch(project.repo))
        current = current_notes(index)
        now = standing(project)
        latest = current.trail[0] if current.trail else None
        said = index.entries(latest.key) if latest else []
        sections = [
            Section("next_steps", "Next", list(_next_steps(index, current)), 3),
            Section(
                "summary", _latest_title(latest), _points(index, said, "summary") or _summaries(current, 0), 5
            ),
            Section("done", "Done", _points(index, said, "done") + _summaries(current, 1), 5),
            Section("merged", "From other branches", list(map(_merged, current.merged)), 4),
            *_open_sections(index, -1 if whole else MAX_LINES),
            Section("memories", "Linked memories", list(_linked(index, said)), 4),
            Section("should_know", "Should know", _points(index, said, "should_know"), 3),
            Section("more", "Also in that handoff", _points(index, said, "debated", "skills", "other"), 0),
            Section("topics", "Topic memories (handoff memory show NAME)", _topics(index), 1),
            Section("git", "Git", list(map(Point, _git_state(branch, now, latest))), 3),
            Section("skipped", "Skipped as damaged", [Point(": ".join(bad)) for bad in index.problems()], 3),
        ]
        text, shown = fitted(sections, None if whole else max_chars)
    data = {
        "branch": branch or None,
        "latest": latest
        and {key: getattr(latest, key) for key in ("path", "date", "branch", "commit", "summary")},
        **{section.key: [point._asdict() for point in section.points] for section in shown},
        "needs_handoff": now.needs_handoff,
        "since_handoff": {"commits": len(now.subjects), "lines": sum(now.since_handoff.values())},
        "left_out": {section.key: section.more for section in shown if section.more},
    }
    return Brief(text, data)


def _point(index: Index, entry: Entry, *remarks: str) -> Point:
    fates = filter(None, (fate(index, name) for name in entry.paths[:5]))
    return Point(entry.as_written, "", entry.path, entry.line, (*remarks, *fates))


def _points(index: Index, entries: Sequence[Entry], *parts: str) -> list[Point]:
    return [_point(index, entry) for entry in entries if entry.part in parts]


def _next_steps(index: Index, current: Current) -> Iterator[Point]:
    note = next((note for note in current.trail[:3] if note.next_step), None)
    if not note:
        return
    remarks = () if note is current.trail[0] else (f"from an earlier handoff, {note.date[:10]}",)
    steps = [entry for entry in index.entries(note.key) if entry.part == "next_steps" and not entry.ticked]
    first = [entry for entry in steps if note.next_step[:40] in plain(entry.text)][:1]
    if not first:
        yield Point(note.next_step, "", note.path, note.line, remarks)
    yield from (_point(index, entry, *remarks) for entry in dict.fromkeys([*first, *steps]))


def _latest_title(latest: Note | None) -> str:
    if not latest:
        return "Latest handoff"
    about = (latest.date, latest.branch, latest.author if latest.commit else "uncommitted", latest.path)
    return f"Latest handoff ({', '.join(shorten(detail, 110) for detail in about if detail)})"


def _summaries(current: Current, start: int) -> list[Point]:
    """The latest handoff's summary for a `start` of 0, and the earlier ones' for 1."""
    notes = current.trail[1:] if start else current.trail[:1]
    return [
        Point(note.summary, "", note.path, note.line, (note.date[:10],) if start and note.date else ())
        for note in notes
        if note.summary
    ]


def _merged(note: Note) -> Point:
    way_on = f" Next: {shorten(note.next_step, 110)}" if note.next_step else ""
    text = f"{shorten(note.summary, 110).removesuffix('.')}.{way_on}"
    return Point(text, "", note.path, note.line, tuple(filter(None, (note.branch, note.date[:10]))))


def _open_sections(index: Index, limit: int) -> Iterator[Section]:
    digests = {digest.ids[0]: digest for digest in recurring(index)[: _MOST_DIGESTS if limit > 0 else None]}
    for key, title, parts, share in _OPEN_SECTIONS:
        entries = _by_turns(index, parts, limit)
        remarks = {entry.id: ["deferred"] for entry in entries if entry.part == "deferred"}
        if key == "dead_ends":
            # A digest comes first, and stands for its other wordings, which come last.
            alike = {other: [f"like {head}"] for head, digest in digests.items() for other in digest.ids[1:]}
            remarks = alike | {head: [f"{digest.times} times"] for head, digest in digests.items()}
            heads = (index.entries_where("id = ? AND open AND +part = ?", head, key)[0] for head in digests)
            entries = sorted(dict.fromkeys([*heads, *entries]), key=lambda entry: entry.id in alike)
        points = [_point(index, entry, *remarks.get(entry.id, ()))._replace(id=entry.id) for entry in entries]
        yield Section(key, title, points, share, open_count(index, parts) - len(points))


def _by_turns(index: Index, parts: Sequence[str], limit: int) -> list[Entry]:
    """Recent items and curated facts by turns, so that neither crowds the other out."""
    sides = [open_entries(index, parts, [kind], limit) for kind in ("handoff", FACTS)]
    turns = sorted(
        (place, side, entry) for side, entries in enumerate(sides) for place, entry in enumerate(entries)
    )
    return [entry for _, _, entry in turns]


def _linked(index: Index, said: Sequence[Entry]) -> Iterator[Point]:
    """The facts and topics that the latest handoff names under Memory IDs."""
    names = [name for entry in said if entry.part == "memory_ids" for name in _names_in(entry.text)]
    topics = {note.title: note for note in index.notes(TOPIC)} if names else {}
    for name in dict.fromkeys(names):
        if found := index.find(name.lower()):
            yield _point(index, found[0])._replace(id=found[0].id)
        elif topic := topics.get(name):
            text = " ".join(entry.text for entry in index.entries(topic.key))
            yield Point(f"{name}: {text}", "", topic.path, 1)
        else:
            yield Point(name, remarks=("no such memory",))


def _names_in(text: str) -> list[str]:
    """A list of ids, or one id and words about it."""
    names = [name.removesuffix(".md") for name in re.findall(r"[\w./-]*\w", text.replace("mem:", ""))]
    return names if len(names) == text.count(",") + 1 else names[:1]


def _topics(index: Index) -> list[Point]:
    names = sorted(note.title for note in index.notes(TOPIC))
    return [Point(", ".join(names))] if names else []


def _git_state(branch: str, now: Standing, latest: Note | None) -> Iterator[str]:
    place = f"On {shorten(branch, 80)}" if branch else "On a detached HEAD"
    uncommitted = (
        f"{counted(sum(now.uncommitted.values()), 'line')} in {counted(len(now.uncommitted), 'file')}"
    )
    if now.operation:
        yield f"{place}, in the middle of a {now.operation}."
    else:
        yield f"{place}, with {f'{uncommitted} uncommitted' if now.uncommitted else 'no uncommitted work'}."
    if not latest:
        yield 'There is no handoff yet. Write one: handoff write --summary "..." --next "..."'
    elif now.since_handoff and not now.pending:
        amount = (
            f"{counted(sum(now.since_handoff.values()), 'line')} in {counted(len(now.subjects), 'commit')}"
        )
        newest = redact(now.subjects[-1])
        yield f"After the last handoff came {'at least ' * now.is_partial}{amount}. The newest: {newest}"
    else:
        yield "No work was committed after the last handoff."
    if latest and now.needs_handoff:
        yield f"No handoff covers {counted(sum(now.uncovered.values()), 'line')} of work. See: handoff status"
