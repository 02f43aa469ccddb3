"""The message file that git hands to a hook: what it says, our trailers in it, and a copy to try again."""

import os
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

from git_handoff.git.message import (
    Message,
    Trailers,
    message_settings,
    parse,
    signed_once,
    with_hint,
    with_trailers,
    without_trailers,
)
from git_handoff.git.repo import Repo
from git_handoff.hooks.deferral import has_editor
from git_handoff.notes.message_lines import FILE_KEY, HANDOFF_KEYS, WAIVER_KEY, next_steps_in

_MARKS = (FILE_KEY, WAIVER_KEY)  # nobody writes these as prose


class MessageFile:
    def __init__(self, repo: Repo, location: str) -> None:
        self.repo = repo
        self.location = location
        self.original = _read(location)
        self.message = parse(
            self.original, edited=has_editor(), configured_comment=lambda: self.settings.get("comment", "#")
        )
        self.bare = without_trailers(self.message, (*HANDOFF_KEYS, WAIVER_KEY), _MARKS)

    @cached_property
    def settings(self) -> dict[str, str]:
        return message_settings(self.repo)

    @property
    def is_for_clean_merge(self) -> bool:
        """`git merge` makes such a commit itself, and runs no pre-commit hook."""
        return os.path.basename(self.location) == "MERGE_MSG"

    @property
    def text(self) -> str:
        """What git will commit: no comments, and nothing from below the scissors line."""
        return "\n".join(line for line in self.message.body if not self.message.is_comment(line))

    def authors_text(self) -> str:
        """The same without a `Next:` line that the author only left standing in the template."""
        steps = next_steps_in(self.text) if self.message.comment else []
        for template in self._templates() if steps else []:
            if steps == next_steps_in(template):
                return "\n".join(line for line in self.text.split("\n") if line not in template.split("\n"))
        return self.text

    def stamp(self, replaced_keys: Collection[str], trailers: Trailers, hints: Sequence[str] = ()) -> None:
        """Replace the trailers with these keys. `hints` become comments for whoever sees the editor."""
        hints = list(hints)
        if self._will_be_committed():
            message = with_trailers(
                signed_once(without_trailers(self.message, replaced_keys, _MARKS)), trailers
            )
        else:
            # Git aborts on an empty message, and no trailer may keep it from doing so.
            message = self.bare
            if trailers:
                hints += ["These trailers will be added to your message:"]
                hints += "\n".join(f"  {key}: {value}" for key, value in trailers).split("\n")
        if hints and message.comment and self.settings.get("cleanup") not in ("verbatim", "whitespace"):
            message = with_hint(message, hints)
        if message.text.rstrip("\n") != self.original.rstrip("\n"):
            _write(self.location, message.text)

    def drop_waiver(self) -> None:
        self.message = without_trailers(self.message, [WAIVER_KEY], _MARKS)

    def remember_as_template(self) -> None:
        """commit-msg cannot see a template that was given with `-t`."""
        _write(self._template_copy, "\n".join(self.bare.content()))

    @cached_property
    def copy_location(self) -> str:
        """The next `git commit` overwrites git's own file, so each refused message gets one to itself."""
        checksum = zlib.crc32(self.text.encode("utf-8", "surrogateescape"))
        return os.path.join(self.repo.state_dir, f"message-{checksum:08x}")

    def save_copy(self, text: str) -> None:
        if self.bare.content():
            _write(self.copy_location, text.strip("\n") + "\n")

    def _will_be_committed(self) -> bool:
        content = self.bare.content()
        templates = self._templates() if self.bare.comment else []
        drafts = [Message(text.split("\n"), [], self.bare.comment).content() for text in templates]
        return bool(content) and content not in drafts

    def _templates(self) -> list[str]:
        texts = []
        for location in (self._template_copy, self.settings.get("template", "")):
            with suppress(OSError):
                texts.append(_read(os.path.expanduser(location)))
        return texts

    @property
    def _template_copy(self) -> str:
        return os.path.join(self.repo.cache_dir, "template")


def _read(location: str) -> str:
    with open(location, encoding="utf-8", errors="surrogateescape", newline="") as file:
        return file.read()


def _write(location: str, text: str) -> None:
    os.makedirs(os.path.dirname(os.path.abspath(location)), exist_ok=True)
    with open(location, "w", encoding="utf-8", errors="surrogateescape", newline="") as file:
        file.write(text)
