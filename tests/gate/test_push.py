"""The gate at push, through real `git push`."""

import os
import re

import pytest

from support import Scratch, made_up_key

PROSE = "## Summary\n\nThe deploy script now retries.\n"
CUSTOMER = "kim.larsen77" + "@gmail.com"


def stale_branch(repo, name, start="main"):
    repo.git("switch", "-q", "-c", name, start)
    repo.work(f"src/{name}.py")
    repo.commit_unchecked(f"Add {name}")


def test_work_after_the_handoff_is_stale_until_a_real_one(pushed):
    pushed.stage("HANDOFF.md", "Updated: 2027-01-02\n\n" + PROSE)
    pushed.commit()
    pushed.work()
    pushed.commit("Work", "--no-verify")
    os.utime(pushed.path / "HANDOFF.md")
    assert "stale" in pushed.git("push", code=1).text
    pushed.stage("HANDOFF.md", "Updated: 2027-01-03\n\n" + PROSE)
    pushed.commit()
    refusal = pushed.git("push", code=1).text
    assert "cosmetic" in refusal and "handoff write --commit --summary" in refusal
    pushed.note("Began the application module", "--commit")
    pushed.git("push")


def test_a_first_push_to_an_empty_remote(gated):
    gated.add_remote()
    gated.git("push", "origin", "main")


def test_each_pushed_ref_is_judged_and_head_is_not(pushed):
    pushed.git("push", "origin", "main:old")
    stale_branch(pushed, "stale")
    pushed.git("push", "origin", "--delete", "old")
    pushed.git("push", "origin", "main:fresh", "main")
    pushed.git("switch", "-q", "main")
    assert "git switch stale && handoff write --commit" in pushed.git("push", "origin", "stale", code=1).text
    pushed.work(lines=2)
    pushed.commit()
    pushed.git("push", "origin", "main", "stale", code=1)
    pushed.git("tag", "-a", "-m", "Release", "v1", "stale")
    pushed.git("push", "origin", "v1", code=1)
    pushed.git("push", "origin", "stale~0:refs/heads/other", code=1)


def test_a_new_name_for_pushed_commits_passes(pushed):
    stale_branch(pushed, "stale")
    pushed.git("push", "--no-verify", "origin", "stale")
    pushed.git("push", "origin", "stale:again")
    pushed.git("push", "origin", "stale:main", code=1)


def test_the_allowance_does_not_restart_with_each_push(pushed):
    pushed.git("switch", "-qc", "topic")
    for code in (0, 1):
        pushed.work(lines=8)
        pushed.commit_unchecked()
        pushed.git("push", "origin", "topic", code=code)


def test_a_key_that_a_later_commit_removes(pushed):
    pushed.stage("HANDOFF.md", f"{PROSE}\nUse {made_up_key()} to deploy.\n")
    pushed.commit_unchecked()
    leaked = pushed.rev()
    pushed.git("rm", "-q", "HANDOFF.md")
    pushed.commit()
    for refusal in (pushed.git("push", code=1).text, pushed.handoff("verify", code=1).text):
        assert "secret" in refusal and leaked[:10] in refusal and made_up_key() not in refusal


def test_each_key_is_found_in_its_own_note_among_many_and_past_one_too_large(pushed):
    leaking = (0, 24, 25, 29, 31, 59)
    for number in range(60):
        text = f"{PROSE}\nUse {made_up_key()} to deploy.\n" if number in leaking else PROSE
        text = "word\n" * 1_200_000 if number == 30 else f"{text}\nStep {number} is done.\n"
        pushed.stage(f".handoff/notes/{number:02}.md", text)
    pushed.commit_unchecked()
    for refusal in (pushed.git("push", code=1).text, pushed.handoff("verify", code=1).text):
        assert sorted(map(int, re.findall(r"(\d+)\.md:5: secret", refusal))) == list(leaking)
        assert "30.md:1: secret" in refusal and "larger than the limit" in refusal


def test_a_key_in_a_file_renamed_into_place(pushed):
    pushed.stage("scratch.txt", f"{PROSE}\nUse {made_up_key()} to deploy.\n")
    pushed.commit_unchecked()
    pushed.git("mv", "scratch.txt", "MEMORY.md")
    assert "secret" in pushed.rules("check")
    pushed.commit_unchecked()
    assert "MEMORY.md:5: secret" in pushed.git("push", code=1).text


def test_a_key_in_a_merge_resolution(pushed):
    stale_branch(pushed, "side")
    pushed.git("switch", "-q", "main")
    pushed.git("merge", "--no-ff", "--no-commit", "side")
    pushed.stage("HANDOFF.md", f"Use {made_up_key()} to deploy.\n")
    pushed.commit_unchecked()
    pushed.stage("HANDOFF.md", PROSE)
    pushed.commit()
    assert "HANDOFF.md:1: secret" in pushed.git("push", code=1).text


def test_a_key_in_a_local_base_is_published_too(gated):
    gated.add_remote()
    gated.stage("HANDOFF.md", f"Use {made_up_key()} to deploy.\n")
    gated.commit_unchecked()
    gated.git("switch", "-qc", "topic")
    assert "secret" in gated.git("push", "origin", "topic", code=1).text


def test_the_tips_pragma_clears_the_whole_range(pushed):
    line = f"The sample value is {made_up_key()}"
    pushed.stage("HANDOFF.md", f"{line}\n")
    pushed.commit_unchecked()
    pushed.stage("HANDOFF.md", f"{line} <!-- pragma: allowlist secret -->\n")
    pushed.commit()
    pushed.git("push")


def test_other_rules_judge_only_the_net_change(pushed):
    pushed.stage("HANDOFF.md", PROSE + "".join(f"- Changed part p{n} again\n" for n in range(99)))
    pushed.commit_unchecked()
    assert "over-budget" in pushed.git("push", code=1).text
    pushed.stage("HANDOFF.md", PROSE)
    pushed.commit()
    pushed.git("push")


def test_merging_the_base_neither_covers_nor_burdens(pushed):
    stale_branch(pushed, "stale")
    pushed.git("switch", "-qc", "small", "main")
    pushed.work("src/small.py", 3)
    pushed.commit()
    pushed.git("switch", "-q", "main")
    pushed.write("src/stale.py", "never committed\n" * 99)
    pushed.note("Planned the coming release", "--commit")
    (pushed.path / "src/stale.py").unlink()
    pushed.work("src/debt.py")
    pushed.commit_unchecked()
    pushed.git("push", "--no-verify")
    for branch, code in (("stale", 1), ("small", 0)):
        pushed.git("switch", "-q", branch)
        pushed.git("merge", "--no-edit", "main")
        assert "debt" not in pushed.git("push", "origin", branch, code=code).text
        pushed.handoff("verify", "--base", "origin/main", code=code)


@pytest.mark.parametrize(
    ("remote", "base"), [("upstream", "main"), ("origin", "develop"), ("origin", "next")]
)
def test_forks_and_develop_flows_agree_with_ci(pushed, remote, base):
    if remote == "upstream":
        pushed.add_remote("upstream")
    pushed.stage(".handoff.toml", 'base = ["next"]\n')
    stale_branch(pushed, "theirs")
    pushed.git("push", "--no-verify", remote, f"theirs:{base}")
    pushed.git("switch", "-qc", "topic")
    for code in (0, 1):
        pushed.work(lines=8)
        pushed.handoff("check", code=code)
        pushed.commit_unchecked()
        pushed.git("push", "origin", "topic", code=code)
        pushed.handoff("verify", "--base", f"{remote}/{base}", code=code)


def test_a_remote_commit_that_is_unknown_here(pushed, tmp_path):
    pushed.git("clone", "-q", pushed.git("remote", "get-url", "origin").stdout.strip(), tmp_path / "other")
    other = Scratch(tmp_path / "other")
    other.commit("Theirs", "--allow-empty")
    other.git("push")
    pushed.work(lines=2)
    pushed.commit()
    pushed.git("push", "--force")


def test_an_update_whose_clock_was_wrong_still_covers(pushed):
    stale_branch(pushed, "side")
    past = {"GIT_COMMITTER_DATE": "2001-01-01T00:00:00Z"}
    pushed.git("switch", "-qc", "noted")
    pushed.commit("Between", "--allow-empty", env=past)
    pushed.note("Finished the side module")
    pushed.commit(env=past)
    pushed.git("switch", "-q", "side")
    pushed.git("merge", "--no-ff", "--no-edit", "noted")
    pushed.git("push", "origin", "side")


def test_a_long_run_of_uncovered_commits_is_counted_to_its_end(gated):
    gated.work()
    gated.commit_unchecked()
    empty = "commit refs/heads/main\ncommitter A <a@example.com> 1900000000 +0000\ndata 1\nx\n"
    gated.git("fast-import", "--quiet", stdin=f"{empty}from {gated.rev()}\n" + empty * 150)
    assert "30 lines" in gated.handoff("verify", code=1).text


def test_a_stale_tag_passes_with_the_branch_that_covers_it(gated):
    gated.add_remote("forge")
    gated.git("push", "forge", "main")
    gated.work()
    gated.commit_unchecked()
    gated.git("tag", "-am", "Release", "v2")
    assert "push that branch with the tag" in gated.git("push", "forge", "v2", code=1).text
    gated.git("push", "forge", "v2", "main", code=1)
    gated.note("Released the second version", "--commit")
    gated.git("push", "forge", "v2", "main")


def test_a_tag_below_another_is_scanned_with_it(pushed):
    pushed.stage("HANDOFF.md", f"Use {made_up_key()} to deploy.\n")
    pushed.commit_unchecked()
    pushed.git("tag", "v1")
    pushed.git("rm", "-q", "HANDOFF.md")
    pushed.commit_unchecked()
    pushed.git("tag", "v2")
    stale_branch(pushed, "side", "v1")
    pushed.git("tag", "v1.1")
    refusal = pushed.git("push", "--tags", code=1).text
    assert refusal.count(": secret: ") == 1 and "of work on refs/tags/v1.1" in refusal


def test_private_data_that_a_later_commit_removes(pushed):
    pushed.stage("HANDOFF.md", f"{PROSE}\nThe refund for {CUSTOMER} failed.\n")
    pushed.commit_unchecked()
    leaked = pushed.rev()[:10]
    pushed.stage("HANDOFF.md", f"{PROSE}\nThe refund in ticket 4182 failed.\n")
    pushed.commit()
    for refusal in (pushed.git("push", code=1).text, pushed.handoff("verify", code=1).text):
        assert "private-data" in refusal and f"git rebase -i {leaked}~" in refusal and CUSTOMER not in refusal
    pushed.git("rebase", "-i", f"{leaked}~", env=pushed.editor("text = text.replace('\\npick', '\\nfixup')"))
    pushed.git("push")


@pytest.mark.parametrize("path", ["HANDOFF.md.orig", ".handoff/deploy.yml", None])
def test_a_key_in_a_file_that_is_only_scanned_or_in_a_line(pushed, path):
    if path:
        pushed.stage(path, f"token: {made_up_key()}\n")
    pushed.commit_unchecked(
        f"Deploy\n\nNext: {'none' if path else 'rotate ' + made_up_key()}", "--allow-empty"
    )
    pushed.commit("Later", "--allow-empty")
    for refusal in (pushed.git("push", code=1).text, pushed.handoff("verify", code=1).text):
        assert ": secret: " in refusal and made_up_key() not in refusal


@pytest.mark.parametrize("position", [0, 20, 40])
def test_a_password_below_its_label_anywhere_in_a_log(pushed, position):
    entries = [
        f"## Day {day}\n\nMoved part {day} along.\n\n| User | Password |\n|---|---|\n" for day in range(41)
    ]
    for row in ("", f"| admin | {made_up_key()[4:16]} |\n", ""):
        pushed.stage(
            "HANDOFF.md", "\n".join([*entries[:position], entries[position] + row, *entries[position + 1 :]])
        )
        pushed.commit_unchecked()
    assert f"HANDOFF.md:{position * 7 + 7}: secret" in pushed.git("push", code=1).text


@pytest.fixture
def forked(pushed):
    """`origin` has published a key, since removed, that the remote `fork` lacks. `mine` comes after it."""
    pushed.add_remote("fork")
    pushed.git("push", "fork", "main")
    pushed.stage("HANDOFF.md", f"Use {made_up_key()} to deploy.\n")
    pushed.commit_unchecked()
    pushed.git("rm", "-q", "HANDOFF.md")
    pushed.commit_unchecked()
    pushed.git("push", "--no-verify")
    pushed.git("switch", "-qc", "mine")
    pushed.commit("Mine", "--allow-empty")
    return pushed


def test_what_upstream_published_does_not_block_a_push_to_a_fork(forked):
    forked.git("push", "--dry-run", "fork", "mine")
    assert "secret" in forked.git("push", "fork", "main", code=1).text  # this may be a public mirror
    forked.git("remote", "rename", "origin", "upstream")
    forked.git("push", "fork", "main")


def test_a_key_that_only_a_fork_or_a_topic_branch_has_is_still_refused(forked):
    forked.stage("HANDOFF.md", f"Use {made_up_key(1)} to deploy.\n")
    forked.commit_unchecked()
    forked.git("push", "--no-verify", "origin", "mine")
    assert forked.git("push", "fork", "mine", code=1).text.count(": secret: ") == 1
    forked.git("remote", "rename", "fork", "upstream")
    assert forked.git("push", "upstream", "mine", code=1).text.count(": secret: ") == 2


def test_a_warning_is_shown_only_by_the_push_that_publishes_its_file(pushed):
    pushed.git("switch", "-qc", "topic")
    pushed.stage("HANDOFF.md", PROSE)
    pushed.commit()
    assert "no-next-step" in pushed.git("push", "origin", "topic").text
    pushed.commit("Later", "--allow-empty")
    assert "no-next-step" not in pushed.git("push", "origin", "topic").text
