"""Which hooks really run, and whether our commit-msg hook is sure to. Hooks ask this too, so it is light."""

import os
import re
import subprocess
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from git_handoff import spelling
from git_handoff.files import read_bytes
from git_handoff.git.config import configured_hook, hook_folder
from git_handoff.git.repo import Repo

STAGES = ("pre-commit", "prepare-commit-msg", "commit-msg", "pre-push")
SHIM_MARK = "# Installed by git-handoff"
SHARED_SCRIPT = "handoff.sh"  # what the shims read; also the name of our scripts for lefthook
UNINSTALLED = "uninstalled=yes"  # in the shared script, where `uninstall` had to leave an edited shim
LEGACY = ".legacy"  # pre-commit and prek run `<stage>.legacy` first, with git's own arguments and input
FRAMEWORK_CONFIG = ".pre-commit-config.yaml"
PREK_CONFIGS = ("prek.toml", FRAMEWORK_CONFIG, ".pre-commit-config.yml")  # it reads the first that exists


class PublishedHook(NamedTuple):
    mode: str  # the word after `handoff hook framework`
    stages: list[str]


# What .pre-commit-hooks.yaml says of each id.
PUBLISHED = {
    "handoff": PublishedHook("commit", ["pre-commit"]),
    "handoff-message": PublishedHook("commit-msg", ["commit-msg"]),
    "handoff-trailer": PublishedHook("message", ["prepare-commit-msg", "commit-msg"]),
    "handoff-push": PublishedHook("push", ["pre-push"]),
    "handoff-verify": PublishedHook("verify", ["manual"]),
}
_OLD_STAGE_NAMES = {"commit": "pre-commit", "push": "pre-push"}
_INCLUDES = {"extends", "remotes"}
_FRAMEWORK_OPTIONS = ("--hook-", "--config=", "--script-version=", "--skip-on-missing-config")

# The lines by which a script lets our commit-msg hook refuse.
_SHIM_GATE = r'judge commit-msg "\$1" --gate'
_CALL = r'handoff hook commit-msg "\$[1@]" --gate \|\| exit'
_SCRIPT_GATE = rf"{_CALL}|if command -v handoff >/dev/null; then {_CALL}; fi"
# What may keep a shell from reaching the next line, or from finding us there.
_DETOUR = (
    r"\b(exec|return|if|case|for|while|until|trap|eval|shift|cd|PATH)\b|<<|[{(\\&|]\s*$"
    r"|\bexit 0|(?<!\|\| )\bexit\b(?! [1-9])|^(\.|source) (?!.*/(husky|handoff)\.sh)"
)


class Hooks:
    """The hooks of one repository, as they are installed now."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.folder = hook_folder(repo)
        self.framework_script = cache(self._framework_script)
        self.read_config = cache(self._read_config)

    def runner(self, stage: str) -> str:
        """What starts us at a stage: "plain hook", "pre-commit", "husky" and so on; "" if nothing does."""
        framework = self.framework(stage)
        if self.shim_runs(stage):
            is_legacy = self.slot(stage).endswith(LEGACY)
            return f"plain hook, started by {framework}" if is_legacy else "plain hook"
        if any(self.framework_runs(stage, name) for name in PUBLISHED):
            return f"{framework}, first pushed ref only" if stage == "pre-push" else framework
        manager, script = self._script(stage)
        is_called = calls_us(script, stage)
        if manager == "lefthook":
            sections = str([config.get(stage) for config in self._lefthook_configs()])
            is_called = f"handoff hook {stage}" in sections or (is_called and SHARED_SCRIPT in sections)
        return manager if is_called else ""

    def judges_messages(self, skipped: Collection[str] = ()) -> bool:
        """Whether our commit-msg hook will run and can refuse. Any doubt is a no."""
        if {"handoff", "handoff-message"} & set(skipped):
            return False
        return (
            self.shim_judges_messages() or self.framework_judges_messages(skipped) or self._manager_judges()
        )

    def slot(self, stage: str) -> str:
        return slot_for(self.folder.location, stage)

    def shim_runs(self, stage: str) -> bool:
        slot, hook = self.slot(stage), os.path.join(self.folder.location, stage)
        if not (is_shim(slot) and os.access(slot, os.X_OK) and os.access(hook, os.X_OK)):
            return False
        # Early releases of prek ran no `.legacy` hook, and were not told the folder.
        if slot != hook and "--hook-dir" not in text_of(hook):
            return False
        return UNINSTALLED not in text_of(self.folder.location, SHARED_SCRIPT).split("\n")

    def shim_judges_messages(self) -> bool:
        return self.shim_runs("commit-msg") and _reaches(self.slot("commit-msg"), _SHIM_GATE)

    def framework(self, stage: str) -> str:
        """Which of pre-commit and prek is installed at a stage, if either is."""
        script = self.framework_script(stage)
        return _generator(script) or ("prek" if script else "")

    def framework_config(self, stage: str = "pre-commit") -> str:
        """The configuration that the framework reads at a stage, or would read."""
        named = re.search(r"""--config=["']?([^\s"')]+)""", self.framework_script(stage))
        if named:
            return named[1]
        return self._existing_config() or FRAMEWORK_CONFIG

    def listed(self, stage: str = "pre-commit") -> dict[str, dict[str, Any]]:
        """Our hooks in that configuration, by id, each with what the manifest adds to it."""
        found = {}
        for repo in _tables(self.read_config(self.framework_config(stage)).get("repos")):
            for hook in _tables(repo.get("hooks")):
                name = str(hook.get("id"))
                if name in PUBLISHED and repo.get("repo") == "local":
                    found[name] = hook
                elif name in PUBLISHED:
                    mode, stages = PUBLISHED[name]
                    entry = f"handoff hook framework {mode}"
                    found[name] = {"entry": entry, "stages": stages, "always_run": True} | hook
        return found

    def framework_runs(self, stage: str, name: str) -> bool:
        command = re.search(r"hook-impl (.*?)(\)| -- |\s--$|$)", self.framework_script(stage), re.MULTILINE)
        # Any other word is one of prek's selectors, which choose among the hooks.
        words = command[1].split() if command else [""]
        if not all(word.startswith(_FRAMEWORK_OPTIONS) or word == '"$HERE"' for word in words):
            return False
        hook = self.listed(stage).get(name)
        return hook is not None and stage in _stages_of(hook)

    def framework_judges_messages(self, skipped: Collection[str] = ()) -> bool:
        if not self.framework_runs("commit-msg", "handoff-message"):
            return False
        hook = self.listed("commit-msg")["handoff-message"]
        return (
            _stages_of(hook) == ["commit-msg"]
            and str(hook.get("entry")).endswith(" hook framework commit-msg")
            and hook.get("always_run") is True
            and not hook.get("args")
            and str(hook.get("alias")) not in skipped
        )

    def _read_config(self, path: str) -> dict[str, Any]:
        return _parse(text_of(self.repo.root, path), is_toml=path.endswith(".toml"))

    def _framework_script(self, stage: str) -> str:
        hook = os.path.join(self.folder.location, stage)
        if os.access(hook, os.X_OK) and _generator(text_of(hook)):
            return text_of(hook)
        # Where git allows it, prek writes no hook file.
        return configured_hook(self.repo, stage, f"prek-managed-{stage}") if self._existing_config() else ""

    def _existing_config(self) -> str:
        return next((name for name in PREK_CONFIGS if os.path.exists(os.path.join(self.repo.root, name))), "")

    def _script(self, stage: str) -> tuple[str, str]:
        """What git starts at a stage, and the script of the user's that this in turn may run."""
        hook = os.path.join(self.folder.location, stage)
        if not os.access(hook, os.X_OK):
            return "", ""
        if is_husky(self.folder.location):
            return "husky", os.path.join(os.path.dirname(self.folder.location), stage)
        if "call_lefthook" in text_of(hook):
            return "lefthook", os.path.join(self.repo.root, lefthook_script(stage))
        return "your own hook", hook

    def _manager_judges(self) -> bool:
        stage = "commit-msg"
        manager, script = self._script(stage)
        if not (script_judges_messages(script) and spelling.is_on_path()):
            return False
        if manager != "lefthook":
            return True
        # Other settings can skip a script, or bring in more settings that do.
        entries = []
        for config in self._lefthook_configs():
            section = config.get(stage) or {}
            if _INCLUDES & set(config) or {"skip", "only", "exclude_tags"} & set(section):
                return False
            entries.append((section.get("scripts") or {}).get(SHARED_SCRIPT))
        listed = [entry for entry in entries if entry is not None]
        return listed == [{"runner": "sh"}] and SHARED_SCRIPT not in os.environ.get("LEFTHOOK_EXCLUDE", "")

    def _lefthook_configs(self) -> list[dict[str, Any]]:
        """Where they bring in others, only lefthook knows the whole, so it is asked if it can be found."""
        configs = [self.read_config(name) for name in lefthook_configs(self.repo.root)]
        if any(_INCLUDES & set(config) for config in configs):
            for program in ("lefthook", os.path.join(self.repo.root, "node_modules", ".bin", "lefthook")):
                with suppress(OSError, subprocess.CalledProcessError):
                    whole = _parse(subprocess.check_output([program, "dump"], cwd=self.repo.root, text=True))
                    return [{stage: whole.get(stage) for stage in STAGES}]
        return configs


def running_hooks(hooks: Hooks) -> dict[str, str]:
    """For each stage, what starts us when git is run from here."""
    return {stage: "" if hooks.folder.is_off_here else hooks.runner(stage) for stage in STAGES}


def advice(hooks: Hooks) -> list[str]:
    """For `status`: why the hooks do less than they could, and what `init` would add."""
    missing = [stage for stage in STAGES if not hooks.runner(stage)]
    wanted = [f"hooks for {', '.join(missing)}"] if missing else []
    if "commit-msg" not in missing and not hooks.judges_messages():
        wanted.append("a commit-msg hook that can refuse, without which no Next: line counts at commit")
    lines = bypasses(hooks)
    if wanted:
        lines += [f"`handoff init` would add {', and '.join(wanted)}.", "help: handoff init"]
    return lines


def bypasses(hooks: Hooks) -> list[str]:
    """Sentences about the tools at hand that go past git's hooks, however well these are installed."""
    lines = []
    if hooks.folder.is_off_here:
        lines.append(
            "This shell turns git's hooks off through core.hooksPath in its environment, as Gemini CLI does. "
            "Hooks that are installed still run in other shells."
        )
        if "handoff agent-hook" in text_of(hooks.repo.root, ".gemini", "settings.json"):
            lines.append("Gemini's own tool hooks are set up to check its commits and pushes.")
        else:
            lines.append("To check Gemini's commits and pushes, run: handoff init --agents gemini")
    if os.path.isdir(os.path.join(hooks.repo.root, ".jj")):
        lines.append("Jujutsu runs no git hooks. Its commits are judged only by `handoff verify`, as in CI.")
    return lines


def slot_for(folder: str, stage: str) -> str:
    """Where our shim goes. Wrapping a framework's hook would loop once the framework is installed again."""
    hook = os.path.join(folder, stage)
    return hook + LEGACY if _generator(text_of(hook)) else hook


def _stages_of(hook: dict[str, Any]) -> list[str]:
    """Those at which the framework runs a listed hook. One that names none may run at any."""
    return [_OLD_STAGE_NAMES.get(str(stage), str(stage)) for stage in hook.get("stages") or STAGES]


def text_of(*location: str) -> str:
    """A script or configuration file, good enough to search; empty when there is none."""
    try:
        return read_bytes(os.path.join(*location)).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    except OSError:
        return ""


def is_shim(location: str) -> bool:
    return any(line.startswith(SHIM_MARK) for line in text_of(location).split("\n"))


def is_husky(folder: str) -> bool:
    """Husky points git at a generated folder `_`, and keeps people's scripts in the one above."""
    parent, name = os.path.split(folder)
    return name == "_" and (os.path.basename(parent) == ".husky" or os.path.exists(os.path.join(folder, "h")))


def lefthook_configs(root: str) -> list[str]:
    names = [
        f"{start}lefthook{local}.{form}"
        for local in ("", "-local")
        for start in ("", ".", ".config/")
        for form in ("yml", "yaml", "toml", "json", "jsonc")
    ]
    return [name for name in names if os.path.exists(os.path.join(root, name))]


def lefthook_script(stage: str) -> str:
    return f".lefthook/{stage}/{SHARED_SCRIPT}"


def calls_us(location: str, stage: str) -> bool:
    return any(f"handoff hook {stage}" in line for line in _commands(location))


def script_judges_messages(script: str) -> bool:
    return _reaches(script, _SCRIPT_GATE)


def _reaches(script: str, wanted: str) -> bool:
    """Whether a shell script has this line, with nothing above it that could go round it."""
    for line in _commands(script):
        if re.fullmatch(wanted, line):
            return True
        if re.search(_DETOUR, line):
            return False
    return False


def _commands(script: str) -> list[str]:
    lines = (line.strip() for line in text_of(script).split("\n"))
    return [line for line in lines if line and not line.startswith("#")]


def _generator(script: str) -> str:
    return next((name for name in ("pre-commit", "prek") if f"File generated by {name}" in script[:300]), "")


def _parse(text: str, *, is_toml: bool = False) -> dict[str, Any]:
    """A manager's settings. Empty where they are broken, since the manager then runs nothing."""
    if not text:
        return {}
    try:
        if is_toml:
            import tomllib

            return tomllib.loads(text)
        import yaml

        # JSON is YAML too, but for its comments.
        loaded = yaml.load(re.sub(r"(?m)^\s*//.*", "", text), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except Exception:
        return {}
    return loaded if isinstance(loaded, dict) else {}


def _tables(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
