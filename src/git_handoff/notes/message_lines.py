"""What a commit message can say for a handoff: a `Next:` line, a waiver, and our trailers.

A message that has been through an editor must first be cut at git's scissors line.
"""

import os
from typing import NamedTuple

SUMMARY_KEY, NEXT_KEY, FILE_KEY = HANDOFF_KEYS = ("Handoff", "Handoff-Next", "Handoff-File")
WAIVER_KEY = "Handoff-Skip"
WAIVER_VARIABLE = "HANDOFF_SKIP"
NO_NEXT_STEP = "none"

_NEXT_LABELS = ("next", "next step", "next steps")
_SQUASH_OPENING = "Squashed commit of the following:"
_NOT_A_WAIVER = ("", "0", "false", "no")
_NOTHING_LEFT = ("none", "nothing", "n a", "na", "done", "all done", "nothing left")
# A step made of these words alone tells the next person nothing.
_EVASIVE_WORDS = frozenset(
    """continue continuing carry keep going go on proceed resume work working more it this that the with
    wip same as above before see next step steps etc stuff things x tbc later to be continued""".split()  # noqa: SIM905
)


class NextStep(NamedTuple):
    text: str  # on one line, without its label or bullet; empty for a label with nothing after it
    line: int  # from 1
    end: int
    label_line: int  # of the `Next:` that it stands on or under


def next_steps_in(message: str) -> list[str]:
    """The steps that a message honestly gives, in order. Any way to say that none is left gives "none"."""
    honest = []
    for step in written_next_steps(message):
        words = "".join(letter if letter.isalnum() else " " for letter in step.text.lower()).split()
        if " ".join(words) in _NOTHING_LEFT:
            honest.append(step._replace(text=NO_NEXT_STEP))
        elif not _EVASIVE_WORDS.issuperset(words) and not _is_template(step.text):
            honest.append(step)
    if honest and is_squash(message):
        # The older commits' steps are done by now. Git lists the newest commit first, and a forge last.
        newest = honest[0] if _SQUASH_OPENING in message else honest[-1]
        honest = [step for step in honest if step.label_line == newest.label_line]
    return list(dict.fromkeys(step.text for step in honest))


def is_squash(message: str) -> bool:
    """Whether git or a forge gathered this message from a branch's commits."""
    _, opening, number = message.partition("\n")[0].rstrip().rpartition(" (#")
    return _SQUASH_OPENING in message or (bool(opening) and number.removesuffix(")").isdigit())


def written_next_steps(message: str) -> list[NextStep]:
    """Each `Next:` line and each bullet below one, honest or not, with the lines that it wraps onto."""
    if "next" not in message.lower():
        return []
    # `git merge --squash` indents the messages that it gathers. Other indented text is quoted code.
    indent = "    " if _SQUASH_OPENING in message else ""
    steps: list[NextStep] = []
    in_list = in_fence = False
    fences_left = f"\n{message}".count(f"\n{indent}```")
    for number, line in enumerate(message.removeprefix("\ufeff").split("\n"), 1):
        line = line.removeprefix(indent).rstrip()
        label, colon, rest = line.partition(":")
        if line.startswith("```"):
            fences_left -= 1
            in_fence, in_list = not in_fence and fences_left > 0, False  # one that never closes hides nothing
        elif in_fence:
            continue
        elif colon and label.rstrip().lower() in _NEXT_LABELS:
            steps.append(NextStep(_after_bullet(rest) or rest.strip(), number, number, number))
            in_list = True
        elif not in_list:
            continue
        elif not line:
            in_list = not steps[-1].text  # `-m "Next:" -m "- ..."` leaves an empty line between the two
        elif _after_bullet(line):
            steps.append(NextStep(_after_bullet(line), number, number, steps[-1].label_line))
        elif (steps[-1].end == number - 1 or line[0].isspace()) and not _ends_a_step(line):
            steps[-1] = steps[-1]._replace(text=f"{steps[-1].text} {line.strip()}".lstrip(), end=number)
        else:
            in_list = False
    return steps


def waiver_in(message: str) -> str:
    """The reason, from any line but the subject: a squash indents trailers and buries them."""
    lines = message.split("\n")
    for number in range(len(lines) - 1, 0, -1):
        key, _, reason = lines[number].strip().partition(":")
        if key.lower() == WAIVER_KEY.lower() and is_waiver(reason):
            # A long reason is folded, as git folds a trailer: onto lines that are indented further.
            for line in lines[number + 1 :]:
                if not line.strip() or _indent(line) <= _indent(lines[number]):
                    break
                reason += line
            return " ".join(reason.split())
    return ""


def requested_waiver() -> str:
    """The reason in HANDOFF_SKIP, on one line."""
    reason = " ".join(os.environ.get(WAIVER_VARIABLE, "").split())
    return reason if is_waiver(reason) else ""


def is_waiver(value: str) -> bool:
    return value.strip().lower() not in _NOT_A_WAIVER


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _after_bullet(line: str) -> str:
    marker, _, text = line.strip().partition(" ")
    is_numbered = marker[:-1].isdigit() and marker[-1] in ".)"
    if marker in ("-", "*", "+", "•") or is_numbered:
        return text.strip().removeprefix("[ ]").strip()
    return ""


def _ends_a_step(line: str) -> bool:
    """A trailer, a comment or git's own remark is no continuation of the step above it."""
    key, colon, _ = line.partition(": ")
    is_trailer = bool(colon) and (key.replace("-", "").isalnum() or key == "BREAKING CHANGE")
    return is_trailer or line.startswith(("# ", "#\t", "(cherry picked from", "---")) or line == "#"


def _is_template(text: str) -> bool:
    from git_handoff.notes.placeholders import is_placeholder  # most messages never get this far

    return is_placeholder(text)
