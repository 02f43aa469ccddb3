"""Reading the command line that an agent gives its shell, as far as that can be done without running it."""

import os
import re
import shlex
from itertools import pairwise
from typing import NamedTuple

_MOST_CHARS = 20_000
_OPERATORS = "();<>|&\n"
_HERE_DOCUMENT = r"(?s)<<-?[ \t]*['\"]?(\w+)['\"]?([^\n]*)\n(?:.*?\n)??\t*\1(?=\n|$)"
_QUOTED_OR_COMMENT = r"""('[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\.)|(?<![^\s;&|(])#.*"""
# Words that can stand before the program's name. Numbers and options are their arguments.
_PREFIX = (
    r"\w+=.*|-.*|\d\w*|[!{]|if|then|elif|else|do|while|until"
    r"|command|env|exec|nice|nohup|sudo|time|timeout|xargs"
)
_SHELLS = ("sh", "bash", "zsh")
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")


class Command(NamedTuple):
    folder: str
    words: list[str]  # for git, without the options before its subcommand
    writes: str = ""  # where its output is sent

    @property
    def git(self) -> str:
        """The subcommand of git that it runs, if any."""
        return self.words[1] if self.words[0] == "git" and len(self.words) > 1 else ""


def commands(line: str, folder: str) -> list[Command] | None:
    """The simple commands in order, following `cd`. None when the line cannot be read."""
    if "<<" in line:
        line = re.sub(_HERE_DOCUMENT, r"\2", line)
    if len(line) > _MOST_CHARS:
        return None
    # A comment ends at its line's end, which shlex would swallow with it.
    line = re.sub(_QUOTED_OR_COMMENT, r"\1", line).replace("\\\n", " ")
    lexer = shlex.shlex(line + "\n", posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = iter(list(lexer))
    except ValueError:
        return None
    found: list[Command] = []
    words: list[str] = []
    outer_folders: list[str] = []
    writes = ""
    for token in tokens:
        if not token or token.strip(_OPERATORS):
            words.append(token)
        elif "<" in token or ">" in token:
            target = next(tokens, "")
            if words[-1:] in (["1"], ["2"]):
                words.pop()
            if ">" in token and not target.isdigit() and target != "/dev/null":
                writes = target
        else:
            while words and re.fullmatch(_PREFIX, words[0], re.DOTALL):
                del words[0]
            if words[:1] == ["cd"]:
                folder = os.path.join(folder, os.path.expanduser(words[-1]))
            elif words:
                found += _unwrapped(Command(folder, words, writes))
            words, writes = [], ""
            # A subshell's `cd` ends with it.
            for character in token:
                if character == "(":
                    outer_folders.append(folder)
                elif character == ")" and outer_folders:
                    folder = outer_folders.pop()
    return found


def _unwrapped(command: Command) -> list[Command]:
    program, *arguments = command.words
    program = os.path.basename(program).removesuffix(".exe")
    folder = command.folder
    if program == "eval":
        return commands(" ".join(arguments), folder) or [command]
    for option, script in pairwise(arguments if program in _SHELLS else ()):
        if re.fullmatch(r"-[a-z]*c", option):
            return commands(script, folder) or [command]
    while program == "git" and len(arguments) > 1 and arguments[0].startswith("-"):
        option = arguments.pop(0)
        value = arguments.pop(0) if option in _GIT_OPTIONS_WITH_VALUE else ""
        if option == "-C":
            folder = os.path.join(folder, value)
    return [Command(folder, [program, *arguments], command.writes)]
