"""Searching handoffs, facts and topic memories: by keywords, by meaning, or by both."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

from git_handoff.errors import HandoffError
from git_handoff.index.cache import query
from git_handoff.index.database import Filter, Index, open_index
from git_handoff.index.embedding import DIMENSIONS, NoModelError, embed
from git_handoff.index.entries import FACTS, HANDOFF, TOPIC, Entry, Problem
from git_handoff.index.store import Note
from git_handoff.notes import model
from git_handoff.notes.facts import split_tags
from git_handoff.notes.words import COMMON_WORDS, identity, tokens
from git_handoff.project import Project
from git_handoff.text import printable, shorten

SOURCES = {HANDOFF: "handoff", FACTS: "fact", TOPIC: "topic"}  # what users call each kind of note
KINDS = (*SOURCES.values(), *dict.fromkeys(model.KINDS.values()))
MODES = ("auto", "keywords", "vectors")

_KEYWORD_WEIGHT = 0.3  # what the best keyword match adds to a cosine
_LEAST_COSINE = 0.25  # below this, the model sees no relation
_SPARE_CANDIDATES = 100  # for fusion to reorder, and for items that several notes repeat
_MOST_TERMS = 64
_BATCH = 64
_EXCERPT = 240
_END_OF_LATIN = "\u024f"
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

Scores = dict[int, float]  # by the entry's number, best first


class Results(NamedTuple):
    hits: list[dict[str, Any]]  # as `search --format json` gives them
    mode: str  # what really ran: "keywords", "vectors" or "both"
    notice: str  # why meaning was left out, if it was
    problems: list[Problem]


def search(
    project: Project,
    text: str,
    *,
    kinds: Sequence[str] = (),
    tags: Sequence[str] = (),
    limit: int = 10,
    mode: str = "auto",
) -> Results:
    """The best hits, each item once. An empty text lists what the filters allow. Nothing is downloaded."""
    text = printable(" ".join(text.split()))
    if not set(kinds) <= set(KINDS):
        raise HandoffError("unknown kind", f"use one of: {', '.join(KINDS)}")
    if not (text or kinds or tags):
        raise HandoffError("nothing to search for", "give some words, a kind or a tag")
    if limit < 1:
        raise HandoffError("the limit must be 1 or more")
    wanted = Filter(
        kinds=[kind for kind, source in SOURCES.items() if source in kinds],
        parts=[part for part, kind in model.KINDS.items() if kind in kinds],
        tags=[_tag_list([printable(tag)]) for tag in tags],
    )
    with open_index(project) as index:
        if not text or (" " not in text and index.find(text.strip("[]").lower())):
            mode = "keywords"  # an id has no meaning
        return _search(index, text, wanted, min(limit, 10**9), mode)


def results_json(results: Results) -> dict[str, Any]:
    skipped = [problem._asdict() for problem in results.problems]
    return {"mode": results.mode, "notice": results.notice, "hits": results.hits, "skipped": skipped}


def hit_lines(hit: dict[str, Any], text: str) -> list[str]:
    place = f"{hit['commit'][:10]}:{hit['path']}" if hit["commit"] else hit["path"]
    kind = f"{hit['kind']}, closed" if hit["closed"] else hit["kind"]
    tags = [f"#{tag}" for tag in hit["tags"] if f"#{tag}" not in hit["text"]]
    details = filter(None, [f"{place}:{hit['line']}", hit["date"][:10], hit["branch"], *tags])
    return [f"[{hit['id']}] {kind}: {_excerpt(hit['text'], text)}", f"    {'  '.join(details)}"]


@query
def _search(index: Index, text: str, wanted: Filter, limit: int, mode: str) -> Results:
    _add_passages(index)
    notice = ""
    if mode == "vectors":
        scores = _fused({}, _cosines(index, text, wanted))
    else:
        scores = index.keyword_scores(_match_expression(text), text, wanted, limit + _SPARE_CANDIDATES)
        best = next(iter(scores.values()), 1)
        scores = {number: score / best for number, score in scores.items()}
    if mode == "auto":
        try:
            _require_latin(text)
            scores, mode = _fused(scores, _cosines(index, text, wanted)), "both"
        except NoModelError as error:
            reason = f"{error.message} ({error.help})" if error.help else error.message
            mode, notice = "keywords", f"searched by keywords only: {reason}"
    return Results(list(islice(_hits(index, scores), limit)), mode, notice, index.problems())


def _require_latin(text: str) -> None:
    """To an English model, all text in another script looks alike."""
    letters = list(filter(str.isalnum, text))
    latin = [letter for letter in letters if letter <= _END_OF_LATIN]
    if 2 * len(latin) <= len(letters):
        raise NoModelError("the sentence model reads English")


def _fused(keywords: Scores, cosines: Scores) -> Scores:
    """Scores are added, not ranks: an item that shares one stray word must not pass one that fits."""
    scores = {}
    for number, cosine in cosines.items():
        if number in keywords or cosine >= _LEAST_COSINE:
            scores[number] = cosine + _KEYWORD_WEIGHT * keywords.get(number, 0)
    return _best_first(scores)


def _best_first(scores: Scores) -> Scores:
    return dict(sorted(scores.items(), key=lambda pair: -round(pair[1], 5)))


def _hits(index: Index, scores: Scores) -> Iterator[dict[str, Any]]:
    seen = set()
    for number, score in scores.items():
        for entry in index.numbered_entries([number]).values():
            kind, note = model.KINDS[entry.part], index.note(entry.note)
            if not note or (kind, identity(entry.text)) in seen:
                continue
            seen.add((kind, identity(entry.text)))
            yield {
                "id": entry.id,
                "kind": kind,
                "source": SOURCES[entry.kind],
                "text": entry.text,
                "path": entry.path,
                "line": entry.line,
                "date": entry.date,
                "branch": note.branch,
                "tags": _tags_of(entry),
                "closed": entry in index.closed_among([entry]),
                "commit": note.commit if note.earlier else "",
                "score": round(score, 4),
            }


def _add_passages(index: Index) -> None:
    """Put the entries that are new since the last search into the full-text index."""
    if not index.entries_without_passage(limit=1):
        return
    with index.store.writing():
        for key, own in groupby(index.entries_without_passage().items(), lambda pair: pair[1].note):
            note = index.note(key)
            assert note
            for place, (number, entry) in enumerate(own):
                _add_passage(index, note, number, entry, is_first=place == 0)


def _add_passage(index: Index, note: Note, number: int, entry: Entry, *, is_first: bool) -> None:
    # Under a heading of the writer's own, an item often leaves its subject unsaid.
    subject = [note.title] if note.kind == TOPIC else []
    if entry.heading and (subject or entry.part == model.OTHER):
        subject.append(entry.heading)
    context = [entry.id, entry.old_id, *entry.tags, *subject]
    if is_first and note.kind == HANDOFF:
        context += [note.title, note.branch]
    words = (_indexed_words(entry.text), _indexed_words(" ".join(context)))
    index.store.add_passage(number, _tag_list(_tags_of(entry)), ": ".join([*subject, entry.text]), words)


def _tags_of(entry: Entry) -> tuple[str, ...]:
    return entry.tags or split_tags(entry.text)[1]


def _tag_list(tags: Sequence[str]) -> str:
    return f" {' '.join(tag.removeprefix('#').casefold() for tag in tags)} "


def _cosines(index: Index, text: str, wanted: Filter) -> Scores:
    [target] = embed([text])  # first, as this is what fails without the extra
    import numpy
    from tqdm import tqdm  # type: ignore[import-untyped]

    # A batch is padded to its longest text. Each is saved as it is done, so an interruption loses little.
    texts = sorted(index.store.prose_without_vector(), key=len)
    with tqdm(total=len(texts), desc="Indexing by meaning", unit=" items", delay=1) as progress:
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            index.store.add_vectors(list(zip(batch, embed(batch), strict=True)))
            progress.update(len(batch))
    vectors = dict(index.vectors(wanted))
    matrix = numpy.frombuffer(b"".join(vectors.values()), "float32").reshape(-1, DIMENSIONS)
    cosines = (matrix @ numpy.frombuffer(target, "float32")).tolist()
    return _best_first(dict(zip(vectors, cosines, strict=True)))


def _indexed_words(text: str) -> str:
    """A text's tokens, and after them the words inside each camelCase name."""
    inner = [_HUMP.sub(" ", word) for word in text.split() if _HUMP.search(word)]
    return " ".join(tokens(" ".join([text, *inner])))


def _match_expression(text: str) -> str:
    """An FTS5 query that any one term satisfies; empty when the text has no letter or digit."""
    pieces = text.split('"')
    terms = []
    for place, piece in enumerate(pieces):
        is_quoted = place % 2 == 1 and place < len(pieces) - 1
        if is_quoted:
            terms.append(_phrase(tokens(piece)))
        else:
            terms += [term for word in piece.split() for term in _terms(word)]
    terms = list(dict.fromkeys(filter(None, terms))) or [_phrase([token]) for token in tokens(text)]
    return " OR ".join(terms[:_MOST_TERMS])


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


def _excerpt(text: str, wanted: str) -> str:
    """Of a long text, the stretch that holds the longest word of the query."""
    lower = text.lower()
    places = (lower.find(word) for word in sorted(tokens(wanted), key=len, reverse=True))
    first = next((place for place in places if place >= 0), 0)
    if len(text) <= _EXCERPT or first < _EXCERPT // 2:
        return shorten(text, _EXCERPT)
    earliest = first - _EXCERPT // 3
    return "..." + shorten(text[max(earliest, text.find(" ", earliest, first)) :], _EXCERPT)
