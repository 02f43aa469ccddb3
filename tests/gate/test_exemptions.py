"""What is not work goes by content, and never by a phrase that frees a whole commit."""

import re

import pytest

from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Attributes, Snapshot


def owed(repo, base="origin/main"):
    found = re.search(r"covers (\d+) lines", repo.handoff("verify", "--base", base, code=None).text)
    return int(found[1]) if found else 0


def publish(repo):
    repo.git("push", "-q", "--no-verify", "origin", "HEAD:main")


def test_a_revert_frees_only_what_it_undoes(pushed):
    pushed.work(lines=100)
    pushed.commit_unchecked()
    publish(pushed)
    pushed.git("revert", "--no-commit", "HEAD")
    pushed.work("src/new.py", 12)
    assert "12 lines" in pushed.git("commit", "--no-edit", code=1).text
    pushed.git("commit", "--no-edit", "--no-verify")
    assert owed(pushed) == 12


@pytest.mark.parametrize("phrase", ["This reverts commit {}.", "(cherry picked from commit {})"])
@pytest.mark.parametrize("is_known", [True, False])
def test_the_phrase_alone_frees_nothing(pushed, phrase, is_known):
    pushed.work(lines=100)
    pushed.commit_unchecked()
    publish(pushed)
    pushed.work(lines=40)
    pushed.commit_unchecked(f"More\n\n{phrase.format(pushed.rev() if is_known else 'abc1234')}")
    assert owed(pushed) == 40


def test_a_marked_pick_frees_what_it_copies_into_a_file_that_has_changed(pushed):
    pushed.work("README.md", 30)
    pushed.commit_unchecked()
    publish(pushed)
    pushed.git("switch", "-qc", "side")
    pushed.work("README.md", 50)
    pushed.commit_unchecked()
    pushed.git("switch", "-q", "main")
    pushed.stage("README.md", "title\n" + pushed.read("README.md"))
    pushed.commit_unchecked()
    pushed.git("cherry-pick", "-x", "side")
    assert owed(pushed) == 0
    pushed.work("README.md", 12)
    pushed.git("commit", "--amend", "--no-edit", "--no-verify")
    assert owed(pushed) == 13


def test_push_frees_a_marked_pick_only_where_ci_can(pushed):
    pushed.git("switch", "-qc", "side")
    pushed.work(lines=40)
    pushed.commit_unchecked()
    pushed.git("switch", "-qc", "backport", "main")
    pushed.git("cherry-pick", "-x", "side")
    assert "40 lines" in pushed.git("push", "origin", "backport", code=1).text
    pushed.git("push", "--no-verify", "origin", "side")
    pushed.git("push", "origin", "backport")


def test_a_file_in_lfs_counts_as_one_line_like_any_binary(gated):
    gated.stage(".gitattributes", "*.png filter=lfs -text\n")
    for number in range(6):
        gated.stage(f"{number}.png", f"version 1\noid sha256:{number}\nsize 9\n")
    assert sum(gated.json("status")["uncovered"].values()) == 7


def test_a_revert_stays_free_where_a_rebase_has_lost_the_id(pushed):
    pushed.work(lines=100)
    pushed.commit_unchecked("Add the app")
    publish(pushed)
    pushed.git("rm", "-q", "src/app.py")
    pushed.commit_unchecked(f'Revert "Add the app"\n\nThis reverts commit {"1" * 40}.')
    assert owed(pushed) == 0


def test_a_revert_is_no_note_but_may_come_with_one(pushed):
    for summary in ("The parser reads tables", "The cache moved to Redis", "The docs are rewritten"):
        pushed.stage("HANDOFF.md", f"## Summary\n\n{summary}\n")
        pushed.commit_unchecked()
    publish(pushed)
    pushed.work()
    pushed.commit_unchecked()
    pushed.git("revert", "--no-commit", "-Xtheirs", "HEAD~2")
    pushed.git("commit", "--no-edit")
    assert "The parser" in pushed.read("HANDOFF.md") and owed(pushed) == 30
    pushed.note("Went back, because Redis lost writes")
    pushed.git("commit", "--amend", "--no-edit")
    assert owed(pushed) == 0


def test_a_merge_frees_what_git_merged_and_the_conflicted_files(pushed):
    pushed.work("both.py", 30)
    pushed.commit_unchecked()
    pushed.git("switch", "-qc", "side")
    pushed.git("mv", "both.py", "moved.py")
    pushed.work("moved.py", 5)
    pushed.stage("README.md", "side\n")
    pushed.commit("Side", env={"HANDOFF_SKIP": "not the point"})
    pushed.git("switch", "-q", "main")
    pushed.stage("both.py", "top\n" * 5 + pushed.read("both.py"))
    pushed.stage("README.md", "main\n")
    pushed.commit_unchecked()
    publish(pushed)
    pushed.git("merge", "side", code=1)
    pushed.stage("README.md", "resolved\n" * 50)
    assert pushed.rules("check") == []
    pushed.work("moved.py", 8)
    pushed.work("new.py", 7)
    assert pushed.json("status")["needs_handoff"]
    assert "15 lines" in pushed.git("commit", "--no-edit", code=1).text
    pushed.git("commit", "--no-edit", "--no-verify")
    assert owed(pushed) == 15
    pushed.note("Merged the side, and added a module")
    pushed.git("commit", "--amend", "--no-edit")
    assert owed(pushed) == 0


def test_generated_and_vendored_files_are_not_work(gated):
    gated.write(".gitattributes", "*.pb.go linguist-generated\n")
    gated.work("api/types.pb.go", 500, stage=False)
    assert not gated.json("status")["needs_handoff"]
    gated.git("add", ".")
    gated.commit()
    assert "500 lines in generated or vendored files" in gated.handoff("verify").text


def test_attributes_are_read_as_git_reads_them(repo):
    repo.stage(
        ".gitattributes",
        "\ufeff*.min.js linguist-generated=true\r\n/top.c linguist-vendored\nvendor/** linguist-vendored\n"
        "vendor/ours/** -linguist-vendored\nflat/* linguist-generated\nfolder linguist-vendored\n"
        'a/**/gen[0-9].py text linguist-generated\n"with space.c" linguist-vendored\n'
        "# *.c linguist-vendored\n",
    )
    repo.stage("web/.gitattributes", "app.min.js linguist-generated=false\nout/* linguist-generated\n")
    repo.commit()
    paths = """x.min.js web/x.min.js web/app.min.js top.c src/top.c vendor/a/b.c vendor/ours/b.c vendor flat/a
        flat/a/b folder/a a/gen1.py a/b/c/gen2.py a/genx.py web/out/a out/a""".split()  # noqa: SIM905
    names = ("linguist-generated", "linguist-vendored")
    with Repo(str(repo.path)) as opened:
        attributes = Attributes(Snapshot(opened, opened.head), names)
        for path in [*paths, "with space.c"]:
            said = repo.git("check-attr", *names, "--", path).stdout
            assert bool(attributes.set_on(path)) == (": set" in said or ": true" in said), path
