"""Where a commit is judged. Above all, none may pass because it was left to a hook that did not run."""

import shlex
import shutil
import sys
from pathlib import Path

import pytest

from git_handoff.install.program import PACKAGE_DIR
from support import STAGES, made_up_key

CONFIG = ".pre-commit-config.yaml"
WITH_LINE = "Retry dropped connections\n\nNext: add jitter to the delay"
FIRST_RELEASE = Path(__file__).parent / "release-0.1.0"


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


def replace(repo, path, old, new):
    text = repo.read(path)
    assert old in text
    repo.write(path, text.replace(old, new))


def set_up(repo, way):
    """From a repository with plain hooks, go over to another way in."""
    if way == "plain":
        return
    shutil.rmtree(repo.path / ".git/hooks")
    if way in ("pre-commit", "prek"):
        repo.handoff("init", "--pre-commit")
        shutil.rmtree(repo.path / ".git/hooks")
        repo.run(way, "install")
    elif way == "husky":
        needs("husky")
        repo.run("husky")
        repo.handoff("init")
    else:
        needs("lefthook")
        repo.write("lefthook.yml", "# Ours\n")
        repo.write("lefthook.yml", repo.handoff("init", code=1).stdout.split("\n\n")[1] + "\n")
        repo.run("lefthook", "install")
    settle(repo)


@pytest.fixture(scope="module")
def templates():
    return {}


@pytest.fixture
def hooked(way, templates, gated_template, tmp_path_factory, tmp_path):
    if way not in templates:
        template = gated_template.copy(tmp_path_factory.mktemp(way) / "repo")
        set_up(template, way)
        templates[way] = template
    return templates[way].copy(tmp_path / "hooked")


def settle(repo):
    repo.git("add", "-A")
    repo.commit_unchecked("Change the hooks\n\nHandoff-Skip: set-up", "--allow-empty")


def printed_fix(refusal, step="add jitter to the delay"):
    line = next(line for line in refusal.split("\n") if "--trailer" in line)
    return shlex.split(line[line.index("git commit") :].replace("<the next step>", step))


@pytest.mark.parametrize("way", ["plain", "pre-commit", "prek", "husky", "lefthook"])
def test_a_line_or_a_note_passes_and_nothing_else(hooked, way):
    hooked.work()
    refusal = hooked.commit("Retry dropped connections\n\n#12 was the report\nand the cause", code=1).text
    assert refusal.count("stale") == 1
    hooked.run(*printed_fix(refusal))
    assert hooked.message().strip().split("\n\n") == [
        "Retry dropped connections",
        "#12 was the report\nand the cause",
        "Next: add jitter to the delay",
    ]
    hooked.work()
    hooked.git("commit", env=hooked.editor("text = 'Retry' + text"), code=1)
    hooked.git("commit", env=hooked.editor(f"text = {WITH_LINE!r} + text"))
    hooked.work()
    hooked.note("Reconnect now backs off")
    hooked.commit()
    assert [key for key, _ in hooked.trailers()] == ["Handoff", "Handoff-Next", "Handoff-File"]
    if way in ("husky", "lefthook"):
        assert set(hooked.json("status")["hooks"].values()) == {way}
        hooked.add_remote()
        hooked.work()
        hooked.commit_unchecked()
        assert "stale" in hooked.git("push", "origin", "main", code=1).text


LEFTHOOK_ENTRY = "\ncommit-msg:\n  scripts:\n    handoff.sh:\n"
# Each stops commit-msg from refusing: a file, and a change to its text.
SABOTAGE = [
    ("plain", ".git/hooks/commit-msg", "--gate", "--gate || true"),
    ("plain", ".git/hooks/commit-msg", "#!/bin/sh\n", "#!/bin/sh\nexit 0\n"),
    ("plain", ".git/hooks/commit-msg", "\njudge", "\n# judge"),
    ("pre-commit", CONFIG, "stages: [commit-msg]", "stages: [manual]"),
    ("prek", CONFIG, "- id: handoff-message", "- id: other"),
    (
        "prek",
        CONFIG,
        "stages: [commit-msg]\n        always_run: true",
        "stages: [commit-msg]\n        files: x$",
    ),
    (
        "prek",
        CONFIG,
        "handoff hook framework commit-msg",
        "sh -c 'handoff hook framework commit-msg || true'",
    ),
    ("prek", ".git/hooks/commit-msg", "--hook-type", "--skip=handoff-message --hook-type"),
    ("prek", ".git/hooks/commit-msg", "--hook-type", "handoff-push --hook-type"),
    ("husky", ".husky/commit-msg", "|| exit", "|| true"),
    ("husky", ".husky/commit-msg", "if command", "exec true\nif command"),
    ("lefthook", "lefthook.yml", LEFTHOOK_ENTRY, f"{LEFTHOOK_ENTRY}      skip: true\n"),
    ("lefthook", "lefthook.yml", "\ncommit-msg:\n", "\ncommit-msg:\n  skip: true\n"),
]


@pytest.mark.parametrize(("way", "path", "old", "new"), SABOTAGE)
def test_pre_commit_refuses_when_commit_msg_would_not(hooked, way, path, old, new):
    if way == "prek" and not (hooked.path / path).exists():
        pytest.skip("from git 2.54, prek writes no hook file")
    replace(hooked, path, old, new)
    settle(hooked)
    hooked.work()
    refusal = hooked.commit(code=1).text
    assert "stale" in refusal and "--trailer" not in refusal


@pytest.mark.parametrize(
    ("way", "hook"),
    [("plain", ".git/hooks"), ("prek", ".git/hooks"), ("husky", ".husky/_"), ("lefthook", ".git/hooks")],
)
def test_a_commit_msg_hook_that_is_off_or_gone(hooked, hook):
    hooked.work()
    if not (hooked.path / hook / "commit-msg").exists():  # from git 2.54, prek uses git's settings
        hooked.git("config", "hook.prek-managed-commit-msg.enabled", "false")
        assert "stale" in hooked.commit(code=1).text
        return
    (hooked.path / hook / "commit-msg").chmod(0o644)
    assert "stale" in hooked.commit(code=1).text
    (hooked.path / hook / "commit-msg").unlink()
    assert "stale" in hooked.commit(code=1).text


@pytest.mark.parametrize("way", ["lefthook"])
def test_lefthook_settings_from_another_file(hooked):
    hooked.write("lefthook.yml", "extends: [more.yml]\n" + hooked.read("lefthook.yml"))
    hooked.write("more.yml", "colors: false\n")
    settle(hooked)
    hooked.work()
    hooked.commit(WITH_LINE)
    hooked.write("more.yml", "commit-msg:\n  skip: true\n")
    hooked.work()
    assert "stale" in hooked.commit(code=1).text


def test_a_shared_hook_folder_that_passes_on_pre_commit_alone(gated):
    gated.write("../shared/pre-commit", "#!/bin/sh\nexec .git/hooks/pre-commit\n").chmod(0o755)
    gated.git("config", "core.hooksPath", gated.path.parent / "shared")
    gated.work()
    assert "stale" in gated.commit(code=1).text


@pytest.mark.parametrize(("way", "variable"), [("prek", "SKIP"), ("prek", "PREK_SKIP")])
def test_skip(hooked, variable):
    hooked.work()
    assert "stale" in hooked.commit(code=1, env={variable: "other, handoff-message"}).text
    assert "stale" in hooked.commit(code=1, env={variable: "handoff-trailer"}).text
    hooked.commit(env={variable: "handoff"})


@pytest.mark.parametrize("way", ["prek"])
def test_the_message_id_never_refuses_at_prepare_commit_msg(hooked):
    replace(hooked, CONFIG, "stages: [commit-msg]", "stages: [prepare-commit-msg, commit-msg]")
    hooked.run("prek", "install", "-t", "prepare-commit-msg")
    settle(hooked)
    hooked.work()
    hooked.commit(code=1)
    hooked.commit("The way out", "--no-verify")


def test_a_listing_with_no_settings_file_is_still_a_gate(gated):
    gated.handoff("init", "--pre-commit")
    gated.git("rm", "-q", ".handoff.toml")
    settle(gated)
    gated.work()
    assert "stale" in gated.commit(code=1).text


def first_release_shims(repo):
    for file in FIRST_RELEASE.iterdir():
        text = file.read_text().replace("python=''", f"python={sys.executable}")
        repo.write(f".git/hooks/{file.name}", text.replace("package=''", f"package={PACKAGE_DIR}"))


def first_release_scripts(repo):
    repo.git("config", "core.hooksPath", ".githooks")
    for stage in STAGES:
        header = "#!/bin/sh\n# Written by `handoff init`. `handoff uninstall` removes it.\n"
        ending = " || true" if stage.endswith("-msg") else ""
        repo.write(f".githooks/{stage}", f'{header}handoff hook {stage} "$@"{ending}\n').chmod(0o755)


def first_release_listing(repo):
    lines = [f"default_install_hook_types: [{', '.join(STAGES)}]", "repos:", "- repo: local", "  hooks:"]
    for name, mode, rest in (
        ("handoff", "commit", "stages: [pre-commit], pass_filenames: false"),
        ("handoff-trailer", "message", "stages: [prepare-commit-msg, commit-msg]"),
        ("handoff-push", "push", "stages: [pre-push], pass_filenames: false"),
    ):
        entry = f"entry: handoff hook framework {mode}, language: system, always_run: true"
        lines.append(f"  - {{id: {name}, name: {name}, {entry}, {rest}}}")
    repo.write(CONFIG, "\n".join(lines) + "\n")
    shutil.rmtree(repo.path / ".git/hooks")
    repo.run("prek", "install")


@pytest.mark.parametrize("install", [first_release_shims, first_release_scripts, first_release_listing])
def test_hooks_of_the_first_release_stay_strict_until_init_is_run_again(gated, install):
    install(gated)
    settle(gated)
    gated.work()
    assert "--trailer" not in gated.commit(WITH_LINE, code=1).text
    assert "`handoff init` would add a commit-msg hook" in gated.handoff("status").text
    gated.note("Reconnect now backs off")
    gated.commit()
    assert ("Handoff", "Reconnect now backs off") in gated.trailers()
    assert "edited" not in gated.handoff("init").text
    assert "would add" not in gated.handoff("status").text
    gated.work()
    gated.commit(code=1)
    gated.commit(WITH_LINE)


def test_husky_scripts_that_are_there_gain_our_lines_and_lose_them_again(gated):
    needs("husky")
    gated.run("husky")
    theirs = {stage: f"# Ours\necho {stage} $(cat) >>../ran\nexit 0" for stage in STAGES}
    for stage, text in theirs.items():
        gated.write(f".husky/{stage}", text)
    assert "The gate is on" in gated.handoff("init").text
    gated.assert_gated()
    gated.work()
    gated.commit(WITH_LINE)
    assert "commit-msg" in gated.read("../ran") and "pre-push HEAD" in gated.read("../ran")
    gated.handoff("uninstall")
    assert {stage: gated.read(f".husky/{stage}") for stage in STAGES} == theirs


def test_the_editor_says_what_is_due_and_only_the_message_counts(gated):
    gated.stage("list.go", "Next: nil,\n" * 30)
    refusal = gated.git("commit", "-v", env=gated.editor("text = 'Link the list' + text"), code=1).text
    assert "# This commit needs a handoff" in gated.shown_in_editor()
    gated.run(*printed_fix(refusal))
    assert gated.message().strip() == "Link the list\n\nNext: add jitter to the delay"


def test_a_next_line_left_standing_in_the_template_is_none(gated):
    gated.git(
        "config", "commit.template", gated.write("../template", "\n\nNext: tell the reader what follows\n")
    )
    gated.work()
    assert "stale" in gated.git("commit", env=gated.editor("text = 'Retry' + text"), code=1).text


def test_an_empty_message_is_no_way_round(gated):
    gated.work()
    gated.commit("", "--allow-empty-message", code=1)


def test_a_note_staged_while_the_editor_is_open_is_not_in_the_commit(gated):
    gated.work()
    write = (
        "import os; os.system('handoff write --summary \"Reconnect now backs off\"'); text = 'Retry' + text"
    )
    gated.git("commit", env=gated.editor(write), code=1)
    gated.git("commit", env=gated.editor("text = 'Retry' + text"))
    assert ("Handoff", "Reconnect now backs off") in gated.trailers()


@pytest.mark.parametrize("options", [["-a"], ["app.py"], ["--amend", "-a"]])
def test_the_printed_fix_makes_the_same_commit_from_a_subfolder(gated, options):
    gated.work("src/app.py", 1)
    gated.work("other.py", 1)
    gated.commit()
    gated.work("src/app.py", stage=False)
    gated.work("other.py", 2, stage=False)
    before, inside = gated.rev(), type(gated)(gated.path / "src")
    inside.run(*printed_fix(inside.commit("Retry", *options, code=1).text))
    assert (gated.rev("HEAD^") != before) == ("--amend" in options)
    assert gated.git("status", "--short").stdout == ("" if "-a" in options else " M other.py\n")


def test_a_mere_warning_offers_an_amend(gated):
    gated.stage(".handoff.toml", 'gate = "push"\n')
    gated.work()
    gated.run(*printed_fix(gated.commit("Retry").text))
    assert gated.message().strip() == "Retry\n\nNext: add jitter to the delay"


def test_each_refused_message_is_kept(gated):
    gated.work()
    first = printed_fix(gated.commit("The long explanation", code=1).text)
    gated.commit("Another try", code=1)
    gated.run(*first)
    assert gated.message().startswith("The long explanation\n")


def test_a_secret_in_a_next_line_is_refused_and_not_kept(gated):
    gated.work()
    refusal = gated.commit(f"Retry\n\nNext: rotate {made_up_key()}", code=1).text
    assert "secret" in refusal and made_up_key() not in refusal
    [copy] = (gated.path / ".git/handoff").glob("message-*")
    assert "Next: rotate" in copy.read_text() and made_up_key() not in copy.read_text()


@pytest.mark.parametrize("options", [["-m", "Next: add jitter"], ["--no-verify"]])
def test_trailers_that_were_not_earned_are_stripped(gated, options):
    copied = gated.message()
    assert "Handoff-File" in copied
    gated.work()
    gated.commit(copied, code=1)
    gated.commit(copied, *options)
    assert "Handoff" not in gated.message()


@pytest.mark.parametrize("way", ["plain", "pre-commit"])
def test_a_waiver_is_not_copied_to_other_work(hooked):
    hooked.work()
    hooked.commit(env={"HANDOFF_SKIP": "a spike"})
    hooked.git("commit", "--amend", "-C", "HEAD")
    assert hooked.trailers() == [("Handoff-Skip", "a spike")]
    hooked.work()
    hooked.git("commit", "-C", "HEAD", code=1)


def test_the_printed_fix_keeps_signing_and_the_date(gated):
    gated.work()
    refusal = gated.commit("Retry", "-S", "--date=2020-01-01", code=1).text
    assert {"-S", "--date=2020-01-01"} <= set(printed_fix(refusal))


def test_an_abandoned_commit_does_not_touch_a_later_merge(gated):
    same_moment = {"GIT_AUTHOR_DATE": "@1700000000 +0000"}
    gated.git("switch", "-qc", "side")
    gated.work("side.py")
    gated.commit_unchecked()
    gated.git("switch", "-q", "main")
    gated.work()
    gated.git("commit", env=same_moment | {"GIT_EDITOR": "false"}, code=1)
    gated.git("reset", "-q", "--hard")
    gated.git("merge", "--no-ff", "--edit", "side", env=same_moment | {"GIT_EDITOR": "true"})


def test_of_two_writes_the_trailer_is_about_this_work(gated):
    gated.work("parser.py", stage=False)
    gated.git("add", "parser.py")
    gated.note("The parser reads nested lists")
    gated.git("reset", "-q")
    gated.git("stash", "-q", "--include-untracked", "--", "parser.py")
    gated.work("socket.py")
    gated.note("Reconnect now backs off")
    gated.git("add", ".handoff")
    gated.commit()
    assert dict(gated.trailers())["Handoff"] == "Reconnect now backs off"


@pytest.mark.parametrize(("option", "is_above"), [("-v", True), ("--cleanup=scissors", False)])
def test_the_hint_stands_above_the_scissors_where_git_strips_it(gated, option, is_above):
    gated.work()
    shown = gated.git("commit", option, env={"GIT_EDITOR": "cat"}, code=1).stdout
    assert (shown.index("Next:") < shown.index(" >8 ")) == is_above
