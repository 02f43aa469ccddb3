"""One open repository: where it is, and its objects."""

import os
import subprocess
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any, NamedTuple, Self

from git_handoff.errors import HandoffError
from git_handoff.git import process
from git_handoff.text import MAX_FILE_BYTES, decode

WHERE = ("rev-parse", "--absolute-git-dir", "--git-common-dir", "--is-shallow-repository", "--show-cdup")
READER = ("cat-file", "--batch")  # `--batch-command` needs git 2.36
MOST_AHEAD = 50  # so many requests fit the smallest pipe, so sending them never waits on unread answers
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}  # older gits know only the second


class Found(NamedTuple):
    id: str
    type: str
    size: int


class Repo:
    """Open one per command, in a `with` block: it remembers HEAD and keeps one git process running."""

    def __init__(self, folder: str = ".") -> None:
        self._reader: subprocess.Popen[bytes] | None = None
        self._read_ahead: dict[str, bytes] = {}
        self._found: tuple[str, bytes | None] = ("", None)
        # Logs that several callers share: what was read of each, and the rest.
        self.walks: dict[object, tuple[list[Any], Generator[Any, None, None]]] = {}
        try:
            git_dir, common_dir, shallow, *up = process.output(folder, *WHERE).split("\n")
        except process.GitError as error:
            if "not a git repository" not in error.message:
                raise
            raise HandoffError("not in a git repository", "change to one, or run: git init") from None
        here = os.path.realpath(folder)
        self.root = os.path.normpath(os.path.join(here, up[0]))
        self.git_dir = git_dir
        self.common_dir = os.path.normpath(os.path.join(here, common_dir))
        self.state_dir = os.path.join(git_dir, "handoff")  # drafts and the lock; one for each worktree
        self.cache_dir = os.path.join(self.state_dir, "cache")  # can be deleted at any time
        self.is_shallow = shallow == "true"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for _, unread in self.walks.values():
            unread.close()
        self.walks.clear()
        self._stop_reader()

    def _stop_reader(self) -> None:
        if self._reader:
            self._reader.communicate()
            self._reader = None

    def offline(self) -> AbstractContextManager[None]:
        """For the readers: what a partial clone lacks is missing, and is not fetched."""
        return self._with_variables(_NO_FETCHING)

    @contextmanager
    def scratch_objects(self) -> Iterator[None]:
        """Within this, git writes new objects to a temporary folder, and still reads the repository's."""
        from tempfile import TemporaryDirectory  # slow to import, and seldom needed

        with TemporaryDirectory() as folder, self._with_variables({"GIT_OBJECT_DIRECTORY": folder}):
            os.mkdir(os.path.join(folder, "info"))
            with open(os.path.join(folder, "info", "alternates"), "wb") as file:
                file.write(process.as_input([os.path.join(self.common_dir, "objects")]))
            yield

    @contextmanager
    def _with_variables(self, variables: dict[str, str]) -> Iterator[None]:
        self._stop_reader()
        try:
            with process.with_variables(variables):
                yield
        finally:
            self._stop_reader()

    def git(self, *arguments: str, stdin: bytes = b"", allow: tuple[int, ...] = ()) -> str:
        return process.output(self.root, *arguments, stdin=stdin, allow=allow)

    @cached_property
    def head(self) -> str:
        """HEAD's commit id; empty before the first commit."""
        return self.resolve("HEAD")

    def resolve(self, revision: str) -> str:
        """The id of the commit that a revision names; empty when there is none."""
        found = self.find(revision + "^{commit}")
        return found.id if found else ""

    def find(self, name: str) -> Found | None:
        """An object, by any name that git knows, such as `commit:path`."""
        found = self._ask(name)
        if found:
            data = self._content(found.size, MAX_FILE_BYTES)
            self._found = (found.id, data)  # it is often read next
        return found

    def read(self, name: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        """An object's content; None when it is larger than the limit."""
        data = self._found[1] if name == self._found[0] else self._read_ahead.get(name)
        if data is not None:
            return data if len(data) <= limit else None
        found = self._ask(name)
        if not found:
            raise HandoffError(f"git cannot read the object {name}", "git fetch, or else: git fsck")
        return self._content(found.size, limit)

    def read_ahead(self, blobs: Sequence[str]) -> None:
        """Fetch up to MOST_AHEAD blobs in one exchange for `read`, as a round trip costs more than a note."""
        self._read_ahead, room = {}, MAX_FILE_BYTES
        self._send(blobs)
        for blob in blobs:
            found = self._answer()
            data = self._content(found.size, room) if found else None
            if data is not None:
                self._read_ahead[blob] = data
                room -= len(data)
            if not self._reader:
                break

    def text_or_nothing(self, name: str) -> str:
        """A file's text; empty when there is no such file, or it cannot be read."""
        try:
            return decode(self.read(name)) if name else ""
        except HandoffError:
            return ""

    def _ask(self, name: str) -> Found | None:
        if "\n" in name or "\0" in name:
            return None
        self._send([name])
        return self._answer()

    def _send(self, names: Sequence[str]) -> None:
        if not self._reader:
            self._reader = process.start(self.root, READER)
            process.drain(self._reader, [])
        assert self._reader.stdin
        self._reader.stdin.write(process.as_input(names))
        self._reader.stdin.flush()

    def _answer(self) -> Found | None:
        assert self._reader and self._reader.stdout
        answer = self._reader.stdout.readline().split()
        if not answer:
            # Some names, such as an upstream that is not set, end the process instead of being "missing".
            self._stop_reader()
            return None
        if not answer[-1].isdigit():
            return None
        return Found(answer[0].decode(), answer[1].decode(), int(answer[2]))

    def _content(self, size: int, limit: int) -> bytes | None:
        assert self._reader and self._reader.stdout
        if size <= limit:
            return self._reader.stdout.read(size + 1)[:-1]
        self._reader.kill()
        self._stop_reader()
        return None


def porcelain(repo: Repo, command: str, *arguments: str, allow: tuple[int, ...] = ()) -> str:
    """What `git <command>` prints. GitPython's object layer fails on reftable and SHA-256, so avoid it."""
    import git

    runner = getattr(git.Git(repo.root), command.replace("-", "_"))
    status, printed, complaint = runner(
        *arguments, with_extended_output=True, with_exceptions=False, env=process.environment()
    )
    if status and status not in allow:
        raise process.failure(command, complaint)
    return str(printed)
