"""The git settings that shape a commit message, name the editor, and say where hooks are."""

import os
import re
import subprocess
from typing import NamedTuple

from git_handoff.git.repo import Repo, porcelain


class HookFolder(NamedTuple):
    location: str  # its real place, after linked worktrees and symbolic links
    scope: str  # where core.hooksPath is set: "local", "global" and so on; empty for git's own folder
    is_shared: bool  # whether the user's other repositories take their hooks from it too
    is_off_here: bool  # whether this process's environment turns all hooks off, as Gemini CLI's shell does


def hook_folder(repo: Repo) -> HookFolder:
    """Where hooks are, leaving aside an environment that turns them off."""
    options = ("-z", "--show-scope", "--type=path", "--get-all")
    fields = repo.git("config", *options, "core.hooksPath", allow=(1,)).split("\0")
    found = HookFolder(default_hook_folder(repo), "", is_shared=False, is_off_here=False)
    for scope, value in zip(fields[::2], fields[1::2], strict=False):
        location = os.path.realpath(os.path.join(repo.root, value)) if value else os.devnull
        if scope == "command" and not os.path.isdir(location):
            found = found._replace(is_off_here=True)
        else:
            is_shared = scope in ("global", "system") and os.path.isabs(value)
            found = HookFolder(location, scope, is_shared, is_off_here=False)
    return found


def default_hook_folder(repo: Repo) -> str:
    return os.path.realpath(os.path.join(repo.common_dir, "hooks"))


def configured_hook(repo: Repo, stage: str, name: str) -> str:
    """The command of a hook that git 2.54 and later run from its settings. An older git runs none."""
    if name not in repo.git("hook", "list", stage, allow=(1, 128, 129)).splitlines():
        return ""
    return repo.git("config", f"hook.{name}.command", allow=(1,))


def has_work_tree(repo: Repo) -> bool:
    return porcelain(repo, "rev-parse", "--is-inside-work-tree") == "true"


def git_version(repo: Repo) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", porcelain(repo, "version"))[:2]))


def editor(repo: Repo) -> str:
    return repo.git("var", "GIT_EDITOR").strip()


def run_editor(repo: Repo, command: str, location: str) -> bool:
    """Open a file on the user's terminal, and tell whether the editor ended well."""
    # As an alias, the editor starts as it does for a commit message. `git config --edit` hides its failure.
    alias = f"alias.handoff-editor=!{command}"
    return subprocess.run(["git", "-c", alias, "handoff-editor", location], cwd=repo.root).returncode == 0
