"""What `init` writes, and `uninstall` takes out again.

.handoff.toml     here: the settings, with the layout and the handoffs that the project has already
a CI job          `ci_jobs`
agents' files     `agent_files`
the hooks         `install_hooks` chooses one way: `pre_commit` for pre-commit and prek, `managers` for
                  husky, lefthook and other hook folders, and otherwise `shims` in .git/hooks
"""

import json
import os
import re
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from git_handoff import spelling
from git_handoff.discovery import find_handoffs
from git_handoff.errors import HandoffError
from git_handoff.gate.commit import NOTE, find_need, pending_commit
from git_handoff.gate.documents import latest_documents
from git_handoff.gate.refusal import WRITE_OPTIONS
from git_handoff.git import staging
from git_handoff.git.config import default_hook_folder, git_version, has_work_tree
from git_handoff.git.repo import Repo
from git_handoff.install import edits, installed, managers, pre_commit, shims
from git_handoff.install.agent_files import install_agents, uninstall_agents
from git_handoff.install.ci_jobs import first_release_jobs, install_ci, remove_ci
from git_handoff.install.installed import STAGES, Hooks, text_of
from git_handoff.lock import writers_lock
from git_handoff.project import Project
from git_handoff.report import say
from git_handoff.settings import LAYOUTS, SETTINGS_FILE, Settings

_MEANINGS = {
    "layout": 'Where `handoff write` saves: "notes", "file" or "log".',
    "paths": "Further files or folders that hold handoffs.",
    "gate": 'Where stale work is refused. "push" only warns at commit.',
    "allowance": "Lines of work that may go without a Next: line or a note.",
    "note_after": "Lines of work that may be pushed without a note. With 0, Next: lines never count.",
    "max_lines": "The longest handoff, in lines.",
    "memory_max_lines": "The longest memory file, in lines.",
    "trailer_width": "The longest trailer line, with its key.",
    "ignore": "Files whose changes are not work. A list here replaces this one.",
    "extend_ignore": 'More such files. In both lists, "!pattern" takes files back.',
    "exempt_authors": "Authors whose commits are not work. Brackets are literal.",
    "base": "Further branches whose commits are not yours to cover.",
}
_RELEASED_CHECKSUMS = (0xFFF37185, 0xC0FA99AE, 0xECE74D99, 0x1A29331D)  # 0.1.0's starting file, by layout


def init(
    project: Project,
    *,
    with_hooks: bool,
    through_framework: bool,
    layout: str | None,
    ci: str | None,
    agents: Sequence[str],
) -> bool:
    """False when something is left for the user to do."""
    repo = project.repo
    if git_version(repo) < (2, 34):
        raise HandoffError("this git is too old, so nothing was changed", "install git 2.34 or later")
    _require_work_tree(repo)
    with writers_lock(repo.state_dir):
        say(*install_settings(project, layout))
        for service in dict.fromkeys(filter(None, [ci, *first_release_jobs(repo)])):
            say(*install_ci(repo, service))
        report, skipped = install_agents(project, agents)
        say(*report)
        if with_hooks:
            say(*install_hooks(Hooks(repo), through_framework=through_framework))
    if not with_hooks:
        say("No hooks were installed. `handoff check` and `handoff verify` run the gate by hand.")
    is_complete = not with_hooks or _confirm_hooks(Hooks(repo))
    if skipped:
        say(f"The agents' set-up is not complete without {', '.join(skipped)}.")
    return is_complete and not skipped


def uninstall(repo: Repo) -> None:
    """The settings are not loaded, because broken ones must not keep anyone from leaving."""
    _require_work_tree(repo)
    found_any = False
    with writers_lock(repo.state_dir):
        for step in (remove_hooks, remove_ci, uninstall_agents, remove_settings):
            report = step(repo)
            say(*report)
            found_any = found_any or bool(report)
        staging.stop_merging_by_union(repo)
    say("Your handoffs and memory are untouched." if found_any else "Nothing was installed here.")


def starting_text() -> str:
    """All comments: hooks read such a file without loading a TOML parser."""
    defaults = Settings(layout=LAYOUTS[0])._asdict()
    blocks = [
        "# Settings for git-handoff. The gate is on wherever this file is committed.\n"
        "# The values shown are the defaults; remove the # in front of one to change it.",
        *(f"# {meaning}\n# {key} = {json.dumps(defaults[key])}" for key, meaning in _MEANINGS.items()),
        '# Any rule but "secret" can be "error", "warn" or "off".\n# [rules]\n# vague = "warn"',
    ]
    return "\n\n".join(blocks) + "\n"


def install_settings(project: Project, layout: str | None) -> list[str]:
    repo, path = project.repo, project.settings.source or SETTINGS_FILE
    has_paths = "paths" in _our_table(edits.parse_toml(path, text_of(repo.root, path)))
    found = [] if has_paths else find_handoffs(repo)
    chosen = {"layout": layout if layout != project.settings.layout else "", "paths": found}
    report = edits.edit(repo, path, lambda text: _with_settings(path, text, chosen))
    if not repo.find(f":{path}"):
        is_ignored = staging.ignored(repo, [path])
        why = ", although git ignores it: the gate is on only where it is committed" if is_ignored else ""
        report = staging.stage(repo, [path], force=True) or [f"Staged {path}{why}"]
    if found:
        report.append(f"Found your handoffs, and listed them there as `paths`: {', '.join(found)}")
    return report


def remove_settings(repo: Repo) -> list[str]:
    text = text_of(repo.root, SETTINGS_FILE)
    if not text:
        return []
    found = find_handoffs(repo)
    as_written = [
        _with_settings(SETTINGS_FILE, None, {"layout": layout, "paths": paths})
        for layout in ("", *LAYOUTS)
        for paths in ([], found)
    ]
    if text in as_written or zlib.crc32(text.encode()) in _RELEASED_CHECKSUMS:
        return [edits.delete(repo, SETTINGS_FILE)]
    return [f"Kept {SETTINGS_FILE}, which holds your own settings"]


def _with_settings(path: str, text: str | None, chosen: Mapping[str, object]) -> str:
    """The settings file with those of these values that are not empty."""
    text = starting_text() if text is None else text
    for key, setting in chosen.items():
        if not setting:
            continue
        document = edits.parse_toml(path, text)
        if key in document or "tool" in document:
            _our_table(document)[key] = setting
            text = document.as_string()
            continue
        # tomlkit would put it last, below the comments that show [rules].
        line = f"{key} = {json.dumps(setting, ensure_ascii=False)}"
        shown = re.search(rf'(?m)^# {key} = (\[\]|"notes")$', re.split(r"(?m)^\s*\[", text)[0])
        text = text[: shown.start()] + line + text[shown.end() :] if shown else f"{line}\n{text}"
    return text


def _our_table(document: Any) -> Any:
    return document.get("tool", {}).get("handoff", document)


def install_hooks(hooks: Hooks, *, through_framework: bool) -> list[str]:
    repo, folder = hooks.repo, hooks.folder.location
    # In a teammate's clone the framework is already configured, and shims would judge everything twice.
    if through_framework or (hooks.listed() and not hooks.folder.scope):
        if hooks.folder.scope:
            raise HandoffError(
                f"pre-commit installs only into the default hook folder, and git is set to use {folder}",
                "use plain `handoff init`, or unset core.hooksPath first",
            )
        return pre_commit.install_framework(hooks)
    if installed.lefthook_configs(repo.root):
        return managers.install_lefthook(hooks)
    if not managers.is_private(repo, folder):
        return managers.install_in_folder(hooks)
    report = shims.install_shims(repo, folder)
    if os.path.isdir(os.path.join(repo.root, ".husky")):
        report.append("Husky will turn these hooks off when it is installed; run `handoff init` again then.")
    return report


def remove_hooks(repo: Repo) -> list[str]:
    hooks = Hooks(repo)
    report = pre_commit.remove_framework(hooks) + managers.remove_scripts(hooks)
    # Shims may lie unused in the default folder, if core.hooksPath was set after they went in.
    for folder in dict.fromkeys([hooks.folder.location, default_hook_folder(repo)]):
        if managers.is_private(repo, folder):
            report += shims.uninstall_shims(folder)
    return report


def _confirm_hooks(hooks: Hooks) -> bool:
    """Say that the gate is on only after seeing that it is."""
    runners = {stage: hooks.runner(stage) for stage in STAGES}
    missing = [stage for stage, runner in runners.items() if not runner]
    if missing:
        say(f"The gate is not on yet, since nothing starts it at: {', '.join(missing)}")
        say("help: handoff status")
        return False
    if not runners["pre-push"].startswith("plain hook") and not spelling.is_on_path():
        say("The gate is not on for you yet: these scripts look for `handoff` on PATH, and it is not there.")
        return False
    if not hooks.judges_messages():
        say("A Next: line does not count at commit yet, since the commit-msg hook may not reach our check.")
        if hooks.shim_runs("commit-msg"):
            say(shims.move_edits_advice(hooks.slot("commit-msg")))
        return False
    bypasses = installed.bypasses(hooks)
    if bypasses:
        say("The hooks are installed.", *bypasses)
    else:
        say("The gate is on: commits and pushes now need a current handoff.")
    say(*_first_steps(hooks.repo))
    return True


def _first_steps(repo: Repo) -> list[str]:
    pending = pending_commit(repo)
    need = find_need(pending)
    example = 'git commit -m "<subject>" -m "Next: <the next step>"'
    if need.due != NOTE and latest_documents(pending.project, repo.head, 1):
        return [f"To commit, a line is enough: {example}"]
    start = "What is staged needs one too, before you commit it" if need.rule else "Write a note with"
    return [
        spelling.runnable(f"{start}: handoff write {WRITE_OPTIONS}"),
        f"After the first note, a line is enough: {example}",
    ]


def _require_work_tree(repo: Repo) -> None:
    if not has_work_tree(repo):
        raise HandoffError("this is a git directory, not a work tree", "run it in a checkout")
