"""Passages, scored by keywords, by vectors, and by both."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from git_handoff.index import schema
from git_handoff.index.database import Index
from git_handoff.index.embedding import DIMENSIONS, embed
from git_handoff.index.entries import HANDOFF, TOPIC, Entry, Note
from git_handoff.notes.facts import split_tags
from git_handoff.notes.model import OTHER
from git_handoff.notes.words import COMMON_WORDS, tokens

SOURCES = {"handoff": "handoff", "facts": "fact", "topic": "topic"}  # by the kind of its note
ITEM_KINDS = {  # by its part
    "summary": "summary",
    "done": "done",
    "in_progress": "thread",
    "deferred": "thread",
    "decisions": "decision",
    "conventions": "convention",
    "debated": "debated",
    "dead_ends": "dead-end",
    "should_know": "know",
    "revisit": "revisit",
    "skills": "skill",
    "next_steps": "next",
    "other": "other",
}
KINDS = (*SOURCES.values(), *dict.fromkeys(ITEM_KINDS.values()))
MODES = ("auto", "keywords", "vectors")


MOST_TERMS = 64

_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def indexed_words(text: str) -> str:
    """A text's tokens, and after them the words inside each camelCase name."""
    inner = [apart for word in text.split() if (apart := _HUMP.sub(" ", word)) != word]
    return " ".join(tokens(" ".join([text, *inner])))


def match_expression(query: str) -> str:
    """An FTS5 query that any one term satisfies; empty when the text has no letter or digit."""
    pieces = query.split('"')
    terms = []
    for place, piece in enumerate(pieces):
        is_quoted = place % 2 and place < len(pieces) - 1
        terms += (
            [_phrase(tokens(piece))] if is_quoted else [t for word in piece.split() for t in _terms(word)]
        )
    terms = list(dict.fromkeys(filter(None, terms))) or [_phrase([token]) for token in tokens(query)]
    return " OR ".join(terms[:MOST_TERMS])


def _terms(word: str) -> list[str]:
    found = tokens(word)
    if len(found) > 1 and word.isascii() and any(mark in word.strip(".") for mark in "/\\._"):
        # A path or a name stands whole: its pieces, such as "src" and "py", are in every note.
        steps = word.replace("\\", "/").split("/")
        return [_phrase(tokens(step)) for step in [word, *(steps[-1:] if "." in steps[-1] else steps)]]
    terms = []
    for is_unspaced, group in groupby(found, lambda token: len(token) == 1 and not token.isascii()):
        run = list(group)
        if is_unspaced and len(run) > 1:
            # Nothing marks where such words end, and most have two characters.
            terms += [_phrase(list(pair)) for pair in pairwise(run)]
        else:
            terms += [term for token in run if token not in COMMON_WORDS for term in _whole_or_start(token)]
    return [_phrase(found), *terms] if len(found) > 1 and terms else terms


def _whole_or_start(token: str) -> list[str]:
    """A whole word satisfies both terms, and so ranks above a longer one that starts with it."""
    may_go_on = token.isalpha() and len(token) >= (4 if token.isascii() else 2)
    return [f'"{token}"', f'"{token}"*'] if may_go_on else [f'"{token}"']


def _phrase(words: list[str]) -> str:
    return f'"{" ".join(words)}"' if words else ""


FORMAT = 1  # raise it when the tables, the terms or the model change

_TABLES = """
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (
    number INTEGER PRIMARY KEY, id TEXT, note TEXT, source TEXT, kind TEXT, tags TEXT, text TEXT, prose TEXT
);
CREATE INDEX IF NOT EXISTS passages_by_note ON passages (note);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    own, context, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
);
CREATE TABLE IF NOT EXISTS vectors (prose TEXT PRIMARY KEY, vector BLOB);
PRAGMA user_version = 1;
COMMIT;
"""

Result = TypeVar("Result")


class Filter(NamedTuple):
    """An SQL condition on passages."""

    condition: str
    values: tuple[str, ...]


def passage_filter(kinds: Sequence[str], tags: Sequence[str]) -> Filter:
    """Any of the sources, any of the other kinds, and all of the tags."""
    sources = [kind for kind in kinds if kind in SOURCES.values()]
    others = [kind for kind in kinds if kind not in sources]
    columns = (("source", sources), ("kind", others))
    conditions = [f"{column} IN {schema.marks(names)}" for column, names in columns if names]
    conditions += ["instr(tags, ?)"] * len(tags)
    return Filter(" AND ".join(conditions) or "1", (*sources, *others, *(_tag_list([tag]) for tag in tags)))


def tags_of(entry: Entry) -> tuple[str, ...]:
    return entry.tags or split_tags(entry.text)[1]


def with_passages(index: Index, action: Callable[[sqlite3.Connection], Result]) -> Result:
    """Run an action on the cache, up to date. A damaged one is rebuilt, and an unusable one is bypassed."""
    file = os.path.join(index.project.repo.cache_dir, f"search-{FORMAT}.sqlite")
    for _ in range(2):
        try:
            return _run(file, index, action)
        except sqlite3.Error as error:
            if not schema.is_locked(error):
                schema.discard(file)
    return _run(":memory:", index, action)


def _run(file: str, index: Index, action: Callable[[sqlite3.Connection], Result]) -> Result:
    with closing(sqlite3.connect(file, timeout=schema.LOCK_WAIT_SECONDS, isolation_level=None)) as db:
        db.execute("PRAGMA synchronous = OFF")
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            db.executescript(_TABLES)
        if schema.state(db).get("version") != index.version:
            db.execute("BEGIN IMMEDIATE")
            _update(db, index)
            db.execute("COMMIT")
        return action(db)


def _update(db: sqlite3.Connection, index: Index) -> None:
    known, wanted = set(db.execute("SELECT key, digest FROM notes")), set(index.digests().items())
    for key, _ in known - wanted:
        db.execute("DELETE FROM words WHERE rowid IN (SELECT number FROM passages WHERE note = ?)", (key,))
        db.execute("DELETE FROM passages WHERE note = ?", (key,))
        db.execute("DELETE FROM notes WHERE key = ?", (key,))
    for key, digest in sorted(wanted - known):
        db.execute("INSERT INTO notes VALUES (?, ?)", (key, digest))
        if note := index.note(key):
            _add(db, note, [entry for entry in index.entries(key) if entry.part in ITEM_KINDS])
    if known - wanted:
        db.execute("DELETE FROM vectors WHERE prose NOT IN (SELECT prose FROM passages)")
    db.execute("REPLACE INTO state VALUES ('version', ?)", (index.version,))


def _add(db: sqlite3.Connection, note: Note, entries: list[Entry]) -> None:
    for entry in entries:
        tags = tags_of(entry)
        # Under a heading of the writer's own, an item often leaves its subject unsaid.
        subject = [note.title] if note.kind == TOPIC else []
        subject += [entry.heading] if entry.heading and (subject or entry.part == OTHER) else []
        about = [note.title, note.branch] if note.kind == HANDOFF and entry is entries[0] else []
        row = (entry.id, note.key, SOURCES[note.kind], ITEM_KINDS[entry.part], _tag_list(tags), entry.text)
        prose = ": ".join([*subject, entry.text])
        number = db.execute(
            "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (*row, prose)
        ).lastrowid
        context = indexed_words(" ".join([entry.id, *entry.tags, *subject, *about]))
        words = (number, indexed_words(entry.text), context)
        db.execute("INSERT INTO words (rowid, own, context) VALUES (?, ?, ?)", words)


def _tag_list(tags: Sequence[str]) -> str:
    return f" {' '.join(tag.removeprefix('#').casefold() for tag in tags)} "


KEYWORD_WEIGHT = 0.3  # what the best keyword match adds to a cosine
LEAST_COSINE = 0.25  # below this, the model sees no relation


class Passage(NamedTuple):
    id: str
    source: str
    kind: str
    text: str


Scores = dict[Passage, float]  # best first
COLUMNS = ", ".join(Passage._fields)


def keyword_scores(db: sqlite3.Connection, query: str, where: Filter, limit: int) -> Scores:
    """BM25, as a share of the best. Among equals the later note comes first."""
    if expression := match_expression(query):
        matches = "(SELECT rowid AS hit, -bm25(words, 1, 0.5) AS score FROM words WHERE words MATCH ?)"
        rows = f"{matches} CROSS JOIN passages ON number = hit WHERE {where.condition}"
    else:
        # Signs and emoji are no words, so they are looked for as they stand.
        rows = f"(SELECT *, 1.0 AS score FROM passages WHERE instr(text, ?)) WHERE {where.condition}"
    ranked = f"SELECT {COLUMNS}, score FROM {rows} ORDER BY score DESC, note DESC, number"
    scores = Scores()
    for *passage, score in db.execute(ranked, (expression or query, *where.values)):
        scores.setdefault(Passage(*passage), score)
        if len(scores) == limit:
            break
    best = next(iter(scores.values()), 1)
    return {passage: score / best for passage, score in scores.items()}


def fused(keywords: Scores, cosines: Scores) -> Scores:
    """Scores are added, not ranks: a passage that shares one stray word must not pass one that fits."""
    candidates = [*keywords, *(passage for passage, cosine in cosines.items() if cosine >= LEAST_COSINE)]
    return best_first(
        (passage, cosines.get(passage, 0) + KEYWORD_WEIGHT * keywords.get(passage, 0))
        for passage in candidates
    )


def best_first(scored: Iterable[tuple[Passage, float]]) -> Scores:
    scores = Scores()
    for passage, score in sorted(scored, key=lambda pair: (-round(pair[1], 5), pair[0])):
        scores.setdefault(passage, score)
    return scores


_BATCH = 64
_QUIET_SECONDS = 1


def cosine_scores(db: sqlite3.Connection, query: str, where: Filter) -> Scores:
    [wanted] = embed([query])  # first, as this is what fails without the extra
    import numpy

    _embed_new_passages(db)
    selection = f"SELECT {COLUMNS}, vector FROM passages JOIN vectors USING (prose) WHERE {where.condition}"
    rows = db.execute(selection, where.values).fetchall()
    matrix = numpy.frombuffer(b"".join(row[-1] for row in rows), "float32").reshape(-1, DIMENSIONS)
    cosines = (matrix @ numpy.frombuffer(wanted, "float32")).tolist()
    return best_first((Passage(*row[:-1]), cosine) for row, cosine in zip(rows, cosines, strict=True))


def _embed_new_passages(db: sqlite3.Connection) -> None:
    """Each batch is saved as it is done, so an interrupted run loses next to nothing."""
    from tqdm import tqdm  # type: ignore[import-untyped]

    missing = db.execute("SELECT prose FROM passages EXCEPT SELECT prose FROM vectors")
    # A batch is padded to its longest text.
    texts = sorted((text for (text,) in missing), key=len)
    with tqdm(total=len(texts), desc="Indexing by meaning", unit=" items", delay=_QUIET_SECONDS) as progress:
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            rows = list(zip(batch, embed(batch), strict=True))
            db.execute("BEGIN IMMEDIATE")
            db.executemany("REPLACE INTO vectors VALUES (?, ?)", rows)
            db.execute("COMMIT")
            progress.update(len(batch))
