"""Plain hooks: our shims go in, and the hooks that were there keep running and come back.

A shim that somebody has edited is theirs from then on, and is neither rewritten nor removed.
"""

import os
import re
import shlex
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.git.repo import Repo
from git_handoff.install import program
from git_handoff.install.installed import (
    LEGACY,
    SHARED_SCRIPT,
    STAGES,
    UNINSTALLED,
    is_shim,
    slot_for,
    text_of,
)

_EARLIER_DIR = "hooks-before-handoff"  # beside the hook folder; the shared script names it too
_FILLED_IN = re.compile(r"^(python|package|source|uninstalled)=.*\n", re.MULTILINE)
# On Windows, pre-commit reads a `.legacy` hook's first line itself, and finds no /bin/sh.
_PORTABLE_START = "#!/usr/bin/env sh\n"
_START = "#!/bin/sh\n"
_RELEASED_CHECKSUMS = (0xBAFCF664, 0xFBA96923, 0x0AE1EAC3, 0x5C81F7B0, 0x0763FAAB)  # the scripts of 0.1.0


def install_shims(repo: Repo, folder: str, stages: Sequence[str] = STAGES) -> list[str]:
    slots = {stage: slot_for(folder, stage) for stage in stages}
    displaced = [stage for stage, slot in slots.items() if os.path.lexists(slot) and not is_shim(slot)]
    for stage in displaced:
        _require_room(slots[stage], _earlier(folder, stage))
    report = _set_aside_edits(folder)
    files.replace(os.path.join(folder, SHARED_SCRIPT), _shared_script(repo, folder).encode(), 0o644)
    for stage, slot in slots.items():
        if stage in displaced:
            earlier = _earlier(folder, stage)
            os.makedirs(os.path.dirname(earlier), exist_ok=True)
            os.replace(slot, earlier)
            report.append(f"Kept your {stage} hook, which runs first: {os.path.relpath(earlier)}")
        if _is_edited(slot, stage):
            os.chmod(slot, 0o755)
            report.append(f"Kept {os.path.relpath(slot)} as it is, because you have edited it")
            continue
        text = _shipped(stage)
        if slot.endswith(LEGACY) or os.name == "nt":
            text = text.replace(_START, _PORTABLE_START)
        files.replace(slot, text.encode(), 0o755)
    _link_neighbours(folder)
    return report


def remove_shims(folder: str, stages: Sequence[str] = STAGES) -> list[str]:
    report = []
    for stage in stages:
        # Lefthook sets a hook aside as `.old`.
        for ending in ("", LEGACY, ".old"):
            shim = os.path.join(folder, stage + ending)
            if _is_edited(shim, stage):
                report.append(f"Kept {os.path.relpath(shim)} as it is, because you have edited it")
            elif is_shim(shim):
                os.unlink(shim)
                report.append(f"Removed the {stage} hook")
        earlier, slot = _earlier(folder, stage), slot_for(folder, stage)
        if os.path.lexists(earlier) and os.path.lexists(slot):
            report.append(f"Another {stage} hook is in place, so yours stays at {os.path.relpath(earlier)}")
        elif os.path.lexists(earlier):
            os.replace(earlier, slot)
            report.append(f"Gave back your {stage} hook")
    return report


def uninstall_shims(folder: str) -> list[str]:
    report = remove_shims(folder) + _set_aside_edits(folder)
    shared = os.path.join(folder, SHARED_SCRIPT)
    if any(is_shim(slot_for(folder, stage)) for stage in STAGES):
        # An edited shim still reads the shared script, which still runs the earlier hooks for it.
        files.replace(shared, _shipped(SHARED_SCRIPT).replace("uninstalled=''", UNINSTALLED).encode())
        return [*report, "Your lines there still run, but git-handoff is no longer started."]
    if is_shim(shared):
        os.unlink(shared)
    _unlink_neighbours(folder)
    return report


def move_edits_advice(slot: str) -> str:
    earlier = os.path.relpath(_earlier(os.path.dirname(slot), os.path.basename(slot).removesuffix(LEGACY)))
    return (
        f"Move your own lines to an executable {earlier}, which runs first. "
        f"Then: rm {shlex.quote(os.path.relpath(slot))} && handoff init"
    )


def _is_edited(location: str, name: str) -> bool:
    def checksum(text: str) -> int:
        if name == SHARED_SCRIPT:
            text = _FILLED_IN.sub("", text, count=len(_FILLED_IN.findall(_shipped(name))))
        return zlib.crc32(text.replace(_PORTABLE_START, _START).encode())

    untouched = (checksum(_shipped(name)), *_RELEASED_CHECKSUMS)
    return is_shim(location) and checksum(text_of(location)) not in untouched


def _set_aside_edits(folder: str) -> list[str]:
    """The shared script must be written anew, so an edited one moves aside."""
    shared = os.path.join(folder, SHARED_SCRIPT)
    if not _is_edited(shared, SHARED_SCRIPT):
        return []
    copy = f"{shared}.edited-{zlib.crc32(text_of(shared).encode()):08x}"
    os.replace(shared, copy)
    return [f"Your edited {SHARED_SCRIPT} no longer runs, and is kept as {os.path.relpath(copy)}"]


def _earlier(folder: str, name: str = "") -> str:
    return os.path.join(os.path.dirname(folder), _EARLIER_DIR, name)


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


def _unlink_neighbours(folder: str) -> None:
    if not os.path.isdir(_earlier(folder)):
        return
    for entry in list(os.scandir(_earlier(folder))):
        if entry.is_symlink() and os.readlink(entry) == _neighbour(folder, entry.name):
            os.unlink(entry)
    if not os.listdir(_earlier(folder)):
        os.rmdir(_earlier(folder))


def _neighbour(folder: str, name: str) -> str:
    return os.path.join(os.pardir, os.path.basename(folder), name)


def _shipped(name: str) -> str:
    return text_of(os.path.join(program.shims_dir(), name))


def _shared_script(repo: Repo, folder: str) -> str:
    values = {
        "python": _shell_path(repo, folder, sys.executable),
        "package": _shell_path(repo, folder, program.PACKAGE_DIR),
    }
    requirement = program.installed_from().requirement
    if requirement:
        # Quoted once for the assignment, and once for the help line that shows it.
        values["source"] = shlex.quote(shlex.quote(requirement))

    def fill(line: re.Match[str]) -> str:
        return f"{line[1]}={values[line[1]]}\n" if line[1] in values else line[0]

    return _FILLED_IN.sub(fill, _shipped(SHARED_SCRIPT))


def _shell_path(repo: Repo, folder: str, location: str) -> str:
    """A shell word for a path. A virtual environment inside the repository moves with it."""
    if location.startswith(os.path.join(repo.root, "")) and folder.startswith(os.path.join(repo.root, "")):
        return "$here/" + shlex.quote(os.path.relpath(location, folder))
    return shlex.quote(location)
