"""What agents are told: the steps of a wrap-up, the block in AGENTS.md, and the skill."""

STEPS = (
    "What was accomplished? Start from the commits since the last handoff.",
    "What did you learn that will still be true next week? Think of conventions and dead ends.",
    "Which memories need an update? Read what they hold, and add only what they lack.",
    "What is unfinished? Say what you tried, where it stalled, and what comes next.",
    "What did you decide, and why?",
    "What could be reused? Flag it as a skill candidate.",
    "Sum it up in three to five lines.",
)
NUMBERED_STEPS = "\n".join(f"{number}. {step}" for number, step in enumerate(STEPS, 1))


AGENTS_BLOCK = """\
## Handoffs

- Before you start, read the brief (`handoff resume`, unless a hook already gave it to you) and `MEMORY.md`.
- Before you commit or push, write a handoff: `handoff write --summary "..." --next "..."`, or the MCP tool
  `store_handoff`. Git refuses work that no handoff covers, and the refusal prints the fix.
- Do not get past a refusal with `--no-verify` or `HANDOFF_SKIP` unless the user says so.
- The `handoff` skill says what belongs in a handoff, and what to do where the program is not installed.
"""

SKILL_FRONT_MATTER = """\
---
name: handoff
description: Write the note that lets the next person or agent continue this work. Use before a commit or push, when git refuses one for want of a handoff, when context is running out, or when the user asks to wrap up or hand off.
---
"""  # noqa: E501

SKILL = f"""\
# Handing off

A handoff carries what git cannot: why, what failed, what is half done and what comes next. Its reader
knows nothing of this conversation.

## When

Hand off before you commit or push real work, before your context is cleared or compacted, and when you
stop with work unfinished. Do not when you only read or answered questions, for a typo-sized change, or when
the last handoff still says it all. `handoff status` shows what is uncovered.

## Steps

{NUMBERED_STEPS}

## Leave out

- Anything git records: diffs, lists of changed files, commit ids.
- Passing state: ports, process ids, temporary paths, the output of the last test run.
- Transcripts. Keep the conclusion and its reason.
- Secrets and personal data. Say where a credential is kept, never its value.

## How to save

Use the first of these that is available, and tell the user which one you used.

1. The `handoff` MCP server: `store_handoff` for the note, `store_memories` for lasting facts.
2. The command line: `handoff write --summary "..." --done "..." --decision "... because ..." --next "..."`,
   and `handoff memory add KIND "..."`. `handoff write --help` lists the other parts.
3. A plain `handoff.md` at the repository root, under 80 lines, with the headings Summary, Completed,
   In Progress / Blocked, Key Decisions and Next Steps. Stage it with your work.

A refusal is not a reason to try the next way: fix what it names and save again.
"""
