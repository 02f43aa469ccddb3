"""The git settings that shape a commit message, and those that say where hooks are."""

import os

from git_handoff.git.repo import Repo


def message_settings(repo: Repo) -> dict[str, str]:
    """`comment`, `cleanup` and `template`, as far as they are set."""
    names = r"^(core\.comment(char|string)|commit\.(cleanup|template))$"
    entries = repo.git("config", "-z", "--get-regexp", names, allow=(1,)).split("\0")[:-1]
    pairs = (entry.partition("\n")[::2] for entry in entries)
    return {"comment" if name.startswith("core.") else name.partition(".")[2]: value for name, value in pairs}


def hook_folder(repo: Repo) -> str:
    """The folder's real place, after `core.hooksPath`, linked worktrees and symbolic links."""
    named = repo.git("rev-parse", "--git-path", "hooks").removesuffix("\n")
    return os.path.realpath(os.path.join(repo.root, named))


def hooks_path_setting(repo: Repo) -> tuple[str, str]:
    """The scope (local, global, ...) and value of `core.hooksPath`; both empty when it is not set."""
    printed = repo.git("config", "--show-scope", "--type=path", "--get", "core.hooksPath", allow=(1,))
    scope, _, value = printed.removesuffix("\n").partition("\t")
    return scope, value


def configured_hooks(repo: Repo, stage: str) -> list[str]:
    """The names of the hooks that git 2.54 and later run from its settings. An older git runs none."""
    return repo.git("hook", "list", stage, allow=(1, 128, 129)).splitlines()


def has_work_tree(repo: Repo) -> bool:
    return repo.git("rev-parse", "--is-inside-work-tree").strip() == "true"
