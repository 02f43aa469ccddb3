"""The graph that the `log` layout keeps in the repository: one small file for each entry of the log.

A file is named after its content and never rewritten, so branches cannot conflict over it.
"""

import json
import os
import re

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.gate.content import check_files
from git_handoff.git import changes
from git_handoff.git.staging import unstage
from git_handoff.index.database import open_index
from git_handoff.index.entries import HANDOFF
from git_handoff.index.graph import GENERATOR, Edge, Node, fingerprint, note_graph
from git_handoff.lock import writers_lock
from git_handoff.places import GRAPH_DIR, LOG_FILE
from git_handoff.project import Project

# Other tools write graph.json and more into GRAPH_DIR itself.
FOLDER = GRAPH_DIR + "handoffs/"

_OUR_NAME = r"(\d{4}-\d\d-\d\d|undated)-[0-9a-f]{12}\.json"


def update_graph(project: Project) -> list[str]:
    """Add the files of new entries and remove those of entries that are gone. Returns the paths to stage."""
    root = project.repo.root
    with writers_lock(project.repo.state_dir):
        wanted = _wanted(project)
        folder = files.inside(root, FOLDER)
        present = {FOLDER + name for name in os.listdir(folder)} if os.path.exists(folder) else set()
        new = {path: _as_json(*wanted[path]) for path in wanted if path not in present}
        refused = {found.path for found in check_files(project, new.items()) if found.severity == "error"}
        for path, data in new.items():
            # What an old entry holds, or a pragma allows there, must not be copied to where it is refused.
            bare = wanted[path][0][0] | {"label": "", "branch": ""}
            files.replace(files.inside(root, path), _as_json([bare], [], "") if path in refused else data)
        stale = [path for path in sorted(present - wanted.keys()) if _is_ours(root, path)]
        return [*new, *_remove(project, stale)]


def _wanted(project: Project) -> dict[str, tuple[list[Node], list[Edge], str]]:
    wanted = {}
    with open_index(project, recent=True) as index:
        for problem in index.problems():
            if problem.path == LOG_FILE:
                raise HandoffError(f"{LOG_FILE}: {problem.reason}")
        for note in index.notes(HANDOFF):
            if note.path == LOG_FILE and not note.earlier:
                piece = note_graph(note, index.entries(note.key))
                name = f"{note.date[:10] or 'undated'}-{fingerprint(piece)}.json"
                wanted[FOLDER + name] = (*piece, index.text(note))
    return wanted


def _as_json(nodes: list[Node], edges: list[Edge], text: str) -> bytes:
    """Laid out as Prettier would. Without the text, git would take two short files for a rename."""
    data = {"generator": GENERATOR, "text": text, "nodes": nodes, "edges": edges}
    return json.dumps(data, ensure_ascii=False, indent=2).encode() + b"\n"


def _is_ours(root: str, path: str) -> bool:
    location = os.path.join(root, path)
    is_named = re.fullmatch(_OUR_NAME, path.removeprefix(FOLDER)) and os.path.isfile(location)
    return bool(is_named) and f'"generator": "{GENERATOR}"'.encode() in files.read_bytes(location)


def _remove(project: Project, paths: list[str]) -> list[str]:
    """Git can stage and commit the removal only of a file that it has, so the rest just leave the index."""
    if not paths:
        return []
    repo = project.repo
    tracked = set(changes.tracked(repo, [FOLDER]))
    committed = [path for path in paths if path in tracked and repo.find(f"HEAD:{path}")]
    unstage(repo, sorted(tracked.intersection(paths).difference(committed)))
    for path in paths:
        os.unlink(os.path.join(repo.root, path))
    return committed
