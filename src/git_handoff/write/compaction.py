"""`memory compact`: old handoffs go, and what they hold beyond the state of their day moves to memory."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from posixpath import dirname
from typing import NamedTuple

from git_handoff import places
from git_handoff.errors import HandoffError
from git_handoff.gate.content import check_files
from git_handoff.gate.documents import edited_handoffs
from git_handoff.gate.update import update_among
from git_handoff.git import changes, staging
from git_handoff.git.state import operation
from git_handoff.index.current import find_current
from git_handoff.index.database import Index, open_index
from git_handoff.index.entries import FACTS, HANDOFF, SEEN_TAG, TAGGED_PARTS, Entry, handoff_entries
from git_handoff.index.store import Note
from git_handoff.lock import writers_lock
from git_handoff.notes import render
from git_handoff.notes.headings import exact_part
from git_handoff.notes.model import (
    BULLET,
    CODE,
    KINDS,
    LASTING_PARTS,
    META,
    OTHER,
    ROW,
    THREAD_PARTS,
    Item,
    grouped,
)
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.words import gist, identity, is_alike
from git_handoff.project import Project
from git_handoff.rules.document import Document
from git_handoff.secrets.scan import REDACTED
from git_handoff.text import decode, shorten
from git_handoff.write import memory_file, save
from git_handoff.write.beside_log import update_graph
from git_handoff.write.given import from_markdown
from git_handoff.write.memory_file import Facts, Filling, facts_in, our_facts
from git_handoff.write.targets import committed_text, lasting_commit
from git_handoff.write.topics import topic_path, with_entries

DECISIONS_TOPIC, NOTES_TOPIC = "earlier-decisions", "earlier-notes"

# What a handoff says of its own day. History keeps that, once the handoff has reached a base.
_STATE_PARTS = ("summary", "done", "next_steps", "memory_ids", "closed", "working_tree")
# These leave a quarter of MEMORY.md free, and go to a topic where they do not fit.
_YIELDING_PARTS = ("decisions", "should_know")
# Lines that say nothing away from their document: the definitions of links, and the frame of a fold.
_LINK_DEFINITION = r"""\[[^\]^]++\]:\s*+(?=\S*[/.#])\S++(?:\s++["'(][^"')]*+["')])?"""
_MARKUP = rf"(?s)(?:(?>{_LINK_DEFINITION}|</?details[^>]*+>|<summary>.*?</summary>)\s*+)++"
_FOLD_TAG = r"(?<!`)</?(?:details|summary)(?: open)?>"


class OldNote(NamedTuple):
    note: Note
    text: str  # as it is written; empty for a version of handoff.md that only history has
    is_on_base: bool


class Plan(NamedTuple):
    closed: list[Item]  # the facts that go
    duplicates: list[Item]
    gathered: list[Item]  # the facts of branches that move to MEMORY.md
    promoted: list[Entry]
    doubts: list[tuple[Entry, Entry]]  # a thread that is not promoted, and what seems to have finished it
    removed: list[Note]  # oldest first
    staying: int  # old handoffs that hold something with no other place
    topics: list[str]  # the paths of those that get text
    files: dict[str, bytes]
    emptied: list[str]  # the files of branches' facts that go


def plan_compaction(project: Project, keep: int, is_finished: Mapping[str, bool]) -> Plan:
    """`is_finished` holds the user's answers about the doubts of an earlier plan, by id."""
    if operation(project.repo):
        raise HandoffError("git is in the middle of a merge, rebase or pick", "finish that, then try again")
    with open_index(project) as index:
        old = _old_notes(index, keep)
        entries, closings = index.entries(), index.closings()
        still_open = [entry for entry in index.open_entries(LASTING_PARTS) if not is_finished.get(entry.id)]
    open_ids = {entry.id for entry in still_open}
    facts, limit = Facts(project), project.settings.memory_max_lines
    closed, duplicates = _prune(facts, {identifier for identifier, _ in closings} - open_ids)
    gathered = _gather(facts, limit)
    pruned = {fact.id for fact in closed}
    entries = [entry for entry in entries if entry.kind != FACTS or entry.id not in pruned]
    endings = _endings(entries, closings, open_ids)
    doubts = _doubts([entry for entry in still_open if entry.id not in is_finished], entries, old)
    going = set(old) - _refused(project, old) - {entry.note for entry, _ in doubts}
    # A handoff that has to stay may need another one to, so go round until nothing changes.
    while True:
        own = [entry for entry in still_open if entry.note in going and not _is_markup(entry.text)]
        memory, promoted, unplaced = _promote(facts.files[facts.main], own, limit)
        gone = {key for key in going if old[key].text}
        blocked = {entry.note for entry in unplaced if entry.part not in _YIELDING_PARTS}
        blocked |= {ender for ender, stater in endings if ender in gone and stater not in gone}
        if not blocked:
            break
        going -= blocked
    facts.files[facts.main] = memory
    elsewhere = {identity(fact.text) for _, fact in facts.all()}
    elsewhere |= {identity(entry.text) for entry in still_open if entry.note not in gone}
    leaving = [note for key, note in reversed(old.items()) if key in gone]
    removed = [note.note for note in leaving]
    archives = _archives(project, leaving, open_ids, elsewhere)
    _require_same_verdict(project, removed)
    staying = sum(1 for key in old if key not in going and old[key].text)
    return Plan(
        closed=closed,
        duplicates=duplicates,
        gathered=gathered,
        promoted=promoted,
        doubts=doubts,
        removed=removed,
        staying=staying,
        topics=list(archives),
        files=facts.changed() | archives | _shorter_log(project, removed),
        emptied=facts.emptied(),
    )


def compact(project: Project, plan: Plan, keep: int, is_finished: Mapping[str, bool]) -> list[str]:
    """Memory is written before any handoff goes, so that stopping halfway loses nothing. Gives notices."""
    with writers_lock(project.repo.state_dir):
        if plan_compaction(project, keep, is_finished) != plan:
            raise HandoffError("the notes have changed since the plan was made", "handoff memory compact")
        notices = save.save_moved(project, plan.files)
        notes = [note.path for note in plan.removed if note.path != places.LOG_FILE]
        notices += _keep_folders(project, notes) + save.remove(project, [*plan.emptied, *notes])
        if places.LOG_FILE in plan.files:
            notices += save.stage(project, update_graph(project))
        return notices


def _old_notes(index: Index, keep: int) -> dict[str, OldNote]:
    """The committed handoffs but for the newest, newest first. Files kept by hand never go."""
    project, notes = index.project, index.notes(HANDOFF)
    # After a merge from the base, this branch's own handoff may not be among the newest.
    current = find_current(index, project.repo.head).note
    spared = {note.key for note in (*notes[:keep], current) if note}
    # A compaction that was stopped may have taken a note out of the index, but not yet off the disk.
    changed = staging.changed_paths(project.repo, [places.NOTES_DIR])
    edited = {path for path, status in changed.items() if status != "??"}
    base = lasting_commit(project)
    log = decode(save.load(project, places.LOG_FILE)).split("\n")
    logs = committed_text(project, places.LOG_FILE), committed_text(project, places.LOG_FILE, base)
    old = {}
    for note in notes:
        if not note.commit or note.key in spared or note.path in edited:
            continue
        if note.earlier:
            if project.places.layout == "file" and note.path.lower() == places.HANDOFF_FILE:
                old[note.key] = OldNote(note, "", is_on_base=True)
        elif note.path == places.LOG_FILE:
            text = "\n".join(log[note.line - 1 : note.end])
            # Text above the entries is the log's own introduction.
            if (note.line > 1 or text.startswith("## ")) and text in logs[0]:
                old[note.key] = OldNote(note, text, text in logs[1])
        elif places.is_note(note.path) and note.key == note.path:
            text = decode(save.load(project, note.path))
            if text and text == committed_text(project, note.path):
                old[note.key] = OldNote(note, text, text == committed_text(project, note.path, base))
    return old


def _prune(facts: Facts, closed_ids: Collection[str]) -> tuple[list[Item], list[Item]]:
    """Take out the closed and the repeated lines that we wrote. Those written by hand stay."""
    closed, duplicates = [], []
    for path, data in facts.files.items():
        ours = our_facts(data)
        lines = {fact.line for fact in ours}
        kept = {(fact.part, identity(fact.text)): fact for fact in facts_in(data) if fact.line not in lines}
        going = []
        for fact in ours:
            key = (fact.part, identity(fact.text))
            if fact.id in closed_ids:
                closed.append(fact)
            elif key in kept:
                data, kept[key] = memory_file.with_tags(data, kept[key], fact.tags)
                duplicates.append(fact)
            else:
                kept[key] = fact
                continue
            going.append(fact)
        facts.files[path] = memory_file.without_facts(data, going)
    return closed, duplicates


def _gather(facts: Facts, limit: int) -> list[Item]:
    """Move the facts that branches added into MEMORY.md, as far as it has room."""
    gathered, memory = [], Filling(facts.files[facts.main])
    for path in reversed([path for path in facts.files if path != facts.main]):
        for fact in reversed(our_facts(facts.files[path])):
            if memory.add(KINDS[fact.part], fact.text, fact.tags, fact.id, limit):
                facts.files[path] = memory_file.without_facts(facts.files[path], [fact])
                gathered.append(fact)
    facts.files[facts.main] = memory.data
    return gathered


def _endings(
    entries: Sequence[Entry], closings: Sequence[tuple[str, str]], open_ids: Collection[str]
) -> set[tuple[str, str]]:
    """Each handoff that ends an item, with each note whose words would reopen it without that handoff."""
    finishing = (entry for entry in entries if entry.kind != FACTS and (entry.ticked or entry.part == "done"))
    enders: dict[str, set[str]] = {}
    for identifier, note in (*closings, *((entry.id, entry.note) for entry in finishing)):
        enders.setdefault(identifier, set()).add(note)
    return {
        (ender, entry.note)
        for entry in entries
        if entry.part in LASTING_PARTS and entry.id not in open_ids
        for ender in enders.get(entry.id, set()) | enders.get(entry.old_id, set())
        if ender != entry.note
    }


def _doubts(still_open: list[Entry], entries: list[Entry], old: Collection[str]) -> list[tuple[Entry, Entry]]:
    done = [(entry, gist(entry.text)) for entry in entries if entry.kind == HANDOFF and entry.part == "done"]
    doubts = []
    for entry in still_open:
        if entry.note in old and entry.part in THREAD_PARTS:
            words = gist(entry.text)
            # Much the same words are a reason to ask, and no more.
            endings = (other for other, said in done if other.rank > entry.rank and is_alike(words, said))
            ending = next(endings, None)
            if ending:
                doubts.append((entry, ending))
    return doubts


def _refused(project: Project, old: Mapping[str, OldNote]) -> set[str]:
    """An old note may hold what the rules would refuse as a new line."""
    keys = {f"{places.TOPICS_DIR}{number}.md": key for number, key in enumerate(old)}
    findings = check_files(project, [(path, old[key].text.encode()) for path, key in keys.items()])
    return {keys[finding.path] for finding in findings if finding.severity == "error"}


def _promote(data: bytes, entries: Sequence[Entry], max_lines: int) -> tuple[bytes, list[Entry], list[Entry]]:
    """MEMORY.md with as many of these as fit, those that it took, and those that it did not."""
    memory, placed, unplaced = Filling(data), [], []
    for entry in sorted(entries, key=lambda entry: entry.part in _YIELDING_PARTS):
        before = memory.data
        if not _add_entry(memory, entry, max_lines):
            unplaced.append(entry)
        elif memory.data != before:
            placed.append(entry)
    return memory.data, placed, unplaced


def _add_entry(memory: Filling, entry: Entry, max_lines: int) -> bool:
    """An entry cannot be a fact when it is masked, or is a row that needs its table."""
    is_yielding = entry.part in _YIELDING_PARTS
    if REDACTED in entry.text or (is_yielding and entry.text.startswith("|")):
        return False
    tags = [entry.part] if entry.part in TAGGED_PARTS else []
    # The versions of handoff.md are still counted afterwards, from history.
    if entry.part == "dead_ends" and entry.times > 1 and entry.path.lower() != places.HANDOFF_FILE:
        tags.append(f"{SEEN_TAG}{entry.times}")
    # "It locked the table" says little without the subheading that it stood under.
    heading = " / ".join(name for name in entry.heading.split(" / ") if exact_part(name) == OTHER)
    text = f"{heading}: {entry.text}" if heading else entry.text
    if entry.text.startswith(("<details", "<summary")) or entry.text.endswith("</details>"):
        text = re.sub(_FOLD_TAG, " ", text)  # left open, a tag would fold the rest of MEMORY.md
    kind = "thread" if entry.part in TAGGED_PARTS else KINDS[entry.part]
    return memory.add(kind, text, tags, entry.id, max_lines * 3 // 4 if is_yielding else max_lines)


def _is_markup(text: str) -> bool:
    return re.fullmatch(_MARKUP, text) is not None


def _archives(
    project: Project, leaving: list[OldNote], open_ids: Collection[str], elsewhere: Collection[str]
) -> dict[str, bytes]:
    """The two topics, with all that neither MEMORY.md nor history keeps of these handoffs."""
    added: dict[str, list[str]] = {DECISIONS_TOPIC: [], NOTES_TOPIC: []}
    for old in leaving:
        dropped = set(_needless_lines(old, open_ids, elsewhere))
        lines = [line for number, line in enumerate(old.text.split("\n"), 1) if number not in dropped]
        additions = from_markdown(render.without_header("\n".join(lines)), "log")
        title = f"## {old.note.date} - {shorten(old.note.summary, 60).rstrip('.,;:!') or 'Handoff'}\n"
        for topic, texts in added.items():
            own = [one for one in additions if (one.part == "decisions") == (topic == DECISIONS_TOPIC)]
            if own:
                texts.append(render.extended(title, own, "log"))
    return {
        topic_path(project, name): with_entries(project, name, texts)
        for name, texts in added.items()
        if texts
    }


def _needless_lines(old: OldNote, open_ids: Collection[str], elsewhere: Collection[str]) -> Iterator[int]:
    """The lines whose words history or another file has. What is in doubt is kept."""
    for handoff in read_handoffs(old.text):
        entries = handoff_entries(handoff)
        ended = {entry.line for entry in entries if entry.part in LASTING_PARTS and entry.id not in open_ids}
        sections = render.outer_sections(handoff)
        opening = range(1, sections[0].line if sections else handoff.end + 1)
        if old.is_on_base and all(item.kind == META for item in handoff.items if item.line in opening):
            yield from opening
        for section in sections:
            span = range(section.line, section.end + 1)
            items = [item for item in handoff.items if item.line in span]
            if any(item.kind in (CODE, ROW) or _is_markup(item.text) for item in items):
                continue  # a command, a table or a link's address is looked up long after its day
            groups = list(grouped(items, lambda first, item: item.depth > first.depth))
            # Anything but a plain list under a plain heading stays whole, as its pieces explain each other.
            is_list = all(item.kind == BULLET and item.heading == section.heading for item in items)
            is_plain = is_list and render.is_our_heading(section)
            needless = []
            for group in groups:
                first = group[0]
                is_over = first.part in _STATE_PARTS or (first.kind == BULLET and first.line in ended)
                is_spare = says_nothing(first.text) or identity(first.text) in elsewhere
                if (is_spare and is_plain and len(group) == 1) or (old.is_on_base and is_over):
                    needless.append(group)
            if len(needless) == len(groups) and (old.is_on_base or is_plain):
                yield from span
            elif section.part not in _STATE_PARTS:
                for group in needless:
                    yield from range(group[0].line, group[-1].end + 1)


def _shorter_log(project: Project, removed: list[Note]) -> dict[str, bytes]:
    before = save.load(project, places.LOG_FILE)
    lines = decode(before).split("\n")
    gone: set[int] = set()
    for entry in removed:
        if entry.path == places.LOG_FILE:
            end = entry.end
            while end < len(lines) and lines[end].strip() in ("", "---"):
                end += 1
            gone.update(range(entry.line, end + 1))
    return {places.LOG_FILE: memory_file.without_lines(before, gone)} if gone else {}


def _keep_folders(project: Project, removed: list[str]) -> list[str]:
    """Git would take an emptied folder for a renamed one, and refuse to merge a branch with a note in it."""
    staying = set(changes.tracked(project.repo, [places.NOTES_DIR])).difference(removed)
    emptied = set(map(dirname, removed)).difference(map(dirname, staying))
    keepers = [folder + places.FOLDER_KEEPER for folder in sorted(emptied)]
    for path in keepers:
        save.store(project, path, "")
    return staging.stage(project.repo, keepers, force=True)


def _require_same_verdict(project: Project, removed: list[Note]) -> None:
    """Within one commit, words that move from a removed note to a new one are no update."""
    changed = staging.changed_paths(project.repo, project.places.handoff_pathspecs())
    pending = edited_handoffs(project, changed) if removed else []
    if not update_among(project, pending, project.repo.head):
        return
    notes = (note.path for note in removed if note.path != places.LOG_FILE)
    deleted = [Document(path, places.HANDOFF, "", committed_text(project, path)) for path in notes]
    if not update_among(project, [*pending, *deleted], project.repo.head):
        raise HandoffError(
            "the uncommitted handoff repeats one that would be removed", "commit it, then try again"
        )
