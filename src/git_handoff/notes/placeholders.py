"""Items that say nothing, or nothing that lasts: template text, ways to write "none", and chores."""

import re
from functools import lru_cache

from git_handoff.notes.headings import exact_part, letters, phrases
from git_handoff.notes.markup import split_label, without_comments
from git_handoff.notes.model import OTHER

_LONGEST = 200
_UNFILLED = phrases("""todo, tbd, tba, fixme, xxx, placeholder, fill in, fill this in, fill me in,
    to be filled in, to be written, your text here, yyyy mm dd, yyyy mm dd hh mm""")
_NOTHING = phrases("""none, n a, na, nothing, nil, null, empty, no, not applicable, same, unchanged,
    no change, no changes, no blockers, no updates, see above, same as above, as above, same as before,
    nothing to report, nothing to add, nothing new, keine, nichts, aucun, aucune, rien, ninguno,
    ninguna, nada, nenhum, нет, 无, 暂无, なし, 特になし, 없음""")
_FOR_NOW = phrases("yet, so far, for now, right now, currently, at this time, at the moment, known, today")
_BRACKETS = {"[": "]", "<": ">", "{": "}"}
_HTML_TAGS = phrases("""details, br, hr, div, p, table, tr, td, th, ul, ol, li, pre, center, thead,
    tbody, img, a, picture, blockquote, sub, sup, code""")
# Square brackets also hold tags, states and references, so they need a word that prompts the writer.
_PROMPTS = phrases("""what, why, how, which, describe, description, list, insert, your, brief, fill,
    sentence, sentences, summary, item, task, step, steps, decision, rationale, name, reason, here,
    date, action, todo, tbd, placeholder, yyyy, anything, any, e""")
# What people say that there is none of: "No blocked tasks", "No new product decisions".
_LACKING = phrases("""blockers, blocker, blocked, decisions, decision, threads, items, questions, issues,
    tasks, ends, prs, triggers, work, pending, outstanding, deferred, gotchas, risks, debates, progress""")
_QUALIFIERS = _LACKING | phrases("""new, open, known, major, active, other, further, more, product, current,
    currently, dead, revisit, made, this, session, yet, in, at, the, moment, now, right, so, far, is, are,
    architectural, remaining, identified, time""")
_CHORES = phrases("""push, pushed, commit, committed, merge, merged, review, reviews, reviewed, reviewer,
    reviewers, rereview, pr, prs, mr, pull, ci, approval, approve, approved, land, rebase""")
_AROUND_CHORES = _CHORES | phrases("""a, an, the, this, these, it, them, to, for, on, of, from, in, into,
    and, or, then, once, when, after, if, is, are, be, has, not, yet, re, up, all, any, my, our, wait,
    waiting, waits, await, awaiting, pending, needs, need, get, ask, request, requested, open, create,
    raise, submit, address, respond, watch, check, checks, comments, feedback, remote, origin, upstream,
    main, master, develop, branch, changes, change, work, code, commits, green, passes, pass, ready, squash,
    deploy, github, git, draft, local, second, another, round, final, maintainer, team, user, owner,
    delete""")
_UNCOMMITTED = ("commit dirty ", "commit the dirty ", "commit uncommitted ", "commit the uncommitted ")


@lru_cache(maxsize=256)
def is_placeholder(text: str) -> bool:
    """Whether a whole item is still template text, such as `TODO` or `[What was done]`."""
    text = _bare(text)
    if not text or len(text) > _LONGEST or "`" in text:
        return False
    if text in ("...", "…") or text.lower().startswith(("lorem ipsum", "(filled by ", "(to be filled")):
        return True
    if text[0] in _BRACKETS:
        return _is_all_slots(text)
    if len(text) > 80:
        return False
    if len(text) <= 20 and letters(text) in _UNFILLED and not any(map(str.isdigit, text)):
        return True
    # `**Decision:** [why]` is a template's line, whereas `Release date: TBD` tells the reader something.
    label, rest, bold = split_label(text)
    if letters(label) == "todo":
        return letters(rest) in _UNFILLED
    return (bold or exact_part(label) != OTHER) and rest[:1] in ("[", "{") and _is_all_slots(rest)


@lru_cache(maxsize=256)
def says_nothing(text: str) -> bool:
    """Whether an item is empty, a placeholder, or a way to write "none"."""
    bare = _bare(text)
    if len(bare) <= 40 and not any(map(str.isdigit, bare)):
        words = letters(bare)
        if not words or any(words.removesuffix(f" {end}") in _NOTHING for end in _FOR_NOW):
            return True
    return is_placeholder(text)


def says_none(text: str) -> bool:
    """Whether an item says that its section is empty, perhaps with a reason: "None - all went to plan"."""
    if len(text) > _LONGEST:
        return False
    opening, *rest = re.split(r" [-—–] |[;.:] | \(|[。（]", text, maxsplit=1)
    if not opening.isascii() and letters(opening) in _NOTHING:
        return True
    if not text.lstrip("*_(").startswith(("No", "no")):
        return False
    if any(word in ("but", "except", "though") for word in letters(" ".join(rest)).split()):
        return False
    first, *words = letters(opening).split()
    if first == "no":
        return not _LACKING.isdisjoint(words) and _QUALIFIERS.issuperset(words)
    return first in ("none", "nothing") and _QUALIFIERS.issuperset(words)


def is_chore(text: str) -> bool:
    """Whether an item only waits on a commit, push, review or merge, and so ends with its branch."""
    task = re.split(r" [—–] | \(", text[:_LONGEST], maxsplit=1)[0]
    words = letters(" ".join(word for word in task.split() if not word.startswith(("`origin", "#", "http"))))
    if words.startswith(_UNCOMMITTED):
        return True
    return not _CHORES.isdisjoint(words.split()) and _AROUND_CHORES.issuperset(words.split())


def _bare(text: str) -> str:
    text = without_comments(text).strip()
    inner = text.strip("*_")
    return inner.strip() if text[:1] == text[-1:] and "**" not in inner else text


def _is_tag(inner: str) -> bool:
    """An HTML element, or a component or type such as `<LoginForm>`."""
    is_camel_case = inner.isalnum() and not inner[1:].islower() and not inner.isupper()
    return is_camel_case or inner.endswith("/") or inner.lower() in _HTML_TAGS


def _is_all_slots(text: str) -> bool:
    """Whether a text is only bracketed prompts, with punctuation or a joining word between them."""
    text = text.replace("{{", "{").replace("}}", "}")
    prompted = False
    while text:
        inner, closed, rest = text[1:].partition(_BRACKETS.get(text[0], "\0"))
        words = letters(inner).split()
        is_link = "://" in inner or inner.startswith(("/", "!")) or rest.startswith("[")
        if not closed or is_link or any(mark in inner for mark in '="@['):
            return False
        if text[0] == "[":
            has_prompt = not _PROMPTS.isdisjoint(words[:1] + words[-1:])
            prompted = prompted or has_prompt or inner in ("...", "…")
        elif not words or (text[0] == "<" and _is_tag(inner)) or (text[0] == "{" and ":" in inner):
            return False
        else:
            prompted = True
        text = rest.lstrip(" :;,.-–—*").removeprefix("because ")
    return prompted
