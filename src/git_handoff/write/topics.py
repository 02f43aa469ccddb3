"""Topic memories: named Markdown files, kept as Serena keeps them."""

import os
import re
import shlex
from codecs import BOM_UTF8
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from git_handoff import files, serena
from git_handoff.errors import HandoffError
from git_handoff.findings import Finding
from git_handoff.git import staging
from git_handoff.index import sources
from git_handoff.lock import writers_lock
from git_handoff.notes.render import log_title
from git_handoff.places import SERENA_DIR, TOPICS_DIR
from git_handoff.project import Project
from git_handoff.secrets.masking import mask_file
from git_handoff.secrets.scan import scan
from git_handoff.text import decode, printable, unix_newlines
from git_handoff.write import drafts, save
from git_handoff.write.memory_file import with_lines

_SUFFIX = ".md"
_NOT_PORTABLE = '\\:*?"<>|'
_MAX_NAME_BYTES = 200


class Changed(NamedTuple):
    path: str
    is_new: bool
    warnings: list[Finding]
    notices: list[str]  # where the text is that was replaced or deleted, and what git did not stage


def list_topics(project: Project) -> list[str]:
    return sorted(set(map(sources.topic_name, sources.topic_paths(project.repo.root))))


def read_topic(project: Project, name: str) -> str:
    """A topic's text, masked."""
    path = _existing(project, name, writing=False)
    return mask_file(project.repo, path, decode(save.load(project, path)))


def write_topic(project: Project, name: str, text: str) -> Changed:
    """Create a topic, or replace its whole text."""
    data = text.encode("utf-8", "surrogatepass")
    if not decode(data).strip():
        raise HandoffError("the memory would be empty", "give it text, or use: handoff memory delete NAME")
    if text[-1] not in "\r\n":
        data += b"\n"
    with writers_lock(project.repo.state_dir):
        path = topic_path(project, name)
        old = save.load(project, path)
        earlier = _kept(project, path, old) if not data.startswith(old) else []
        warnings, notices = _save(project, path, data)
        return Changed(path, not old, warnings, earlier + notices)


def write_in_editor(project: Project, name: str, *, must_exist: bool = False) -> Changed:
    """No lock is held while someone types, so what was saved meanwhile is merged in."""
    repo = project.repo
    path = _existing(project, name) if must_exist else topic_path(project, name)
    label, command = drafts.label_for(path), f"handoff memory write {shlex.quote(topic_name(name))}"
    before = save.load(project, path)
    text, draft = drafts.edit(repo, label, before.decode(), command)
    with drafts.kept_on_failure(repo, label, lambda: text, command, draft), writers_lock(repo.state_dir):
        now = save.load(project, path)
        if now and now != before:
            text = _merged(project, text.encode(), before, now)
            if "<<<<<<< " in text:
                raise HandoffError(
                    f"{path} was changed at the same place while your editor was open",
                    "settle the conflict in the draft, which has both texts",
                )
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
        # A pattern can match far more than its author meant.
        earlier = _kept(project, path, old) if regex else []
        warnings, notices = _save(project, path, mark + text.encode("utf-8", "replace"))
        return Changed(path, False, warnings, earlier + notices)


def delete_topic(project: Project, name: str) -> Changed:
    with writers_lock(project.repo.state_dir):
        path = _existing(project, name)
        earlier = _kept(project, path, save.load(project, path))
        return Changed(path, False, [], earlier + save.remove(project, [path]))


def with_entries(project: Project, name: str, entries: Iterable[str]) -> bytes:
    """A topic that compaction fills, with those of these texts at its end that it lacks."""
    data = save.load(project, topic_path(project, name))
    known = decode(data)
    start = "" if data else log_title(name.replace("-", " ").capitalize())
    text = "\n".join([start, *(entry for entry in entries if entry not in known)])
    return with_lines(data, text.split("\n")[:-1])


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
    root = project.repo.root
    folders = (SERENA_DIR, TOPICS_DIR) if os.path.isdir(os.path.join(root, SERENA_DIR)) else (TOPICS_DIR,)
    holding = (folder for folder in folders if os.path.lexists(os.path.join(root, folder, name + _SUFFIX)))
    folder = next(holding, "")
    if not folder and scan(name):
        raise HandoffError("the memory's name looks like a secret", "choose another name")
    folder = folder or folders[0]
    path = folder + name + _SUFFIX
    if not files.inside(root, path).startswith(os.path.join(files.inside(root, folder), "")):
        raise HandoffError(f"{path} leads outside {folder}", "replace the symbolic link with a real file")
    is_barred = serena.is_protected if writing else serena.is_hidden
    if is_barred(root, path):
        raise HandoffError(f"Serena protects the memory {name}", "choose another name")
    return path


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


def _existing(project: Project, name: str, *, writing: bool = True) -> str:
    path = topic_path(project, name, writing=writing)
    if not os.path.isfile(os.path.join(project.repo.root, path)):
        near = get_close_matches(name, list_topics(project), n=1)
        way_out = f"handoff memory show {shlex.quote(near[0])}" if near else "handoff memory list"
        raise HandoffError(f"there is no memory named {topic_name(name)}", way_out)
    return path


def _save(project: Project, path: str, data: bytes) -> save.Stored:
    return save.save(project, {path: data}, drafts.label_for(path), data.decode())


def _kept(project: Project, path: str, data: bytes) -> list[str]:
    """Keep a text that is about to go, as it may never have been committed, and say where it is."""
    if not data:
        return []
    repo, text = project.repo, decode(data)
    # No secret goes into git's objects, and a masked copy would not give the text back.
    if mask_file(repo, path, text) != text or staging.is_read_only(repo):
        return [f"Its earlier text: {drafts.keep(repo, 'earlier', data.decode())}"]
    return [f"Its earlier text: git show {staging.keep_as_blob(repo, data)[:12]}"]


def _merged(project: Project, *versions: bytes) -> str:
    with TemporaryDirectory() as folder:
        locations = [os.path.join(folder, str(number)) for number in range(len(versions))]
        for location, data in zip(locations, versions, strict=True):
            Path(location).write_bytes(data)
        return staging.merged(project.repo, *locations)
