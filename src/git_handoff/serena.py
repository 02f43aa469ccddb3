"""Which of Serena's memories its settings hide, or keep from being changed."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache

from git_handoff.errors import HandoffError
from git_handoff.files import read_bytes
from git_handoff.places import SERENA_DIR

_IGNORED, _READ_ONLY = "ignored_memory_patterns", "read_only_memory_patterns"
_SERENAS_OWN = SERENA_DIR + "memory_maintenance.md"


def settings_files(root: str) -> list[str]:
    """The user's, the project's and this clone's settings, as far as they exist. Their lists add up."""
    home = os.environ.get("SERENA_HOME") or os.path.expanduser("~/.serena")
    locations = [os.path.join(home, "serena_config.yml")]
    locations += [os.path.join(root, ".serena", name) for name in ("project.yml", "project.local.yml")]
    return [location for location in locations if os.path.isfile(location)]


def visible(root: str, paths: Iterable[str]) -> list[str]:
    """The paths apart from the memories that no command may list, show or search."""
    return _unmatched(root, list(paths), _IGNORED)


def is_hidden(root: str, path: str) -> bool:
    return not visible(root, [path])


def is_protected(root: str, path: str) -> bool:
    """Whether it is a memory that no command may change."""
    return path == _SERENAS_OWN or is_hidden(root, path) or not _unmatched(root, [path], _READ_ONLY)


def _unmatched(root: str, paths: list[str], key: str) -> list[str]:
    memories = [path for path in paths if path.startswith(SERENA_DIR)]
    matched = set()
    for location in settings_files(root) if memories else ():
        for pattern in _patterns(location, os.stat(location).st_mtime_ns, key):
            names = ((path, os.path.splitext(path.removeprefix(SERENA_DIR))[0]) for path in memories)
            matched |= {path for path, name in names if pattern.fullmatch(name)}
    return [path for path in paths if path not in matched]


@lru_cache
def _patterns(location: str, _modified: int, key: str) -> list[re.Pattern[str]]:
    data = read_bytes(location)
    # Serena's template has the key with an empty list, which is not worth loading a parser for.
    if not re.search(key.encode() + rb"(?!: *\[\])", data):
        return []
    import yaml

    try:
        listed = (yaml.safe_load(data) or {}).get(key) or []
        return [re.compile(pattern) for pattern in ([listed] if isinstance(listed, str) else listed)]
    except (yaml.YAMLError, re.error, AttributeError, TypeError):
        raise HandoffError(
            f"cannot read which memories are protected from {location}",
            f"make it valid YAML, with a list of regular expressions under {key}",
        ) from None
