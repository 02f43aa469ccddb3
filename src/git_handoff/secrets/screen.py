"""The cheap test that clears a line before detect-secrets is loaded.

It holds no rule of its own. It asks our plugins' detectors, and looks for the opaque runs outside which
the engine believes no stock plugin.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from git_handoff.secrets import command_lines, labels, tokens
from git_handoff.secrets.values import lowered


class Line(NamedTuple):
    number: int
    text: str
    previous: str  # where a "nextline" pragma would stand
    above: str  # what introduces it: its table's header, its key's header, else the last line of text


# A detector finds nothing unless the line, or the one that introduces it, holds one of its cues.
_CUED = (
    (labels.CUES, labels.labelled_values),
    (command_lines.URL_CUES, command_lines.url_credentials),
    (command_lines.COMMAND_CUES, command_lines.command_passwords),
    (tokens.CUES, tokens.private_keys),
)
_INTRODUCTION_CHARS = 600


def read_lines(text: str) -> Iterator[Line]:
    """Each line that is not empty, with its context."""
    previous = above = ""
    in_key = in_table = False
    for number, line in enumerate(text.split("\n"), 1):
        bare = line.strip()
        if bare:
            yield Line(number, line, previous, above)
            stays = (in_table and "|" in line) or (in_key and (tokens.body_of(line) or ": " in line))
            if not stays and not (bare.startswith(("```", "~~~")) and not in_key):
                in_key, in_table = (
                    tokens.opens_key(line) or tokens.opens_public_block(line),
                    False,
                )
                if bare.startswith(("|", "-", ":")) and "|" in bare and not bare.strip("|-: "):
                    in_table = True
                else:
                    above = line[-_INTRODUCTION_CHARS:]
        else:
            in_table = False
        previous = line


def suspects(text: str, numbers: Collection[int] | None = None) -> list[Line]:
    """The lines, of those asked for, that the engine must see."""
    lines = [line for line in read_lines(text) if numbers is None or line.number in numbers]
    # Most lines also introduce the next one, and most texts hold few cues: look at each once, for those few.
    lower = {own: lowered(own) for line in lines for own in (line.text, line.above)}
    everything = "\n".join(lower.values())
    cued = [
        ({own for cue in present for own in lower if cue in lower[own]}, find)
        for cues, find in _CUED
        if (present := list(filter(everything.__contains__, cues)))
    ]

    def is_suspect(line: Line) -> bool:
        if tokens.runs(line.text) and (tokens.opaque_runs(line.text) or any(tokens.vendor_tokens(line.text))):
            return True
        for texts, find in cued:
            if (line.text in texts or line.above in texts) and any(find(line.text, line.above)):
                return True
        return False

    return list(filter(is_suspect, lines))
