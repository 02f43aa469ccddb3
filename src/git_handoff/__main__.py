"""The `handoff` program. Hooks and a plain `write` branch off here, before click is imported."""

import gc
import io
import os
import sys


def main() -> None:
    gc.set_threshold(100_000)  # at the default, the collector runs many times during imports alone
    # Notes and paths are UTF-8 whatever the locale says.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"]:
        from git_handoff.hooks.entry import run_hook

        _leave(run_hook(arguments[1:]))
    if arguments[:1] == ["agent-hook"] and not {"-h", "--help"} & set(arguments):
        from git_handoff.agents.agent_hooks import run_agent_hook

        _leave(run_agent_hook(arguments[1:]))
    if arguments[:1] == ["write"]:
        from git_handoff.cli.write_flags import plain_content, run_write

        content = plain_content(arguments[1:])
        if content:
            _leave(run_write(content))
    from git_handoff.cli.main import cli

    cli(prog_name="handoff")


def _leave(code: int) -> None:
    """All files are closed by now, and taking the interpreter apart would add a tenth to the time."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


if __name__ == "__main__":
    main()
