"""Staging and committing files, for real or on a copy of the index, and telling which no commit holds yet."""

import os
import re
import shlex
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.git import process
from git_handoff.git.repo import Repo, porcelain

# A squash or `cherry-pick -n` leaves no ref to its source, but the reflog still knows that commit.
_ELSEWHERE = ("--all", "--reflog", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "FETCH_HEAD", "^HEAD")
_ATTRIBUTES = "info/attributes"
_INDEX_TRIES, _INDEX_WAIT_SECONDS = 20, 0.05
_READ_ONLY = "Not staged, because .git is read-only here. To stage: "


def changed_paths(repo: Repo, pathspecs: Sequence[str]) -> dict[str, str]:
    """The two status letters of each file that differs from HEAD, in the index or the working copy."""
    options = ("--porcelain", "-z", "--untracked-files=all", "--renames", "--ignore-submodules")
    records = process.fields(repo.root, "status", *options, "--", *pathspecs)
    changed = {}
    for record in records:
        changed[record[3:]] = record[:2]
        if "R" in record[:2] or "C" in record[:2]:
            next(records)  # the old name
    return changed


def in_other_commit(repo: Repo, path: str, adding: str = "") -> bool:
    """Whether a commit outside HEAD's history changes this path; with `adding`, by those very words."""
    return _any_commit(repo, path, *([f"-S{adding}", "--no-textconv"] if adding else []), *_ELSEWHERE)


def in_history(repo: Repo, path: str, since: str = "") -> bool:
    return _any_commit(repo, path, *([f"--since={since}"] if since else []), "HEAD")


def stage(repo: Repo, paths: Sequence[str], *, force: bool = False) -> list[str]:
    """Stage saved files. Gives lines that tell the user what git did not take, and what to do about it."""
    if not paths:
        return []
    # Behind a link inside the repository, it is the file at the other end that changed.
    real = [os.path.relpath(files.inside(repo.root, path), repo.root).replace(os.sep, "/") for path in paths]
    options = ["--verbose", "--sparse"]
    if force:
        options.append("--force")
    try:
        # Git exits 1 for any path in an ignored folder, also for one that it tracks and did stage.
        added = _patiently(repo, "add", *options, "--", *map(_literal, real), allow=() if force else (1,))
    except process.GitError as error:
        if is_read_only(repo):
            return [_READ_ONLY + add_command(repo, real)]
        raise HandoffError(
            f"saved {paths[0]}, but could not stage it: {error.message}",
            f"put that right, then: {add_command(repo, real)}",
        ) from None
    if added.count("\n") == len(real):
        return []
    watched = set(process.fields(repo.root, "ls-files", "-z", "-v", "--", *map(_literal, real)))
    notices = []
    for path in real:
        if ignored(repo, [path]):
            notices.append(
                f"Git ignores {path}, so no commit will hold it. To share it: {add_command(repo, [path])}"
            )
        elif f"H {path}" not in watched and os.path.exists(os.path.join(repo.root, path)):
            notices.append(
                f"Git may not commit {path}: it is marked as unchanged, or lies in another repository."
            )
    return notices


def stage_as_executable(repo: Repo, path: str) -> None:
    """With core.fileMode off, git does not take the mode from the file."""
    porcelain(repo, "update-index", "--chmod=+x", "--", path)


def stage_removal(repo: Repo, path: str) -> None:
    """Unlike `git add`, this takes a path that was never tracked."""
    porcelain(repo, "update-index", "--remove", "--", path)


def add_command(repo: Repo, paths: Sequence[str]) -> str:
    """The command that stages these paths from the current folder."""
    force = ["-f"] if ignored(repo, paths) else []
    is_inside = os.path.join(os.getcwd(), "").startswith(os.path.join(repo.root, ""))
    if is_inside:
        paths = [os.path.relpath(os.path.join(repo.root, path)).replace(os.sep, "/") for path in paths]
    return shlex.join(["git", "add", *force, *paths])


def ignored(repo: Repo, paths: Sequence[str]) -> list[str]:
    """Those that are untracked, and that git is told to ignore."""
    if not paths:
        return []
    options = ("-z", "--others", "--ignored", "--exclude-standard")
    return list(process.fields(repo.root, "ls-files", *options, "--", *map(_literal, paths)))


def is_read_only(repo: Repo) -> bool:
    """An agent's sandbox may forbid writing where the file modes allow it, so only trying tells."""
    from tempfile import TemporaryFile  # slow to import, and seldom needed

    try:
        for folder in (repo.git_dir, os.path.join(repo.common_dir, "objects")):
            TemporaryFile(dir=folder).close()
    except OSError:
        return True
    return False


def unstage(repo: Repo, paths: Sequence[str]) -> list[str]:
    """Take files that are about to be deleted out of the index. Gives lines as `stage` does."""
    if not paths:
        return []
    names = "".join(f"{path}\0" for path in paths).encode("utf-8", "surrogateescape")
    try:
        repo.git("update-index", "--force-remove", "-z", "--stdin", stdin=names)
    except process.GitError:
        if not is_read_only(repo):
            raise
        return [_READ_ONLY + add_command(repo, paths)]
    return []


def merge_by_union(repo: Repo, path: str) -> None:
    """Have this clone keep both sides' lines of a file in the root, unless it is told how to merge that."""
    if repo.git("check-attr", "merge", "--", path).endswith(": unspecified\n"):
        location = os.path.join(repo.common_dir, _ATTRIBUTES)
        with suppress(OSError):
            os.makedirs(os.path.dirname(location), exist_ok=True)
            with open(location, "a", encoding="utf-8") as file:
                file.write(f"\n/{path} merge=union\n")


def stop_merging_by_union(repo: Repo) -> None:
    location = os.path.join(repo.common_dir, _ATTRIBUTES)
    with suppress(FileNotFoundError):
        before = files.read_bytes(location)
        after = re.sub(rb"(?i)\r?\n/memory\.md merge=union\r?\n", b"", before)
        if after != before:
            files.replace(location, after)


def keep_as_blob(repo: Repo, data: bytes) -> str:
    return repo.git("hash-object", "-w", "--stdin", stdin=data).strip()


def merged(repo: Repo, ours: str, base: str, theirs: str) -> str:
    """The three-way merge of three files, with conflict markers where it fails."""
    labels = ("-L", "yours", "-L", "before", "-L", "saved meanwhile")
    return repo.git("merge-file", "--stdout", *labels, ours, base, theirs, allow=tuple(range(1, 128)))


def line_times(repo: Repo, path: str) -> dict[int, int]:
    """When each committed line of the working copy was written, by its number."""
    # Git fails on a file that it does not have yet.
    blame = porcelain(repo, "blame", "--line-porcelain", "-w", "--", path, allow=(128,))
    records = re.findall(r"(?m)^([0-9a-f]{40,}) \d+ (\d+).*\n(?:.*\n){2}author-time (\d+)$", blame)
    return {int(number): int(seconds) for commit, number, seconds in records if commit.strip("0")}


def commit_only(repo: Repo, paths: Sequence[str], message: str) -> tuple[bool, str]:
    """Commit these paths and leave the rest of the index staged. Gives success, and what git said."""
    git = process.start(
        repo.root, ["commit", "--quiet", "--only", "-m", message, "--", *map(_literal, paths)]
    )
    said = b"".join(git.communicate()).decode("utf-8", "replace")
    forget_head(repo)
    return git.returncode == 0, said


def forget_head(repo: Repo) -> None:
    """Make `repo.head` ask git again."""
    vars(repo).pop("head", None)


@contextmanager
def scratch_index(repo: Repo) -> Iterator[None]:
    """Within this, git works on a copy of the index."""
    copy = os.path.join(repo.git_dir, f"handoff-index-{os.getpid()}")
    # Git replaces an index and never writes into one, so a link is as good as a copy.
    with suppress(FileNotFoundError):
        os.link(os.path.join(repo.git_dir, "index"), copy)
    os.environ["GIT_INDEX_FILE"] = copy
    try:
        yield
    finally:
        del os.environ["GIT_INDEX_FILE"]
        with suppress(FileNotFoundError):
            os.unlink(copy)


def add(folder: str, options: list[str], paths: list[str]) -> None:
    process.output(folder, "add", *options, "--", *paths)


def dangling_commit(repo: Repo, parent: str, message: str) -> str:
    tree = repo.git("write-tree").strip()
    parents = ["-p", parent] if parent else []
    text = message.strip().encode("utf-8", "replace") + b"\n"
    return repo.git("commit-tree", "--no-gpg-sign", *parents, tree, stdin=text).strip()


def _patiently(repo: Repo, *arguments: str, allow: tuple[int, ...]) -> str:
    """Git fails at once while the index is locked, as it is for a moment by an IDE or another writer."""
    for _ in range(_INDEX_TRIES - 1):
        try:
            return repo.git(*arguments, allow=allow)
        except process.GitError as error:
            if "index.lock" not in error.message or is_read_only(repo):
                raise
            time.sleep(_INDEX_WAIT_SECONDS)
    return repo.git(*arguments, allow=allow)


def _any_commit(repo: Repo, path: str, *selection: str) -> bool:
    options = ("-1", "--format=%H", "--no-patch", "--no-follow", "--no-show-signature", "--ignore-missing")
    return bool(repo.git("log", *options, "--full-history", *selection, "--", _literal(path)))


def _literal(path: str) -> str:
    return f":(literal){path}"
