"""What `init` writes and `uninstall` takes out: the settings file and the hooks."""

import json
import os
import re

from git_handoff.errors import HandoffError
from git_handoff.files import read_as_saved
from git_handoff.git.config import has_work_tree, hook_folder, hooks_path_setting
from git_handoff.git.repo import Repo
from git_handoff.install import edits, installed, managers, pre_commit, shims
from git_handoff.install.installed import text_of
from git_handoff.project import Project
from git_handoff.settings import LAYOUTS, SETTINGS_FILE, Settings
from git_handoff.text import unix_newlines

_MEANINGS = {
    "gate": 'Where stale work is refused. "push" only warns at commit.',
    "allowance": "Lines of work that may go without a handoff.",
    "max_lines": "The longest handoff, in lines.",
    "memory_max_lines": "The longest memory file, in lines.",
    "ignore": "Files whose changes are not work. A list here replaces this one.",
    "exempt_authors": "Authors whose commits are not work. Brackets are literal.",
    "base": "Further branches whose commits are not yours to cover.",
    "paths": "Further files or folders that hold handoffs.",
}


def starting_text(layout: str = "") -> str:
    """All comments, but for a chosen layout: hooks read such a file without loading a TOML parser."""
    defaults = Settings()._asdict()
    blocks = [
        "# Settings for git-handoff. The gate is on wherever this file is committed.\n"
        "# The values shown are the defaults; remove the # in front of one to change it.",
        '# Where `handoff write` saves: "notes", "file" or "log".\n'
        + (f'layout = "{layout}"' if layout else '# layout = "notes"'),
        *(f"# {meaning}\n# {key} = {json.dumps(defaults[key])}" for key, meaning in _MEANINGS.items()),
        '# Any rule but "secret" can be "error", "warn" or "off".\n# [rules]\n# vague = "warn"',
    ]
    return "\n\n".join(blocks) + "\n"


def install_settings(project: Project, layout: str) -> list[str]:
    repo, source = project.repo, project.settings.source
    if not source:
        return [edits.save(repo, SETTINGS_FILE, starting_text(layout))]
    if layout and layout != project.settings.layout:
        text = read_as_saved(repo.root, source) or ""
        return [edits.save(repo, source, _with_layout(source, text, layout, project.settings.layout))]
    if source == SETTINGS_FILE and not repo.find(f":{source}"):
        edits.stage(repo, source)
        return [f"Staged {source}"]
    return []


def remove_settings(repo: Repo) -> list[str]:
    if not (text := text_of(os.path.join(repo.root, SETTINGS_FILE))):
        return []
    if unix_newlines(text) in map(starting_text, ("", *LAYOUTS)):
        return [edits.delete(repo, SETTINGS_FILE)]
    return [f"Kept {SETTINGS_FILE}, which holds your own settings"]


def _with_layout(source: str, text: str, layout: str, old_layout: str) -> str:
    line = f'layout = "{layout}"'
    if source != SETTINGS_FILE or re.search(r"^\s*\[?tool\.", text, re.MULTILINE):
        raise HandoffError(
            f"{source} holds your settings, and does not choose the {layout} layout",
            f"set {line} under [tool.handoff] there",
        )
    # Only above the first table is a key a setting.
    top = re.split(r"^\s*\[\w", text, maxsplit=1, flags=re.MULTILINE)[0]
    comment = "" if old_layout else "# "
    found = re.search(
        rf"""^\ufeff?[ \t]*({comment}["']?layout["']?\s*=\s*["']+\w+["']+)""", top, re.MULTILINE
    )
    if found:
        return text[: found.start(1)] + line + text[found.end(1) :]
    return line + ("\r\n" if "\r\n" in text else "\n") + text.removeprefix("\ufeff")


def require_work_tree(repo: Repo) -> None:
    if not has_work_tree(repo):
        raise HandoffError("this is a git directory, not a work tree", "run it in a checkout")


def install_hooks(repo: Repo, *, through_framework: bool) -> list[str]:
    folder = hook_folder(repo)
    is_private = managers.is_private(repo, folder)
    is_default = is_private and not hooks_path_setting(repo)[1]
    # In a teammate's clone the framework is already configured, and shims would judge everything twice.
    if through_framework or (installed.listed_ids(repo.root) and is_default):
        if not is_default:
            raise HandoffError(
                f"pre-commit installs only into the default hook folder, and git is set to use {folder}",
                "use plain `handoff init`, or unset core.hooksPath first",
            )
        return pre_commit.install_framework(repo, folder)
    if installed.lefthook_configs(repo.root):
        return managers.install_lefthook(repo, missing_stages(repo))
    if not is_private:
        return managers.install_in_folder(repo, folder, missing_stages(repo))
    report = shims.install_shims(repo, folder)
    if os.path.isdir(os.path.join(repo.root, ".husky")):
        report.append("Husky will turn these hooks off when it is installed; run `handoff init` again then.")
    return report


def remove_hooks(repo: Repo) -> list[str]:
    folder = hook_folder(repo)
    # Shims may lie unused in the default folder, if core.hooksPath was set after they went in.
    default = os.path.realpath(os.path.join(repo.common_dir, "hooks"))
    report = pre_commit.remove_framework(repo, default) + managers.remove_scripts(repo, folder)
    for place in dict.fromkeys([folder, default]):
        report += shims.remove_shims(place) if managers.is_private(repo, place) else []
    return report


def missing_stages(repo: Repo) -> list[str]:
    return [stage for stage, runner in installed.running_hooks(repo).items() if not runner]
