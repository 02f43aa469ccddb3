"""Every rule, declared once, and the findings that rules give. Findings are data: `report` prints them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

# What a rule reads.
HISTORY = "history"
HANDOFFS, FACTS, TOPICS = "handoffs", "facts", "topics"
BESIDE_LOG, GRAPH = "files beside a log", "saved graphs"  # copies from handoffs that were judged already
_PROSE = (HANDOFFS, FACTS, TOPICS)
_ANY_FILE = (*_PROSE, BESIDE_LOG, GRAPH)


class Rule(NamedTuple):
    level: str  # "error" or "warn", unless `[rules]` sets another
    reads: tuple[str, ...]
    # Its module in `gate/`, or its function in `rules/`. A name, so that loading settings imports no rule.
    code: str
    help: str = ""  # empty where the fix is a command that depends on the case


RULES = {
    "missing": Rule("error", (HISTORY,), "gate.freshness"),
    "stale": Rule("error", (HISTORY,), "gate.freshness"),
    "not-staged": Rule("error", (HISTORY,), "gate.refusal"),
    "cosmetic": Rule("error", (HISTORY,), "gate.refusal"),
    "predates-work": Rule("error", (HISTORY,), "gate.commit"),
    "secret": Rule("error", _ANY_FILE, "gate.leaks", "remove the value and say where it is kept"),
    "private-data": Rule("error", _ANY_FILE, "gate.leaks", "remove it, or name the ticket or role instead"),
    "hidden-text": Rule(
        "error",
        _ANY_FILE,
        "rules.structure:hidden_characters",
        "delete the line and type it afresh, as an agent would read what a reviewer cannot see",
    ),
    "over-budget": Rule("error", (HANDOFFS, FACTS), "rules.structure:over_budget"),
    "placeholder": Rule(
        "error",
        (*_PROSE, BESIDE_LOG),
        "rules.structure:placeholder",
        "write what happened, or delete the line",
    ),
    "conflict-marker": Rule(
        "error",
        _ANY_FILE,
        "rules.structure:conflict_marker",
        "keep the lines that are right, delete the markers, and stage the file again",
    ),
    "unreadable": Rule("error", _ANY_FILE, "gate.content"),
    "transcript": Rule(
        "warn",
        _PROSE,
        "rules.structure:transcript",
        'keep the outcome only, as in "Kept polling, because webhooks need a public address"',
    ),
    "no-reason": Rule(
        "warn",
        _PROSE,
        "rules.writing:no_reason",
        'add the why, as in "Use SQLite, because the tool must run without a server"',
    ),
    "no-cause": Rule(
        "warn",
        _PROSE,
        "rules.writing:no_cause",
        'say why it failed, as in "Tried polling: the API allows only 60 calls an hour"',
    ),
    "dangling-path": Rule(
        "warn",
        _PROSE,
        "rules.completeness:dangling_path",
        "correct the path, `git add` the file, or say that it was removed",
    ),
    "long-rationale": Rule(
        "warn",
        (HANDOFFS, FACTS),  # a topic is where long rationale belongs
        "rules.writing:long_rationale",
        'keep one sentence and link the rest, as in "Use SQLite: no server to run (docs/adr/7.md)"',
    ),
    "vague": Rule(
        "warn",
        (HANDOFFS,),
        "rules.writing:vague",
        'say what changed, as in "Reconnect now backs off exponentially"',
    ),
    "no-next-step": Rule(
        "warn",
        (HANDOFFS,),
        "rules.completeness:no_next_step",
        'name the first action: handoff write --next "Handle the refund event in payments/webhook.py"',
    ),
    "no-git-state": Rule(
        "warn",
        (HANDOFFS,),
        "rules.completeness:no_git_state",
        'add a line such as "Branch: feat/retry, all committed"; `handoff write` fills this in',
    ),
    "repetitive": Rule(
        "warn",
        (HANDOFFS,),
        "rules.completeness:repetitive",
        "write only what is new; to keep lasting facts in MEMORY.md, run: handoff memory compact",
    ),
    "ephemeral": Rule(
        "warn",
        (FACTS, TOPICS),
        "rules.writing:ephemeral",
        'move it to the handoff: handoff write --in-progress "..."',
    ),
}
FRESHNESS_RULES = tuple(name for name, rule in RULES.items() if HISTORY in rule.reads)


class Finding(NamedTuple):
    rule: str
    path: str  # empty when it concerns no one file
    line: int  # 0 when it concerns no one line
    message: str
    help: str
    details: tuple[str, ...] = ()  # further lines of the message
    severity: str = ""  # "error" or "warning"; a rule sets it only to excuse a finding
    alternatives: tuple[str, ...] = ()  # other fixes, when `help` is the cheapest of several


class Refused(Exception):
    """Text was not saved, because of these findings. `draft` is the file where it waits."""

    def __init__(self, findings: Iterable[Finding], draft: str = "") -> None:
        super().__init__("refused")
        self.findings = list(findings)
        self.draft = draft


def level_of(rule: str, levels: Mapping[str, str]) -> str:
    """A rule's level under the `[rules]` settings: "error", "warn" or "off"."""
    return levels.get(rule, RULES[rule].level)


def graded(findings: Iterable[Finding], levels: Mapping[str, str]) -> list[Finding]:
    """Give each finding its severity under the `[rules]` settings, errors first."""
    kept = []
    for finding in findings:
        level = level_of(finding.rule, levels)
        if level != "off":
            severity = "error" if level == "error" else "warning"
            kept.append(finding._replace(severity=finding.severity or severity))
    return sorted(kept, key=lambda finding: finding.severity != "error")


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


class Verdict(NamedTuple):
    findings: list[Finding]
    notices: Sequence[str] = ()  # worth telling, but nothing to fix


def verdict(levels: Mapping[str, str], findings: Iterable[Finding], notices: Sequence[str] = ()) -> Verdict:
    """Grade the findings, and drop any that is there twice."""
    return Verdict(graded(dict.fromkeys(findings), levels), notices)
