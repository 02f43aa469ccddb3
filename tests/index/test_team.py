"""`handoff board` and `handoff pr`."""

import pytest
from markdown_it import MarkdownIt

from support import Scratch, made_up_key


@pytest.fixture
def team(gated):
    gated.add_remote()
    gated.git("push", "-qu", "origin", "main")
    gated.git("switch", "-qc", "retry")
    gated.work("net.py")
    gated.note("Reconnect now backs off", "--dead-end", "A fixed delay failed, because clients stampede")
    gated.commit()
    gated.work("net.py")
    gated.commit("Add jitter\n\nNext: cap the delay")
    return gated


def rows(repo):
    return {row["name"]: row for row in repo.json("board", code=0)["branches"]}


def test_the_board_shows_branches_worktrees_and_what_they_share(team):
    team.git("push", "-q", "origin", "retry")
    team.git("switch", "-qc", "theirs", "main")
    team.work("net.py", 40)
    team.commit_unchecked("Log each reconnect", "--author", "Other Author <other@example.com>")
    team.git("push", "-q", "--no-verify", "origin", "theirs")
    team.git("switch", "-q", "main")
    team.git("branch", "-qD", "theirs")
    team.git("worktree", "add", "-q", "--detach", "../spike")
    Scratch(team.path.parent / "spike").work("net.py", 15, stage=False)
    team.git("remote", "set-url", "origin", "/nowhere")

    spike = f"(detached at {team.rev()[:10]})"
    shown = {
        name: (row["author"], row["summary"], row["next_steps"], row["uncovered"])
        for name, row in rows(team).items()
    }
    assert shown == {
        "retry": ("Test Author", "Add jitter", ["cap the delay"], 0),
        "origin/theirs": ("Other Author", "Log each reconnect", [], 40),
        spike: (None, "", [], 15),
    }
    [overlap] = team.json("board")["overlaps"]
    assert (set(overlap["branches"]), overlap["paths"]) == (set(shown), ["net.py"])
    assert "  Add jitter\n  Next: cap the delay\n" in team.handoff("board").stdout


@pytest.mark.parametrize("how", ["--squash", "--no-ff"])
def test_a_merged_branch_leaves_the_board(team, how):
    team.git("switch", "-q", "main")
    team.git("merge", "-q", "--no-commit", how, "retry")
    team.commit_unchecked()
    team.git("push", "-q", "origin", "main")
    assert "No branch" in team.handoff("board").stdout


def test_the_newer_of_a_branch_and_its_remote_copy_is_shown(team):
    team.git("push", "-q", "origin", "retry")
    team.git("switch", "-q", "main")
    team.git("branch", "-f", "retry", "retry~")
    assert list(rows(team)) == ["origin/retry"]


def test_a_description_holds_the_branchs_notes_and_newest_step(team):
    assert team.handoff("pr").stdout == (
        "## Summary\n\n- Reconnect now backs off\n- Add jitter\n\n"
        "## Dead Ends\n\n- A fixed delay failed, because clients stampede\n\n"
        "## Next Steps\n\n- cap the delay\n"
    )
    assert "Reconnect" not in team.handoff("pr", "--base", "HEAD~").stdout
    assert "no commit named" in team.handoff("pr", "--base", "nothing", code=2).text


def test_a_thread_that_the_branch_closed_is_left_out(team):
    team.note("The delay has a cap", "--in-progress", "The tests of the cap are half written", "--commit")
    assert "half written" in team.handoff("pr").stdout
    [thread] = team.json("resume")["threads"]
    team.note("The cap has its tests", "--close", thread["id"], "--commit")
    assert "half written" not in team.handoff("pr").stdout


def test_users_text_stays_text(team):
    said = r"Tried <img src=x> ![a](b) [c](d) *e* <i> in `Map<K, V>` for @core/team"
    team.stage(
        "HANDOFF.md",
        f"## Done\n- Drew the cart page\n- {said} with {made_up_key()}\n## Next\n- Fix #7 in load_all\n",
    )
    team.commit_unchecked()
    text = team.handoff("pr").stdout
    tokens = MarkdownIt().parse(text)
    assert {child.type for token in tokens for child in token.children or ()} == {"text", "code_inline"}
    assert "`Map<K, V>` for `@core/team`" in text and "Fix no. 7 in load_all" in text
    assert made_up_key()[4:] not in text
