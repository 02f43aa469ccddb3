"""Whether a change to a handoff puts real content in it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_handoff.gate.documents import handoff_documents, latest_documents
from git_handoff.git.history import Commit
from git_handoff.notes.model import COMMENT, META, OTHER, Handoff, Item
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import word_count, wording, words
from git_handoff.places import HANDOFF
from git_handoff.project import Project
from git_handoff.rules.document import Document

MIN_WORDS = 3


class Update(NamedTuple):
    document: Document
    handoff: Handoff  # the file, or the entry of a log, that gained the content
    items: list[Item]  # what is new in it


def update_in(project: Project, commit: Commit) -> Update | None:
    """The newest update that a commit carries."""
    if commit.is_merge:
        return None
    documents = list(handoff_documents(project, commit.changes))
    return update_among(project, documents, commit.parents[0] if commit.parents else "")


def counts_as_update(project: Project, path: str, text: str, old_text: str) -> bool:
    """Whether this text would count if it were committed now."""
    return update_among(project, [Document(path, HANDOFF, text, old_text)], project.repo.head) is not None


def update_among(project: Project, documents: Sequence[Document], parent: str) -> Update | None:
    edited = [document for document in documents if document.text]
    if not edited:
        return None
    # Every old version counts as known, so that moving text between files is no update.
    earlier = [Document("", HANDOFF, document.old_text) for document in documents if document.old_text]
    texts = {document.text for document in earlier}
    earlier += [latest for latest in latest_documents(project, parent, 1) if latest.text not in texts]
    known = _Known(earlier)
    for document in sorted(edited, key=_recency, reverse=True):
        updates = [Update(document, handoff, items) for handoff, items in _gains(document, known)]
        if updates:
            return max(
                updates, key=lambda update: (update.handoff.line in document.added, update.handoff.date)
            )
    return None


def why_no_update(document: Document) -> str:
    """For an edit that did not count: what it lacked."""
    added = [item for handoff in document.handoffs for item in handoff.items if document.adds(item)]
    if added and all(item.part == "working_tree" for item in added):
        return "only its Working Tree section changed"
    lines = [line for item in added if _is_content(item) for line in _lines(item)]
    if any(word_count(line) >= MIN_WORDS for line in lines):
        return "apart from dates, numbers, case and punctuation, it repeats what a handoff already says"
    if lines:
        return f"no new line has {MIN_WORDS} words or more"
    return "it adds no words: dates, headings, placeholders, spacing and order do not count"


class _Known:
    """What earlier handoffs already say."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        lines = [words(line) for document in documents for line in _uncommented(document.text).split("\n")]
        self._stream = "".join("".join(line) for line in lines)
        self._bags = {frozenset(line) for line in lines}

    def has(self, line: str) -> bool:
        """Whether a line is old words, perhaps wrapped elsewhere or in another order."""
        found = words(line)
        return frozenset(found) in self._bags or "".join(found) in self._stream


def _gains(document: Document, known: _Known) -> list[tuple[Handoff, list[Item]]]:
    def says_more(item: Item) -> bool:
        return document.adds(item) and any(
            word_count(line) >= MIN_WORDS and not known.has(line) for line in _lines(item)
        )

    gains = [(handoff, list(filter(says_more, _content(handoff)))) for handoff in document.handoffs]
    if not any(items for _, items in gains):
        gains = list(_ticked_or_moved(document, known))
    return [(handoff, items) for handoff, items in gains if items]


def _ticked_or_moved(document: Document, known: _Known) -> Iterator[tuple[Handoff, list[Item]]]:
    handoffs = [handoff for earlier in known.documents for handoff in earlier.handoffs]
    headings = {wording(section.heading) for handoff in handoffs for section in handoff.sections}
    before: dict[str, list[Item]] = {}
    for handoff in handoffs:
        for item in _content(handoff):
            before.setdefault(wording(item.text), []).append(item)
    before.pop("", None)

    def is_elsewhere(item: Item, old: Item) -> bool:
        if OTHER not in (item.part, old.part):
            return item.part != old.part
        # Under a heading that is new, the item may only have had its heading reworded.
        return wording(item.heading) != wording(old.heading) and wording(item.heading) in headings

    def has_progressed(item: Item) -> bool:
        olds = before.get(wording(item.text))
        if not olds or says_nothing(item.text):
            return False
        if item.checked and not any(old.checked for old in olds):
            return True
        return all(is_elsewhere(item, old) for old in olds)

    for handoff in document.handoffs:
        yield handoff, list(filter(has_progressed, _content(handoff)))


def _content(handoff: Handoff) -> Iterator[Item]:
    return filter(_is_content, handoff.items)


def _is_content(item: Item) -> bool:
    return item.kind not in (META, COMMENT) and item.part not in ("working_tree", "memory_ids")


def _lines(item: Item) -> list[str]:
    return [] if says_nothing(item.text) else _uncommented(item.text).split("\n")


def _uncommented(text: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", " ", text) if "-->" in text else text


def _recency(document: Document) -> tuple[str, str]:
    return max((handoff.date for handoff in document.handoffs), default=""), document.path
