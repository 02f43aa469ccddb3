"""Hooks that are not ours to rearrange: husky's, lefthook's, a committed folder, or a shared one.

Adding a new file to the repository is safe, and so is adding a line to a husky script, which is always
shell. For anything else, the user gets the lines to add.
"""

import glob
import os
import re
import shlex
from functools import partial
from itertools import takewhile

from git_handoff import spelling
from git_handoff.git.changes import is_ignored
from git_handoff.git.config import default_hook_folder
from git_handoff.git.repo import Repo
from git_handoff.install import edits, installed, program
from git_handoff.install.ci_jobs import WHEELS
from git_handoff.install.installed import SHARED_SCRIPT, STAGES, Hooks, calls_us, is_husky, text_of

_HEADER = "#!/bin/sh\n# Written by `handoff init`. `handoff uninstall` removes it.\n"
_FIRST_RELEASE_CALL = r'(?:handoff|[^\s;&|]+ -P -m git_handoff) hook [a-z-]+ "\$@"(?: \|\| (?:true|exit))?\n'
_REFS_PIPE = "printf '%s\\n' \"$refs\" | "
_HOW_TO_INSTALL = re.compile(r"(?<=To check it here, install git-handoff)[^']*")


def is_private(repo: Repo, folder: str) -> bool:
    """Whether a hook folder belongs to this clone alone, so that shims are safe in it."""
    return _is_below(folder, repo.common_dir)


def install_lefthook(hooks: Hooks) -> list[str]:
    """Scripts, because lefthook skips a command when it sees no files, as in a push of another branch."""
    repo = hooks.repo
    config = installed.lefthook_configs(repo.root)[0]
    report, new_stages, additions = [], [], []
    for stage in STAGES:
        script = os.path.join(repo.root, installed.lefthook_script(stage))
        if _is_untouched(script, stage) or (_needs_us(hooks, stage) and not os.path.lexists(script)):
            report += _write_script(repo, script, stage)
        if not _needs_us(hooks, stage):
            continue
        lines = [f"    {SHARED_SCRIPT}:", "      runner: sh"]
        if stage == "pre-push":
            lines.append("      use_stdin: true")
        # Lefthook refuses a file that has a key twice.
        section = hooks.read_config(config).get(stage)
        if not isinstance(section, dict):
            new_stages += [f"{stage}:", "  scripts:", *lines]
        elif "scripts" in section:
            additions += [f"In {config}, add under the `scripts:` of `{stage}:`", "", *lines, ""]
        else:
            additions += [f"In {config}, add under `{stage}:`", "", "  scripts:", *lines, ""]
    if new_stages:
        report += [f"Add these settings to {config}:", "", *new_stages, ""]
    if new_stages or additions:
        report += [*additions, "Then run: lefthook install"]
    return report


def install_in_folder(hooks: Hooks) -> list[str]:
    repo, folder = hooks.repo, hooks.folder.location
    if os.path.exists(folder) and not os.path.isdir(folder):
        reason = f"core.hooksPath in your {hooks.folder.scope} settings names no folder, so no hook runs."
        return [reason, _way_out(repo)]
    scripts = _scripts_folder(folder)
    can_write = _is_committed_folder(hooks, scripts)
    report, asked = [], []
    for stage in STAGES:
        script = os.path.join(scripts, stage)
        if can_write and (_is_untouched(script, stage) or not os.path.lexists(script)):
            report += _write_script(repo, script, stage)
            continue
        if can_write and calls_us(script, stage):
            report += edits.edit(repo, _path(repo, script), partial(_renewed, repo, stage=stage))
        if can_write and is_husky(folder):
            if not _has_our_line(script, stage):
                report += edits.edit(repo, _path(repo, script), partial(_with_our_lines, repo, stage=stage))
        elif _needs_us(hooks, stage):
            asked += [_with_source(repo, line) for line in _lines_to_add(script, stage)]
    if asked and not can_write:
        report.append(f"Nothing was written to {scripts}: it is generated, or other repositories may use it.")
        asked.append(_way_out(repo))
    if is_husky(folder) and not os.path.isdir(folder):
        asked.append("Husky has not made its hooks in this worktree yet: npx husky")
    return report + asked


def remove_scripts(hooks: Hooks) -> list[str]:
    """Take out the lines that `init` wrote, and the scripts that hold nothing else."""
    repo = hooks.repo
    configs = installed.lefthook_configs(repo.root)
    listing = [name for name in configs if SHARED_SCRIPT in text_of(repo.root, name)]
    report = [
        f"Remove the {SHARED_SCRIPT} entries from {name}, then run: handoff uninstall" for name in listing
    ]
    for stage in STAGES:
        scripts = [os.path.join(_scripts_folder(hooks.folder.location), stage)]
        # Lefthook fails on a script that is listed but gone.
        if not listing:
            scripts.append(os.path.join(repo.root, installed.lefthook_script(stage)))
        for script in scripts:
            if calls_us(script, stage) and _is_committed_folder(hooks, os.path.dirname(script)):
                report += edits.edit(repo, _path(repo, script), partial(_without_our_lines, stage=stage))
            if calls_us(script, stage):
                report.append(f"Remove the `handoff hook` line from {_shown(script)}")
    return report


def _call(stage: str, piped_from: str = "") -> str:
    """One line for a script that teammates run too. Without the program they go on, since CI still checks."""
    commands = {
        "pre-commit": 'handoff hook pre-commit "$@" || exit',
        # This one runs even under --no-verify, so it must never block.
        "prepare-commit-msg": 'handoff hook prepare-commit-msg "$@" || true',
        "commit-msg": 'handoff hook commit-msg "$1" --gate || exit',
        "pre-push": f'{piped_from}handoff hook pre-push "$@" || exit',
    }
    otherwise = ""
    if not stage.endswith("-msg"):
        notice = "handoff: this was not checked for a handoff. To check it here, install git-handoff"
        otherwise = f"else echo {shlex.quote(notice)} >&2; "
    return f"if command -v handoff >/dev/null; then {commands[stage]}; {otherwise}fi"


def _with_source(repo: Repo, text: str) -> str:
    """Complete the notice with a place to install from. The bare name could be anybody's package."""
    source = program.installed_from()
    if source.is_remote:
        how = f": pipx install {source.requirement}".replace("'", "%27")
    elif glob.glob(WHEELS, root_dir=repo.root):
        how = f": pipx install {WHEELS}"
    else:
        how = " from its git URL, with pipx or uv."
    return _HOW_TO_INSTALL.sub(lambda _: how, text)


def _renewed(repo: Repo, text: str | None, stage: str) -> str:
    """The line that 0.1.0 had people add fails for a teammate without the program."""
    old_line = rf"(?m)^( *)({re.escape(_REFS_PIPE)}|){_FIRST_RELEASE_CALL}"
    return re.sub(old_line, lambda old: f"{old[1]}{_with_source(repo, _call(stage, old[2]))}\n", text or "")


def _our_lines(stage: str) -> list[str]:
    """For a script that has other commands too."""
    if stage != "pre-push":
        return [_call(stage)]
    # Git gives the refs once, on standard input; `exec` hands them to the rest of the script.
    return ["refs=$(cat)", _call(stage, _REFS_PIPE), "exec <<REFS", "$refs", "REFS"]


def _with_our_lines(repo: Repo, text: str | None, stage: str) -> str:
    """They go above the first command, where nothing can go round them."""
    lines = (text or "").split("\n")
    opening = takewhile(lambda line: line.startswith("#") or "/husky.sh" in line, lines[:-1])
    at = len(list(opening))
    return "\n".join([*lines[:at], _with_source(repo, "\n".join(_our_lines(stage))), *lines[at:]])


def _without_our_lines(text: str | None, stage: str) -> str | None:
    """None for a script that `init` wrote whole, in any release and wherever that was installed from."""
    rest = text or ""
    for ours in ("\n".join(_our_lines(stage)), _call(stage)):
        pattern = "[^']*".join(map(re.escape, _HOW_TO_INSTALL.split(ours)))
        rest = re.sub(rf"(?m)^{pattern}\n", "", rest)
    return None if re.fullmatch(f"{re.escape(_HEADER)}({_FIRST_RELEASE_CALL})?", rest) else rest


def _is_untouched(script: str, stage: str) -> bool:
    return _without_our_lines(text_of(script), stage) is None


def _has_our_line(script: str, stage: str) -> bool:
    return installed.script_judges_messages(script) if stage == "commit-msg" else calls_us(script, stage)


def _write_script(repo: Repo, script: str, stage: str) -> list[str]:
    # A teammate's `init` must not rewrite it just to name another place to install from.
    if "command -v" in text_of(script) and os.access(script, os.X_OK):
        return []
    text = _with_source(repo, f"{_HEADER}{_call(stage)}\n")
    return [edits.save(repo, _path(repo, script), text, executable=True)]


def _needs_us(hooks: Hooks, stage: str) -> bool:
    if stage == "commit-msg" and spelling.is_on_path():
        return not hooks.judges_messages()
    return not hooks.runner(stage)


def _lines_to_add(script: str, stage: str) -> list[str]:
    shown = _shown(script)
    if not os.path.lexists(script):
        return [f"Create {shown}, executable, with:", "    #!/bin/sh", f"    {_call(stage)}"]
    if _has_our_line(script, stage):
        return [f"Run: chmod +x {shown}"]
    return [f"Add to {shown}, above its first command:", *_our_lines(stage)]


def _way_out(repo: Repo) -> str:
    own = shlex.quote(default_hook_folder(repo))
    return (
        f"To give this repository hooks of its own instead: git config core.hooksPath {own} && handoff init"
    )


def _scripts_folder(folder: str) -> str:
    return os.path.dirname(folder) if is_husky(folder) else folder


def _is_committed_folder(hooks: Hooks, folder: str) -> bool:
    repo = hooks.repo
    # A repository of dotfiles has the folder that all the others use in its own work tree.
    is_shared = hooks.folder.is_shared and hooks.folder.location == folder
    if is_shared or is_private(repo, folder) or not _is_below(folder, repo.root):
        return False
    return not is_ignored(repo, _path(repo, os.path.join(folder, "pre-commit")))


def _is_below(location: str, folder: str) -> bool:
    return location.startswith(os.path.join(os.path.realpath(folder), ""))


def _path(repo: Repo, location: str) -> str:
    return os.path.relpath(location, repo.root).replace(os.sep, "/")


def _shown(location: str) -> str:
    return shlex.quote(os.path.relpath(location) if _is_below(location, os.getcwd()) else location)
