"""Trailers, through real `git commit` with and without an editor."""

import json
import shutil
from pathlib import Path

import pytest

from support import Scratch, made_up_key

SUMMARY = "Reconnect now backs off exponentially"
TYPE = "text = 'Add retries' + text"


@pytest.fixture
def ready(gated):
    gated.work()
    gated.note(SUMMARY)
    return gated


def keys(repo):
    return [trailer[0] for trailer in repo.trailers()]


OURS = ["Handoff", "Handoff-Next", "Handoff-File"]


def test_the_three_trailers(ready):
    ready.commit("Add retries")
    assert dict(ready.trailers()) == {
        "Handoff": SUMMARY,
        "Handoff-Next": "Review the remaining callers",
        "Handoff-File": ready.git("show", "--format=", "--name-only", "--", ".handoff").stdout.strip(),
    }
    ready.work(lines=2)
    ready.commit()
    assert ready.trailers() == []


def test_amending_leaves_one_set_and_other_trailers_stay(ready):
    ready.commit("Add retries\n\nHandoff-Id: 7\nHand: left", "-s")
    ready.git("commit", "--amend", "--no-edit")
    ready.git("commit", "--amend", env=ready.editor("pass"))
    assert keys(ready) == ["Handoff-Id", "Hand", *OURS, "Signed-off-by"]
    ready.commit("Reworded", "--amend")
    assert keys(ready) == OURS


def test_an_amend_follows_the_note(ready):
    ready.commit()
    path = dict(ready.trailers())["Handoff-File"]
    ready.stage(path, ready.read(path).replace(" exponentially", ""))
    ready.git("commit", "--amend", "--no-edit")
    assert dict(ready.trailers())["Handoff"] == "Reconnect now backs off"
    ready.git("rm", "-q", path)
    ready.git("commit", "--amend", "--no-edit", "--trailer", "Next: add jitter")
    assert keys(ready) == ["Next"]


def test_a_message_that_mentions_amend_is_no_amend(ready):
    ready.commit()
    ready.commit("--amend", "--allow-empty")
    assert ready.trailers() == []


def test_a_long_summary_of_several_lines_is_one_trailer(gated):
    gated.work()
    gated.note("Reconnect backs off\nSigned-off-by: nobody \x1b[31m [skip ci] " + "and more words " * 20)
    gated.commit()
    assert keys(gated) == OURS
    value = dict(gated.trailers())["Handoff"]
    assert value.startswith("Reconnect backs off") and len(f"Handoff: {value}") <= 80
    assert value.removesuffix("...").split()[-1] in ("and", "more", "words")
    assert "\x1b" not in value and "[skip ci]" not in value


def test_a_next_step_closes_no_issue(gated):
    gated.handoff("write", "--summary", SUMMARY, "--next", "Fix #12 in the parser")
    gated.commit()
    assert dict(gated.trailers())["Handoff-Next"] == "Fix no. 12 in the parser"


@pytest.mark.parametrize(
    ("written", "stamped"),
    [
        ("Tried to fix #7, #8 and #9", "Tried to fix no. 7, no. 8 and no. 9"),
        ("CLOSES: acme/app#12", "CLOSES: acme/app no. 12"),
        ("Fix https://github.com/acme/app/issues/12#top now", "Fix acme/app no. 12 now"),
        ("Resolving https://gitlab.com/a/b/c/-/issues/3.", "Resolving a/b/c no. 3."),
        ("Fixes https://acme.atlassian.net/browse/X-1", "Fixes (https://acme.atlassian.net/browse/X-1)"),
        ("Implement issue SHOP-12, fix GH-4", "Implement issue (SHOP-12), fix (GH-4)"),
        ("Try [ci skip] and [skip actions]", "Try (ci skip) and (skip actions)"),
        ("Fix UTF-8 in C# for SHOP-12 at #1a2b3c", "Fix UTF-8 in C# for SHOP-12 at #1a2b3c"),
    ],
)
def test_no_forge_acts_on_a_trailer(gated, written, stamped):
    gated.stage("HANDOFF.md", f"## Summary\n\nWe said: {written}\n\n## Next Steps\n\n- {written}\n")
    gated.commit(env={"HANDOFF_SKIP": written})
    assert [value for key, value in gated.trailers() if key != "Handoff-File"] == [
        f"We said: {stamped}",
        stamped,
        stamped,
    ]


def test_amending_with_a_sign_off_signs_once(ready):
    ready.commit("Add retries", "-s")
    ready.git("commit", "-s", "--amend", "--no-edit")
    assert keys(ready) == [*OURS, "Signed-off-by"]


@pytest.mark.parametrize(
    ("footer", "before", "after"),
    [
        ("BREAKING CHANGE: delay is\nin seconds", "", "\nBREAKING CHANGE: delay is\nin seconds\n"),
        ("BREAKING-CHANGE: delay is gone", "", "BREAKING-CHANGE: delay is gone\n"),
        ("BREAKING CHANGE: delay is gone\nCloses #4", "BREAKING CHANGE: delay is gone\nCloses #4\n\n", ""),
    ],
)
def test_trailers_stay_out_of_a_breaking_change(ready, footer, before, after):
    ready.commit(f"feat: retry\n\n{footer}")
    ready.git("commit", "--amend", "--no-edit")
    path = ready.git("show", "--format=", "--name-only", "--", ".handoff").stdout
    ours = f"Handoff: {SUMMARY}\nHandoff-Next: Review the remaining callers\nHandoff-File: {path}"
    assert ready.message() == f"feat: retry\n\n{before}{ours}{after}\n"


LONG = "Reconnect now backs off with jitter after #12, so that clients no longer all return at the same time"


@pytest.fixture
def wordy(gated):
    """A note with long lines, on a branch with a long name."""
    gated.git("switch", "-qc", "feature/SHOP-1234-retry-failed-webhook-deliveries")
    gated.work()
    gated.handoff("write", "--summary", LONG, "--next", f"Check that {LONG}")
    return gated


def test_a_long_waiver_keeps_every_word_within_the_width(gated):
    reason = " ".join(f"word{number}" for number in range(30))
    gated.stage(".handoff.toml", "trailer_width = 72\n")
    gated.commit("Hotfix", env={"HANDOFF_SKIP": reason})
    gated.commit("Hotfix, reworded", "--amend")
    assert max(map(len, gated.message().split("\n"))) <= 72
    assert gated.git("log", "-1", "--format=%(trailers:unfold)").stdout.strip() == f"Handoff-Skip: {reason}"


def test_a_path_that_cannot_fit_is_left_out(gated):
    gated.stage(f".handoff/notes/{'long-' * 12}name.md", f"## Summary\n\n{SUMMARY}\n")
    gated.commit()
    assert gated.trailers() == [("Handoff", SUMMARY)]


@pytest.mark.skipif(not shutil.which("gitlint"), reason="needs gitlint")
def test_stock_gitlint_accepts_the_trailers(wordy):
    wordy.commit("Back off on reconnect", "-s", env={"HANDOFF_SKIP": LONG})
    assert set(OURS) < set(keys(wordy))
    wordy.run("gitlint")


@pytest.mark.skipif(not shutil.which("commitlint"), reason="needs commitlint and its conventional rules")
def test_stock_commitlint_accepts_the_trailers_and_its_parser_keeps_them_apart(wordy):
    wordy.commit("feat: back off\n\nBREAKING CHANGE: the delay is in seconds", env={"HANDOFF_SKIP": LONG})
    message = wordy.message()
    assert "Handoff-File: " in message
    installed = Scratch(Path(shutil.which("commitlint")).parents[2])
    installed.run("commitlint", "--strict", "-x", "@commitlint/config-conventional", stdin=message)
    parsed = installed.run(
        "node",
        "--input-type=module",
        "--eval",
        "import parse from '@commitlint/parse'; console.log(JSON.stringify(await parse(process.argv[1])))",
        message,
    )
    assert [note["text"] for note in json.loads(parsed.stdout)["notes"]] == ["the delay is in seconds"]


@pytest.mark.parametrize("options", [(), ("-v",), ("-s",), ("--cleanup=scissors",), ("-m", "")])
def test_quitting_the_editor_still_aborts(ready, options):
    before = ready.rev()
    ready.git("commit", *options, env=ready.editor("pass"), code=1)
    assert ready.rev() == before


def test_deleting_the_message_but_not_the_trailers_aborts(ready):
    ready.git(
        "commit",
        "-e",
        "-m",
        "Add retries",
        env=ready.editor("text = text.replace('Add retries', '')"),
        code=1,
    )


@pytest.mark.parametrize("how", ["option", "setting"])
def test_an_untouched_template_still_aborts(ready, tmp_path, how):
    (tmp_path / "template").write_text("Subject here\n\n# Why?\n")
    command = ("commit", "-t", tmp_path / "template")
    if how == "setting":
        command = ("-c", f"commit.template={tmp_path / 'template'}", "commit")
    ready.git(*command, env=ready.editor("pass"), code=1)
    ready.git(*command, env=ready.editor("text = text.replace('Subject here', 'Add retries')"))
    assert keys(ready) == OURS


@pytest.mark.parametrize(
    "command",
    [
        "commit",
        "commit -v",
        "commit --cleanup=scissors",
        "-c core.commentChar=; commit",
        "-c core.commentChar=auto commit -v",
        "-c trailer.separators=#= commit",
    ],
)
def test_an_editor_shows_the_trailers_and_the_commit_gets_them(ready, command):
    ready.git(*command.split(), env=ready.editor(TYPE))
    assert f"  Handoff: {SUMMARY}" in ready.shown_in_editor()
    assert keys(ready) == OURS
    assert ready.message().startswith("Add retries\n\nHandoff: ")
    assert "will be added" not in ready.message()


@pytest.mark.parametrize(
    "message",
    [
        "handoff: fix the gate",
        "#12 Fix it",
        "Subject\n\n---\n\nBody",
        "S\n\nHandoff: to ops\n\nMore prose here",
    ],
)
def test_the_users_words_stay(ready, message):
    ready.commit(message)
    assert ready.message().startswith(message + "\n\nHandoff: ")
    assert keys(ready) == OURS


def test_no_verify_gets_trailers_but_no_secret(gated):
    gated.stage("HANDOFF.md", f"## Summary\n\nDeployed the app using {made_up_key()} today\n")
    gated.commit("Deploy", "--no-verify")
    assert dict(gated.trailers())["Handoff"].startswith("Deployed the app using")
    assert made_up_key()[4:20] not in gated.message()


def test_broken_settings_never_block_no_verify(ready):
    ready.stage(".handoff.toml", "allowance = = 3\n")
    ready.commit("Way out", "--no-verify")


def test_a_waiver_is_recorded_and_survives_an_amend(pushed):
    pushed.work()
    pushed.commit("Hotfix", env={"HANDOFF_SKIP": "the site\nis down"})
    pushed.commit("Hotfix, reworded", "--amend")
    assert pushed.trailers() == [("Handoff-Skip", "the site is down")]
    assert "the site is down" in pushed.git("push").text


def test_a_waivers_reason_is_scanned(gated):
    gated.work()
    result = gated.commit("Hotfix", env={"HANDOFF_SKIP": f"rotating {made_up_key()}"})
    assert made_up_key() not in result.text + gated.message()


def test_without_message_hooks_the_waiver_names_the_trailer(gated):
    for stage in ("prepare-commit-msg", "commit-msg"):
        (gated.path / ".git/hooks" / stage).unlink()
    gated.work()
    assert "--trailer 'Handoff-Skip: urgent'" in gated.commit(env={"HANDOFF_SKIP": "urgent"}).text


def test_a_next_line_below_a_sign_off_does_not_double_it(pushed):
    pushed.work()
    pushed.commit("Add retries", "-s", "--trailer", "Next: add jitter")
    pushed.git("commit", "-s", "--amend", "--no-edit")
    assert keys(pushed) == ["Next", "Signed-off-by"]
