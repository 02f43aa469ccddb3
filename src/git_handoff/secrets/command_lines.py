"""Credentials known by their place in a URL or a command line."""

import re
from collections.abc import Iterator

from git_handoff.secrets.labels import trimmed
from git_handoff.secrets.values import Hit, is_key_like, is_stand_in, lowered

# Whoever has the whole address of one of these can post to it.
_WEBHOOKS = (
    "hooks.slack.com/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "webhook.office.com/",
    "hooks.zapier.com/",
    "api.telegram.org/bot",
    "hc-ping.com/",
    "infura.io/v3/",
    "alchemy.com/v2/",
)
URL_CUES = ("://", *_WEBHOOKS)

# What follows each program's option is a password, or `user:password`. "-p" means a port to most others.
_OPTIONS = {
    "curl ": (" -u", " --user ", " --proxy-user "),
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
    "identified ": (" BY ", " by "),
}
_TAKE_A_PAIR = ("curl ", "http ")
_ANY_PROGRAM = ("--password ", "--passwd ", "--pass ", "requirepass ", "-storepass ", " PASSWORD '")
COMMAND_CUES = (*_OPTIONS, *(option.lower() for option in _ANY_PROGRAM))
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


def command_passwords(line: str, above: str = "") -> Iterator[Hit]:
    for option in _ANY_PROGRAM:
        for start in _places_after(line, option):
            yield from _argument(line, start - option.endswith("'"), may_be_prose=True)
    lower = lowered(line)
    for program, options in _OPTIONS.items():
        for end in _places_after(lower, program):
            command = re.split(r"`|&&|; | \| ", line[end - 1 : end + _REACH], maxsplit=1)[0]
            for option in options:
                for start in _places_after(command, option):
                    place = end - 1 + start
                    # After a bare "-p", mysql prompts, and the next word is the database.
                    if line[place : place + 1] == " " and program not in ("mysql", "mariadb"):
                        place += 1
                    prose = program == "identified "
                    yield from _argument(line, place, pair=program in _TAKE_A_PAIR, may_be_prose=prose)


def _argument(line: str, start: int, *, pair: bool = False, may_be_prose: bool = False) -> Iterator[Hit]:
    quoted = line[start : start + 1] in ("'", '"')
    if quoted:
        start += 1
        value = line[start : start + _REACH].partition(line[start - 1])[0]
    else:
        value = trimmed(_word_at(line, start))
    if pair:
        user, _, password = value.partition(":")
        start, value = (
            (start, user) if is_key_like(user) and not password else (start + len(user) + 1, password)
        )
    is_word = value.replace("-", "").isalpha() and value.count("-") < 3
    if may_be_prose and not quoted and is_word and not is_key_like(value):
        return  # "the --password flag"
    is_port = value.replace(":", "").isdigit() and (len(value) <= 5 or ":" in value)
    if not is_stand_in(value) and not is_port and not value.startswith("-"):
        yield Hit(start, start + len(value), "Password in Command")
