"""False alarms on real projects' Markdown. No value is ever printed, as one may be a real credential.

python benchmarks/secret_alarms.py FOLDER_OF_CLONES [--list]

Every repository under the folder is read at HEAD, bare ones too. A note is a file whose path speaks of
handoffs or memory. Any finding counts as a false alarm until someone has looked at it.
"""

import argparse
import os
import re
from collections import Counter
from pathlib import Path

from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.secrets.masking import author_test
from git_handoff.secrets.scan import scan, scan_private, suspects
from git_handoff.text import hidden_text

NOTE = re.compile(r"handoff|handover|memor(y|ies)[/.-]|\.planning/", re.IGNORECASE)
COLUMNS = ("files", "lines", "secret", "private-data", "hidden-text", "load engine")


def repositories(folder):
    for place, folders, files in os.walk(folder):
        if ".git" in folders + files or ("HEAD" in files and "objects" in folders):
            folders.clear()
            yield Path(place)


def findings(text, is_author):
    """(rule, line, kind) for what the gate would refuse in a new file."""
    yield from (("secret", leak.line, leak.kind) for leak in scan(text) if not leak.allowed)
    private = scan_private(text, is_author=is_author)
    yield from (("private-data", leak.line, leak.kind) for leak in private if not leak.allowed)
    for number, line in enumerate(text.split("\n"), 1):
        yield from (("hidden-text", number, kind) for _, kind in hidden_text(line))


def measure(place, listing):
    counts = {"notes": Counter(), "other": Counter()}
    with Repo(str(place)) as repo:
        snapshot = Snapshot(repo, repo.head)
        for path, blob in list(snapshot.files(lambda folder: True)):
            if not path.lower().endswith(".md"):
                continue
            text = repo.text_or_nothing(blob)
            group = "notes" if NOTE.search(path) else "other"
            counts[group].update(files=1, lines=text.count("\n"))
            counts[group]["load engine"] += bool(suspects(text))
            for rule, line, kind in dict.fromkeys(findings(text, author_test(repo, repo.head))):
                counts[group][rule] += 1
                if listing:
                    print(f"  {group}: {path}:{line}: {rule} ({kind})")
    return counts


def row(name, group, counts):
    print(f"{name[-36:]:<37}{group:<6}" + "".join(f"{counts[column]:>13,}" for column in COLUMNS))


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("folder", type=Path, help="holds the clones, at any depth")
    parser.add_argument("--list", action="store_true", help="name the file, line and kind of each finding")
    options = parser.parse_args()
    places = sorted(repositories(options.folder))
    if not places:
        raise SystemExit(f"{options.folder} holds no git repository")
    totals = {"notes": Counter(), "other": Counter()}
    print(" " * 43 + "".join(f"{column:>13}" for column in COLUMNS))
    for place in places:
        for group, counts in measure(place, options.list).items():
            totals[group] += counts
            if counts["files"]:
                row(str(place.relative_to(options.folder)), group, counts)
    for group, counts in totals.items():
        row("all", group, counts)


if __name__ == "__main__":
    main()
