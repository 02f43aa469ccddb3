"""The files that the `log` layout keeps beside the log, its graph too. What people wrote there stays."""

import json
import os
import re
from collections.abc import Callable
from unicodedata import east_asian_width
from zlib import crc32

from git_handoff import files
from git_handoff.errors import HandoffError, explain
from git_handoff.findings import Refused, has_errors
from git_handoff.gate.content import check_files, check_text
from git_handoff.git import changes, staging
from git_handoff.index.database import open_index
from git_handoff.index.entries import HANDOFF
from git_handoff.index.graph import GENERATOR, Edge, Node, fingerprint, note_graph
from git_handoff.lock import writers_lock
from git_handoff.notes.markup import plain
from git_handoff.notes.model import OTHER, Handoff
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.render import Addition, extended, item_lines, styled_like
from git_handoff.notes.summary import next_line, summary_line
from git_handoff.places import GRAPH_DIR, LOG_DIR, LOG_FILE, SKILL_OUTPUTS_FILE
from git_handoff.project import Project
from git_handoff.text import decode, shorten
from git_handoff.write import save
from git_handoff.write.targets import LOG_TITLE, Target

STATE_FILE = LOG_DIR + "current-state.md"
INDEX_FILE = LOG_DIR + "project-index.md"
# Other tools write graph.json and more into GRAPH_DIR itself.
FOLDER = GRAPH_DIR + "handoffs/"

_OUR_NAME = r"(\d{4}-\d\d-\d\d|undated)-[0-9a-f]{12}\.json"
_STATE_START = "# Current State\n"
_INDEX_START = "# Project Memory Index\n"
_OUTPUTS_START = "# Skill Outputs Log\n\nFiles that were written, oldest first.\n"
_INDEX_COLUMNS = ("Date", "Type", "File", "Status", "Tags", "Summary")
_OUTPUTS_COLUMNS = ("Date", "Skill", "File", "Description")
_GRAPH_NOTE = Addition(OTHER, "Graph", ["- The graph could not be updated. Run `handoff graph` to see why."])
_LINE_CHARS = 160
_DAY = r"\d+[-./]\d+[-./]\d+|[a-z]+\.? \d\d?,? \d{4}|\d\d? [a-z]+ \d{4}"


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
            if path in refused:
                # What an old entry holds, or a pragma allows there, is not copied to where it is refused.
                nodes, _edges, _text = wanted[path]
                data = _as_json([nodes[0] | {"label": "", "branch": ""}], [], "")
            files.replace(files.inside(root, path), data)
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
    staging.unstage(repo, sorted(tracked.intersection(paths).difference(committed)))
    for path in paths:
        os.unlink(os.path.join(repo.root, path))
    return committed


def update_beside_log(project: Project, target: Target, entry: str) -> tuple[list[str], list[str]]:
    """The files that changed, and why others did not. The entry is saved, so no failure here is fatal."""
    handoff = read_handoffs(LOG_TITLE + entry)[-1]
    earlier = None if target.is_new else read_handoffs(LOG_TITLE + target.handoff)[-1]
    edits: dict[str, Callable[[str], str]] = {
        STATE_FILE: lambda text: current_state(text or _STATE_START, handoff),
        INDEX_FILE: lambda text: with_row(text or _INDEX_START, _INDEX_COLUMNS, handoff, earlier),
        SKILL_OUTPUTS_FILE: lambda text: with_row(text or _OUTPUTS_START, _OUTPUTS_COLUMNS, handoff, earlier),
    }
    updated, notices = [], []
    for path, edit in edits.items():
        try:
            original = save.load(project, path)
            text = styled_like(original.decode(), edit(decode(original)))
            save.require_clean(save.check(project, {path: text.encode()}))
            save.store(project, path, text)
            updated.append(path)
        except (HandoffError, OSError, Refused) as error:
            notices.append(f"Could not update {path}: {_reason(error)}")
    try:
        updated += update_graph(project)
    except Exception as error:
        notices.append(f"Could not update the graph: {_reason(error)}")
        noted = target.file_with(extended(entry, [_GRAPH_NOTE], "log"))
        if not has_errors(check_text(project, LOG_FILE, noted, target.committed)):
            save.store(project, LOG_FILE, noted)
    return updated, notices


def changed_beside_log(project: Project) -> list[str]:
    changed = staging.changed_paths(project.repo, [STATE_FILE, INDEX_FILE, SKILL_OUTPUTS_FILE, GRAPH_DIR])
    return [path for path, status in changed.items() if "D" not in status and project.places.is_checked(path)]


def current_state(text: str, handoff: Handoff) -> str:
    """Renew the date, and the lines that we wrote last time unless someone has reworded them."""
    text = re.sub(r"(?m)(?:^\n)?(?:^.* <!-- handoff \w{4} -->\n)+", _without_signed, text.rstrip("\n") + "\n")
    stamp = rf"(?im)^([*_> -]*last updated[*_: ]*)(?:{_DAY})"
    day = handoff.date[:10]
    text, dated = re.subn(stamp, lambda found: found[1] + day, text, count=1)
    if not dated:
        title = re.search(r"(?m)^# .*\n", text)
        at = title.end() if title else len(text)
        text = f"{text[:at]}\nLast updated: {day}\n{text[at:]}"
    risks = [plain(item.text) for item in handoff.part("in_progress") if not item.depth]
    said = [
        ("done", "Latest Handoff", summary_line(handoff)),
        *(("in_progress", "Active Risks", risk) for risk in risks),
        ("next_steps", "Immediate Next Step", next_line(handoff)),
    ]
    additions = [
        Addition(part, heading, [_signed(item_lines("done", shorten(line, _LINE_CHARS))[0])])
        for part, heading, line in said
        if line
    ]
    return extended(text, additions, "notes")


def with_row(text: str, columns: tuple[str, ...], handoff: Handoff, earlier: Handoff | None) -> str:
    """Give an entry its row in the table. An entry that was extended has its old row replaced."""
    lines = text.rstrip("\n").split("\n")
    tops = [index for index, line in enumerate(lines) if {"date", "file"} <= set(_names(line))]
    if not tops:
        tops = [len(lines) + 1]
        lines += ["", *_aligned([list(columns), ["---"] * len(columns)])]
    top = end = tops[-1]
    while end < len(lines) and "|" in lines[end]:
        end += 1
    names, table = _names(lines[top]), lines[top:end]
    # Formatters pad a table's columns. In one that is not padded, the rows stay as they are.
    is_padded = table == _aligned(list(map(_cells, table)))
    if earlier and _cells(table[-1]) == _row(names, earlier):
        table.pop()
    table.append(f"| {' | '.join(_row(names, handoff))} |")
    lines[top:end] = _aligned(list(map(_cells, table))) if is_padded else table
    return "\n".join(lines) + "\n"


def _reason(error: Exception) -> str:
    return error.findings[0].message if isinstance(error, Refused) else explain(error).message


def _signed(line: str) -> str:
    """A line with its checksum, by which we know that it is ours and unchanged."""
    return f"{line} <!-- handoff {crc32(line.encode()) & 0xFFFF:04x} -->"


def _without_signed(run: re.Match[str]) -> str:
    """A run of signed lines less those that are still ours, and less the gap above it when all are."""
    kept = [line for line in run[0].split("\n") if line != _signed(line.rpartition(" <!--")[0])]
    return "\n".join(kept) if any(kept) else ""


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))]


def _names(line: str) -> list[str]:
    return [cell.strip("* ").lower() for cell in _cells(line)]


def _aligned(rows: list[list[str]]) -> list[str]:
    """A table as Prettier and mdformat write it. Its second row is the line under the names."""
    columns = zip(*rows[:1], *rows[2:], strict=False)
    widths = [max(3, *map(_width, column)) for column in columns]
    padded = [
        [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=False)]
        for row in rows
    ]
    padded[1:2] = [["-" * width for width in widths]]
    return [f"| {' | '.join(row)} |" for row in padded]


def _width(cell: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in cell)


def _row(names: list[str], handoff: Handoff) -> list[str]:
    summary = shorten(summary_line(handoff), _LINE_CHARS).replace("|", "\\|").replace("<", "&lt;")
    values = {
        "date": handoff.date if "skill" in names else handoff.date[:10],
        "type": "handoff",
        "skill": "handoff",
        "file": f"`{LOG_FILE}`",
        "status": "active",
        "tags": "handoff",
        "summary": summary,
        "description": summary,
    }
    return [values.get(name, "") for name in names]
