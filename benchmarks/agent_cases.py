"""Each agent hook beside the commit hook, with ten notes and with 5,000."""

import json

from hook_cases import FROM_GIT, WORK, gated, stage
from timing import Case, heading, race, row

SIZES = {"ten notes": {}, "5,000 notes and 20,000 files": {"files": 20_000, "commits": 5_000, "notes": 5_000}}
PUSH = 'git add -A && git commit -m "Change the app" -m "Next: test it" && git push origin topic'


def agent_hooks(scratch, options):
    for number, (size, numbers) in enumerate(SIZES.items()):
        repo = gated(scratch / f"agents-{number}", "--agents", "claude,gemini", **numbers)
        stage(repo)
        times = race(cases(repo), max(options.rounds // 3, 3))
        commit = times.pop("commit hook")
        heading(f"agent hooks, {size}", "hook", "commit hook", "as long", "memory")
        for name, timing in times.items():
            row(name, timing.ms, commit.ms, timing.ms / commit.ms, timing.megabytes)


def cases(repo):
    def hook(event, client="claude", **payload):
        stdin = json.dumps({"session_id": "one", "cwd": str(repo)} | payload).encode()
        # Otherwise a hook that fails would still exit 0, and pass for a fast one.
        return Case(repo, [["handoff", "agent-hook", client, event]], stdin=stdin, env={"HANDOFF_DEBUG": "1"})

    def forget():
        for name in ("item", "file"):
            for file in repo.glob(f".git/handoff/conversations/*/{name}-*"):
                file.unlink()

    noted_file = next(word for word in newest_dead_end(repo).split() if word.startswith("src/"))
    read = hook("after-tool", tool_input={"file_path": noted_file})
    return {
        "commit hook": Case(repo, [["handoff", "hook", "pre-commit"]], code=1, env=FROM_GIT),
        "session start": hook("session-start"),
        "subagent start": hook("subagent-start"),
        "prompt, silent": hook("prompt", prompt="Explain the spelling of the README's title"),
        "prompt, in the notes' words": hook("prompt", prompt=newest_dead_end(repo))._replace(prepare=forget),
        "file, with a reminder": read._replace(prepare=forget),
        "file, read again": read,
        "file, with nothing to say": hook("after-tool", tool_input={"file_path": WORK + ".new"})._replace(
            prepare=forget
        ),
        "shell command": hook("after-tool", tool_input={"command": "make test"}),
        "stop": hook("stop"),
        "Gemini, before a command": hook("before-shell", "gemini", tool_input={"command": "make test"}),
        "Gemini, before add, commit and push": hook("before-shell", "gemini", tool_input={"command": PUSH}),
    }


def newest_dead_end(repo):
    texts = (note.read_text() for note in sorted(repo.glob(".handoff/notes/*/*.md"), reverse=True))
    return next(line for text in texts for line in text.split("\n") if " failed, " in line)
