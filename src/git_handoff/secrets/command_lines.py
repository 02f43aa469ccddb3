"""Credentials known by their place in a URL or a command line."""

import re
from collections.abc import Iterator

from git_handoff.secrets.values import Hit, is_key_like, is_stand_in, lowered, trimmed

# Whoever has the whole address of one of these can post to it.
_WEBHOOKS = (
    "hooks.slack.com/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "webhook.office.com/",
    "outlook.office.com/webhook",
    "outlook.office365.com/webhook",
    "tines.com/webhook/",
    "api.telegram.org/bot",
    "hc-ping.com/",
    "infura.io/v3/",
    "alchemy.com/v2/",
)
_ZAPIER = r"hooks\.zapier\.com/hooks/\w+/(\d+/[A-Za-z0-9]{5,}|[A-Za-z0-9]{16,})"  # too short to look random
URL_CUES = ("://", "hooks.zapier.com/", *_WEBHOOKS)

# What follows each program's option is a password, or `user:password`. "-p" means a port to most others.
_OPTIONS = {
    "curl ": (" -u", " --user ", " --user=", " --proxy-user "),
    "http ": (" -a ", " --auth "),
    "mysql": (" -p",),
    "mariadb": (" -p",),
    "mongo": (" -p ",),
    "sshpass ": (" -p",),
    "redis-cli ": (" -a ",),
    " login ": (" -p ",),
    "sqlcmd ": (" -P ",),
    "mosquitto_": (" -P ",),
    "ldap": (" -w ",),
    "zip ": (" -P ",),
    "openssl ": (" pass:", " -k "),
    "psexec": (" -p ",),
    "ipmitool ": (" -P ",),
    "wandb ": (" login ", " --relogin "),
}
_TAKE_A_PAIR = ("curl ", "http ")
# Bundler keeps a gem server's `user:password`, or a token alone, under the name of its host.
_BUNDLER = r"""(?:\bBUNDLE_[A-Z0-9_]+__[A-Z]+(?:=|: )|bundle config (?:\S+ ){0,3}?\S+\.\w+ )"""
_SQL = r"IDENTIFIED (?:WITH \w+ )?BY |(?i:\b(?:user|grant)\b.{0,200}\bidentified (?:with \w+ )?by )(?=['\"])"
_ANY_PROGRAM = ("--password ", "--passwd ", "--pass ", "requirepass ", "-storepass ", " PASSWORD '")
COMMAND_CUES = (*_OPTIONS, "bundle", "identified ", *(option.lower() for option in _ANY_PROGRAM))
_REACH = 300


def _places_after(text: str, marker: str) -> Iterator[int]:
    place = text.find(marker)
    while place >= 0:
        yield place + len(marker)
        place = text.find(marker, place + len(marker))


def _word_at(line: str, start: int) -> str:
    return re.split(r"""[\s`"'|]""", line[start : start + _REACH], maxsplit=1)[0]


def url_credentials(line: str, above: str = "") -> Iterator[Hit]:
    for start in _places_after(line, "://"):
        address = _word_at(line, start)
        if "@" not in address:
            continue
        # People leave "@" and "#" in passwords unescaped, so the host starts at the last "@".
        user_info = address.partition("/")[0].rpartition("@")[0]
        user, colon, password = user_info.partition(":")
        if colon and password != user and not is_stand_in(password) and password != "x-oauth-basic":
            yield Hit(start + len(user) + 1, start + len(user_info), "Password in URL")
        elif is_key_like(user) and "sentry" not in address:  # a Sentry DSN is made to be public
            yield Hit(start, start + len(user), "Token in URL")
    for host in _WEBHOOKS:
        for start in _places_after(line, host):
            path = trimmed(_word_at(line, start))
            if any(map(is_key_like, path.split("/"))):
                yield Hit(start, start + len(path), "Webhook URL")
    if "zapier" in line:
        for match in re.finditer(_ZAPIER, line):
            if not is_stand_in(match[1].rpartition("/")[2]):
                yield Hit(match.start(1), match.end(1), "Webhook URL")


def command_passwords(line: str, above: str = "") -> Iterator[Hit]:
    for option in _ANY_PROGRAM:
        for start in _places_after(line, option):
            opening = start - 1 if option.endswith("'") else start
            yield from _argument(line, opening, may_be_prose=True)
    lower = lowered(line)
    for program, options in _OPTIONS.items():
        for end in _places_after(lower, program):
            for start in _option_values(line, end - 1, options):
                # After a bare "-p", mysql prompts, and the next word is the database.
                if line.startswith(" ", start) and program not in ("mysql", "mariadb"):
                    start += 1
                if program in _TAKE_A_PAIR:
                    yield from _pair(line, start)
                else:
                    yield from _argument(line, start, may_be_prose=program == "wandb ")
    if "bundle" in lower:
        for match in re.finditer(_BUNDLER, line):
            yield from _pair(line, match.end())
    if "identified " in lower:
        for match in re.finditer(_SQL, line):
            yield from _argument(line, match.end(), may_be_prose=True)


def _option_values(line: str, start: int, options: tuple[str, ...]) -> Iterator[int]:
    """Where each of these options ends, in the command that goes on from `start`."""
    command = re.split(r"`|&&|; | \| ", line[start : start + _REACH], maxsplit=1)[0]
    for option in options:
        for place in _places_after(command, option):
            yield start + place


def _shell_word(line: str, start: int) -> tuple[int, str]:
    """The place and text of an argument, without its quotes."""
    if line.startswith(("'", '"'), start):
        return start + 1, line[start + 1 : start + _REACH].partition(line[start])[0]
    return start, trimmed(_word_at(line, start))


def _argument(line: str, start: int, *, may_be_prose: bool = False) -> Iterator[Hit]:
    place, value = _shell_word(line, start)
    is_word = value.replace("-", "").isalpha() and value.count("-") < 3 and not is_key_like(value)
    if may_be_prose and place == start and is_word:
        return  # "the --password flag"
    yield from _password(place, value)


def _pair(line: str, start: int) -> Iterator[Hit]:
    """The password of `user:password`, or a token that stands in place of the user."""
    place, value = _shell_word(line, start)
    user, _, password = value.partition(":")
    after_colon = place + len(user) + 1
    if password:
        yield from _password(after_colon, password)
    elif is_key_like(user):
        yield from _password(place, user)
    elif line.startswith((":'", ':"'), after_colon - 1):
        yield from _password(*_shell_word(line, after_colon))


def _password(start: int, value: str) -> Iterator[Hit]:
    is_port = value.replace(":", "").isdigit() and (len(value) <= 5 or ":" in value)
    if not is_stand_in(value) and not is_port and not value.startswith("-"):
        yield Hit(start, start + len(value), "Password in Command")
