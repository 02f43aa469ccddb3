"""Reading a commit message file as git will, and editing its trailers.

`git interpret-trailers` cannot do this job: it turns an empty message into a commit, replaces keys by
prefix, and obeys settings that change the separator or run commands.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from git_handoff.git.repo import Repo

Trailers = Sequence[tuple[str, str]]  # a value goes on over lines that start with a space

_SCISSORS = f" {'-' * 24} >8 {'-' * 24}"
_AUTO_PREFIXES = "#;@!$%^&|:"
_SIGN_OFF = "Signed-off-by: "
_GITS_OWN = (_SIGN_OFF, "(cherry picked from commit ")
_BREAKING = ("BREAKING CHANGE", "BREAKING-CHANGE")


class Message(NamedTuple):
    body: list[str]  # the lines up to the last one that git will keep
    closing: list[str]  # the comments after them, and whatever follows the scissors line
    comment: str  # what a comment line starts with; empty when git will strip none

    @property
    def text(self) -> str:
        text = "\n".join([*self.body, *self.closing])
        return text if text.endswith("\n") or not text else text + "\n"

    def is_comment(self, line: str) -> bool:
        return bool(self.comment) and line.startswith(self.comment)

    def content(self) -> list[str]:
        """The lines by which git decides that a message is empty, or still its template."""
        kept = (line.rstrip() for line in self.body if not self.is_comment(line))
        return [line for line in kept if line and not line.startswith(_SIGN_OFF)]


def message_settings(repo: Repo) -> dict[str, str]:
    """`comment`, `cleanup` and `template`, as far as they are set."""
    names = r"^(core\.comment(char|string)|commit\.(cleanup|template))$"
    settings = {}
    for entry in repo.git("config", "-z", "--get-regexp", names, allow=(1,)).split("\0")[:-1]:
        name, _, value = entry.partition("\n")
        settings["comment" if name.startswith("core.") else name.removeprefix("commit.")] = value
    return settings


def parse(text: str, *, edited: bool, configured_comment: Callable[[], str]) -> Message:
    """`edited` says that git opens an editor; only then does it strip comments."""
    lines = text.split("\n")
    cut = next((index for index, line in enumerate(lines) if line.rstrip().endswith(_SCISSORS)), len(lines))
    if cut < len(lines):
        comment = lines[cut].rstrip().removesuffix(_SCISSORS)
    else:
        comment = configured_comment() if edited else ""
        if comment in ("", "auto"):
            # A user may export GIT_EDITOR=: too, and then only git's closing comments tell.
            comment = _closing_prefix(lines) or ("#" if edited else "")
    while cut and (not lines[cut - 1].strip() or (comment and lines[cut - 1].startswith(comment))):
        cut -= 1
    return Message(lines[:cut], lines[cut:], comment)


def without_trailers(message: Message, keys: Collection[str], marks: Collection[str]) -> Message:
    """Remove these keys from where `with_trailers` puts them, and from any paragraph with a key in `marks`.

    The same words elsewhere, as in the subject "handoff: fix the gate", are somebody's prose.
    """
    unwanted = {key.lower() for key in keys}
    paragraphs = _paragraphs(message)
    breaking = _open_breaking_change(message)
    removed: set[int] = set()
    for number, paragraph in enumerate(paragraphs):
        found = _keys_by_line(message, paragraph)
        is_marked = any(mark.lower() in found.values() for mark in marks)
        is_in_place = number in (len(paragraphs) - 1, breaking - 1) and _is_trailer_block(message, number)
        if is_marked or is_in_place:
            removed.update(index for index, key in found.items() if key in unwanted)
        if number and removed.issuperset(paragraph) and not message.body[paragraph[0] - 1].strip():
            removed.add(paragraph[0] - 1)
    body = [line for index, line in enumerate(message.body) if index not in removed]
    while body and not body[-1].strip():
        body.pop()
    return message._replace(body=body)


def with_trailers(message: Message, trailers: Trailers) -> Message:
    if not trailers:
        return message
    lines = "\n".join(f"{key}: {value}" for key, value in trailers).split("\n")
    paragraphs = _paragraphs(message)
    position = len(message.body)
    if breaking := _open_breaking_change(message):
        position = paragraphs[breaking][0]
        if not _is_trailer_block(message, breaking):
            lines.append("")
    elif _is_trailer_block(message, len(paragraphs) - 1):
        # `commit --amend -s` signs again unless the sign-off is the last line.
        while message.body[position - 1].startswith(_SIGN_OFF):
            position -= 1
    else:
        lines.insert(0, "")
    return message._replace(body=[*message.body[:position], *lines, *message.body[position:]])


def signed_once(message: Message) -> Message:
    """`commit --amend -s` signs again when a trailer, such as `Next:`, stands below the sign-off."""
    *earlier, last = message.body or [""]
    if not last.startswith(_SIGN_OFF):
        return message
    for index in reversed(range(len(earlier))):
        if earlier[index] == last:
            return message._replace(body=[*earlier[:index], *earlier[index + 1 :], last])
        # Anybody else's trailer in between may be what was signed again.
        if not _key(earlier[index]).startswith(("next", "handoff")):
            break
    return message


def with_hint(message: Message, lines: Sequence[str]) -> Message:
    """Add comment lines to git's own, and above the scissors unless git keeps all that stands there."""
    hint = [f"{message.comment} {line}" for line in lines]
    comments = [index for index, line in enumerate(message.closing) if message.is_comment(line)]
    if not comments or hint[0] in message.closing:
        return message
    end = comments[-1] + 1
    for index in comments[1:]:
        # With `-v`, git's own comments end in an empty one just above the scissors.
        if message.closing[index].endswith(_SCISSORS) and message.closing[index - 1] == message.comment:
            end = index
            break
    return message._replace(closing=[*message.closing[:end], *hint, message.comment, *message.closing[end:]])


def _closing_prefix(lines: list[str]) -> str:
    filled = [line.rstrip() for line in lines if line.strip()]
    block = [line for line in filled[-4:] if line[0] == filled[-1][0]]
    if len(block) == 4 and block[0][0] in _AUTO_PREFIXES and block[0][0] in filled:
        return block[0][0]
    return ""


def _paragraphs(message: Message) -> list[list[int]]:
    """The numbers of the lines that git keeps, by paragraph."""
    paragraphs: list[list[int]] = [[]]
    for index, line in enumerate(message.body):
        if not line.strip():
            paragraphs.append([])
        elif not message.is_comment(line):
            paragraphs[-1].append(index)
    return [paragraph for paragraph in paragraphs if paragraph]


def _open_breaking_change(message: Message) -> int:
    """The paragraph with a BREAKING CHANGE footer that would take in any line added below; 0 for none.

    The parser behind commitlint and most changelog tools reads one on until a line cites an issue.
    """
    found = 0
    for number, paragraph in enumerate(_paragraphs(message)):
        for line in (message.body[index] for index in paragraph):
            if line.startswith(_BREAKING):
                found = found or number
            elif found and re.search(r"#\d+(?:[\s,;)\]]|$)", line):
                found = 0
    return found


def _keys_by_line(message: Message, paragraph: list[int]) -> dict[int, str]:
    """The trailer key that each line belongs to, or nothing. An indented line continues the one above."""
    keys = {}
    key = ""
    for index in paragraph:
        if not message.body[index][0].isspace():
            key = _key(message.body[index])
        keys[index] = key
    return keys


def _is_trailer_block(message: Message, number: int) -> bool:
    """Whether git would read this paragraph as trailers if it came last. The subject never is."""
    if number < 1:
        return False
    lines = [message.body[index] for index in _paragraphs(message)[number]]
    starts = [lines[0], *(line for line in lines[1:] if not line[0].isspace())]
    trailers = [line for line in starts if _key(line) or line.startswith(_GITS_OWN)]
    # Beside one of its own lines, git is content with a quarter of them being trailers.
    is_signed = any(line.startswith(_GITS_OWN) for line in starts)
    return trailers == starts or (is_signed and len(trailers) * 4 >= len(starts))


def _key(line: str) -> str:
    key, colon, value = line.partition(":")
    is_token = key.isascii() and key.replace("-", "").isalnum()
    return key.lower() if colon and is_token and not value.startswith("//") else ""
