"""The one kind of failure that users are meant to see, and how to add a library that is missing."""

import sys


class HandoffError(Exception):
    """Something kept us from judging or saving: a message, the way out, and exit code 2."""

    def __init__(self, message: str, help: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.help = help


def explain(error: Exception) -> HandoffError:
    """Word any failure for a user, who should never have to read a traceback."""
    if isinstance(error, HandoffError):
        return error
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return HandoffError(f"{place}{error.strerror or error}")
    # The exception's text may quote a note, and so a secret.
    return HandoffError(
        f"internal error ({type(error).__name__})",
        "run it again with HANDOFF_DEBUG=1 for a traceback, and report that",
    )


def install_command(requirement: str) -> str:
    """Name the library itself: on an index, `git-handoff[mcp]` could be anybody's package."""
    import shlex  # every hook loads this module, and none needs these
    from importlib.util import find_spec

    # pipx and uv leave pip out of a tool's environment.
    if find_spec("pip"):
        return shlex.join([sys.executable, "-m", "pip", "install", requirement])
    if "pipx" in sys.prefix:
        return shlex.join(["pipx", "inject", "git-handoff", requirement])
    return shlex.join(["uv", "pip", "install", "--python", sys.executable, requirement])
