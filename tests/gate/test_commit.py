"""The gate at commit, through real `git commit`."""

import os
import re
import shlex

import pytest

from support import made_up_key

HAND_KEPT = "# Handoff\n\nLast updated: 2027-01-02\n\n## Summary\n\nThe parser now accepts empty input.\n"


def help_command(text):
    return next(line for line in text.splitlines() if line.startswith("help: ")).removeprefix("help: ")


@pytest.mark.parametrize("place, says", [(0, "Next: "), (1, "Handoff-File: "), (2, "Handoff-Skip: ")])
def test_a_refusal_says_what_is_uncovered_and_each_fix_works_as_printed(pushed, place, says):
    def fix(refusal):
        command = re.findall(r"(?m)^(?:help|  or): (.*)", refusal)[place]
        pushed.run("sh", "-c", re.sub(r"<[^>]*>", f"Wire up logging {len(refusal)}", command))
        assert says in pushed.message()

    pushed.work("src/app.py", 30)
    pushed.work("src/util.py", 12)
    refusal = pushed.commit("Add the app", code=1).text
    assert "stale: no handoff covers 42 lines" in refusal
    assert "30  src/app.py" in refusal and "12  src/util.py" in refusal
    assert len(refusal.splitlines()) <= 7
    fix(refusal)
    assert pushed.message().startswith("Add the app\n")

    pushed.work()
    pushed.commit_unchecked()
    pushed.work("src/later.py")
    fix(pushed.git("push", code=1).text)
    pushed.git("push")
    assert pushed.git("status", "--porcelain").stdout == "A  src/later.py\n"


def test_a_file_moved_without_git_counts_as_the_rename_it_will_be(gated):
    gated.work("src/app.py", 60)
    gated.commit("Add the app", "-m", "Next: none")
    (gated.path / "src/app.py").rename(gated.path / "src/core.py")
    gated.work("src/core.py", 3, stage=False)
    status = gated.json("status")
    assert status["uncovered"] == {"src/core.py": 3} and not status["needs_handoff"]
    gated.git("add", "-A")
    assert gated.json("status")["uncovered"] == status["uncovered"]


def test_a_refusal_stays_short_for_many_files(gated):
    for number in range(40):
        gated.work(f"src/module{number}.py", 3, stage=False)
    gated.git("add", ".")
    refusal = gated.commit(code=1).text
    assert "108  in 36 more files" in refusal
    assert len(refusal.splitlines()) <= 10


def test_the_allowance_is_summed_over_commits(gated):
    gated.work(lines=6)
    gated.commit()
    gated.work(lines=4)
    gated.commit()
    gated.work(lines=1)
    assert "11 lines" in gated.commit(code=1).text


def test_any_work_is_refused_without_any_handoff(repo):
    repo.handoff("init")
    repo.commit("Add the settings")
    repo.work(lines=1)
    assert "missing" in repo.commit(code=1).text


def test_a_path_outside_ascii_is_work(gated):
    gated.work("src/café.py")
    assert "30  src/café.py" in gated.commit(code=1, env={"LC_ALL": "C"}).text


@pytest.mark.parametrize("path", ["uv.lock", "web/package-lock.json", "MEMORY.md", ".handoff/memory/tips.md"])
def test_ignored_and_memory_files_are_not_work(gated, path):
    gated.stage(path, "- Keep functions short and plain\n" * 30)
    gated.commit()


def test_changes_without_lines_count_as_one_each(gated):
    gated.stage(".handoff.toml", "allowance = 4\n")
    gated.work("tool.sh", 1)
    gated.note("Added a small shell tool")
    gated.commit()
    gated.git("mv", "README.md", "ABOUT.md")
    gated.git("update-index", "--chmod=+x", "tool.sh")
    gated.stage("logo.bin", b"\0\1\2\n" * 50)
    gated.stage("empty.txt", "")
    assert gated.rules("check") == []
    gated.git("update-index", "--add", "--cacheinfo", f"160000,{gated.rev()},vendor")
    assert "5 lines" in gated.handoff("check", code=1).text


def test_an_unstaged_handoff_does_not_count(gated):
    gated.work()
    gated.write("HANDOFF.md", HAND_KEPT)
    refusal = gated.commit(code=1).text
    assert "HANDOFF.md:1: not-staged" in refusal
    gated.run(*shlex.split(help_command(refusal)))
    gated.commit()


def test_an_ignored_handoff_is_explained(gated):
    gated.write(".git/info/exclude", "HANDOFF.md\n")
    gated.write("HANDOFF.md", HAND_KEPT)
    gated.work()
    gated.run(*shlex.split(help_command(gated.commit(code=1).text)))
    gated.commit()


def test_commit_all_is_judged_on_what_it_commits(gated):
    gated.stage("HANDOFF.md", HAND_KEPT)
    gated.commit()
    gated.work("README.md", stage=False)
    gated.commit("All", "-a", code=1)
    gated.write("HANDOFF.md", HAND_KEPT + "\nThe readme now explains installation.\n")
    gated.commit("All", "-a")
    assert ("Handoff", "The readme now explains installation.") in gated.trailers()


def test_commit_with_paths_is_judged_on_what_it_commits(gated):
    gated.work("README.md", stage=False)
    gated.note("Explained installation in the readme")
    refusal = gated.commit("Part", "README.md", code=1).text
    assert "not among the paths being committed" in refusal
    gated.run("sh", "-c", help_command(refusal), env=gated.editor("text = 'Part' + text"))
    assert gated.git("status", "--porcelain").stdout == ""


def test_a_cosmetic_edit_is_named(gated):
    gated.stage("HANDOFF.md", HAND_KEPT)
    gated.commit()
    gated.work()
    gated.stage("HANDOFF.md", HAND_KEPT.replace("2027-01-02", "2027-01-03"))
    assert gated.rules("check") == ["cosmetic"]
    gated.stage(".handoff.toml", '[rules]\ncosmetic = "off"\n')
    assert gated.rules("check") == ["stale"]


def test_a_copy_of_the_latest_note_is_no_update(gated):
    gated.work()
    gated.stage(".handoff/notes/copy.md", gated.read(gated.notes()[0]))
    assert gated.rules("check") == ["cosmetic"]


@pytest.mark.parametrize(
    "path", ["handoff.md", "Session_Handoff.md", "HANDOVER.md", "docs/memory/agent-handoffs.md", "ops/a/b.md"]
)
def test_hand_written_files_count_in_every_layout(gated, path):
    gated.stage(".handoff.toml", 'paths = ["ops/**/*.md"]\n')
    gated.work()
    gated.stage(path, "\ufeff" + HAND_KEPT.replace("\n", "\r\n"))
    gated.commit()
    assert ("Handoff", "The parser now accepts empty input.") in gated.trailers()
    gated.work(lines=3)
    gated.commit()
    assert gated.rules("verify") == []


def test_a_key_removed_only_from_the_working_copy_is_refused(gated):
    key = made_up_key()
    gated.stage("HANDOFF.md", f"{HAND_KEPT}\nDeploy with {key} for now.\n")
    gated.write("HANDOFF.md", HAND_KEPT)
    refusal = gated.commit(code=1, env={"HANDOFF_SKIP": "in a hurry"}).text
    assert "HANDOFF.md:9: secret" in refusal and key not in refusal


def test_a_key_in_a_file_name_is_not_printed(gated):
    gated.work(f"{made_up_key()}.txt")
    assert made_up_key() not in gated.commit(code=1).text


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_a_key_in_another_encoding_is_found_even_with_unreadable_off(gated, encoding):
    gated.stage("HANDOFF.md", f"Le café utilise {made_up_key()}\n".encode(encoding))
    assert sorted(gated.rules("check")) == ["secret", "unreadable"]
    gated.stage(".handoff.toml", '[rules]\nunreadable = "off"\n')
    assert gated.rules("check") == ["secret"]


def test_a_huge_handoff_is_refused(gated):
    gated.stage("HANDOFF.md", "Some more words here.\n" * 300_000)
    assert "larger than the limit" in gated.commit(code=1).text


def test_one_handoff_covers_work_split_into_three_commits(pushed):
    for name in "abc":
        pushed.work(f"src/{name}.py", stage=False)
    pushed.note("Split the app into three modules")
    for name in "abc":
        pushed.git("add", f"src/{name}.py")
        pushed.commit(f"Add {name}")
        assert ("Handoff", "Split the app into three modules") in pushed.trailers()
        if name == "b":
            pushed.git("push", "-q")
    pushed.git("push", "-q")
    pushed.work("src/a.py")
    assert "30 lines" in pushed.commit(code=1).text


def test_a_note_serves_for_no_more_than_it_saw(gated):
    gated.work(stage=False)
    gated.note("Began the application module", "--commit")
    gated.work(lines=11)
    assert "41 lines" in gated.commit(code=1).text


def test_a_working_tree_list_covers_nothing(gated):
    gated.stage("HANDOFF.md", HAND_KEPT + "\n## Working Tree\n\n- `src/app.py` (30 lines)\n")
    gated.commit()
    gated.work()
    gated.commit(code=1)


def test_a_commit_without_work_is_never_refused_for_freshness(gated):
    gated.work()
    gated.commit_unchecked()
    gated.commit("Nothing", "--allow-empty")
    gated.stage("uv.lock", "pinned\n")
    gated.commit()


def test_gate_push_only_warns_at_commit(pushed):
    pushed.stage(".handoff.toml", 'gate = "push"\n')
    pushed.work()
    assert "(warning)" in pushed.commit().text
    pushed.git("push", code=1)


def test_an_exempt_author_needs_no_handoff(gated):
    gated.work()
    gated.commit("Bump", "--author", "Robot <bot@example.com>", code=1)
    gated.commit("Bump", "--author", "copilot-swe-agent[bot] <bot@example.com>", code=1)
    gated.commit("Bump", "--author", "dependabot[bot] <bot@example.com>")
    assert "exempt: 30 lines by dependabot[bot]" in gated.handoff("verify").text


def test_without_settings_plain_hooks_only_scan_for_secrets(gated):
    gated.git("rm", "-q", ".handoff.toml")
    gated.work()
    gated.commit()
    gated.stage("HANDOFF.md", f"Use {made_up_key()}\n")
    assert "secret" in gated.commit(code=1).text


def test_settings_come_from_the_index(gated):
    gated.work()
    gated.write(".handoff.toml", "allowance = 500\n")
    gated.commit(code=1)
    gated.stage(".handoff.toml", "alowance = 500\n")
    assert 'did you mean "allowance"' in gated.handoff("check", code=2).text


@pytest.mark.parametrize(
    "setting",
    [
        "diff.noprefix=true diff.external=false color.ui=always core.quotePath=true diff.relative=true",
        "log.showSignature=true log.showRoot=false log.follow=true format.pretty=oneline log.decorate=full",
        "diff.renames=copies diff.algorithm=patience core.autocrlf=true core.bigFileThreshold=1",
        "i18n.logOutputEncoding=UTF-16 grep.patternType=perl log.diffMerges=separate",
        "diff.ignoreSubmodules=all",
    ],
)
def test_git_settings_change_no_verdict(gated, setting):
    for pair in setting.split():
        gated.git("config", *pair.split("="))
    gated.write(".git/info/attributes", "* -diff\n")
    gated.work("README.md", 6)
    gated.commit()
    gated.work(lines=5)
    assert "11 lines" in gated.commit(code=1).text
    gated.commit_unchecked()
    assert "11 lines" in gated.handoff("verify", code=1).text


def test_check_works_from_a_subfolder_and_gives_json(gated):
    gated.work()
    inner = type(gated)(gated.path / "src")
    result = inner.json("check", code=1)
    assert result["ok"] is False
    assert set(result["findings"][0]) == {
        "rule",
        "severity",
        "path",
        "line",
        "message",
        "help",
        "alternatives",
    }


def test_check_with_files_judges_each_whole(gated):
    gated.stage("HANDOFF.md", HAND_KEPT + "".join(f"- Changed the part called p{n}\n" for n in range(90)))
    gated.commit_unchecked()
    assert gated.rules("check") == []
    assert gated.rules("check", "HANDOFF.md") == ["over-budget"]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such file names")
def test_control_characters_in_names_stay_text(gated):
    gated.work("a\x1b[31m\n::error::b,c.py")
    gated.stage(".handoff/notes/x,y\n::stop-commands::.md", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    assert "\x1b" not in gated.handoff("check", code=1).text
    lines = gated.handoff("check", "--format", "github", code=1).stdout.splitlines()
    assert any("file=.handoff/notes/x%2Cy\\n%3A%3Astop-commands%3A%3A.md," in line for line in lines)
    assert all(line.startswith(("::error file=", "::error title=", "::warning file=")) for line in lines)


def test_status_shows_uncommitted_work_and_the_hooks(gated):
    gated.work(stage=False)
    status = gated.json("status")
    assert status["needs_handoff"] and status["uncovered"] == {"src/app.py": 30}
    assert all(status["hooks"].values())
    gated.note("Began the application module")
    assert "no handoff is needed" in gated.handoff("status").text
    gated.work(stage=False)
    assert gated.json("status")["uncovered"] == {"src/app.py": 30}


def test_stray_files_in_the_root_cover_no_work_elsewhere(gated):
    for name in ["tmp/a.log", *(f"scratch{number}.txt" for number in range(12))]:
        gated.work(name, 100, stage=False)
    gated.note("Documented the lock")
    gated.commit()
    gated.work("libexec/run", 250)
    assert "no handoff covers 250 lines" in gated.commit(code=1).text


def test_a_squash_gives_no_warning_that_the_note_predates_its_work(gated):
    gated.git("switch", "-qc", "topic")
    gated.work()
    gated.commit_unchecked("Retry dropped connections")
    gated.note("Reconnect now backs off", "--commit")
    gated.git("switch", "-q", "main")
    gated.git("merge", "--squash", "topic")
    assert gated.commit().text == ""


@pytest.mark.parametrize(
    "ticked", ["~~Ping the team~~ ✅", "✔️ Ping the team", "~~Ping the team~~", "[x] Ping the team"]
)
def test_an_item_ticked_without_a_checkbox_is_an_update(gated, ticked):
    gated.stage("HANDOFF.md", "## Next Steps\n\n1. Ping the team\n2. Ship the parser\n")
    gated.commit()
    gated.stage("HANDOFF.md", gated.read("HANDOFF.md").replace("Ping the team", ticked))
    gated.work()
    gated.commit()
    assert ("Handoff-Next", "Ship the parser") in gated.trailers()
