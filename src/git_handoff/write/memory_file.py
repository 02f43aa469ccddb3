"""Adding and forgetting the facts in MEMORY.md. All else in the file stays as it was saved."""

import os
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Sequence

from git_handoff.errors import HandoffError
from git_handoff.findings import Finding
from git_handoff.lock import writers_lock
from git_handoff.notes.facts import BUCKETS, Fact, fact_line, is_tag, outline, read_facts, split_tags
from git_handoff.notes.markdown import HEADING
from git_handoff.notes.model import BULLET
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import item_id
from git_handoff.places import BASELINE_FILE, MEMORY_FILE, is_facts_file
from git_handoff.project import Project, working_bytes
from git_handoff.secrets.scan import redact
from git_handoff.text import decode
from git_handoff.write import save

_TITLE = "# Memory"
_AROUND_WORDS = ",;:?*_`\"'()“”‘’。"


def facts_in(data: bytes) -> list[Fact]:
    return read_facts(decode(data))


def sameness(text: str) -> str:
    """What two spellings of one fact share. Numbers and symbols count: 3.11 is not 3.12, nor C++ C#."""
    words = (word.rstrip(_AROUND_WORDS + ".!").lstrip(_AROUND_WORDS) for word in text.casefold().split())
    return " ".join(word for word in words if word)


def with_fact(
    data: bytes, kind: str, text: str, tags: Sequence[str] = (), identifier: str = ""
) -> tuple[bytes, Fact, bool]:
    """The file with this fact in it, the fact, and whether it is new. A known fact only gains tags."""
    text, tags = _cleaned(kind, text, tags)
    facts = facts_in(data)
    wanted = sameness(text)
    for known in facts:
        if known.kind == kind and sameness(known.text) == wanted:
            data, known = with_tags(data, known, tags)
            return data, known, False
    identifier = _unused(identifier or item_id(text), {fact.id for fact in facts})
    line = fact_line(text, tags, identifier)
    edited = _inserted(data, *_place(decode(data), kind, line))
    # Read it back: an unclosed code fence or comment would swallow the line, or others once it is there.
    after = facts_in(edited)
    if [fact.text for fact in after if fact.id != identifier] == [fact.text for fact in facts]:
        for fact in after:
            if (fact.id, fact.kind, fact.text) == (identifier, kind, text):
                return edited, fact, True
    raise HandoffError(
        f'the fact would not be read back from under "{BUCKETS[kind]}"',
        "close any open code fence or comment in the file, and give the fact as one plain sentence",
    )


def with_tags(data: bytes, fact: Fact, tags: Sequence[str]) -> tuple[bytes, Fact]:
    """Add tags to a line that we wrote. One written by hand stays as it is."""
    merged = tuple(dict.fromkeys((*fact.tags, *tags)))
    if fact.by_hand or merged == fact.tags:
        return data, fact
    mark, lines = _split(data)
    lines[fact.line - 1] = fact_line(fact.text, merged, fact.id).encode() + _ending(lines[fact.line - 1])
    return mark + b"".join(lines), fact._replace(tags=merged)


def without_facts(data: bytes, facts: Iterable[Fact]) -> bytes:
    return without_lines(data, {number for fact in facts for number in range(fact.line, fact.end + 1)})


def without_lines(data: bytes, gone: Collection[int]) -> bytes:
    mark, lines = _split(data)
    return mark + b"".join(line for number, line in enumerate(lines, 1) if number not in gone)


def with_lines(data: bytes, added: Sequence[str]) -> bytes:
    """The file with lines at its end, in its own line ends."""
    return _inserted(data, len(_split(data)[1]), added)


def _cleaned(kind: str, text: str, tags: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    if kind not in BUCKETS:
        raise HandoffError("unknown kind of fact", "use one of: " + ", ".join(BUCKETS))
    text, own_tags = split_tags(text.strip().removeprefix("- ").removeprefix("[ ] "))
    decode(text.encode("utf-8", "surrogatepass"))  # refuses what could not be read back as text
    if not sameness(text) or says_nothing(text):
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
    blocks = list(outline(text))
    headings = [
        index for index, (block, found) in enumerate(blocks) if found == kind and block.kind == HEADING
    ]
    if not headings:
        above = [_TITLE, ""] if not lines else [""] if lines[-1].strip() else []
        return len(lines), [*above, f"## {BUCKETS[kind]}", "", line]
    named = (index for index in headings if blocks[index][0].text.lower() == BUCKETS[kind].lower())
    index = next(named, headings[0])
    while index + 1 < len(blocks) and blocks[index + 1][0].kind != HEADING:
        index += 1
    last = blocks[index][0]
    below = [""] if last.end < len(lines) and lines[last.end].strip() else []
    return last.end, [*([] if last.kind == BULLET else [""]), line, *below]


def _inserted(data: bytes, after: int, added: Sequence[str]) -> bytes:
    mark, lines = _split(data)
    before = lines[:after]
    ending = next(filter(None, map(_ending, reversed(before))), b"\n")
    unfinished = [ending] if before and not _ending(before[-1]) else []
    return mark + b"".join(
        [*before, *unfinished, *(line.encode() + ending for line in added), *lines[after:]]
    )


def _split(data: bytes) -> tuple[bytes, list[bytes]]:
    mark = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
    return mark, data[len(mark) :].splitlines(keepends=True)


def _ending(line: bytes) -> bytes:
    return line[len(line.rstrip(b"\r\n")) :]


def facts_path(project: Project) -> str:
    """MEMORY.md, in the letter case that this repository uses."""
    return min(filter(is_facts_file, os.listdir(project.repo.root)), default=MEMORY_FILE)


def shown_text(project: Project) -> str:
    """MEMORY.md, with any secret in it masked."""
    text = decode(save.load(project, facts_path(project)))
    return redact(text, working_bytes(project.repo, BASELINE_FILE))


def shown_facts(project: Project) -> list[Fact]:
    return read_facts(shown_text(project))


def remember(
    project: Project, kind: str, text: str, tags: Sequence[str] = (), replaces: str = ""
) -> tuple[Fact, bool, list[Finding]]:
    """The fact as MEMORY.md now holds it, whether it is new, and warnings. What it `replaces` goes."""
    with writers_lock(project.repo.state_dir):
        path = facts_path(project)
        old = save.load(project, path)
        data, fact, is_new = revised(old, kind, text, tags, replaces)
        return fact, is_new, save.save(project, path, data, old)


def revised(
    data: bytes, kind: str, text: str, tags: Sequence[str], replaces: str
) -> tuple[bytes, Fact, bool]:
    """What `remember` would make of a file."""
    if not replaces:
        return with_fact(data, kind, text, tags)
    outdated = with_id(data, replaces)
    first = outdated[0]
    # Handoffs link to a fact by its id, so a rewording keeps it.
    identifier = first.id if first.kind == kind else ""
    return with_fact(without_facts(data, outdated), kind, text, (*first.tags, *tags), identifier)


def forget(project: Project, identifier: str) -> Fact:
    """Remove a fact, and return it."""
    with writers_lock(project.repo.state_dir):
        path = facts_path(project)
        old = save.load(project, path)
        facts = with_id(old, identifier)
        save.save(project, path, without_facts(old, facts), old)
        return facts[0]


def with_id(data: bytes, identifier: str) -> list[Fact]:
    """The fact with this id, and its copies."""
    wanted = identifier.strip("[]`# ").lower()
    # A line that holds a secret is listed under the id of its masked words.
    shown = {fact.line for fact in read_facts(redact(decode(data))) if fact.id == wanted}
    facts = [fact for fact in facts_in(data) if fact.id == wanted or fact.line in shown]
    if not facts:
        raise HandoffError(
            f"{MEMORY_FILE} has no fact with that id",
            "handoff memory list shows the ids; an item of a handoff is closed by: handoff write --close ID",
        )
    if len({sameness(fact.text) for fact in facts}) > 1:
        lines = " and ".join(str(fact.line) for fact in facts)
        raise HandoffError(f"different facts share that id, on lines {lines}", f"edit {MEMORY_FILE} by hand")
    return facts
