"""The graph of notes, items and files, and its forms: Mermaid, lines for a terminal, and one HTML page."""

import base64
import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from string import Template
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
from git_handoff.text import counted, printable, shorten

GENERATOR = "git-handoff"

_LABEL_CHARS = 400
_ITEM_TYPES = ("decision", "dead-end", "thread", "revisit")  # the kinds that a handoff gives a node each

# By default Mermaid refuses more than 500 edges or 50,000 characters; the margin is for the last lines.
_MOST_EDGES, _MOST_CHARS = 500, 49_000
_MERMAID_LABEL_CHARS = 70
_TOP = 5  # of the recurring dead ends, and of the most mentioned files
_NOUNS = {"dead-end": "dead end", "revisit": "revisit trigger"}
_SHAPES = {"handoff": "([{}])", "file": "[/{}/]", "topic": "[({})]"}
_COLOURS = {"handoff": "#1f6feb", "decision": "#1a7f37", "dead-end": "#cf222e", "thread": "#b35c00"}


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
    return hashlib.blake2b(ascii(pieces).encode(), digest_size=10).hexdigest()[:12]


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
        digests=recurring(index),
    )


def mermaid(graph: Graph) -> str:
    """As much as Mermaid will draw, from the newest handoff back. A last node counts what was left out."""
    lines = ["flowchart LR"]
    for kind, colour in _COLOURS.items():
        lines.append(f"  classDef {_class(kind)} stroke:{colour},stroke-width:2px")
    for number, digest in enumerate(graph["digests"][:_TOP]):
        label = _quoted(f"{digest['count']} times: {digest['text']}")
        lines.append(f"  digest{number}[{label}]:::{_class('dead-end')}")
    touching = defaultdict(list)
    for edge in graph["edges"]:
        touching[edge["source"]].append(edge)
        touching[edge["target"]].append(edge)
    names: dict[str, str] = {}
    edge_count, size = 0, len("\n".join(lines))
    for node in _in_turns(graph["nodes"]):
        names[node["id"]] = f"n{len(names)}"
        edges = [edge for edge in touching[node["id"]] if edge["source"] in names and edge["target"] in names]
        new = [_node_line(node, names[node["id"]]), *(_edge_line(edge, names) for edge in edges)]
        edge_count += len(edges)
        size += sum(len(line.encode("utf-16-le")) // 2 + 1 for line in new)  # as JavaScript counts
        if edge_count > _MOST_EDGES or size > _MOST_CHARS:
            left_out = counted(len(graph["nodes"]) - len(names) + 1, "more node")
            lines.append(f"  more[{_quoted(f'{left_out}: see handoff graph --format html')}]")
            break
        lines += new
    return "\n".join(lines)


def _in_turns(nodes: list[Node]) -> list[Node]:
    """Durable memory and the rest by turns, so that neither crowds the other out."""
    durable = [node for node in nodes if node.get("durable")]
    rest = [node for node in nodes if not node.get("durable")]
    return [node for pair in zip_longest(rest, durable) for node in pair if node]


def _node_line(node: Node, name: str) -> str:
    kind = node["type"]
    lead = node.get("date", "")[:10] if kind in _SHAPES else kind
    if node.get("closed"):
        lead += " (closed)"
    shape = _SHAPES.get(kind, "[{}]").format(_quoted(f"{lead}: {node['label']}" if lead else node["label"]))
    return f"  {name}{shape}" + (f":::{_class(kind)}" if kind in _COLOURS else "")


def _edge_line(edge: Edge, names: dict[str, str]) -> str:
    source, target = names[edge["source"]], names[edge["target"]]
    if edge["relation"] == "recorded_in":
        return f"  {target} --> {source}"
    if edge["relation"] == "mentions":
        return f"  {source} -.-> {target}"
    return f"  {source} -.->|{edge['relation']}| {target}"


def _class(kind: str) -> str:
    return kind.replace("-", "_")


def _quoted(text: str) -> str:
    """Every sign as an entity code: a label can hold HTML, Markdown, maths, icons and directives."""
    letters = printable(shorten(text, _MERMAID_LABEL_CHARS))
    return '"' + "".join(c if c.isalnum() or c in " ,/" else f"#{ord(c)};" for c in letters) + '"'


def overview_lines(graph: Graph) -> list[str]:
    if not graph["nodes"]:
        return ["No handoffs yet. Start with: handoff write"]
    types = Counter(node["type"] for node in graph["nodes"])
    sizes = [counted(number, _NOUNS.get(kind, kind)) for kind, number in types.most_common()]
    lines = [f"{', '.join(sizes)}; {counted(len(graph['edges']), 'link')}"]
    mentioned = Counter(edge["target"] for edge in graph["edges"] if edge["relation"] == "mentions")
    if mentioned:
        lines += ["", "Most mentioned files"]
        lines += [f"  {times:3}  {file.removeprefix('file:')}" for file, times in mentioned.most_common(_TOP)]
    digests = graph["digests"]
    if digests:
        share = f" ({_TOP} of {len(digests):,})" if len(digests) > _TOP else ""
        lines += ["", f"Recurring dead ends{share}"]
        lines += [f"  {digest['count']} times: {digest['text']}" for digest in digests[:_TOP]]
    return [*lines, "", "To explore it: handoff graph --format html > graph.html"]


def html_page(graph: Graph) -> str:
    folder = Path(__file__).parent
    script = folder.joinpath("page.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Template(folder.joinpath("page.html").read_text(encoding="utf-8")).substitute(
        # With no "<" in it, the data cannot end its script element.
        graph=json.dumps(graph, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=f"sha256-{digest}",
    )
