"""Time the reader and the content rules, and show that time grows linearly, also on awkward text.

Run: python benchmarks/reader.py
"""

import time

from git_handoff.notes.summary import summary_line
from git_handoff.rules.document import Context, Document
from git_handoff.rules.registry import content_findings
from git_handoff.settings import Settings

ENTRY = """\
## 2027-01-02 16:30 - Handoff {0}

**Branch:** feat/retry-{0}

### Done
- Capped the retries of client {0} at five in `src/net/client.py`, and added a test for the delay
- Moved the timeout of job {0} into the settings, where the operators can change it

### Decisions
- Back off exponentially in worker {0}, because fixed delays made every client return at once

### Next Steps
- Handle refund event {0} in `payments/webhook.py`

"""
AWKWARD_LINES = (
    "```a\n\n## b\n",
    "<!--\n",
    "- a\n",
    "  - a:\n",
    "a\n",
    "**a:**\n",
    "## Done\n",
    "| a |\n",
    "> ```\n",
)
AWKWARD_WORDS = ("`", "``a", "**a ", "*a ", "_a ", "[a](", "[", "<!--", "<a>", "2027-", "a/b.py ", " ", "> ")


def milliseconds(text, old=""):
    """The least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        document = Document("HANDOFF.md", "handoff", text, old)
        content_findings(document, Context(Settings()))
        summary_line(document.handoffs[-1])
        times.append(time.process_time() - start)
    return min(times) * 1000


def log(size):
    return "".join(ENTRY.format(number) for number in range(size // len(ENTRY)))


def main():
    print(f"one note: {milliseconds(ENTRY.format(0)):.1f} ms")
    for size in (277_000, 2_770_000):
        old = log(size)
        print(
            f"one entry added to a {size:,}-byte log: {milliseconds(old + ENTRY.format('new'), old):.0f} ms"
        )
    growth = {}
    for unit in (*AWKWARD_LINES, *AWKWARD_WORDS):
        small, large = (milliseconds(f"## Decisions\n- Use {unit * count}") for count in (1_000, 10_000))
        growth[unit] = large / small
    worst = max(growth, key=growth.get)
    print(f"ten times the awkward text takes at most {growth[worst]:.1f} times as long ({worst!r})")


if __name__ == "__main__":
    main()
