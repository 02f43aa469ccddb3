"""The lock that lets commands write side by side."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from zlib import crc32

from filelock import FileLock, Timeout

from git_handoff.errors import HandoffError

LOCK_WAIT_SECONDS = 60


@contextmanager
def writers_lock(state_dir: str) -> Iterator[None]:
    """Hold this across each read, change and write, so that parallel writers lose nothing. It nests."""
    lock = FileLock(_lock_file(state_dir), is_singleton=True)
    try:
        lock.acquire(timeout=LOCK_WAIT_SECONDS, poll_interval=0.01)
    except Timeout:
        raise HandoffError("another handoff command is still writing", "try again when it ends") from None
    try:
        yield
    finally:
        lock.release()


def _lock_file(state_dir: str) -> str:
    with suppress(OSError):
        os.makedirs(state_dir, exist_ok=True)
    location = os.path.join(state_dir, "lock")
    if os.access(location if os.path.exists(location) else state_dir, os.W_OK):
        return location
    # An agent's sandbox may keep the git directory read-only, and text can be saved all the same.
    return os.path.join(tempfile.gettempdir(), f"handoff-{crc32(os.fsencode(state_dir)):08x}.lock")
