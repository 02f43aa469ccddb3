"""The rules `secret` and `private-data`, on a change, on past commits and on a message's `Next:` line.

They stand apart from the other content rules because they judge every commit that is published, not only the
tip. A finding gives the line and the kind, never the value.
"""

from bisect import bisect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import tee

from git_handoff.findings import RULES, Finding, level_of
from git_handoff.gate.documents import fetched, load
from git_handoff.git.changes import FileChange
from git_handoff.git.history import Commit
from git_handoff.git.snapshot import Snapshot
from git_handoff.notes.message_lines import written_next_steps
from git_handoff.places import BASELINE_FILE, HANDOFF, MEMORY
from git_handoff.project import Project, working_bytes
from git_handoff.rules.document import Document
from git_handoff.secrets import labels, tokens
from git_handoff.secrets.masking import Allowlist
from git_handoff.secrets.scan import Leak
from git_handoff.text import MAX_FILE_BYTES, UnreadableError, hidden_text, is_binary, salvage, too_large

PRAGMA = "<!-- pragma: allowlist secret -->"
_LARGEST_BINARY = 100_000_000
_DOUBTFUL_IN_A_NAME = (tokens.RANDOM, labels.PASSWORD, labels.KEY)
_HARMLESS = {"secret": "no secret", "private-data": "public"}
_EDIT = 'change its "pick" to "edit", correct the file, git commit -a --amend, git rebase --continue'
_REWORD = 'and change its "pick" to "reword"'


class LeakScanner:
    """The scan, with what one tree allows. Its findings are not graded yet."""

    def __init__(self, project: Project, snapshot: Snapshot | None) -> None:
        """Without a snapshot, the tree is the working copy."""
        repo = project.repo
        self.project = project
        self.tree = snapshot or Snapshot(repo, repo.head)
        baseline = snapshot.read(BASELINE_FILE) if snapshot else working_bytes(repo, BASELINE_FILE)
        self.allowlist = Allowlist(repo, self.tree.commit, baseline)
        self._read = lru_cache(maxsize=2)(repo.read)  # one commit's old version is the next one's new

    def in_changes(self, changes: Iterable[FileChange]) -> list[Finding]:
        """What these changes add to the files that are scanned. Other files are passed over."""
        scanned = fetched(self.project, filter(self._is_scanned, changes))
        return [finding for change in scanned for finding in self._in_change(change)]

    def in_commits(self, commits: Iterable[Commit]) -> list[Finding]:
        """What these commits add to files or say in `Next:` lines, even if a later one removes it."""
        leaking_messages: list[Commit] = []
        paths: set[str] = set()

        def written() -> Iterator[tuple[FileChange, str]]:
            for commit in commits:
                if self.in_message(commit.message):
                    leaking_messages.append(commit)
                for change in filter(self._is_scanned, commit.changes):
                    paths.add(change.path)
                    if not self._is_clean_edit(change):
                        yield change, commit.id

        # No list is made first, so that git goes on with the log while we scan.
        pairs, ahead = tee(written())
        changes = fetched(self.project, (change for change, _ in ahead))
        leaking = [pair for pair, _ in zip(pairs, changes, strict=True) if self._in_change(*pair)]
        if not leaking and not leaking_messages:
            return []
        # The tip's pragmas speak for the whole range, so that a false alarm needs no rewritten history.
        for path in paths:
            self.allowlist.learn(self.project.repo.text_or_nothing(self.tree.blob(path)), path)
        findings = []
        for change, commit_id in leaking:
            findings += self._in_change(change, commit_id)
        for commit in leaking_messages:
            findings += self.in_message(commit.message, commit.id)
        return findings

    def in_message(self, message: str, commit: str = "") -> list[Finding]:
        """Secrets, private data and hidden text in the `Next:` lines of a message."""
        steps = [step.text for step in written_next_steps(message)]
        found = [(leak.rule, _describe(leak)) for leak in self.allowlist.leaks("\n".join(steps))]
        found += [("hidden-text", f"hidden text ({kind})") for step in steps for _, kind in hidden_text(step)]
        where = f"the Next line of commit {commit[:10]}" if commit else "the message's Next line"
        findings = []
        for rule, what in dict.fromkeys(found):
            advice = _rewrite(rule, commit, _REWORD) if commit else _advice(rule)
            findings.append(Finding(rule, "", 0, f"{what} in {where}", advice))
        return findings

    def in_document(self, document: Document, commit: str = "") -> list[Finding]:
        """What a file's added lines hold."""
        leaks = self.allowlist.leaks(document.text, document.added, document.path)
        key_lines = {leak.line for leak in leaks if leak.kind == tokens.PRIVATE_KEY}
        findings = []
        for leak in leaks:
            is_rest_of_key = leak.kind == tokens.PRIVATE_KEY and leak.line - 1 in key_lines
            applies = leak.rule == "secret" or document.role in (HANDOFF, MEMORY)
            if applies and not is_rest_of_key:
                message, advice = _describe(leak) + _in_commit(commit), _advice(leak.rule, commit)
                findings.append(Finding(leak.rule, document.path, leak.line, message, advice, self._notes()))
        return list(dict.fromkeys(findings))

    def _is_scanned(self, change: FileChange) -> bool:
        return change.is_file and self.project.places.is_scanned(change.path)

    def _is_clean_edit(self, change: FileChange) -> bool:
        """Reads only the sections that changed, or a log would be scanned whole for each of its entries."""
        if not change.old_id or change.old_path != change.path:
            return False
        new, old = self._read(change.new_id), self._read(change.old_id)
        if old is None or new is None:
            return False
        # With no path, since a baseline's line numbers are those of the whole file.
        return not self.allowlist.leaks(salvage(_edited_sections(old, new)))

    def _in_change(self, change: FileChange, commit: str = "") -> list[Finding]:
        try:
            return self._in_name(change, commit) + self.in_document(self._load(change), commit)
        except UnreadableError as error:
            if not commit and self._is_refused_as_unreadable(change.path):
                return []
            message = f"cannot be scanned{_in_commit(commit)}: {error.message}"
            fix = _rewrite("unreadable", commit, _EDIT) if commit else error.help
            return [Finding("secret", change.path, 1, message, fix)]

    def _in_name(self, change: FileChange, commit: str) -> list[Finding]:
        """A vendor's token in the name of a new file. Only these count, as a name takes no pragma."""
        is_new = not change.old_id or change.old_path != change.path
        if not is_new or not tokens.opaque_runs(change.path):
            return []
        for leak in self.allowlist.leaks(change.path):
            if leak.rule == "secret" and leak.kind not in _DOUBTFUL_IN_A_NAME:
                message = f"{_describe(leak)} in the file's name{_in_commit(commit)}"
                advice = _rewrite("secret", commit, _EDIT) if commit else "rename the file, with git mv"
                return [Finding("secret", change.path, 1, message, advice)]
        return []

    def _load(self, change: FileChange) -> Document:
        """As much of a file as can be read: `unreadable` can be turned off, and judges only the tip."""
        repo, places = self.project.repo, self.project.places
        if places.is_checked(change.path):
            with suppress(UnreadableError):
                return load(self.project, change)
        data = repo.read(change.new_id, _LARGEST_BINARY)
        if data is not None and not places.is_checked(change.path) and is_binary(data):
            data = b""
        if data is None or len(data) > MAX_FILE_BYTES:
            raise too_large()
        before = (change.old_id, *change.other_ids) if places.is_scanned(change.old_path) else ()
        old_text = "\n".join(repo.text_or_nothing(blob) for blob in before)
        return Document(change.path, places.role(change.path), salvage(data), old_text)

    def _is_refused_as_unreadable(self, path: str) -> bool:
        settings = self.project.settings
        is_error = level_of("unreadable", settings.rules) == "error"
        return bool(settings.source) and is_error and self.project.places.is_checked(path)

    def _notes(self) -> tuple[str, ...]:
        from git_handoff.secrets.engine import read_baseline

        if read_baseline(self.allowlist.baseline).is_broken:
            return (f"{BASELINE_FILE} is not a detect-secrets baseline in JSON, so it allows nothing",)
        return ()


def _edited_sections(old: bytes, new: bytes) -> bytes:
    """From the heading above the first difference to the heading below the last."""
    sizes = range(1, min(len(old), len(new)) + 1)
    same_start = bisect(sizes, False, key=lambda size: not new.startswith(old[:size]))
    same_end = bisect(sizes, False, key=lambda size: not new.endswith(old[-size:]))
    first_line = max(new.rfind(b"\n", 0, same_start), 0)
    start = max(new.rfind(b"\n#", 0, first_line), 0)
    end = new.find(b"\n#", max(len(new) - same_end, same_start))
    return new[start:end] if end >= 0 else new[start:]


def _in_commit(commit: str) -> str:
    return f" in commit {commit[:10]}" if commit else ""


def _describe(leak: Leak) -> str:
    return f"possible secret ({leak.kind})" if leak.rule == "secret" else f"possible {leak.kind}"


def _advice(rule: str, commit: str = "") -> str:
    if rule not in _HARMLESS:
        return RULES[rule].help
    false_alarm = f"if it is {_HARMLESS[rule]}, end the line with {PRAGMA}"
    if not commit:
        return f"{RULES[rule].help}; {false_alarm}"
    return f"{_rewrite(rule, commit, _EDIT)}; {false_alarm} and commit that"


def _rewrite(rule: str, commit: str, steps: str) -> str:
    first = "rotate it, then take" if rule == "secret" else "take"
    rebase = f"git rebase -i {commit[:10]}~ (--root for a first commit)"
    return f"{first} it out of history, as a later commit leaves it there: {rebase}, {steps}"
