"""`memory compact`: old handoffs go, and what they leave open moves to MEMORY.md."""

from collections.abc import Collection, Iterable, Sequence
from posixpath import dirname
from typing import NamedTuple

from git_handoff import places
from git_handoff.errors import HandoffError
from git_handoff.files import inside, replace
from git_handoff.gate.content import check_text
from git_handoff.gate.documents import edited_handoffs
from git_handoff.gate.update import update_among
from git_handoff.git import changes
from git_handoff.git.staging import add, changed_paths
from git_handoff.git.state import operation
from git_handoff.index.brief import current_notes
from git_handoff.index.database import Index, open_index
from git_handoff.index.entries import FACTS, HANDOFF, LASTING_PARTS, SEEN_TAG, TAGGED_PARTS, Entry, Note
from git_handoff.index.schema import marks
from git_handoff.index.threads import open_entries
from git_handoff.lock import writers_lock
from git_handoff.notes.facts import Fact
from git_handoff.notes.model import PARTS
from git_handoff.places import HANDOFF_FILE
from git_handoff.project import Project
from git_handoff.rules.document import Document
from git_handoff.rules.structure import excess
from git_handoff.text import decode
from git_handoff.write import memory_file, save
from git_handoff.write.memory_file import facts_path
from git_handoff.write.save import stage_saved
from git_handoff.write.targets import committed_text
from git_handoff.write.topics import topic_path

# The topic that takes each part, as far as MEMORY.md does not.
ARCHIVES = {"decisions": "earlier-decisions", "should_know": "earlier-notes"}

_KINDS = {"decisions": "decision", "dead_ends": "dead-end"}  # every other part is kept as a thread


class Pruned(NamedTuple):
    data: bytes
    closed: list[Fact]
    duplicates: list[Fact]


class Promoted(NamedTuple):
    data: bytes
    facts: list[Entry]
    archived: list[Entry]
    unplaced: list[Entry]  # their handoffs have to stay


def prune(data: bytes, closed_ids: Collection[str]) -> Pruned:
    """The file without the closed and repeated lines that we wrote. Those written by hand stay."""
    facts = memory_file.facts_in(data)
    closed = [fact for fact in facts if fact.id in closed_ids and not fact.by_hand]
    kept: dict[tuple[str, str], Fact] = {}
    duplicates = []
    for fact in sorted(facts, key=lambda fact: not fact.by_hand):
        first = (
            kept.setdefault((fact.kind, memory_file.sameness(fact.text)), fact)
            if fact not in closed
            else fact
        )
        if first is not fact and not fact.by_hand:
            data, kept[fact.kind, memory_file.sameness(fact.text)] = memory_file.with_tags(
                data, first, fact.tags
            )
            duplicates.append(fact)
    return Pruned(memory_file.without_facts(data, [*closed, *duplicates]), closed, duplicates)


def promote(data: bytes, entries: Sequence[Entry], max_lines: int) -> Promoted:
    """Threads, dead ends and triggers may fill the budget. Decisions leave a quarter of it free."""
    placed, archived, unplaced = list[Entry](), list[Entry](), list[Entry]()
    full: set[int] = set()
    for entry in sorted(entries, key=lambda entry: entry.part == "decisions"):
        limit = max_lines * 3 // 4 if entry.part == "decisions" else max_lines
        longer = None if limit in full or entry.part == "should_know" else _with_entry(data, entry)
        if longer and excess(decode(longer).split("\n"), limit):
            full.add(limit)
        elif longer:
            data = longer
            placed.append(entry)
            continue
        (archived if entry.part in ARCHIVES else unplaced).append(entry)
    return Promoted(data, placed, archived, unplaced)


def with_archived(data: bytes, part: str, entries: Iterable[Entry]) -> bytes:
    known = set(decode(data).split("\n"))
    lines = dict.fromkeys(line for entry in entries if (line := f"- {entry.text}") not in known)
    start = (
        [] if data else [f"# {ARCHIVES[part].replace('-', ' ').capitalize()}", "", f"## {PARTS[part]}", ""]
    )
    return memory_file.with_lines(data, [*start, *reversed(lines)]) if lines else data


def _with_entry(data: bytes, entry: Entry) -> bytes | None:
    tags = [entry.part] if entry.part in TAGGED_PARTS else []
    # The versions of handoff.md are still counted afterwards, from history.
    if entry.part == "dead_ends" and entry.times > 1 and entry.path.lower() != HANDOFF_FILE:
        tags.append(f"{SEEN_TAG}{entry.times}")
    try:
        return memory_file.with_fact(data, _KINDS.get(entry.part, "thread"), entry.text, tags, entry.id)[0]
    except HandoffError:
        return None


class Plan(NamedTuple):
    pruned: Pruned
    promoted: Promoted
    removed: list[Note]  # oldest first
    staying: int  # old handoffs that hold something with no other place
    files: dict[str, tuple[bytes, bytes]]  # each changed file, before and after


def plan_compaction(project: Project, keep: int) -> Plan:
    if operation(project.repo):
        raise HandoffError("git is in the middle of a merge, rebase or pick", "finish that, then try again")
    path = facts_path(project)
    before = save.load(project, path)
    with open_index(project) as index:
        pruned = prune(before, {identifier for identifier, _ in index.closings()})
        old = _old_notes(index, keep)
        going, blocked = dict(old), set[str]()
        durable = open_entries(index, kinds=[HANDOFF])
        durable += index.entries_where(
            "part = 'should_know' AND kind = ? ORDER BY rank DESC, line DESC", HANDOFF
        )
        endings = _endings(index, {fact.id for fact in memory_file.facts_in(pruned.data)})
        # A handoff that has to stay may need another one to, so go round until nothing changes.
        while True:
            going = {key: note for key, note in going.items() if key not in blocked}
            entries = [entry for entry in durable if entry.note in going]
            promoted = promote(pruned.data, entries, project.settings.memory_max_lines)
            files = {path: (before, promoted.data), **_archives(project, promoted.archived)}
            blocked = {entry.note for entry in (*promoted.unplaced, *_refused(project, files, entries))}
            blocked |= {ender for ender, stater in endings if ender in going and stater not in going}
            if not blocked:
                break
    removed = [note for note in reversed(going.values()) if not note.earlier]
    files |= _shorter_log(project, [note for note in removed if note.path == places.LOG_FILE])
    _require_same_verdict(project, removed, files)
    changed = {path: texts for path, texts in files.items() if texts[0] != texts[1]}
    return Plan(pruned, promoted, removed, len(old) - len(going), changed)


def compact(project: Project, plan: Plan, keep: int) -> None:
    """Memory is written before any handoff goes, so that stopping halfway loses nothing."""
    with writers_lock(project.repo.state_dir):
        if plan_compaction(project, keep) != plan:
            raise HandoffError("the notes have changed since the plan was made", "handoff memory compact")
        for path, (before, after) in plan.files.items():
            save.save(project, path, after, before)
        if notes := [note.path for note in plan.removed if note.path != places.LOG_FILE]:
            _keep_folders(project, notes)
            save.remove(project, notes)
        if places.LOG_FILE in plan.files:
            from git_handoff.write.saved_graph import update_graph

            stage_saved(project, update_graph(project))


def _keep_folders(project: Project, removed: list[str]) -> None:
    """Git would take an emptied folder for a renamed one, and refuse to merge a branch with a note in it."""
    staying = set(changes.tracked(project.repo, [places.NOTES_DIR])).difference(removed)
    emptied = set(map(dirname, removed)).difference(map(dirname, staying))
    if keepers := [folder + places.FOLDER_KEEPER for folder in sorted(emptied)]:
        for path in keepers:
            replace(inside(project.repo.root, path), b"")
        add(project.repo, keepers, force=True)


def _old_notes(index: Index, keep: int) -> dict[str, Note]:
    """The handoffs that history holds word for word, but for the newest. Files kept by hand never go."""
    project, notes = index.project, index.notes(HANDOFF)
    spared = {note.key for note in (*notes[:keep], *current_notes(index).trail[:1])}
    # A compaction that was stopped may have taken a note out of the index, but not yet off the disk.
    edited = {
        path for path, status in changed_paths(project.repo, [places.NOTES_DIR]).items() if status != "??"
    }
    log = decode(save.load(project, places.LOG_FILE)).split("\n")
    committed_log = committed_text(project, places.LOG_FILE)

    def is_in_history(note: Note) -> bool:
        if note.path == places.LOG_FILE:
            # Text above the entries is the log's own introduction.
            is_entry = note.line > 1 or log[0].startswith("## ")
            return is_entry and "\n".join(log[note.line - 1 : note.end]) in committed_log
        if not places.is_note(note.path) or note.path in edited or note.key != note.path:
            return note.earlier
        return decode(save.load(project, note.path)) == committed_text(project, note.path) != ""

    return {
        note.key: note for note in notes if note.commit and note.key not in spared and is_in_history(note)
    }


def _endings(index: Index, fact_ids: set[str]) -> list[tuple[str, str]]:
    """Each handoff that ends an item, with each note whose words would reopen it without that handoff."""
    query = f"""
        SELECT DISTINCT ending.note, said.note, said.kind, said.id FROM (
            SELECT id, note FROM closings
            UNION SELECT id, note FROM entries WHERE kind = ? AND (ticked OR part = 'done')
        ) AS ending JOIN entries AS said USING (id)
        WHERE said.note != ending.note AND NOT said.open AND +said.part IN {marks(LASTING_PARTS)}
    """
    rows = index.rows(query, HANDOFF, *LASTING_PARTS)
    return [(ender, stater) for ender, stater, kind, id_ in rows if kind != FACTS or id_ in fact_ids]


def _archives(project: Project, entries: list[Entry]) -> dict[str, tuple[bytes, bytes]]:
    files = {}
    for part, topic in ARCHIVES.items():
        if own := [entry for entry in entries if entry.part == part]:
            before = save.load(project, path := topic_path(project, topic))
            files[path] = (before, with_archived(before, part, own))
    return files


def _refused(project: Project, files: dict[str, tuple[bytes, bytes]], entries: list[Entry]) -> list[Entry]:
    """An old note may hold what the rules would refuse as a new line."""
    lines = []
    for path, (before, after) in files.items():
        text = decode(after)
        errors = [
            found for found in check_text(project, path, text, decode(before)) if found.severity == "error"
        ]
        lines += [text.split("\n")[error.line - 1] for error in errors]
    return [entry for entry in entries if any(entry.text[:60] in line for line in lines)]


def _shorter_log(project: Project, entries: list[Note]) -> dict[str, tuple[bytes, bytes]]:
    if not entries:
        return {}
    before = save.load(project, places.LOG_FILE)
    lines = decode(before).split("\n")
    gone = set[int]()
    for entry in entries:
        end = entry.end
        while end < len(lines) and lines[end].strip() in ("", "---"):
            end += 1
        gone.update(range(entry.line, end + 1))
    return {places.LOG_FILE: (before, memory_file.without_lines(before, gone))}


def _require_same_verdict(
    project: Project, removed: list[Note], files: dict[str, tuple[bytes, bytes]]
) -> None:
    """Within one commit, words that move from a removed note to a new one are no update."""
    changed = changed_paths(project.repo, project.places.handoff_pathspecs())
    pending = edited_handoffs(project, changed) if removed else []
    if not update_among(project, pending, project.repo.head):
        return
    notes = (note.path for note in removed if note.path not in files)
    deleted = [Document(path, places.HANDOFF, "", committed_text(project, path)) for path in notes]
    if not update_among(project, [*pending, *deleted], project.repo.head):
        raise HandoffError(
            "the uncommitted handoff repeats one that would be removed", "commit it, then try again"
        )
