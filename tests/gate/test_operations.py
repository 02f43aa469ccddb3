"""Every way in which git makes a commit: merges, picks, rebases, worktrees and the rest."""

import os
import shutil

import pytest

from support import SCRIPTS, Scratch, made_up_key


def branch_with_handoff(repo, name, summary, start="main"):
    repo.git("switch", "-q", "-c", name, start)
    repo.work(f"src/{name}.py")
    repo.note(summary)
    repo.commit(f"Add {name}")


@pytest.fixture
def two_branches(pushed):
    branch_with_handoff(pushed, "left", "Built the left half of it")
    branch_with_handoff(pushed, "right", "Wired up the right side")
    return pushed


@pytest.fixture
def conflicting(gated):
    """`side` and `main` both changed README.md, by far more than the allowance and with no handoff."""
    for command, word in ((("switch", "-qc", "side"), "side"), (("switch", "-q", "main"), "main")):
        gated.git(*command)
        gated.stage("README.md", f"{word}\n" * 40)
        gated.commit_unchecked(f"Rewrite on {word}")
    return gated


@pytest.mark.parametrize(
    "commands",
    [
        ["merge --no-edit left"],
        ["merge --no-verify --no-edit left"],
        ["pull --no-rebase --no-edit . left"],
        ["rebase left"],
        ["rebase --apply left"],
        ["pull --rebase . left"],
        ["merge --squash left", "commit -m Squashed"],
        ["merge --squash left", "commit --no-edit"],
        ["cherry-pick left"],
        ["cherry-pick -x -e left"],
        ["cherry-pick -n left", "commit --no-edit"],
    ],
    ids=" and ".join,
)
def test_two_handoffs_never_conflict_and_stay_fresh(two_branches, commands):
    for command in commands:
        two_branches.git(*command.split(), env={"GIT_EDITOR": "true"})
    assert len(two_branches.notes()) == 3
    two_branches.git("push", "origin", "right")
    two_branches.handoff("verify", "--base", "main")


def test_replayed_commits_keep_their_own_trailers(two_branches):
    before = two_branches.message()
    two_branches.git("rebase", "left", env={"HANDOFF_SKIP": "not for these"})
    assert two_branches.message() == before
    two_branches.git("switch", "-q", "main")
    two_branches.git("cherry-pick", "right")
    assert two_branches.message() == before
    two_branches.git("merge", "--no-edit", "left")
    assert two_branches.trailers() == []


@pytest.mark.parametrize(
    ("start", "finish"),
    [
        ("merge side", "commit --no-edit"),
        ("merge side", "commit -m Merged"),
        ("merge side", "merge --continue"),
        ("cherry-pick side", "cherry-pick --continue"),
        ("cherry-pick side", "commit -m Picked"),
        ("revert side", "revert --continue"),
        ("rebase side", "rebase --continue"),
        ("rebase side", "commit -m Resolved"),
    ],
)
def test_resolving_a_conflict_is_never_refused_for_freshness(conflicting, start, finish):
    conflicting.git(*start.split(), code=1)
    conflicting.stage("README.md", "resolved\n" * 50)
    conflicting.git(*finish.split(), env={"GIT_EDITOR": "true"})
    assert conflicting.trailers() == []


def test_a_merge_resolution_is_scanned_but_the_other_sides_files_are_not(conflicting):
    conflicting.git("switch", "-q", "side")
    conflicting.stage(".handoff/notes/long.md", "".join(f"- Changed part p{n} again\n" for n in range(200)))
    conflicting.commit_unchecked()
    conflicting.git("switch", "-q", "main")
    conflicting.git("merge", "side", code=1)
    conflicting.stage("README.md", "resolved\n")
    assert conflicting.rules("check") == []
    conflicting.stage("HANDOFF.md", f"Resolved using {made_up_key()}\n")
    assert conflicting.rules("check") == ["secret"]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_merges_own_work_counts_in_a_read_only_repository(conflicting):
    # Root ignores file modes, unless it gives up that right.
    sandbox = [] if os.getuid() else ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if sandbox and not shutil.which("setpriv"):
        pytest.skip("needs setpriv, or a user other than root")
    conflicting.work("old.py", 5)
    conflicting.commit_unchecked()
    conflicting.git("merge", "side", code=1)
    conflicting.stage("README.md", "resolved\n")
    conflicting.work("old.py", 30)
    conflicting.run("chmod", "-R", "a-w", ".git")
    said = conflicting.run(*sandbox, SCRIPTS / "handoff", "check", code=None).text
    conflicting.run("chmod", "-R", "u+w", ".git")
    assert "35  old.py" in said and said == conflicting.handoff("check", code=1).text


@pytest.mark.parametrize("action", ["reword", "squash", "fixup", "edit"])
def test_interactive_rebase(pushed, action):
    pushed.work("src/first.py")
    pushed.commit_unchecked("First")
    branch_with_handoff(pushed, "second", "Finished both of the modules")
    editors = {
        "GIT_SEQUENCE_EDITOR": pushed.editor(f"text = text.replace('\\npick', '\\n{action}', 1)")[
            "GIT_EDITOR"
        ],
        "GIT_EDITOR": "true",
    }
    pushed.git("rebase", "-i", "HEAD~2", env=editors)
    if action == "edit":
        pushed.work("src/second.py")
        pushed.git("commit", "--amend", "--no-edit")
        pushed.git("rebase", "--continue")
    assert pushed.message().count("Handoff: ") == (0 if action == "fixup" else 1)
    pushed.git("push", "origin", "second")
    # REBASE_HEAD can outlive the rebase, and must not switch the gate off.
    pushed.work()
    pushed.commit(code=1)


@pytest.mark.parametrize("option", ["--no-edit", "-e"])
def test_a_revert_is_not_work(pushed, option):
    pushed.work()
    pushed.commit_unchecked()
    pushed.git("push", "--no-verify")
    pushed.git("revert", option, "HEAD", env={"GIT_EDITOR": "true"})
    pushed.git("push")


@pytest.mark.parametrize(
    "options",
    [
        "--fixup HEAD",
        "--squash HEAD",
        "--fixup=amend:HEAD",
        "-C HEAD",
        "-c HEAD",
        "-e -m Edit",
        "-i README.md -m Also",
    ],
)
def test_other_forms_of_commit(gated, options):
    command, editor = ("commit", *options.split()), {"GIT_EDITOR": "true"}
    gated.work()
    if not options.startswith(("--fixup", "--squash")):
        gated.git(*command, env=editor, code=1)
    gated.note("Began the application module")
    gated.git(*command, env=editor)
    assert [value for key, value in gated.trailers() if key == "Handoff"] == ["Began the application module"]


def test_operations_that_record_no_new_work_pass(gated):
    gated.work()
    gated.git("commit", "--dry-run")
    gated.git("commit", "--fixup=reword:HEAD", env={"GIT_EDITOR": "true"})
    gated.git("stash")
    assert "handoff" not in gated.git("commit", "-m", "Nothing", code=1).text
    gated.git("stash", "pop")
    assert gated.rules("check") == ["stale"]


def test_am_passes_and_push_judges_it(pushed):
    pushed.work()
    pushed.commit_unchecked()
    patch = pushed.git("format-patch", "-1", "--stdout").stdout
    pushed.git("reset", "-q", "--hard", "HEAD~")
    pushed.git("am", stdin=patch)
    assert "stale" in pushed.git("push", code=1).text


@pytest.mark.parametrize("options", [("--no-edit",), ("-m", "Squashed")])
def test_a_waiver_survives_a_squash(pushed, options):
    pushed.git("switch", "-qc", "hotfix")
    pushed.work()
    pushed.commit(env={"HANDOFF_SKIP": "the site is down"})
    pushed.git("switch", "-q", "main")
    pushed.git("merge", "--squash", "hotfix")
    pushed.git("commit", *options)
    assert "the site is down" in pushed.handoff("verify").text


def gates(repo):
    repo.work()
    repo.commit(code=1)
    repo.note("Began the application module")
    repo.commit()
    assert ("Handoff", "Began the application module") in repo.trailers()
    repo.work(lines=11)
    repo.commit_unchecked()
    assert "11 lines" in repo.handoff("verify", code=1).text


def test_detached_head(gated):
    gated.git("switch", "--detach")
    gates(gated)


def test_linked_worktree(gated, tmp_path):
    gated.git("worktree", "add", "-b", "topic", tmp_path / "linked")
    gates(Scratch(tmp_path / "linked"))


def test_submodule(gated, tmp_path):
    outer = Scratch.create(tmp_path / "outer")
    outer.git("submodule", "add", gated.path, "inner")
    inner = Scratch(outer.path / "inner")
    inner.handoff("init")
    inner.git("switch", "-qc", "topic")
    gates(inner)


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_repository_formats(tmp_path, option):
    if Scratch(tmp_path).git("init", "-q", option, "new", code=None).returncode:
        pytest.skip(f"this git has no {option}")
    repo = Scratch(tmp_path / "new")
    repo.handoff("init")
    gates(repo)


@pytest.mark.parametrize(
    "command",
    [
        "update-index --split-index",
        "update-index --index-version 4",
        "sparse-checkout set --sparse-index src",
    ],
)
def test_index_formats(gated, command):
    gated.git(*command.split())
    gates(gated)


@pytest.mark.parametrize("omitted", ["blob:none", "tree:0"])
def test_partial_clone(gated, tmp_path, omitted):
    gated.git("config", "uploadpack.allowFilter", "true")
    gated.git("clone", "-q", f"--filter={omitted}", gated.path.as_uri(), tmp_path / "partial")
    partial = Scratch(tmp_path / "partial")
    partial.handoff("init")
    gates(partial)
