"""Running the content rules on the handoff and memory files of a change."""

from collections.abc import Iterable
from functools import cache

from git_handoff.findings import Finding, graded
from git_handoff.gate.documents import fetched, latest_documents, load
from git_handoff.gate.leaks import LeakScanner
from git_handoff.git.changes import FileChange
from git_handoff.git.history import LOOKBACK, commits
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.git.state import squash_message
from git_handoff.notes.message_lines import next_steps_in
from git_handoff.notes.words import identity
from git_handoff.places import HANDOFF, MEMORY
from git_handoff.project import Project
from git_handoff.rules.document import Context, Document
from git_handoff.rules.registry import content_findings
from git_handoff.text import UnreadableError, decode, salvage

_EARLIER_HANDOFFS = 3


class Checker:
    """The content rules, set up for one tree: its settings, its baseline and the history before it."""

    def __init__(self, project: Project, snapshot: Snapshot | None, parent: str) -> None:
        """Without a snapshot, the tree is the working copy."""
        self.project = project
        self.scanner = LeakScanner(project, snapshot)
        tip = snapshot.commit if snapshot else parent
        messages = cache(lambda: _subjects_and_steps(project.repo, tip))
        self.context = Context(
            project.settings,
            exists=cache(snapshot.exists if snapshot else project.has_working_path),
            earlier=cache(lambda: latest_documents(project, parent, _EARLIER_HANDOFFS)),
            is_from_commit=lambda text: identity(text) in messages(),
        )

    def contents(self, changes: Iterable[FileChange]) -> list[Finding]:
        """Every rule but `secret` and `private-data`, which `scanner` gives. Other files are passed over."""
        checked = [
            change for change in changes if change.is_file and self.project.places.is_checked(change.path)
        ]
        findings = []
        for change in fetched(self.project, checked):
            try:
                findings += content_findings(load(self.project, change), self.context)
            except UnreadableError as error:
                findings.append(_unreadable(change.path, error))
        return findings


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
            document = Document(path, role, decode(data), old_text)
        except UnreadableError as error:
            # Text that was not scanned is never passed, whatever the settings say of this rule.
            unscanned.append(_unreadable(path, error)._replace(severity="error"))
        else:
            findings += checker.scanner.in_document(document) + content_findings(document, checker.context)
    return [*unscanned, *graded(findings, project.settings.rules)]


def _subjects_and_steps(repo: Repo, tip: str) -> set[str]:
    """The identities of what recent commits say, since `write` starts a note from that."""
    recent = commits(repo, [tip], options=("--no-patch", f"--max-count={LOOKBACK}")) if tip else ()
    said = []
    for message in [squash_message(repo), *(commit.message for commit in recent)]:
        subject, *body = message.split("\n")
        # In the message of a squash, git indents the subjects that it gathers, and a forge lists them.
        gathered = [line[2:] for line in body if line.startswith(("    ", "* "))]
        said += [subject, *gathered, *next_steps_in(message)]
    return set(map(identity, said)) - {""}


def _unreadable(path: str, error: UnreadableError) -> Finding:
    return Finding("unreadable", path, 1, error.message, f"{error.help}, then stage it again")
