"""The files of a commit, or of the index seen as a commit plus what is staged, and their attributes."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

from git_handoff.errors import HandoffError
from git_handoff.git.changes import FileChange
from git_handoff.git.repo import Found, Repo

_READ_LIMIT = 100_000_000  # settings and baselines; handoffs have a lower limit of their own

LFS = "filter=lfs"


class Snapshot:
    """Asking git for `:path` would load the whole index, which is slow in a large repository."""

    def __init__(self, repo: Repo, commit: str, changes: Sequence[FileChange] = ()) -> None:
        self.repo = repo
        self.commit = commit
        self._changed = {change.old_path: "" for change in changes}
        self._changed |= {change.path: change.new_id for change in changes}

    def blob(self, path: str) -> str:
        """The id of a file; empty when there is none."""
        if path in self._changed:
            return self._changed[path]
        found = self._committed(path)
        return found.id if found and found.type == "blob" else ""

    def read(self, path: str) -> bytes | None:
        """A file's content; None when there is no such file."""
        blob = self.blob(path)
        if not blob:
            return None
        data = self.repo.read(blob, _READ_LIMIT)
        if data is None:
            raise HandoffError(f"{path} is larger than {_READ_LIMIT // 1_000_000} MB")
        return data

    def exists(self, path: str) -> bool:
        """Whether there is such a file or folder."""
        path = path.strip("/")
        if path in self._changed:
            return bool(self._changed[path])
        inside = f"{path}/"
        return bool(self._committed(path)) or any(
            blob and name.startswith(inside) for name, blob in self._changed.items()
        )

    def files(self, enter: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
        """Path and blob of the staged files, then of those in the root and in each folder to `enter`."""
        yield from ((path, blob) for path, blob in self._changed.items() if blob)
        if self.commit:
            committed = self._walk(self.commit + "^{tree}", "", enter)
            yield from (file for file in committed if file[0] not in self._changed)

    def _committed(self, path: str) -> Found | None:
        relative = path.startswith(("./", "../"))  # git would read these from the current folder
        return self.repo.find(f"{self.commit}:{path}") if self.commit and not relative else None

    def _walk(self, tree: str, folder: str, enter: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
        # A tree is a run of "<mode> <name>\0<binary id>".
        data = self.repo.read(tree, _READ_LIMIT) or b""
        position, id_size = 0, len(self.commit) // 2
        while position < len(data):
            end = data.index(b"\0", position)
            mode, _, name = data[position:end].partition(b" ")
            position = end + 1 + id_size
            object_id = data[end + 1 : position].hex()
            path = folder + name.decode("utf-8", "surrogateescape")
            if int(mode, 8) != 0o40000:
                yield path, object_id
            elif enter(path + "/"):
                yield from self._walk(object_id, path + "/", enter)


class Attributes:
    """Some attributes, and whether a path is in LFS, from a tree's `.gitattributes` files.

    `git check-attr` cannot read a commit before git 2.40, and adds local files that CI does not have.
    """

    def __init__(self, tree: Snapshot, names: Sequence[str]) -> None:
        self._tree = tree
        self._names = names
        self._rules: dict[str, list[tuple[list[str], str, bool]]] = {}  # by folder: pattern, name, is set

    def set_on(self, path: str) -> set[str]:
        steps = path.split("/")
        states = {}
        for depth in range(len(steps)):
            for pattern, name, is_set in self._rules_in("/".join([*steps[:depth], ".gitattributes"])):
                if _matches(pattern, steps[depth:]):
                    states[name] = is_set
        return {name for name, is_set in states.items() if is_set}

    def _rules_in(self, file: str) -> list[tuple[list[str], str, bool]]:
        if file in self._rules:
            return self._rules[file]
        rules = self._rules[file] = []
        for line in (self._tree.read(file) or b"").decode("utf-8-sig", "surrogateescape").split("\n"):
            line = line.strip()
            if line.startswith("#") or not any(name in line for name in ("filter", *self._names)):
                continue
            if line.startswith('"'):
                pattern, _, rest = line[1:].partition('"')
            else:
                pattern = line.split()[0]
                rest = line.removeprefix(pattern)
            steps = pattern.removeprefix("/").split("/") if "/" in pattern else ["**", pattern]
            for word in rest.split():
                name, _, value = word.lstrip("-!").partition("=")
                if name == "filter":
                    rules.append((steps, LFS, value == "lfs"))
                elif name in self._names:
                    rules.append((steps, name, word[0] not in "-!" and value != "false"))
        return rules


def _matches(pattern: list[str], steps: list[str]) -> bool:
    if not pattern or not steps:
        return not pattern and not steps
    if pattern[0] == "**":
        return len(pattern) == 1 or any(_matches(pattern[1:], steps[skip:]) for skip in range(len(steps)))
    return fnmatchcase(steps[0], pattern[0]) and _matches(pattern[1:], steps[1:])
