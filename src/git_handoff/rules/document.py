"""What a content rule is given, and what it gives back."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from git_handoff.notes.model import Handoff, Item
from git_handoff.settings import Settings


class Document:
    """A handoff or memory file after a change, beside what it held before."""

    def __init__(self, path: str, role: str, text: str, old_text: str = "") -> None:
        self.path = path
        self.role = role  # places.HANDOFF or places.MEMORY
        self.text = text
        self.old_text = old_text  # empty for a new file, and when the whole file is to be judged

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def added(self) -> set[int]:
        """The numbers of the lines that the old text did not have."""
        old = {line.strip() for line in self.old_text.split("\n")}
        return {number for number, line in enumerate(self.lines, 1) if line.strip() not in old}

    @cached_property
    def handoffs(self) -> list[Handoff]:
        return _read(self.text)

    @cached_property
    def old_handoffs(self) -> list[Handoff]:
        return _read(self.old_text)

    @cached_property
    def changed_handoffs(self) -> list[Handoff]:
        return [handoff for handoff in self.handoffs if self.adds(handoff)]

    @property
    def is_log(self) -> bool:
        from git_handoff.notes.reader import is_log

        return is_log(self.handoffs)

    def handoff_of(self, item: Item) -> Handoff:
        after = bisect_right(self.handoffs, item.line, key=lambda handoff: handoff.line)
        return self.handoffs[max(after - 1, 0)]

    def adds(self, span: Item | Handoff) -> bool:
        """Whether the change added a line to this item or log entry."""
        return not self.added.isdisjoint(range(span.line, span.end + 1))


class Context(NamedTuple):
    """All that rules may know of the repository. The functions cost git calls, so ask them last."""

    settings: Settings
    # Whether the tree being judged has this file or folder.
    exists: Callable[[str], bool] = lambda path: True
    # The handoffs changed last before this change, newest first.
    earlier: Callable[[], Sequence[Document]] = list
    # Whether a text is the subject or a `Next:` line of a recent commit, which its author cannot reword.
    is_from_commit: Callable[[str], bool] = lambda text: False


class Problem(NamedTuple):
    line: int
    message: str
    help: str = ""  # in place of the rule's own
    is_excused: bool = False  # only a warning, whatever the rule's level


def _read(text: str) -> list[Handoff]:
    # Imported here, as the hooks of a commit without a handoff never parse one.
    from git_handoff.notes.reader import read_handoffs

    return read_handoffs(text)
