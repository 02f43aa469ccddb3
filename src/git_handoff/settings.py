"""Settings: `.handoff.toml`, else `[tool.handoff]` in `pyproject.toml`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.findings import RULES
from git_handoff.text import UnreadableError, decode

SETTINGS_FILE = ".handoff.toml"
PYPROJECT = "pyproject.toml"
LAYOUTS = ("notes", "file", "log")
LOCK_FILES = (
    "*.lock",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "bun.lockb",
    "go.sum",
    "go.work.sum",
    "gradle.lockfile",
    "packages.lock.json",
    "Package.resolved",
    "pylock.toml",
    ".terraform.lock.hcl",
)
MAINTENANCE_BOTS = (
    "dependabot[bot]",
    "dependabot-preview[bot]",
    "renovate[bot]",
    "renovate-bot",
    "renovate bot",
    "pre-commit-ci[bot]",
    "github-actions[bot]",
    "github-actions",
    "github actions",
    "github action",
)

_CHOICES = {"gate": ("commit", "push"), "layout": LAYOUTS}
_LEAST = {"allowance": 0, "note_after": 0, "max_lines": 1, "memory_max_lines": 1, "trailer_width": 50}


class Settings(NamedTuple):
    gate: str = "commit"
    allowance: int = 10
    note_after: int = 200
    max_lines: int = 80
    memory_max_lines: int = 120
    trailer_width: int = 80
    ignore: tuple[str, ...] = LOCK_FILES
    extend_ignore: tuple[str, ...] = ()
    exempt_authors: tuple[str, ...] = MAINTENANCE_BOTS
    base: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    layout: str = ""  # empty: chosen by which files exist
    rules: Mapping[str, str] = {}
    source: str = ""  # the file these came from; empty for the defaults


def load_settings(read: Callable[[str], bytes | None]) -> Settings:
    """The settings of a tree, given a function that reads its files (None for an absent one)."""
    data = read(SETTINGS_FILE)
    if data is not None:
        table = _parse(SETTINGS_FILE, data)
        # People move settings here from pyproject.toml with their table header.
        if list(table) == ["tool"] and isinstance(table["tool"], dict):
            table = table["tool"].get("handoff", table)
        return _validated(SETTINGS_FILE, table)
    data = read(PYPROJECT)
    if data and b"handoff" in data:
        tools = _parse(PYPROJECT, data).get("tool")
        if isinstance(tools, dict) and "handoff" in tools:
            return _validated(PYPROJECT, tools["handoff"])
    return Settings()


def _parse(source: str, data: bytes) -> dict[str, Any]:
    try:
        text = decode(data)
    except UnreadableError as error:
        raise HandoffError(f"{source}: {error.message}", error.help) from None
    # The file that `init` writes is all comments, and needs no parser.
    if all(line.lstrip()[:1] in ("", "#") for line in text.split("\n")):
        return {}
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise HandoffError(f"{source} is not valid TOML: {error}", _edit(source)) from None


def _validated(source: str, table: object) -> Settings:
    if not isinstance(table, dict):
        raise HandoffError(f"{source}: tool.handoff must be a table", _edit(source))
    try:
        values = {key: _value(key, value) for key, value in table.items()}
    except ValueError as error:
        raise HandoffError(f"{source}: {error}", _edit(source)) from None
    return Settings(**values, source=source)


def _value(key: str, value: object) -> Any:
    _require_known("setting", key, [name for name in Settings._fields if name != "source"])
    if key in _CHOICES:
        return _choice(key, value, _CHOICES[key])
    if key in _LEAST:
        if type(value) is not int or value < _LEAST[key]:
            raise ValueError(f"{key} must be a whole number without quotes, {_LEAST[key]} or more")
        return value
    if key == "rules":
        return _rule_levels(value)
    entries = [value] if isinstance(value, str) else value
    if not isinstance(entries, list) or not all(isinstance(entry, str) and entry for entry in entries):
        raise ValueError(f"{key} must be a list of strings, none of them empty")
    if key == "paths" and any(".." in entry.split("/") or not entry.strip("./") for entry in entries):
        raise ValueError("paths must name files or folders inside the repository")
    return tuple(entries)


def _rule_levels(table: object) -> dict[str, str]:
    if not isinstance(table, dict):
        raise ValueError('rules must be a table, such as [rules] with vague = "off"')
    levels = {}
    for rule, level in table.items():
        if rule in Settings._fields:
            raise ValueError(f"{rule} is a setting, not a rule: move it above [rules]")
        _require_known("rule", rule, RULES)
        levels[rule] = _choice(f"rules.{rule}", level, ("error", "warn", "off"))
    if levels.get("secret", "error") != "error":
        raise ValueError("the secret rule cannot be lowered; allow a false alarm with a pragma instead")
    return levels


def _choice(key: str, value: object, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value.lower() not in choices:
        raise ValueError(f"{key} must be one of " + ", ".join(f'"{choice}"' for choice in choices))
    return value.lower()


def _require_known(what: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        from difflib import get_close_matches

        nearest = get_close_matches(name.lower(), known, n=1, cutoff=0)[0]
        raise ValueError(f'unknown {what} "{name}"; did you mean "{nearest}"?')


def _edit(source: str) -> str:
    return f"correct it, then: git add {source}"
