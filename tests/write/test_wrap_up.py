"""`wrap-up`, with and without a terminal."""

import json
import shlex
import sys

import pytest

from support import SCRIPTS, made_up_key

ANSWERS = {
    "summary": "The ledger now balances every night",
    "learned": [
        "Money is kept in cents, never in floats",
        {"kind": "dead-end", "text": "Floats drifted on totals"},
    ],
    "memories": [{"name": "known-issues", "content": "The sandbox is slow.\nDNS fails on Mondays."}],
    "next_steps": ["Alert when it does not balance"],
}
# Runs a command on a terminal, with these lines typed ahead.
TERMINAL = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))"


@pytest.fixture
def worked(gated):
    gated.handoff("memory", "add", "convention", "Money is kept in cents")
    gated.handoff("memory", "write", "known-issues", "The sandbox is slow.")
    gated.work()
    gated.commit_unchecked("Balance the ledger")
    return gated


def test_without_a_terminal_it_proposes_and_yes_applies(worked):
    fact = worked.json("memory", "list")["facts"][0]["id"]
    proposal = worked.json("wrap-up", stdin=json.dumps(ANSWERS))["proposal"]
    assert [(change["action"], change["what"]) for change in proposal] == [
        ("UPDATE", "convention"),
        ("NEW", "dead-end"),
        ("UPDATE", "topic"),
        ("NEW", "handoff"),
    ]
    assert worked.git("status", "--porcelain").stdout == ""
    report = worked.handoff("wrap-up", "--yes", stdin=json.dumps(ANSWERS)).stdout
    assert f"Memories updated: convention {fact}, topic known-issues" in report
    assert "State and index: not updated" in report and report.endswith("Next: git commit\n")
    assert worked.read(".handoff/memory/known-issues.md") == "The sandbox is slow.\n\nDNS fails on Mondays.\n"
    brief = worked.json("resume")
    assert brief["latest"]["path"] in report and brief["done"][0]["text"] == "Balance the ledger"
    assert len(brief["memories"]) == 3 and worked.rules("check") == []
    again = worked.json("wrap-up", stdin=json.dumps(ANSWERS))["proposal"]
    assert [change["action"] for change in again] == ["KNOWN", "KNOWN", "KNOWN", "UPDATE"]


def test_with_no_answers_it_gives_the_steps_or_says_that_none_is_needed(gated):
    assert gated.handoff("wrap-up").stdout.startswith("No handoff is needed")
    gated.work()
    gated.commit_unchecked("Balance the ledger")
    form = gated.json("wrap-up")
    assert len(form["steps"]) == 7 and form["answers"]["done"] == ["Balance the ledger"]


def test_the_log_layout_reports_its_state_and_index(worked):
    worked.write(".handoff.toml", 'layout = "log"\n')
    report = worked.handoff("wrap-up", "--yes", stdin=json.dumps(ANSWERS)).stdout
    assert "State and index: updated docs/memory/current-state.md, docs/memory/project-index.md" in report


def test_a_secret_writes_nothing_and_the_answers_wait(worked):
    answers = json.dumps(ANSWERS | {"decisions": [f"Deploy with {made_up_key()}, because it is there"]})
    refusal = worked.handoff("wrap-up", "--yes", stdin=answers, code=1).text
    assert made_up_key() not in refusal and worked.git("status", "--porcelain").stdout == ""
    [draft] = worked.path.glob(".git/handoff/drafts/*")
    draft.write_text(draft.read_text().replace(made_up_key(), "the vault"))
    worked.handoff(*shlex.split(refusal.partition("the draft: handoff ")[2].split("\n")[0]), "--yes")
    assert not draft.exists() and "the vault" in worked.handoff("resume").stdout


@pytest.mark.parametrize("bad", ["[1]", "{", '{"learned": [3]}', '{"memories": "x"}', '{"sumary": "x"}'])
def test_bad_answers_name_their_cause(worked, bad):
    said = worked.handoff("wrap-up", "--yes", stdin=bad, code=2).text
    assert "help: " in said and worked.read(said.split()[-1]) == bad


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_it_asks_seven_steps_and_writes_only_what_is_approved(worked):
    typed = ["y", "", "Builds need the network", "", "Floats drifted on totals", "dead-end", ""]
    typed += [
        "testing",
        "Run the slow suite nightly",
        "",
        "",
        "Refunds stall at the signature",
        "",
        "Compare bodies",
        "",
    ]
    typed += ["", "", "The ledger balances", "every night", "", "n", "y", "y", "y", ""]
    said = worked.run(
        sys.executable, "-c", TERMINAL, SCRIPTS / "handoff", "wrap-up", stdin="\n".join(typed)
    ).stdout
    assert "7/7" in said and "- Balance the ledger" in said and "known-issues" in said
    assert "Floats drifted" in worked.read("MEMORY.md") and "network" not in worked.read("MEMORY.md")
    brief = worked.handoff("resume").stdout
    assert all(words in brief for words in ("The ledger balances every night", "Refunds stall", "slow suite"))
