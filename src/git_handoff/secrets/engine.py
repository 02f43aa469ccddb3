"""detect-secrets: its plugins and ours, its pragma and its baseline.

Plugins are asked through `analyze_string`, which never verifies. The library's global settings are never
configured, so nothing that a baseline names is loaded, run or excluded. Our plugins' detectors live in
modules that do not import the library, so that `scan.suspects` can ask them.
"""

import json
from bisect import bisect_right
from collections.abc import Callable, Generator, Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.core.potential_secret import PotentialSecret
from detect_secrets.filters.allowlist import is_line_allowlisted
from detect_secrets.plugins.base import BasePlugin
from detect_secrets.util.code_snippet import get_code_snippet

from git_handoff.secrets import command_lines, labels, tokens
from git_handoff.secrets.values import Hit, Line

# On prose these report quoted commit ids, "password: `required`", `user:password@localhost`, a header that
# is only named, and addresses. Our plugins do their work; they are asked only what a baseline calls a value.
_WRONG_ON_PROSE = (
    "Base64 High Entropy String",
    "Hex High Entropy String",
    "Secret Keyword",
    "Basic Auth Credentials",
    "Private Key",
    "Public IP (ipv4)",
)
# Several stock patterns are quadratic, so they see a long line in overlapping windows.
_WINDOW, _STEP = 800, 500


class ProsePlugin(BasePlugin):
    """One of our detectors as a plugin. Unlike a stock one, it knows where its values stand."""

    secret_type = "Secret in Prose"

    def __init__(self, hits: Callable[[str, str], Iterator[Hit]]) -> None:
        self.hits = hits

    def analyze_string(self, string: str) -> Generator[str, None, None]:
        yield from (string[hit.start : hit.end] for hit in self.hits(string, ""))


# The most specific first: where two see the same value, the first one names it.
_OUR_PLUGINS = (
    ProsePlugin(tokens.private_keys),
    ProsePlugin(tokens.vendor_tokens),
    ProsePlugin(command_lines.url_credentials),
    ProsePlugin(command_lines.command_passwords),
    ProsePlugin(labels.labelled_values),
    ProsePlugin(tokens.random_tokens),
)


class Baseline(NamedTuple):
    places: dict[str, list[tuple[str, object]]]  # each path and line, by the hash of the value
    real: set[str]  # the hashes that an audit found to be real secrets
    is_broken: bool = False


@lru_cache(maxsize=1)
def read_baseline(data: bytes | None) -> Baseline:
    """A baseline that cannot be read allows nothing."""
    baseline = Baseline({}, set())
    try:
        by_path = json.loads(data)["results"] if data else {}
        for path, results in by_path.items():
            for result in results:
                place = path.replace("\\", "/"), result.get("line_number")
                baseline.places.setdefault(result["hashed_secret"], []).append(place)
                if result.get("is_secret"):
                    baseline.real.add(result["hashed_secret"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Baseline({}, set(), is_broken=True)
    return baseline


@cache
def _stock_plugins() -> list[BasePlugin]:
    classes: Mapping[str, Callable[[], BasePlugin]] = get_mapping_from_secret_type_to_class()
    return [classes[name]() for name in sorted(classes) if classes[name].__module__.startswith("detect_")]


def secrets_on(line: Line) -> list[Hit]:
    """The secrets on a line, from left to right."""
    ours = [hit for plugin in _OUR_PLUGINS for hit in plugin.hits(line.text, line.above)]
    return _merged([*_stock_hits(line.text), *ours])


def is_allowed(line: Line, hit: Hit, baseline: Baseline, path: str) -> bool:
    """Whether a pragma or the baseline says that this is a false alarm."""
    if _has_pragma(line.text, line.previous):
        return True
    if hit.kind == tokens.PRIVATE_KEY and _has_pragma(line.above):  # a key's header speaks for its body
        return True
    return bool(baseline.places) and _in_baseline(line, hit, baseline, path)


def _has_pragma(line: str, previous: str = "") -> bool:
    # The library's patterns are quadratic on long lines, and a pragma ends its line.
    lines = [" ".join(text.split())[-300:] for text in (previous, line)]
    return is_line_allowlisted("note.md", lines[1], get_code_snippet(lines, 2))


def _hash(value: str) -> str:
    return PotentialSecret.hash_secret(value.encode("utf-8", "replace").decode())


def _stock_hits(line: str) -> Iterator[Hit]:
    """What stock plugins find in opaque runs. Some report only a prefix, so a hit takes in its whole run."""
    runs = tokens.stock_runs(line)
    if not runs:
        return
    ends = [start + len(run) for start, run in runs]
    for offset in range(0, max(1, len(line) - _WINDOW + _STEP), _STEP):
        window = line[offset : offset + _WINDOW]
        for plugin in _stock_plugins():
            if plugin.secret_type in _WRONG_ON_PROSE:
                continue
            for start, end in _places(plugin, window):
                index = bisect_right(ends, offset + start)
                if index < len(runs) and runs[index][0] < offset + end:
                    run_start, run = runs[index]
                    if _is_believed(plugin, window[start:end], run):
                        yield Hit(min(run_start, offset + start), ends[index], plugin.secret_type)


def _places(plugin: BasePlugin, window: str) -> Iterator[tuple[int, int]]:
    values = set(plugin.analyze_string(window))
    if not values:
        return
    for pattern in getattr(plugin, "denylist", ()):
        for match in pattern.finditer(window):
            for group in range(pattern.groups + 1):
                if match[group] in values:
                    start, end = match.span(group)
                    yield start + len(match[group]) - len(match[group].lstrip(' \t=:"')), end


def _is_believed(plugin: BasePlugin, value: str, run: str) -> bool:
    """Loose patterns also match in the middle of checksums and ids."""
    if plugin.secret_type == "Twilio API Key":
        return value == run and value.startswith("SK")  # "AC" starts the account's public id
    if plugin.secret_type == "Artifactory Credentials":
        return len(run) >= 24
    return True


def _merged(hits: list[Hit]) -> list[Hit]:
    """Overlapping hits as one, under the kind of the one given first."""
    merged: list[tuple[int, Hit]] = []
    for rank, hit in sorted(enumerate(hits), key=lambda ranked: ranked[1].start):
        if merged and hit.start < merged[-1][1].end:
            last_rank, last = merged[-1]
            kind = hit.kind if rank < last_rank else last.kind
            merged[-1] = min(rank, last_rank), Hit(last.start, max(last.end, hit.end), kind)
        else:
            merged.append((rank, hit))
    return [hit for _, hit in merged]


def _in_baseline(line: Line, hit: Hit, baseline: Baseline, path: str) -> bool:
    """Whether an entry names this secret, by any plugin's idea of where its value starts and ends."""
    value = line.text[hit.start : hit.end]
    around = line.text[max(0, hit.start - 100) : hit.end + 10][:_WINDOW]
    plugins = (*_stock_plugins(), *_OUR_PLUGINS)
    parts = {value, *(part for plugin in plugins for part in plugin.analyze_string(around))}
    hashes = {part: _hash(part) for part in parts if part.strip(' =:"') in value}
    if not baseline.real.isdisjoint(hashes.values()):
        return False
    for part, hashed in hashes.items():
        places = baseline.places.get(hashed, [])
        # The stock entry for a GitHub token is the hash of "ghp", which must not clear every other one.
        is_whole = 2 * len(part) > len(value)
        if (is_whole and places) or (path, line.number) in places:
            return True
    return False
