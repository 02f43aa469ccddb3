"""Bringing the index up to date: which sources a scope needs, what they say, and their order in history."""

import marshal
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from git_handoff import places, serena
from git_handoff.errors import HandoffError, explain
from git_handoff.git.snapshot import Snapshot
from git_handoff.index import versions
from git_handoff.index.entries import FACTS, HANDOFF, TOPIC, Entry, closed_ids, fact_entries, handoff_entries
from git_handoff.index.sources import Stamps, checksum, names_in, read_source, topic_name
from git_handoff.index.store import RECENT, Note, Store, Version
from git_handoff.index.versions import RECENT_COMMITS, RECENT_HANDOFFS, line_mark, stored
from git_handoff.notes.markup import paths_in
from git_handoff.notes.model import BULLET, Handoff
from git_handoff.notes.reader import is_log, newest_first, read_handoffs
from git_handoff.notes.summary import next_line, summary_line
from git_handoff.project import Project
from git_handoff.secrets.masking import mask_file

# Curated facts outrank every handoff, and topic memories rank below them all.
_MEMORY_RANKS = {FACTS: "~", TOPIC: "!"}
_UNCOMMITTED = Version(moment=10**19 - 1)


class Earlier(NamedTuple):
    """A version of a file that was replaced, so that only history has some of its lines."""

    path: str
    blob: str
    made_by: Version
    successor: str | None  # the blob that replaced it; None for the file as it is now
    is_reverted: bool


class Sync:
    """One round of changes, inside the caller's transaction."""

    def __init__(self, store: Store, project: Project, stamps: Stamps, tip: str) -> None:
        self.store, self.project, self.stamps, self.tip = store, project, stamps, tip
        self.paths = {checksum(path): path for path in stamps}
        self.read = store.sources(earlier=False)

    def update(self, scope: str) -> int:
        """Read and rank what a scope shows. Returns how many handoff files that leaves out."""
        store, recent = self.store, scope == RECENT
        versions.follow_tip(store, self.project.repo, self.tip, recent=recent)
        by_file: dict[int, list[Version]] = defaultdict(list)
        for version in versions.read_versions(store, self.project, recent=recent):
            by_file[version.file].append(version)
        self._drop_outdated(recent=recent)

        handoffs = [path for path in self.stamps if self._kind(path) == HANDOFF]
        # This stands for the commits that the scope does not look at, as a shallow clone's first one does.
        older = Version(commit=store.first_commit(store.moment_at(RECENT_COMMITS) if recent else 0))
        files = self._file_origins(handoffs, by_file, older)
        shown = _newest(files) if recent else handoffs
        kinds = (FACTS,) if recent else (FACTS, TOPIC)
        memory = [path for path in self.stamps if path not in files and self._kind(path) in kinds]
        self.load([*shown, *memory])

        origins = dict.fromkeys(map(checksum, memory), _UNCOMMITTED)
        origins |= {checksum(path): files[path] for path in shown}
        kept_by_hand = {checksum(path): path for path in shown if not places.is_note(path)}
        for file in kept_by_hand:
            by_file[file] = versions.with_lines(store, self.project.repo, by_file[file])
        origins |= self._load_earlier(self._earlier(by_file, kept_by_hand), recent=recent)
        writers = {file: self._writers(path, by_file[file], older) for file, path in kept_by_hand.items()}
        store.set_ranks(scope, list(self._ranks(origins, writers)))
        store.put(f"{scope} sources", list(origins))
        store.put("words searched", set())  # the files that are left out may be others now
        return len(handoffs) - len(shown)

    def load(self, paths: Iterable[str]) -> None:
        """Read those of these files that are new to the index, or have changed."""
        for path in paths:
            key, stamp = checksum(path), str(self.stamps[path])
            old_stamp, old_digest = self.read.get(key, ("", None))
            if stamp == old_stamp:
                continue
            text, problem = "", ("", "")
            try:
                text = read_source(self.project, path, self.stamps[path])
            except Exception as error:
                reason = explain(error).message.rpartition(f"{path}: ")[2]
                problem = (stored(path, self.project.repo), stored(reason, self.project.repo))
            digest = checksum(text)
            if digest != old_digest:
                if old_digest is not None:
                    self.store.remove_source(key)
                self._add(key, path, text)
            self.store.put_source(key, stamp, digest, earlier=False, problem=problem)
            self.read[key] = (stamp, digest)

    def _kind(self, path: str) -> str:
        if places.is_note(path) or self.project.places.role(path) == places.HANDOFF:
            return HANDOFF
        return TOPIC if places.is_topic(path) else FACTS

    def _drop_outdated(self, *, recent: bool) -> None:
        """Follow the files that were read before. The recent scope has no stamps for topics."""
        topics = self.store.topic_sources() if recent else set()
        for key in self.read.keys() - self.paths.keys() - topics:
            self.store.remove_source(key)
            del self.read[key]
        self.load([self.paths[key] for key in self.read if key in self.paths])

    def _file_origins(
        self, paths: list[str], by_file: dict[int, list[Version]], older: Version
    ) -> dict[str, Version]:
        """The newest version of each file."""
        origins = {}
        for path in paths:
            written = [version for version in by_file.get(checksum(path), ()) if version.blob]
            origins[path] = written[0] if written else _UNCOMMITTED
        unknown = [path for path in paths if origins[path] is _UNCOMMITTED]
        tip = Snapshot(self.project.repo, self.tip)
        if len(unknown) > RECENT_HANDOFFS:
            committed = {path for path, _ in tip.files(self.project.places.may_hold_handoffs)}
        else:
            committed = set(filter(tip.blob, unknown))
        return origins | dict.fromkeys(committed.intersection(unknown), older)

    def _earlier(self, by_file: dict[int, list[Version]], kept_by_hand: dict[int, str]) -> Iterator[Earlier]:
        """What was overwritten or reverted. What someone deleted, or compaction moved, is not among it."""
        for file, own in by_file.items():
            for version in own:
                is_back = places.is_note(version.undone) and (file in self.paths or version is not own[0])
                if version.undone and not is_back:
                    blob = version.parents.split()[0]
                    made_by = next((other for other in own if other.blob == blob), version)
                    yield Earlier(version.undone, blob, made_by, version.blob, is_reverted=True)
            path = kept_by_hand.get(file, places.LOG_FILE)
            if path == places.LOG_FILE:
                continue
            successors = {blob: version for version in own for blob in version.parents.split()}
            for version in own:
                successor = successors.get(version.blob)
                if successor and successor.moment < version.moment:
                    successor = None  # the file has returned to an earlier text
                if version.digest != self.read[file][1] and not (successor and successor.undone):
                    blob_after = successor.blob if successor else None
                    yield Earlier(path, version.blob, version, blob_after, is_reverted=False)

    def _load_earlier(self, wanted: Iterable[Earlier], *, recent: bool) -> dict[int, Version]:
        repo, read = self.project.repo, self.store.sources(earlier=True)
        origins = {}
        for earlier in wanted:
            path = earlier.path
            key = checksum(f"{path} {earlier.blob}")
            if key in origins or serena.is_hidden(repo.root, path):
                continue
            origins[key] = earlier.made_by
            after = self.read[checksum(path)][1] if earlier.successor is None else earlier.successor
            stamp = f"{after} {earlier.is_reverted}"
            if key in read and read[key][0] == stamp:
                continue
            self.store.remove_source(key)
            text = repo.text_or_nothing(earlier.blob)
            newer = repo.text_or_nothing(earlier.successor or "")
            if not newer and path in self.stamps:
                with suppress(HandoffError, OSError):  # the file is named as damaged
                    newer = read_source(self.project, path, self.stamps[path])
            if text:  # a blob that a partial clone lacks may be there next time
                text, removed = versions.difference(text, newer)
                self._add(key, path, text, earlier, removed)
                self.store.put_source(key, stamp, 0, earlier=True)
        if not recent:
            for key in read.keys() - origins.keys():
                self.store.remove_source(key)
        return origins

    def _add(
        self, source: int, path: str, raw: str, earlier: Earlier | None = None, removed: Iterable[int] = ()
    ) -> None:
        """Store the notes in a text. Of an earlier version, only the items on `removed` lines count."""
        if not raw:
            return
        shown_path, kind = stored(path, self.project.repo), self._kind(path)
        text = mask_file(self.project.repo, path, raw)
        lines, only = text.split("\n"), set(removed)
        # History knows a file kept by hand by the lines that were committed.
        is_by_hand = kind != TOPIC and not places.is_note(path)
        marks = list(map(line_mark, raw.split("\n"))) if is_by_hand else []
        counts = Counter(marks)
        key = shown_path
        if earlier:
            key += f"@{earlier.blob}"
        elif shown_path != path:
            key += f"@{source:x}"  # two names may be the same once they are masked
        whole = Note(key, kind, shown_path, 1, len(lines), earlier=bool(earlier))
        for position, (note, entries, listed) in enumerate(_notes_in(whole, text)):
            if earlier:
                note = note._replace(kind=HANDOFF, reverted=earlier.is_reverted)
                entries = list(_on_lines(entries, only, note.end))
                if kind == FACTS:
                    # Undoing a fact takes it back, but a dead end is often the reason for the revert.
                    entries = [entry for entry in entries if entry.part == "dead_ends"]
                if not entries:
                    continue
            is_log_entry = note.key != key and not earlier
            own_marks = marks[note.line - 1 : note.end]
            self.store.add_note(
                note,
                source=source,
                position=0 if earlier else position + 1,
                marks=[mark for mark in own_marks if counts[mark] == 1] or own_marks,
                text="\n".join(lines[note.line - 1 : note.end]),
                listed=listed,
            )
            for entry in entries:
                self.store.add_entry(
                    entry._replace(note=note.key, kind=note.kind, path=shown_path, earlier=bool(earlier)),
                    mark=marks[entry.line - 1] if marks and not is_log_entry else None,
                    mentions=names_in(f"{entry.text} {entry.heading}"),
                    closes=closed_ids(entry) if kind == HANDOFF else (),
                )

    def _writers(self, path: str, own: list[Version], older: Version) -> dict[int, Version]:
        """For each line of a file kept by hand, the version that last added it."""
        writers = {mark: version for version in reversed(own) for mark in version.added}
        if own and own[0].digest == self.read[checksum(path)][1]:
            return defaultdict(lambda: older, writers)
        text = self.project.repo.text_or_nothing(Snapshot(self.project.repo, self.tip).blob(path))
        committed = {mark: writers.get(mark, older) for mark in map(line_mark, text.split("\n"))}
        return defaultdict(lambda: _UNCOMMITTED, committed)

    def _ranks(
        self, origins: dict[int, Version], writers: dict[int, dict[int, Version]]
    ) -> Iterator[tuple[object, ...]]:
        """Each note's commit, and a rank that sorts by history, then by time."""
        for source, key, kind, path, written, position, marks in self.store.notes_to_rank(origins):
            if kind != HANDOFF:
                yield key, _MEMORY_RANKS[kind], "", "", "", 0
                continue
            origin = origins[source]
            if source in writers:
                lines = [writers[source][mark] for mark in marshal.loads(marks)]
                origin = _origin_of(lines, is_renewed=key == path and not _is_numbered(path))
            date = written or (versions.date_of(origin.time) if origin.time else "")
            rank = f"{origin.moment:019} {written:16} {path} {position:07}"
            yield key, rank, date, origin.commit, origin.author, origin.time


def _newest(files: dict[str, Version]) -> list[str]:
    """The files of the recent scope. Those at a fixed place may be edited at any time, so they always are."""
    by_age = sorted(files, key=lambda path: (files[path].moment, not _is_numbered(path), path))
    fixed = [path for path in by_age[:-RECENT_HANDOFFS] if "/" not in path or path == places.LOG_FILE]
    return fixed + by_age[-RECENT_HANDOFFS:]


def _is_numbered(path: str) -> bool:
    """Whether a file is one of a series, such as `2027-01-04-cart.md`."""
    return sum(map(str.isdigit, path.rpartition("/")[2])) > 1


def _origin_of(lines: list[Version], *, is_renewed: bool) -> Version:
    """Which version a handoff dates from, given the one that wrote each of its lines."""
    by_age = sorted(lines, key=lambda version: version.moment)
    if is_renewed:
        return by_age[-1]
    # An old entry stays old when someone corrects it, retitles it or wraps its lines anew.
    return min(lines[0], by_age[len(by_age) // 2], key=lambda version: version.moment)


def _notes_in(whole: Note, text: str) -> Iterator[tuple[Note, list[Entry], list[str]]]:
    """Each note of a file, oldest first, with its entries and the paths under its Working Tree."""
    if whole.kind == FACTS:
        yield whole._replace(title=whole.path), fact_entries(text), []
        return
    handoffs = read_handoffs(text)
    if whole.kind == TOPIC:
        entries = [entry for handoff in handoffs for entry in handoff_entries(handoff)]
        yield whole._replace(title=topic_name(whole.path)), entries, []
        return
    is_ours = whole.path == places.LOG_FILE
    has_entries = is_ours or is_log(handoffs)
    for handoff in reversed(newest_first(handoffs, appended=is_ours)):
        note = whole._replace(title=handoff.title, date=handoff.date, branch=handoff.branch)
        if not note.earlier:
            note = note._replace(summary=summary_line(handoff), next_step=next_line(handoff))
        if has_entries:
            note = note._replace(key=f"{whole.key}#{handoff.line}", line=handoff.line, end=handoff.end)
        yield note, handoff_entries(handoff), _listed(handoff)


def _listed(handoff: Handoff) -> list[str]:
    """The files and folders under Working Tree. `write` puts each in backticks at the start of a bullet."""
    paths = []
    for item in handoff.part("working_tree"):
        quoted = item.text.split("`")[1:2] if item.text.startswith("`") else []
        if item.kind == BULLET:
            paths += quoted or paths_in(item.text)
    return [path.rstrip("/") for path in paths if path.strip("./*")]


def _on_lines(entries: list[Entry], numbers: set[int], last_line: int) -> Iterator[Entry]:
    ends = [*(entry.line for entry in entries[1:]), last_line + 1]
    for entry, end in zip(entries, ends, strict=False):
        if not numbers.isdisjoint(range(entry.line, end)):
            yield entry
