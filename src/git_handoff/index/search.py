"""Searching handoffs, facts and topic memories."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.index.database import Index, open_index
from git_handoff.index.embedding import NoModelError
from git_handoff.index.entries import LASTING_PARTS, TOPIC, Problem
from git_handoff.index.ranking import (
    ITEM_KINDS,
    KINDS,
    LEAST_COSINE,
    SOURCES,
    Filter,
    Passage,
    Scores,
    cosine_scores,
    fused,
    keyword_scores,
    passage_filter,
    tags_of,
    with_passages,
)
from git_handoff.notes.words import tokens
from git_handoff.project import Project
from git_handoff.text import printable, shorten

_SPARE_CANDIDATES = 100  # for fusion to reorder, and for items that several notes repeat
_END_OF_LATIN = "\u024f"


class Hit(NamedTuple):
    id: str
    kind: str  # a value of kinds.ITEM_KINDS
    source: str  # "handoff", "fact" or "topic"
    text: str
    path: str
    line: int
    date: str
    branch: str
    tags: tuple[str, ...]
    closed: bool  # a thread that has ended, or a decision that was reversed
    commit: str  # set when only history has this version of the file
    score: float


class Results(NamedTuple):
    hits: list[Hit]
    mode: str  # what really ran: "keywords", "vectors" or "both"
    notice: str  # why meaning was left out, if it was
    problems: list[Problem]


def search(
    project: Project,
    query: str,
    *,
    kinds: Sequence[str] = (),
    tags: Sequence[str] = (),
    limit: int = 10,
    mode: str = "auto",
) -> Results:
    """The best hits, each item once. An empty query lists what the filters allow. Nothing is downloaded."""
    query = printable(" ".join(query.split()))
    if not set(kinds) <= set(KINDS):
        raise HandoffError("unknown kind", f"use one of: {', '.join(KINDS)}")
    if not (query or kinds or tags):
        raise HandoffError("nothing to search for", "give some words, a kind or a tag")
    if limit < 1:
        raise HandoffError("the limit must be 1 or more")
    where = passage_filter(kinds, [printable(tag) for tag in tags])
    with open_index(project) as index:
        if not query or index.entries_where("id = ? LIMIT 1", query.strip("[]").lower()):
            mode = "keywords"  # an id has no meaning
        scores, used, notice = with_passages(index, lambda db: _rank(db, query, where, limit, mode))
        return Results(
            list(islice(_hits(index, scores), min(limit, len(scores)))), used, notice, index.problems()
        )


def results_json(results: Results) -> dict[str, Any]:
    return {
        "mode": results.mode,
        "notice": results.notice,
        "hits": [hit._asdict() for hit in results.hits],
        "skipped": [problem._asdict() for problem in results.problems],
    }


def _rank(
    db: sqlite3.Connection, query: str, where: Filter, limit: int, mode: str
) -> tuple[Scores, str, str]:
    if mode == "vectors":
        cosines = cosine_scores(db, query, where)
        return {passage: cosine for passage, cosine in cosines.items() if cosine >= LEAST_COSINE}, mode, ""
    keywords = keyword_scores(db, query, where, limit + _SPARE_CANDIDATES)
    if mode == "keywords":
        return keywords, mode, ""
    letters = [letter for letter in query if letter.isalnum()]
    if 2 * sum(letter <= _END_OF_LATIN for letter in letters) <= len(letters):
        # To an English model, all text in another script looks alike.
        return keywords, "keywords", "searched by keywords only: the sentence model reads English"
    try:
        return fused(keywords, cosine_scores(db, query, where)), "both", ""
    except NoModelError as error:
        return keywords, "keywords", f"searched by keywords only: {error.message} ({error.help})"


def _hits(index: Index, scores: Scores) -> Iterator[Hit]:
    seen = set()
    for passage, score in scores.items():
        if (passage.id, passage.kind) not in seen and (hit := _hit(index, passage, score)):
            seen.add((passage.id, passage.kind))
            yield hit


def _hit(index: Index, passage: Passage, score: float) -> Hit | None:
    """A passage at the newest place that says it."""
    note_kind = next(kind for kind, source in SOURCES.items() if source == passage.source)
    parts = [part for part, kind in ITEM_KINDS.items() if kind == passage.kind]
    condition = "id = ? AND kind = ? AND text = ? AND part IN (?, ?) ORDER BY rank DESC, line LIMIT 1"
    for entry in index.entries_where(condition, passage.id, note_kind, passage.text, parts[0], parts[-1]):
        if note := index.note(entry.note):
            can_close = entry.part in LASTING_PARTS and note_kind != TOPIC
            is_open = index.entries_where(
                "id = ? AND open AND +part IN (?, ?)", entry.id, parts[0], parts[-1]
            )
            place = (note.path, entry.line, note.date, note.branch)
            state = (can_close and not is_open, note.commit if note.earlier else "")
            return Hit(
                entry.id,
                passage.kind,
                passage.source,
                entry.text,
                *place,
                tags_of(entry),
                *state,
                round(score, 4),
            )
    return None


_EXCERPT = 240


def hit_lines(hit: Hit, query: str) -> list[str]:
    place = f"{hit.commit[:10]}:{hit.path}" if hit.commit else hit.path
    kind = f"{hit.kind}, closed" if hit.closed else hit.kind
    tags = [f"#{tag}" for tag in hit.tags if f"#{tag}" not in hit.text]
    details = [f"{place}:{hit.line}", hit.date[:10], hit.branch, *tags]
    return [f"[{hit.id}] {kind}: {_excerpt(hit.text, query)}", f"    {'  '.join(filter(None, details))}"]


def _excerpt(text: str, query: str) -> str:
    """Of a long text, the stretch that holds the longest word of the query."""
    lower = text.lower()
    places = (lower.find(word) for word in sorted(tokens(query), key=len, reverse=True))
    first = next((place for place in places if place >= 0), 0)
    if len(text) <= _EXCERPT or first < _EXCERPT // 2:
        return shorten(text, _EXCERPT)
    earliest = first - _EXCERPT // 3
    return "..." + shorten(text[max(earliest, text.find(" ", earliest, first)) :], _EXCERPT)
