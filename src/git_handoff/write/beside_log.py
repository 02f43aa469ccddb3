"""The files that the `log` layout keeps beside the log. People's own text in them always stays."""

import re
from collections.abc import Callable
from zlib import crc32

from git_handoff.errors import HandoffError, explain
from git_handoff.files import read_as_saved
from git_handoff.findings import Refused, has_errors
from git_handoff.gate.content import check_text
from git_handoff.notes.markup import plain
from git_handoff.notes.model import OTHER, Handoff
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.render import Block, item_lines
from git_handoff.notes.summary import next_line, summary_line
from git_handoff.places import LOG_DIR, LOG_FILE, SKILL_OUTPUTS_FILE
from git_handoff.project import Project
from git_handoff.text import decode, shorten
from git_handoff.write.extend import extended, styled_like
from git_handoff.write.save import store
from git_handoff.write.targets import LOG_TITLE, Target

STATE_FILE = LOG_DIR + "current-state.md"
INDEX_FILE = LOG_DIR + "project-index.md"

_STATE_START = "# Current State\n"
_INDEX_START = "# Project Memory Index\n"
_OUTPUTS_START = "# Skill Outputs Log\n\nFiles that were written, oldest first.\n"
_INDEX_COLUMNS = ("Date", "Type", "File", "Status", "Tags", "Summary")
_OUTPUTS_COLUMNS = ("Date", "Skill", "File", "Description")
_GRAPH_NOTE = Block(OTHER, "Graph", ["- The graph could not be updated. Run `handoff graph` to see why."])
_LINE_CHARS = 160
_DAY = r"\d+[-./]\d+[-./]\d+|[a-z]+\.? \d\d?,? \d{4}|\d\d? [a-z]+ \d{4}"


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
            updated += _edited(project, path, edit)
        except (HandoffError, OSError, Refused) as error:
            notices.append(f"Could not update {path}: {_reason(error)}")
    try:
        from git_handoff.write.saved_graph import update_graph

        updated += update_graph(project)
    except Exception as error:
        notices.append(f"Could not update the graph: {_reason(error)}")
        noted = target.file_with(extended(entry, [_GRAPH_NOTE], "log"))
        if not has_errors(check_text(project, LOG_FILE, noted, target.committed)):
            store(project, LOG_FILE, noted)
    return updated, notices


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
    blocks = [
        Block(part, heading, [_signed(item_lines("done", shorten(line, _LINE_CHARS))[0])])
        for part, heading, line in said
        if line
    ]
    return extended(text, blocks, "notes")


def with_row(text: str, columns: tuple[str, ...], handoff: Handoff, earlier: Handoff | None) -> str:
    """Give an entry its row in the table. An entry that was extended has its old row replaced."""
    lines = text.rstrip("\n").split("\n")
    tops = [index for index, line in enumerate(lines) if {"date", "file"} <= set(_cells(line.lower()))]
    if not tops:
        tops = [len(lines) + 1]
        lines += ["", f"| {' | '.join(columns)} |", "|---" * len(columns) + "|"]
    names, end = _cells(lines[tops[-1]].lower()), tops[-1] + 1
    while end < len(lines) and "|" in lines[end]:
        end += 1
    is_replaced = earlier is not None and lines[end - 1] == _row(names, earlier)
    lines[end - is_replaced : end] = [_row(names, handoff)]
    return "\n".join(lines) + "\n"


def _edited(project: Project, path: str, edit: Callable[[str], str]) -> list[str]:
    original = read_as_saved(project.repo.root, path) or ""
    text = styled_like(original, edit(decode(original.encode())))
    findings = check_text(project, path, text, original)
    if has_errors(findings):
        raise Refused(findings)
    store(project, path, text)
    return [path]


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
    return [cell.strip(" *") for cell in line.strip().strip("|").split("|")]


def _row(names: list[str], handoff: Handoff) -> str:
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
    return f"| {' | '.join(values.get(name, '') for name in names)} |"
