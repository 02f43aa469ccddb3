"""What agents are told: the steps of a wrap-up, the block in AGENTS.md, and the skill.

The block and the skill's description are in every conversation, so each word there has a cost. Lines stay
within 80 columns and lists are not numbered, which is what Markdown linters and formatters agree on.
"""

STEPS = (
    "What was accomplished? Start from the commits since the last handoff.",
    "What did you learn that will stay true? Think of conventions and dead ends.",
    "Which memories need an update? Read them, and add only what they lack.",
    "What is unfinished? Say what you tried, where it stalled and what is next.",
    "What did you decide, and why?",
    "What could be reused? Flag it as a skill candidate.",
    "Sum it up in three to five lines.",
)
NUMBERED_STEPS = "\n".join(f"{number}. {step}" for number, step in enumerate(STEPS, 1))
_STEP_LIST = "\n".join(f"- {step}" for step in STEPS)

AGENTS_BLOCK = """\
## Handoffs

- Start with `handoff resume`, unless you were given its brief.
- Commit with a next step: `git commit -m "..." -m "Next: ..."`.
- Before a big push, write a note: see the `handoff` skill.
- Bypass a refusal only if the user says so.
"""

SKILL_FRONT_MATTER = """\
---
name: handoff
description: Write a handoff note. Use before a big push, when git asks for one, or to wrap up.
---
"""

SKILL = f"""\
# Handing off

A handoff carries what git cannot: why, what failed, what is half done and what
comes next. Its reader knows nothing of this conversation.

## A line, to commit

Say in the commit message what comes next. `Next: none` is an honest answer.

```sh
git commit -m "Retry dropped connections" -m "Next: add jitter to the delay"
```

## A note, to publish a stretch of work

Write one before a big push, when you stop with work unfinished, and when you
have hit a dead end or made a decision: a squash loses lines, but keeps notes.
Write none when you only read or answered. `handoff status` says what is due.

{_STEP_LIST}

Name the files that a dead end or decision is about, so that whoever opens them
is reminded. Leave out what git records, passing state such as ports and test
output, and transcripts. Say where a credential is kept, never its value.

Save it in the first of these ways that is available:

- The MCP tools `store_handoff` and, for lasting facts, `store_memories`.
- `handoff write --summary "..." --dead-end "..." --next "..."`, which starts
  from your commits. Add `--commit` to commit the note alone, and `--close ID`
  for an open item that is over. `handoff memory add KIND "..."` adds a fact.
- A plain `handoff.md` at the repository root, under 80 lines, with the headings
  Summary, Key Decisions, Dead Ends and Next Steps. Stage it with your work.

A refusal is no reason to try the next way, `--no-verify` or `HANDOFF_SKIP`. Fix
what it names and save again.
"""
