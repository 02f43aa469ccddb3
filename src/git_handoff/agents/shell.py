"""Reading the command line that an agent gives its shell, as far as that can be done without running it."""

import os
import re
import shlex
from itertools import pairwise
from typing import NamedTuple

_MOST_CHARS = 20_000
_MOST_DEPTH = 20
_OPERATORS = "();<>|&\n"
_HERE_DOCUMENT = (
    r"""(?s)<<-?[ \t]*(?P<quote>['"\\]?)(?P<end>\w+)['"]?(?P<rest>[^\n]*)\n"""
    r"(?P<body>(?:.*?\n)??)\t*(?P=end)(?=\n|$)"
)
# The next piece of a line. Single quotes and comments mean nothing inside double quotes.
_QUOTED_PIECE = re.compile(r"(?P<opening>\$\()|`(?:\\.|[^`\\])*`|\\.|\w+|.", re.DOTALL)
_PIECE = re.compile(
    r"""(?P<opening>\$?\(|"|case(?=\s+\S+\s+in\b))|(?P<comment>(?<![^\s;&|(])#[^\n]*)"""
    r"|'[^']*'|`(?:\\.|[^`\\])*`|\\.|\w+|.",
    re.DOTALL,
)
_CLOSING = {'"': '"', "$(": ")", "(": ")", "case": "esac"}  # a `case` has brackets that close nothing
_UNESCAPED = {"\\\n": " ", "\\$": "$", "\\`": "`"}  # shlex would leave these as they are
_OUTPUT = "$\0"  # stands in a word for what a command substitution prints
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
        line = re.sub(_HERE_DOCUMENT, _without_here_document, line)
    if len(line) > _MOST_CHARS or "\0" in line:
        return None
    try:
        return _read(line, folder)
    except ValueError:
        return None


def _without_here_document(found: re.Match[str]) -> str:
    """Its text is only data, but unless the end word is quoted, the shell runs the substitutions in it."""
    if found["quote"] or not re.search(r"\$\(|`", found["body"]):
        return found["rest"]
    body = found["body"].replace('"', "")
    return f'<"{body}"{found["rest"]}'


def _read(line: str, folder: str) -> list[Command]:
    """The commands of a substitution follow the command that holds it."""
    line, scripts = _split_substitutions(line)
    lexer = shlex.shlex(line + "\n", posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    found: list[Command] = []
    substituted: list[Command] = []
    words: list[str] = []
    outer_folders: list[str] = []
    redirection = writes = ""
    for token in lexer:
        for _ in range(token.count(_OUTPUT)):
            substituted += _read(scripts.pop(0), folder)
        word = token.replace(_OUTPUT, "$")
        if not token or token.strip(_OPERATORS):
            if not redirection:
                words.append(word)
            elif ">" in redirection and not word.isdigit() and word != "/dev/null":
                writes = word
            redirection = ""
        elif ("<" in token or ">" in token) and not token.endswith("("):  # `<(` starts a subshell
            redirection = token
            if words[-1:] in (["1"], ["2"]):
                words.pop()
        else:
            while words and re.fullmatch(_PREFIX, words[0], re.DOTALL):
                del words[0]
            if words[:1] == ["cd"]:
                folder = os.path.join(folder, os.path.expanduser(words[-1]))
            elif words:
                found += _unwrapped(Command(folder, words, writes))
            found += substituted
            words, substituted = [], []
            redirection = writes = ""
            # A subshell's `cd` ends with it.
            for character in token:
                if character == "(":
                    outer_folders.append(folder)
                elif character == ")" and outer_folders:
                    folder = outer_folders.pop()
    return found


def _split_substitutions(line: str) -> tuple[str, list[str]]:
    """The line without comments and with a mark for each outermost substitution, and their scripts.

    shlex knows neither, and would swallow a comment's line end with it.
    """
    outer = ""
    scripts: list[str] = []
    unclosed: list[str] = []  # the quotes and brackets that are open here
    position = 0
    while position < len(line):
        found = (_QUOTED_PIECE if unclosed[-1:] == ['"'] else _PIECE).match(line, position)
        assert found
        piece, position = found[0], found.end()
        was_inside = "$(" in unclosed
        if found.lastgroup == "opening":
            unclosed.append(piece)
        elif unclosed and piece == _CLOSING[unclosed[-1]]:
            unclosed.pop()
        if len(unclosed) > _MOST_DEPTH:
            raise ValueError("nested too deeply")
        if was_inside:
            scripts[-1] += piece if "$(" in unclosed else ""
        elif piece == "$(" or piece.startswith("`"):
            outer += _OUTPUT
            scripts.append(piece[1:-1])
        elif found.lastgroup != "comment":
            outer += _UNESCAPED.get(piece, piece)
    return outer, scripts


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
