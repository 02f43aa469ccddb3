"""Changing set-up files that belong to the user, so that their comments and layout stay.

TOML goes through tomlkit. YAML libraries that write a file back also indent it anew, so PyYAML only
finds the lines, and an edit adds or deletes whole ones.
"""

import os
from collections.abc import Callable
from contextlib import suppress

import tomlkit
import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.git import staging
from git_handoff.git.repo import Repo
from git_handoff.text import BOM


def edit(
    repo: Repo, path: str, change: Callable[[str | None], str | None], *, stage: bool = True
) -> list[str]:
    """Change a file, and say what was done. `change` sees no BOM and no CRLF; None stands for no file."""
    saved = files.read_as_saved(repo.root, path) or ""
    bom = BOM if saved.startswith(BOM) else ""
    line_end = "\r\n" if saved.count("\r\n") == saved.count("\n") > 0 else "\n"
    exists = os.path.exists(os.path.join(repo.root, path))
    old = saved.removeprefix(BOM).replace(line_end, "\n") if exists else None
    new = change(old)
    if new == old:
        return []
    if new is None:
        return [delete(repo, path, stage=stage)]
    return [save(repo, path, bom + new.replace("\n", line_end), stage=stage)]


def save(repo: Repo, path: str, content: str | bytes, *, stage: bool = True, executable: bool = False) -> str:
    """Write a file, and say so in one line, which also tells when git will not take it."""
    location = files.inside(repo.root, path)
    verb = "Updated" if os.path.exists(location) else "Wrote"
    data = content.encode() if isinstance(content, str) else content
    files.replace(location, data, 0o755 if executable else None)
    if not stage and not staging.ignored(repo, [_real_path(repo, path)]):
        return f"{verb} {path}"
    if problems := staging.stage(repo, [path]):
        return " ".join([f"{verb} {path}.", *problems])
    if executable:
        staging.stage_as_executable(repo, _real_path(repo, path))
    return f"{verb} and staged {path}"


def delete(repo: Repo, path: str, *, stage: bool = True) -> str:
    location = files.inside(repo.root, path)
    os.unlink(location)
    if stage:
        staging.stage_removal(repo, _real_path(repo, path))
    with suppress(OSError):
        os.removedirs(os.path.dirname(location))
    return f"Removed {path}"


def _real_path(repo: Repo, path: str) -> str:
    return os.path.relpath(files.inside(repo.root, path), repo.root)


def parse_toml(path: str, text: str | None) -> tomlkit.TOMLDocument:
    """A document to change like a dict. Its `as_string()` keeps all that was not changed."""
    try:
        return tomlkit.parse(text or "")
    except tomlkit.exceptions.TOMLKitError as error:
        raise HandoffError(f"{path} is not valid TOML: {error}", "correct it, then try again") from None


def parse_yaml(path: str, lines: list[str]) -> Node | None:
    """The last document's tree. Nodes know their lines, and custom tags do no harm."""
    try:
        documents = list(yaml.compose_all("".join(line + "\n" for line in lines), yaml.SafeLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" (line {mark.line + 1})" if mark else ""
        raise HandoffError(f"{path} is not valid YAML{where}", "correct it, then try again") from None
    return documents[-1] if documents else None


def entry(node: Node | None, key: str) -> tuple[Node, Node] | None:
    """The key and value nodes of one entry of a mapping."""
    pairs = node.value if isinstance(node, MappingNode) else []
    return next((pair for pair in pairs if pair[0].value == key), None)


def value(node: Node | None, key: str) -> Node | None:
    found = entry(node, key)
    return found[1] if found else None


def items(node: Node | None) -> list[Node]:
    return list(node.value) if isinstance(node, SequenceNode) else []


def word(node: Node | None) -> str:
    return str(node.value) if isinstance(node, ScalarNode) else ""


def words(node: Node | None) -> list[str]:
    return [word(item) for item in items(node)]


def is_block_list(node: Node | None) -> bool:
    return isinstance(node, SequenceNode) and not node.flow_style


def item_lines(lines: list[str], node: Node) -> slice:
    """The lines of one item of a block list, without the comments that lead to whatever follows."""
    start = node.start_mark.line
    while start and not lines[start].lstrip().startswith("-"):
        start -= 1
    depth = len(indentation(lines[start]))
    stop = start + 1
    for number in range(start + 1, len(lines)):
        if lines[number].strip() and len(indentation(lines[number])) > depth:
            stop = number + 1
        elif lines[number].strip()[:1] not in ("", "#"):
            break
    return slice(start, stop)


def indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" "))]
