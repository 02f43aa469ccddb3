"""Draws the README's picture from the demo's real output.

scripts/demo | python3 scripts/picture.py > docs/refusal.svg
"""

import html
import sys

FIRST_STEP, STEP_AFTER = "# Work that tells", "# The note's summary"
COLOURS = {"# ": "#8b949e", "$": "#7ee787", "## ": "#d2a8ff", "handoff:": "#ff7b72", "help:": "#79c0ff"}
LINE_HEIGHT, LETTER_WIDTH, MARGIN = 19, 7.9, 18


def main():
    output = sys.stdin.read()
    lines = output[output.index(FIRST_STEP) : output.index(STEP_AFTER)].strip().split("\n")
    width, height = max(map(len, lines)) * LETTER_WIDTH + 2 * MARGIN, len(lines) * LINE_HEIGHT + 2 * MARGIN
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" font-size="13"')
    print('     font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace">')
    print('<rect width="100%" height="100%" rx="8" fill="#0d1117"/>')
    for number, line in enumerate(lines, 1):
        colour = next((colour for start, colour in COLOURS.items() if line.startswith(start)), "#e6edf3")
        place = f'x="{MARGIN}" y="{MARGIN + number * LINE_HEIGHT - 5}"'
        if line:
            print(f'<text {place} fill="{colour}" xml:space="preserve">{html.escape(line)}</text>')
    print("</svg>")


if __name__ == "__main__":
    main()
