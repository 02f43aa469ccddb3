"""Text that is not saved yet: in git's editor, or refused. It waits where its owner alone can read it."""

import os
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO
from zlib import crc32

from git_handoff import files
from git_handoff.errors import HandoffError, explain
from git_handoff.findings import Finding, Refused
from git_handoff.git import config
from git_handoff.git.repo import Repo
from git_handoff.git.staging import is_read_only
from git_handoff.notes.model import PARTS
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import identity
from git_handoff.report import mask
from git_handoff.secrets.scan import REDACTED
from git_handoff.text import MAX_FILE_BYTES, UnreadableError, decode

HANDOFF_DRAFT = "handoff"

_TEMPORARY_FOLDER = "handoff-drafts-"
_OUR_HEADINGS = [f"## {heading}" for heading in PARTS.values()]  # each layout words these its own way


def folder(repo: Repo) -> str:
    """One for all worktrees, since removing a worktree deletes its own git directory."""
    return os.path.join(repo.common_dir, "handoff", "drafts")


def _folders(repo: Repo) -> set[str]:
    """Release 0.1.0 kept a worktree's drafts in that worktree's own git directory."""
    return {os.path.realpath(place) for place in (folder(repo), os.path.join(repo.state_dir, "drafts"))}


def label_for(path: str) -> str:
    """What the drafts of one file are named after. Not its name, which nothing has scanned."""
    return f"file-{crc32(os.fsencode(path)):08x}"


def keep(repo: Repo, label: str, text: str, location: str = "") -> str:
    """Store a draft, in the file that it came from or that holds it already, or else in a new one."""
    data = text.encode("utf-8", "surrogateescape")
    if location:
        with suppress(HandoffError, OSError):
            files.replace(os.path.abspath(location), data, 0o600)
            return _short(location)
    same = (old for old in waiting(repo, label) if files.read_bytes(old) == data)
    return _short(next(same, "") or _create(repo, label, data))


def _short(location: str) -> str:
    """A location as messages give it: from the current folder, if it lies below that."""
    return os.path.abspath(location).removeprefix(os.path.join(os.getcwd(), ""))


def _create(repo: Repo, label: str, data: bytes) -> str:
    place = folder(repo)
    if is_read_only(repo):
        from tempfile import mkdtemp

        place = mkdtemp(prefix=_TEMPORARY_FOLDER)
    location = os.path.join(place, f"{label}-{os.urandom(3).hex()}.md")
    files.replace(location, data, 0o600)
    return location


def waiting(repo: Repo, label: str) -> list[str]:
    places = filter(os.path.isdir, _folders(repo))
    return sorted(
        file.path for place in places for file in os.scandir(place) if file.name.startswith(f"{label}-")
    )


def read_given(repo: Repo, source: BinaryIO, label: str, command: str) -> tuple[str, str]:
    """The text of a file or a pipe, and its location if it is a draft. A user's own file is never changed."""
    parent = os.path.dirname(os.path.realpath(source.name))
    is_draft = os.path.basename(parent).startswith(_TEMPORARY_FOLDER) or parent in _folders(repo)
    draft = source.name if is_draft else ""
    data = source.read(MAX_FILE_BYTES + 1)
    # What came through a pipe is nowhere else, so its very bytes are kept, unless we have only their start.
    is_kept = len(data) <= MAX_FILE_BYTES and not os.path.isfile(source.name)
    raw = data.decode("utf-8", "surrogateescape") if is_kept else ""
    with kept_on_failure(repo, label, lambda: raw, command, draft):
        try:
            return decode(data), draft
        except UnreadableError as error:
            raise UnreadableError(f"{source.name}: {error.message}", error.help) from None


def discard(location: str) -> None:
    with suppress(OSError):
        os.unlink(location)


def discard_saved(repo: Repo, label: str, text: str) -> None:
    """Remove each draft of which `text` has every word, apart from the values that were refused."""
    for location in waiting(repo, label):
        with suppress(UnreadableError, FileNotFoundError):
            draft = mask(decode(files.read_bytes(location)))
            saved = [f" {identity(line)} " for line in decode(text.encode("utf-8", "replace")).split("\n")]
            if all(_is_saved(line, saved) for line in draft.split("\n") if line not in _OUR_HEADINGS):
                discard(location)


def _is_saved(line: str, saved: list[str]) -> bool:
    pieces = [identity(piece) for piece in line.split(REDACTED) if not says_nothing(piece)]
    return any(all(f" {piece} " in other for piece in pieces) for other in saved)


def command_for(command: str, draft: str) -> str:
    return f"{command} --from {shlex.quote(_short(draft))}"


def refusal(findings: list[Finding], draft: str, then: str) -> Refused:
    """The errors, the last of which also says how to go on."""
    *errors, last = (finding for finding in findings if finding.severity == "error")
    return Refused([*errors, last._replace(help=f"{last.help.rstrip('.')}; {then}")], draft)


@contextmanager
def kept_on_failure(
    repo: Repo, label: str, text: Callable[[], str], command: str, draft: str
) -> Iterator[None]:
    """Whatever fails inside, the text as it is by then waits in a draft that `command` takes back."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if not text().strip() or (isinstance(error, Refused) and error.draft):
            raise
        try:
            draft = keep(repo, label, text(), draft)
        except (HandoffError, OSError):
            raise error from None  # the disk is full, and the first error says so
        resume = command_for(command, draft)
        if isinstance(error, Refused):
            raise refusal(error.findings, draft, f"or correct the draft: {resume}") from None
        # At a prompt, click turns Ctrl-C into an exception of its own.
        if not isinstance(error, Exception) or isinstance(error.__context__, KeyboardInterrupt | EOFError):
            raise HandoffError("stopped", f"your text waits for: {resume}") from None
        reason = explain(error)
        raise HandoffError(
            reason.message, f"{reason.help or 'put that right'}; your text waits for: {resume}"
        ) from error


def edit(
    repo: Repo, label: str, prefilled: str, command: str, *, needs_change: bool = True
) -> tuple[str, str]:
    """The text that was written in git's editor, with its own line ends, and the draft that holds it."""
    editor = config.editor(repo)
    draft = _create(repo, label, prefilled.encode())
    failed = not config.run_editor(repo, editor, draft)
    resume = command_for(command, draft)
    data = files.read_bytes(draft)
    try:
        text = decode(data)
    except UnreadableError as error:
        raise UnreadableError(f"{_short(draft)}: {error.message}", f"{error.help}, then: {resume}") from None
    is_unchanged = data.decode() == prefilled
    if not text.strip() or (is_unchanged and (needs_change or failed)):
        discard(draft)
        reason = "the editor failed" if failed else "the draft was not changed, so nothing was written"
        raise HandoffError(reason, f"give the text without an editor: {command} --help")
    if failed:
        raise HandoffError("the editor failed, and your text waits in the draft", resume)
    return data.decode(), draft
