"""Recall at 5 on LoCoMo: ten long conversations, with questions whose evidence its authors labelled.

    handoff search --download-model
    python benchmarks/search_locomo.py FOLDER [--keywords]

FOLDER holds `locomo10.json` or `locomo10.zip` at any depth, as a checkout of github.com/snap-research/locomo
does. The data is by Maharana, Lee, Tulyakov, Bansal, Barbieri and Fang, "Evaluating Very Long-Term
Conversational Memory of LLM Agents" (2024).

Each conversation is a repository, each sitting a topic memory, and each turn a bullet. A question's recall is
the share of its evidence that is among the first five hits.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from git_handoff.index.search import search
from git_handoff.project import open_project

MODES = {"keywords": "keywords", "vectors": "vectors", "both": "auto"}
CUT = 5


def conversations(folder):
    for file in folder.rglob("locomo10.json"):
        return json.loads(file.read_bytes())
    for file in folder.rglob("locomo10.zip"):
        with zipfile.ZipFile(file) as archive:
            names = [name for name in archive.namelist() if name.endswith(".json") and "__MACOSX" not in name]
            found = [json.loads(archive.read(name)) for name in sorted(names)]
        return found[0] if isinstance(found[0], list) else found
    sys.exit(f"{folder} holds no locomo10.json or locomo10.zip")


def write_topics(folder, conversation):
    """Returns the id of the turn at each path and line."""
    subprocess.run(["git", "init", "-q", folder], check=True)
    Path(folder, ".handoff/memory").mkdir(parents=True)
    turns_at = {}
    for name, turns in conversation.items():
        if re.fullmatch(r"session_\d+", name):
            path = f".handoff/memory/{name}.md"
            bullets = [f"- {turn['speaker']}: {' '.join(turn['text'].split())}\n" for turn in turns]
            Path(folder, path).write_text("".join(bullets), encoding="utf-8")
            turns_at |= {(path, line): turn["dia_id"] for line, turn in enumerate(turns, 1)}
    return turns_at


def recalls(sample, modes):
    """Each mode's recall, for each question that has evidence."""
    with tempfile.TemporaryDirectory() as folder:
        turns_at = write_topics(folder, sample.get("conversation", sample))
        with open_project(folder) as project:
            for question in sample["qa"]:
                named = re.findall(r"D\d+:\d+", " ".join(question.get("evidence", ())))
                evidence = set(named).intersection(turns_at.values())
                if evidence:
                    found = {
                        name: found_turns(project, question["question"], name, turns_at) for name in modes
                    }
                    yield {name: len(evidence & turns) / len(evidence) for name, turns in found.items()}


def found_turns(project, question, name, turns_at):
    results = search(project, question, limit=CUT, mode=MODES[name])
    if results.mode != name:
        sys.exit(results.notice)
    return {turns_at[hit["path"], hit["line"]] for hit in results.hits}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keywords", action="store_true", help="only the mode that needs no model")
    options = parser.parse_args()
    modes = ["keywords"] if options.keywords else list(MODES)
    scores = [score for sample in conversations(options.folder) for score in recalls(sample, modes)]
    print(f"Recall at {CUT} by turn, {len(scores):,} questions")
    for name in modes:
        print(f"  {name:10}{statistics.mean(score[name] for score in scores):.3f}")


if __name__ == "__main__":
    main()
