"""The graph of notes, items and files."""

import re
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any, NotRequired, TypedDict

from git_handoff import places
from git_handoff.index.database import Index
from git_handoff.index.entries import FACTS, HANDOFF, TOPIC, Entry, closed_ids
from git_handoff.index.sources import topic_name
from git_handoff.index.store import Note
from git_handoff.index.threads import recurring
from git_handoff.notes.markup import plain
from git_handoff.notes.model import KINDS, LASTING_PARTS
from git_handoff.notes.words import ids_in
from git_handoff.text import shorten

GENERATOR = "git-handoff"

_LABEL_CHARS = 400
_ITEM_TYPES = ("decision", "dead-end", "thread", "revisit")  # the kinds that a handoff gives a node each


class Node(TypedDict):
    id: str
    type: str  # handoff, decision, dead-end, thread, revisit, fact, topic or file
    label: str
    path: str  # from the repository's root
    date: NotRequired[str]
    branch: NotRequired[str]
    tags: NotRequired[list[str]]
    durable: NotRequired[bool]  # it stands in MEMORY.md, or is a topic memory
    closed: NotRequired[bool]


class Edge(TypedDict):
    source: str
    target: str
    relation: str  # recorded_in, mentions, references or closes


class Graph(TypedDict):
    generator: str
    nodes: list[Node]  # handoffs come newest first
    edges: list[Edge]
    digests: list[dict[str, Any]]  # the dead ends that recur


def fingerprint(*pieces: object) -> str:
    return blake2b(ascii(pieces).encode(), digest_size=10).hexdigest()[:12]


def note_graph(note: Note, entries: list[Entry]) -> tuple[list[Node], list[Edge]]:
    """A handoff's or topic's own node comes first. Edges may end at nodes that other notes bring."""
    own = [] if note.kind == FACTS else [_note_node(note, entries)]
    nodes = {node["id"]: node for node in own}
    links = []
    for entry in entries:
        if note.kind == FACTS or (note.kind == HANDOFF and KINDS.get(entry.part) in _ITEM_TYPES):
            source = entry.id
            nodes.setdefault(source, _item_node(note, entry))
            links += [(source, node["id"], "recorded_in") for node in own]
        else:
            source = own[0]["id"]
        for path in entry.paths:
            if places.is_topic(path):
                links.append((source, _topic_id(path), "references"))
            else:
                nodes[f"file:{path}"] = Node(id=f"file:{path}", type="file", label=path, path=path)
                links.append((source, f"file:{path}", "mentions"))
        links += [(source, target, relation) for target, relation in _citations(entry) if target != source]
    edges = [Edge(source=start, target=end, relation=how) for start, end, how in dict.fromkeys(links)]
    return list(nodes.values()), edges


def _note_node(note: Note, entries: list[Entry]) -> Node:
    if note.kind != HANDOFF:
        return Node(id=_topic_id(note.title), type="topic", label=note.title, path=note.path, durable=True)
    # Neither a line number nor a commit is part of the id, as merges and rebases change those.
    identity = fingerprint(note.path, note.title, [entry.text for entry in entries])
    label = shorten(note.summary or note.title or note.path, _LABEL_CHARS)
    return Node(
        id=f"handoff:{identity}",
        type="handoff",
        label=label,
        path=note.path,
        date=note.date,
        branch=note.branch,
    )


def _item_node(note: Note, entry: Entry) -> Node:
    label = shorten(plain(entry.text), _LABEL_CHARS)
    kind = KINDS[entry.part]
    node = Node(id=entry.id, type=kind if kind in _ITEM_TYPES else "fact", label=label, path=note.path)
    if note.kind == FACTS:
        node["durable"], node["tags"] = True, list(entry.tags)
    return node


def _citations(entry: Entry) -> Iterator[tuple[str, str]]:
    if entry.part == "closed":
        yield from ((identifier, "closes") for identifier in closed_ids(entry))
        return
    identifiers = ids_in(entry.text)
    topics = re.findall(r"\bmem:([\w./-]*\w)", entry.text)  # how Serena's memories cite one another
    if entry.part == "memory_ids":
        topics += [word for word in re.findall(r"[\w./-]*\w", entry.text) if word not in identifiers]
    yield from ((target, "references") for target in (*identifiers, *map(_topic_id, topics)))


def _topic_id(name: str) -> str:
    """From a topic's name or its path."""
    if places.is_topic(name):
        name = topic_name(name)
    return f"topic:{name.removesuffix('.md')}"


def build_graph(index: Index, last: int | None = None) -> Graph:
    """All durable memory, and all handoffs or the `last` few."""
    nodes: dict[str, Node] = {}
    edges: dict[tuple[object, ...], Edge] = {}
    still_open = {entry.id for entry in index.open_entries()}
    # Facts go first, so that an item kept in MEMORY.md shows its curated wording.
    for note in [*index.notes(FACTS), *index.notes(HANDOFF, last), *index.notes(TOPIC)]:
        entries = index.entries(note.key)
        ended = {entry.id for entry in entries if entry.part in LASTING_PARTS} - still_open
        new_nodes, new_edges = note_graph(note, entries)
        for node in new_nodes:
            if node["id"] in ended:
                node["closed"] = True
            nodes.setdefault(node["id"], node)
        edges |= {tuple(edge.values()): edge for edge in new_edges}
    return Graph(
        generator=GENERATOR,
        nodes=list(nodes.values()),
        edges=[edge for edge in edges.values() if edge["target"] in nodes],
        digests=[{"text": text, "count": times, "ids": ids} for text, times, ids in recurring(index)],
    )
