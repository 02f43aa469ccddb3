"""The files that the index reads, and whether they have changed."""

import os
import re
import time
from contextlib import suppress
from zlib import adler32, crc32

from git_handoff import places, serena
from git_handoff.files import inside, read_bytes
from git_handoff.git import changes
from git_handoff.git.snapshot import Snapshot
from git_handoff.notes.markup import paths_in
from git_handoff.project import Project
from git_handoff.text import MAX_FILE_BYTES, UnreadableError, decode

# By path: a number for a file on disk, and the blob id for one that only git has.
Stamps = dict[str, int | str]

LISTING = r"`[^`]+` \([\d,]+ lines?( in [\d,]+ files?)?\)"  # a path under Working Tree
_SMALL_FILE = 1 << 16
_FILE_NAME, _LONGEST_PATH = r"[\w@./+\[\]()-]*\.\w+", 300
_SECOND = 1_000_000_000
_MEMORY_FOLDERS = (places.FACTS_DIR, places.SERENA_DIR, places.TOPICS_DIR)


def working_stamps(project: Project, *, with_topics: bool = False) -> Stamps:
    """One `stat` for each file: unlike `git status`, that also sees ignored and assume-unchanged notes."""
    repo, stamps = project.repo, Stamps()
    if os.path.exists(os.path.join(repo.git_dir, "info", "sparse-checkout")):
        absent = changes.not_checked_out(repo, project.places.checked_pathspecs())
        stamps.update({path: blob for path, blob in absent.items() if _is_source(project, path)})
    now = time.time_ns()
    for folder in (places.NOTES_DIR, places.FACTS_DIR):
        _stamp_folder(repo.root, folder, now, stamps)
    others = [*os.listdir(repo.root), places.LOG_FILE]
    if project.settings.paths:
        pathspecs = project.places.extra_pathspecs()
        others += changes.tracked(repo, pathspecs) + changes.untracked(repo, pathspecs)
    for path in others:
        if _is_source(project, path) and os.path.isfile(os.path.join(repo.root, path)):
            stamps[path] = stamp_of(repo.root, path)
    if with_topics:
        stamps.update({path: stamp_of(repo.root, path) for path in topic_paths(repo.root)})
    return stamps


def stamp_of(root: str, path: str) -> int:
    try:
        return _stamp(os.stat(os.path.join(root, path)), time.time_ns())
    except OSError:
        return 0


def committed_stamps(project: Project, commit: str) -> Stamps:
    def holds_sources(folder: str) -> bool:
        is_for_memory = any(own.startswith(folder) or folder.startswith(own) for own in _MEMORY_FOLDERS)
        return is_for_memory or project.places.may_hold_handoffs(folder)

    found = Snapshot(project.repo, commit).files(holds_sources)
    return {path: blob for path, blob in found if _is_source(project, path)}


def read_source(project: Project, path: str, stamp: int | str) -> str:
    if isinstance(stamp, str):
        return decode(project.repo.read(stamp))
    location = inside(project.repo.root, path)
    if os.path.exists(location) and not os.path.isfile(location):
        raise UnreadableError("not a file that can be read")  # opening a named pipe would hang
    return decode(read_bytes(location))


def folded_text(project: Project, path: str, stamp: int | str) -> str:
    """A file's text, to look for words in. This is asked of thousands, so it spares a large buffer."""
    if isinstance(stamp, str):
        return project.repo.text_or_nothing(stamp).casefold()
    if not stamp:
        return ""
    try:
        with open(f"{project.repo.root}/{path}", "rb", buffering=0) as file:
            data = file.read(_SMALL_FILE)
            if len(data) == _SMALL_FILE:
                data += file.read(MAX_FILE_BYTES)
    except OSError:
        return ""
    return data.decode("utf-8", "replace").casefold()


def topic_paths(root: str) -> list[str]:
    """Every topic memory that Serena's settings do not hide."""
    paths = []
    for folder in (places.SERENA_DIR, places.TOPICS_DIR):
        for place, _, names in os.walk(os.path.join(root, folder)):
            below = place.removeprefix(os.path.join(root, "")).replace(os.sep, "/").rstrip("/")
            paths += [f"{below}/{name}" for name in names]
    return serena.visible(root, filter(places.is_topic, paths))


def topic_name(path: str) -> str:
    return os.path.splitext(path.removeprefix(places.SERENA_DIR).removeprefix(places.TOPICS_DIR))[0]


def names_in(text: str) -> set[str]:
    """The paths that a text names, and any other word with an extension. Only real paths ever match those."""
    words = (word for word in text.split() if "." in word[:-1] and len(word) < _LONGEST_PATH)
    names = (name for word in words for name in re.findall(_FILE_NAME, word))
    return {name.lstrip("([").removeprefix("./") for name in names}.union(paths_in(text))


def checksum(text: str) -> int:
    """Stands for a path or a line in the cache, which must not hold either unmasked."""
    data = text.encode("utf-8", "surrogateescape")
    return crc32(data) << 31 ^ adler32(data)


def _is_source(project: Project, path: str) -> bool:
    is_memory = places.is_facts_file(path) or places.is_topic(path)
    if not is_memory and project.places.role(path) != places.HANDOFF:
        return False
    return not serena.is_hidden(project.repo.root, path)


def _stamp_folder(root: str, folder: str, now: int, stamps: Stamps) -> None:
    try:
        found = list(os.scandir(os.path.join(root, folder)))
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError:
        stamps[folder] = 0  # reading it will fail too, and so name it as damaged
        return
    for file in found:
        path = folder + file.name
        if file.is_dir(follow_symlinks=False):
            _stamp_folder(root, path + "/", now, stamps)
        elif path.endswith(".md") or places.is_note(path):
            stamps[path] = 0
            with suppress(OSError):
                if file.is_file():
                    stamps[path] = _stamp(file.stat(), now)


def _stamp(status: os.stat_result, now: int) -> int:
    changed = status.st_ctime_ns
    # A file changed within this tick of the clock could change again unseen, so it gets a stamp that
    # never matches. Whole seconds betray a file system with a coarse clock.
    tick = _SECOND // 50 if changed % _SECOND else 2 * _SECOND
    if abs(now - changed) < tick:
        return now
    return hash((changed, status.st_mtime_ns, status.st_size, status.st_ino))
