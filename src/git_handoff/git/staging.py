"""Staging and committing the files that we write, and telling which of them no commit holds yet."""

from collections.abc import Sequence

from git_handoff.git import process
from git_handoff.git.repo import Repo

# A squash or `cherry-pick -n` leaves no ref to its source, but the reflog still knows that commit.
_ELSEWHERE = ("--all", "--reflog", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "FETCH_HEAD", "^HEAD")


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


def add(repo: Repo, paths: Sequence[str], *, force: bool) -> None:
    """Stage files. Without `force`, git leaves out those that it is told to ignore, and exits 1."""
    options = ["--sparse", "--force"] if force else ["--sparse"]
    repo.git("add", *options, "--", *map(_literal, paths), allow=() if force else (1,))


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


def _any_commit(repo: Repo, path: str, *selection: str) -> bool:
    options = ("-1", "--format=%H", "--no-patch", "--no-follow", "--no-show-signature", "--ignore-missing")
    return bool(repo.git("log", *options, "--full-history", *selection, "--", _literal(path)))


def _literal(path: str) -> str:
    return f":(literal){path}"
