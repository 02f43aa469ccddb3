"""Plain hooks: our shims go in, and the hooks that were there keep running and come back."""

import os
import shlex
import sys
from contextlib import suppress

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.git.repo import Repo
from git_handoff.install import program
from git_handoff.install.installed import LEGACY, STAGES, is_shim, slot_for, text_of

SHARED_SCRIPT = "handoff.sh"
EARLIER_DIR = "hooks-before-handoff"  # beside the hook folder; the shared script names it too


def install_shims(repo: Repo, folder: str, stages: tuple[str, ...] = STAGES) -> list[str]:
    displaced = [stage for stage in stages if _holds_foreign_hook(slot_for(folder, stage))]
    for stage in displaced:
        _require_room(slot_for(folder, stage), _earlier(folder, stage))
    files.replace(os.path.join(folder, SHARED_SCRIPT), _shared_script(repo, folder).encode(), 0o644)
    report = []
    for stage in stages:
        slot = slot_for(folder, stage)
        if stage in displaced:
            earlier = _earlier(folder, stage)
            os.makedirs(os.path.dirname(earlier), exist_ok=True)
            os.replace(slot, earlier)
            report.append(f"Kept your {stage} hook, which runs first: {os.path.relpath(earlier)}")
        files.replace(slot, _shipped(stage).encode(), 0o755)
    _link_neighbours(folder)
    return report


def remove_shims(folder: str, stages: tuple[str, ...] = STAGES) -> list[str]:
    report = []
    for stage in stages:
        # Lefthook sets a hook aside as `.old`.
        for ending in ("", LEGACY, ".old"):
            if is_shim(shim := os.path.join(folder, stage + ending)):
                os.unlink(shim)
                report.append(f"Removed the {stage} hook")
        earlier, slot = _earlier(folder, stage), slot_for(folder, stage)
        if os.path.lexists(earlier) and os.path.lexists(slot):
            report.append(f"Another {stage} hook is in place, so yours stays at {os.path.relpath(earlier)}")
        elif os.path.lexists(earlier):
            os.replace(earlier, slot)
            report.append(f"Gave back your {stage} hook")
    if not any(is_shim(slot_for(folder, stage)) for stage in STAGES):
        _remove_shared_files(folder)
    return report


def _earlier(folder: str, name: str = "") -> str:
    return os.path.join(os.path.dirname(folder), EARLIER_DIR, name)


def _holds_foreign_hook(slot: str) -> bool:
    return os.path.lexists(slot) and not is_shim(slot)


def _require_room(slot: str, earlier: str) -> None:
    if os.path.lexists(earlier) and text_of(earlier) != text_of(slot):
        new, old = os.path.relpath(slot), os.path.relpath(earlier)
        raise HandoffError(
            f"{new} has replaced our hook, and {old} holds a different, earlier one",
            f"join the two in {old}, then: rm {shlex.quote(new)} && handoff init",
        )


def _link_neighbours(folder: str) -> None:
    """Let an earlier hook find the files that lay beside it, such as a script it reads or `pre-commit.d`."""
    if not os.path.isdir(_earlier(folder)):
        return
    for name in os.listdir(folder):
        if name not in (*STAGES, SHARED_SCRIPT) and not name.endswith((".sample", LEGACY)):
            # The link may be there already, and Windows may allow none.
            with suppress(OSError):
                os.symlink(_neighbour(folder, name), _earlier(folder, name))


def _neighbour(folder: str, name: str) -> str:
    return os.path.join(os.pardir, os.path.basename(folder), name)


def _remove_shared_files(folder: str) -> None:
    if is_shim(shared := os.path.join(folder, SHARED_SCRIPT)):
        os.unlink(shared)
    if os.path.isdir(_earlier(folder)):
        for entry in list(os.scandir(_earlier(folder))):
            if entry.is_symlink() and os.readlink(entry) == _neighbour(folder, entry.name):
                os.unlink(entry)
        if not os.listdir(_earlier(folder)):
            os.rmdir(_earlier(folder))


def _shipped(name: str) -> str:
    with open(os.path.join(program.shims_dir(), name), encoding="utf-8") as file:
        return file.read()


def _shared_script(repo: Repo, folder: str) -> str:
    values = {
        "python": _shell_path(repo, folder, sys.executable),
        "package": _shell_path(repo, folder, program.PACKAGE_DIR),
    }
    if requirement := program.installed_from().requirement:
        # Quoted once for the assignment, and once for the help line that shows it.
        values["source"] = shlex.quote(shlex.quote(requirement))
    lines = _shipped(SHARED_SCRIPT).split("\n")
    names = (line.partition("=")[0] for line in lines)
    return "\n".join(
        f"{name}={values[name]}" if name in values else line for name, line in zip(names, lines, strict=True)
    )


def _shell_path(repo: Repo, folder: str, location: str) -> str:
    """A shell word for a path. A virtual environment inside the repository moves with it."""
    if location.startswith(os.path.join(repo.root, "")) and folder.startswith(os.path.join(repo.root, "")):
        return "$here/" + shlex.quote(os.path.relpath(location, folder))
    return shlex.quote(location)
