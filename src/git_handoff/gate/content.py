"""Running the content rules on the handoff and memory files of a change."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache

from git_handoff.findings import Finding, graded
from git_handoff.gate.documents import fetched, latest_documents, load
from git_handoff.git import state
from git_handoff.git.changes import FileChange
from git_handoff.git.history import has_author
from git_handoff.git.snapshot import Snapshot
from git_handoff.places import BASELINE_FILE, HANDOFF, MEMORY
from git_handoff.project import Project, working_bytes
from git_handoff.rules.document import Document, Surroundings
from git_handoff.rules.leaks import secret_findings
from git_handoff.rules.registry import content_findings
from git_handoff.text import UnreadableError, decode, salvage

_EARLIER_HANDOFFS = 3


class Checker:
    """The content rules, set up for one tree: its settings, its baseline and the history before it."""

    def __init__(
        self, project: Project, snapshot: Snapshot | None, parent: str, work: Sequence[str] = ()
    ) -> None:
        """Without a snapshot, the tree is the working copy."""
        repo = project.repo
        tip = snapshot.commit if snapshot else parent
        self.project = project
        self.baseline = snapshot.read(BASELINE_FILE) if snapshot else working_bytes(repo, BASELINE_FILE)

        def is_author(address: str) -> bool:
            return f"<{address}>".lower() in state.author(repo).lower() or has_author(repo, tip, address)

        self.surroundings = Surroundings(
            project.settings,
            exists=cache(snapshot.exists if snapshot else project.has_working_path),
            is_author=cache(is_author),
            earlier=cache(lambda: latest_documents(project, parent, _EARLIER_HANDOFFS)),
            work=work,
        )

    def checked(self, changes: Iterable[FileChange]) -> list[FileChange]:
        return [
            change for change in changes if change.is_file and self.project.places.is_checked(change.path)
        ]

    def content(self, change: FileChange) -> list[Finding]:
        """Every rule but `secret`."""
        try:
            return content_findings(load(self.project, change), self.surroundings)
        except UnreadableError as error:
            return [_unreadable(change.path, error)]

    def contents(self, changes: Iterable[FileChange]) -> list[Finding]:
        return [finding for change in fetched(self.project, changes) for finding in self.content(change)]

    def secrets(self, change: FileChange, allowed: Collection[str] = (), commit: str = "") -> list[Finding]:
        try:
            document = load(self.project, change)
        except UnreadableError as error:
            # `unreadable` can be turned off, and judges only the tip; neither may let a secret through.
            data = self.project.repo.read(change.new_id)
            if data is None:
                return [] if self._unreadable_refuses(commit) else [_unscanned(change.path, error, commit)]
            document = Document(change.path, self.project.places.role(change.path), salvage(data))
        return self._secrets_in(document, allowed, commit)

    def whole(self, document: Document) -> list[Finding]:
        return [*self._secrets_in(document), *content_findings(document, self.surroundings)]

    def _secrets_in(
        self, document: Document, allowed: Collection[str] = (), commit: str = ""
    ) -> list[Finding]:
        cache_dir = self.project.repo.cache_dir
        return secret_findings(
            document,
            self.surroundings,
            baseline=self.baseline,
            cache_dir=cache_dir,
            allowed=allowed,
            commit=commit,
        )

    def _unreadable_refuses(self, commit: str) -> bool:
        settings = self.project.settings
        return not commit and bool(settings.source) and settings.rules.get("unreadable", "error") == "error"


def check_text(project: Project, path: str, text: str, old_text: str = "") -> list[Finding]:
    """All content rules on text that is about to be saved."""
    return check_files(project, [(path, text.encode("utf-8", "surrogateescape"))], old_text)


def check_files(project: Project, files: Iterable[tuple[str, bytes]], old_text: str = "") -> list[Finding]:
    """All content rules on files of the working copy. One that is no memory file is read as a handoff."""
    checker = Checker(project, None, project.repo.head)
    old_text = salvage(old_text.encode("utf-8", "surrogateescape"))
    findings, unscanned = [], []
    for path, data in files:
        role = MEMORY if project.places.role(path) == MEMORY else HANDOFF
        try:
            findings += checker.whole(Document(path, role, decode(data), old_text))
        except UnreadableError as error:
            # Text that was not scanned is never passed, whatever the settings say of this rule.
            unscanned.append(_unreadable(path, error)._replace(severity="error"))
    return [*unscanned, *graded(findings, project.settings.rules)]


def _unreadable(path: str, error: UnreadableError) -> Finding:
    return Finding("unreadable", path, 1, error.message, f"{error.help}, then stage it again")


def _unscanned(path: str, error: UnreadableError, commit: str) -> Finding:
    where = f" in commit {commit[:10]}" if commit else ""
    fix = f"git rebase -i {commit[:10]}^, and take the file out of that commit" if commit else error.help
    return Finding("secret", path, 1, f"cannot be scanned{where}: {error.message}", fix)
