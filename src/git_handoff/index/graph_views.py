"""The graph as Mermaid, as a few lines for a terminal, and as one HTML page."""

import base64
import hashlib
import json
from collections import Counter, defaultdict
from itertools import chain, zip_longest
from pathlib import Path
from string import Template

from git_handoff.index.graph import Edge, Graph, Node
from git_handoff.text import counted, printable, shorten

# By default Mermaid refuses more than 500 edges or 50,000 characters; the margin is for the last lines.
MOST_EDGES, MOST_CHARS = 500, 49_000

_LABEL_CHARS = 70
_TOP = 5  # of the recurring dead ends, and of the most mentioned files
_NOUNS = {"dead-end": "dead end", "revisit": "revisit trigger"}
_SHAPES = {"handoff": "([{}])", "file": "[/{}/]", "topic": "[({})]"}
_COLOURS = {"handoff": "#1f6feb", "decision": "#1a7f37", "dead-end": "#cf222e", "thread": "#b35c00"}


def mermaid(graph: Graph) -> str:
    """As much as Mermaid will draw, from the newest handoff back. A last node counts what was left out."""
    lines = ["flowchart LR"]
    lines += [
        f"  classDef {_class(kind)} stroke:{colour},stroke-width:2px" for kind, colour in _COLOURS.items()
    ]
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
        if edge_count > MOST_EDGES or size > MOST_CHARS:
            left_out = counted(len(graph["nodes"]) - len(names) + 1, "more node")
            lines.append(f"  more[{_quoted(f'{left_out}: see handoff graph --format html')}]")
            break
        lines += new
    return "\n".join(lines)


def _in_turns(nodes: list[Node]) -> list[Node]:
    """Durable memory and the rest by turns, so that neither crowds the other out."""
    sides = ([node for node in nodes if node.get("durable", False) == side] for side in (False, True))
    return [node for node in chain.from_iterable(zip_longest(*sides)) if node]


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
    letters = printable(shorten(text, _LABEL_CHARS))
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
        lines += [f"  {digest['count']} times: {shorten(digest['text'], 200)}" for digest in digests[:_TOP]]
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
