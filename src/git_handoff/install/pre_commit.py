"""Set-up through the pre-commit framework, or through prek, which reads the same configuration."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence

import yaml
from yaml import Node, SequenceNode

from git_handoff.errors import HandoffError
from git_handoff.files import read_as_saved
from git_handoff.git.repo import Repo
from git_handoff.install import edits, program, shims
from git_handoff.install.edits import indentation, item_lines, items, value, word, words
from git_handoff.install.installed import FRAMEWORK_CONFIG, STAGES, framework_at, listed_ids, text_of
from git_handoff.install.program import Source

# What .pre-commit-hooks.yaml says of each id: its mode and its stages.
HOOKS = {
    "handoff": ("commit", "pre-commit"),
    "handoff-trailer": ("message", "prepare-commit-msg, commit-msg"),
    "handoff-push": ("push", "pre-push"),
    "handoff-verify": ("verify", "manual"),
}
_TYPES = "default_install_hook_types"
_ADDED = "  # added by handoff init"


def with_our_hooks(text: str, source: Source, command: str, stages_in_use: Sequence[str]) -> str:
    """`stages_in_use` are the hook types that the framework has installed so far."""

    def edit(lines: list[str]) -> None:
        if (root := _parse(lines)) is None:
            lines.append("repos:")
        elif not edits.entry(root, "repos"):
            raise HandoffError(f"{FRAMEWORK_CONFIG} has no `repos:` list", "add one, then try again")
        _keep_others_at_their_stages(lines, stages_in_use)
        _add_hook_types(lines)
        _add_hooks(lines, source, command)

    try:
        edited = edits.edit_lines(text, edit)
        if _has_all_of_ours(edited) and _the_rest(edited) == _the_rest(text):
            return edited
    except yaml.YAMLError:
        pass
    raise _too_unusual()


def without_our_hooks(text: str) -> str:
    """Empty when nothing is left that `init` did not write."""

    def edit(lines: list[str]) -> None:
        if _our_hooks(lines):
            _remove_hooks(lines)
        _remove_marked(lines)
        if lines == ["repos: []"]:
            lines.clear()

    edited = edits.edit_lines(text, edit)
    if _the_rest(edited) != _the_rest(text):
        raise _too_unusual()
    return edited


def _parse(lines: list[str]) -> Node | None:
    return edits.parse(FRAMEWORK_CONFIG, lines)


def _repos(lines: list[str]) -> list[Node]:
    return items(value(_parse(lines), "repos"))


def _hooks(repo: Node) -> list[Node]:
    return items(value(repo, "hooks"))


def _id(hook: Node) -> str:
    return word(value(hook, "id"))


def _our_hooks(lines: list[str]) -> list[tuple[Node, Node]]:
    return [(repo, hook) for repo in _repos(lines) for hook in _hooks(repo) if _id(hook) in HOOKS]


def _add_setting(lines: list[str], key: str, names: Sequence[str]) -> None:
    root = _parse(lines)
    assert root
    at = root.start_mark.line
    lines.insert(at, f"{indentation(lines[at])}{key}: [{', '.join(names)}]{_ADDED}")


def _keep_others_at_their_stages(lines: list[str], stages_in_use: Sequence[str]) -> None:
    """A hook that names no stage runs at every installed one, and we are about to install four."""
    root = _parse(lines)
    types = words(value(root, _TYPES))
    has_others = any(_id(hook) not in HOOKS for repo in _repos(lines) for hook in _hooks(repo))
    if has_others and not value(root, "default_stages") and not set(STAGES) <= set(types):
        stages = dict.fromkeys([*(types or ["pre-commit"]), *stages_in_use, "manual"])
        _add_setting(lines, "default_stages", list(stages))


def _add_hook_types(lines: list[str]) -> None:
    """Without these, a teammate's `pre-commit install` leaves three stages silently off."""
    types = value(_parse(lines), _TYPES)
    missing = [stage for stage in STAGES if stage not in words(types)]
    if not missing:
        return
    if types is None:
        _add_setting(lines, _TYPES, STAGES)
    elif not items(types):
        raise _too_unusual()
    elif edits.is_block_list(types):
        last = item_lines(lines, items(types)[-1])
        indent = indentation(lines[last.start])
        lines[last.stop : last.stop] = [f"{indent}- {stage}{_ADDED}" for stage in missing]
    else:
        end, added = items(types)[-1].end_mark, ", ".join(missing)
        line = lines[end.line]
        lines[end.line] = f"{line[: end.column]}, {added}{line[end.column :]}{_ADDED}: {added}"


def _add_hooks(lines: list[str], source: Source, command: str) -> None:
    listed = _our_hooks(lines)
    missing = [name for name in HOOKS if name not in {_id(hook) for _, hook in listed}]
    # The CI hook is of no use locally, so a list made by hand may well leave it out.
    if missing in ([], ["handoff-verify"]):
        return
    if listed:
        repo, hook = listed[-1]
        local_command = command if word(value(repo, "repo")) == "local" else ""
        _append(lines, value(repo, "hooks"), hook, _hook_lines(missing, local_command))
        return
    if source.commit:
        start = [f"- repo: {json.dumps(source.url)}", f'  rev: "{source.commit}"', "  hooks:"]
    else:
        start = ["- repo: local", "  hooks:"]
    new = start + ["    " + line for line in _hook_lines(missing, "" if source.commit else command)]
    key, repos = edits.entry(_parse(lines), "repos") or (None, None)
    assert key and repos
    if items(repos):
        _append(lines, repos, items(repos)[-1], new)
        return
    at = key.start_mark.line
    if isinstance(repos, SequenceNode):
        lines[at] = lines[at][: repos.start_mark.column].rstrip() + lines[at][repos.end_mark.column :]
    lines[at + 1 : at + 1] = [f"{indentation(lines[at])}  {line}" for line in new]


def _hook_lines(names: Sequence[str], local_command: str) -> list[str]:
    lines = []
    for name in names:
        lines.append(f"- id: {name}")
        if local_command:
            mode, stages = HOOKS[name]
            entry = json.dumps(f"{local_command} hook framework {mode}", ensure_ascii=False)
            lines += [f"  name: {name.replace('-', ' ')}", f"  entry: {entry}", "  language: system"]
            lines += [f"  stages: [{stages}]", "  always_run: true"]
            lines += [] if mode == "message" else ["  pass_filenames: false", "  verbose: true"]
    return lines


def _append(lines: list[str], parent: Node | None, after: Node, new: list[str]) -> None:
    if not edits.is_block_list(parent):
        raise _too_unusual()
    span = item_lines(lines, after)
    lines[span.stop : span.stop] = [indentation(lines[span.start]) + line for line in new]


def _remove_hooks(lines: list[str]) -> None:
    while listed := _our_hooks(lines):
        repo, hook = listed[-1]
        repos = edits.entry(_parse(lines), "repos")
        assert repos
        is_all_ours = all(_id(other) in HOOKS for other in _hooks(repo))
        if not edits.is_block_list(repos[1] if is_all_ours else value(repo, "hooks")):
            raise _too_unusual()
        del lines[item_lines(lines, repo if is_all_ours else hook)]
        if is_all_ours and len(items(repos[1])) == 1:
            at = repos[0].start_mark.line
            lines[at] = lines[at].replace(":", ": []", 1)


def _remove_marked(lines: list[str]) -> None:
    for number, line in reversed(list(enumerate(lines))):
        before, mark, added = line.partition(_ADDED)
        if mark and not added.strip():
            del lines[number]
        elif mark:
            lines[number] = before.replace(", " + added.removeprefix(": ").strip(), "", 1)


def _has_all_of_ours(text: str) -> bool:
    config = yaml.safe_load(text)
    return (
        set(STAGES) <= set(config[_TYPES]) and len(_our_hooks(text.removeprefix("\ufeff").split("\n"))) >= 3
    )


def _the_rest(text: str) -> object:
    """What the file says, apart from our hooks and the stage settings. An edit must not change it."""
    config = yaml.safe_load(text) or {}
    repos = config.pop("repos", None) or []
    for key in (_TYPES, "default_stages"):
        config.pop(key, None)
    try:
        kept = [
            repo | {"hooks": [hook for hook in repo["hooks"] if hook["id"] not in HOOKS]} for repo in repos
        ]
    except (KeyError, TypeError):
        raise HandoffError(f"{FRAMEWORK_CONFIG} is not valid", "pre-commit validate-config") from None
    return config, [repo for repo in kept if repo["hooks"]]


def _too_unusual() -> HandoffError:
    return HandoffError(
        f"{FRAMEWORK_CONFIG} is laid out in a way that cannot be edited safely, so it was left alone",
        f"write `repos`, `hooks` and `{_TYPES}` as lists with one `- ` item a line, then try again",
    )


# In the git directory: the stages at which we installed the framework, and so may take it out again.
_RECORD = "handoff-installed-stages"


def install_framework(repo: Repo, folder: str) -> list[str]:
    in_use = [stage for stage in STAGES if framework_at(repo, folder, stage)]
    old = read_as_saved(repo.root, FRAMEWORK_CONFIG) or ""
    source = program.installed_from()
    new = with_our_hooks(old, source, shlex.join(program.command()), in_use)
    report = [edits.save(repo, FRAMEWORK_CONFIG, new)] if new != old else []
    if new != old and not source.is_remote:
        report.append(
            "That entry needs a copy of git-handoff on each machine. "
            "Install it from its git URL first, and teammates need only pre-commit."
        )
    # Starting the framework for a message takes longer than all our hooks together, so shims do that.
    plain = [stage for stage in STAGES if stage.endswith("-msg") and stage not in in_use]
    # Where the framework runs a commit stage, our shim would run it twice.
    shims.remove_shims(folder, tuple(stage for stage in STAGES[:-1] if stage not in plain))
    if missing := [stage for stage in STAGES if stage not in (*in_use, *plain)]:
        # Older branches have no configuration, and must still take commits.
        _run(repo, folder, ["install", "--allow-missing-config"], missing)
        with open(os.path.join(repo.common_dir, _RECORD), "a", encoding="utf-8") as record:
            record.writelines(stage + "\n" for stage in missing)
    # The framework tells its hooks of the first pushed ref only, but hands our shim all of them.
    return report + shims.install_shims(repo, folder, (*plain, "pre-push"))


def remove_framework(repo: Repo, folder: str) -> list[str]:
    report = []
    if listed_ids(repo.root):
        old = read_as_saved(repo.root, FRAMEWORK_CONFIG) or ""
        new = without_our_hooks(old)
        # A framework that was in use before us fails every commit once its configuration is gone.
        if not new and "pre-commit" not in _stages_we_installed(repo):
            new = "repos: []\n"
        report.append(
            edits.save(repo, FRAMEWORK_CONFIG, new) if new else edits.delete(repo, FRAMEWORK_CONFIG)
        )
    if stages := _stages_we_installed(repo):
        # People come to rely on their other hooks once these run.
        has_other_hooks = "id:" in text_of(os.path.join(repo.root, FRAMEWORK_CONFIG))
        if stages := [stage for stage in stages if not (has_other_hooks and stage == "pre-commit")]:
            _run(repo, folder, ["uninstall"], stages)
            report.append(f"Removed the framework's hooks for {', '.join(stages)}")
        os.unlink(os.path.join(repo.common_dir, _RECORD))
    return report


def _stages_we_installed(repo: Repo) -> list[str]:
    recorded = text_of(os.path.join(repo.common_dir, _RECORD)).split()
    return [stage for stage in STAGES if stage in recorded]


def _run(repo: Repo, folder: str, action: list[str], stages: list[str]) -> None:
    uses_prek = any(framework_at(repo, folder, stage) == "prek" for stage in STAGES)
    name = "prek" if uses_prek else "pre-commit"
    start = ["prek"] if uses_prek else [sys.executable, "-P", "-m", "pre_commit"]
    arguments = [*action, *(f"--hook-type={stage}" for stage in stages)]
    done = subprocess.run(start + arguments, cwd=repo.root, capture_output=True, text=True, errors="replace")
    if done.returncode:
        reason = (done.stderr or done.stdout).strip().partition("\n")[0]
        raise HandoffError(f"{name} {action[0]} failed: {reason}", shlex.join([name, *arguments]))
