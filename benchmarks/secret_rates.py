"""Found and false-alarm rates on made-up cases, beside stock detect-secrets.

python benchmarks/secret_rates.py [--misses]
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from detect_secrets import SecretsCollection
from detect_secrets.settings import default_settings

import secret_cases as cases
from git_handoff.secrets.scan import blank, scan
from secret_sets import held_out, tuning

CASES_A_GROUP, CLEAN_ROUNDS = 200, 5


def stock_lines(text):
    """The lines that stock detect-secrets reports in a Markdown file, with verification off."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "note.md")
        file.write_text(text + "\n", encoding="utf-8")
        found = SecretsCollection()
        found.scan_file(str(file))
    return {secret.line_number for _, secret in found}


def is_found(text, value):
    """Ours counts only when the value itself is gone from the redacted text."""
    return value not in blank(text, scan(text))


def row(name, total, ours, stock):
    print(f"  {name:<24}{total:>7,}{ours:>7,} {ours / total:>6.1%}{stock:>8,} {stock / total:>6.1%}")


def measure_set(title, groups, clean, show_misses):
    total, ours, stock, wrong = Counter(), Counter(), Counter(), []
    for group, text, value in cases.secret_cases(groups, CASES_A_GROUP):
        found = is_found(text, value)
        total[group] += 1
        ours[group] += found
        stock[group] += bool(stock_lines(text))
        wrong += [] if found else [f"missed: {text!r}"]
    print(f"\n{title:<26}{'cases':>7}{'git-handoff':>14}{'stock':>15}")
    for group in total:
        row(group, total[group], ours[group], stock[group])
    row("found, in all", total.total(), ours.total(), stock.total())
    texts = cases.clean_cases(clean, CLEAN_ROUNDS)
    alarms = [f"false alarm: {text!r}" for text in texts if scan(text)]
    row("false alarms", len(texts), len(alarms), sum(bool(stock_lines(text)) for text in texts))
    if show_misses:
        print(*dict.fromkeys(wrong + alarms), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--misses", action="store_true", help="list the mistakes on the tuning set")
    options = parser.parse_args()
    with default_settings() as settings:
        settings.disable_filters("detect_secrets.filters.common.is_ignored_due_to_verification_policies")
        measure_set("tuning", tuning.SECRETS, tuning.CLEAN, options.misses)
        # Its mistakes are never listed, so that nobody tunes to them.
        measure_set("held out", held_out.SECRETS, held_out.CLEAN, show_misses=False)


if __name__ == "__main__":
    main()
