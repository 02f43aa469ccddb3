"""Hooks that are not ours to rearrange: husky's, lefthook's, a committed folder, or a shared one.

Adding a new file to the repository is safe. For anything else, the user gets the lines to add.
"""

import os
import re
import shlex

from git_handoff.git.changes import is_ignored
from git_handoff.git.config import hooks_path_setting
from git_handoff.git.repo import Repo
from git_handoff.install import edits, installed, program
from git_handoff.install.installed import LEFTHOOK_SCRIPT, STAGES

_HEADER = "#!/bin/sh\n# Written by `handoff init`. `handoff uninstall` removes it.\n"
_WRITTEN_BY_US = re.compile(re.escape(_HEADER) + r'.*handoff hook [a-z-]+ "\$@"( \|\| true)?\n')


def is_private(repo: Repo, folder: str) -> bool:
    """Whether a hook folder belongs to this clone alone, so that shims are safe in it."""
    return _is_below(folder, repo.common_dir)


def install_lefthook(repo: Repo, missing: list[str]) -> list[str]:
    """Scripts, because lefthook skips a command when it sees no files, as in a push of another branch."""
    report = []
    for stage in missing:
        if not os.path.lexists(os.path.join(repo.root, path := installed.lefthook_script(stage))):
            report.append(edits.save(repo, path, _HEADER + _call(stage) + "\n", executable=True))
    if missing:
        config = installed.lefthook_configs(repo.root)[0]
        report += [f"Add these settings to {config}, then run: lefthook install", ""]
    for stage in missing:
        report += [f"{stage}:", "  scripts:", f"    {LEFTHOOK_SCRIPT}:", "      runner: sh"]
        report += ["      use_stdin: true"] if stage == "pre-push" else []
    return [*report, ""] if missing else report


def install_in_folder(repo: Repo, folder: str, missing: list[str]) -> list[str]:
    if not missing:
        return []
    if os.path.exists(folder) and not os.path.isdir(folder):
        scope, value = hooks_path_setting(repo)
        return [
            f"core.hooksPath is {value} in your {scope} settings, which turns every hook off.",
            _way_out(repo),
        ]
    scripts = _scripts_folder(folder)
    can_add = _is_committed_folder(repo, scripts)
    report, asked = [], []
    for stage in missing:
        script = os.path.join(scripts, stage)
        if can_add and not os.path.lexists(script):
            report.append(
                edits.save(repo, _path(repo, script), _HEADER + _call(stage) + "\n", executable=True)
            )
        elif not (installed.is_husky(folder) and installed.calls_us(script, stage)):
            asked += _lines_to_add(script, stage)
    if not can_add:
        report.append(f"Nothing was written to {scripts}: it is generated, or other repositories may use it.")
        asked.append(_way_out(repo))
    if installed.is_husky(folder) and not os.path.isdir(folder):
        asked.append("Husky has not made its hooks in this worktree yet: npx husky")
    return report + asked


def remove_scripts(repo: Repo, folder: str) -> list[str]:
    """Remove the scripts that `init` wrote, unless somebody has added to them."""
    scripts = [os.path.join(repo.root, installed.lefthook_script(stage)) for stage in STAGES]
    report = []
    for name in installed.lefthook_configs(repo.root):
        if LEFTHOOK_SCRIPT in installed.text_of(os.path.join(repo.root, name)):
            # Lefthook fails on a script that is listed but gone.
            scripts = []
            report.append(f"Remove the {LEFTHOOK_SCRIPT} entries from {name}, then run: handoff uninstall")
    for script in scripts + [os.path.join(_scripts_folder(folder), stage) for stage in STAGES]:
        text = installed.text_of(script).replace("\r\n", "\n")
        if _WRITTEN_BY_US.fullmatch(text) and _is_committed_folder(repo, os.path.dirname(script)):
            report.append(edits.delete(repo, _path(repo, script)))
        elif any(installed.calls_us(script, stage) for stage in STAGES):
            report.append(f"Remove the `handoff hook` line from {_shown(script)}")
    return report


def _call(stage: str) -> str:
    # prepare-commit-msg runs even under --no-verify, so the message hooks must never block.
    never_block = " || true" if stage.endswith("-msg") else ""
    return f'{program.command_line("hook", stage)} "$@"{never_block}'


def _lines_to_add(script: str, stage: str) -> list[str]:
    shown, exists = _shown(script), os.path.lexists(script)
    if installed.calls_us(script, stage):
        return [f"Run: chmod +x {shown}"]
    if not exists:
        return [f"Create {shown}, executable, with:", "    #!/bin/sh", f"    {_call(stage)}"]
    call = _call(stage) + ("" if stage.endswith("-msg") else " || exit")
    if stage != "pre-push":
        return [f"Add to {shown}, above any exit or exec:", f"    {call}"]
    # Git gives the refs once, on standard input; `exec` hands them to the rest of the script.
    lines = ["refs=$(cat)", f"printf '%s\\n' \"$refs\" | {call}", "exec <<REFS", "$refs", "REFS"]
    return [f"Add to the top of {shown}, below any #! line and without indentation:", "", *lines, ""]


def _way_out(repo: Repo) -> str:
    own = shlex.quote(os.path.join(repo.common_dir, "hooks"))
    return (
        f"To give this repository hooks of its own instead: git config core.hooksPath {own} && handoff init"
    )


def _scripts_folder(folder: str) -> str:
    return os.path.dirname(folder) if installed.is_husky(folder) else folder


def _is_committed_folder(repo: Repo, folder: str) -> bool:
    scope, value = hooks_path_setting(repo)
    # A repository of dotfiles has the folder that all the others use in its own work tree.
    is_shared = scope in ("global", "system") and os.path.isabs(value) and os.path.realpath(value) == folder
    if is_shared or is_private(repo, folder) or not _is_below(folder, repo.root):
        return False
    return not is_ignored(repo, _path(repo, os.path.join(folder, "pre-commit")))


def _is_below(location: str, folder: str) -> bool:
    return location.startswith(os.path.join(os.path.realpath(folder), ""))


def _path(repo: Repo, location: str) -> str:
    return os.path.relpath(location, repo.root).replace(os.sep, "/")


def _shown(location: str) -> str:
    return shlex.quote(os.path.relpath(location) if _is_below(location, os.getcwd()) else location)
