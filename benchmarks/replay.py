"""How often the gate interrupts real work: replays histories through the hooks of the `handoff` on PATH.

    python benchmarks/replay.py FOLDER [--commits 100] [--setting "note_after = 500"]

FOLDER holds clones, directly or one level down. The last commits on each one's first-parent line are made
again on `main` of a scratch repository, so a merged branch is one large commit. Each gets a Next line, and
each sitting ends in a push. A refusal is answered with a note, and the pair counts as one interruption.
A project's own handoff and memory files are left out, so that no note comes for free. None of its code runs.
"""

import argparse
import os
import subprocess
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from repos import git, seal

from git_handoff.places import Places
from git_handoff.settings import SETTINGS_FILE, Settings

BREAK_SECONDS = 2 * 3600  # a longer pause, or another author, starts a new sitting
COLUMNS = ("commits", "sittings", "refused commits", "refused pushes")
PLACES = Places(Settings(), has_log=False)


class Commit(NamedTuple):
    id: str
    time: str
    author: str


def last_commits(clone, count):
    listing = git(clone, "log", "--first-parent", f"-{count}", "--format=%H %at %an <%ae>")
    return [Commit(*line.split(" ", 2)) for line in reversed(listing.decode(errors="replace").splitlines())]


def stage_changes(repo, old, new):
    """Make the changes between two trees in the index and the working copy. False if there are none."""
    fields = git(repo, "diff-tree", "-r", "-z", old, new).split(b"\0")
    changes = {}
    for details, path in zip(fields[::2], fields[1::2], strict=False):
        name = os.fsdecode(path)
        if name != SETTINGS_FILE and not PLACES.is_scanned(name):
            _, mode, _, blob, _ = details.split()
            changes[path] = (mode, blob)
    blobs = b"".join(blob + b"\n" for _, blob in changes.values())
    found = git(repo, "cat-file", "--batch-check=%(objectname)", input=blobs).splitlines()
    entries, written = b"", b""
    for (path, (mode, blob)), answer in zip(changes.items(), found, strict=True):
        if answer == blob:  # not a deletion, a submodule, or a blob that a partial clone lacks
            entries += b"%s %s\t%s\0" % (mode, blob, path)
            written += path + b"\0"
        elif not int(mode):
            entries += b"0 %s\t%s\0" % (blob, path)
    git(repo, "update-index", "-z", "--index-info", input=entries)
    git(repo, "clean", "-dfqx")
    git(repo, "checkout-index", "-z", "--force", "--index", "--stdin", input=written)
    return bool(git(repo, "diff", "--cached", "--name-only"))


def handoff(repo, *arguments):
    subprocess.run(["handoff", *arguments], cwd=repo, check=True, capture_output=True)


def write_note(repo, number, *options):
    # Spelled in letters, since release 0.1.0 takes no changed number for new content.
    part = "".join("abcdefghij"[int(digit)] for digit in str(number))
    handoff(repo, "write", "--summary", f"Finished the part named {part}x", "--next", "Review it", *options)


def is_refused(repo, *command):
    """Whether freshness refuses a git command. Any other failure ends the run."""
    result = subprocess.run(["git", *command], cwd=repo, capture_output=True, text=True, errors="replace")
    if result.returncode and "handoff write" not in result.stderr:
        raise SystemExit(f"git {command[0]} failed:\n{result.stderr}")
    return bool(result.returncode)


def start(clone, scratch, first, settings):
    """A gated repository and its remote, which hold the files of the first commit."""
    repo, remote = scratch / "repo", scratch / "origin.git"
    git(scratch, "init", "-q", "-b", "main", repo)
    git(scratch, "init", "-q", "--bare", remote)
    git(repo, "remote", "add", "origin", remote)
    objects = git(clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    for git_dir in (repo / ".git", remote):
        (git_dir / "objects/info/alternates").write_bytes(objects)
    handoff(repo, "init")
    (repo / SETTINGS_FILE).write_text("\n".join(["# Replayed.", *settings, ""]))
    git(repo, "add", SETTINGS_FILE)
    write_note(repo, 0)
    stage_changes(repo, git(repo, "mktree", input=b"").decode().strip(), first.id)
    git(repo, "commit", "--no-verify", "-m", "Start")
    git(repo, "push", "--no-verify", "--set-upstream", "origin", "main")
    return repo


def ends_sitting(commit, following):
    if not following or following.author != commit.author:
        return True
    return abs(int(following.time) - int(commit.time)) > BREAK_SECONDS


def replay(clone, scratch, count, settings):
    history = last_commits(clone, count + 1)
    repo = start(clone, scratch, history[0], settings)
    counts = Counter()
    has_unpushed = False
    for number, (previous, commit) in enumerate(pairwise(history), 1):
        if stage_changes(repo, previous.id, commit.id):
            counts["commits"] += 1
            has_unpushed = True
            message = ("-m", f"Change {number}", "-m", "Next: test the part that this changed")
            command = ("commit", "--author", commit.author, *message)
            if is_refused(repo, *command):
                counts["refused commits"] += 1
                write_note(repo, 2 * number)
                git(repo, *command)
        following = history[number + 1] if number + 1 < len(history) else None
        if has_unpushed and ends_sitting(commit, following):
            counts["sittings"] += 1
            has_unpushed = False
            if is_refused(repo, "push"):
                counts["refused pushes"] += 1
                write_note(repo, 2 * number + 1, "--commit")
                git(repo, "push")
    return counts


def row(name, counts):
    interruptions = counts["refused commits"] + counts["refused pushes"]
    cells = "".join(f"{counts[column]:>17}" for column in COLUMNS)
    print(f"{name:<32}{cells}{100 * interruptions / max(counts['commits'], 1):>17.1f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--commits", type=int, default=100, help="how many of each history")
    parser.add_argument("--setting", action="append", default=[], help=f"a line for {SETTINGS_FILE}")
    options = parser.parse_args()
    folders = [*options.folder.glob("*/"), *options.folder.glob("*/*/")]
    clones = [path for path in folders if (path / "objects").is_dir() and (path / "HEAD").is_file()]
    if not clones:
        parser.error(f"{options.folder} holds no clone")
    print(f"{'':<32}" + "".join(f"{column:>17}" for column in (*COLUMNS, "per 100 commits")))
    total = Counter()
    for clone in sorted(clones):
        with tempfile.TemporaryDirectory() as scratch:
            seal(scratch)
            counts = replay(clone.resolve(), Path(scratch), options.commits, options.setting)
        row(clone.relative_to(options.folder).parts[0], counts)
        total += counts
    row("all", total)


if __name__ == "__main__":
    main()
