"""When two texts are the same words, when they are merely alike, and the ids that come from them."""

import re
import unicodedata
from zlib import crc32

_MONTHS = """january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
    januar februar märz mai juni juli oktober dezember janvier février mars avril juin juillet août septembre
    octobre novembre décembre enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre
    diciembre janeiro fevereiro março maio junho julho setembro outubro novembro dezembro
    января февраля марта апреля мая июня июля августа сентября октября ноября декабря"""
_DAYS = "monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun"
_CLOCK = "am pm utc gmt cet cest bst est edt cst cdt mst mdt pst pdt ist jst kst"
_DATE_WORDS = frozenset(f"{_MONTHS} {_DAYS} {_CLOCK}".split())
_DATE_SIGNS = "年月日時时分秒년월일"
_HEX = "abcdef0123456789"


class _Letters(dict[int, str]):
    """A table for str.translate that fills itself: compiling Unicode classes costs more than a hook may."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if not character.isalnum() and unicodedata.category(character)[0] != "M":
            character = " "
        elif _has_no_spaces(code):
            character = f" {character} "
        self[code] = character
        return character


_LETTERS = _Letters()


def _has_no_spaces(code: int) -> bool:
    """Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han."""
    return 0xE00 <= code < 0x10A0 or 0x1780 <= code < 0x1800 or 0x3040 <= code < 0xA000 or code >= 0x20000


def tokens(text: str) -> list[str]:
    """Runs of letters and digits in one letter case; in a script without spaces, single characters."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_LETTERS).split()


def words(line: str) -> list[str]:
    """The tokens that are no date, number or id."""
    kept, previous = [], ""
    for token in tokens(line):
        if _is_word(token) and not (token in _DATE_SIGNS and previous.isdigit()):
            kept.append(token)
        previous = token
    return kept


def wording(line: str) -> str:
    """A line's words run together, so that spacing, wrapping, case and punctuation make no difference."""
    return "".join(words(line))


def word_count(line: str) -> int:
    """How many words a reader would count. Two characters of a script without spaces make one."""
    halves = 0
    for chunk in line.split():
        found = words(chunk)
        unspaced = sum(_has_no_spaces(ord(word[0])) for word in found)
        # "S3" and "oauth2" are words to a reader, although changing their digits says nothing new.
        spaced = len(found) > unspaced or any(map(_is_name, tokens(chunk)))
        halves += unspaced + 2 * spaced
    return halves // 2


def _is_word(token: str) -> bool:
    if token in _DATE_WORDS or (len(token) >= 7 and not token.strip(_HEX)):
        return False
    return token.isalpha() or not any(character.isdigit() for character in token)


def _is_name(token: str) -> bool:
    letters = token.rstrip("0123456789")
    return letters != token and letters.isalpha() and letters != "v" and len(token) - len(letters) < 4


ID_LENGTH = 7
# No vowels and a digit in second place, so that an id is never a word; the first letter is never hex.
_FIRST, _DIGITS, _REST = "ghjkmnpqrstvwxz", "23456789", "23456789bcdfghjkmnpqrstvwxz"


def item_id(text: str) -> str:
    """Seven characters that stay the same when spacing, case or punctuation change."""
    number = crc32(" ".join(tokens(text)).encode("utf-8", "replace"))
    characters = []
    for alphabet in (_FIRST, _DIGITS, *[_REST] * (ID_LENGTH - 2)):
        number, index = divmod(number, len(alphabet))
        characters.append(alphabet[index])
    return "".join(characters)


def ids_in(text: str) -> list[str]:
    return re.findall(rf"\b[{_FIRST}][{_DIGITS}][{_REST}]{{5}}\b", text.lower())


COMMON_WORDS = frozenset(
    """a about an and any anyone are as at be been but by can could did do does don for from had has have how
    i if in is it its me my no not of on or our s should so t than that the their then there these they this
    to us was we were what when where which who why will with would you""".split()  # noqa: SIM905
)
# Any decision or dead end may hold these.
_FRAMING = frozenset(
    ("again", "because", "failed", "fails", "since", "still", "too", "tried", "try", "use", "work")
)
_STEM_LETTERS = 5
_LEAST_SHARED = 0.6

Gist = frozenset[str]


def gist(text: str) -> Gist:
    """The stems of the words that carry a sentence's meaning."""
    # A path counts as one word, or any two items about one file would look alike.
    words = tokens(" ".join("".join(tokens(word)) + "0" if "/" in word else word for word in text.split()))
    telling = (word for word in words if word not in COMMON_WORDS and word not in _FRAMING)
    return frozenset(_stem(word) if word.isalpha() else word for word in telling)


def is_alike(one: Gist, other: Gist) -> bool:
    shared = len(one & other)
    return shared >= 2 and shared >= _LEAST_SHARED * (len(one) + len(other) - shared)


def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            return word.removesuffix(ending)[:_STEM_LETTERS]
    return word[:_STEM_LETTERS]
