"""The way text reaches a handoff or memory file: checked first, written whole, then staged."""

import os
import shlex
from collections.abc import Sequence

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.findings import Finding, Refused, has_errors
from git_handoff.gate.content import check_text
from git_handoff.git import staging
from git_handoff.git.process import GitError
from git_handoff.lock import writers_lock
from git_handoff.places import HANDOFF
from git_handoff.project import Project
from git_handoff.text import decode
from git_handoff.write import drafts


def save_checked(
    project: Project, path: str, text: str, old_text: str = "", *, stage: bool = True
) -> list[Finding]:
    """Save `text` byte for byte and return its warnings. With errors, keep a draft and raise Refused."""
    repo, label = project.repo, drafts.label_for(path)
    with writers_lock(repo.state_dir):
        findings = check_text(project, path, text, old_text)
        if has_errors(findings):
            raise refusal(
                findings, drafts.keep(repo, label, text), "give the corrected text to the same command"
            )
        store(project, path, text)
        drafts.discard_saved(repo, label, text)
        if stage:
            stage_saved(project, [path])
    return findings


def refusal(findings: list[Finding], draft: str, way_on: str) -> Refused:
    """The errors, the last of which also says how to go on."""
    *errors, last = (finding for finding in findings if finding.severity == "error")
    return Refused([*errors, last._replace(help=f"{last.help.rstrip('.')}; then {way_on}")], draft)


def store(project: Project, path: str, text: str) -> None:
    """Write text that has passed `check_text`."""
    location = files.inside(project.repo.root, path)
    files.remove_leftovers(os.path.dirname(location))
    files.replace(location, text.encode())


def stage_saved(project: Project, paths: Sequence[str]) -> None:
    """Stage saved files. The gate asks for a handoff, so that one goes in even where git ignores it."""
    root = project.repo.root
    for force in (True, False):
        chosen = [path for path in paths if (project.places.role(path) == HANDOFF) == force]
        # Behind a link inside the repository, it is the file at the other end that changed.
        real = [os.path.relpath(files.inside(root, path), root).replace(os.sep, "/") for path in chosen]
        try:
            if real:
                staging.add(project.repo, real, force=force)
        except GitError as error:
            raise HandoffError(
                f"saved {paths[0]}, but could not stage it: {error.message}",
                f"put that right, then: git add {shlex.join(paths)}",
            ) from None


def load(project: Project, path: str) -> bytes:
    """A text file's bytes, with its BOM and line ends; empty when there is no such file."""
    return (files.read_as_saved(project.repo.root, path) or "").encode()


def save(project: Project, path: str, data: bytes, old: bytes) -> list[Finding]:
    """Check, write and stage a file, and return the warnings. Hold the writers' lock from `load` to here."""
    return save_checked(project, path, data.decode(), decode(old))


def remove(project: Project, paths: list[str]) -> None:
    """Delete files and stage that. The index goes first: while it is locked, nothing is deleted."""
    root = project.repo.root
    # The folder is resolved but not the file, so that a link is deleted and not what it points to.
    locations = [
        os.path.join(files.inside(root, os.path.dirname(path)), os.path.basename(path)) for path in paths
    ]
    for path, location in zip(paths, locations, strict=True):
        if not os.lstat(location).st_mode & 0o200:
            raise HandoffError(f"{path} is read-only", "make it writable, then try again")
    names = "".join(f"{path}\0" for path in paths).encode("utf-8", "surrogateescape")
    project.repo.git("update-index", "--force-remove", "-z", "--stdin", stdin=names)
    for location in locations:
        os.unlink(location)
