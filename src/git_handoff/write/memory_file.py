"""Adding and forgetting facts. All else in their files stays as it was saved.

Two branches that both add a line to MEMORY.md conflict, and forges ignore merge drivers. So only a base
branch adds there. On any other, each fact gets a small file of the same form, until compaction moves it.
"""

import os
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from zlib import crc32

from git_handoff.errors import HandoffError
from git_handoff.gate.bases import find_bases, is_base_branch
from git_handoff.git import staging
from git_handoff.git.changes import is_ignored
from git_handoff.index.entries import fact_entries
from git_handoff.lock import writers_lock
from git_handoff.notes.facts import BUCKETS, HEADINGS, fact_line, is_tag, outline, read_facts, split_tags
from git_handoff.notes.model import BULLET, HEADING, KINDS, Item
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import identity, item_id, tokens
from git_handoff.places import FACTS_DIR, MEMORY_FILE, is_facts_file
from git_handoff.project import Project
from git_handoff.rules.structure import excess
from git_handoff.secrets.masking import mask_file
from git_handoff.text import decode, unix_newlines
from git_handoff.write import save

_TITLE = "# Memory"
_DRAFT = "fact"


class Facts:
    """The facts of all files, changed in memory until `save`, which writes all changes or none."""

    def __init__(self, project: Project) -> None:
        self.project = project
        root = project.repo.root
        # In the letter case that this repository uses.
        self.main = min(filter(is_facts_file, os.listdir(root)), default=MEMORY_FILE)
        folder = os.path.join(root, FACTS_DIR)
        waiting = [FACTS_DIR + name for name in sorted(os.listdir(folder))] if os.path.isdir(folder) else []
        self.saved = {path: save.load(project, path) for path in [self.main, *filter(is_facts_file, waiting)]}
        self.files = dict(self.saved)
        self._typed: list[str] = []

    def all(self) -> list[tuple[str, Item]]:
        """Each fact as it is written, after the path of its file."""
        return [(path, fact) for path, data in self.files.items() for fact in facts_in(data)]

    def shown(self) -> list[tuple[str, Item]]:
        """The same for a reader: masked where they stand, since a label or pragma is no part of a fact."""
        texts = {path: mask_file(self.project.repo, path, decode(data)) for path, data in self.files.items()}
        return [(path, fact) for path, text in texts.items() for fact in read_facts(text)]

    def path_of(self, fact: Item) -> str:
        return next(path for path, known in self.all() if known.id == fact.id)

    def add(self, kind: str, text: str, tags: Sequence[str] = (), replaces: str = "") -> tuple[Item, bool]:
        """The fact, and whether it is new. A known one only gains tags. What it `replaces` goes."""
        self._typed.append(text)
        identifier = ""
        if replaces:
            outdated = self.forget(replaces)
            tags = (*outdated.tags, *tags)
            # Handoffs link to a fact by its id, so a rewording keeps it.
            identifier = outdated.id if KINDS[outdated.part] == kind else ""
        text, tags = _cleaned(kind, text, tags)
        known = self.all()
        path = next((path for path, fact in known if is_same(fact, kind, text)), "")
        identifier = _unused(identifier or item_id(text), {fact.id for _, fact in known})
        path = path or self._new_place(fact_line(text, tags, identifier) + kind, identifier)
        self.files[path], fact, is_new = with_fact(self.files.get(path, b""), kind, text, tags, identifier)
        return fact, is_new

    def forget(self, identifier: str) -> Item:
        """Remove the fact with this id, and its copies."""
        found = self.with_id(identifier)
        if not found:
            raise HandoffError(
                "there is no fact with that id",
                "handoff memory list shows the ids; a handoff's item is closed by: handoff write --close ID",
            )
        if len({identity(fact.text) for _, fact in found}) > 1:
            places = " and ".join(f"{path}:{fact.line}" for path, fact in found)
            raise HandoffError(f"different facts share that id, at {places}", "edit them by hand")
        for path, fact in reversed(found):
            self.files[path] = without_facts(self.files[path], [fact])
        return found[0][1]

    def with_id(self, identifier: str) -> list[tuple[str, Item]]:
        wanted = identifier.strip("[]`# ").lower()
        # A line that holds a secret is listed under the id of its masked words.
        lines = {(path, fact.line) for path, fact in (*self.all(), *self.shown()) if fact.id == wanted}
        if not lines:
            entries = fact_entries(decode(self.files[self.main]))
            lines = {(self.main, entry.line) for entry in entries if wanted and entry.old_id == wanted}
        return [(path, fact) for path, fact in self.all() if (path, fact.line) in lines]

    def changed(self) -> dict[str, bytes]:
        """The files to write. One of a branch's that has nothing left in it is not written, but removed."""
        changed = {path: data for path, data in self.files.items() if data != self.saved.get(path, b"")}
        return {path: data for path, data in changed.items() if path == self.main or _says_something(data)}

    def emptied(self) -> list[str]:
        changed = self.changed()
        return [path for path, data in self.saved.items() if self.files[path] != data and path not in changed]

    def save(self) -> save.Stored:
        changed = self.changed()
        stored = save.save(self.project, changed, _DRAFT, "\n".join(self._typed))
        if self.main in changed:
            # Two clones of a base branch meet in a local merge or rebase, where a driver does work.
            staging.merge_by_union(self.project.repo, self.main)
        return stored._replace(notices=stored.notices + save.remove(self.project, self.emptied()))

    def _new_place(self, content: str, identifier: str) -> str:
        bases = find_bases(self.project)
        # Whoever keeps MEMORY.md from git does not want a branch's facts published either.
        if not bases or is_base_branch(self.project, bases) or is_ignored(self.project.repo, self.main):
            return self.main
        # Named after its content, so that the same name never holds two texts.
        return f"{FACTS_DIR}{identifier}-{crc32(content.encode()) & 0xFFFF:04x}.md"


class Filling:
    """A file that takes many facts while it has room. It is parsed once for each kind, not for each fact."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        facts = facts_in(data)
        self._known = {(KINDS[fact.part], identity(fact.text)): fact for fact in facts}
        self._ids = {fact.id for fact in facts}
        self._last: dict[str, Item] = {}  # the fact of each kind that was added last
        self._reached: set[int] = set()  # the limits that leave no more room

    def add(self, kind: str, text: str, tags: Sequence[str], identifier: str, limit: int) -> bool:
        """Whether the file now holds this fact, within a limit on its lines."""
        try:
            fact = with_fact(b"", kind, text, tags, identifier)[1]
            key = kind, identity(fact.text)
            if key in self._known and set(fact.tags) <= set(self._known[key].tags):
                return True
            if limit in self._reached:
                return False
            longer = b"" if key in self._known or fact.id in self._ids else self._after_last(kind, fact)
            if not longer:
                longer, fact, _ = with_fact(self.data, kind, text, tags, identifier)
        except HandoffError:
            return False
        if excess([unix_newlines(longer.decode("utf-8-sig"))], limit):
            self._reached.add(limit)
            return False
        if key not in self._known:
            self._last[kind] = fact
        self.data, self._known[key] = longer, fact
        self._ids.add(fact.id)
        return True

    def _after_last(self, kind: str, fact: Item) -> bytes:
        """The file with a fact below one that was read back from its place. Empty when there is none."""
        if kind not in self._last:
            return b""
        above, last, below = self.data.partition(_line_of(self._last[kind]))
        if not last or last in below:
            return b""  # it has gained a tag, or is also quoted somewhere
        ending = b"\r\n" if below.startswith(b"\r\n") else below[:1]
        return above + last + ending + _line_of(fact) + below


@contextmanager
def editing(project: Project) -> Iterator[Facts]:
    with writers_lock(project.repo.state_dir):
        yield Facts(project)


def facts_in(data: bytes) -> list[Item]:
    return read_facts(decode(data))


def is_same(fact: Item, kind: str, text: str) -> bool:
    return KINDS[fact.part] == kind and identity(fact.text) == identity(text)


def our_facts(data: bytes) -> list[Item]:
    """The facts that are one line with its id, as `memory add` writes it."""
    lines = _split(data)[1]
    return [fact for fact in facts_in(data) if _is_ours(lines, fact)]


def _is_ours(lines: list[bytes], fact: Item) -> bool:
    return fact.line == fact.end and lines[fact.line - 1].rstrip(b"\r\n") == _line_of(fact)


def _line_of(fact: Item) -> bytes:
    return fact_line(fact.text, fact.tags, fact.id).encode()


def with_fact(
    data: bytes, kind: str, text: str, tags: Sequence[str] = (), identifier: str = ""
) -> tuple[bytes, Item, bool]:
    """The file with this fact in it, the fact, and whether it is new."""
    text, tags = _cleaned(kind, text, tags)
    facts = facts_in(data)
    for known in facts:
        if is_same(known, kind, text):
            data, known = with_tags(data, known, tags)
            return data, known, False
    identifier = _unused(identifier or item_id(text), {fact.id for fact in facts})
    line = fact_line(text, tags, identifier)
    edited = _inserted(data, *_place(decode(data), kind, line))
    # Read it back: an unclosed code fence or comment would swallow the line, or others once it is there.
    after = facts_in(edited)
    if [fact.text for fact in after if fact.id != identifier] == [fact.text for fact in facts]:
        for fact in after:
            if (fact.id, KINDS[fact.part], fact.text) == (identifier, kind, text):
                return edited, fact, True
    raise HandoffError(
        f'the fact would not be read back from under "{HEADINGS[kind]}"',
        "close any open code fence or comment in the file, and give the fact as one plain sentence",
    )


def with_tags(data: bytes, fact: Item, tags: Sequence[str]) -> tuple[bytes, Item]:
    """Add tags to a line that we wrote. One written by hand stays as it is."""
    tagged = fact._replace(tags=tuple(dict.fromkeys((*fact.tags, *tags))))
    mark, lines = _split(data)
    if not _is_ours(lines, fact):
        return data, fact
    lines[fact.line - 1] = _line_of(tagged) + _ending(lines[fact.line - 1])
    return mark + b"".join(lines), tagged


def without_facts(data: bytes, facts: Iterable[Item]) -> bytes:
    return without_lines(data, {number for fact in facts for number in range(fact.line, fact.end + 1)})


def without_lines(data: bytes, gone: Collection[int]) -> bytes:
    mark, lines = _split(data)
    return mark + b"".join(line for number, line in enumerate(lines, 1) if number not in gone)


def with_lines(data: bytes, added: Sequence[str]) -> bytes:
    """The file with lines at its end, in its own line ends."""
    return _inserted(data, len(_split(data)[1]), added)


def _says_something(data: bytes) -> bool:
    return any(item.kind != HEADING for item in outline(decode(data)))


def _cleaned(kind: str, text: str, tags: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    if kind not in HEADINGS:
        raise HandoffError("unknown kind of fact", "use one of: " + ", ".join(BUCKETS))
    text, own_tags = split_tags(text.strip().removeprefix("- ").removeprefix("[ ] "))
    decode(text.encode("utf-8", "surrogatepass"))  # refuses what could not be read back as text
    if not tokens(text) or says_nothing(text):
        raise HandoffError("the fact says nothing", 'handoff memory add decision "Use X, because Y"')
    given = ["-".join(tag.lower().split()).removeprefix("#") for entry in tags for tag in entry.split(",")]
    if not all(map(is_tag, given)):
        raise HandoffError(
            "a tag starts with a letter, then holds letters, digits and - _ . /", "--tag billing"
        )
    return text, tuple(dict.fromkeys((*own_tags, *given)))


def _unused(identifier: str, taken: set[str]) -> str:
    padding = ""
    while identifier in taken:
        padding += "x"
        identifier = item_id(f"{identifier} {padding}")
    return identifier


def _place(text: str, kind: str, line: str) -> tuple[int, list[str]]:
    """After how many lines a new fact goes, and the lines to put there."""
    lines = text.removesuffix("\n").split("\n") if text else []
    items = list(outline(text))
    headings = [item for item in items if item.kind == HEADING and KINDS[item.part] == kind]
    if not headings:
        bucket = [f"## {HEADINGS[kind]}", "", line]
        if not lines:
            return 0, [_TITLE, "", *bucket]
        above = [""] if lines[-1].strip() else []
        return len(lines), [*above, *bucket]
    last = next((item for item in headings if item.text.lower() == HEADINGS[kind].lower()), headings[0])
    for item in items[items.index(last) + 1 :]:
        if item.kind == HEADING:
            break
        last = item
    above = [] if last.kind == BULLET else [""]
    below = [""] if last.end < len(lines) and lines[last.end].strip() else []
    return last.end, [*above, line, *below]


def _inserted(data: bytes, after: int, added: Sequence[str]) -> bytes:
    mark, lines = _split(data)
    before = lines[:after]
    ending = next(filter(None, map(_ending, reversed(before))), b"\n")
    if before and not _ending(before[-1]):
        before[-1] += ending
    return mark + b"".join([*before, *(line.encode() + ending for line in added), *lines[after:]])


def _split(data: bytes) -> tuple[bytes, list[bytes]]:
    mark = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
    return mark, data[len(mark) :].splitlines(keepends=True)


def _ending(line: bytes) -> bytes:
    return line[len(line.rstrip(b"\r\n")) :]
