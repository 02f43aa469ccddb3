"""What git is in the middle of."""

import os
import subprocess
import time
from contextlib import suppress

from git_handoff.git.repo import Repo

MERGE, REBASE, SQUASH, REPLAY = "merge", "rebase", "squash", "cherry-pick or revert"

# REBASE_HEAD outlives a rebase, a clean revert sets no REVERT_HEAD, and under reftable
# CHERRY_PICK_HEAD is no file. MERGE_MSG is there for every pick and revert.
_MARKERS = (
    ("rebase-merge", REBASE),
    ("rebase-apply", REBASE),
    ("MERGE_HEAD", MERGE),
    ("SQUASH_MSG", SQUASH),
    ("MERGE_MSG", REPLAY),
)
_MOST_ANCESTORS = 8  # hook managers put up to five processes between git and us
_HAS_PROC = os.path.exists("/proc/self/cmdline")
_TAKES_A_VALUE = ("--message", "--file", "--trailer", "--author", "--date", "--template")


def operation(repo: Repo) -> str:
    """MERGE, REBASE, SQUASH, REPLAY for a cherry-pick or revert, or empty."""
    return next((name for marker, name in _MARKERS if os.path.exists(os.path.join(repo.git_dir, marker))), "")


def replaying(repo: Repo) -> str:
    """The same, but empty for a squash, whose commit is judged like any other."""
    name = operation(repo)
    return "" if name == SQUASH else name


def squash_message(repo: Repo) -> str:
    """The messages of the commits that `merge --squash` has staged; empty at other times."""
    return _read(repo, "SQUASH_MSG")


def drafted_message(repo: Repo) -> str:
    """What git proposes for a squash, a merge, a pick or a revert; empty at other times."""
    return squash_message(repo) or _read(repo, "MERGE_MSG")


def replayed_commit_line(repo: Repo) -> str:
    """During a cherry-pick, the line that `-x` would add to its message."""
    picked = repo.resolve("CHERRY_PICK_HEAD")
    return f"\n(cherry picked from commit {picked})" if picked else ""


def conflicted_paths(repo: Repo) -> list[str]:
    """The files that a pick or revert could not merge, resolved since or not. Git lists them as comments."""
    _, heading, listing = _read(repo, "MERGE_MSG").rpartition(" Conflicts:\n")
    return [line.partition("\t")[2] for line in listing.split("\n")] if heading else []


def merge_heads(repo: Repo) -> list[str]:
    return _read(repo, "MERGE_HEAD").split()


def commits_named_paths() -> bool:
    """Whether this hook runs for `git commit <paths>`, which leaves other staged files out."""
    return "next-index-" in os.path.basename(os.environ.get("GIT_INDEX_FILE", ""))


def author(repo: Repo) -> str:
    """Who the next commit is by, as "Name <address>". Git tells its hooks, which saves asking."""
    name, address = os.environ.get("GIT_AUTHOR_NAME"), os.environ.get("GIT_AUTHOR_EMAIL")
    if name and address:
        return f"{name} <{address}>"
    return repo.git("var", "GIT_AUTHOR_IDENT", allow=(128,)).rsplit(" ", 2)[0]


def is_amending(repo: Repo) -> bool:
    """Git does not tell its hooks."""
    if not repo.head:
        return False
    # Without /proc each step up to git costs a process, so look only at a commit that may be an amend.
    if not _HAS_PROC and not _keeps_heads_date(repo):
        return False
    arguments = git_arguments()
    if arguments is not None:
        return _asks_to_amend(arguments)
    return _keeps_heads_date(repo) and time.time() - _author_seconds() >= 2


def git_arguments() -> list[str] | None:
    """The command line of the git process that started this hook, on systems that show it."""
    process = os.getppid()
    with suppress(OSError, ValueError):
        for _ in range(_MOST_ANCESTORS):
            process, program, arguments = _describe_process(process)
            if os.path.basename(program) in ("git", "git-commit"):
                return arguments
    return None


def _describe_process(process: int) -> tuple[int, str, list[str]]:
    """Its parent, its program and its arguments."""
    if _HAS_PROC:
        with open(f"/proc/{process}/cmdline", encoding="utf-8", errors="replace") as file:
            program, *arguments = file.read().split("\0")
        with open(f"/proc/{process}/stat", encoding="utf-8", errors="replace") as file:
            return int(file.read().rpartition(")")[2].split()[1]), program, arguments
    # macOS and the BSDs. `ps` does not show where an argument with spaces ends.
    query = ["ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", str(process)]
    parent, program, *arguments = os.fsdecode(subprocess.run(query, capture_output=True).stdout).split()
    return int(parent), program, arguments


def _asks_to_amend(arguments: list[str]) -> bool:
    words = iter(arguments)
    for word in words:
        if len(word) >= len("--am") and "--amend".startswith(word):
            return True
        last_flag = word[1:].lstrip("aeinqsv") if word.startswith("-") else ""  # the m of -am
        if word in _TAKES_A_VALUE or last_flag in ("m", "F", "C", "c", "t"):
            next(words, "")
    return False


def _keeps_heads_date(repo: Repo) -> bool:
    """An amend keeps HEAD's author date. So does `commit -C HEAD`, and any commit in the same second."""
    author = (repo.read(repo.head) or b"").partition(b"\nauthor ")[2].partition(b"\n")[0]
    return author.split()[-2:-1] == [b"%d" % _author_seconds()]


def _author_seconds() -> int:
    seconds = os.environ.get("GIT_AUTHOR_DATE", "").lstrip("@").partition(" ")[0]
    return int(seconds) if seconds.isdigit() else -1


def _read(repo: Repo, name: str) -> str:
    try:
        with open(os.path.join(repo.git_dir, name), encoding="utf-8", errors="replace") as file:
            return file.read()
    except FileNotFoundError:
        return ""
