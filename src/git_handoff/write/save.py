"""The way text reaches a handoff or memory file: checked first, written whole, then staged."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.findings import Finding, Refused, has_errors
from git_handoff.gate.content import check_text
from git_handoff.git import staging
from git_handoff.places import HANDOFF
from git_handoff.project import Project
from git_handoff.text import decode
from git_handoff.write import drafts

_LEFTOVER_SECONDS = 60


class Stored(NamedTuple):
    warnings: list[Finding]
    notices: list[str]  # what git did not stage, and why


def load(project: Project, path: str) -> bytes:
    """A text file's bytes, with its BOM and line ends; empty when there is no such file."""
    return (files.read_as_saved(project.repo.root, path) or "").encode()


def check(project: Project, texts: Mapping[str, bytes]) -> list[Finding]:
    """The findings in what these texts add to their files."""
    findings = []
    for path, data in texts.items():
        findings += check_text(project, path, data.decode(), decode(load(project, path)))
    return findings


def require_clean(findings: list[Finding]) -> list[Finding]:
    """The warnings, if there is no error."""
    if has_errors(findings):
        raise Refused(finding for finding in findings if finding.severity == "error")
    return findings


def save(project: Project, texts: Mapping[str, bytes], label: str, typed: str) -> Stored:
    """Check, write and stage files. Hold the writers' lock from `load` to here.

    If the rules refuse one, none is written, and what was `typed` waits as a draft under `label`.
    """
    findings = check(project, texts)
    if has_errors(findings):
        draft = drafts.keep(project.repo, label, typed)
        raise drafts.refusal(findings, draft, "then give the corrected text to the same command")
    for path, data in texts.items():
        store(project, path, data.decode())
    drafts.discard_saved(project.repo, label, typed)
    return Stored(findings, stage(project, list(texts)))


def save_moved(project: Project, texts: Mapping[str, bytes]) -> list[str]:
    """The same for text that leaves a file in git, and so must reach git even in a folder that is ignored."""
    for path in staging.ignored(project.repo, list(texts)):
        if project.places.role(path) != HANDOFF:
            raise HandoffError(
                f"git ignores {path}, so text moved there would leave the repository",
                f"if all in it may be shared: {staging.add_command(project.repo, [path])}",
            )
    require_clean(check(project, texts))
    for path, data in texts.items():
        store(project, path, data.decode())
    return staging.stage(project.repo, list(texts), force=True)


def store(project: Project, path: str, text: str) -> None:
    """Write text that has passed the rules."""
    location = files.inside(project.repo.root, path)
    _remove_leftovers(location)
    files.replace(location, text.encode())


def stage(project: Project, paths: Sequence[str]) -> list[str]:
    """As `staging.stage`. The gate asks for a handoff, so that one goes in even where git ignores it."""
    handoffs = [path for path in paths if project.places.role(path) == HANDOFF]
    others = [path for path in paths if path not in handoffs]
    return staging.stage(project.repo, handoffs, force=True) + staging.stage(project.repo, others)


def remove(project: Project, paths: Sequence[str]) -> list[str]:
    """Delete files and stage that. The index goes first: while it is locked, nothing is deleted."""
    root = project.repo.root
    # The folder is resolved but not the file, so that a link is deleted and not what it points to.
    locations = [
        os.path.join(files.inside(root, os.path.dirname(path)), os.path.basename(path)) for path in paths
    ]
    for path, location in zip(paths, locations, strict=True):
        if not os.lstat(location).st_mode & 0o200:
            raise HandoffError(f"{path} is read-only", "make it writable, then try again")
    notices = staging.unstage(project.repo, paths)
    for location in locations:
        os.unlink(location)
    return notices


def _remove_leftovers(location: str) -> None:
    """Delete what a killed writer left. A new note is written with no lock, so its file may be in use."""
    folder, name = os.path.split(location)
    with suppress(OSError):
        for file in list(os.scandir(folder)):
            if file.name.endswith(files.TEMPORARY):
                is_old = time.time() - file.stat().st_mtime > _LEFTOVER_SECONDS
                if is_old or file.name.startswith(f".{name[:50]}."):
                    os.unlink(file)
