"""What a value looks like: random, a chosen password, or a stand-in for one."""

import re
from functools import lru_cache
from typing import NamedTuple


class Line(NamedTuple):
    number: int
    text: str
    previous: str  # where a "nextline" pragma would stand
    above: str  # what introduces it: its table's header, its key's header, else the last line of text


class Hit(NamedTuple):
    """Where on a line a detector sees a secret."""

    start: int
    end: int
    kind: str


# Each letter, then the letters that often follow it in English words and in names from code.
_FOLLOWERS = """
abcdgiklmnprstuvwxy baeijlorsuy cacehiklmorstu dadeilorsu eabcdefgilmnopqrstvwxy faefilorstu gehilnrsu
haeiort iabcdefglmnoprstvxz je keis ladefilostuy mabeimopsu nacdefgiklnopstuv oabcdfgiklmnoprstuvw
paeilmoprstuy qu racdegiklmnorstuy sacehilopstuy tacdehilmoprstuy uabcefilmnprst vaei waehinor xceipt ypst
ze
"""
_USUAL_PAIRS = frozenset(row[0] + letter for row in _FOLLOWERS.split() for letter in row[1:])
_HEX = "0123456789abcdefABCDEF"
_SEPARATORS = str.maketrans("_-+/.~=", " " * 7)
_STRETCH, _ODD_IN_A_STRETCH = 16, 8

_MASKS = ("xxxxx", "***", "...", "…", "•", "${", "$(", "{{", "%(", "redacted")
_STAND_IN_WORDS = """
your placeholder changeme change-me change_me replace dummy example sample insert -here _here
not-a-real fake
""".split()  # noqa: SIM905
# Defaults that every manual prints, and what settings and prose put where a value could stand.
_NO_VALUES = """
password passwd pass pwd secret token key apikey user username admin root guest test testing demo dev local
postgres postgresql mysql mariadb redis mongo rabbitmq minio minioadmin foo bar baz foobar xxx xxxx value
mypassword mypass mysecret mysecretpassword mytoken testpass testpassword newpassword oldpassword true false
none null nil undefined yes off empty blank unset unknown required optional hidden masked todo tbd string
str text int bool boolean bytes varchar secretstr env stdin prompt file default auto same unchanged include
omit same-origin inherit write read enabled disabled invalid expired missing wrong incorrect bcrypt scrypt
argon2 argon2i argon2d argon2id pbkdf2 md5 sha1 sha256 sha384 sha512 aes128 aes256 base32 base64 base64url
utf8 utf16 latin1 oauth2 auth0 fido2 1password ed25519 x25519 rsa2048 rsa4096 hs256 rs256 es256 x509 pkcs8
pkcs12 ipv4 ipv6 i18n a11y neo4j win32 python3 sqlite3 psycopg2 log4j route53 int32 int64 uint8 uuid4
present absent
"""
_NO_VALUE = frozenset(_NO_VALUES.split())
_WORD_FOR_SECRET = ("password", "passwd", "secret", "token", "key", "cred", "pwd", "auth")
# What only a regular expression, a glob or escaped HTML holds. One symbol alone could be a password's.
_PATTERN = (
    r"\\[sSdDwW][*+{]|\\\.\w|\[\^|\[[^\]]*(?:a-z|A-Z|0-9|a-f)|\(\?[i:=!]|\.[*+][)?$]|[a-z]\.\*[A-Za-z]{3}|\)\$/?$|\*\*|\*\.\w+$"
    r"|^\*[a-z._-]+\*?$|&(?:lt|gt|quot|amp|#\d+);"
)
_EXTENSIONS = """
md txt json yaml yml toml ini cfg conf env xml html css js mjs cjs ts tsx jsx py rb go rs java kt cs cpp sh
sql ps1 psm1 psd1 png jpg svg pdf mp3 mp4 csv log pem crt p12 p8 sqlite3 zip gz exe dll
"""
_EXTENSION = frozenset(_EXTENSIONS.split())
# As in `crypto.pbkdf2Sync(`, `this.#hash(`, `Api().run` and `?.message`.
_CALL = r"[a-z]{2,}\.#?[a-z]{2}\w*\(|[A-Za-z]{3,}\(\)\.[a-z]{2}|\?\.[a-z]{3,}$"
_ALGORITHM = r"(?i)(?:(?:x?chacha20|x?salsa20|poly1305|aes|hmac|pbkdf2|sha|rsa|oaep|gcm|cbc|ctr)[\d-]*+)++"
_LONGEST_CUT_OFF = 32


def segments(run: str) -> list[str]:
    return run.translate(_SEPARATORS).split()


def is_hex(text: str) -> bool:
    return not text.strip(_HEX)


def odd_pairs(segment: str) -> list[bool]:
    """For each pair of neighbouring characters, whether it would be odd inside a word or a number.

    Three pairs in four are odd in random text, and one in five in a CamelCase name. Entropy cannot tell
    these two apart at the lengths that tokens have.
    """
    return [_is_odd(segment[index : index + 2]) for index in range(len(segment) - 1)]


@lru_cache(maxsize=4096)
def _is_odd(pair: str) -> bool:
    if pair.isdigit():
        return False
    return pair.lower() not in _USUAL_PAIRS or (pair[0].islower() and pair[1].isupper())


def oddness(run: str) -> float:
    """The share of odd pairs."""
    pairs = [is_odd for segment in segments(run) for is_odd in odd_pairs(segment)]
    return sum(pairs) / len(pairs) if pairs else 0.0


@lru_cache(maxsize=1024)
def is_opaque(run: str) -> bool:
    """Whether a run holds more than words, numbers, commit ids and checksums. It errs towards yes."""
    pairs: list[bool] = []
    for segment in segments(run):
        if is_hex(segment) and (len(segment) < 32 or len(segment) in (40, 64, 128)):
            continue
        one_case = segment.islower() or segment.isupper()
        if len(segment) >= (20 if one_case else 24) and (one_case or not segment.isalpha()):
            return True
        pairs += odd_pairs(segment)
    if sum(pairs) < _ODD_IN_A_STRETCH:
        return False
    return any(sum(pairs[start : start + _STRETCH]) >= _ODD_IN_A_STRETCH for start in range(len(pairs)))


def is_masked(value: str) -> bool:
    """Whether the writer blanked the value out, or wrote a slot for it."""
    lower = value.lower()
    return any(mask in lower for mask in _MASKS) or "0" * 16 in value or value.endswith("%s")


def is_stand_in(value: str) -> bool:
    """Whether this is a placeholder, a reference, a pattern or code, and so no value at all."""
    lower = value.lower()
    if len(value) < 4 or lower in _NO_VALUE or is_masked(value) or not any(map(str.isalnum, value)):
        return True
    if value[0] in "<{[(" or value.startswith("--") or _is_location(value) or _is_variable(value):
        return True
    if re.fullmatch(_ALGORITHM, value) or (not value.isalnum() and re.search(_PATTERN, value)):
        return True
    if len(value) >= 20 and oddness(value) >= 0.5:
        return False
    return any(word in lower for word in _STAND_IN_WORDS) or _is_code(value.lstrip("!$."))


def _is_location(value: str) -> bool:
    """A path, a link, a file's name or a range of commits."""
    if value.startswith(("./", "../", "~/", "\\", ".\\", "..\\", "arn:")) or value[1:3] == ":\\":
        return True
    if value.endswith("/") and value.islower():
        return True
    stem, _, extension = value.rpartition(".")
    is_range = stem.endswith(".") and is_hex(value.replace(".", ""))
    return "://" in value or is_range or (bool(stem) and extension in _EXTENSION)


def _is_variable(value: str) -> bool:
    """As `$TOKEN`, `%TOKEN%`, `:token`, `$env:TOKEN` or `$user.token`."""
    if value[0] not in "$%@:":
        return False
    if value[0] == "$":
        value = re.split(r"[.\[/-]", value, maxsplit=1)[0]
    return _is_name(value.strip("$%@:").removeprefix("env:"))


def _is_name(text: str) -> bool:
    return (
        text.isidentifier() and (text.isupper() or text.islower() or text.isalpha()) and oddness(text) < 0.4
    )


def _is_code(value: str) -> bool:
    if re.match(_CALL, value):
        return True
    head = re.split(r"[(\[<]", value, maxsplit=1)[0]
    parts = head.replace("::", ".").replace("->", ".").replace("?.", ".").split(".")
    if all(part.isidentifier() for part in parts) and oddness(head) < 0.45:
        dotted = len(parts) > 1 and not parts[-1][-1].isdigit()
        if dotted or (head != value and not any(map(str.isdigit, head))):
            return True
        if "_" in value and value.isupper():
            return True
        if head[0].islower() and head.endswith(("Key", "Token", "Secret", "Password")):
            return True
    pieces = segments(value)
    if "/" in value and all(map(str.isalnum, pieces)) and oddness(value) < 0.4:
        return True
    return all(map(str.isalpha, pieces)) and any(word in value.lower() for word in _WORD_FOR_SECRET)


def is_password_like(value: str) -> bool:
    """Whether a word of running text is shaped as passwords are, and as words and terms are not."""
    if len(value) < 6 or is_stand_in(value) or not any(map(str.isalpha, value)):
        return False
    pieces = segments(value)
    if all(piece.isalnum() for piece in pieces):
        if len(pieces) >= 4 and all(piece.isalpha() and len(piece) > 2 for piece in pieces):
            return True  # a passphrase
        if len(pieces) >= 3 and pieces[-1].isdigit() and all(map(str.isalpha, pieces[:-1])):
            return True
        if len(pieces) >= 2 and pieces[0].istitle() and len(pieces[0]) > 3 and pieces[-1].isdigit():
            return len(pieces[-1]) > 1
        if all(map(_is_term, pieces)):
            return len(value) >= 10 and oddness(value) >= 0.55 and not value.islower()
        return True
    if "@" in value and "." in value.partition("@")[2][:-2] and value.islower():
        return False  # an address
    inner = value.rstrip("!?")
    return any(map(str.isdigit, value)) or any(symbol in inner for symbol in "!@#$%^&*?")


def _is_term(piece: str) -> bool:
    """A word, a number, a quantity (30d, 256bit, 44x44px), a version or an algorithm."""
    piece = re.sub(r"^\d{1,4}x(?=\d)", "", piece)
    unit = piece.lstrip("0123456789")
    if piece.isalpha() or len(piece) <= 3 or piece.lower() in _NO_VALUE:
        return True
    return not unit or (unit.isalpha() and unit.islower() and len(unit) <= 5 and len(piece) - len(unit) <= 4)


def is_key_like(value: str) -> bool:
    """Whether a value could be a generated key. Hexadecimal and UUIDs count, so ask only under a label."""
    if len(value) < 16 or is_stand_in(value) or " " in value:
        return False
    pieces = segments(value)
    if is_hex("".join(pieces)):
        return not "".join(pieces).isdigit()
    if any(len(piece) >= 20 and is_hex(piece) for piece in pieces):
        return True
    return value.isascii() and (oddness(value) >= 0.45 or (is_opaque(value) and oddness(value) >= 0.35))


def trimmed(word: str) -> str:
    """A word without the punctuation of the sentence, link, call or quoted string around it."""
    word = re.split(r"[，。、；）]|&[\w-]+=|;\w+=|</|<br|\\[rn](?![a-z])|\\r\\n", word, maxsplit=1)[0]
    if word[:1].isascii() and not word.isascii():
        word = re.split(r"[^\0-\u07ff…]", word, maxsplit=1)[0]
    bare = word.rstrip(".,;:)]}>*\\…")
    if word.startswith(("...", "…"), len(bare)) and _is_start_of_token(bare):
        return bare + "..."  # the dots belong to an example that was cut off
    return bare


def _is_start_of_token(text: str) -> bool:
    """A chosen password is whole, whatever dots follow it."""
    if text.startswith("eyJ"):
        return text.count(".") < 2  # a JWT without its signature
    has_prefix = bool(re.match(r"[a-z]+[-_]", text))
    is_generated = text.isalnum() and (is_hex(text) or oddness(text) >= 0.45)
    return len(text) < _LONGEST_CUT_OFF and (has_prefix or is_generated)


def lowered(line: str) -> str:
    """Lower case, with each character in its place."""
    return line.replace("İ", "I").lower()  # the one letter whose lower case is longer
