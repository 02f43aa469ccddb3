"""`handoff write` in the notes layout, through real git."""

import json
import os
import re
import sys

import pytest

from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.working_tree import listed_paths
from support import SCRIPTS, made_up_key

FIRST, SECOND = "Reconnect now backs off exponentially", "Refund events reach the ledger"


def write(scratch, *arguments, **options):
    return scratch.json("write", *arguments, code=0, **options)["path"]


def items(scratch, path, part):
    return [item.text for item in read_handoffs(scratch.read(path))[-1].part(part)]


def staged(scratch):
    return scratch.git("diff", "--cached", "--name-only").stdout.split()


def test_a_note_has_the_documented_form_and_passes_the_gate(gated):
    gated.git("switch", "-qc", "feat/x")
    gated.work()
    path = write(gated, "--summary", FIRST, "--done", "Added jitter", "--next", "Handle the refund event")
    assert re.fullmatch(r"\.handoff/notes/\d{4}-\d\d/\d{8}T\d{6}Z-feat-x-[0-9a-f]{4}\.md", path)
    assert re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "TIME", gated.read(path)) == (
        "# Handoff - gated\n\n**Date:** TIME UTC | **Branch:** feat/x\n\n"
        f"## Summary\n\n{FIRST}\n\n## Done\n\n- Added jitter\n\n"
        "## Next Steps\n\n- Handle the refund event\n\n"
        "## Working Tree\n\nOn branch `feat/x`, all is committed except:\n- `src/app.py` (30 lines)\n"
    )
    gated.commit()
    assert ("Handoff", FIRST) in gated.trailers()


def test_extending_keeps_hand_edits_and_refreshes_the_working_tree(gated):
    gated.work("old.py")
    path = write(gated, "--summary", FIRST, "--no-stage")
    assert staged(gated) == ["old.py"]
    edited = gated.read(path) + "- The stash holds a spike\n\n## Mine\n\nKeep  this  \n"
    gated.write(path, "\ufeff" + edited.replace("\n", "\r\n"))
    gated.git("mv", "old.py", "new.py")
    assert write(gated, "--summary", SECOND) == path
    assert items(gated, path, "summary") == [SECOND, FIRST]
    expected = edited.replace(FIRST, f"{SECOND}\n\n{FIRST}").replace("old.py", "new.py")
    assert (gated.path / path).read_bytes() == ("\ufeff" + expected.replace("\n", "\r\n")).encode()


@pytest.mark.parametrize(
    "bring", ["merge --no-ff --no-commit side", "merge --squash side", "cherry-pick -n side"]
)
def test_a_note_from_another_commit_is_never_rewritten(gated, bring):
    gated.git("switch", "-qc", "side")
    theirs = write(gated, "--summary", FIRST, "--commit")
    text = gated.read(theirs)
    gated.git("switch", "-q", "main")
    gated.git(*bring.split())
    gated.git("branch", "-D", "side")
    assert write(gated, "--summary", SECOND) != theirs
    assert gated.read(theirs) == text


def test_a_note_restored_from_history_is_never_rewritten(gated):
    [old] = gated.notes()
    gated.git("rm", "-q", old)
    gated.commit_unchecked()
    gated.git("revert", "-n", "HEAD")
    assert write(gated, "--summary", FIRST) != old


def test_a_full_note_is_followed_by_a_new_one_and_both_are_committed(gated):
    gated.stage(".handoff.toml", "max_lines = 12\n")
    for number in range(8):
        gated.work(f"file{number}.py")
    first, second = write(gated, "--summary", FIRST), write(gated, "--summary", SECOND, "--commit")
    assert listed_paths(read_handoffs(gated.read(first))[0]) == {"**/": 240}
    assert first != second
    assert set(gated.git("show", "--name-only", "--format=").stdout.split()) == {first, second}


def test_commit_takes_the_note_alone_and_clears_a_stale_push(gated):
    gated.add_remote()
    gated.work()
    gated.commit_unchecked()
    gated.git("push", "origin", "main", code=1)
    gated.work("other.py")
    path = write(gated, "--commit", "--summary", FIRST)
    assert gated.git("show", "--name-only", "--format=").stdout.split() == [path]
    assert staged(gated) == ["other.py"]
    gated.git("push", "origin", "main")


def test_bare_commit_takes_what_is_pending_after_checking_it(gated):
    assert "no uncommitted handoff" in gated.handoff("write", "--commit", code=2).text
    gated.write("HANDOFF.md", f"The key is {made_up_key()}\n")
    assert "HANDOFF.md:1: secret" in gated.handoff("write", "--commit", code=1).text
    gated.write("HANDOFF.md", f"{SECOND}\n")
    path = write(gated, "--summary", FIRST, "--no-stage")
    gated.handoff("write", "--commit")
    assert set(gated.git("show", "--name-only", "--format=").stdout.split()) == {path, "HANDOFF.md"}


def test_commit_during_a_merge_waits_and_its_advice_works(gated):
    gated.git("switch", "-qc", "side")
    gated.work(lines=2)
    gated.commit_unchecked()
    gated.git("switch", "-q", "main")
    gated.git("merge", "--no-ff", "--no-commit", "side")
    assert "finish the merge" in gated.handoff("write", "--commit", "--summary", FIRST, code=2).text
    gated.commit("Merge")
    gated.handoff("write", "--commit")
    assert ("Handoff", FIRST) in gated.trailers()


def test_the_first_commit_from_a_subfolder_with_notes_ignored(repo):
    repo.write(".gitignore", ".handoff/\n")
    repo.work()
    type(repo)(repo.path / "src").handoff("write", "--commit", "--summary", FIRST)
    assert repo.git("ls-tree", "-r", "--name-only", "HEAD").stdout.split() == repo.notes()


@pytest.mark.parametrize(
    ("text", "reason"), [("wip", "3 words"), ("started the PROJECT skeleton, 2027-01-03", "repeats")]
)
def test_text_that_would_not_count_is_refused_with_the_reason(gated, text, reason):
    refusal = gated.handoff("write", "--summary", text, code=1).text
    assert "cosmetic" in refusal and reason in refusal
    assert len(gated.notes()) == 1


def test_closing_needs_an_open_id(gated):
    from git_handoff.notes.words import item_id

    thread = "Move the ledger to its own queue"
    write(gated, "--deferred", thread, "--commit")
    assert "no open item" in gated.handoff("write", "--close", "h2bcdfg", code=2).text
    path = write(gated, "--close", item_id(thread))
    assert write(gated, "--close", item_id(thread)) == path
    assert items(gated, path, "closed") == [f"{item_id(thread)}: {thread}"]


def test_names_that_look_like_secrets_stay_out(gated):
    key = made_up_key()
    gated.git("switch", "-qc", f"fix/{key}")
    gated.work(f"keys/{key}.txt")
    result = gated.handoff("write", "--summary", FIRST, "--next", "Rotate the deploy key")
    path = result.stdout.split("\n")[0].split()[-1]
    assert key[4:20].lower() not in (result.text + gated.read(path)).lower()
    assert listed_paths(read_handoffs(gated.read(path))[0]) == {"keys/": 30}
    gated.commit()


def test_a_branch_named_like_a_file_is_no_working_tree_entry(gated):
    gated.git("switch", "-qc", "setup.py")
    gated.work()
    path = write(gated, "--summary", FIRST)
    assert listed_paths(read_handoffs(gated.read(path))[0]) == {"src/app.py": 30}


def test_json_from_standard_input(gated):
    given = "\ufeff" + json.dumps({"Summary": FIRST, "nextSteps": ["Ship it"], "dead-end": None})
    path = write(gated, "--from", "-", "--next", "Test it", stdin=given)
    assert items(gated, path, "next_steps") == ["Test it", "Ship it"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ('{"sumary": "a b c"}', 'unknown key "sumary"'),
        ('{"done": [1]}', "list of strings"),
        ('{"done": "a", "done": "b"}', "same key twice"),
        ('{"done": ', "not valid JSON"),
        ("\n", "is empty"),
    ],
)
def test_bad_input_names_its_cause(repo, given, message):
    assert message in repo.handoff("write", "--from", "-", stdin=given, code=2).text
    assert not repo.notes()


def test_bare_write_needs_a_terminal(repo):
    assert "--summary" in repo.handoff("write", code=2).text


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_editor_opens_on_a_prefilled_draft(gated):
    import subprocess

    def edit(editor):
        leader, follower = os.openpty()
        environment = os.environ | {"GIT_EDITOR": editor}
        command = [SCRIPTS / "handoff", "write"]
        code = subprocess.run(command, cwd=gated.path, stdin=follower, env=environment).returncode
        os.close(leader), os.close(follower)
        return code

    gated.work()
    gated.commit_unchecked("Retry on timeouts")
    [old] = gated.notes()
    assert (edit("true"), edit("false"), gated.notes()) == (2, 2, [old])
    assert edit("echo '- Handle the refund event' >>") == 0
    [path] = set(gated.notes()) - {old}
    assert items(gated, path, "done") == ["Retry on timeouts"]
    assert items(gated, path, "next_steps") == ["Handle the refund event"]
    assert "<!--" not in gated.read(path) and "Dead Ends" not in gated.read(path)
    assert not list(gated.path.glob(".git/handoff/drafts/*"))
