"""Times git-handoff beside towncrier and detect-secrets. Start it with benchmarks/run."""

import argparse
import os
import platform
import subprocess
import tempfile
from pathlib import Path

import agent_cases
import command_cases
import hook_cases
import range_cases
import team_cases
from repos import seal

GROUPS = {
    "hooks": hook_cases.plain,
    "edits": hook_cases.hand_edited,
    "frameworks": hook_cases.frameworks,
    "large": hook_cases.large,
    "ranges": hook_cases.ranges,
    "growth": range_cases.growth,
    "commands": command_cases.commands,
    "briefs": command_cases.briefs,
    "team": team_cases.team,
    "agents": agent_cases.agent_hooks,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}; default: all")
    parser.add_argument("--rounds", type=int, default=21, help="runs of each quick case")
    parser.add_argument("--samples", type=Path, help="a folder of real handoffs to edit, for `edits`")
    parser.add_argument("--clones", type=Path, help="a folder of real repositories, for `briefs`")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"unknown group: {', '.join(unknown)}")
    git = subprocess.run(["git", "--version"], capture_output=True, text=True).stdout.strip()
    print(f"Python {platform.python_version()}, {git}, {os.cpu_count()} cores ({platform.machine()})")
    with tempfile.TemporaryDirectory() as scratch:
        seal(scratch)
        for name in options.groups or GROUPS:
            GROUPS[name](Path(scratch), options)


if __name__ == "__main__":
    main()
