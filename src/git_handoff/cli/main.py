"""The `handoff` command group, and the one place where failures become messages."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from git_handoff import __version__
from git_handoff.findings import Refused
from git_handoff.report import mask, print_refusal, report_failure

# Where each command lives, as `<name>_command`. A module is imported only when its command is called.
_MODULES = {
    "agent-hook": "setup_commands",
    "board": "brief_commands",
    "check": "gate_commands",
    "graph": "read_commands",
    "init": "setup_commands",
    "log": "read_commands",
    "mcp": "setup_commands",
    "memory": "memory_commands",
    "pr": "brief_commands",
    "resume": "brief_commands",
    "search": "read_commands",
    "status": "gate_commands",
    "uninstall": "setup_commands",
    "verify": "gate_commands",
    "why": "read_commands",
    "wrap-up": "write_commands",
    "write": "write_commands",
}


@contextmanager
def _masked_usage_errors() -> Iterator[None]:
    """A usage error quotes what was typed."""
    try:
        yield
    except click.UsageError as error:
        message = mask(error.format_message())
        if message != error.format_message():
            raise click.UsageError(message, error.ctx) from None
        raise


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"git_handoff.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _masked_usage_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _masked_usage_errors():
                return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except Refused as refusal:
            print_refusal(refusal)
            ctx.exit(1)
        except Exception as error:
            ctx.exit(report_failure(error))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="handoff")
def cli() -> None:
    """Leave the next person a line with each commit, and a note with each stretch of work.

    \b
    Example:
      handoff init
      handoff write --summary "Reconnect now backs off" --next "Handle refunds"
      git commit -m "Retry dropped connections" -m "Next: add jitter"
      handoff resume
    """
