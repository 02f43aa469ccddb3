"""Whether push and `verify` grow in step with their input: many tags, and a log of many entries."""

import random
import subprocess
import time

from repos import git, note, source_path
from timing import Case, heading, race, row

_LOG = "docs/memory/agent-handoffs.md"
_START = 1_700_000_000


def growth(scratch, options):
    heading("ten times the input", "large", "small", "as long", "memory")
    for name, make, size in (("push --tags, {} tags", _tags, 20), ("verify, a log of {} entries", _log, 100)):
        cases = {count: make(scratch / f"{make.__name__}-{count}", count) for count in (size, 10 * size)}
        small, large = race(cases, 3).values()
        ratio = large.ms / small.ms
        row(name.format(f"{10 * size:,}"), large.ms, small.ms, ratio, large.megabytes, "linear", ratio <= 10)


def _tags(folder, count):
    """Each commit has a note and a tag, and the remote has only the first."""
    _import(folder, ((f".handoff/notes/{number:04}.md", text) for number, text in enumerate(_notes(count))))
    commits = git(folder, "rev-list", "origin/main..main").decode().split()
    pushed = "".join(
        f"refs/tags/v{n} {tip} refs/tags/v{n} {'0' * len(tip)}\n" for n, tip in enumerate(commits)
    )
    return Case(folder, [[".git/hooks/pre-push", "origin", "url"]], stdin=pushed.encode())


def _log(folder, count):
    """Each commit adds one entry to the same file."""

    def versions():
        log = "# Agent Handoffs\n"
        for number, text in enumerate(_notes(count)):
            date = time.strftime("%Y-%m-%d %H:%M", time.gmtime(_START + 3600 * number))
            log += f"\n## {date} - Handoff\n" + text.partition("\n")[2].replace("\n## ", "\n### ")
            yield _LOG, log

    _import(folder, versions())
    return Case(folder, [["handoff", "verify"]])


def _notes(count):
    chance = random.Random(1)
    return (note(chance, _START + 3600 * number, source_path(0)) for number in range(count))


def _import(folder, files):
    """A gated repository whose first commit is on `origin`, and then a commit for each file and text."""
    git(folder.parent, "init", "-q", "-b", "main", folder)
    subprocess.run(["handoff", "init"], cwd=folder, check=True, capture_output=True)
    git(folder, "commit", "--no-verify", "-m", "Start")
    git(folder, "update-ref", "refs/remotes/origin/main", "main")
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE) as importer:
        importer.stdin.write(b"reset refs/heads/main\nfrom refs/remotes/origin/main\n")
        for number, (path, text) in enumerate(files):
            header = f"committer Bench <bench@example.com> {2_000_000_000 + number} +0000\ndata 7\nChange\n"
            change = f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
            importer.stdin.write(f"commit refs/heads/main\n{header}{change}".encode())
