"""The content rules, and which files each one reads. To add a rule, list it here and in `findings`."""

from collections.abc import Callable, Iterable
from itertools import islice

from git_handoff.findings import ERROR_RULES, Finding
from git_handoff.places import HANDOFF, is_facts_file, is_topic
from git_handoff.rules import completeness, structure, writing
from git_handoff.rules.document import Document, Surroundings

Rule = Callable[[Document, Surroundings], Iterable[Finding]]

# More of one warning in one file teach nothing further, and bury the rest.
MOST_WARNINGS = 3

_FOR_ANY_FILE: dict[str, Rule] = {
    "hidden-text": structure.hidden,
    "conflict-marker": structure.conflict_marker,
}
_FOR_MARKDOWN: dict[str, Rule] = {
    "over-budget": structure.over_budget,
    "placeholder": structure.placeholder,
}
_FOR_WRITING: dict[str, Rule] = {
    "transcript": structure.transcript,
    "no-reason": writing.no_reason,
    "no-cause": writing.no_cause,
    "dangling-path": completeness.dangling_path,
}
_FOR_HANDOFFS: dict[str, Rule] = {
    "long-rationale": writing.long_rationale,
    "vague": writing.vague,
    "no-next-step": completeness.no_next_step,
    "no-git-state": completeness.no_git_state,
    "predates-work": completeness.predates_work,
    "repetitive": completeness.repetitive,
}


def content_findings(document: Document, surroundings: Surroundings) -> list[Finding]:
    """Ungraded findings of every content rule that is on, apart from `secret` and `unreadable`."""
    findings: list[Finding] = []
    for name, rule in _rules_for(document).items():
        level = surroundings.settings.rules.get(name, "error" if name in ERROR_RULES else "warn")
        if level != "off":
            findings += islice(rule(document, surroundings), MOST_WARNINGS if level == "warn" else None)
    return sorted(findings, key=lambda finding: finding.line)


def _rules_for(document: Document) -> dict[str, Rule]:
    if document.path.lower().endswith(".json"):
        return _FOR_ANY_FILE
    rules = _FOR_ANY_FILE | _FOR_MARKDOWN
    if document.role == HANDOFF:
        return rules | _FOR_WRITING | _FOR_HANDOFFS
    if is_facts_file(document.path):
        return (
            rules | _FOR_WRITING | {"ephemeral": writing.ephemeral, "long-rationale": writing.long_rationale}
        )
    if is_topic(document.path):  # a topic is where long rationale belongs
        return rules | _FOR_WRITING | {"ephemeral": writing.ephemeral}
    return rules  # the files beside a log copy from handoffs, which were judged already
