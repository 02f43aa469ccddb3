"""Text that could not be saved. It waits under the git directory, readable by its owner alone."""

import os
from contextlib import suppress
from zlib import crc32

from git_handoff import files
from git_handoff.git.repo import Repo
from git_handoff.notes.words import tokens
from git_handoff.text import UnreadableError, decode

HANDOFF_DRAFT = "handoff"


def folder(repo: Repo) -> str:
    return os.path.join(repo.state_dir, "drafts")


def label_for(path: str) -> str:
    """What the drafts of one file are named after. Not its name, which nothing has scanned."""
    return f"file-{crc32(os.fsencode(path)):08x}"


def keep(repo: Repo, label: str, text: str, location: str = "") -> str:
    """Store a draft, in a new file unless `location` names the one it came from."""
    data = text.encode("utf-8", "surrogateescape")
    location = location or next((old for old in waiting(repo, label) if files.read_bytes(old) == data), "")
    location = location or os.path.join(folder(repo), f"{label}-{os.urandom(3).hex()}.md")
    files.replace(location, data, 0o600)
    return location


def waiting(repo: Repo, label: str) -> list[str]:
    names = sorted(os.listdir(folder(repo))) if os.path.isdir(folder(repo)) else []
    return [os.path.join(folder(repo), name) for name in names if name.startswith(f"{label}-")]


def is_draft(repo: Repo, location: str) -> bool:
    return os.path.dirname(os.path.realpath(location)) == os.path.realpath(folder(repo))


def discard(location: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(location)


def discard_saved(repo: Repo, label: str, text: str) -> None:
    """Remove the drafts of which `text` is the corrected form. Those that say something else stay."""
    for location in waiting(repo, label):
        with suppress(UnreadableError, FileNotFoundError):
            if _is_corrected(decode(files.read_bytes(location)), text):
                discard(location)


def _is_corrected(draft: str, text: str) -> bool:
    """Whether each line of the draft is in the text, with no more than a third of its words changed."""
    lines = text.splitlines()
    changed = {line for line in draft.splitlines() if not line.startswith("#")}.difference(lines)
    saved = [set(tokens(line)) for line in lines]
    for line in changed:
        said = [set(found) for word in line.split() if (found := tokens(word))]
        if not any(3 * sum(word <= words for word in said) >= 2 * len(said) for words in saved):
            return False
    return True
