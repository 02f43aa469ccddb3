"""What a handoff says now: its summary, its next steps, and which of its items are only history."""

import re
from collections.abc import Sequence
from itertools import pairwise

from git_handoff.notes.headings import (
    BOOKKEEPING,
    exact_part,
    is_opening,
    letters,
    names_update,
    part_of,
    phrases,
)
from git_handoff.notes.markup import is_marked_done, plain, split_label, undecorated
from git_handoff.notes.metadata import date_in, field_of
from git_handoff.notes.model import (
    BULLET,
    CODE,
    COMMENT,
    HEADING,
    LABEL_LEVEL,
    LASTING_PARTS,
    META,
    OTHER,
    PARAGRAPH,
    ROW,
    THREAD_PARTS,
    Handoff,
    Item,
    Section,
)
from git_handoff.notes.placeholders import says_none, says_nothing
from git_handoff.notes.words import word_count

REPLACED = "replaced"  # the part of an open item that a later "Update" in its handoff has overtaken

# Lower is better. Every other part ranks 2, and so goes by its place in the file.
_RANKS = {"summary": 0, "done": 1, "next_steps": 3}
_ORDER = r"(?i)(?:run|re-?run|start|finish|continue|implement|fix|verify|deploy) "
_REPORTING = phrases("current, currently, head, main, master, last, status, shipped, merged, completed")
_UNFINISHED = r"\*\*(?:Not yet|NOT yet|Still to|Still need|TODO|Next\b(?!\.js))|[.;—] Next(?: steps?)?: "
_PAST_WORDS = phrases("""previous, previously, prior, earlier, older, past, historical, history, archive,
    archived, original, superseded, verlauf, historique, historial, histórico, история, 历史, 過去, 이전""")
_HINTS = (
    r"(?i)\b(?:next\b(?!\.js)|immediate|priorit|recommend|actions? (?:needed|required)|resum|continu[ea]\b"
    r"|pick(?:ing)? up|upcoming|retomar|weiter)|继续|建议|再開|이어"
)
_MOST_IMPLIED = 3
_BACKLOG = r"(?i)to ?do|remaining|missing|outstanding|left to|is left|roadmap|optional|long.term"


def summary_line(handoff: Handoff, new: Sequence[Item] = ()) -> str:
    """The summary, else the first thing done, else the first item; "" when nothing would serve.

    Where `new` holds the items that a change added, they come first: an old summary does not describe it.
    """
    for items in (new, [*_said_in_headings(handoff), *handoff.items]):
        for item in sorted((item for item in items if item.part not in BOOKKEEPING), key=_rank):
            line = _line(handoff, item)
            if line:
                return line
    return ""


def next_line(handoff: Handoff, new: Sequence[Item] = ()) -> str:
    """The first open next step, a new one before an old one; "" when there is none."""
    new_lines = {item.line for item in new}
    steps = sorted(next_steps(handoff), key=lambda step: step.line not in new_lines)
    return next(filter(None, (_line(handoff, step) for step in steps)), "")


def next_steps(handoff: Handoff) -> list[Item]:
    """The open steps that a handoff gives, without their details; else its unticked boxes."""
    past = past_lines(handoff)
    items = [item for item in standing_items(handoff) if item.line not in past and not item.checked]
    steps = [item for item in items if item.part == "next_steps" and item.kind != CODE]
    steps = [step for step in steps if not says_nothing(step.text)]
    # "Start here" and "Queued" also hold what is for later, or no step at all.
    named = [step for step in steps if not is_opening(step.heading) and _is_named(step)]
    steps = named or [step for step in steps if _REPORTING.isdisjoint(letters(step.text[:30]).split()[:3])]
    # Prose around a list introduces it or comments on it, unless it has a label such as "Next:".
    lists = {_steps_heading(step) for step in steps if step.kind != PARAGRAPH}
    steps = [
        step
        for step in steps
        if step.kind != PARAGRAPH or _is_labelled_step(step) or _steps_heading(step) not in lists
    ]
    steps = [step for step in steps if step.kind != PARAGRAPH or not introduces(step)] or steps
    steps = steps or [item for item in items if item.checked is False and item.part != "deferred"]
    steps = steps or [item for item in items if item.part == "next_steps" and item.kind == CODE][:1]
    return sorted(_outermost(steps), key=_urgency)


def _urgency(step: Item) -> tuple[bool, bool]:
    """Where a handoff has several lists, "Immediate steps" come first and a "To do" list last."""
    return "immediate" not in step.heading.lower(), re.search(_BACKLOG, step.heading) is not None


def _outermost(items: list[Item]) -> list[Item]:
    depth = min((item.depth for item in items), default=0)
    return [item for item in items if item.depth == depth]


def implied_steps(handoff: Handoff, *, takes_threads: bool) -> list[Item]:
    """What comes nearest to a step where none is named. With `takes_threads`, that may be what is open."""
    past = past_lines(handoff)
    if any(item.line not in past for item in handoff.part("next_steps")):
        return []  # it says "None", or has ticked them all
    orders, hinted, threads = [], [], []
    for item in standing_items(handoff):
        if item.checked or item.line in past or item.kind == CODE or says_nothing(item.text):
            continue
        is_addressed = "next" in item.heading.lower() and re.match(_ORDER, item.text)
        if is_addressed or _has_next_label(item) or re.search(_UNFINISHED, item.text):
            orders.append(item)
        elif says_none(item.text) or (item.kind == PARAGRAPH and introduces(item)):
            continue
        elif item.part == OTHER and any(re.search(_HINTS, above.heading) for above in item.under):
            hinted.append(item)
        elif item.part == "in_progress" and takes_threads:
            threads.append(item)
    return orders or _outermost(hinted or threads)[:_MOST_IMPLIED]


def _steps_heading(step: Item) -> Section:
    return next((above for above in step.under if above.part == "next_steps"), step.under[0])


def _has_next_label(item: Item) -> bool:
    label, rest, _ = split_label(item.text)
    return bool(rest) and label.count(" ") < 3 and part_of(label) == "next_steps"


def _is_named(step: Item) -> bool:
    """Whether some heading above a step names next steps outright."""
    headings = (above.heading for above in step.under)
    return any(part_of(heading) == "next_steps" and not is_opening(heading) for heading in headings)


def _is_labelled_step(step: Item) -> bool:
    return step.under[-1].line == step.line and not introduces(step)


def introduces(item: Item) -> bool:
    """Whether an item ends in a colon, and so leads into what follows."""
    return item.text.rstrip().rstrip("*_").endswith((":", "："))


def standing_items(handoff: Handoff) -> list[Item]:
    """A handoff's items without metadata, and with the parts that they have once the whole is read."""
    items = [item for item in handoff.items if item.kind not in (META, COMMENT)]
    return _with_titled_tasks(_after_updates(items))


def _after_updates(items: list[Item]) -> list[Item]:
    """An "Update" that lists what remains replaces the steps above it, and the blockers if it names them."""
    first = next((item for item in items if item.part == "next_steps"), None)
    update = [item for item in items if first and item.line > first.line and is_update(item)]
    steps = {item.line for item in update if item.part == "next_steps"}
    in_list = False
    for item in update:
        if item.kind == PARAGRAPH and not item.depth:
            last_sentence = re.split(r"\.\s", item.text)[-1]
            in_list = introduces(item) and part_of(last_sentence) == "next_steps"
        elif in_list:
            steps.add(item.line)
    if not steps:
        return items
    replaced = ["next_steps"]
    if any("block" in item.text.lower() for item in update):
        replaced.append("in_progress")
    changed = []
    for item in items:
        if item.line in steps:
            item = item._replace(part="next_steps")
        elif item.line < update[0].line and item.part in replaced:
            item = item._replace(part=REPLACED)
        changed.append(item)
    return changed


def is_update(item: Item) -> bool:
    return any(names_update(above.heading) for above in item.under)


def _with_titled_tasks(items: list[Item]) -> list[Item]:
    """Where a task has a heading and prose of its own, that heading is the task and the rest is detail."""
    titled = {_task_title(item) for item in items if _is_detail(item)}
    titled.discard(None)
    if not titled:
        return items
    found, last = [], None
    for item in items:
        title = _task_title(item)
        if title and title in titled:
            if title != last:
                under = item.under[: item.under.index(title)]
                task = Item(title.heading, title.line, title.line, title.part, under[-1].heading, HEADING)
                found.append(task._replace(under=under, checked=_is_over(title.heading) or None))
            item, last = item._replace(part=OTHER, checked=item.checked or None), title
        found.append(item)
    return found


def _is_over(title: str) -> bool:
    return is_marked_done(title) or bool(re.search(r"(?i)[\[(](done|dropped|completed|resolved)\b", title))


def _task_title(item: Item) -> Section | None:
    for outer, inner in pairwise(item.under):
        holds_tasks = outer.part in (*THREAD_PARTS, "next_steps") and not is_opening(outer.heading)
        if holds_tasks and inner.level < LABEL_LEVEL and part_of(inner.heading) == OTHER:
            return inner
    return None


def _is_detail(item: Item) -> bool:
    """Whether an item describes the task in the heading above it, and is not one of a list of tasks."""
    if len(item.under) < 2:
        return False
    above = item.under[-1]
    is_numbered = re.match(r"\W*([A-Z]+-)?\d+[.:)] ", above.heading) is not None
    has_field = exact_part(split_label(item.text)[0]) != OTHER
    return item.kind == PARAGRAPH or above.level == LABEL_LEVEL or is_numbered or has_field


def heading_date(item: Item) -> str:
    """The day of the nearest dated heading above an item; "" when there is none."""
    dates = filter(None, (date_in(above.heading) for above in reversed(item.under)))
    return next(dates, "")[:10]


def past_lines(handoff: Handoff) -> set[int]:
    """The lines of the items that a file keeps from earlier sittings, under "History" or an older date."""
    days = {
        section.line: (date_in(section.heading) or "")[:10]
        for section in handoff.sections
        if section.part not in (*LASTING_PARTS, "next_steps")
    }
    newest = max(days.values(), default="")
    past = {line for line, day in days.items() if day and day < newest}
    for section in handoff.sections:
        words = letters(section.heading).split()
        if words and (words[0] in _PAST_WORDS or words[-1] in ("history", "superseded")):
            past.add(section.line)
    if past:
        past |= {item.line for item in handoff.items if any(above.line in past for above in item.under)}
    return past


def _said_in_headings(handoff: Handoff) -> list[Item]:
    """The sentence in a heading such as "Status: the parser is built"."""
    found = []
    for section in handoff.sections:
        sentence = section.heading.partition(": ")[2]
        if section.part == exact_part(section.heading) == "summary" and word_count(sentence) >= 4:
            found.append(Item(sentence, section.line, section.line, "summary", section.heading, PARAGRAPH))
    return found


def _rank(item: Item) -> tuple[bool, int]:
    # A check mark, unlike a ticked box, often shows only a state, as in a list of features.
    rank = 1 if item.checked and not is_marked_done(item.text) else _RANKS.get(item.part, 2)
    # A table row, a bare "Status: green" or an "Issue: ..." serves only when nothing else does.
    is_bare = item.heading != "Summary" and item.text.isascii() and item.text.count(" ") < 2
    is_field = item.part == "summary" and item.kind == BULLET and field_of(split_label(item.text)[0]) != ""
    return item.kind == ROW or is_bare or is_field, rank


def _line(handoff: Handoff, item: Item) -> str:
    if item.kind in (CODE, META, COMMENT) or says_nothing(item.text) or item.text.startswith("~~"):
        return ""
    line = _without_leading_date(undecorated(plain(item.text)))
    if not any(map(str.isalpha, line)) or line == "<details>":
        return ""
    if line.endswith((":", "：")):
        line = " ".join([line, "; ".join(_listed_under(handoff, item))]).rstrip(" :：")
    return line


def _listed_under(handoff: Handoff, lead: Item) -> list[str]:
    """The bullets that complete a line ending in a colon."""
    depth = lead.depth + 1 if lead.kind == BULLET else lead.depth
    listed = []
    for item in handoff.items:
        if item.line > lead.line:
            if item.kind != BULLET or item.depth < depth or item.heading != lead.heading:
                break
            if item.depth == depth:
                listed.append(plain(item.text).rstrip(".:"))
    return listed


def leading_date(item: Item) -> str:
    """The date that an item starts with, as in `[2027-01-02] ...` or `Note (2027-01-02): ...`; else ""."""
    opening = item.text[:40]
    date = date_in(opening)
    if date and letters(re.split("[0-9]", opening, maxsplit=1)[0]) in ("", "note", "update"):
        return date
    return ""


def _without_leading_date(line: str) -> str:
    """A line without an opening such as `2027-01-02 (name):` or `Note (2027-01-02):`."""
    for separator in (": ", " - ", " — ", "] "):
        stamp, found, rest = line.partition(separator)
        is_dated = found and len(stamp) <= 60 and date_in(stamp) is not None
        if is_dated and letters(stamp.partition("(")[0]) in ("", "note", "update", "utc", "t", "t z"):
            return rest
    return line
