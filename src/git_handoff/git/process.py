"""Starting git. The gate does this directly, because importing GitPython costs more than a whole hook."""

import os
import subprocess
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress

from git_handoff.errors import HandoffError

# Judge the objects that a push would send, and read pathspecs as we wrote them.
_ENVIRONMENT = {
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "0",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_NOGLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
}


class GitError(HandoffError):
    """Git refused a command. The message is git's own."""


_ahead: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}


def start_ahead(root: str, arguments: Sequence[str]) -> None:
    """Start a query that will be asked soon, so that git works on it while Python is importing."""
    _ahead[os.path.abspath(root), *arguments] = start(root, arguments)


@contextmanager
def started_ahead(root: str, *queries: Sequence[str]) -> Iterator[None]:
    """The same for a process that lives on, where an answer that nobody asked for would go stale."""
    try:
        for query in queries:
            start_ahead(root, query)
        yield
    finally:
        for query in queries:
            if unasked := _ahead.pop((os.path.abspath(root), *query), None):
                unasked.kill()
                unasked.communicate()


def start(root: str, arguments: Sequence[str]) -> subprocess.Popen[bytes]:
    if started := _ahead.pop((os.path.abspath(root), *arguments), None):
        return started
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            ["git", *arguments], cwd=root, env=os.environ | _ENVIRONMENT, stdin=pipe, stdout=pipe, stderr=pipe
        )
    except FileNotFoundError:
        raise HandoffError("cannot find git", "install git 2.39 or later and put it on PATH") from None


def output(root: str, *arguments: str, stdin: bytes = b"", allow: Sequence[int] = ()) -> str:
    """What a git command prints. Exit codes in `allow` are answers, not failures."""
    process = start(root, arguments)
    printed, complaint = process.communicate(stdin)
    if process.returncode and process.returncode not in allow:
        raise _failure(arguments, complaint or printed)
    return _text(printed)


def fields(root: str, *arguments: str, stdin: bytes = b"") -> Generator[str, None, None]:
    """The NUL-separated output of a git command, as it comes. Git is stopped when the reader stops."""
    with start(root, arguments) as process:
        assert process.stdin and process.stdout and process.stderr
        try:
            with suppress(BrokenPipeError), process.stdin:  # git's own complaint says more
                process.stdin.write(stdin)
            rest = b""
            while chunk := os.read(process.stdout.fileno(), 1 << 16):
                *whole, rest = (rest + chunk).split(b"\0")
                yield from map(_text, whole)
            complaint = process.stderr.read()
            if process.wait():
                raise _failure(arguments, complaint)
        finally:
            process.kill()


def _text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def _failure(arguments: Sequence[str], complaint: bytes) -> GitError:
    reason = _text(complaint).strip().partition("\n")[0].removeprefix("fatal: ")
    return GitError(f"git {arguments[0]} failed: {reason}")
