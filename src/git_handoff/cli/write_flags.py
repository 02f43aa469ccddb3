"""The text options of `handoff write`, and a way in for a command that has nothing else.

That command comes before most commits, and importing click would add a quarter to its time.
"""

from git_handoff.findings import Refused
from git_handoff.git import changes
from git_handoff.project import open_project
from git_handoff.report import print_findings, print_refusal, report_failure, say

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


def plain_content(arguments: list[str]) -> dict[str, list[str]]:
    """What pairs such as `--summary TEXT` give. Empty when there is anything else, which is left to click."""
    parts = {flag: part for flag, part, _ in FLAGS}
    flags, texts = arguments[::2], arguments[1::2]
    content: dict[str, list[str]] = {}
    if len(flags) == len(texts) and all(flag in parts for flag in flags):
        for flag, text in zip(flags, texts, strict=True):
            content.setdefault(parts[flag], []).append(text)
    return content


def run_write(content: dict[str, list[str]]) -> int:
    try:
        changes.ask_ahead()
        with open_project() as project, changes.surveying_working_copy(project.repo):
            from git_handoff.write.handoff import write_handoff  # git works meanwhile

            saved = write_handoff(project, content)
            print_findings(saved.warnings)
            say(*saved.report())
    except Refused as refusal:
        print_refusal(refusal)
        return 1
    except Exception as error:
        return report_failure(error)
    return 0
