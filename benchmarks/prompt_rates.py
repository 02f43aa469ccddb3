"""How often a prompt gets the dead end or decision that it is about, and how often one that it is not.

The prompts and their labels were made by a language model. With folders of clones, it also asks the unrelated
prompts in those repositories, where nearly every reminder is a false alarm.
"""

import argparse
from collections import Counter
from pathlib import Path

from git_handoff.agents.prompts import best_matches, items_about
from git_handoff.discovery import open_for_reading
from git_handoff.index.entries import Entry

UNRELATED = "-"


def load(name):
    """Each prompt after the label that it should find, with its project's items. Their ids are labels."""
    for project in Path(__file__).with_name(f"prompts_{name}.txt").read_text("utf-8").split("\n\n"):
        rows = [line.split(" | ", 2) for line in project.splitlines() if not line.startswith("#")]
        items = [Entry(label, part, text, 0) for part, label, text in rows if part != "prompt"]
        yield from ((label, text, items) for part, label, text in rows if part == "prompt")


def rates(name, verbose=False):
    counts = Counter()
    for label, prompt, items in load(name):
        shown = [item.id for item in best_matches(prompt, items)[:3]]
        if label == UNRELATED:
            is_wrong = bool(shown)
            counts.update(unrelated=1, alarms=int(is_wrong))
        else:
            is_wrong = label not in shown
            counts.update(related=1, found=int(not is_wrong), extra=len(set(shown) - {label}))
        if verbose and is_wrong:
            print(f"  wanted {label}, got {shown}: {prompt}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path, help="repositories with real handoffs")
    parser.add_argument("--set", choices=("tuning", "held_out"), help="only this set")
    parser.add_argument("--verbose", action="store_true", help="show each mistake")
    options = parser.parse_args()
    names = [options.set] if options.set else ["tuning", "held_out"]
    for name in names:
        counts = rates(name, options.verbose)
        print(
            f"{name}: {counts['found']} of {counts['related']} related prompts got their item, with "
            f"{counts['extra']} other items; {counts['alarms']} of {counts['unrelated']} unrelated got any"
        )
    unrelated = [prompt for name in names for label, prompt, _ in load(name) if label == UNRELATED]
    for clone in options.clones:
        with open_for_reading(str(clone)) as project:
            answered = {prompt: items for prompt in unrelated if (items := items_about(project, prompt))}
        print(f"{clone}: {len(answered)} of {len(unrelated)} unrelated prompts got an item")
        for prompt, items in answered.items() if options.verbose else ():
            print(f"  {prompt}\n    {items[0].text[:200]}")


if __name__ == "__main__":
    main()
