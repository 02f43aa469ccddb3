"""Set-up through the pre-commit framework, or through prek, which reads the same configuration.

Our hooks go into that configuration, YAML or TOML, and come out again with all else left as it was.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import chdir, suppress
from typing import Any, NamedTuple

import tomlkit
import yaml
from yaml import Node, SequenceNode

from git_handoff import spelling
from git_handoff.errors import HandoffError
from git_handoff.git.repo import Repo
from git_handoff.install import edits, program, shims
from git_handoff.install.edits import indentation, item_lines, items, value, word
from git_handoff.install.installed import FRAMEWORK_CONFIG, PUBLISHED, STAGES, Hooks, text_of
from git_handoff.install.program import Source

# In the git directory: the stages at which we installed the framework, and so may take it out again.
_RECORD = "handoff-installed-stages"
# Each installed stage starts the framework once more, and prepare-commit-msg only adds a comment.
HOOK_TYPES = ["pre-commit", "commit-msg", "pre-push"]
IDS = ["handoff", "handoff-message", "handoff-push", "handoff-verify"]
_TYPES, _STAGES = "default_install_hook_types", "default_stages"
_ADDED = "added by handoff init"
_PUBLIC = "pragma: allowlist secret"  # or detect-secrets takes a commit id for one
_MARKED = re.compile(rf" +# {_ADDED}(?:: (.*))?$")

Table = dict[str, Any]


class _Additions(NamedTuple):
    settings: dict[str, list[str]]  # the words that a list gains
    hooks: list[Table]
    new_repo: Table  # empty when the hooks join those of ours that are listed


def install_framework(hooks: Hooks) -> list[str]:
    repo, folder = hooks.repo, hooks.folder.location
    in_use = [stage for stage in STAGES if hooks.framework(stage)]
    missing = [stage for stage in ("pre-commit", "pre-push") if stage not in in_use]
    installer = _installer(hooks) if missing else []
    report = _list_our_hooks(hooks, in_use)
    # Starting the framework for a message takes longer than all our hooks together, so shims do that.
    # And it tells its hooks of the first pushed ref only, but hands our shim all of them.
    hooks = Hooks(repo)
    plain = ["pre-push"]
    if not hooks.framework_runs("prepare-commit-msg", "handoff-trailer"):
        plain.append("prepare-commit-msg")
    if not hooks.framework_judges_messages():
        plain.append("commit-msg")
    shims.remove_shims(folder, [stage for stage in STAGES if stage not in plain])
    if missing:
        config = hooks.framework_config()
        named = [f"--config={config}"] if config != FRAMEWORK_CONFIG and installer[-1] == "pre_commit" else []
        # Older branches have no configuration, and must still take commits.
        _run(repo, [*installer, "install", "--allow-missing-config", *named], missing)
        with open(os.path.join(repo.common_dir, _RECORD), "a", encoding="utf-8") as record:
            record.writelines(stage + "\n" for stage in missing)
    return report + shims.install_shims(repo, folder, plain)


def remove_framework(hooks: Hooks) -> list[str]:
    repo, path = hooks.repo, hooks.framework_config()
    record = os.path.join(repo.common_dir, _RECORD)
    stages = [stage for stage in STAGES if stage in text_of(record).split()]
    installer = _installer(hooks) if stages else []

    def remove(text: str | None) -> str | None:
        rest = without_our_hooks(path, text or "")
        # A framework that was in use before us fails every commit once its configuration is gone.
        return None if rest == "repos: []\n" and "pre-commit" in stages else rest

    report = edits.edit(repo, path, remove) if hooks.listed() else []
    # People come to rely on their other hooks once these run.
    if "pre-commit" in stages and Hooks(repo).read_config(path).get("repos"):
        stages.remove("pre-commit")
    if stages:
        _run(repo, [*installer, "uninstall"], stages)
        report.append(f"Removed the framework's hooks for {', '.join(stages)}")
    if os.path.exists(record):
        os.unlink(record)
    return report


def _list_our_hooks(hooks: Hooks, in_use: list[str]) -> list[str]:
    repo, path, source = hooks.repo, hooks.framework_config(), program.installed_from()
    listed = _our_repo(_load(path, text_of(repo.root, path)))
    ids, remarks = list(IDS), []
    if "rev" in listed and "handoff-message" not in hooks.listed() and not _has_message_hook(repo, listed):
        # An id that its `rev` does not know would fail everybody's commits.
        ids.remove("handoff-message")
        remarks.append(
            f"{path} pins a git-handoff with no handoff-message hook, where no Next: line counts at commit. "
            f"To mend that: pre-commit autoupdate --repo {shlex.quote(listed['repo'])} && handoff init"
        )
    command = shlex.join(spelling.command())
    report = edits.edit(repo, path, lambda old: with_our_hooks(path, old or "", source, command, in_use, ids))
    if report and not listed and not (source.is_remote and source.commit):
        remarks.append(
            "That entry needs a copy of git-handoff on each machine. "
            "Install it from its git URL first, and teammates need only pre-commit."
        )
    return report + remarks


def _has_message_hook(repo: Repo, listed: dict[str, str]) -> bool:
    """Look in the framework's own copy of that revision, which it fetches if it has none yet."""
    from pre_commit.store import Store  # type: ignore[import-untyped]

    try:
        with chdir(repo.root):
            clone = Store().clone(listed["repo"], str(listed["rev"]))
    except (OSError, RuntimeError):
        return False
    return "id: handoff-message" in text_of(clone, ".pre-commit-hooks.yaml")


def _installer(hooks: Hooks) -> list[str]:
    """The words that start the framework that this repository uses."""
    scripts = [hooks.framework_script(stage) for stage in STAGES if hooks.framework(stage) == "prek"]
    config = hooks.framework_config()
    if not scripts and not config.endswith(".toml"):
        return [sys.executable, "-P", "-m", "pre_commit"]
    recorded = re.findall(r"""PREK=["']?([^\n"';]+)""", "\n".join(scripts))
    for name in ("prek", *recorded):
        if found := shutil.which(name):
            return [found]
    raise HandoffError(f"{config} is run by prek, which is not on PATH", "install prek, then try again")


def _run(repo: Repo, command: list[str], stages: list[str]) -> None:
    command = [*command, *(f"--hook-type={stage}" for stage in stages)]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, errors="replace")
    if done.returncode:
        reason = (done.stderr or done.stdout).strip().partition("\n")[0]
        raise HandoffError(f"the framework's hooks could not be changed: {reason}", shlex.join(command))


def with_our_hooks(
    path: str, text: str, source: Source, command: str, in_use: Sequence[str] = (), ids: Sequence[str] = IDS
) -> str:
    """`command` starts a local copy of this program, and `in_use` are the stages installed so far."""
    additions = _additions(_load(path, text), source, command, in_use, ids)
    edit = _add_to_toml if path.endswith(".toml") else _add_to_yaml
    return _checked(path, text, edit(path, text, additions))


def without_our_hooks(path: str, text: str) -> str:
    edit = _remove_from_toml if path.endswith(".toml") else _remove_from_yaml
    return _checked(path, text, edit(path, text))


def _our_repo(config: Table) -> Table:
    ours = [repo for repo in config["repos"] if any(hook["id"] in PUBLISHED for hook in repo["hooks"])]
    return ours[-1] if ours else {}


def _additions(
    config: Table, source: Source, command: str, in_use: Sequence[str], ids: Sequence[str]
) -> _Additions:
    listed = {hook["id"]: hook for repo in config["repos"] for hook in repo["hooks"]}
    types = config.get(_TYPES) or []
    settings = {}
    # Without these, a teammate's `pre-commit install` leaves two stages silently off.
    if missing_types := [stage for stage in HOOK_TYPES if stage not in types]:
        settings[_TYPES] = missing_types
        # A hook that names no stage runs at every installed one.
        if set(listed) - set(PUBLISHED) and _STAGES not in config:
            settings[_STAGES] = list(dict.fromkeys([*(types or ["pre-commit"]), *in_use, "manual"]))
    repo = _our_repo(config)
    # The CI hook is of no use locally, so a list made by hand may well leave it out.
    missing = [name for name in ids if name not in listed and not (repo and name == "handoff-verify")]
    new_repo = {"repo": source.url, "rev": source.commit} if source.commit else {"repo": "local"}
    if (repo or new_repo)["repo"] == "local":
        hooks = [_local_hook(name, command) for name in missing]
    else:
        hooks = [{"id": name} for name in missing]
    return _Additions(settings, hooks, {} if repo else new_repo)


def _local_hook(name: str, command: str) -> Table:
    mode, stages = PUBLISHED[name]
    hook: Table = {
        "id": name,
        "name": name.replace("-", " "),
        "entry": f"{command} hook framework {mode}",
        "language": "system",
        "stages": stages,
        "always_run": True,
    }
    if name != "handoff-message":
        hook["pass_filenames"] = False
    return hook | {"verbose": True}


def _load(path: str, text: str) -> Table:
    if path.endswith(".toml"):
        config = edits.parse_toml(path, text).unwrap()
    else:
        edits.parse_yaml(path, text.split("\n"))  # for its message
        config = yaml.safe_load(text) or {"repos": []}
    try:
        repos = config.get("repos", []) if path.endswith(".toml") else config["repos"]
        if all("id" in hook for repo in repos or [] for hook in repo["hooks"]):
            return {**config, "repos": repos or []}
    except (KeyError, TypeError):
        pass
    raise HandoffError(f"{path} has no valid `repos` list", "correct it, then try again")


def _checked(path: str, old: str, new: str) -> str:
    """An edit must change nothing but our hooks and the stage settings."""

    def the_rest(text: str) -> object:
        config = _load(path, text)
        repos = [
            repo | {"hooks": [hook for hook in repo["hooks"] if hook["id"] not in PUBLISHED]}
            for repo in config["repos"]
        ]
        return config | {"repos": [repo for repo in repos if repo["hooks"]], _TYPES: None, _STAGES: None}

    with suppress(HandoffError):
        if the_rest(new) == the_rest(old):
            return new
    raise _too_unusual(path)


def _too_unusual(path: str) -> HandoffError:
    return HandoffError(
        f"{path} is laid out in a way that cannot be edited safely, so it was left alone",
        f"write `repos`, `hooks` and `{_TYPES}` as lists with one item a line, then try again",
    )


def _add_to_toml(path: str, text: str, additions: _Additions) -> str:
    document: Any = edits.parse_toml(path, text)
    for key, words in additions.settings.items():
        if key in document:
            document[key].extend(words)
        else:
            document[key] = tomlkit.item(words).comment(_ADDED)
    if additions.new_repo:
        document.setdefault("repos", tomlkit.aot()).append(additions.new_repo | {"hooks": additions.hooks})
        if "rev" in additions.new_repo:
            document["repos"][-1]["rev"].comment(_PUBLIC)
    else:
        _our_repo(document)["hooks"].extend(additions.hooks)
    return str(document.as_string())


def _remove_from_toml(path: str, text: str) -> str:
    document: Any = edits.parse_toml(path, text)
    for key in (_TYPES, _STAGES):
        if key in document and _ADDED in document.item(key).trivia.comment:
            del document[key]
    while repo := _our_repo(document):
        ours = [hook for hook in repo["hooks"] if hook["id"] in PUBLISHED]
        if len(ours) < len(repo["hooks"]):
            repo["hooks"].remove(ours[0])
        else:
            document["repos"].remove(repo)
        if not document["repos"]:
            document["repos"] = []
    return str(document.as_string())


def _add_to_yaml(path: str, text: str, additions: _Additions) -> str:
    lines = text.split("\n")
    if edits.parse_yaml(path, lines) is None:
        lines[-1:] = [*filter(None, lines[-1:]), "repos:", ""]
    for key, words in reversed(additions.settings.items()):
        _add_words(path, lines, key, words)
    new = []
    for hook in additions.hooks:
        new += _yaml_item(hook)
    if additions.new_repo:
        hooks = [f"    {line}" for line in new]
        _add_repo(path, lines, [*_yaml_item(additions.new_repo), "  hooks:", *hooks])
    elif new:
        repo, hook_node = _our_nodes(path, lines)[-1]
        _insert_after(path, lines, value(repo, "hooks"), hook_node, new)
    return "\n".join(lines)


def _yaml_item(table: Table) -> list[str]:
    """One item of a list, as Prettier would write it."""
    lines: list[str] = []
    for key, setting in table.items():
        if isinstance(setting, list):
            text = f"[{', '.join(setting)}]"
        elif isinstance(setting, str) and yaml.safe_dump(setting, width=1000).startswith(setting):
            text = setting
        else:
            text = json.dumps(setting, ensure_ascii=False)
        comment = f" # {_PUBLIC}" if key == "rev" else ""
        lines.append(f"{key}: {text}{comment}")
    return [f"- {lines[0]}", *(f"  {line}" for line in lines[1:])]


def _add_words(path: str, lines: list[str], key: str, words: list[str]) -> None:
    root = edits.parse_yaml(path, lines)
    assert root
    listed, added = value(root, key), ", ".join(words)
    if listed is None:
        at = root.start_mark.line
        lines.insert(at, f"{indentation(lines[at])}{key}: [{added}] # {_ADDED}")
    elif not items(listed):
        raise _too_unusual(path)
    elif edits.is_block_list(listed):
        _insert_after(path, lines, listed, items(listed)[-1], [f"- {name} # {_ADDED}" for name in words])
    else:
        end = items(listed)[-1].end_mark
        line = lines[end.line]
        lines[end.line] = f"{line[: end.column]}, {added}{line[end.column :]} # {_ADDED}: {added}"


def _add_repo(path: str, lines: list[str], new: list[str]) -> None:
    key, repos = _repos_entry(path, lines)
    if items(repos):
        _insert_after(path, lines, repos, items(repos)[-1], new)
        return
    at = key.start_mark.line
    if isinstance(repos, SequenceNode):
        lines[at] = lines[at][: repos.start_mark.column].rstrip() + lines[at][repos.end_mark.column :]
    lines[at + 1 : at + 1] = [f"{indentation(lines[at])}  {line}" for line in new]


def _insert_after(path: str, lines: list[str], parent: Node | None, item: Node, new: list[str]) -> None:
    if not edits.is_block_list(parent):
        raise _too_unusual(path)
    span = item_lines(lines, item)
    lines[span.stop : span.stop] = [indentation(lines[span.start]) + line for line in new]


def _remove_from_yaml(path: str, text: str) -> str:
    lines = text.split("\n")
    while listed := _our_nodes(path, lines):
        repo, hook = listed[-1]
        key, repos = _repos_entry(path, lines)
        is_all_ours = all(word(value(other, "id")) in PUBLISHED for other in items(value(repo, "hooks")))
        if not edits.is_block_list(repos if is_all_ours else value(repo, "hooks")):
            raise _too_unusual(path)
        del lines[item_lines(lines, repo if is_all_ours else hook)]
        if is_all_ours and len(items(repos)) == 1:
            lines[key.start_mark.line] = lines[key.start_mark.line].replace(":", ": []", 1)
    kept = []
    for line in lines:
        mark = _MARKED.search(line)
        if not mark:
            kept.append(line)
        elif mark[1]:
            kept.append(line[: mark.start()].replace(f", {mark[1]}", "", 1))
        elif line.lstrip().startswith("["):
            kept.pop()  # a formatter has moved our list below its key
    return "\n".join(kept)


def _repos_entry(path: str, lines: list[str]) -> tuple[Node, Node]:
    found = edits.entry(edits.parse_yaml(path, lines), "repos")
    assert found
    return found


def _our_nodes(path: str, lines: list[str]) -> list[tuple[Node, Node]]:
    """Each of our hooks, with the repository that lists it."""
    repos = items(value(edits.parse_yaml(path, lines), "repos"))
    hooks = [(repo, hook) for repo in repos for hook in items(value(repo, "hooks"))]
    return [(repo, hook) for repo, hook in hooks if word(value(hook, "id")) in PUBLISHED]
