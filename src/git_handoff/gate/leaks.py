"""The rules `secret` and `private-data`, on a change, on past commits and on a message's `Next:` line.

They stand apart from the other content rules because they judge every commit that is published, not only the
tip. A finding gives the line and the kind, never the value.
"""

from bisect import bisect
from collections.abc import Collection, Iterable, Iterator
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
from git_handoff.secrets.masking import author_test
from git_handoff.secrets.scan import Leak, scan, scan_private
from git_handoff.text import MAX_FILE_BYTES, UnreadableError, hidden_text, is_binary, salvage, too_large

PRAGMA = "<!-- pragma: allowlist secret -->"
_LARGEST_BINARY = 100_000_000
_DOUBTFUL_IN_A_NAME = (tokens.RANDOM, labels.PASSWORD, labels.KEY)
_HARMLESS = {"secret": "no secret", "private-data": "public"}
_EDIT = 'change its "pick" to "edit", correct the file, git commit -a --amend, git rebase --continue'
_REWORD = 'and change its "pick" to "reword"'


class LeakScanner:
    """The scan, with the baseline and the authors of one tree. Its findings are not graded yet."""

    def __init__(self, project: Project, snapshot: Snapshot | None) -> None:
        """Without a snapshot, the tree is the working copy."""
        repo = project.repo
        self.project = project
        self.snapshot = snapshot
        self.baseline = snapshot.read(BASELINE_FILE) if snapshot else working_bytes(repo, BASELINE_FILE)
        self.is_author = author_test(repo, snapshot.commit if snapshot else repo.head)
        self._read = lru_cache(maxsize=2)(repo.read)  # one commit's old version is the next one's new

    def in_changes(self, changes: Iterable[FileChange]) -> list[Finding]:
        """What these changes add to the files that are scanned. Other files are passed over."""
        scanned = fetched(self.project, self.scanned(changes))
        return [finding for change in scanned for finding in self.in_change(change)]

    def in_commits(self, commits: Iterable[Commit]) -> list[Finding]:
        """What these commits add to files or say in `Next:` lines, even if a later one removes it."""
        with_steps: list[Commit] = []
        paths: set[str] = set()

        def written() -> Iterator[tuple[str, FileChange]]:
            for commit in commits:
                if self.in_message(commit.message):
                    with_steps.append(commit)
                for change in self.scanned(commit.changes):
                    paths.add(change.path)
                    if not self._is_clean_edit(change):
                        yield commit.id, change

        # No list is made first, so that git goes on with the log while we scan.
        pairs, ahead = tee(written())
        changes = fetched(self.project, (change for _, change in ahead))
        leaking = []
        for (commit_id, _), change in zip(pairs, changes, strict=True):
            if self.in_change(change, commit_id):
                leaking.append((commit_id, change))
        if not leaking and not with_steps:
            return []
        allowed = self.allowed_at_tip(paths)
        findings = []
        for commit_id, change in leaking:
            findings += self.in_change(change, commit_id, allowed)
        for commit in with_steps:
            findings += self.in_message(commit.message, commit.id, allowed)
        return findings

    def _is_clean_edit(self, change: FileChange) -> bool:
        """Reads only the sections that changed, or a log would be scanned whole for each of its entries."""
        if not change.old_id or change.old_path != change.path:
            return False
        new, old = self._read(change.new_id), self._read(change.old_id)
        if old is None or new is None:
            return False
        # With no path, since a baseline's line numbers are those of the whole file.
        return not self._refused(salvage(_edited_sections(old, new)))

    def in_message(self, message: str, commit: str = "", allowed: Collection[str] = ()) -> list[Finding]:
        """Secrets, private data and hidden text in the `Next:` lines of a message."""
        steps = [step.text for step in written_next_steps(message)]
        if not steps:
            return []
        where = f" in the Next line of commit {commit[:10]}" if commit else " in the message's Next line"
        leaks = self._refused("\n".join(steps), allowed)
        found = [(rule, _describe(rule, leak)) for rule, leak in leaks]
        found += [("hidden-text", f"hidden text ({kind})") for step in steps for _, kind in hidden_text(step)]
        findings = []
        for rule, what in dict.fromkeys(found):
            advice = _rewrite(rule, commit, _REWORD) if commit else _advice(rule)
            findings.append(Finding(rule, "", 0, what + where, advice))
        return findings

    def in_document(
        self, document: Document, commit: str = "", allowed: Collection[str] = ()
    ) -> list[Finding]:
        """What a file's added lines hold. `allowed` has the values that the tip calls false alarms."""
        where = _in_commit(commit)
        findings = []
        key_line = -1
        for rule, leak in self._refused(document.text, allowed, document.added, document.path):
            if rule != "secret" and document.role not in (HANDOFF, MEMORY):
                continue
            is_same_key = leak.kind == tokens.PRIVATE_KEY and leak.line == key_line + 1
            if leak.kind == tokens.PRIVATE_KEY:
                key_line = leak.line
            if not is_same_key:
                message = _describe(rule, leak) + where
                advice = _advice(rule, commit)
                findings.append(Finding(rule, document.path, leak.line, message, advice, self._notes()))
        return list(dict.fromkeys(findings))

    def _refused(
        self, text: str, allowed: Collection[str] = (), lines: Collection[int] | None = None, path: str = ""
    ) -> list[tuple[str, Leak]]:
        found = self._leaks(text, lines, path)
        return [(rule, leak) for rule, leak in found if not leak.allowed and leak.value not in allowed]

    def _leaks(
        self, text: str, lines: Collection[int] | None = None, path: str = ""
    ) -> list[tuple[str, Leak]]:
        found = [("secret", leak) for leak in scan(text, lines, baseline=self.baseline, path=path)]
        if level_of("private-data", self.project.settings.rules) != "off":
            private = scan_private(text, lines, baseline=self.baseline, is_author=self.is_author)
            found += [("private-data", leak) for leak in private]
        return found

    def scanned(self, changes: Iterable[FileChange]) -> list[FileChange]:
        return [
            change for change in changes if change.is_file and self.project.places.is_scanned(change.path)
        ]

    def in_change(self, change: FileChange, commit: str = "", allowed: Collection[str] = ()) -> list[Finding]:
        try:
            return self._in_name(change, commit) + self.in_document(self._load(change), commit, allowed)
        except UnreadableError as error:
            if not commit and self._is_refused_as_unreadable(change.path):
                return []
            where = _in_commit(commit)
            fix = (
                f"git rebase -i {commit[:10]}~, and take the file out of that commit"
                if commit
                else error.help
            )
            return [Finding("secret", change.path, 1, f"cannot be scanned{where}: {error.message}", fix)]

    def _in_name(self, change: FileChange, commit: str) -> list[Finding]:
        """A vendor's token in the name of a new file. Only these count, as a name takes no pragma."""
        is_new = not change.old_id or change.old_path != change.path
        if not is_new or not tokens.opaque_runs(change.path):
            return []
        findings = []
        for leak in scan(change.path, baseline=self.baseline):
            if not leak.allowed and leak.kind not in _DOUBTFUL_IN_A_NAME:
                message = f"{_describe('secret', leak)} in the file's name{_in_commit(commit)}"
                advice = _rewrite("secret", commit, _EDIT) if commit else "rename the file, with git mv"
                findings.append(Finding("secret", change.path, 1, message, advice))
        return findings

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

    def allowed_at_tip(self, paths: Iterable[str]) -> set[str]:
        """The values that the tip's pragmas allow, so that a false alarm needs no rewritten history."""
        allowed: set[str] = set()
        for path in paths:
            if self.snapshot and (blob := self.snapshot.blob(path)):
                leaks = self._leaks(self.project.repo.text_or_nothing(blob), path=path)
                allowed.update(leak.value for _, leak in leaks if leak.allowed)
        return allowed

    def _notes(self) -> tuple[str, ...]:
        from git_handoff.secrets.engine import read_baseline

        if read_baseline(self.baseline).is_broken:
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


def _describe(rule: str, leak: Leak) -> str:
    return f"possible secret ({leak.kind})" if rule == "secret" else f"possible {leak.kind}"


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
