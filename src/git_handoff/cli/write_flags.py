"""The text options of `handoff write`, and a way in for a command that has nothing else.

That command comes before most commits, and importing click would add a quarter to its time.
"""

from git_handoff.findings import Refused
from git_handoff.project import open_project
from git_handoff.report import print_findings, print_refusal, report_failure, say
from git_handoff.write.given import Content
from git_handoff.write.handoff import Saved, write_handoff
from git_handoff.write.prefill import open_item_lines

FLAGS = (
    ("--summary", "summary", "Where things stand. Becomes the commit's Handoff trailer."),
    ("--done", "done", "Something that is finished."),
    ("--in-progress", "in_progress", "Unfinished or blocked work: what was tried, and where it stalled."),
    ("--decision", "decisions", "A choice, with its reason."),
    ("--debated", "debated", "An option that was weighed."),
    ("--dead-end", "dead_ends", "What failed, with its cause."),
    ("--deferred", "deferred", "Work that was put off."),
    ("--know", "should_know", "What the next person should know."),
    ("--revisit", "revisit", "What should make someone look at a choice again."),
    ("--skill", "skills", "Something worth making reusable."),
    ("--next", "next_steps", "A next step."),
    ("--close", "closed", "Close the thread or decision that `handoff resume` shows with this id."),
)


def plain_content(arguments: list[str]) -> Content:
    """What pairs such as `--summary TEXT` give. Empty when there is anything else, which is left to click."""
    parts = {flag: part for flag, part, _ in FLAGS}
    flags, texts = arguments[::2], arguments[1::2]
    content: Content = {}
    if len(flags) == len(texts) and all(flag in parts for flag in flags):
        for flag, text in zip(flags, texts, strict=True):
            content.setdefault(parts[flag], []).append(text)
    return content


def run_write(content: Content) -> int:
    try:
        with open_project() as project:
            print_saved(write_handoff(project, content))
    except Refused as refusal:
        print_refusal(refusal)
        return 1
    except Exception as error:
        return report_failure(error)
    return 0


def print_saved(saved: Saved) -> None:
    print_findings(saved.warnings)
    if saved.commit:
        say(f"Committed {saved.path} as {saved.commit[:7]}")
    else:
        verb = "Saved" if saved.is_new else "Extended"
        say(f"{verb} and staged {saved.path}" if saved.staged else f"{verb} {saved.path}")
    updated = [f"Updated {path}" for path in saved.updated]
    say(*updated, *saved.notices, *open_item_lines(saved.open_items), f"Next: {saved.next_action}")
