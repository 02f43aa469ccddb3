"""Rules on how items are written: reasons, causes, and words that tell a later reader nothing."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from git_handoff.findings import Finding
from git_handoff.notes.headings import part_of
from git_handoff.notes.markup import split_label, without_comments
from git_handoff.notes.model import BULLET, PARAGRAPH, Handoff, Item, grouped
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import tokens, word_count
from git_handoff.rules.document import Document, Surroundings

# Only words that tell the two sides apart: "in", "a", "die", "no" and "was" belong to both.
_ENGLISH = frozenset(
    """the and with from that this not but are were has have had been will should does did didn it
    its of to for on at by when after before instead use using used keep kept chose choose switch
    switched tried try added add fixed fix worked work working stuff things some now because over
    into than decided went made moved removed updated wrote store drop dropped failed continue
    changes various misc progress more""".split()  # noqa: SIM905
)
_OTHERS = frozenset(
    """der das und nicht mit für weil ist wir auf ein eine den dem statt wegen von zu im wird nach
    le la les des et pour avec une est pas parce que du au dans sur el los las para con por porque
    una del se en de y em não com uma os da il che di della perché non het een niet omdat voor van
    och att inte det är og ikke er på nie się jest bo oraz ze na ve bir için ile yang dan untuk
    karena""".split()  # noqa: SIM905
)


def leaning(text: str) -> int:
    """Above zero for English, below for another language, and zero when the text does not show."""
    prose = " ".join(text[:2000].split("`")[::2])
    words = tokens(" ".join(word for word in prose.split() if "/" not in word))
    return sum((word in _ENGLISH) - (word in _OTHERS or not word.isascii()) for word in words)


def has_phrase(text: str, phrases: str) -> bool:
    """Whether the text holds one of the comma-separated phrases, as whole words in any letter case."""
    padded = f" {' '.join(tokens(text))} "
    return any(map(padded.__contains__, _padded(phrases)))


@cache
def _padded(phrases: str) -> list[str]:
    return [f" {phrase.strip()} " for phrase in phrases.split(",")]


class Statement(NamedTuple):
    handoff: Handoff
    item: Item
    text: str  # the item's, on one line and without comments
    details: list[Item]  # nested items, a "Why: ..." line after it, or the list that it introduces


def new_statements(document: Document, parts: tuple[str, ...] | None = None) -> Iterator[Statement]:
    """The bullets and paragraphs that a change adds, in the given parts or in all."""
    return (new for new in _statements(document) if parts is None or new.item.part in parts)


@lru_cache(maxsize=1)  # each rule asks in turn
def _statements(document: Document) -> list[Statement]:
    found = []
    for handoff in document.changed_handoffs:
        for item, *details in grouped(handoff.items, _belongs_to):
            if item.kind in (BULLET, PARAGRAPH) and document.adds(item):
                text = " ".join(without_comments(item.text).split())
                if not says_nothing(text) and not text.startswith("~~"):
                    found.append(Statement(handoff, item, text, details))
    return found


def in_english(statement: Statement) -> bool:
    """A statement too short to show its language has that of the handoff around it."""
    return (leaning(statement.text) or leaning(prose_of(statement.handoff))) > 0


def prose_of(handoff: Handoff) -> str:
    """The opening words of a handoff: enough to tell its language."""
    items = (item for item in handoff.items[:30] if item.kind in (BULLET, PARAGRAPH))
    return "\n".join(item.text[:300] for item in items if item.part != "working_tree")


def _belongs_to(lead: Item, item: Item) -> bool:
    if item.part != lead.part or lead.kind not in (BULLET, PARAGRAPH):
        return False
    explains = item.text.lstrip("*_").lower().startswith(("why", "reason", "rationale", "because", "cause"))
    is_listed = lead.kind == PARAGRAPH and item.kind != PARAGRAPH and lead.text.endswith(":")
    return item.depth > lead.depth or explains or is_listed


MOST_RATIONALE_WORDS = 100

_EXPLAINING = """because, until, unless, since, so, as, due, given, why, reason, rationale, otherwise,
    hence, therefore, thanks, per, see, which, it, they, avoid, avoids, avoiding, prevent, prevents,
    keeps, allows, lets, needs, needed, requires, required, means, makes, gives, saves, lacks, breaks,
    already, too, cannot, can t, only way, faster, slower, simpler, cheaper, safer, smaller, easier,
    better, in order, to keep, to stay, to make, to allow, to let, to reduce, to cut, to save, to match,
    to ensure, to support, to get, to stop, to limit, to protect, to simplify, to speed, to improve,
    to enable, to preserve, to share, to survive, to meet, for its, for speed, for simplicity,
    for safety, for performance, for consistency, for compatibility, for security, for portability,
    for clarity, for readability, for reliability"""
_CLAUSE_MARKS = (" -", "—", " – ", "; ", ". ", "->", "→", "=>", ": ")
_VERDICTS = (
    "did not work",
    "didn t work",
    "didnt work",
    "does not work",
    "doesn t work",
    "not working",
    "failed",
)
_MORE_VERDICTS = (
    "did not help",
    "didn t help",
    "no luck",
    "no good",
    "gave up",
    "abandoned",
    "dead end",
    "nope",
)
_FILLERS = ("it", "that", "this", "but", "and", "either", "out", "well", "at", "all", "was", "a", "too")


def no_reason(document: Document, _: Surroundings) -> Iterator[Finding]:
    for statement in _listed(document, "decisions"):
        if not _explains(_without_tags(statement.text)) and in_english(statement):
            fix = 'add the why, as in "Use SQLite, because the tool must run without a server"'
            yield Finding(
                "no-reason", document.path, statement.item.line, "this decision gives no reason", fix
            )


def no_cause(document: Document, _: Surroundings) -> Iterator[Finding]:
    for statement in _listed(document, "dead_ends"):
        if _is_bare_attempt(_without_tags(statement.text)) and in_english(statement):
            fix = 'say why it failed, as in "Tried polling: the API allows only 60 calls an hour"'
            yield Finding("no-cause", document.path, statement.item.line, "this dead end gives no cause", fix)


def long_rationale(document: Document, _: Surroundings) -> Iterator[Finding]:
    for _handoff, item, text, details in new_statements(document, ("decisions", "debated")):
        whole = " ".join([text, *(detail.text for detail in details if item.kind == BULLET)])
        if len(whole) > 2 * MOST_RATIONALE_WORDS and (count := word_count(whole)) > MOST_RATIONALE_WORDS:
            message = (
                f"this rationale runs to {count} words; more than {MOST_RATIONALE_WORDS} belong behind a link"
            )
            fix = 'keep one sentence and link the rest, as in "Use SQLite: no server to run (docs/adr/7.md)"'
            yield Finding("long-rationale", document.path, item.line, message, fix)


def _listed(document: Document, part: str) -> Iterator[Statement]:
    """The bullets that stand by themselves. Prose, and a subheading's bullets, explain one another."""
    for statement in new_statements(document, (part,)):
        item = statement.item
        if not statement.details and part_of(item.heading) == part and not statement.text.endswith("?"):
            alone = len(statement.handoff.items) < 200 and len(statement.handoff.part(part)) == 1
            if item.kind == BULLET or alone:
                yield statement


def _without_tags(text: str) -> str:
    return " ".join(word for word in text.split() if not (word[0] == "#" and word[1:2].isalpha()))


def _explains(text: str) -> bool:
    """Whether there is anything that may be a reason: a word for one, a second clause, an aside or a link."""
    label, rest, _ = split_label(text)
    if label and len(label.split()) == 1 and len(rest.split()) < 5:
        text = rest  # "Database: Postgres" names a topic and a choice
    if len(text.split()) > 18 or any(mark in text for mark in ("](", "://", ".md", "ADR", "#")):
        return True
    text = text.replace("*", "").replace("vs. ", "vs ")
    aside = text.partition(" (")[2]
    if " " in aside or any(text.partition(mark)[2].strip() for mark in _CLAUSE_MARKS):
        return True
    return (len(text.rpartition(", ")[2].split()) >= 4 and ", " in text) or has_phrase(text, _EXPLAINING)


def _is_bare_attempt(text: str) -> bool:
    """Whether no outcome is given, or an empty one. Any account of what happened may be the cause."""
    words = tokens(text)
    said = f" {' '.join(words)} "
    for verdict in (*_VERDICTS, *_MORE_VERDICTS):
        before, found, after = said.partition(f" {verdict} ")
        if found:
            is_last = all(word in _FILLERS for word in after.split())
            attempt = " ".join(word for word in before.split() if word not in _FILLERS)
            clauses = sum(text.count(mark) for mark in (*_CLAUSE_MARKS, ", "))
            return is_last and clauses <= 1 and len(attempt.split()) <= 8 and not _explains(attempt)
    if _explains(text) or "," in text or has_phrase(text, "but, and, without, no, not"):
        return False
    return len(words) <= (7 if words[:1] in (["tried"], ["attempted"]) else 2)


_EMPTY = frozenset(
    """stuff things thing something misc miscellaneous various changes change fixes updates improvements
    tweaks cleanup bugs bug issues problems progress work working worked code wip continue going rest
    everything refactoring files""".split()  # noqa: SIM905
)
_GLUE = frozenset(
    """i we a an the some few several more other lots lot of on up it this that and with to in bit minor
    small general good did do done made make making fixed fix updated update changed improved improve
    tweaked cleaned clean refactored added keep finish finished still remaining where left off from here
    today project""".split()  # noqa: SIM905
)
_BETTER = {
    "summary": 'say what changed, as in "Reconnect now backs off exponentially"',
    "done": 'say what changed, as in "Capped retries at five in net/client.py"',
    "next_steps": 'name the first action, as in "Handle the refund event in payments/webhook.py"',
    "in_progress": "say what was tried, where it stalled and what is next, "
    'as in "Refunds: replayed the event, the signature check fails; next compare raw bodies"',
}
_PASSING = """currently working, currently debugging, currently failing, currently investigating,
    currently on, i am working on, i m working on, we are working on, today i, today we, earlier today,
    later today, this session, this morning, this afternoon, tonight, yesterday, until tomorrow,
    by tomorrow, tomorrow i, tomorrow we, right now, at the moment, just pushed, just finished,
    just committed, not yet committed, not committed yet, not pushed yet, commit pending,
    in the middle of debugging"""


def vague(document: Document, _: Surroundings) -> Iterator[Finding]:
    for statement in new_statements(document, tuple(_BETTER)):
        item = statement.item
        if statement.details or len(statement.text) > 80 or "`" in statement.text:
            continue
        words = set(tokens(statement.text))
        if words & _EMPTY and words <= _EMPTY | _GLUE:
            yield Finding(
                "vague", document.path, item.line, "this could be said of any work", _BETTER[item.part]
            )
        elif item.part == "in_progress" and _is_only_a_name(statement) and in_english(statement):
            message = "this names unfinished work, but not where it stands"
            yield Finding("vague", document.path, item.line, message, _BETTER[item.part])


def _is_only_a_name(statement: Statement) -> bool:
    item, words = statement.item, statement.text.rstrip(".").split()
    if item.kind != BULLET or item.checked is not None or "progress" not in item.heading.lower():
        return False
    stands = has_phrase(statement.text, "waiting, awaiting, blocked, needs, fails, failing, pending, no, not")
    return len(words) <= 3 and all(map(str.isalpha, words)) and not stands


def ephemeral(document: Document, _: Surroundings) -> Iterator[Finding]:
    name = document.path.rpartition("/")[2].lower()
    if any(word in name for word in ("hando", "session", "current", "status", "progress")):
        return  # a topic that is meant for passing state
    for statement in new_statements(document):
        unquoted = " ".join(statement.text.replace('"', "`").split("`")[::2])
        if statement.item.part not in ("in_progress", "deferred") and has_phrase(unquoted, _PASSING):
            message = "this is passing state, and memory is for what stays true next week"
            fix = 'move it to the handoff: handoff write --in-progress "..."'
            yield Finding("ephemeral", document.path, statement.item.line, message, fix)
