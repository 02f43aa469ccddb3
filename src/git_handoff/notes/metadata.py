"""Dates, and other lines that say when, where and by whom a handoff was written."""

import re
from functools import lru_cache

from git_handoff.notes.headings import letters, phrases
from git_handoff.notes.markup import cells, split_label
from git_handoff.notes.words import word_count

DATE, BRANCH, AUTHOR, DETAIL = "date", "branch", "author", "detail"

_NAMES = {
    DATE: """date, time, date time, timestamp, updated, last updated, last update, last modified, created,
        last refreshed, last edited, updated at, updated on, created at, generated, written, as of,
        session date, datum, fecha, data, mis à jour, дата, обновлено, 日期, 更新时间, 最后更新, 日付, 更新日,
        最終更新, 날짜""",
    BRANCH: """branch, current branch, git branch, working branch, branche, rama, ветка, 分支, ブランチ,
        브랜치""",
    AUTHOR: """author, authors, by, updated by, last updated by, written by, owner, autor, auteur,
        автор, 作者, 작성자""",
    DETAIL: """agent, model, from, to, session, session id, commit, last commit, head, base, version,
        protocol version, phase, project, repo, repository, issue, ticket, pr, duration""",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in phrases(names)}
_STAMPS = ("last updated", "last modified", "last refreshed", "updated", "generated", "written", "as of")
_LONGEST = 300
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name: number for number, month in enumerate(_MONTHS.split(), 1) for name in (month, month[:3])
} | {"sept": 9}


def date_in(text: str) -> str | None:
    """The first date as "YYYY-MM-DD[ HH:MM]"; "" when day and month could be either way round; else None."""
    if "20" not in text:
        return None
    # Numbers stand at the odd places, with the text between them at the even ones.
    pieces = [*re.split("([0-9]+)", text[:300]), "", "", "", ""]
    for place in range(1, len(pieces) - 4, 2):
        is_year = len(pieces[place]) == 4 and pieces[place].startswith("20")
        found = _around(pieces, place) if is_year else None
        if not found:
            continue
        month, day, last = found
        if not month:
            return ""
        if month <= 12 and 1 <= day <= 31:
            return f"{pieces[place]}-{month:02}-{day:02}{_time(pieces[last + 1 : last + 6])}"
    return None


def _around(pieces: list[str], year: int) -> tuple[int, int, int] | None:
    """Month (0 if ambiguous), day, and the place of the date's last number."""
    after, month, between, day = pieces[year + 1 : year + 5]
    if (after, between) in (("-", "-"), ("/", "/"), (".", "."), ("年", "月")) and 0 < len(day) <= 2:
        return (int(month), int(day), year + 4) if int(month) else None
    if year < 3 or len(pieces[year - 2]) > 2:
        return None
    before, number = pieces[year - 1], int(pieces[year - 2])
    if year >= 5 and before in ("-", "/", ".") and pieces[year - 3] == before:
        first = int(pieces[year - 4])
        if first > 12 or first == number or before == ".":
            return number, first, year
        return (first if number > 12 else 0), number, year
    named = _month_ending(before) if len(before) < 20 else 0  # "4 May 2027"
    if before.strip(", ") in ("", "st", "nd", "rd", "th"):
        named = _month_ending(pieces[year - 3])  # "May 4th, 2027"
    return (named, number, year) if named else None


def _month_ending(text: str) -> int:
    return _MONTH_NUMBERS.get(letters(text[-20:]).rpartition(" ")[2], 0)


def _time(pieces: list[str]) -> str:
    gap, hours, colon, minutes, rest = [*pieces, "", "", "", "", ""][:5]
    if colon != ":" or len(minutes) != 2 or gap.strip(" ,~-–—(@日") not in ("", "T", "at"):
        return ""
    hour, half = int(hours), rest.lower().split()[:1]
    if half in (["am"], ["pm"]):
        hour = hour % 12 + (12 if half == ["pm"] else 0)
    return f" {hour:02}:{minutes}" if hour < 24 and int(minutes) < 60 else ""


@lru_cache(maxsize=1024)
def field_of(label: str) -> str:
    """DATE, BRANCH, AUTHOR, DETAIL, or "" for a label that is not metadata."""
    return _FIELDS.get(letters(label), "")


def fields_in(text: str) -> dict[str, str]:
    """The values on a line that holds metadata alone, by field; empty for any other text."""
    if len(text) > _LONGEST or "\n" in text or not any(map(text.__contains__, (":", "：", "|", "20"))):
        return {}
    if text.startswith("|"):
        row = cells(text)
        text = ": ".join(row).replace("*", "") if len(row) == 2 else ""
    elif text[:1] in ("_", "*") and text[1:2] != text[:1]:
        text = text.strip("_*")
    fields: dict[str, str] = {}
    for piece in text.replace(" · ", "|").replace(" • ", "|").split("|"):
        label, value, _ = split_label(piece.strip())
        field = field_of(label) if label else ""
        if field and _fits(field, value):
            fields.setdefault(field, value)
        elif not field and _is_stamp(piece):
            fields.setdefault(DATE, piece)
        elif not fields or len(value.split()) > 2:
            return {}
    return fields


def _fits(field: str, value: str) -> bool:
    """Whether a value is a mere value: "Session: expiry now works" is news."""
    words = value.split()
    if not words or len(words) > 10:
        return False
    outside = value.partition(" (")[0].split() if value.endswith(")") else words
    if len(outside) <= 2:
        return True
    if field == DATE:
        return date_in(value) is not None and sum(map(str.isalpha, outside)) <= 5
    if field == BRANCH:
        return len(outside) <= 5 and not words[0].isalpha()
    return len(outside) <= 5 and (field == AUTHOR or not any(word[0].islower() for word in outside[1:]))


def _is_stamp(text: str) -> bool:
    """A date alone, or after words such as "Last updated"."""
    if len(text) > 70 or date_in(text) is None:
        return False
    words = letters(text)
    for stamp in _STAMPS:
        if words.startswith(stamp):
            rest = words.removeprefix(stamp).split()
            return len(rest) <= 2 or ("by" in rest[:4] and len(rest) <= 6)
    return not word_count(text)


def branch_name(value: str) -> str:
    words = value.replace("`", " ").replace("*", " ").split()
    name = words[0].strip("\"',;") if words else ""
    return "" if name.startswith(("(", "<", "[", "{")) else name
