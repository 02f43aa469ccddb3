"""`handoff write` in the notes layout, through real git."""

import json
import os
import re
import sys

import pytest

from git_handoff.notes.reader import read_handoffs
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
        "## Working Tree\n\nOn branch `feat/x`, all is committed except:\n\n- `src/app.py` (30 lines)\n"
    )
    gated.commit()
    assert ("Handoff", FIRST) in gated.trailers()


def test_extending_keeps_hand_edits_and_refreshes_the_working_tree(gated):
    gated.work("kept.py")
    gated.work("old.py")
    path = write(gated, "--summary", FIRST, "--no-stage")
    assert staged(gated) == ["kept.py", "old.py"]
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
    gated.stage(".handoff.toml", "max_lines = 13\n")
    for number in range(8):
        gated.work(f"file{number}.py")
    first, second = write(gated, "--summary", FIRST), write(gated, "--summary", SECOND, "--commit")
    assert items(gated, first, "working_tree")[1:] == ["8 files (240 lines)"]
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
    ("text", "reason"), [("wip", "3 words"), ("started the PROJECT skeleton, 2027-01-03", "dates")]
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
    assert items(gated, path, "working_tree")[1:] == ["1 other file (30 lines)"]
    gated.commit()


def test_untracked_files_are_counted_and_never_named(gated):
    gated.work()
    for name in ("resignation letter.txt", "takeover/terms.md"):
        gated.work(name, 4, stage=False)
    path = write(gated, "--summary", FIRST)
    assert items(gated, path, "working_tree")[1:] == [
        "`src/app.py` (30 lines)",
        "2 untracked files (8 lines)",
    ]
    assert gated.run("grep", "-rlE", "resignation|takeover", ".handoff", ".git/handoff", code=1).stdout == ""


@pytest.mark.parametrize("width", [80, 72, 60])
def test_a_note_has_a_name_that_fits_its_trailer(gated, width):
    gated.write(".handoff.toml", f"trailer_width = {width}\n")
    gated.git("switch", "-qc", "feature/PAY-1234-retry-dropped-connections-with-jitter")
    assert len("Handoff-File: " + write(gated, "--summary", FIRST)) <= max(width, 61)


@pytest.fixture
def told(gated):
    """A branch of two commits, each with a line."""
    gated.git("switch", "-qc", "retry")
    for subject, step in (("Retry dropped connections", "add jitter"), ("Add jitter to the delay", "cap it")):
        gated.work()
        gated.commit(f"{subject}\n\nNext: {step}")
    return gated


DONE = ["Retry dropped connections", "Add jitter to the delay"]


def test_a_bare_commit_saves_what_the_commits_say(told):
    path = write(told, "--commit")
    assert (items(told, path, "done"), items(told, path, "next_steps")) == ([], ["cap it"])
    assert told.trailers()[:2] == [
        ("Handoff", "; ".join(DONE)),
        ("Handoff-Next", "cap it"),
    ]
    assert "no commit since the last note" in told.handoff("write", "--commit", code=2).text


def test_what_is_given_takes_the_place_of_what_the_commits_say(told):
    path = write(told, "--summary", FIRST, "--next", "Measure it")
    assert (items(told, path, "done"), items(told, path, "next_steps")) == (DONE, ["Measure it"])


def test_a_line_is_no_next_step_once_more_work_has_followed(told):
    told.work()
    path = write(told, "--summary", FIRST)
    assert items(told, path, "next_steps") == [] and "cap it" in items(told, path, "done")[-1]


def test_an_earlier_commit_never_gives_its_subject_to_later_work(told):
    told.work()
    path = write(told, "--dead-end", "A fixed delay failed: stampede")
    told.commit()
    assert DONE[0] in told.read(path) and told.trailers()[0] == ("Handoff", "A fixed delay failed: stampede")


def test_a_secret_in_a_subject_does_not_reach_the_note(gated):
    gated.work()
    gated.commit_unchecked(f"Deploy with {made_up_key()} for now")
    assert made_up_key() not in gated.read(write(gated, "--commit"))


def test_a_second_write_gives_both_trailers(gated):
    gated.work()
    write(gated, "--summary", FIRST, "--next", "Add jitter")
    path = write(gated, "--summary", SECOND, "--next", "Alert on a gap")
    assert "\n\n- Alert on a gap\n- Add jitter\n\n" in gated.read(path)
    gated.commit()
    assert gated.trailers()[:2] == [("Handoff", SECOND), ("Handoff-Next", "Alert on a gap")]


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_note_about_other_work_is_left_alone(gated, elsewhere):
    gated.work("a.py")
    first = write(gated, "--summary", FIRST, "--next", "Add jitter")
    gated.git("stash", "-q", "--", "a.py")
    if elsewhere:
        gated.git("switch", "-qc", "refunds")
    gated.work("b.py")
    second = write(gated, "--done", SECOND)
    gated.commit()
    assert second != first and gated.trailers() == [("Handoff", SECOND), ("Handoff-File", second)]


def test_the_open_items_that_the_work_touches_are_shown(gated):
    write(gated, "--commit", "--deferred", "Cap the delay in `src/app.py`", "--deferred", "Tidy `docs/a.md`")
    gated.work()
    said = gated.note(FIRST).stdout
    assert "handoff write --close ID" in said and "Cap the delay" in said and "Tidy" not in said
    [item] = gated.json("write", "--done", "Capped the delay at last")["open_items"]
    assert gated.json("write", "--close", item["id"])["open_items"] == []


@pytest.mark.parametrize(
    "form",
    [
        "```json\n{}\n```\n",
        "~~~\n{}\n~~~",
        "// Ask me anything.\n{}\n",
        "Here it is:\n\n```JSON\n{}\n```\n\nAsk me anything.",
    ],
)
def test_json_in_a_fence_is_json(gated, form):
    given = form.format(json.dumps({"summary": FIRST, "dead_ends": ["A fixed delay failed: stampede"]}))
    path = write(gated, "--from", "-", stdin=given)
    assert items(gated, path, "summary") == [FIRST] and len(items(gated, path, "dead_ends")) == 1
    assert ("Ask me anything." in gated.read(path)) == ("Ask me" in form)


def test_json_that_a_handoff_only_quotes_stays_code(gated):
    code = '```json\n{"summary": "what the API answers"}\n```\n'
    assert code in gated.read(write(gated, "--from", "-", stdin=f"{FIRST}\n\n## Should Know\n\n{code}"))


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
    kept = [draft.read_text() for draft in repo.path.glob(".git/handoff/drafts/*")]
    assert kept == ([given] if given.strip() else [])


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

    write(gated, "--commit", "--deferred", "Cap the delay in `src/app.py`")
    gated.work()
    gated.commit_unchecked("Retry on timeouts")
    old = gated.notes()
    assert (edit("true"), edit("false"), gated.notes()) == (2, 2, old)
    aborted = gated.editor("file.write_text('Thought better of this note'); sys.exit(1)")["GIT_EDITOR"]
    assert (edit(aborted), gated.notes()) == (2, old)
    [draft] = gated.path.glob(".git/handoff/drafts/*")
    assert draft.read_text() == "Thought better of this note"
    draft.unlink()
    script = r"""import re; text = re.sub(r"(\[(\w{7})\] thread: Cap.*\n)", r"\1\2\n", text)"""
    assert edit(gated.editor(script + "; text += '- Handle the refund event'")["GIT_EDITOR"]) == 0
    assert "that failed, and why?" in gated.shown_in_editor()
    [path] = set(gated.notes()) - set(old)
    assert items(gated, path, "closed")[0].endswith(": Cap the delay in `src/app.py`")
    assert items(gated, path, "done") == ["Retry on timeouts"]
    assert items(gated, path, "next_steps") == ["Handle the refund event"]
    assert "<!--" not in gated.read(path) and "Dead Ends" not in gated.read(path)
    assert not list(gated.path.glob(".git/handoff/drafts/*"))


def test_json_may_say_blocked(repo):
    given = (
        '{"summary": "The export runs nightly", "blocked": "On the vendor", "In Progress Blocked": "On QA"}'
    )
    repo.handoff("write", "--from", "-", stdin=given)
    assert items(repo, repo.notes()[0], "in_progress") == ["On the vendor", "On QA"]


def test_a_draft_stays_while_one_of_its_headings_is_not_saved(repo):
    given = f"## Summary\n\nThe export now uses {made_up_key()}\n\n## Legal must sign off first\n"
    repo.handoff("write", "--from", "-", stdin=given, code=1)
    assert "draft still waits" in repo.note("The export now uses the vault").text


def test_a_draft_that_the_first_release_left_in_a_worktree_is_taken_back(gated):
    gated.git("worktree", "add", "-q", "../side")
    side = type(gated)(gated.path.parent / "side")
    draft = gated.write(".git/worktrees/side/handoff/drafts/handoff-13e843.md", "The export runs nightly\n")
    assert draft.name in side.note("The import is rebuilt").text
    side.handoff("write", "--from", draft)
    assert not draft.exists()


@pytest.mark.parametrize("layout", ["file", "log"])
def test_text_that_is_too_long_is_shortened_in_its_draft(repo, layout):
    repo.write(".handoff.toml", f'layout = "{layout}"\n')
    for count in (75, 90):  # with and without the lines that we add
        given = "## Done\n\n" + "".join(f"- Ported the handler number {n}\n" for n in range(count))
        said = repo.handoff("write", "--from", "-", stdin=given, code=1).text
        assert ".md:1: over-budget" in said and "drafts" in said.split(":1:")[0] and "compact" not in said


@pytest.mark.parametrize("key", ["completed", "Done"])
def test_json_below_a_remark_may_be_indented_and_start_with_any_key(repo, key):
    repo.handoff("write", "--from", "-", stdin=f'Sure:\n  ```json\n  {{"{key}": "{FIRST}"}}\n  ```\n')
    assert items(repo, repo.notes()[0], "done") == [FIRST]


def test_an_unstaged_note_that_git_ignores_is_extended_but_a_private_file_is_not(repo):
    repo.stage(".gitignore", ".handoff/\n")
    repo.commit()
    note = repo.json("write", "--no-stage", "--summary", FIRST)["path"]
    repo.write(note, repo.read(note) + "\nA line by hand.\n")
    repo.write(".handoff/notes/private.md", "## Summary\n\nWhat only I should read\n")
    assert repo.json("write", "--no-stage", "--next", "Handle the refund event")["path"] == note
    repo.handoff("write", "--commit")
    assert repo.git("ls-files", ".handoff").stdout.split() == [note]
    assert all(text in repo.read(note) for text in (FIRST, "A line by hand.", "Handle the refund event"))
