"""Files on disk: read within limits, replaced whole, and never through a link out of the repository."""

import os
import stat
from contextlib import suppress

from git_handoff.errors import HandoffError
from git_handoff.text import BOM, MAX_FILE_BYTES, UnreadableError, decode, unix_newlines

TEMPORARY = ".handoff-tmp"  # ends the name of a file that is being written


def inside(root: str, path: str) -> str:
    """The real place of a repository path, which must not lead out of the work tree or into .git."""
    top = os.path.realpath(root)
    real = os.path.realpath(os.path.join(top, path))
    if not real.startswith(os.path.join(top, "")) or ".git" in real[len(top) :].lower().split(os.sep):
        raise HandoffError(
            f"{path} leads outside the repository's files",
            "replace the symbolic link on that path with a real file or folder",
        )
    return real


def read_bytes(location: str) -> bytes:
    """A file's bytes, up to one past the size limit, so that `decode` can refuse it."""
    if stat.S_ISFIFO(os.stat(location).st_mode):  # opening one waits for a writer
        raise HandoffError(f"{location} is a pipe", "replace it with an ordinary file")
    with open(location, "rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def read_text(root: str, path: str) -> str | None:
    """The decoded working copy of a repository path, or None when there is none."""
    text = read_as_saved(root, path)
    return text and unix_newlines(text.removeprefix(BOM))


def read_as_saved(root: str, path: str) -> str | None:
    """The same with its own line ends and BOM, so that an edit leaves the rest as it was."""
    try:
        data = read_bytes(inside(root, path))
        decode(data)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except UnreadableError as error:
        raise UnreadableError(f"{path}: {error.message}", error.help) from None
    return data.decode()


def replace(location: str, data: bytes, mode: int | None = None, *, durable: bool = True) -> None:
    """Write a file so that it is the old one or the new one, whole, whenever we are stopped.

    A cache need not be `durable`, which saves waiting for the disk.
    """
    folder, name = os.path.split(location)
    os.makedirs(folder, exist_ok=True)
    with suppress(FileNotFoundError):
        old_mode = os.stat(location).st_mode & 0o777
        # A rename would succeed, but a read-only file is somebody's wish.
        if not old_mode & 0o200:
            raise HandoffError(f"{location} is read-only", "make it writable, then try again")
        mode = mode or old_mode
    temporary = os.path.join(folder, f".{name[:50]}.{os.urandom(4).hex()}{TEMPORARY}")
    try:
        with open(temporary, "xb") as file:
            if mode:
                os.chmod(temporary, mode)
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        os.replace(temporary, location)
    except OSError as error:
        raise HandoffError(f"cannot write {location}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)
