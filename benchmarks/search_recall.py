"""Recall at 5 of keywords, vectors and both, on model-labelled queries.

    handoff search --download-model
    python benchmarks/search_recall.py [--misses]

Each query wants one item of search_notes.txt. Exits 1 unless both together beat each alone.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from git_handoff.index.search import search
from git_handoff.notes.model import PARTS
from git_handoff.project import open_project

MODES = {"keywords": "keywords", "vectors": "vectors", "both": "auto"}
ITEMS_PER_NOTE = 4
CUT = 5


def table(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if not line.startswith("#")]


def write_notes(folder, items):
    subprocess.run(["git", "init", "-q", folder], check=True)
    notes = Path(folder, ".handoff/notes/2026-01")
    notes.mkdir(parents=True)
    for start in range(0, len(items), ITEMS_PER_NOTE):
        sections = [
            f"## {PARTS[part]}\n\n- {text}\n" for _, part, text in items[start : start + ITEMS_PER_NOTE]
        ]
        (notes / f"{start:03}.md").write_text("\n".join(["# Handoff\n", *sections]), encoding="utf-8")


def place(project, query, wanted, name):
    """Where the wanted text comes, from 1; 0 when it is not among the first five."""
    results = search(project, query, limit=CUT, mode=MODES[name])
    if results.mode != name:
        sys.exit(results.notice)
    texts = [hit["text"] for hit in results.hits]
    return texts.index(wanted) + 1 if wanted in texts else 0


def main():
    items, queries = table("search_notes.txt"), table("search_queries.txt")
    texts = {label: text for label, _, text in items}
    with tempfile.TemporaryDirectory() as folder:
        write_notes(folder, items)
        with open_project(folder) as project:
            places = {
                name: [place(project, query, texts[label], name) for _, label, query in queries]
                for name in reversed(MODES)
            }
    print(f"{len(queries)} model-labelled queries over {len(items)} items\n")
    print(f"{'recall at 5':16}", *(f"{name:>9}" for name in MODES))
    for style in [*dict.fromkeys(style for style, _, _ in queries), "all"]:
        rows = [row for row, query in enumerate(queries) if style in (query[0], "all")]
        recalls = {name: sum(places[name][row] > 0 for row in rows) / len(rows) for name in MODES}
        print(f"{f'{style} ({len(rows)})':16}", *(f"{recall:9.3f}" for recall in recalls.values()))
    print(f"{'first hit right':16}", *(f"{places[name].count(1) / len(queries):9.3f}" for name in MODES))
    if "--misses" in sys.argv:
        for name in MODES:
            print(
                f"\n{name} missed:",
                "; ".join(q[2] for q, at in zip(queries, places[name], strict=True) if not at),
            )
    return 0 if recalls["both"] > max(recalls["keywords"], recalls["vectors"]) else 1


if __name__ == "__main__":
    sys.exit(main())
