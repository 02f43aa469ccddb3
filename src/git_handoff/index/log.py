"""Every handoff that this branch has or had."""

from collections import Counter
from typing import NamedTuple

from git_handoff.index.database import Index
from git_handoff.index.entries import HANDOFF
from git_handoff.index.origins import REWRITTEN, Origin, all_origins, identities
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.summary import summary_line
from git_handoff.rules.document import Document
from git_handoff.secrets.scan import redact


class Logged(NamedTuple):
    date: str
    branch: str
    author: str
    commit: str  # empty while it is uncommitted
    summary: str
    path: str
    removed: bool  # only history has it: `git show COMMIT:PATH`


def handoff_log(index: Index) -> list[Logged]:
    """Newest first: by history, then by time."""
    query = "SELECT rank, date, branch, author, commit_id, summary, path, earlier FROM notes WHERE kind = ?"
    ranked = []
    news = _news_of_present_files(index)
    for rank, *row, earlier in index.rows(query, HANDOFF):
        logged = Logged._make((*row, bool(earlier)))
        summary = news.get((logged.commit, logged.path))
        ranked.append((rank, logged._replace(summary=summary) if summary else logged))
    history = f"{index.version} {index.rows('SELECT count(*), max(moment) FROM origins')}"
    ranked += [(rank, Logged(*row)) for rank, row in index.remember("log", history, lambda: _removed(index))]
    return [logged for _, logged in sorted(ranked, reverse=True)]


def _news_of_present_files(index: Index) -> dict[tuple[str, str], str]:
    query = """SELECT origins.* FROM notes JOIN origins USING (commit_id, identity)
        WHERE notes.family = ? AND NOT earlier"""
    origins = map(Origin._make, index.rows(query, REWRITTEN))
    return {
        (own.commit, own.path): logged.summary
        for own in origins
        for logged in _in_version(index, own).values()
    }


def _removed(index: Index) -> list[tuple[str, Logged]]:
    present = index.rows("SELECT identity, family, commit_id FROM notes WHERE kind = ?", HANDOFF)
    origins = {origin.identity: origin for origin in reversed(index.using(all_origins))}
    # An entry of a log that was edited since has a new identity, but kept its commit.
    edited = Counter((family, commit) for identity, family, commit in present if identity not in origins)
    for identity, _, _ in present:
        origins.pop(identity, None)
    read: dict[str, Logged] = {}
    removed = []
    for origin in origins.values():
        edited[origin.family, origin.commit] -= origin.family not in ("", REWRITTEN)
        if origin.family not in ("", REWRITTEN) and edited[origin.family, origin.commit] >= 0:
            continue
        # The newest version of a log holds the older entries too, so few versions are read.
        if origin.identity not in read:
            read |= _in_version(index, origin)
        if found := read.get(origin.identity):
            logged = found._replace(
                date=found.date or origin.date, author=origin.author, commit=origin.commit
            )
            removed.append((f"{origin.moment:019} {found.date:16} {origin.path}", logged))
    return removed


def _in_version(index: Index, origin: Origin) -> dict[str, Logged]:
    """What each handoff in this version of a file says of itself, by identity."""
    repo = index.project.repo
    raw = repo.text_or_nothing(origin.blob)
    # A file that is edited in place keeps its opening for long, so like the trailer, go by what was added.
    before = repo.text_or_nothing(f"{origin.commit}^:{origin.path}") if origin.family == REWRITTEN else ""
    shown = Document(origin.path, HANDOFF, redact(raw, index.baseline), redact(before, index.baseline))
    known_as = identities(origin.path, raw, shown.handoffs if shown.text == raw else read_handoffs(raw))
    found = {}
    for (identity, _), handoff in zip(known_as, shown.handoffs, strict=False):
        summary = summary_line(handoff, list(filter(shown.adds, handoff.items)) if before else ())
        found[identity] = Logged(handoff.date, handoff.branch, "", "", summary, origin.path, removed=True)
    return found
