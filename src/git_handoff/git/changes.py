"""Changed, tracked and ignored files."""

import os
import stat
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from git_handoff.git import process
from git_handoff.git.repo import READER, WHERE, Repo

# Each of these overrules a user setting that would otherwise change what we count.
DIFF_OPTIONS = (
    "-z",
    "--raw",
    "--no-abbrev",
    "--find-renames",
    "-l1000",
    "--diff-algorithm=myers",
    "--ignore-submodules=none",
    "--no-color",
    "--no-ext-diff",
    "--no-relative",
    "--no-textconv",
)
# The last option keeps a submodule with stray files in it from looking changed.
_UNSTAGED = ("--numstat", "--ignore-submodules=dirty")
_UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard", "--")
_MERGE_OPTIONS = ("--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories")
_BINARY_PROBE = 8000  # git calls a file binary when it finds a NUL this early


class FileChange(NamedTuple):
    path: str
    old_path: str  # differs from `path` after a rename
    old_id: str  # empty for a new file
    new_id: str  # empty for a deleted one
    mode: str
    lines: int | None = None  # added plus deleted; None when not asked for, or when git would not count
    other_ids: tuple[str, ...] = ()  # for a merge, the file in the other parents

    @property
    def is_file(self) -> bool:
        """Whether a regular file is there afterwards, rather than nothing, a link or a submodule."""
        return self.mode.startswith("100")

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"

    def reversed(self) -> "FileChange":
        return self._replace(path=self.old_path, old_path=self.path, old_id=self.new_id, new_id=self.old_id)

    @property
    def edit(self) -> tuple[str, str, str]:
        """Equal for two changes that do the very same to a file."""
        return self.path, self.old_id, self.new_id


def ask_ahead() -> None:
    """Start what every commit hook asks. Git runs hooks in the root of the work tree."""
    for query in (WHERE, _diff_command("--cached", "--numstat"), READER):
        process.start_ahead(".", query)


def surveying_working_copy(repo: Repo) -> AbstractContextManager[None]:
    """Start on `unstaged` and `untracked`, which look at every file, while the caller does other work."""
    return process.started_ahead(repo.root, _diff_command(*_UNSTAGED), _UNTRACKED)


def unstaged(repo: Repo) -> list[FileChange]:
    try:
        changes = _diff(repo, *_UNSTAGED)
    except process.GitError:
        # Git gives up on a tracked file that has become a device.
        modified = process.fields(repo.root, "ls-files", "-z", "--modified")
        devices = [f":(exclude,literal){path}" for path in modified if _is_device(repo, path)]
        changes = _diff(repo, *_UNSTAGED, pathspecs=devices)
    return [change for change in changes if not _is_device(repo, change.path)]


def _is_device(repo: Repo, path: str) -> bool:
    """An agent's sandbox hides a file by mounting /dev/null over it."""
    try:
        mode = os.lstat(os.path.join(repo.root, path)).st_mode
    except OSError:
        return False
    return stat.S_IFMT(mode) not in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK)


def staged(
    repo: Repo, *, count: bool = True, since: str | None = None, pathspecs: Sequence[str] = ()
) -> list[FileChange]:
    """What a commit would record now. Inside a hook, git's GIT_INDEX_FILE says which index that is.

    `since` is a commit or tree to compare with instead of HEAD; empty for none at all.
    """
    options = ["--numstat"] if count else []
    if since is not None:
        options.append(since or _empty_tree(repo))
    return _diff(repo, "--cached", *options, pathspecs=pathspecs)


def between(
    repo: Repo, old: str, new: str, *, count: bool = False, pathspecs: Sequence[str] = ()
) -> list[FileChange]:
    """How two commits or trees differ. With an empty `old`, every file is new."""
    options = ["--numstat"] if count else []
    return _diff(repo, *options, old or _empty_tree(repo), new, pathspecs=pathspecs)


def _diff(repo: Repo, *arguments: str, pathspecs: Sequence[str] = ()) -> list[FileChange]:
    return read_changes(process.fields(repo.root, *_diff_command(*arguments), *pathspecs))[0]


def _diff_command(*arguments: str) -> tuple[str, ...]:
    return ("diff", *DIFF_OPTIONS, *arguments, "--")


def read_changes(fields: Iterator[str]) -> tuple[list[FileChange], str]:
    """Parse `--raw` and `--numstat` output up to the first other field, which is returned too."""
    changes: dict[str, FileChange] = {}
    for field in fields:
        field = field.lstrip("\n")
        if field.startswith(":"):
            change = _raw_change(field, fields)
            changes[change.path] = change
        elif "\t" in field:
            added, deleted, path = field.split("\t", 2)
            if not path:
                _, path = next(fields), next(fields)
            if added != "-" and path in changes:
                changes[path] = changes[path]._replace(lines=int(added) + int(deleted))
        elif field:
            return list(changes.values()), field
    return list(changes.values()), ""


def _raw_change(field: str, fields: Iterator[str]) -> FileChange:
    # One colon for each parent, then a mode and an id for each parent and for the result.
    *columns, status = field.lstrip(":").split(" ")
    sides = len(columns) // 2
    ids = [name if name.strip("0") else "" for name in columns[sides:]]
    old_path = next(fields)
    path = next(fields) if sides == 2 and status[0] in "RC" else old_path
    return FileChange(path, old_path, ids[0], ids[-1], columns[sides - 1], other_ids=tuple(ids[1:-1]))


def unlike_other_parents(repo: Repo, changes: list[FileChange], others: Sequence[str]) -> list[FileChange]:
    """The staged changes of a merge, without the files that it takes whole from another parent."""
    for parent in others:
        there = {change.path: change.old_id for change in staged(repo, count=False, since=parent)}
        changes = [
            change._replace(other_ids=(*change.other_ids, there[change.path]))
            for change in changes
            if there.get(change.path, change.new_id) != change.new_id
        ]
    return changes


def beyond_merge(
    repo: Repo, parents: Sequence[str], merge: str, changes: Sequence[FileChange]
) -> list[FileChange]:
    """How a merge (empty for the index) differs from what git makes of its parents, conflicts aside."""
    suspects = [change for change in changes if change.new_id not in (change.old_id, *change.other_ids)]
    if not suspects:
        return []
    beyond = _beyond_redone_merge(repo, parents, merge)
    if beyond is None and len(parents) == 2:
        # Git has to store the merge, and an agent's sandbox makes the repository read-only.
        with suppress(OSError), repo.scratch_objects():
            beyond = _beyond_redone_merge(repo, parents, merge)
    if beyond is None:
        # Git before 2.38, or an octopus. A file that no parent has is surely new.
        return [change for change in suspects if not any((change.old_id, *change.other_ids))]
    return beyond


def _beyond_redone_merge(repo: Repo, parents: Sequence[str], merge: str) -> list[FileChange] | None:
    """None when git cannot redo the merge."""
    tree, *conflicted = repo.git("merge-tree", *_MERGE_OPTIONS, *parents, allow=(1, 128, 129)).split("\0")
    if not tree:
        return None
    changes = between(repo, tree, merge, count=True) if merge else staged(repo, since=tree)
    # Counted here, since a blob in a temporary folder is gone afterwards.
    return [
        change if change.lines is not None else change._replace(lines=recount(repo, change))
        for change in changes
        if {change.path, change.old_path}.isdisjoint(conflicted)
    ]


def changed_lines(repo: Repo, change: FileChange) -> Counter[bytes]:
    """The lines that a change adds and removes, each behind its sign. Empty for what is no readable file."""
    sides = []
    for blob in (change.old_id, change.new_id):
        found = repo.find(blob) if blob else None
        data = repo.read(blob) if found and found.type == "blob" else None
        sides.append(Counter((data or b"").splitlines()))
    old, new = sides
    removed = {b"-" + line: count for line, count in (old - new).items()}
    return Counter(removed | {b"+" + line: count for line, count in (new - old).items()})


def recount(repo: Repo, change: FileChange) -> int:
    """The lines of a change that git would not count, as a `-diff` attribute makes it call text binary."""
    contents = [repo.read(blob) for blob in (change.old_id, change.new_id) if blob]
    counts = [None if data is None else text_lines(data) for data in contents]
    if None in counts:
        return 0
    if not (change.old_id and change.new_id):
        return sum(filter(None, counts))
    options = [option for option in DIFF_OPTIONS if option != "--raw"]
    patch = repo.git("diff", *options, "--text", "-U0", change.old_id, change.new_id).partition("\n@@")[2]
    return patch.count("\n+") + patch.count("\n-")


def text_lines(data: bytes) -> int | None:
    """How many lines a file has; None for a binary one."""
    if b"\0" in data[:_BINARY_PROBE]:
        return None
    lines = data.count(b"\n")
    return lines + 1 if data and not data.endswith(b"\n") else lines


def untracked(repo: Repo, pathspecs: Sequence[str] = ()) -> list[str]:
    return [path for path in process.fields(repo.root, *_UNTRACKED, *pathspecs) if not _is_device(repo, path)]


def unstaged_paths(repo: Repo, pathspecs: Sequence[str]) -> list[str]:
    """The files whose working copy the index lacks, ignored ones included."""
    return list(process.fields(repo.root, "ls-files", "-z", "--modified", "--others", "--", *pathspecs))


def _empty_tree(repo: Repo) -> str:
    """What a first commit is compared with. Its id depends on the repository's hash."""
    return repo.git("hash-object", "-t", "tree", "--stdin").strip()


def tracked(repo: Repo, pathspecs: Sequence[str] = ()) -> list[str]:
    return repo.git("ls-files", "-z", "--", *pathspecs).split("\0")[:-1]


def not_checked_out(repo: Repo, pathspecs: Sequence[str]) -> dict[str, str]:
    """The files that a sparse checkout leaves out, each with its blob id."""
    records = process.fields(repo.root, "ls-files", "-z", "-t", "--stage", "--", *pathspecs)
    skipped = (record.partition("\t") for record in records if record.startswith("S 100"))
    return {path: details.split()[2] for details, _, path in skipped}


def is_ignored(repo: Repo, path: str) -> bool:
    # Git fails on a path behind a symbolic link, which it does not ignore either.
    return bool(repo.git("check-ignore", "--", f"./{path}", allow=(1, 128)))


def files_holding(repo: Repo, text: str, pathspecs: Sequence[str]) -> list[str]:
    """The files of the working copy, tracked or not, that hold this text."""
    options = ("-z", "--files-with-matches", "--untracked", "--no-color", "--fixed-strings")
    return repo.git("grep", *options, "-e", text, "--", *pathspecs, allow=(1,)).split("\0")[:-1]
