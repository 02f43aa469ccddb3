"""Starting git. The gate does this directly, because importing GitPython costs more than a whole hook."""

import os
import subprocess
import threading
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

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
_SMALLEST_PIPE = 4096  # so many bytes can always be written without waiting for a reader

_ahead: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
_this_thread = threading.local()


class GitError(HandoffError):
    """Git refused a command. The message is git's own."""


def environment() -> dict[str, str]:
    return os.environ | _ENVIRONMENT | getattr(_this_thread, "variables", {})


@contextmanager
def with_variables(variables: dict[str, str]) -> Iterator[None]:
    """Add to the environment of every git that this thread starts meanwhile."""
    before = getattr(_this_thread, "variables", {})
    _this_thread.variables = before | variables
    try:
        yield
    finally:
        _this_thread.variables = before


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
            unasked = _ahead.pop((os.path.abspath(root), *query), None)
            if unasked:
                unasked.kill()
                unasked.communicate()


def start(root: str, arguments: Sequence[str]) -> subprocess.Popen[bytes]:
    """Git with three pipes. Whoever does not `communicate` with it must call `drain`."""
    started = _ahead.pop((os.path.abspath(root), *arguments), None)
    if started:
        return started
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            ["git", *arguments], cwd=root, env=environment(), stdin=pipe, stdout=pipe, stderr=pipe
        )
    except FileNotFoundError:
        raise HandoffError("cannot find git", "install git and put it on PATH") from None


def drain(process: subprocess.Popen[bytes], complaints: list[bytes]) -> threading.Thread:
    """Read git's warnings as they come, since git stops for good once they fill their pipe."""
    stream, process.stderr = process.stderr, None

    def collect() -> None:
        assert stream
        with stream:
            complaints.append(stream.read())

    thread = threading.Thread(target=collect, daemon=True)
    thread.start()
    return thread


def output(root: str, *arguments: str, stdin: bytes = b"", allow: Sequence[int] = ()) -> str:
    """What a git command prints. Exit codes in `allow` are answers, not failures."""
    process = start(root, arguments)
    printed, complaint = process.communicate(stdin)
    if process.returncode and process.returncode not in allow:
        raise failure(arguments[0], _text(complaint or printed))
    return _text(printed)


def fields(root: str, *arguments: str, stdin: bytes = b"") -> Generator[str, None, None]:
    """The NUL-separated output of a git command, as it comes. Git is stopped when the reader stops."""
    complaints: list[bytes] = []
    with start(root, arguments) as process:
        assert process.stdout
        try:
            draining = drain(process, complaints)
            source, process.stdin = process.stdin, None
            assert source
            if len(stdin) <= _SMALLEST_PIPE:
                _feed(source, stdin)
            else:
                # Git may answer, and fill its other pipe, before it has read everything.
                threading.Thread(target=_feed, args=(source, stdin), daemon=True).start()
            rest = b""
            while chunk := os.read(process.stdout.fileno(), 1 << 16):
                *whole, rest = (rest + chunk).split(b"\0")
                yield from map(_text, whole)
            if process.wait():
                draining.join()
                raise failure(arguments[0], _text(b"".join(complaints)))
        finally:
            process.kill()


def failure(command: str, complaint: str) -> GitError:
    """Git's reason, which may come after any number of warnings."""
    lines = complaint.strip().split("\n")
    reason = next((line for line in lines if line.startswith(("fatal: ", "error: "))), lines[0])
    return GitError(f"git {command} failed: {reason.removeprefix('fatal: ')}")


def as_input(names: Iterable[str]) -> bytes:
    """One on each line, for `--stdin`."""
    return "".join(f"{name}\n" for name in names).encode("utf-8", "surrogateescape")


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:  # git's own complaint says more than a broken pipe
        pipe.write(data)


def _text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
