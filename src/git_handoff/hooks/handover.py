"""The trailers that pre-commit worked out, left for the message hook of the same commit.

Without them, that hook would load the whole gate and ask git everything again.
"""

import os
from collections.abc import Collection
from contextlib import suppress

from git_handoff.git.message import Message, Trailers, parse, with_trailers, without_trailers
from git_handoff.notes.message_lines import FILE_KEY, HANDOFF_KEYS, WAIVER_KEY

_FILE = os.path.join("handoff", "cache", "trailers")
_VARIABLES = ("GIT_INDEX_FILE", "GIT_AUTHOR_DATE", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "HANDOFF_SKIP")


def leave(git_dir: str, trailers: Trailers) -> None:
    location = os.path.join(git_dir, _FILE)
    with suppress(OSError, KeyError):  # then the message hook works them out itself
        lines = [f"{key}: {value}" for key, value in trailers]
        os.makedirs(os.path.dirname(location), exist_ok=True)
        with open(location, "w", encoding="utf-8") as file:
            file.write("\n".join([*lines, _seal(lines)]))


def collect(git_dir: str, *, keep: bool) -> Trailers | None:
    """None unless they were left for this very commit. They serve once, unless a later hook needs them."""
    location = os.path.join(git_dir, _FILE)
    with suppress(OSError, KeyError, ValueError):
        with open(location, encoding="utf-8") as file:
            *lines, seal = file.read().split("\n")
        if not keep:
            os.unlink(location)
        if seal == _seal(lines):
            return [line.partition(": ")[::2] for line in lines]
    return None


def _seal(lines: list[str]) -> str:
    """It differs once another hook has staged something, and for a file that is cut short or damaged."""
    index = os.stat(os.environ["GIT_INDEX_FILE"])
    return ascii((index.st_ino, index.st_size, index.st_mtime_ns, *map(os.environ.get, _VARIABLES), lines))


_MARKS = (FILE_KEY, WAIVER_KEY)  # nobody writes these as prose


def stamp_unedited(location: str, trailers: Trailers) -> bool:
    """For a message that was given on the command line. False when it has been through an editor."""
    original = read(location)
    message = parse(original, edited=False, configured_comment=str)
    if message.comment or not bare(message).content():
        return False
    save(location, original, stamped(message, HANDOFF_KEYS if trailers else (), trailers))
    return True


def bare(message: Message) -> Message:
    return without_trailers(message, (*HANDOFF_KEYS, WAIVER_KEY), _MARKS)


def stamped(message: Message, replaced_keys: Collection[str], trailers: Trailers) -> Message:
    if not replaced_keys:
        return message
    return with_trailers(without_trailers(message, replaced_keys, _MARKS), trailers)


def read(location: str) -> str:
    with open(location, encoding="utf-8", errors="surrogateescape", newline="") as file:
        return file.read()


def save(location: str, original: str, message: Message) -> None:
    if message.text.rstrip("\n") != original.rstrip("\n"):
        with open(location, "w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            file.write(message.text)
