"""Values known by the label that introduces them: in a sentence, an assignment, a header or a table."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from git_handoff.secrets.tokens import is_public_id
from git_handoff.secrets.values import (
    Hit,
    is_hex,
    is_key_like,
    is_password_like,
    is_stand_in,
    lowered,
    trimmed,
)

PASSWORD, KEY, LOGIN = "Password", "API Key or Token", "Login"

_FOREIGN_PASSWORD = ("contraseña", "пароль", "密码", "密碼", "口令", "パスワード", "비밀번호")
_FOREIGN_KEY = ("密钥", "令牌", "トークン", "キー", "토큰", "токен", "ключ")
_ROLES = {
    **dict.fromkeys(("password", "passwd", "passphrase", "passcode", "pass", "passe", "pwd", "pw"), PASSWORD),
    **dict.fromkeys(("passwort", "kennwort", "wachtwoord", "senha", "psk", *_FOREIGN_PASSWORD), PASSWORD),
    **dict.fromkeys(("secret", "token", "key", "auth", "bearer", "authorization", *_FOREIGN_KEY), KEY),
    **dict.fromkeys(("cookie", "sessionid", "signature", "sig", "pat"), KEY),
    **dict.fromkeys(("authenticate", "authenticates", "authenticated"), KEY),
    **dict.fromkeys(("login", "log in", "logged in", "sign in", "creds", "credential", "credentials"), LOGIN),
    "account": LOGIN,
}
# Every label holds one of these.
CUES = tuple(label for label in _ROLES if not any(other in label for other in _ROLES if other != label))

# These end other words too, and say little by themselves.
_SHORT = ("pass", "passe", "pw", "pwd", "key", "auth", "sig", "pat", "signature", "cookie", "account")
_GLUED = ("api", "access", "secret", "account", "db", "pg", "ssh", "auth", "app", "master", "license")
_HARMLESS = """
public pub publishable site cache primary foreign sort partition idempotency object row lookup dedup gpg pgp
host file page next continuation design color max first second third review test tests lint
"""
_HARMLESS_QUALIFIERS = frozenset(_HARMLESS.split())
_SUFFIXES = ("prod", "production", "staging", "dev", "test", "live", "base", "value", "old", "new", "1", "2")
_LINKS = frozenset(("is", "was", "to", "now", "be", "as", "ist", "es", "est", "é", "remains", "becomes"))
_FILLERS = frozenset(
    ("still", "currently", "just", "set", "the", "bearer", "basic", "token", "bot", "apikey", "--body")
)
# After these words the label is still what the sentence is about; after "reset" or "form" it is not.
_GOES_ON = """
for of on in at from has had will should we i they you that which used changed rotated updated got with
"""
_CONTINUATIONS = frozenset(_GOES_ON.split())
_OTHER_SUBJECTS = "commit sha hash id checksum digest fingerprint branch name see".split()  # noqa: SIM905
# Near one of these, "pass" is a password.
_HAS_A_PASS = r"(?:user|login|admin|root|db|sql|redis|mail|smtp|ftp|ssh|vpn|wifi|wi-fi|proxy|auth|api|key)"
_HEADERS = (("tion: ", "bearer"), ("x-api-", "key"), ("-auth-", "token"))
_MARKS = ":=|：→—–是为為は는은"
_HANDS_OVER = r"""\b(enter|type|paste|value is|use|using|try|with):? [`"'*]{0,2}([^\s`"']{6,})"""
_REACH = 600

_PIECE = r"""`[^`]+`|"[^"]+"|'[^']+'|=>|->|:=|[:=|]|[^\s`"'|]+"""


class _Piece(NamedTuple):
    start: int
    text: str
    is_quoted: bool = False


class _Candidate(NamedTuple):
    start: int
    value: str
    is_quoted: bool
    link: str  # the mark or verb just before it
    distance: int  # how many words of other matter stand between the label and it


def labelled_values(line: str, above: str = "") -> Iterator[Hit]:
    for start, end, role in _labels(line):
        if _is_ordinary_word(line, start, end):
            continue
        if role == LOGIN:
            yield from _after_login(line, start, end)
        else:
            yield from _after(line, start, end, role)
            yield from _before(line, start, end, role)
        yield from _later(line, start, end, role)
    if "|" in line and "|" in above:
        yield from _under_headers(line, above)
    elif above.rstrip("*_ ").endswith((":", "：")) and len(line.split()) <= 2:
        yield from _under_label(line, above)


def _labels(line: str) -> Iterator[tuple[int, int, str]]:
    """Each label that ends a word or a name, as in `DB_PASSWORD` and `apiKey`."""
    lower = lowered(line)
    for label in filter(lower.__contains__, _ROLES):
        start = lower.find(label)
        while start >= 0:
            end = start + len(label)
            for suffix in _SUFFIXES:
                if lower.startswith(f"_{suffix}", end):
                    end += len(suffix) + 1
            if not label.isascii() or _stands_alone(line, start, end, label):
                yield start, end, _ROLES[label]
            start = lower.find(label, end)


def _stands_alone(line: str, start: int, end: int, label: str) -> bool:
    following = line[end : end + 2]
    if following[:1].isascii() and following[:1].isalnum():
        return False
    if following[:1] in ("-", "_", ".", "/", "+") and following[1:].isalnum():
        return False
    before = line[max(0, start - 20) : start]
    if before.endswith("<") and following.startswith(">") and "</" not in line[end : end + _REACH]:
        return False  # a slot in a usage line, where an XML element would be closed
    if label in _SHORT and before[-1:].isascii() and before[-1:].isalpha():
        starts_hump = line[start].isupper() and before[-1].islower()
        if not starts_hump and not before.lower().endswith(_GLUED):
            return False
    qualifier = before.lower().replace("_", " ").replace("-", " ").split()[-1:]
    if label in ("key", "token", "pass") and qualifier:
        word = qualifier[0].lstrip("`*\"'(")
        return word not in _HARMLESS_QUALIFIERS and "public" not in word[-10:]
    return True


def _is_ordinary_word(line: str, start: int, end: int) -> bool:
    """Whether a label means something else here."""
    label, before = line[start:end], line[max(0, start - 80) : start].lower()
    if label.lower() == "pass":
        return not _is_short_for_password(label, before, line[end : end + 4])
    if label == "passwd":
        return before.endswith("etc/")
    if label.lower() in ("signature", "sig"):  # only in a signed link does it open anything
        return not line.startswith("=", end)
    if label.lower() == "sessionid" and "cookie" not in before:  # an agent's, or a log's
        return label.endswith("Id") or not line.startswith("=", end)
    return False


def _is_short_for_password(label: str, before: str, after: str) -> bool:
    """By itself, "pass" is a verb or the outcome of a test."""
    is_owned = bool(re.search(_HAS_A_PASS, before[-40:]))
    if before.endswith("_"):
        return is_owned or label.isupper()  # `gate_pass=result` is code
    if label.isupper() and not before[-1:].isalpha():
        return after.startswith("=") or (after.startswith(":") and "user" in before)
    if before.rstrip(" [*").endswith("|"):
        return before.count("|") == 1
    is_assigned = after.lstrip("*`\"' ").startswith((":", "=")) or after == " is "
    return is_owned or is_assigned or before.endswith("--")


def _is_weak(line: str, start: int, end: int) -> bool:
    """Whether the label has everyday meanings too, so that only a telling value counts."""
    label = line[start:end]
    if label.lower() not in (*_SHORT, "token"):
        return False
    before = line[max(0, start - 12) : start].lower()
    in_name = before.endswith("_") or before.rstrip(" -").endswith(_GLUED)
    return not in_name or (label.lower() == "key" and not before.rstrip(" -_").endswith(_GLUED))


def _takes_a_value(line: str, start: int, end: int) -> bool:
    """Whether the label is an option, a header or the like, where even a slug is the secret itself."""
    before, label = line[max(0, start - 8) : start].lower(), line[start:end].lower()
    if label in ("pw", "pwd") or (label == "pass" and "user" in line[max(0, start - 80) : start].lower()):
        return line.startswith((":", "="), end)
    if label == "password":
        return before.endswith(("with ", "using "))
    return (label == "token" and before.endswith(("--", "_auth"))) or (before[-6:], label) in _HEADERS


def _pieces(line: str, start: int) -> Iterator[_Piece]:
    """The words, marks and quotations that follow a label."""
    while line[start : start + 1] in tuple("`\"'*_])"):  # what closes the label itself
        start += 1
    pattern, limit = re.compile(_PIECE), start + _REACH
    while match := pattern.search(line, start, limit):
        text, start = match[0], match.end()
        if text == "|" and not _is_cell_border(line, match.start()):
            return
        if text in ("=>", "->", ":=", "-", "--"):
            yield _Piece(match.start(), ":")
        elif text[0] in _MARKS:
            start = match.start() + 1
            yield _Piece(match.start(), text[0] if text[0] in "|=" else ":")
        elif text[0] in "`\"'":
            yield _Piece(match.start() + 1, text[1:-1], is_quoted=True)
        elif bare := text.strip("*_"):
            yield _Piece(match.start() + text.index(bare), bare)


def _is_cell_border(line: str, place: int) -> bool:
    """Whether a bar parts two cells, rather than the choices of a pattern or the sides of an "or"."""
    if line[place - 1] in "\\|" or line.startswith("|", place + 1):
        return False
    return line[place - 1] == " " or (line.lstrip().startswith("|") and " | " not in line)


def _candidates(line: str, end: int, role: str, *, skips_comma: bool) -> Iterator[_Candidate]:
    """Each word that could be the value of the label that ends here, while the sentence is about it."""
    link, distance = "", 0
    for start, text, is_quoted in _pieces(line, end):
        word = text.lower()
        if not is_quoted:
            if word in (":", "=", "|") or word in _LINKS:
                link = word
                continue
            if word == "," and skips_comma and not distance:
                link = ","
                continue
            if word in _FILLERS:
                continue
        elif word.startswith(("bearer ", "basic ", "token ")):
            start, text = start + text.index(" ") + 1, text.partition(" ")[2]
        aside = trimmed(text[1:]) if text.startswith("(") else ""
        if is_key_like(aside) and not _is_commit_id(aside):
            start, text = start + 1, text[1:]
        value = text if is_quoted else trimmed(text)
        yield _Candidate(start, value, is_quoted, link, distance)

        goes_on = word.startswith("(") or word in _CONTINUATIONS or link in ("is", "was", "|")
        if not distance and role != LOGIN and not goes_on:
            return
        if distance >= 7 or value.lower() in _OTHER_SUBJECTS or text.endswith((".", ";", ",")):
            return
        link = ":" if text.endswith(":") else ""
        distance += 1


def _after(line: str, label_start: int, label_end: int, role: str) -> Iterator[Hit]:
    """The value in "the password is X" or `API_KEY=X`."""
    takes_a_value = _takes_a_value(line, label_start, label_end)
    weak = not takes_a_value and _is_weak(line, label_start, label_end)
    for start, value, is_quoted, link, distance in _candidates(line, label_end, role, skips_comma=not weak):
        if link == ",":
            link = ""
        elif takes_a_value and not distance:
            link = link or ":"
        if distance and not link and not is_quoted:
            continue
        opening = start - 1 if is_quoted else start
        is_assigned = line[opening - 1] == link == "="
        is_stated = is_quoted and link in ("=", ":", "is", "|")
        is_argument = takes_a_value and bool(link) and role == KEY
        sure = not distance and not weak and (is_assigned or is_stated or is_argument)
        is_loose = not link and not is_quoted
        if _is_also_the_user(line, value):
            return
        if _fits(value, role, sure=sure, weak=weak or is_loose, far=distance > 0):
            yield Hit(start, start + len(value), role)
            return


def _is_also_the_user(line: str, value: str) -> bool:
    """As in `POSTGRES_USER=shop POSTGRES_PASSWORD=shop`, which guards nothing."""
    return value.isalpha() and value.islower() and any(f"{name}={value}" in line for name in ("USER", "user"))


def _after_login(line: str, label_start: int, label_end: int) -> Iterator[Hit]:
    """The password in "login: admin / X", or a key in place of both."""
    label = line[label_start:label_end].lower()
    for start, value, is_quoted, link, distance in _candidates(line, label_end, LOGIN, skips_comma=True):
        hit = _password_of_pair(line, start, value)
        if hit:
            yield hit
            return
        if link in ("", ",") or distance or not is_key_like(value):
            continue
        # An account's id and the commit that fixed the login are hexadecimal too.
        is_setting = link == "=" or (is_quoted and line[start - 1] == '"')
        if not is_hex(value) or label.startswith("cred") or (label == "login" and is_setting):
            yield Hit(start, start + len(value), KEY)


def _later(line: str, label_start: int, label_end: int, role: str) -> Iterator[Hit]:
    """A value further on in the label's sentence, as in "when it asks for a password, enter X"."""
    label = line[label_start:label_end].lower()
    sentence = line[label_end : label_end + 200].partition(". ")[0]
    if len(sentence) <= 12:
        return
    for match in re.finditer(_HANDS_OVER, sentence):
        value = trimmed(match[2])
        is_typed = match[1] in ("enter", "type", "paste", "value is") or label.startswith("authenticate")
        if label in _SHORT and not is_typed:
            continue
        # After a mere "with" or "use", these are commit ids and records' ids.
        is_id = _is_commit_id(value) or (len(value) == 36 and value.count("-") == 4)
        if role == PASSWORD:
            fits = _fits(value, role, weak=not is_typed, far=True) and (is_typed or not is_id)
        else:
            fits = is_key_like(value) and (is_typed or not (is_id or is_public_id(value)))
        if fits:
            start = label_end + match.start(2)
            yield Hit(start, start + len(value), KEY if role == LOGIN else role)


def _fits(value: str, role: str, *, sure: bool = False, weak: bool = False, far: bool = False) -> bool:
    """Whether the value is a secret, given how firmly the text says that one stands here.

    It is `sure` in an assignment, `weak` after a label with other meanings, and `far` after other words.
    """
    is_doubtful = weak or far
    is_password = role == PASSWORD
    if is_key_like(value):
        return not (is_doubtful and is_password and _is_commit_id(value))
    if is_password and sure:
        return not is_stand_in(value) and (value.count(" ") >= 3 or " " not in value)
    if " " in value or not is_password_like(value):
        return False
    if is_doubtful and is_hex(value) and len(value) <= 12:
        return False
    if is_password and not is_doubtful:
        return True
    # Here a slug, a ticket or a name is likelier than a passphrase.
    plain = value.replace("-", "").replace("_", "").replace(".", "")
    if plain != value and plain.isalnum() and (plain.islower() or plain.isupper()):
        is_passphrase = is_password and not weak and value.count("-") > 2
        return is_passphrase or (sure and not plain.isalpha())
    if is_password:
        return len(value) >= 7 and value[0] != "#" and not any(mark in value for mark in "=:/,")
    return not is_doubtful and len(value) >= 8 and not is_hex(value)


def _password_of_pair(line: str, start: int, value: str) -> Hit | None:
    """The second half of `admin / hunter` or `admin:hunter`."""
    is_spaced = line[max(0, start - 4) : start].rstrip("`\"'*").endswith(" / ")
    if not is_spaced:
        user, mark, password = value.replace(" / ", "///").replace(":", "/").rpartition("/")
        user = user.rstrip("/")
        if not mark or not user or "/" in user or " " in user:
            return None
        start, value = start + len(value) - len(password), value[len(value) - len(password) :]
    if _fits(value, PASSWORD, weak=not is_spaced, far=is_spaced) and not is_hex(value):
        return Hit(start, start + len(value), PASSWORD)
    return None


def _before(line: str, label_start: int, label_end: int, role: str) -> Iterator[Hit]:
    """The value in "use X as the admin password"."""
    offset = max(0, label_start - 200)
    before = line[offset:label_start]
    place = max(before.rfind(link) for link in (" as ", " is the ", " is our ", " for the "))
    if place <= 0 or len(before[place:].split()) > 4:
        return
    word = before[:place].rpartition(" ")[2]
    value = word.strip("`\"'*")
    # In "X is the token fix" and "see X for the password", X is no credential.
    following = "".join(line[label_end : label_end + 20].split()[:1])
    ends_here = not following.isalpha() or following in _CONTINUATIONS
    is_telling = role == PASSWORD or "bearer" in before or not _is_weak(line, label_start, label_end)
    is_named = ends_here and is_telling and not before.startswith(" for", place)
    if (not _is_commit_id(value) or (is_named and len(value) > 8)) and _fits(value, role, weak=not is_named):
        start = offset + place - len(word) + word.index(value)
        yield Hit(start, start + len(value), role)


def _is_commit_id(value: str) -> bool:
    return is_hex(value) and len(value) in (7, 8, 40)


def _role_of_heading(heading: str, context: str) -> tuple[str, bool]:
    """The role of a column heading or a line that ends in a label, and whether the label is weak."""
    heading = heading.partition("(")[0].strip("*_`:： ")[-60:]
    for start, end, role in _labels(heading):
        label = heading[start:end].lower()
        if label in ("signature", "sig", "sessionid"):
            continue
        if label == "pass" and not re.search(_HAS_A_PASS, context.lower()):
            continue
        if end == len(heading) or heading.startswith(" for ", end):
            if role != LOGIN:
                return role, _is_weak(heading, start, end) or end < len(heading)
            if label.startswith("cred"):
                return KEY, True
    return "", True


def _under_headers(line: str, header: str) -> Iterator[Hit]:
    start = 0
    for cell, heading in zip(line.split("|"), header[:_REACH].split("|"), strict=False):
        role, weak = _role_of_heading(heading, header)
        value = cell.strip().strip("`*")
        if role and value and _fits(value, role, sure=not weak and "`" in cell, weak=weak):
            yield Hit(start + cell.index(value), start + cell.index(value) + len(value), role)
        start += len(cell) + 1


def _under_label(line: str, above: str) -> Iterator[Hit]:
    role, weak = _role_of_heading(above[-_REACH:].rstrip("*_:： ").removesuffix(" is"), above)
    value = line.strip().removeprefix("- ").strip("`*\"'")
    if role and value and "=" not in value.rstrip("=") and _fits(value, role, weak=weak):
        yield Hit(line.index(value), line.index(value) + len(value), role)
