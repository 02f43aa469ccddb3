"""When two texts say the same, in three degrees.

`identity` decides what is kept and gives ids. `wording` decides whether an edit says anything new.
`is_alike` only groups items for display.
"""

import re
import unicodedata
from functools import lru_cache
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
_NUMERIC_DATE = (
    r"(?<![\d.])(?:\d{4}([-/])\d\d?\1\d\d?|\d{4}\.\d\d\.\d\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|20\d\d-[01]\d|20\d\d[01]\d[0-3]\d)(?!\d)|(?:(?<=\d)T|\b)\d\d?:\d\d[\d:.+-]*Z?|\b\d\d?[AaPp][Mm]\b"
)
_DAY_OR_YEAR = r"\d\d?(?:st|nd|rd|th|er)?|(?:19|20)\d\d"
_DATE_LINKS = ("of", "de")  # "4th of May", "4 de mayo de 2027"
_HEX = "abcdef0123456789"
_OPERATORS = "<>=+#&^%$@"
_QUOTES = "\"'“”‘’«»„"

ID_LENGTH = 7
# No vowels and a digit in second place, so that an id is never a word; the first letter is never hex.
_FIRST, _DIGITS, _REST = "ghjkmnpqrstvwxz", "23456789", "23456789bcdfghjkmnpqrstvwxz"

COMMON_WORDS = frozenset(
    """a about an and any anyone are as at be been but by can could did do does don for from had has have how
    i if in is it its me my no not of on or our s should so t than that the their then there these they this
    to us was we were what when where which who why will with would you""".split()  # noqa: SIM905
)
# Any decision or dead end may hold these.
_FRAMING = {"again", "because", "failed", "fails", "since", "still", "too", "tried", "try", "use", "work"}
_STEM_LETTERS = 5
_LEAST_SHARED = 0.6

Gist = frozenset[str]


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


def identity(text: str) -> str:
    """A text without its spacing, emphasis, capitals and sentence punctuation. Symbols and numbers stay."""
    text = unicodedata.normalize("NFC", text).strip().rstrip(".!?。")
    kept = []
    for number, piece in enumerate(text.split("`")):
        is_code = number % 2 == 1
        for word in piece.split():
            if not (is_code or word.isalnum()):
                word = _without_emphasis(word)
            # `-d` and `-D` are different options.
            kept.append(word if word.startswith("-") else word.casefold())
    return " ".join(filter(None, kept))


def _without_emphasis(word: str) -> str:
    word = word.lstrip(_QUOTES).rstrip(_QUOTES + ".,;:")
    word = word.removeprefix("**").removesuffix("**").rstrip(".,;:")
    is_italic = len(word) > 2 and word[0] == word[-1] and word[0] in "*_" and word[1].isalnum()
    return word[1:-1] if is_italic else word


def item_id(text: str) -> str:
    """Seven characters that are the same for texts with the same identity."""
    return _id_of(identity(text))


def first_release_id(text: str) -> str:
    """The id that 0.1.0 gave this text, and that files may hold. It took no notice of symbols."""
    return _id_of(" ".join(tokens(text)))


def _id_of(key: str) -> str:
    number = crc32(key.encode("utf-8", "replace"))
    characters = []
    for alphabet in (_FIRST, _DIGITS, *[_REST] * (ID_LENGTH - 2)):
        number, index = divmod(number, len(alphabet))
        characters.append(alphabet[index])
    return "".join(characters)


def ids_in(text: str) -> list[str]:
    return re.findall(rf"\b[{_FIRST}][{_DIGITS}][{_REST}]{{5}}\b", text.lower())


def words(line: str) -> list[str]:
    """A line's words, numbers and operators, in order, without its dates and commit ids."""
    line = re.sub(_NUMERIC_DATE, " ", line)
    found = []
    for chunk in line.split():
        letters = tokens(chunk)
        if letters and not chunk.isalnum():
            letters += [character for character in chunk if character in _OPERATORS]
        found += [token for token in letters if token not in _DATE_LINKS]
    dates = _spelled_dates(found)
    return [token for place, token in enumerate(found) if place not in dates and not _is_commit_id(token)]


def _spelled_dates(found: list[str]) -> set[int]:
    """The places of each month, weekday or date sign, and of the days and years beside it."""
    places = set()
    for place, token in enumerate(found):
        is_sign = token in _DATE_SIGNS and found[place - 1].isdigit()
        is_korean = token[-1] in _DATE_SIGNS and token[:-1].isdigit()
        if token in _DATE_WORDS or is_sign or is_korean:
            places.add(place)
            for step in (-1, 1):
                near = place + step
                while (
                    0 <= near < len(found) and near not in places and re.fullmatch(_DAY_OR_YEAR, found[near])
                ):
                    places.add(near)
                    near += step
    return places


def wording(line: str) -> str:
    """A line's words run together, so that spacing, wrapping, case, punctuation and dates do not count."""
    return "".join(words(line))


def word_count(line: str) -> int:
    """How many words a reader would count. Two characters of a script without spaces make one."""
    halves = 0
    for chunk in line.split():
        found = tokens(chunk)
        if any(map(str.isdigit, found)):
            found = [token for token in found if token not in _DATE_SIGNS]
        found = [token for token in found if _is_word(token)]
        unspaced = [token for token in found if _has_no_spaces(ord(token[0]))]
        halves += len(unspaced)
        if len(found) > len(unspaced):
            halves += 2
    return halves // 2


def _is_word(token: str) -> bool:
    """Names such as "S3" and "oauth2" are words. Dates, numbers, versions and ids are not."""
    if token in _DATE_WORDS or _is_commit_id(token):
        return False
    letters = token.rstrip("0123456789")
    if letters != token and (letters in ("", "v") or len(token) - len(letters) > 3):
        return False
    return letters.isalpha() or not any(map(str.isdigit, letters))


def _is_commit_id(token: str) -> bool:
    return len(token) >= 7 and not token.strip(_HEX)


@lru_cache(maxsize=4096)
def gist(text: str) -> Gist:
    """The stems of the words that carry a sentence's meaning."""
    # A path counts as one word, or any two items about one file would look alike.
    words = tokens(" ".join("".join(tokens(word)) + "0" if "/" in word else word for word in text.split()))
    telling = (word for word in words if word not in COMMON_WORDS and word not in _FRAMING)
    return frozenset(_stem(word) if word.isalpha() else word for word in telling)


def is_alike(one: Gist, other: Gist) -> bool:
    shared = len(one & other)
    return shared >= 2 and shared >= _LEAST_SHARED * (len(one) + len(other) - shared)


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            return word.removesuffix(ending)[:_STEM_LETTERS]
    return word[:_STEM_LETTERS]
