"""Rules on how items are written: reasons, causes, and words that tell a later reader nothing."""

from collections.abc import Iterator
from functools import cache, lru_cache

from git_handoff.notes.headings import part_of
from git_handoff.notes.markup import split_label, without_comments
from git_handoff.notes.model import BULLET, PARAGRAPH, THREAD_PARTS, Handoff, Item, grouped
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import tokens, word_count
from git_handoff.rules.document import Context, Document, Problem

MOST_RATIONALE_WORDS = 100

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
_VERDICTS = """did not work, didn t work, didnt work, does not work, doesn t work, not working, failed,
    did not help, didn t help, no luck, no good, gave up, abandoned, dead end, nope"""
_FILLERS = ("it", "that", "this", "but", "and", "either", "out", "well", "at", "all", "was", "a", "too")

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
_VAGUE_PARTS = ("summary", "done", "next_steps", "in_progress")
_BETTER = {
    "next_steps": 'name the first action, as in "Handle the refund event in payments/webhook.py"',
    "in_progress": "say what was tried, where it stalled and what is next, "
    'as in "Refunds: replayed the event, the signature check fails; next compare raw bodies"',
}
_STATES = "waiting, awaiting, blocked, needs, fails, failing, pending, no, not"
_PASSING = """currently working, currently debugging, currently failing, currently investigating,
    currently on, i am working on, i m working on, we are working on, today i, today we, earlier today,
    later today, this session, this morning, this afternoon, tonight, yesterday, until tomorrow,
    by tomorrow, tomorrow i, tomorrow we, right now, at the moment, just pushed, just finished,
    just committed, not yet committed, not committed yet, not pushed yet, commit pending,
    in the middle of debugging"""


def no_reason(document: Document, _: Context) -> Iterator[Problem]:
    for item in _standing_alone(document, "decisions"):
        if not _explains(_without_tags(item.text)) and is_english(document.handoff_of(item), item.text):
            yield Problem(item.line, "this decision gives no reason")


def no_cause(document: Document, _: Context) -> Iterator[Problem]:
    for item in _standing_alone(document, "dead_ends"):
        if _is_bare_attempt(_without_tags(item.text)) and is_english(document.handoff_of(item), item.text):
            yield Problem(item.line, "this dead end gives no cause")


def long_rationale(document: Document, _: Context) -> Iterator[Problem]:
    for item, details in new_items(document, ("decisions", "debated")):
        whole = item.text
        if item.kind == BULLET:
            whole = " ".join([whole, *(detail.text for detail in details)])
        if len(whole) <= 2 * MOST_RATIONALE_WORDS:
            continue
        count = word_count(whole)
        if count > MOST_RATIONALE_WORDS:
            limit = f"more than {MOST_RATIONALE_WORDS} belong behind a link"
            yield Problem(item.line, f"this rationale runs to {count} words; {limit}")


def vague(document: Document, context: Context) -> Iterator[Problem]:
    for item, details in new_items(document, _VAGUE_PARTS):
        if details or len(item.text) > 80 or "`" in item.text:
            continue
        words = set(tokens(item.text))
        fix = _BETTER.get(item.part, "")
        if words & _EMPTY and words <= _EMPTY | _GLUE:
            if not context.is_from_commit(item.text):
                yield Problem(item.line, "this could be said of any work", fix)
        elif _is_only_a_name(item) and is_english(document.handoff_of(item), item.text):
            yield Problem(item.line, "this names unfinished work, but not where it stands", fix)


def ephemeral(document: Document, _: Context) -> Iterator[Problem]:
    name = document.path.rpartition("/")[2].lower()
    if any(word in name for word in ("hando", "session", "current", "status", "progress")):
        return  # a topic that is meant for passing state
    for item, _details in new_items(document):
        unquoted = " ".join(item.text.replace('"', "`").split("`")[::2])
        if item.part not in THREAD_PARTS and has_phrase(unquoted, _PASSING):
            yield Problem(item.line, "this is passing state, and memory is for what stays true next week")


def new_items(document: Document, parts: tuple[str, ...] = ()) -> list[tuple[Item, list[Item]]]:
    """The bullets and paragraphs that a change adds to these parts, or to any, each on one line.

    Each comes with its details: nested items, a "Why: ..." line after it, or the list that it introduces.
    """
    return [(item, details) for item, details in _new_items(document) if not parts or item.part in parts]


@lru_cache(maxsize=1)  # each rule asks in turn
def _new_items(document: Document) -> list[tuple[Item, list[Item]]]:
    found = []
    for handoff in document.changed_handoffs:
        for item, *details in grouped(handoff.items, _belongs_to):
            if item.kind in (BULLET, PARAGRAPH) and document.adds(item):
                text = " ".join(without_comments(item.text).split())
                if not says_nothing(text) and not text.startswith("~~"):
                    found.append((item._replace(text=text), details))
    return found


def _belongs_to(lead: Item, item: Item) -> bool:
    if item.part != lead.part or lead.kind not in (BULLET, PARAGRAPH):
        return False
    explains = item.text.lstrip("*_").lower().startswith(("why", "reason", "rationale", "because", "cause"))
    is_listed = lead.kind == PARAGRAPH and item.kind != PARAGRAPH and lead.text.endswith(":")
    return item.depth > lead.depth or explains or is_listed


def is_english(handoff: Handoff, text: str = "") -> bool:
    """Whether a handoff, or a text in it, is English. A text too short to tell has its handoff's language."""
    score = _english_score(text)
    if not score:
        items = [item for item in handoff.items[:30] if item.kind in (BULLET, PARAGRAPH)]
        score = _english_score("\n".join(item.text[:300] for item in items if item.part != "working_tree"))
    return score > 0


def _english_score(text: str) -> int:
    """Above zero for English, below for another language, and zero when the text does not show."""
    prose = " ".join(text[:2000].split("`")[::2])
    words = tokens(" ".join(word for word in prose.split() if "/" not in word))
    english = [word for word in words if word in _ENGLISH]
    foreign = [word for word in words if word in _OTHERS or not word.isascii()]
    return len(english) - len(foreign)


def has_phrase(text: str, phrases: str) -> bool:
    """Whether the text holds one of the comma-separated phrases, as whole words in any letter case."""
    padded = f" {' '.join(tokens(text))} "
    return any(map(padded.__contains__, _padded(phrases)))


@cache
def _padded(phrases: str) -> list[str]:
    return [f" {phrase.strip()} " for phrase in phrases.split(",")]


def _standing_alone(document: Document, part: str) -> Iterator[Item]:
    """The bullets that stand by themselves. Prose, and a subheading's bullets, explain one another."""
    for item, details in new_items(document, (part,)):
        if details or part_of(item.heading) != part or item.text.endswith("?"):
            continue
        if item.kind == BULLET or len(document.handoff_of(item).part(part)) == 1:
            yield item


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
    has_second_clause = ", " in text and len(text.rpartition(", ")[2].split()) >= 4
    return has_second_clause or has_phrase(text, _EXPLAINING)


def _is_bare_attempt(text: str) -> bool:
    """Whether no outcome is given, or an empty one. Any account of what happened may be the cause."""
    words = tokens(text)
    said = f" {' '.join(words)} "
    for verdict in _padded(_VERDICTS):
        before, found, after = said.partition(verdict)
        if found:
            is_last = all(word in _FILLERS for word in after.split())
            attempt = " ".join(word for word in before.split() if word not in _FILLERS)
            clauses = sum(text.count(mark) for mark in (*_CLAUSE_MARKS, ", "))
            return is_last and clauses <= 1 and len(attempt.split()) <= 8 and not _explains(attempt)
    if _explains(text) or "," in text or has_phrase(text, "but, and, without, no, not"):
        return False
    longest = 7 if said.startswith((" tried ", " attempted ")) else 2
    return len(words) <= longest


def _is_only_a_name(item: Item) -> bool:
    is_in_progress = item.part == "in_progress" and "progress" in item.heading.lower()
    if not is_in_progress or item.kind != BULLET or item.checked is not None:
        return False
    words = item.text.rstrip(".").split()
    return len(words) <= 3 and all(map(str.isalpha, words)) and not has_phrase(item.text, _STATES)
