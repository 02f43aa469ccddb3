"""Set-up through the pre-commit framework, or through prek, which reads the same configuration."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir

from git_handoff import spelling
from git_handoff.errors import HandoffError
from git_handoff.git.repo import Repo
from git_handoff.install import edits, framework_config, program, shims
from git_handoff.install.installed import FRAMEWORK_CONFIG, STAGES, Hooks, text_of

# In the git directory: the stages at which we installed the framework, and so may take it out again.
_RECORD = "handoff-installed-stages"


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
        rest = framework_config.without_our_hooks(path, text or "")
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
    listed = framework_config.our_repo(path, text_of(os.path.join(repo.root, path)))
    ids, remarks = list(framework_config.IDS), []
    if "rev" in listed and "handoff-message" not in hooks.listed() and not _has_message_hook(repo, listed):
        # An id that its `rev` does not know would fail everybody's commits.
        ids.remove("handoff-message")
        remarks.append(
            f"{path} pins a git-handoff with no handoff-message hook, where no Next: line counts at commit. "
            f"To mend that: pre-commit autoupdate --repo {shlex.quote(listed['repo'])} && handoff init"
        )
    command = shlex.join(spelling.command())
    report = edits.edit(
        repo,
        path,
        lambda text: framework_config.with_our_hooks(path, text or "", source, command, in_use, ids),
    )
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
    return "id: handoff-message" in text_of(os.path.join(clone, ".pre-commit-hooks.yaml"))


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
