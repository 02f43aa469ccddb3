"""What the hooks remember of one conversation, and when to ask its agent for a handoff.

Each thing remembered is a file in a folder under the git directory. Hooks run side by side, and making a
file is the one step that only one of them can win. The names are checksums, since a path may hold a secret.
"""

import json
import os
import time
from contextlib import suppress
from zlib import crc32

from git_handoff import files
from git_handoff.errors import HandoffError
from git_handoff.project import Project
from git_handoff.text import counted

REQUEST_OPENING = "Routine handoff check:"

_KEPT_SECONDS = 30 * 24 * 3600


class Conversation:
    def __init__(self, project: Project, identifier: str) -> None:
        self.project = project
        self.folder = os.path.join(project.repo.state_dir, "conversations", _checksum(identifier))
        with suppress(OSError):
            os.makedirs(self.folder, exist_ok=True)

    def remember(self, *what: str) -> bool:
        """True only the first time, or where .git is read-only."""
        try:
            open(self._place(*what), "xb").close()
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def _knows(self, *what: str) -> bool:
        return os.path.exists(self._place(*what))

    def forget(self, *what: str) -> bool:
        """True when there was something to forget."""
        try:
            os.unlink(self._place(*what))
        except OSError:
            return False
        return True

    def tidy(self, *, start_anew: bool) -> None:
        """Drop what is known of conversations that ended long ago, and with `start_anew` of this one."""
        with suppress(OSError):
            for folder in os.scandir(os.path.dirname(self.folder)):
                is_this = folder.path == self.folder
                is_old = not is_this and time.time() - folder.stat().st_mtime > _KEPT_SECONDS
                if is_old or (is_this and start_anew):
                    for name in os.listdir(folder):
                        os.unlink(os.path.join(folder, name))
                if is_old:
                    os.rmdir(folder)

    def begin_turn(self) -> None:
        """The time of a file is kept, because the files that the agent changes go by the same clock."""
        self.forget("turn")
        self.remember("turn")

    def watch_work(self) -> None:
        """From now on, count what changes in this checkout, unless that is being counted already."""
        if not self._knows("mark") and os.access(self.folder, os.W_OK):
            self._mark_work()
            self.remember("turn")

    def handoff_request(self) -> str:
        """What to ask at the end of a turn; usually nothing."""
        from git_handoff.gate.status import work_since

        try:
            mark = json.loads(files.read_bytes(self._place("mark")))
            turn_began = os.stat(self._place("turn")).st_ctime_ns
        except (OSError, ValueError):
            self.forget("mark")
            self.watch_work()
            return ""
        work = work_since(self.project, mark)
        # The user may edit between turns. Only a file that changed during one is the agent's work.
        changed_now = [path for path in work if self._changed_at(path) >= turn_began]
        for path in changed_now:
            self.remember("changed", path)
        own = [lines for path, lines in work.items() if self._knows("changed", path)]
        settings = self.project.settings
        limit = settings.allowance
        if self._knows("asked"):
            limit = max(limit, settings.note_after)
        if not changed_now or sum(own) <= limit or not self.forget("turn"):
            return ""
        self.remember("asked")
        self._mark_work()
        return (
            f"{REQUEST_OPENING} this conversation has {counted(sum(own), 'changed line')} in "
            f"{counted(len(own), 'file')} with no handoff yet. Save a short note with the store_handoff "
            'tool or `handoff write --summary "..." --next "..."`, and any dead end or decision with it. '
            "It needs no commit. Then end with your answer to the user, in full, because only your last "
            "message may be shown."
        )

    def _mark_work(self) -> None:
        from git_handoff.gate.status import mark_work

        with suppress(OSError, HandoffError):
            files.replace(self._place("mark"), json.dumps(mark_work(self.project)).encode(), durable=False)

    def _changed_at(self, path: str) -> int:
        """For a file that is gone, when its folder changed."""
        location = os.path.join(self.project.repo.root, path)
        while not os.path.lexists(location):
            location = os.path.dirname(location)
        status = os.lstat(location)
        # A move keeps the first of these, and on Windows the second is the time of creation.
        return max(status.st_mtime_ns, status.st_ctime_ns)

    def _place(self, kind: str, *details: str) -> str:
        return os.path.join(self.folder, "-".join([kind, *map(_checksum, details)]))


def _checksum(text: str) -> str:
    return f"{crc32(text.encode('utf-8', 'replace')):08x}"
