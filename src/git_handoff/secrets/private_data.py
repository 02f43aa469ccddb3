"""People's data in prose: card, social security and phone numbers, and e-mail addresses."""

import re
from collections.abc import Callable, Iterator

from git_handoff.secrets.values import Hit

_NUMBER = r"[0-9][0-9 ().-]{7,}"  # with an optional "+" in front, the search would be much slower
_ADDRESS = r"(?<![\w.+%-])([\w.+%-]++)@((?:[A-Za-z0-9-]++\.)+[A-Za-z]{2,}+)(?![0-9_@-])"
_TIMESTAMP = r"20[0-3]\d[01]\d[0-3]\d[0-2]\d[0-5]\d"  # as in a version's "+20270104163000"

_CARD_STARTS = {
    15: ("34", "37"),
    14: ("30", "36", "38"),
    16: ("4", "51", "52", "53", "54", "55", "22", "23", "24", "25", "26", "27", "35", "60", "62", "64", "65"),
}
_CARD_GROUPS = ([4, 4, 4, 4], [4, 6, 5], [4, 6, 4], [14], [15], [16])
_TEST_CARD_STARTS = ("42424242", "40000000", "4000002", "4000056")
_PRETEND = ("test", "sandbox", "example", "dummy", "fake", "e.g.", "format")
_ID_LABELS = ("id", "ids", "run", "job", "build", "seed", "order", "trace", "ticket", "issue", "part", "sku")

_ROLES = """
abuse accounts admin administrator alerts api billing bot bugs build careers ci compliance conduct contact
demo deploy dev developer developers devops email engineering example feedback finance foo git hello help hi
hostmaster hr info infra it jobs legal mail maintainer maintainers marketing me name newsletter
notifications notify office oncall opensource ops orders oss platform postmaster press privacy qa release
releases root sales security service someone sre staff support system team test tester ubuntu user username
webmaster you your action actions agent
copilot cursor cursoragent codex dependabot renovate onboarding reviews bookings events enquiries
inquiries operations
"""
_ROLE = frozenset(_ROLES.split())
_NOT_MAIL = """
example test invalid localhost local internal lan service socket timer target png jpg jpeg gif svg webp js
ts json yaml yml txt md css html patch tgz lock
"""
_NOT_MAIL_ENDING = frozenset(_NOT_MAIL.split())
# Hosts in examples, and those whose addresses are services or lists.
_HOSTS = """
example domain yourdomain mydomain company yourcompany mycompany acme test host foo email noreply
gserviceaccount googlegroups lists amazonaws sentry openssh
"""
_NOBODYS_HOSTS = frozenset(_HOSTS.split())
_PROVIDERS = "gmail googlemail outlook hotmail yahoo icloud proton protonmail aol gmx yandex qq 163 naver"
_MAIL_PROVIDERS = frozenset(_PROVIDERS.split())
_NOBODYS_NAMES = ("john-doe", "jane-doe", "johndoe", "janedoe", "first-last", "firstname-lastname")
_CREDITS = ("co-authored-by:", "signed-off-by:")
_REMOTE_COMMANDS = ("ssh", "scp", "sftp", "rsync", "mosh", "ssh-copy-id")


def private_data(line: str, is_author: Callable[[str], bool]) -> Iterator[Hit]:
    """Each piece of private data on a line. The address of one who commits here is public already."""
    for match in re.finditer(_NUMBER, line):
        start = match.start()
        if line.endswith("+", 0, start):
            start -= 1
        number = line[start : match.end()].rstrip(" ().-")
        kind = _kind_of_number(line, start, number) if len(number) >= 9 else ""
        if kind:
            yield Hit(start, start + len(number), kind)
    if "@" in line:
        for match in re.finditer(_ADDRESS, line, re.ASCII):
            if _is_personal(line, match) and not is_author(match[0]):
                yield Hit(match.start(), match.end(), "personal e-mail address")


def _kind_of_number(line: str, start: int, number: str) -> str:
    before, after = line[max(0, start - 60) : start].lower(), line[start + len(number) :][:60].lower()
    if before[-1:].isascii() and (before[-1:].isalnum() or before.endswith(("/", "_", "-", ".", "#"))):
        return ""  # the tail of a name, a link or a version
    if number.startswith("+"):
        return "phone number" if _is_phone(number) else ""
    label = before.rstrip(" :=`*\"'").replace("_", " ").rpartition(" ")[2]
    if label in _ID_LABELS or (after[:1].isascii() and after[:1].isalnum()):
        return ""
    pretend = any(word in before or word in after for word in _PRETEND)
    # An expiry date or a second number may follow after a space.
    words = number.replace("(", " ").replace(")", " ").replace(". ", " ").split()
    if any(_is_social_security(word, pretend) for word in words):
        return "US social security number"
    digits = "".join(words)
    if len(digits) == 9 and ("ssn" in before or "social security" in before):
        spelled = f"{digits[:3]}-{digits[3:5]}-{digits[5:]}"
        return "US social security number" if _is_social_security(spelled, pretend) else ""
    candidates = [*words, *("-".join(words[:count]) for count in (3, 4))]
    return "payment card number" if any(_is_card(card, pretend) for card in candidates) else ""


def _is_phone(number: str) -> bool:
    groups = re.findall("[0-9]+", number)
    digits = "".join(groups)
    if not 9 <= len(digits) <= 15 or digits[0] == "0" or number.count(".") == 1 or " -" in number:
        return False
    if len(groups) == 1 and re.match(_TIMESTAMP, digits):
        return False
    if digits[0] == "1":
        is_fiction = digits[1:4] == "555" or digits[4:].startswith(("55501", "5551234"))
        return len(digits) == 11 and digits[1] > "1" and not is_fiction
    if digits.startswith(("447700900", "442079460")):
        return False
    return len(groups) > 1 or (len(digits) >= 11 and not digits.endswith("00000"))


def _is_social_security(word: str, pretend: bool) -> bool:
    parts = word.split("-")
    if list(map(len, parts)) != [3, 2, 4] or not all(map(str.isdigit, parts)):
        return False
    if pretend and word == "123-45-6789":
        return False
    return all(map(int, parts)) and parts[0] != "666" and parts[0] < "900"


def _is_card(word: str, pretend: bool) -> bool:
    groups = word.split("-")
    digits = "".join(groups)
    if list(map(len, groups)) not in _CARD_GROUPS or not digits.isdigit():
        return False
    if not digits.startswith(_CARD_STARTS[len(digits)]) or digits.startswith(_TEST_CARD_STARTS):
        return False
    if (pretend and len(set(digits)) <= 4) or (len(digits) == 14 and len(groups) == 1):
        return False
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0  # the Luhn check


def _is_personal(line: str, match: re.Match[str]) -> bool:
    local, host = match[1].lower().partition("+")[0].strip("_"), match[2].lower().split(".")
    # An address at such a host is one even inside a path, as in the folder of a cloud drive.
    is_mailbox = host[0] in _MAIL_PROVIDERS and len(host[1]) <= 3 and host[1] not in _NOT_MAIL_ENDING
    if not is_mailbox and (host[-1] in _NOT_MAIL_ENDING or not _NOBODYS_HOSTS.isdisjoint(host[:-1])):
        return False
    words = local.replace("_", "-").replace(".", "-").split("-")
    if words[0].rstrip("0123456789") in _ROLE or words[-1] in _ROLE or "reply" in local or not local:
        return False
    before, after = line[max(0, match.start() - 100) : match.start()], line[match.end() : match.end() + 2]
    if "-".join(words) in _NOBODYS_NAMES or any(credit in before.lower() for credit in _CREDITS):
        return False
    if is_mailbox:
        return True
    if "://" in before.rpartition(" ")[2] or before.endswith("/") or after.startswith(("/", "(")):
        return False  # a URL's user, or a package at a version
    is_remote_path = len(after) == 2 and after[0] == ":" and after[1] not in " *"
    command = before.rpartition("`")[2].split()
    while command and (command[-1].startswith(("-", "~", ".", "/")) or command[-1].isdigit()):
        command.pop()
    return not is_remote_path and not (command and command[-1] in _REMOTE_COMMANDS)
