"""Score the brief on real projects, against a list of what a newcomer to each must learn.

Run: python benchmarks/brief_quality.py CLONES GOLD.tsv [--misses]

CLONES is a folder with one repository for each project, bare or not, named `owner+name`, `owner/name` or
`name`. Nothing in it is changed, and none of its code or hooks run.

GOLD.tsv has a header, and the columns `repo` (owner/name), `commit`, `kind` and `substring`. A row of the
kind `finished` names work that must not be offered as open. Any other row must be in the brief, and one row
of the kind `next` must be among the first three next steps.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

SEALED = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
HANDOFF = (sys.executable, "-m", "git_handoff")
ROW = "{:<34} {:>8} {:>9} {:>10} {:>17}"


def without_markup(text):
    return " ".join(text.replace("*", "").replace("`", "").split())


def find_clone(clones, project):
    for name in (project.replace("/", "+"), project, project.partition("/")[2]):
        for folder in (clones / name, clones / name / "repo"):
            if (folder / ".git").exists() or (folder / "HEAD").is_file():
                return folder.resolve()
    sys.exit(f"{clones} has no clone of {project}")


def first_brief(clone, commit):
    """The text and the JSON that someone gets after `handoff init` in a new checkout of that commit."""
    with tempfile.TemporaryDirectory() as folder:

        def run(*command, check=True):
            done = subprocess.run(command, cwd=folder, env=SEALED, capture_output=True, check=check)
            return done.stdout.decode(errors="replace")

        run("git", "clone", "--quiet", "--shared", "--no-checkout", clone, ".")
        # A mirror may lack its largest files. Those must not count as uncommitted work.
        run("git", "checkout", "--quiet", "-B", "main", commit, check=False)
        for path in run("git", "ls-files", "--deleted", "-z").split("\0")[:-1]:
            run("git", "update-index", "--skip-worktree", "--", path)
        run(*HANDOFF, "init", "--no-hooks")
        return run(*HANDOFF, "resume"), json.loads(run(*HANDOFF, "resume", "--format", "json"))


def score(rows, text, data):
    """The counts for one project, and the rows that the brief got wrong."""
    steps = [without_markup(point["text"]) for point in data["next_steps"]]
    offered = steps + [without_markup(point["text"]) for point in data["threads"]]
    counts, wrong = Counter(projects=1, located=int(data["latest"] is not None)), []
    for row in rows:
        words = without_markup(row["substring"])
        if row["kind"] == "finished":
            is_right = not any(words in point for point in offered)
            counts["finished"] += int(not is_right)
        else:
            is_right = words in without_markup(text)
            counts.update(items=1, found=int(is_right))
        if row["kind"] == "next":
            counts["with_next"] = 1
            counts["right_next"] |= int(any(words in step for step in steps[:3]))
        if not is_right:
            wrong.append(row)
    return counts, wrong


def print_row(name, counts):
    pairs = (("located", "projects"), ("found", "items"), ("right_next", "with_next"))
    print(
        ROW.format(name, *(f"{counts[part]} of {counts[whole]}" for part, whole in pairs), counts["finished"])
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("clones", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the rows that each brief got wrong")
    arguments = parser.parse_args()

    gold = defaultdict(list)
    with arguments.gold.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            gold[row["repo"], row["commit"]].append(row)

    print(ROW.format("Project", "Located", "Items", "Next step", "Finished as open"))
    total = Counter()
    for (project, commit), rows in gold.items():
        counts, wrong = score(rows, *first_brief(find_clone(arguments.clones, project), commit))
        total.update(counts)
        print_row(project, counts)
        for row in wrong if arguments.misses else ():
            print(f"    {row['kind']}: {row['substring']}")
    print_row("All", total)


if __name__ == "__main__":
    main()
