"""A line to commit, a note to publish a stretch of work, and what a note saw."""

import json
import os
import re
import shutil
import sys
import time

import pytest

from git_handoff.gate.commit import find_need, pending_commit
from git_handoff.git.repo import Repo

LINE = ("-m", "Next: add jitter to the delay")


@pytest.fixture
def topic(pushed):
    pushed.git("switch", "-qc", "topic")
    return pushed


def push(repo, **options):
    return repo.git("push", "-qf", "origin", "HEAD", **options).text


def test_a_line_tells_its_commit_and_those_before_it(topic):
    topic.work()
    topic.commit_unchecked()
    topic.work()
    assert topic.commit("Retry", *LINE).text == ""
    assert topic.trailers() == [("Next", "add jitter to the delay")]
    assert topic.json("status")["next_steps"] == ["add jitter to the delay"]
    push(topic)
    topic.work(lines=11)
    assert "11 lines" in topic.commit(code=1).text


def test_the_line_that_a_refusal_offers_works(topic):
    topic.work()
    refusal = topic.commit("Retry", "-m", "Next: continue", code=1).text
    assert "names no step" in refusal
    offered = re.search(r"git commit .*--trailer .*", refusal)[0]
    topic.run("sh", "-c", offered.replace("<the next step>", "add jitter"))
    assert topic.message().startswith("Retry\n")

    topic.work()
    topic.commit_unchecked()
    topic.git("commit", "--allow-empty", "-m", "Run CI again")
    offered = re.search(r"git commit .*--trailer .*", push(topic, code=1))[0]
    topic.run("sh", "-c", offered.replace("<the next step>", "none"))
    push(topic)


def test_a_long_stretch_commits_with_lines_and_needs_a_note_to_push(topic):
    topic.work(lines=200)
    assert topic.commit("Retry", *LINE).text == ""
    topic.work(lines=1)
    (notice,) = topic.commit().text.splitlines()
    assert "a note is due" in notice
    status = topic.json("status")
    assert status["note_due"] and not status["needs_handoff"]
    refusal = push(topic, code=1)
    assert "no note covers 201 lines" in refusal and "help: handoff write --commit\n" in refusal
    assert topic.rules("verify") == ["stale"]
    topic.note("Reconnect now backs off", "--commit")
    push(topic)


def test_with_note_after_0_lines_never_count(gated):
    gated.stage(".handoff.toml", "note_after = 0\n")
    gated.work()
    assert "--trailer" not in gated.commit("Retry", *LINE, code=1).text
    gated.commit_unchecked("Retry", *LINE)
    assert gated.rules("verify") == ["stale"]


def test_work_within_a_large_allowance_needs_no_note(gated):
    gated.stage(".handoff.toml", "allowance = 500\n")
    gated.work(lines=400)
    assert gated.commit().text == ""
    assert gated.rules("verify") == []


def test_a_line_does_not_stand_in_for_the_first_note(repo):
    repo.handoff("init")
    repo.work()
    refusal = repo.commit("Start", *LINE, code=1).text
    assert "missing" in refusal and "--trailer" not in refusal


def test_a_line_covers_only_its_own_side_of_a_merge(topic):
    topic.work("src/left.py")
    topic.commit_unchecked()
    topic.git("switch", "-qc", "other", "main")
    topic.work("src/right.py", 20)
    topic.commit("Right", *LINE)
    topic.git("merge", "--no-edit", "topic")
    assert "30 lines" in push(topic, code=1)


def test_a_fixup_is_asked_only_at_push(topic):
    topic.work()
    topic.commit("Retry", *LINE)
    topic.work()
    topic.git("commit", "--fixup", "HEAD")
    assert not topic.json("status")["needs_handoff"]
    assert "--autosquash" in push(topic, code=1)
    topic.git("rebase", "-qi", "--autosquash", "main", env={"GIT_SEQUENCE_EDITOR": ":"})
    push(topic)


def test_small_pushes_to_a_base_add_up_for_their_author_alone(pushed):
    pushed.work(lines=8)
    pushed.commit("Theirs", "--author", "Other <other@example.com>")
    push(pushed)
    pushed.work(lines=100)
    pushed.commit_unchecked("Fix it (#8)", env={"GIT_COMMITTER_EMAIL": "noreply@github.com"})
    pushed.git("push", "-q", "--no-verify")
    pushed.work(lines=8)
    pushed.commit()
    push(pushed)
    pushed.work(lines=3)
    assert "11 lines" in pushed.commit(code=1).text
    pushed.git("switch", "-qc", "topic")
    pushed.commit()


def test_an_amend_is_judged_as_the_commit_that_it_makes(topic):
    topic.stage("new.py", "old\n" * 6)
    topic.commit()
    topic.stage("new.py", "new\n" * 6)
    topic.git("commit", "--amend", "--no-edit")
    topic.work()
    topic.commit("Retry", *LINE, "--amend")
    topic.work()
    topic.git("commit", "--amend", "--no-edit")
    assert "66 lines" in topic.commit("Dropped the line", "--amend", code=1).text


@pytest.mark.skipif(not shutil.which("ps") or os.name == "nt", reason="needs ps")
def test_an_amend_is_recognised_without_proc(gated):
    ask = "from git_handoff.git import repo, state; state._HAS_PROC = False; "
    ask += "print(state.is_amending(repo.Repo()))"
    gated.write(".git/hooks/pre-commit", f"#!/bin/sh\n'{sys.executable}' -c '{ask}'\n")
    assert gated.git("commit", "-q", "--amend", "--no-edit").text == "True\n"
    assert gated.git("commit", "-q", "--allow-empty", "-C", "HEAD").text == "False\n"


def test_a_note_does_not_tell_work_that_it_never_saw(topic):
    topic.work("scratch.csv", 5000, stage=False)
    topic.work(lines=20)
    topic.note("Fixed a typo in the greeting")
    topic.work(lines=20)
    assert topic.rules("check") == []
    topic.work(lines=1)
    assert "21 lines" in topic.commit(code=1).text
    assert topic.rules("check") == ["predates-work"]
    assert topic.json("status")["needs_handoff"]
    topic.commit("Billing", *LINE)
    assert "Handoff" not in topic.message()


@pytest.mark.parametrize(("edit", "code"), [("\n- Rewrote the billing code too\n", 0), ("\n\n", 1)])
def test_a_note_edited_by_hand_tells_the_commit_that_holds_it(topic, edit, code):
    topic.note("Fixed a typo in the greeting")
    topic.work()
    (note,) = topic.git("diff", "--cached", "--name-only", "--", ".handoff").stdout.split()
    topic.stage(note, topic.read(note) + edit)
    topic.commit(code=code)


@pytest.mark.parametrize("fold", ["commit --amend --no-edit", "reset --soft main && git commit -m All"])
def test_a_note_saw_the_commits_that_were_there(topic, fold):
    topic.work(lines=100)
    topic.commit_unchecked()
    topic.note("Reconnect now backs off")
    topic.run("sh", "-c", f"git {fold}")
    assert ("Handoff", "Reconnect now backs off") in topic.trailers()
    topic.work("src/billing.py", 101)
    assert "predates-work" in topic.git("commit", "--amend", "--no-edit", code=1).text


@pytest.fixture
def half_committed(pushed):
    """One note saw `a.py` and `b.py`. The branch was started after writing, and only `a.py` is committed."""
    pushed.work("a.py")
    pushed.work("b.py", stage=False)
    pushed.note("Added both of the parsers")
    pushed.git("switch", "-qc", "topic")
    pushed.commit()
    pushed.git("add", "b.py")
    return pushed


def test_a_split_commit_keeps_its_note_when_reworded_without_the_record(half_committed):
    half_committed.commit()
    (half_committed.path / ".git/handoff/seen").write_text("damaged")
    half_committed.commit("Better words", "--amend")
    assert ("Handoff", "Added both of the parsers") in half_committed.trailers()
    push(half_committed)


def test_what_a_note_saw_is_used_up_once(half_committed):
    half_committed.commit()
    half_committed.stage("b.py", "rewritten\n" * 5)
    half_committed.git("commit", "-C", "HEAD", code=1)


@pytest.mark.parametrize(("hours", "rule"), [(23, ""), (25, "stale")])
def test_what_a_note_saw_lasts_a_day(half_committed, monkeypatch, hours, rule):
    later = time.time() + hours * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    with Repo(str(half_committed.path)) as repo:
        assert find_need(pending_commit(repo)).rule == rule


def test_what_a_note_saw_stays_on_its_branch(topic):
    topic.work(stage=False)
    topic.note("Began the application module", "--commit")
    topic.git("switch", "-qc", "other")
    topic.git("add", ".")
    topic.commit(code=1)


def test_of_two_notes_the_one_about_this_work_gives_the_trailers(topic):
    topic.work("a.py")
    topic.note("Task A is half done")
    topic.git("stash", "-q", "--", "a.py")
    topic.work("b.py")
    topic.note("Task B needs a second look")
    topic.git("rm", "-qf", "b.py")
    topic.git("checkout", "stash", "--", "a.py")
    topic.commit()
    assert ("Handoff", "Task A is half done") in topic.trailers()


@pytest.mark.parametrize(
    ("settings", "lines", "is_needed"),
    [
        ("", 10, False),
        ("", 11, True),
        ('[rules]\nstale = "off"', 50, False),
        ('[rules]\nstale = "warn"', 50, False),
        ('extend_ignore = ["src/"]', 50, False),
        ('exempt_authors = ["Test Author"]', 50, False),
    ],
)
def test_the_commands_agree_on_whether_a_handoff_is_needed(gated, settings, lines, is_needed):
    gated.stage(".handoff.toml", settings + "\n")
    payload = json.dumps({"session_id": "one"})
    gated.handoff("agent-hook", "claude", "session-start", stdin=payload)
    gated.work(lines=lines)
    answers = {
        "check": not gated.json("check")["ok"],
        "status": gated.json("status")["needs_handoff"],
        "agent": "block" in gated.handoff("agent-hook", "claude", "stop", stdin=payload).stdout,
        "commit": gated.commit(code=None).returncode != 0,
    }
    assert answers == dict.fromkeys(answers, is_needed)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs device files")
def test_device_files_are_not_work(gated):
    os.mkfifo(gated.path / "pipe")
    (gated.path / "README.md").unlink()
    os.mkfifo(gated.path / "README.md")
    assert gated.json("status")["uncovered"] == {}


def test_a_quoted_trailer_is_no_note(topic):
    topic.work(lines=201)
    topic.commit("Retry", *LINE, "-m", f"    Handoff-File: {topic.notes()[0]}")
    assert "no note covers 201 lines" in push(topic, code=1)


def test_a_line_lifts_predates_work_but_a_long_stretch_is_mentioned(topic):
    topic.note("Fixed a typo in the greeting")
    topic.work(lines=201)
    assert "the note predates 201 lines" in topic.commit("Retry", *LINE).text


def test_the_fix_that_status_offers_works_with_nothing_to_commit(topic):
    topic.work()
    topic.commit_unchecked()
    offered = re.search(r"help: (git commit .*)", topic.handoff("status").text)[1]
    topic.run("sh", "-c", re.sub(r"<[^>]*>", "Add jitter", offered))
    push(topic)


def test_a_note_saw_the_work_in_a_file_that_is_renamed_afterwards(topic):
    topic.work(lines=100)
    topic.commit("Retry", *LINE)
    topic.work(lines=30)
    topic.note("Reconnect now backs off")
    topic.git("mv", "src/app.py", "src/client.py")
    topic.commit()
