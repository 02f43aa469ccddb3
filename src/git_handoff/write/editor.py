"""Writing a handoff in git's editor, on a draft that survives whatever happens next."""

import shlex
import subprocess

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.gate.status import Standing, standing
from git_handoff.notes.model import PARTS
from git_handoff.notes.render import item_lines
from git_handoff.project import Project
from git_handoff.secrets.scan import redact
from git_handoff.text import UnreadableError, decode
from git_handoff.write import drafts

MAX_SUBJECTS = 10

_OPENING = "<!-- These comments and empty sections are left out. Quit without a change to write nothing. -->"
_HINTS = {
    "summary": "<!-- Where things stand, in a sentence or two. It becomes the commit's trailer. -->",
    "done": "<!-- What is finished. -->",
    "in_progress": "<!-- What you tried, where it stalled, and how to go on. -->",
    "decisions": "<!-- What you chose, and why. -->",
    "dead_ends": "<!-- What failed, and why. -->",
    "next_steps": "<!-- The first thing that the next person should do. -->",
}


def edit_draft(project: Project) -> tuple[str, str]:
    """The Markdown that was written, and the draft file that holds it."""
    text, draft = edit(project, drafts.HANDOFF_DRAFT, _prefilled(project), "handoff write")
    return decode(text.encode()), draft


def edit(project: Project, label: str, prefilled: str, command: str) -> tuple[str, str]:
    """The same for any text. `command` takes the draft back with `--from`."""
    repo = project.repo
    draft = drafts.keep(repo, label, prefilled)
    # This opens any file in git's editor, chosen and started as it is for a commit message.
    failed = subprocess.run(["git", "config", "--file", draft, "--edit"], cwd=repo.root).returncode
    resume = f"{command} --from {shlex.quote(draft)}"
    data = files.read_bytes(draft)
    try:
        text = decode(data)
    except UnreadableError as error:
        raise UnreadableError(f"{draft}: {error.message}", f"{error.help}, then: {resume}") from None
    if data.decode() == prefilled or not text.strip():
        drafts.discard(draft)
        reason = "the editor failed" if failed else "the draft was not changed, so nothing was written"
        raise HandoffError(reason, f"give the text without an editor: {command} --help")
    if failed:
        raise HandoffError("the editor failed, and your text waits in the draft", resume)
    return data.decode(), draft


def recent_subjects(now: Standing) -> list[str]:
    """What the commits since the last handoff say was done."""
    return [redact(subject) for subject in now.subjects[-MAX_SUBJECTS:]]


def without_hints(text: str) -> str:
    for hint in (_OPENING, *_HINTS.values()):
        text = text.replace(f"{hint}\n", "").replace(hint, "")
    return text


def _prefilled(project: Project) -> str:
    lines = [_OPENING]
    for part, hint in _HINTS.items():
        lines += ["", f"## {PARTS[part]}", hint]
        subjects = recent_subjects(standing(project)) if part == "done" else []
        lines += [line for subject in subjects for line in item_lines(part, subject)] or [""]
    return "\n".join(lines) + "\n"
