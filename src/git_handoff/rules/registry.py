"""Runs the content rules that `findings.RULES` declares."""

from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import islice

from git_handoff.findings import BESIDE_LOG, FACTS, GRAPH, HANDOFFS, RULES, TOPICS, Finding, level_of
from git_handoff.places import HANDOFF, is_facts_file, is_topic
from git_handoff.rules.document import Context, Document, Problem

Check = Callable[[Document, Context], Iterable[Problem]]

# More of one warning in one file teach nothing further, and bury the rest.
MOST_WARNINGS = 3
_ARCHIVES = ("/earlier-decisions.md", "/earlier-notes.md", "/earlier-sections.md")


def content_findings(document: Document, context: Context) -> list[Finding]:
    """The ungraded findings of every rule in this package that is on, and that reads such a file."""
    findings = []
    kind = _kind_of(document)
    # Advice on writing is no use for text that compaction has only moved.
    is_moved = kind == TOPICS and document.path.endswith(_ARCHIVES)
    for name, rule in RULES.items():
        level = level_of(name, context.settings.rules)
        applies = kind in rule.reads and rule.code.startswith("rules.")
        if not applies or level == "off" or (level == "warn" and is_moved):
            continue
        problems = _check(rule.code)(document, context)
        for problem in islice(problems, MOST_WARNINGS if level == "warn" else None):
            finding = Finding(name, document.path, problem.line, problem.message, problem.help or rule.help)
            findings.append(finding._replace(severity="warning") if problem.is_excused else finding)
    return sorted(findings, key=lambda finding: finding.line)


def _check(code: str) -> Check:
    module, _, function = code.partition(":")
    check: Check = getattr(import_module(f"git_handoff.{module}"), function)
    return check


def _kind_of(document: Document) -> str:
    if document.path.lower().endswith(".json"):
        return GRAPH
    if document.role == HANDOFF:
        return HANDOFFS
    if is_facts_file(document.path):
        return FACTS
    return TOPICS if is_topic(document.path) else BESIDE_LOG
