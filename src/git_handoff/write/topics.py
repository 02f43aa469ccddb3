"""Topic memories: named Markdown files, kept as Serena keeps them."""

import os
import re
import shlex
from codecs import BOM_UTF8
from typing import NamedTuple

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.files import read_bytes
from git_handoff.findings import Finding
from git_handoff.lock import writers_lock
from git_handoff.places import SERENA_DIR, TOPICS_DIR
from git_handoff.project import Project
from git_handoff.secrets.scan import redact, scan
from git_handoff.text import decode, printable, unix_newlines
from git_handoff.write import drafts, save
from git_handoff.write.editor import edit

IGNORED, READ_ONLY = "ignored_memory_patterns", "read_only_memory_patterns"


def patterns(root: str, *keys: str) -> list[re.Pattern[str]]:
    """The patterns under these keys. The user's and the project's lists add up."""
    home = os.environ.get("SERENA_HOME") or os.path.expanduser("~/.serena")
    sources = (os.path.join(home, "serena_config.yml"), os.path.join(root, ".serena", "project.yml"))
    return [pattern for source in filter(os.path.isfile, sources) for pattern in _read(source, keys)]


def _read(source: str, keys: tuple[str, ...]) -> list[re.Pattern[str]]:
    import yaml

    try:
        settings = yaml.safe_load(read_bytes(source)) or {}
        return [re.compile(pattern) for key in keys for pattern in settings.get(key) or ()]
    except (yaml.YAMLError, re.error, AttributeError, TypeError):
        raise HandoffError(
            f"cannot read which memories are protected from {source}",
            f"make it valid YAML, with a list of regular expressions under {' and '.join(keys)}",
        ) from None


_SUFFIX = ".md"
_SERENAS_OWN = "memory_maintenance"
_NOT_PORTABLE = '\\:*?"<>|'
_MAX_NAME_BYTES = 200


class Changed(NamedTuple):
    path: str
    is_new: bool
    warnings: list[Finding]
    earlier: str = ""  # the git object that holds the text that was replaced or deleted


def list_topics(project: Project) -> list[str]:
    """The names of all topic memories."""
    names = set()
    for folder in (SERENA_DIR, TOPICS_DIR):
        top = os.path.join(project.repo.root, folder)
        for place, _, found in os.walk(files.inside(project.repo.root, folder)):
            paths = (os.path.relpath(os.path.join(place, name), os.path.realpath(top)) for name in found)
            names |= {path[: -len(_SUFFIX)].replace(os.sep, "/") for path in paths if path.endswith(_SUFFIX)}
    hidden = patterns(project.repo.root, IGNORED) if _uses_serena(project) else []
    return sorted(redact(name) for name in names if not any(pattern.fullmatch(name) for pattern in hidden))


def read_topic(project: Project, name: str) -> str:
    """A topic's text, with any secret in it masked."""
    return redact(decode(save.load(project, _existing(project, name, writing=False))))


def write_topic(project: Project, name: str, text: str) -> Changed:
    """Create a topic, or replace its whole text."""
    data = text.encode("utf-8", "surrogatepass")
    if not decode(data).strip():
        raise HandoffError("the memory would be empty", "give it text, or use: handoff memory delete NAME")
    with writers_lock(project.repo.state_dir):
        path = topic_path(project, name)
        old = save.load(project, path)
        earlier = _keep(project, old) if old != data else ""
        warnings = save.save(project, path, data if text[-1] in "\r\n" else data + b"\n", old)
        return Changed(path, not old, warnings, earlier)


def write_in_editor(project: Project, name: str, *, must_exist: bool = False) -> Changed:
    path = _existing(project, name) if must_exist else topic_path(project, name)
    command = f"handoff memory write {shlex.quote(topic_name(name))}"
    text, draft = edit(project, drafts.label_for(path), save.load(project, path).decode(), command)
    changed = write_topic(project, name, text)
    drafts.discard(draft)
    return changed


def edit_topic(
    project: Project, name: str, find: str, replacement: str, *, regex: bool = False, every: bool = False
) -> Changed:
    """Replace one match, or `every` one. All other bytes stay."""
    with writers_lock(project.repo.state_dir):
        path = _existing(project, name)
        old = save.load(project, path)
        mark = BOM_UTF8 if old.startswith(BOM_UTF8) else b""
        text = replaced(old[len(mark) :].decode(), find, replacement, regex=regex, every=every)
        return Changed(path, False, save.save(project, path, mark + text.encode("utf-8", "replace"), old))


def delete_topic(project: Project, name: str) -> Changed:
    with writers_lock(project.repo.state_dir):
        path = _existing(project, name)
        earlier = _keep(project, save.load(project, path))
        save.remove(project, [path])
        return Changed(path, False, [], earlier)


def topic_name(name: str) -> str:
    """A name as Serena reads it. No error repeats it, since it may hold a secret."""
    name = name.strip().removeprefix("mem:").removesuffix(_SUFFIX)
    segments = name.split("/")
    if (
        printable(name) != name
        or len(name.encode()) > _MAX_NAME_BYTES
        or any(character in name for character in _NOT_PORTABLE)
        or any(not segment.strip(". ") or segment.lower() == ".git" for segment in segments)
    ):
        raise HandoffError(
            "that cannot be the name of a memory", "use a name such as known-issues or api/errors"
        )
    if segments[0] == "global":
        raise HandoffError("Serena keeps global/ memories outside the repository", "choose another name")
    return name


def topic_path(project: Project, name: str, *, writing: bool = True) -> str:
    """Where a topic is, or would be created."""
    name = topic_name(name)
    folders = (SERENA_DIR, TOPICS_DIR) if _uses_serena(project) else (TOPICS_DIR,)
    root = project.repo.root
    holding = (folder for folder in folders if os.path.lexists(os.path.join(root, folder, name + _SUFFIX)))
    folder = next(holding, "")
    if not folder and scan(name):
        raise HandoffError("the memory's name looks like a secret", "choose another name")
    folder = folder or folders[0]
    path = folder + name + _SUFFIX
    if not files.inside(root, path).startswith(os.path.join(files.inside(root, folder), "")):
        raise HandoffError(f"{path} leads outside {folder}", "replace the symbolic link with a real file")
    if folder == SERENA_DIR:
        keys = (IGNORED, READ_ONLY) if writing else (IGNORED,)
        protected = any(pattern.fullmatch(name) for pattern in patterns(root, *keys))
        if protected or (writing and name == _SERENAS_OWN):
            raise HandoffError(f"Serena protects the memory {name}", "choose another name")
    return path


def _uses_serena(project: Project) -> bool:
    return os.path.isdir(os.path.join(project.repo.root, SERENA_DIR))


def _existing(project: Project, name: str, *, writing: bool = True) -> str:
    path = topic_path(project, name, writing=writing)
    if not os.path.isfile(os.path.join(project.repo.root, path)):
        from difflib import get_close_matches

        near = get_close_matches(name, list_topics(project), n=1)
        way_out = f"handoff memory show {shlex.quote(near[0])}" if near else "handoff memory list"
        raise HandoffError(f"there is no memory named {topic_name(name)}", way_out)
    return path


def _keep(project: Project, data: bytes) -> str:
    """Give git a text that is about to go, as it may never have been committed."""
    if not data:
        return ""
    text = redact(decode(data)).encode()
    return project.repo.git("hash-object", "-w", "--stdin", stdin=text).strip()


def replaced(text: str, find: str, replacement: str, *, regex: bool, every: bool) -> str:
    if not find:
        raise HandoffError("there is nothing to find", "give the text that is to be replaced")
    replacement = unix_newlines(replacement).replace("\n", "\r\n" if "\r\n" in text else "\n")
    literal = r"\r?\n".join(map(re.escape, unix_newlines(find).split("\n")))
    try:
        pattern = re.compile(find if regex else literal, re.MULTILINE | re.DOTALL)
        edited, count = pattern.subn(replacement if regex else lambda _: replacement, text)
    except (re.error, IndexError):
        raise HandoffError(
            "that regular expression or its replacement is not valid", "drop --regex"
        ) from None
    if not count:
        raise HandoffError("the memory does not hold that text", "handoff memory show NAME")
    if count > 1 and not every:
        raise HandoffError(f"the memory holds that text {count} times", "give more of it, or pass --all")
    return edited
