"""How to spell `handoff` in a printed fix, so that it runs for whoever reads it."""

import os
import re
import shlex
import sys

_COMMANDS = "board|check|graph|init|log|mcp|memory|pr|resume|search|status|uninstall|verify|why|wrap-up|write"
# After a word, as in "a handoff write", the name is prose.
_AS_COMMAND = rf"(^\s*|[:&|(`]\s*|\b(?:run|then|with|or|use) )handoff(?= (?:{_COMMANDS})\b)"
_ENDING = ".exe" if os.name == "nt" else ""


def runnable(advice: str) -> str:
    """A line of our own advice, with each `handoff` command spelled for this reader."""
    # Whoever reads a CI log runs the fix on another machine.
    if "handoff " not in advice or os.environ.get("CI") or is_on_path():
        return advice
    return re.sub(_AS_COMMAND, lambda found: found[1] + shlex.join(command()), advice)


def command() -> list[str]:
    """The words that start this program: its name if PATH finds it, else its place."""
    if is_on_path():
        return ["handoff"]
    script = os.path.join(os.path.dirname(sys.executable), f"handoff{_ENDING}")
    return [script] if os.path.exists(script) else [sys.executable, "-P", "-m", "git_handoff"]


def is_on_path() -> bool:
    """Whether `handoff` starts a git-handoff, and no other program of that name, in the user's shell."""
    folders = os.get_exec_path()
    # pre-commit and prek put a hook's private environment on PATH for that hook alone.
    if os.environ.get("PRE_COMMIT") and os.path.basename(sys.prefix).startswith(("py_env-", "python-")):
        folders = [folder for folder in folders if os.path.dirname(folder) != sys.prefix]
    for folder in folders:
        script = os.path.join(folder, f"handoff{_ENDING}")
        if os.access(script, os.X_OK):
            homes = (folder, os.path.dirname(os.path.realpath(script)))
            return any(os.path.exists(os.path.join(home, f"git-handoff{_ENDING}")) for home in homes)
    return False
