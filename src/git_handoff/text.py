"""Bytes to text, and users' text to something safe to show."""

import re
from collections.abc import Iterator

from git_handoff.errors import HandoffError

MAX_FILE_BYTES = 5_000_000
MAX_LINE_CHARS = 100_000
BOM = "\ufeff"

# Terminal controls and line separators.
_CONTROLS = (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029)
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _CONTROLS}

# Characters that draw nothing. The patterns are compiled only for text that is not ASCII.
_TAGS = "\U000e0000-\U000e007f"  # an unseen copy of ASCII, which models read
_OVERRIDES = "\u202d\u202e"
_EMBEDDINGS = "\u202a-\u202c\u2066-\u2069"
_ZERO_WIDTH = "\u034f\u180e\u200b\u200d\u2060-\u2064\ufeff"
_IDEOGRAPH_SELECTORS = "\U000e0100-\U000e01ef"  # there are enough of them to spell any text
_SELECTORS = f"\ufe00-\ufe0f{_IDEOGRAPH_SELECTORS}"
_OTHER_MARKS = "\xad\u061c\u115f\u1160\u180b-\u180d\u200c\u200e\u200f\u206a-\u206f\u3164\uffa0\ufff9-\ufffb"
_INVISIBLE = f"[{_TAGS}{_OVERRIDES}{_EMBEDDINGS}{_ZERO_WIDTH}{_SELECTORS}{_OTHER_MARKS}]+"
# England's flag is a black flag, then "gbeng" in tags, then a cancel tag.
_FLAG = "\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,3}\U000e007f"
_LONGEST_HONEST_RUN = 3  # an emoji's selector and joiner, or a joiner between direction marks
_MOST_STRAY_RUNS = 2  # on a line; pasted text brings a pair of zero-width spaces now and then


class UnreadableError(HandoffError):
    """A file is not text that we can judge. The message says why, without naming the file."""


def too_large() -> UnreadableError:
    message = f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB"
    return UnreadableError(message, "move the bulk to another file and link to it")


def decode(data: bytes | None) -> str:
    """A file's text with "\\n" line ends and no BOM. None stands for a file too large to load."""
    if data is None or len(data) > MAX_FILE_BYTES:
        raise too_large()
    try:
        text = data.decode("utf-8").removeprefix(BOM)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnreadableError(f"not UTF-8 text (line {line})", "save it as UTF-8") from None
    if "\0" in text:
        raise UnreadableError("not UTF-8 text (it holds NUL bytes, as UTF-16 does)", "save it as UTF-8")
    text = unix_newlines(text)
    if len(text) > MAX_LINE_CHARS and max(map(len, text.split("\n"))) > MAX_LINE_CHARS:
        raise UnreadableError(
            f"has a line longer than the limit of {MAX_LINE_CHARS:,} characters",
            "move that line to another file and link to it",
        )
    return text


def salvage(data: bytes) -> str:
    """What can be read of bytes that `decode` may refuse: enough to find a key in UTF-16 or Latin-1."""
    return unix_newlines(data.replace(b"\0", b"").decode("utf-8", "replace")).removeprefix(BOM)


def is_binary(data: bytes) -> bool:
    """Whether `salvage` would find only noise, as in a picture. UTF-16 and a swap file hold text."""
    start = data[:8000]
    if b"\0" not in start or start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return False
    text = salvage(start)
    return text.count("\ufffd") > len(text) // 10


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """One line in which control characters, hidden text and undecodable bytes show as escapes."""
    return reveal(text).translate(_ESCAPES).encode("utf-8", "backslashreplace").decode()


def reveal(text: str) -> str:
    """The text with its hidden characters written as escapes."""
    if text.isascii() or not re.search(_INVISIBLE, text):
        return text
    lines = []
    for line in text.split("\n"):
        pieces, position = [], 0
        for run, _kind in hidden_text(line):
            pieces += [line[position : run.start()], ascii(run[0])[1:-1]]
            position = run.end()
        lines.append("".join(pieces) + line[position:])
    return "\n".join(lines)


def hidden_text(line: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each run of invisible characters that no emoji or script needs, and its kind."""
    runs = [] if line.isascii() else list(re.finditer(_INVISIBLE, line))
    if not runs:
        return
    import unicodedata

    is_right_to_left = any(
        unicodedata.bidirectional(char) in ("R", "AL") for char in filter(str.isalpha, line)
    )
    # Phones put this pair around a name that is copied. It cannot reorder text that runs one way.
    needless = _EMBEDDINGS if line.count("\u2068") != line.count("\u2069") else "\u202a-\u202c\u2066\u2067"
    stray = [run for run in runs if len(run[0]) > 1 and _neighbours(run).isascii()]
    for run in runs:
        kind = _hidden_kind(run, "" if is_right_to_left else needless)
        if not kind and len(stray) > _MOST_STRAY_RUNS and len(run[0]) > 1:
            kind = "invisible characters spread over a line"
        if kind:
            yield run, kind


def _neighbours(run: re.Match[str]) -> str:
    return run.string[run.start() - 1 : run.start()] + run.string[run.end() : run.end() + 1]


def _hidden_kind(run: re.Match[str], needless_controls: str) -> str:
    line, marks = run.string, run[0]
    before, neighbours = line[run.start() - 1 : run.start()], _neighbours(run)
    flag = re.match(_FLAG, before + marks)
    if flag:
        marks = marks[flag.end() - 1 :]
    if re.search(f"[{_TAGS}]", marks):
        return "tag characters"
    if re.search(f"[{_OVERRIDES}]", marks):
        return "a direction override"
    if needless_controls and re.search(f"[{needless_controls}]", marks):
        return "direction controls, with no right-to-left text"
    if len(marks) > _LONGEST_HONEST_RUN:
        return "a run of invisible characters"
    follows_ideograph = before.isalpha() and before >= "\u3400" and len(marks) == 1
    if re.search(f"[{_IDEOGRAPH_SELECTORS}]", marks) and not follows_ideograph:
        return "variation selectors, with no ideograph"
    # No Latin word needs one, and it would split a token so that the scan misses it.
    is_in_word = len(neighbours) == 2 and neighbours.isascii() and neighbours.isalnum()
    if is_in_word and re.search(f"[{_ZERO_WIDTH}{_SELECTORS}]", marks):
        return "an invisible character inside a word"
    return ""


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, cut at a word."""
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    cut = text.rfind(" ", limit // 2, limit - 2)
    return text[: cut if cut > 0 else limit - 3].rstrip(" ,;:.-") + "..."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
