"""Finding the handoffs that a project kept before it met us. `init` writes them into `paths`."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from git_handoff.errors import HandoffError
from git_handoff.files import read_text
from git_handoff.git import changes
from git_handoff.git.repo import Repo
from git_handoff.notes.reader import read_handoffs
from git_handoff.places import HANDOFF, LOG_DIR, OWN_DIR, SERENA_DIR, Places, may_hold_state
from git_handoff.project import Project, open_project
from git_handoff.settings import Settings

_CANDIDATES = (":(icase)*hand*o[fv]*", ":(icase)*active*context.md", ":(icase)*progress.md", "*.planning/*")
_HANDOFF_WORD = re.compile(r"(?i)hand[-_ ]?o(?:ff|ver)s?")
_MEMORY_BANKS = ("memory-bank", "memory_bank", "memorybank", "cline_docs")
_BANK_STATE = ("activecontext.md", "active-context.md", "active_context.md", "progress.md")
# These hold instructions for writing a handoff, other people's files, or what is no longer current.
_OTHER_FOLDERS = frozenset(
    """commands skills prompts rules references workflows templates template agents examples example
    test tests testdata fixtures node_modules vendor third_party archive archives archived""".split()  # noqa: SIM905
)
# Beside these words, "handoff" names the file's purpose and not its subject.
_PLAIN_WORDS = frozenset(
    """session sessions agent ai llm claude codex gemini cursor current latest next last dev project
    context note notes log state status work""".split()  # noqa: SIM905
)
_STATE_WORDS = frozenset(("status", "state", "next", "log", "current", "latest", "progress", "session"))
_OPEN_PARTS = {"next_steps", "in_progress"}
_STATE_PARTS = {*_OPEN_PARTS, "summary", "done"}
_MOST_SAMPLES = 5
_DATE = r"20\d\d[-_]?[01]\d[-_]?[0-3]\d"


@contextmanager
def open_for_reading(folder: str = ".") -> Iterator[Project]:
    with open_project(folder) as project:
        yield with_discovered(project)


def with_discovered(project: Project) -> Project:
    """Where nobody has chosen settings, the readers read what `init` would find."""
    if project.settings.source:
        return project
    settings = project.settings._replace(paths=tuple(find_handoffs(project.repo)))
    return Project(project.repo, settings, Places(settings, has_log=project.places.layout == "log"))


def find_handoffs(repo: Repo) -> list[str]:
    """Entries for `paths`: the files, folders and patterns with handoffs that the defaults would miss."""
    usual = Places(Settings(), has_log=False)
    listed = [*changes.tracked(repo, _CANDIDATES), *changes.untracked(repo, _CANDIDATES)]
    found: list[str] = []
    folders: dict[str, list[str]] = defaultdict(list)
    about_a_subject: list[str] = []
    for path in sorted(filter(_may_be_handoff, listed)):
        if usual.role(path) == HANDOFF:
            continue
        folder = _handoff_folder(path)
        if folder:
            folders[folder].append(path)
        elif _is_kept_by_a_tool(path) or _is_plainly_named(repo, path):
            found.append(path)
        elif _HANDOFF_WORD.search(posixpath.basename(path)):
            about_a_subject.append(path)

    for folder, paths in folders.items():
        found += _in_folder(repo, folder, paths)
    has_any = bool(found) or any(usual.role(path) == HANDOFF for path in listed)
    return sorted(found + _by_content(repo, about_a_subject, takes_single_files=not has_any))


def _may_be_handoff(path: str) -> bool:
    *folders, name = path.lower().split("/")
    is_put_away = "archive" in name or not _OTHER_FOLDERS.isdisjoint(folders)
    return may_hold_state(path) and not is_put_away


def _handoff_folder(path: str) -> str:
    """The first folder on a path that is named for handoffs, other than our own."""
    steps = path.split("/")[:-1]
    for depth, step in enumerate(steps, 1):
        if _HANDOFF_WORD.search(step) and _PLAIN_WORDS.issuperset(_other_words(step)):
            folder = "/".join(steps[:depth])
            return "" if path.startswith(OWN_DIR) else folder
    return ""


def _is_kept_by_a_tool(path: str) -> bool:
    *folders, name = path.lower().split("/")
    if folders[-1:] == [".planning"] and name == "state.md":
        return True
    if ".planning" in folders and name.startswith(".continue-here"):
        return True
    return bool(folders) and folders[-1].lstrip(".") in _MEMORY_BANKS and name in _BANK_STATE


def _is_plainly_named(repo: Repo, path: str) -> bool:
    stem = _stem(path)
    if not _HANDOFF_WORD.search(stem) or not _has_plain_words(path) or re.search(r"\d", stem):
        return False
    # A manual may have a page `handoffs.md` on a feature of that name. It is not in capitals, nor hidden.
    return stem.isupper() or path.startswith(".") or "session" in stem.lower() or _holds_state(repo, path)


def _has_plain_words(path: str) -> bool:
    return all(word in _PLAIN_WORDS or word.isdigit() for word in _other_words(_stem(path)))


def _in_folder(repo: Repo, folder: str, paths: list[str]) -> list[str]:
    """The whole folder where each handoff is a new file, and else the files in it that hold state."""
    names = [posixpath.relpath(path, folder) for path in paths]
    numbered = [name for name in names if re.search(r"\d\d", name)]
    if len(numbered) * 2 > len(names):
        return [folder]
    with_state = (path for path in paths[-_MOST_SAMPLES:] if _holds_state(repo, path))  # read on demand
    if folder.lower().endswith("s") and any(with_state):
        return [folder]
    named_for_state = []
    for path in paths:
        words = _other_words(_stem(path))
        if not words or words[0] in _STATE_WORDS:
            named_for_state.append(path)
    return named_for_state or list(with_state)


def _by_content(repo: Repo, paths: list[str], *, takes_single_files: bool) -> list[str]:
    """Files such as `2027-01-04-cart-handoff.md`. Several in a folder give a pattern, for those to come."""
    series: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        folder, name = posixpath.split(path)
        if not path.startswith(LOG_DIR):
            pattern = f"*{_HANDOFF_WORD.findall(name)[0]}*"
            series[posixpath.join(folder, pattern)].append(path)
    found = []
    for pattern, members in series.items():
        is_needed = len(members) > 1 or takes_single_files  # reading a file is slow
        with_state = [path for path in members[-_MOST_SAMPLES:] if is_needed and _holds_state(repo, path)]
        # A date in a name shows that more will come, and capitals that the file is no page of a manual.
        dated = [path for path in members if re.search(_DATE, posixpath.basename(path))]
        in_capitals = [path for path in members if "HANDO" in posixpath.basename(path)]
        if len(with_state) > 1 or any(map(_has_plain_words, dated)) or (dated and len(in_capitals) > 1):
            found.append(pattern)
        elif posixpath.dirname(pattern) + "/" == SERENA_DIR:
            found += members
        elif takes_single_files:
            found += with_state or in_capitals
    return found


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _other_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", _HANDOFF_WORD.sub(" ", name).lower())


def _holds_state(repo: Repo, path: str) -> bool:
    """Whether a file says what is still open, and something more of where the work stands."""
    try:
        handoffs = read_handoffs(read_text(repo.root, path) or "")
    except (HandoffError, OSError):
        return False
    parts = {item.part for handoff in handoffs for item in handoff.items} & _STATE_PARTS
    return len(parts) > 1 and not parts.isdisjoint(_OPEN_PARTS)
