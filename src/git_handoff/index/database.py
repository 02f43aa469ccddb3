"""The one cache of all handoffs, facts and topic memories, behind named queries.

    with open_index(project) as index:
        for note in index.notes(HANDOFF):
            for entry in index.entries(note.key): ...

All its text is masked, so never write that text back over the file it came from.
"""

import marshal
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from typing import NamedTuple, TypeVar

from git_handoff import places
from git_handoff.git import changes
from git_handoff.index import sources
from git_handoff.index.cache import Cache, query
from git_handoff.index.entries import FACTS, TOPIC, Entry, Problem, open_entries
from git_handoff.index.store import WHOLE, Note, Version, placeholders
from git_handoff.notes.model import KINDS, KNOWLEDGE_PARTS, LASTING_PARTS, THREAD_PARTS
from git_handoff.notes.words import gist, tokens
from git_handoff.project import Project

# How an item bears on a path, best first.
EXACT, SHORT_NAME, LISTED = range(3)

_NOTES = """SELECT key, kind, path, line, last, title, date, branch, summary, next_step, earlier, reverted,
    commit_id, author, time, rank FROM notes JOIN ranks ON scope = ? AND note = key"""
# A handoff that the scope leaves out has no row in `ranks`. It comes before all others, by its own date.
_OLDER = "0 "
_ENTRIES = f"""SELECT number, mark, data,
        coalesce(rank, '{_OLDER}' || written || path), coalesce(date, written)
    FROM entries CROSS JOIN notes ON key = entries.note LEFT JOIN ranks ON scope = ?1 AND ranks.note = key
    WHERE (rank NOT NULL OR (? AND kind = 'handoff' AND NOT earlier))"""
_AT_OR_UNDER = "({0} = ?1 OR ({0} > ?1 || '/' AND {0} < ?1 || '0'))"  # "0" sorts right after "/"
_MOST_WORDS = 64

Result = TypeVar("Result")
Numbered = dict[int, Entry]


class KnownCommit(NamedTuple):
    moment: int
    parent: str  # the first
    author: int  # a checksum


class Filter(NamedTuple):
    """Any of these kinds of note, any of these parts, and all of these tags."""

    kinds: list[str]
    parts: list[str]
    tags: list[str]


@contextmanager
def open_index(project: Project, *, recent: bool = False, commit: str = "") -> Iterator["Index"]:
    """The index of the working copy, or of a commit. Nothing is fetched while it is open."""
    with project.repo.offline(), closing(Index(project, recent=recent, commit=commit)) as index:
        yield index


class Index(Cache):
    # Notes

    @query
    def notes(self, kind: str, limit: int | None = None) -> list[Note]:
        """The notes of one kind: HANDOFF, FACTS or TOPIC. Handoffs come newest first."""
        return self._notes("kind = ? ORDER BY rank DESC, key LIMIT ?", kind, limit or -1)

    @query
    def note(self, key: str) -> Note | None:
        return next(iter(self._notes("key = ?", key)), None)

    @query
    def notes_by(self, keys: Collection[str], commits: Collection[str]) -> list[Note]:
        """The handoffs with one of these keys or from one of these commits, newest first."""
        rows = set()
        for column, among in (("key", keys), ("commit_id", commits)):
            selection = f"{_NOTES} WHERE kind = 'handoff' AND {column} IN (...)"
            rows.update(self.store.rows_among(selection, among, self.scope))
        return sorted(map(Note._make, rows), key=lambda note: note.rank, reverse=True)

    @query
    def text(self, note: Note) -> str:
        """A note's own lines. Of an earlier version, only the sections that changed afterwards."""
        return "".join(text for (text,) in self.store.rows("SELECT text FROM notes WHERE key = ?", note.key))

    @query
    def notes_listing(self, path: str) -> set[str]:
        """The keys of the handoffs whose Working Tree has this path, a file in it or a folder above it."""
        rows = self.store.rows(f"SELECT note FROM listed WHERE {_AT_OR_UNDER.format('path')}", path)
        rows += self.store.rows_among("SELECT note FROM listed WHERE path IN (...)", folders_above(path))
        return {key for (key,) in rows}

    @query
    def problems(self) -> list[Problem]:
        """The files that were skipped as damaged. Tell the user."""
        damaged = self.store.rows("SELECT key, path, problem FROM sources WHERE problem != '' ORDER BY path")
        shown = set(self.store.get(f"{self.scope} sources")) if damaged else set()
        return [Problem(path, reason) for key, path, reason in damaged if key in shown]

    def topic_names(self) -> list[str]:
        return sorted(map(sources.topic_name, self._topic_paths()))

    @query
    def topic(self, name: str) -> list[Entry] | None:
        """The entries of one topic memory, in either scope."""
        for path in self._topic_paths():
            if sources.topic_name(path) == name:
                self.load({path: self.stamps.get(path) or sources.stamp_of(self.project.repo.root, path)})
                selection = "SELECT data FROM entries JOIN notes ON key = note WHERE source = ?"
                rows = self.store.rows(f"{selection} ORDER BY number", sources.checksum(path))
                return [Entry(*marshal.loads(data)) for (data,) in rows]
        return None

    # Entries

    @query
    def entries(self, key: str = "") -> list[Entry]:
        """The entries of one note in file order, or of all handoffs and facts, newest first. Also closed."""
        if key:
            return list(self._entries("entries.note = ? ORDER BY number", key).values())
        return list(self._entries("kind != 'topic' ORDER BY rank DESC, number").values())

    @query
    def numbered_entries(self, numbers: Collection[int]) -> Numbered:
        return self._entries("number IN (...)", among=numbers)

    @query
    def find(self, identifier: str) -> list[Entry]:
        """The entries with an id, open or closed: the fact first, then from the newest handoff."""
        found = self._entries("id = ? ORDER BY rank DESC, number", identifier)
        return list((found or self._entries("old_id = ? ORDER BY rank DESC, number", identifier)).values())

    @query
    def closings(self) -> list[tuple[str, str]]:
        """Each id under a Closed Threads heading, with the key of the handoff that lists it."""
        tables = "closings JOIN entries ON number = entry JOIN ranks USING (note)"
        return self.store.rows(f"SELECT closings.id, note FROM {tables} WHERE scope = ?", self.scope)

    @query
    def open_entries(self, parts: Sequence[str] = LASTING_PARTS) -> list[Entry]:
        """Each open item of the scope once, in its newest wording: facts first, then the newest."""
        shown = "entries.note IN (SELECT note FROM ranks WHERE scope = ?1)"
        condition = f"{shown} AND kind != 'topic' AND part IN {placeholders(parts)}"
        return self._open(self._entries(condition, *parts), parts)

    @query
    def closed_among(self, entries: Iterable[Entry]) -> set[Entry]:
        """The threads that have ended, and the other lasting items that someone closed."""
        lasting = [entry for entry in entries if entry.part in LASTING_PARTS and entry.kind != TOPIC]
        found = self._entries("id IN (...)", among={entry.id for entry in lasting})
        still_open = {(entry.id, KINDS[entry.part]) for entry in self._open(found, LASTING_PARTS)}
        return {entry for entry in lasting if (entry.id, KINDS[entry.part]) not in still_open}

    @query
    def open_about(self, paths: Collection[str], *, listed: bool = True) -> list[Entry]:
        """The open items that name these files or lie under these folders, the exact names first.

        After them come those that name no file, but whose handoff lists one of these as its work.
        """
        found, bearing = self._naming(paths)
        if listed:
            keys = set().union(*map(self.notes_listing, paths))
            for number, entry in self._entries("entries.note IN (...)", among=keys).items():
                if not entry.paths and number not in found:
                    found[number], bearing[number] = entry, LISTED
        best: dict[str, int] = {}
        for number in sorted(found, key=bearing.__getitem__):
            best.setdefault(found[number].id, bearing[number])
        items = [entry for entry in self._open(found, LASTING_PARTS) if entry.id in best]
        return sorted(items, key=lambda entry: best[entry.id])

    @query
    def open_with_words(
        self, words: Sequence[str], parts: Sequence[str] = LASTING_PARTS, most: int | None = None
    ) -> list[Entry]:
        """The open items whose text holds one of these case-folded words: the newest `most` for each."""
        if not words:
            return []
        self.read_older(words)
        # Listing a thread as done ends it, also in a handoff that the scope leaves out.
        kinds = [*parts, "done"] if set(parts) & set(THREAD_PARTS) else parts
        holds = " OR ".join(["instr(folded, ?)"] * len(words))
        tables = "entries LEFT JOIN ranks ON scope = ? AND ranks.note = entries.note"
        condition = f"part IN {placeholders(kinds)} AND ({holds}) ORDER BY rank DESC, entries.note DESC"
        rows = self.store.rows(
            f"SELECT number, folded FROM {tables} WHERE {condition}", self.scope, *kinds, *words
        )
        numbers = set()
        for word in words:
            numbers.update([number for number, text in rows if word in text][:most])
        return self._open(self._entries("number IN (...)", among=numbers, older=True), parts)

    def open_matching(self, text: str) -> list[Entry]:
        """The open items that share words with a text: those with the most and the rarest first."""
        words = sorted(gist(text.replace("/", " ")))[:_MOST_WORDS]
        items = self.open_with_words(words)
        starts = [" " + " ".join(tokens(entry.text)) for entry in items]
        scores = [0.0] * len(items)
        for word in words:
            holding = [place for place, own in enumerate(starts) if f" {word}" in own]
            for place in holding:
                scores[place] += 1 + 1 / len(holding)
        ranked = sorted(zip(scores, items, strict=True), key=lambda pair: -pair[0])
        return [entry for score, entry in ranked if score]

    @query
    def naming(self, paths: Collection[str]) -> list[tuple[Entry, int]]:
        """Every entry that names one of these files or something in these folders, and how exactly."""
        found, bearing = self._naming(paths)
        return [(entry, bearing[number]) for number, entry in found.items()]

    @query
    def names_in(self, parts: Sequence[str]) -> list[str]:
        """The base names of the paths that any entry of these parts names."""
        selection = "SELECT DISTINCT name FROM mentions JOIN entries ON number = entry WHERE part IN (...)"
        return [name for (name,) in self.store.rows_among(selection, parts)]

    @query
    def naming_folders(self, folders: Collection[str]) -> list[Entry]:
        """The entries that name just these folders."""
        condition = "number IN (SELECT entry FROM mentions WHERE path IN (...))"
        return list(self._entries(condition, among=folders).values())

    @query
    def lasting_from(self, keys: Collection[str], commits: Collection[str]) -> list[Entry]:
        """The lasting entries of these notes, and those whose line one of these commits wrote into a file."""
        rows = self.store.rows_among("SELECT added FROM versions WHERE commit_id IN (...)", commits)
        marks = {mark for (added,) in rows for mark in marshal.loads(added)}
        lasting = f"part IN {placeholders(LASTING_PARTS)}"
        found = self._entries(f"{lasting} AND entries.note IN (...)", *LASTING_PARTS, among=keys)
        found |= self._entries(f"{lasting} AND mark IN (...)", *LASTING_PARTS, among=marks)
        return list(found.values())

    # History

    @query
    def commits(self) -> dict[str, KnownCommit]:
        rows = self.store.rows("SELECT id, moment, parent, author FROM commits")
        return {commit: KnownCommit(moment, parent, author) for commit, moment, parent, author in rows}

    @query
    def handoff_commits(self) -> list[str]:
        """Those that wrote to a handoff in the scope, newest first. "" stands for what is not committed."""
        shown = "SELECT commit_id FROM ranks WHERE scope = ? AND (time OR rank GLOB '9*') ORDER BY rank DESC"
        rows = self.store.rows(shown, self.scope)
        if self.scope == WHOLE:
            rows += self.store.rows("SELECT commit_id FROM versions WHERE undone = ''")
        return list(dict.fromkeys(row[0] for row in rows))

    @query
    def versions(self) -> list[Version]:
        return self.store.versions()

    @query
    def moves(self, side: str, path: str, since: int) -> list[tuple[str, str]]:
        """The renames and deletions, newest first, of files with a path's base name or whose "old" or "new"
        side is at or under it."""
        condition = f"moment >= ?2 AND ({_AT_OR_UNDER.format(side)} OR name = ?3)"
        selection = f"SELECT old, new FROM moves WHERE {condition} ORDER BY moment DESC"
        return self.store.rows(selection, path, since, path.rpartition("/")[2])

    @query
    def remember(self, name: str, inputs: object, compute: Callable[[], Result]) -> Result:
        """A plain and masked value, computed again only when its `inputs` have changed."""
        known, key = self.store.get(name), sources.checksum(ascii(inputs))
        if not known or known[0] != key:
            known = (key, compute())
            self.store.put(name, known)
        value: Result = known[1]
        return value

    # Search

    @query
    def entries_without_passage(self, limit: int = -1) -> Numbered:
        is_new = "number > (SELECT coalesce(max(entry), 0) FROM passages)"
        condition = f"{is_new} AND part IN {placeholders(list(KINDS))} ORDER BY number LIMIT ?"
        return self._entries(condition, *KINDS, limit)

    @query
    def keyword_scores(self, expression: str, text: str, wanted: Filter, limit: int) -> dict[int, float]:
        """BM25 for an FTS5 expression, best first. Without one, the entries that hold `text` as it stands."""
        hits = "SELECT rowid AS hit, -bm25(words, 1, 0.5) AS score FROM words WHERE words MATCH ?"
        if not expression:
            hits = "SELECT number AS hit, 1.0 AS score FROM entries WHERE instr(folded, ?)"
        # The limit keeps the subquery apart, as BM25 cannot be computed inside a join.
        tables, values = _filtered(f"({hits} LIMIT -1 OFFSET 0) CROSS JOIN passages ON entry = hit", wanted)
        # Where several notes say the same, the newest stands for them.
        best = f"SELECT hit, score, max(rank) AS newest {tables} GROUP BY part, folded, score"
        ranked = f"SELECT hit, score FROM ({best}) ORDER BY score DESC, newest DESC, hit LIMIT ?"
        return dict(self.store.rows(ranked, expression or text.casefold(), *values, limit))

    @query
    def vectors(self, wanted: Filter) -> list[tuple[int, bytes]]:
        """Newest first."""
        tables, values = _filtered("passages JOIN vectors USING (prose)", wanted)
        return self.store.rows(f"SELECT entry, vector {tables} ORDER BY rank DESC, entry", *values)

    # What the queries share

    def _notes(self, condition: str, *values: object) -> list[Note]:
        return list(map(Note._make, self.store.rows(f"{_NOTES} WHERE {condition}", self.scope, *values)))

    def _entries(
        self, condition: str, *values: object, among: Collection[object] | None = None, older: bool = False
    ) -> Numbered:
        """With `older`, also from those handoffs outside the scope that have been read."""
        selection, values = f"{_ENTRIES} AND {condition}", (self.scope, older and self.unread > 0, *values)
        if among is None:
            rows = self.store.rows(selection, *values)
        else:
            rows = self.store.rows_among(selection, among, *values)
        found = {}
        for number, mark, data, rank, date in rows:
            entry = Entry(*marshal.loads(data))
            if entry.kind == FACTS and not self.is_hook:
                date = self._fact_dates.get(mark, "")
            found[number] = entry._replace(rank=rank, date=entry.date or date)
        return found

    @cached_property
    def _fact_dates(self) -> dict[int, str]:
        from git_handoff.index.versions import fact_dates  # a hook does without it

        repo = self.project.repo
        committed = [repo.find(f"{self.tip}:{path}") for path in (places.MEMORY_FILE, places.FACTS_DIR)]
        return self.remember("fact dates", committed, lambda: fact_dates(self.store, repo))

    def _open(self, found: Numbered, parts: Sequence[str]) -> list[Entry]:
        """Which of some entries are open, given all others in the scope that bear on that."""
        wanted = [entry for entry in found.values() if entry.part in parts]
        ids = {entry.id for entry in wanted} | {entry.old_id for entry in wanted if entry.old_id}
        # A fact or an older item may have been closed by a handoff that the scope leaves out.
        undated = [entry for entry in wanted if entry.kind == FACTS or entry.rank.startswith(_OLDER)]
        self.read_older(filter(None, (name for entry in undated for name in (entry.id, entry.old_id))))
        closes = "number IN (SELECT entry FROM closings WHERE id IN (...))"
        closings = self._entries(closes, among=ids, older=True)
        numbers = self.store.rows_among("SELECT number FROM entries WHERE id IN (...)", ids)
        same = self.numbered_entries({number for (number,) in numbers}.difference(found))
        entries = (found | same | closings).values()
        return [entry for entry in open_entries(filter(self._counts, entries)) if entry.part in parts]

    def _counts(self, entry: Entry) -> bool:
        """Whether an entry has a say in what is open."""
        if not entry.earlier or entry.part in KNOWLEDGE_PARTS:
            return entry.kind != TOPIC
        if self.store.rows("SELECT 1 FROM notes WHERE key = ? AND reverted", entry.note):
            return False  # what it began or finished was undone with it
        # A thread that was taken out of a file has ended. Only release 0.1.0 renewed handoff.md unasked.
        is_renewed = self.project.places.layout == "file" and entry.path.lower() == places.HANDOFF_FILE
        return is_renewed or entry.part not in THREAD_PARTS

    def _naming(self, paths: Collection[str]) -> tuple[Numbered, dict[int, int]]:
        root, files = self.project.repo.root, set(paths)
        folders = {path for path in paths if not os.path.isfile(os.path.join(root, path))}
        present = [f":(literal){path}" for path in folders if os.path.isdir(os.path.join(root, path))]
        files.update(changes.tracked(self.project.repo, present) if present else ())
        names = {path.rpartition("/")[2] for path in files}
        self.read_older([name.casefold() for name in names])

        bearing: dict[int, int] = {}
        ends = {end for path in files for end in _spellings(path)}
        selection = "SELECT path, entry FROM mentions WHERE name IN (...)"
        for path, number in self.store.rows_among(selection, names):
            is_other_spelling = path in ends or not files.isdisjoint(_spellings(path))
            if path in files:
                bearing[number] = EXACT
            # A name that is a path of its own means that file.
            elif is_other_spelling and not self.project.has_working_path(path.lstrip("/")):
                bearing.setdefault(number, SHORT_NAME)
        for folder in folders:
            selection = f"SELECT entry FROM mentions WHERE {_AT_OR_UNDER.format('path')}"
            bearing.update((number, EXACT) for (number,) in self.store.rows(selection, folder))
        return self._entries("number IN (...)", among=bearing, older=True), bearing

    def _topic_paths(self) -> list[str]:
        if self.commit:
            return list(filter(places.is_topic, self.stamps))
        return sources.topic_paths(self.project.repo.root)


def _filtered(tables: str, wanted: Filter) -> tuple[str, list[str]]:
    """The end of a query on passages, and its values."""
    conditions, values = [], [WHOLE]
    for column, names in (("kind", wanted.kinds), ("part", wanted.parts)):
        if names:
            conditions.append(f" AND {column} IN {placeholders(names)}")
            values += names
    conditions += [" AND instr(tags, ?)"] * len(wanted.tags)
    joins = "CROSS JOIN entries ON number = entry CROSS JOIN notes ON key = entries.note CROSS JOIN ranks"
    text = f"FROM {tables} {joins} WHERE scope = ? AND ranks.note = key{''.join(conditions)}"
    return text, [*values, *wanted.tags]


def _spellings(path: str) -> list[str]:
    """The ways in which people name a file: its whole path, then each shorter end of it."""
    steps = path.split("/")
    return ["/".join(steps[start:]) for start in range(len(steps))]


def folders_above(path: str) -> list[str]:
    return [path[:at] for at, letter in enumerate(path) if letter == "/"]
