"""The rules `secret` and `private-data`. A finding gives the line and the kind, never the value."""

from collections.abc import Collection

from git_handoff.findings import Finding
from git_handoff.places import BASELINE_FILE
from git_handoff.rules.document import Document, Surroundings
from git_handoff.secrets import tokens
from git_handoff.secrets.private_data import private_data
from git_handoff.secrets.scan import scan

PRAGMA = "<!-- pragma: allowlist secret -->"


def secret_findings(
    document: Document,
    surroundings: Surroundings,
    *,
    baseline: bytes | None,
    cache_dir: str | None,
    allowed: Collection[str] = (),
    commit: str = "",
) -> list[Finding]:
    """Secrets on added lines. `allowed` holds the fingerprints that the tip clears."""
    leaks = scan(document.text, document.added, baseline=baseline, cache_dir=cache_dir, path=document.path)
    found = dict.fromkeys(
        (leak.line, leak.kind) for leak in leaks if not leak.allowed and leak.fingerprint not in allowed
    )
    where = f" in commit {commit[:10]}" if commit else ""
    return [
        Finding(
            "secret", document.path, line, f"possible secret ({kind}){where}", _help(commit), _notes(baseline)
        )
        for line, kind in found
        if kind != tokens.KIND or (line - 1, kind) not in found  # one finding for a whole key
    ]


def _help(commit: str) -> str:
    false_alarm = f"if it is no secret, end the line with {PRAGMA}"
    if commit:
        return (
            "rotate it, then take it out of history, as a later commit leaves it there: "
            f"git rebase -i {commit[:10]}~ (--root for a first commit); {false_alarm} and commit that"
        )
    return f"remove the value and say where it is kept; {false_alarm}"


def _notes(baseline: bytes | None) -> tuple[str, ...]:
    from git_handoff.secrets.baseline import read_baseline

    if read_baseline(baseline).is_broken:
        return (f"{BASELINE_FILE} is not a detect-secrets baseline in JSON, so it allows nothing",)
    return ()


def private_data_findings(document: Document, surroundings: Surroundings) -> list[Finding]:
    findings = []
    advice = f"remove it, or name the ticket or role instead; if it is public, end the line with {PRAGMA}"
    for number in sorted(document.added):
        line = document.lines[number - 1]
        kinds = line and dict.fromkeys(private_data(line, surroundings.is_author))
        if kinds and not _is_allowed(line, document.lines[number - 2] if number > 1 else ""):
            findings += [
                Finding("private-data", document.path, number, f"possible {kind}", advice) for kind in kinds
            ]
    return findings


def _is_allowed(line: str, previous: str) -> bool:
    if "pragma" not in line and "pragma" not in previous:
        return False

    from git_handoff.secrets.engine import has_pragma

    return has_pragma(line, previous)
