"""Which dead ends and decisions a prompt is plainly about. Usually none.

The prompt is compared with each item word by word. What counts most is a name that both use, and words from
the item's subject, which is what stands before its reason.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from git_handoff.index.entries import Entry
from git_handoff.index.reminders import items_with_words
from git_handoff.notes.words import COMMON_WORDS, tokens
from git_handoff.project import Project

_ENOUGH = 2.25  # more than two plain words, which usually only name the same place
_NAME_WEIGHT = 3.0  # for a word that both write like a name
_KEY_WEIGHT = 1.75  # where only one does, and for the verb that says what was tried
_REASON_WEIGHT = 0.5
_EVERYDAY_WEIGHT = 0.25
_PHRASE_WEIGHT = 0.4  # for two words that stand together in both
_USUAL_LENGTH = 16  # in words; a longer passage or item shares more of them by chance
_MOST_CHARS = 2000  # from each end of a prompt; the middle of a long one is pasted material
_MOST_COMPARED = 30

_NOT_A_WORD = r"[a-z]_[a-z]|[b-df-hj-np-tv-xz]{5}|^[b-df-hj-np-tv-xz]{4}"
_SENTENCE_END = r"[.!?]\s+|[\n。！？]"
_OUTCOMES = "because since failed fails broke breaks did made gave took had left cost caused crashed crashes"
_REASON = r"(?i)[:;]\s|\s[-—–]\s|, (?:so|as)\b|\b(?:" + "|".join(_OUTCOMES.split()) + r")\b"
_EVERYDAY = """add again all also android anything api app back before after better branch bug build
    change check ci code commit create data default docs error file fix function get git go here http
    instead into ios issue
    json just keep let like look make more move need never new now off old once one only other out over page
    please pr project put readme remove run same see server service set show some start stay still take test
    thing think time too tried try two ui up update url use user version want way work write"""


def items_about(project: Project, prompt: str) -> list[Entry]:
    stems = {stem for passage in _passages(prompt) for stem in _stems(passage)} - set(_stems(_EVERYDAY))
    return best_matches(prompt, items_with_words(project, sorted(stems))) if stems else []


def best_matches(prompt: str, items: Sequence[Entry]) -> list[Entry]:
    """Those that match well enough, the best first."""
    passages = [_stems(passage) for passage in _passages(prompt)]
    weights = {stem: _EVERYDAY_WEIGHT for passage in passages for stem in passage}
    # Splitting thousands of items into words would be slow, so a rough count chooses the few to compare.
    texts = [item.text.casefold() for item in items]
    rough: Counter[int] = Counter()
    for stem in sorted(weights.keys() - _stems(_EVERYDAY)):
        holders = [place for place, text in enumerate(texts) if stem in text]
        # A word that many items hold points to none of them, and nor does one character of a script.
        if len(stem) > 1:
            weights[stem] = 1 / math.log(max(len(holders), 3), 3)
        rough.update(dict.fromkeys(holders, weights[stem]))
    names = _names(prompt[:_MOST_CHARS])
    scores = {
        place: _score(items[place].text, passages, names, weights)
        for place, _ in rough.most_common(_MOST_COMPARED)
    }
    ranked = sorted(scores, key=lambda place: (-scores[place], place))
    return [items[place] for place in ranked if scores[place] >= _ENOUGH]


def _score(text: str, passages: list[list[str]], asked_names: set[str], weights: dict[str, float]) -> float:
    subject = re.split(_REASON, text, maxsplit=1)[0]
    said, in_subject, names = _stems(text), _stems(subject), _names(text)
    first_word = text.partition(" ")[0]
    if first_word.endswith("ing"):
        key_words = names | asked_names | set(said[:1])
    else:
        key_words = names | asked_names
        names |= set(said[:1])  # its capital may be a name's as well as the sentence's
    best = 0.0
    for asked in passages:
        score = _PHRASE_WEIGHT * len(set(pairwise(asked)) & set(pairwise(in_subject)))
        for stem in set(asked) & set(said):
            if stem in names and stem in asked_names:
                score += weights[stem] * _NAME_WEIGHT
            elif stem not in in_subject:
                score += weights[stem] * _REASON_WEIGHT
            elif stem in key_words:
                score += weights[stem] * _KEY_WEIGHT
            else:
                score += weights[stem]
        best = max(best, score / _chance(len(asked)))
    return best / _chance(len(in_subject))


def _chance(length: int) -> float:
    return math.sqrt(max(length / _USUAL_LENGTH, 1))


def _passages(prompt: str) -> list[str]:
    """Each sentence, and each two that follow one another."""
    if len(prompt) > 2 * _MOST_CHARS:
        prompt = f"{prompt[:_MOST_CHARS]}\n{prompt[-_MOST_CHARS:]}"
    sentences = re.split(_SENTENCE_END, prompt)
    return [*sentences, *map(" ".join, pairwise(sentences))]


def _stems(text: str) -> list[str]:
    """Each is the beginning of its word, so that it can be looked for in plain text."""
    telling = (word for word in tokens(text) if word not in COMMON_WORDS)
    return [re.sub(r"(?<=...)(?:ing|ion|ie[sd]|e[sd]?|(?<!s)s|y)$", "", word)[:8] for word in telling]


def _names(text: str) -> set[str]:
    """The stems of what is written like the name of a product or an identifier."""
    names: set[str] = set()
    for sentence in re.split(_SENTENCE_END, text):
        for place, word in enumerate(sentence.split()):
            has_capital = word != word.lower() if place else word[1:] != word[1:].lower()
            is_abbreviation = word.isupper() and len(word) <= 3
            if (has_capital and not is_abbreviation) or re.search(_NOT_A_WORD, word):
                names.update(_stems(word))
    return names
