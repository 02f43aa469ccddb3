"""What pre-commit leaves for the later hooks of a commit that commit-msg is to judge.

No verdict is kept here, so what an abandoned commit leaves behind can neither pass nor refuse another.
"""

import os
from contextlib import suppress


def has_editor() -> bool:
    """Git tells its hooks when it will open none."""
    return os.environ.get("GIT_EDITOR") != ":"


def is_git_commit() -> bool:
    """Only `git commit` is known to run commit-msg next. `git am`, or a person, may start pre-commit too."""
    return "GIT_INDEX_FILE" in os.environ and "GIT_AUTHOR_DATE" in os.environ


def defer() -> None:
    with suppress(OSError):
        os.makedirs(_kept(""), exist_ok=True)
        with open(_kept("deferred"), "w", encoding="utf-8") as file:
            print(os.environ["GIT_AUTHOR_DATE"], file=file)
    if has_editor():
        keep_index()


def was_deferred() -> bool:
    """True once for such a commit. False under --no-verify, where neither of those hooks runs."""
    with suppress(OSError, KeyError), open(_kept("deferred"), "r+", encoding="utf-8") as file:
        date = file.read().strip()
        file.truncate(0)
        return date == os.environ["GIT_AUTHOR_DATE"]
    return False


def keep_index() -> None:
    """What is staged while the editor is open stays out of the commit, so it must not be judged."""
    import shutil

    with suppress(OSError):
        os.unlink(_kept("staged"))
    index = os.environ.get("GIT_INDEX_FILE", "")
    # With `-a` or paths, git holds the lock on the index until the commit is made.
    if not index.endswith(".lock"):
        with suppress(OSError):
            shutil.copy2(index, _kept("staged"))


def use_kept_index() -> None:
    if has_editor() and was_deferred() and os.path.exists(_kept("staged")):
        os.environ["GIT_INDEX_FILE"] = os.path.abspath(_kept("staged"))


def _kept(name: str) -> str:
    # Git starts hooks in the root of the work tree, and names the git directory if it is elsewhere.
    return os.path.join(os.environ.get("GIT_DIR", ".git"), "handoff", "cache", name)
