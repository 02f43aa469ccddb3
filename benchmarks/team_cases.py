"""`board` and `pr`, small and large."""

import random
import time

from repos import build, git, note, source_path
from timing import Case, heading, race, row


def add_branches(folder, branches, commits):
    """Branches of main. Each commit has work and a `Next:` line, and every fifth has a note."""
    chance, now, stream = random.Random(2), int(time.time()), []
    for branch in range(branches):
        for number in range(commits):
            path, message = source_path(chance.randrange(200)), f"Change {number}\n\nNext: test it\n"
            files = {path: f"value = {branch}\n" * (number + 12)}
            if number % 5 == 1:
                files[f".handoff/notes/2027-01/{number:05}-{branch}.md"] = note(chance, now, path)
            stream.append(
                f"commit refs/heads/work{branch}\ncommitter Bench <bench@example.com> {now} +0000\n"
            )
            stream.append(f"data {len(message)}\n{message}" + ("" if number else "from refs/heads/main^0\n"))
            stream += [f"M 644 inline {name}\ndata {len(text)}\n{text}\n" for name, text in files.items()]
    git(folder, "fast-import", "--quiet", input="".join(stream).encode())
    git(folder, "switch", "-q", "work0")
    return folder


def team(scratch, options):
    sizes = {"small": (2, 5), "branches": (200, 5), "commits": (1, 1000)}
    repos = {name: add_branches(build(scratch / f"team-{name}"), *size) for name, size in sizes.items()}
    heading("board and pr", "large", "small", "slower", "memory")
    for command, large, label in (
        ("board", "branches", "board, 200 branches beside 2"),
        ("pr", "commits", "pr, 1,000 commits beside 5"),
    ):
        cases = {name: Case(repos[name], [["handoff", command]]) for name in (large, "small")}
        times = race(cases, min(options.rounds, 5))
        row(
            label,
            times[large].ms,
            times["small"].ms,
            times[large].ms / times["small"].ms,
            times[large].megabytes,
        )
