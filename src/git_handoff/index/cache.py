"""Opening the index, which brings it up to date, and going on when it is damaged.

When nothing has changed, opening costs one `stat` for each file. The database can be deleted at any time; a
corrupt one is rebuilt, and a locked or read-only one is replaced by one in memory.

The whole scope has read everything. The recent scope, for the brief and the hooks, has read the facts and the
newest handoffs. It reads an older handoff only when that holds a word that a query is about, so its answers
are the same whatever else the database happens to hold.
"""

import marshal
import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec, TypeVar
from zlib import adler32, crc32

from git_handoff import __version__, places
from git_handoff.index import sources
from git_handoff.index.entries import Entry
from git_handoff.index.store import FILE_NAME, RECENT, WHOLE, Store, discard, is_locked
from git_handoff.project import Project, working_bytes

_OLDER_FOR_A_HOOK = 50
_DAMAGE = (sqlite3.Error, OSError, ValueError, EOFError)  # marshal raises the last two

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Opened = TypeVar("Opened", bound="Cache")


def query(
    function: Callable[Concatenate[Opened, Arguments], Result],
) -> Callable[Concatenate[Opened, Arguments], Result]:
    """Damage can show at any read, so each function that uses the store may start afresh."""

    @wraps(function)
    def recovering(cache: Opened, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        return cache.attempt(lambda: function(cache, *arguments, **options))

    return recovering


class Cache:
    store: Store
    unread = 0  # how many older handoff files the scope leaves out

    def __init__(self, project: Project, *, recent: bool, commit: str = "", is_hook: bool = False) -> None:
        """For a hook, a new commit alone is no reason to ask git, and few older handoffs are read at once."""
        self.project, self.commit, self.is_hook = project, commit, is_hook
        self.scope = RECENT if recent else WHOLE
        self.tip = commit or project.repo.head
        if commit:
            self.stamps = sources.committed_stamps(project, commit)
            self._locations = [":memory:"]
        else:
            self.stamps = sources.working_stamps(project, with_topics=not recent)
            file = os.path.join(project.repo.cache_dir, FILE_NAME)
            self._locations = [file, file, ":memory:"]
        stamps = marshal.dumps(self.stamps, 2)  # later formats vary with reference counts
        self.files = (crc32(stamps), adler32(stamps))  # changes whenever one of them does
        self._is_open = self._is_attempting = False
        self.attempt(lambda: None)

    def read_older(self, words: Iterable[str]) -> None:
        """Read the handoffs that the scope leaves out, as far as they hold one of these case-folded words."""
        if not self.unread:
            return
        searched = self.store.get("words searched") or set()
        new = {word for word in words if sources.checksum(word) not in searched}
        if not new:
            return
        holding = [path for path, text in self._older_texts.items() if any(map(text.__contains__, new))]
        if self.is_hook and len(holding) > _OLDER_FOR_A_HOOK:
            holding, new = sorted(holding)[-_OLDER_FOR_A_HOOK:], set()  # the next call goes on from here
        self.load({path: self.stamps[path] for path in holding})
        self.store.put("words searched", searched | set(map(sources.checksum, new)))

    def load(self, stamps: sources.Stamps) -> None:
        """Read some files outside the scope."""
        if stamps:
            from git_handoff.index.sync import Sync

            with self.store.writing():
                Sync(self.store, self.project, stamps, self.tip).load(stamps)

    @cached_property
    def _older_texts(self) -> dict[str, str]:
        read = self.store.sources(earlier=False)
        return {
            path: sources.folded_text(self.project, path, stamp)
            for path, stamp in self.stamps.items()
            if sources.checksum(path) not in read
        }

    def attempt(self, action: Callable[[], Result]) -> Result:
        """Run an action on the open database. If that is damaged, rebuild it, and at last use memory."""
        if self._is_attempting:
            return action()
        self._is_attempting = True
        try:
            while True:
                try:
                    self._connect()
                    return action()
                except _DAMAGE as error:
                    self.close()
                    if len(self._locations) == 1:
                        raise
                    if is_locked(error):
                        del self._locations[:-1]
                    else:
                        discard(self._locations.pop(0))
        finally:
            self._is_attempting = False

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            with suppress(sqlite3.Error):
                self.store.db.close()

    def _connect(self) -> None:
        if self._is_open:
            return
        if len(self._locations) > 1:
            os.makedirs(os.path.dirname(self._locations[0]), exist_ok=True)
        self.store, self._is_open = Store(self._locations[0]), True
        vars(self).pop("_older_texts", None)
        setup = self._setup()
        old_files, old_tip, self.unread = self.store.get(self.scope) or (None, None, 0)
        is_current = old_files == self.files and (self.is_hook or old_tip == self.tip)
        if is_current and self.store.get("setup") == setup:
            return
        from git_handoff.index.sync import Sync

        with self.store.writing():
            if self.store.get("setup") != setup:
                self.store.clear()
                self.store.put("setup", setup)
            self.unread = Sync(self.store, self.project, self.stamps, self.tip).update(self.scope)
            self.store.put(self.scope, (self.files, self.tip, self.unread))
            # The scopes share one history, so the other must follow even if HEAD returns to its tip.
            other = WHOLE if self.scope == RECENT else RECENT
            if self.store.get(other) and self.store.get(other)[1] != self.tip:
                self.store.put(other, None)

    def _setup(self) -> tuple[object, ...]:
        """All else that decides what the index holds. Deepening a clone changes history under HEAD."""
        repo, shallow = self.project.repo, 0
        if repo.is_shallow:
            shallow = os.stat(os.path.join(repo.common_dir, "shallow")).st_mtime_ns
        baseline = crc32(working_bytes(repo, places.BASELINE_FILE) or b"")
        paths = sources.checksum("\n".join(self.project.settings.paths))
        return __version__, Entry._fields, self.project.places.layout, paths, baseline, shallow
