"""Where handoffs and memory live, and so which role each path plays."""

from git_handoff import globs
from git_handoff.settings import SETTINGS_FILE, Settings

OWN_DIR = ".handoff/"
NOTES_DIR = ".handoff/notes/"
FOLDER_KEEPER = "/.gitkeep"  # what compaction leaves in a month of notes that it empties
HANDOFF_FILE = "handoff.md"
ROOT_HANDOFFS = (HANDOFF_FILE, "session_handoff.md", "handover.md", "session_handover.md")
LOG_DIR = "docs/memory/"
LOG_FILE = LOG_DIR + "agent-handoffs.md"
SKILL_OUTPUTS_FILE = "docs/skill-outputs/SKILL-OUTPUTS.md"
GRAPH_DIR = "docs/knowledge-graph/"
MEMORY_FILE = "MEMORY.md"
FACTS_DIR = ".handoff/facts/"  # facts added on a branch, one in each file, so that branches merge
SERENA_DIR = ".serena/memories/"
TOPICS_DIR = ".handoff/memory/"
BASELINE_FILE = ".secrets.baseline"

HANDOFF, MEMORY, IGNORED, WORK = "handoff", "memory", "ignored", "work"

PROSE = (".md", ".markdown", ".mdx", ".txt", ".rst", ".adoc", ".org")
HANDOFF_WORDS = ("handoff", "handover", "hand-off", "hand_off", "hand-over", "hand_over")

_BESIDE_THE_LOG = (LOG_DIR, SKILL_OUTPUTS_FILE, GRAPH_DIR)
# What people keep beside their handoffs that says how to work, and not where the work stands.
_GUIDES = ("readme", "index", "conventions", "workflow", "agents", "claude", "contributing", "license")
_BACKUP_ENDINGS = ("orig", "bak", "backup", "old", "save", "rej", "tmp", "swp", "swo", "copy")


class Places:
    """The roles of paths under one tree's settings."""

    def __init__(self, settings: Settings, *, has_log: bool) -> None:
        self.layout = settings.layout or ("log" if has_log else "notes")
        self._extra = [globs.from_root(pattern) for pattern in settings.paths]
        self._is_extra = globs.matcher(self._extra)
        self._is_ignored = globs.ignore_matcher([*settings.ignore, *settings.extend_ignore])

    def role(self, path: str) -> str:
        """HANDOFF, MEMORY, IGNORED or WORK."""
        lower = path.lower()
        if lower in ROOT_HANDOFFS or path == LOG_FILE or is_note(path):
            return HANDOFF
        if is_facts_file(path):
            return MEMORY
        if path in self._extra or (self._is_extra(path) and may_hold_state(path)):
            return HANDOFF
        if is_topic(path):
            return MEMORY
        if self.layout == "log" and path.startswith(_BESIDE_THE_LOG) and lower.endswith((*PROSE, ".json")):
            return MEMORY
        is_ours = path == SETTINGS_FILE or (path.startswith(NOTES_DIR) and path.endswith(FOLDER_KEEPER))
        return IGNORED if is_ours or self._is_ignored(path) else WORK

    def is_checked(self, path: str) -> bool:
        """Whether the content rules read this path."""
        return self.role(path) in (HANDOFF, MEMORY)

    def is_scanned(self, path: str) -> bool:
        """Whether this path is scanned for secrets: every checked file, and what lies about beside them."""
        if path.startswith((OWN_DIR, SERENA_DIR)) or self._is_extra(path):
            return True
        original = _without_backup_ending(path)
        if self.is_checked(original):
            return True
        folder, _, name = original.lower().rpartition("/")
        if any(word in name for word in HANDOFF_WORDS):
            return name.endswith(PROSE) or "." not in name
        return name.endswith(PROSE) and any(step.strip(".s") in HANDOFF_WORDS for step in folder.split("/"))

    def may_hold_handoffs(self, folder: str) -> bool:
        """Whether a search for handoffs must enter this folder (given with its final slash)."""
        starts = (NOTES_DIR, LOG_FILE, *map(globs.literal_start, self._extra))
        return any(start.startswith(folder) or folder.startswith(start) for start in starts)

    def handoff_pathspecs(self) -> list[str]:
        """Git pathspecs that take in every handoff, and perhaps more: filter with `role`."""
        return [NOTES_DIR, LOG_FILE, *(f":(icase){name}" for name in ROOT_HANDOFFS), *self.extra_pathspecs()]

    def extra_pathspecs(self) -> list[str]:
        """Those of the `paths` setting alone."""
        pathspecs = []
        for pattern in self._extra:
            if globs.literal_start(pattern) == pattern:
                pathspecs.append(f":(literal){pattern}")  # a wildcard makes git read every tree
            else:
                pathspecs += [_glob(pattern), _glob(f"{pattern}/**")]
        return pathspecs

    def checked_pathspecs(self) -> list[str]:
        """The same for handoff and memory files together."""
        beside = _BESIDE_THE_LOG if self.layout == "log" else ()
        memory = [f":(icase){MEMORY_FILE}", FACTS_DIR, SERENA_DIR, TOPICS_DIR]
        return [*self.handoff_pathspecs(), *memory, *beside]

    def scanned_pathspecs(self) -> list[str]:
        """The same for every scanned file: filter with `is_scanned`."""
        backups = [_glob(f"{pattern}*") for pattern in self._extra]
        return [*self.checked_pathspecs(), ":(icase)*hand*o[fv]*", f":(icase)*{MEMORY_FILE}*", *backups]


def is_note(path: str) -> bool:
    return path.startswith(NOTES_DIR) and path.lower().endswith(PROSE)


def is_facts_file(path: str) -> bool:
    return path.lower() == MEMORY_FILE.lower() or (path.startswith(FACTS_DIR) and path.endswith(".md"))


def is_topic(path: str) -> bool:
    return path.startswith((SERENA_DIR, TOPICS_DIR)) and path.lower().endswith(PROSE)


def may_hold_state(path: str) -> bool:
    """Whether a file in a folder of handoffs can be one: it is prose, and no guide or template."""
    name = path.lower().rpartition("/")[2]
    stem = name.rpartition(".")[0]
    is_template = stem.strip("_").endswith("template") and not any(map(str.isdigit, stem))
    return name.endswith(PROSE) and stem not in _GUIDES and not is_template


def _glob(pattern: str) -> str:
    return ":(glob)" + pattern.replace("[", "\\[")


def _without_backup_ending(path: str) -> str:
    """The file that an editor, `patch` or a merge tool made this copy of."""
    folder, slash, name = path.rpartition("/")
    name = name.strip("#").rstrip("~")
    while "." in name[1:]:
        stem, _, ending = name.rpartition(".")
        ending = ending.lower().strip("~0123456789-_")
        if ending and ending not in _BACKUP_ENDINGS:
            break
        name = stem.removeprefix(".") if ending.startswith("sw") else stem
    return folder + slash + name
