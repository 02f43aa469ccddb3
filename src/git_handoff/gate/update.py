"""Whether a change to a handoff puts real content in it. Only such an update is a note to the gate."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from git_handoff.gate.documents import handoff_documents, latest_documents
from git_handoff.gate.work import reverted_changes
from git_handoff.git.history import Commit
from git_handoff.notes.model import COMMENT, META, OTHER, Handoff, Item
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import tokens, word_count, wording, words
from git_handoff.places import HANDOFF
from git_handoff.project import Project
from git_handoff.rules.document import Document

MIN_WORDS = 3


class Update(NamedTuple):
    document: Document
    handoff: Handoff  # the file, or the entry of a log, that gained the content
    items: list[Item]  # what is new in it

    def as_in(self, masked: str) -> tuple[Handoff, list[Item]]:
        """The handoff and its new items, read from a masked copy of the file with the same lines."""
        if masked == self.document.text:
            return self.handoff, self.items
        handoffs = Document(self.document.path, HANDOFF, masked).handoffs
        handoff = min(handoffs, key=lambda other: abs(other.line - self.handoff.line))
        starts = {item.line for item in self.items}
        return handoff, [item for item in handoff.items if item.line in starts]


def update_in(project: Project, commit: Commit) -> Update | None:
    """The newest update that a commit carries."""
    return next(updates_among(project, list(handoff_documents(project, commit.changes)), commit), None)


def counts_as_update(project: Project, path: str, text: str, old_text: str) -> bool:
    """Whether this text would count if it were committed now."""
    return update_among(project, [Document(path, HANDOFF, text, old_text)], project.repo.head) is not None


def update_among(project: Project, documents: Sequence[Document], parent: str) -> Update | None:
    """The newest update that these handoffs would be in a commit on this parent."""
    commit = Commit(parents=[parent] if parent else [])
    return next(updates_among(project, documents, commit), None)


def updates_among(project: Project, documents: Sequence[Document], commit: Commit) -> Iterator[Update]:
    """The updates that these handoffs make as part of a commit, newest first."""
    edited = [document for document in documents if document.text]
    if not edited:
        return
    # Every old version counts as known, so that moving text between files is no update.
    texts = [document.old_text for document in documents]
    for latest in latest_documents(project, commit.first_parent, 1):
        texts.append(latest.text)
        edited = [document for document in edited if document.text != latest.old_text]  # merely put back
    reverted = reverted_changes(project, commit)
    if not reverted and commit.subject.startswith('Revert "') and "This reverts commit" in commit.message:
        return  # this clone cannot tell what it brings back
    texts += [document.old_text for document in handoff_documents(project, reverted)]
    known = _known(tuple(dict.fromkeys(filter(None, texts))))
    for document in sorted(edited, key=_recency, reverse=True):
        updates = [Update(document, handoff, items) for handoff, items in _gains(document, known)]
        if updates:
            yield max(
                updates, key=lambda update: (update.handoff.line in document.added, update.handoff.date)
            )


def why_no_update(document: Document) -> str:
    """For an edit that did not count: what it lacked."""
    added = [item for handoff in document.handoffs for item in handoff.items if document.adds(item)]
    if added and all(item.part == "working_tree" for item in added):
        return "only its Working Tree section changed"
    if any(_is_content(item) and _lines(item) for item in added):
        return f"it has no new line of {MIN_WORDS} words or more, apart from dates, case and punctuation"
    return "it changes only dates, headings, placeholders, spacing or the order of lines"


class _Known:
    """What earlier handoffs already say."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.documents = [Document("", HANDOFF, text) for text in texts]
        self._lines = [line for text in texts for line in _uncommented(text).split("\n") if line]
        self._letters = ["".join(tokens(line)) for line in self._lines]
        self._all_letters = "".join(self._letters)
        self._wording = cache(wording)

    def has(self, line: str) -> bool:
        """Whether a line is old words, perhaps wrapped elsewhere."""
        found = words(line)
        # Taking the dates out of a whole long log is slow, so look only around the line's rarest word.
        rarest = min(filter(str.isalnum, found), key=self._all_letters.count, default="")
        for place, letters in enumerate(self._letters):
            if rarest in letters:
                near = self._lines[max(place - len(found), 0) : place + len(found) + 1]
                if "".join(found) in "".join(map(self._wording, near)):
                    return True
        return False


_known = lru_cache(maxsize=2)(_Known)  # `status` meets the same note on two walks


def _gains(document: Document, known: _Known) -> list[tuple[Handoff, list[Item]]]:
    def says_more(item: Item) -> bool:
        return document.adds(item) and any(
            _is_long_enough(line) and not known.has(line) for line in _lines(item)
        )

    gains = [(handoff, list(filter(says_more, _content(handoff)))) for handoff in document.handoffs]
    if not any(items for _, items in gains):
        gains = list(_changed_in_place(document, known))
    return [(handoff, items) for handoff, items in gains if items]


def _is_long_enough(line: str) -> bool:
    """With a version number one word will do, as in "Released 1.5.0"."""
    has_version = re.search(r"\d\.\d", line) and re.search(r"\d", wording(line))
    return word_count(line) >= (1 if has_version else MIN_WORDS)


def _changed_in_place(document: Document, known: _Known) -> Iterator[tuple[Handoff, list[Item]]]:
    """Items that say more with no new word: ticked, moved to another section, or rid of a "not"."""
    handoffs = [handoff for earlier in known.documents for handoff in earlier.handoffs]
    headings = {wording(section.heading) for handoff in handoffs for section in handoff.sections}
    before: dict[str, list[Item]] = {}
    for handoff in handoffs:
        for item in _content(handoff):
            before.setdefault(wording(item.text), []).append(item)
    before.pop("", None)
    sentences = {wording(sentence) for olds in before.values() for sentence in _sentences(olds[0])}

    def is_cut_short(item: Item) -> bool:
        new = {wording(sentence) for sentence in _sentences(item) if word_count(sentence) >= MIN_WORDS}
        return any(part in sentence for part in new - sentences for sentence in sentences)

    def is_elsewhere(item: Item, old: Item) -> bool:
        if OTHER not in (item.part, old.part):
            return item.part != old.part
        # Under a heading that is new, the item may only have had its heading reworded.
        return wording(item.heading) != wording(old.heading) and wording(item.heading) in headings

    def has_progressed(item: Item) -> bool:
        olds = before.get(wording(item.text))
        if says_nothing(item.text):
            return False
        if not olds:
            return document.adds(item) and is_cut_short(item)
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


def _sentences(item: Item) -> list[str]:
    return re.split(r"[.;:!?]\s+(?=\D)|\n\s*[-*+] ", _uncommented(item.text))


def _uncommented(text: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", " ", text) if "-->" in text else text


def _recency(document: Document) -> tuple[str, str]:
    return max((handoff.date for handoff in document.handoffs), default=""), document.path
