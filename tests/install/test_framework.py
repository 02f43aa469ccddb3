"""The real pre-commit and prek, with this project as a hook repository and after `init --pre-commit`."""

import hashlib
import os
import shutil
import tomllib

import pytest
import yaml

from git_handoff.install.installed import PUBLISHED
from git_handoff.install.pre_commit import HOOK_TYPES, IDS, with_our_hooks, without_our_hooks
from git_handoff.install.program import Source
from support import PROJECT, Scratch, doc_block, made_up_key

CONFIG = ".pre-commit-config.yaml"
THEIRS = """\
# Our checks
repos:
-   repo: local  # kept here
    hooks:
    -   {id: count, name: count, language: system, entry: sh -c 'echo ran >>../ran', always_run: true}
"""
YML = ".pre-commit-config.yml"
THEIR_TOML = """\
# Our checks
[[repos]]
repo = "local"  # kept here
hooks = [{id="count", name="count", language="system", entry="sh -c 'echo ran >>../ran'", always_run=true}]
"""


def test_the_readmes_configuration_with_the_real_pre_commit(repo, tmp_path):
    source = Scratch.create(tmp_path / "source", "--object-format=sha1")  # all that pre-commit can clone
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", "hooks", "src"):
        copy = shutil.copytree if (PROJECT / name).is_dir() else shutil.copy
        copy(PROJECT / name, source.path / name)
    source.git("add", "-A")
    source.commit()
    config = yaml.safe_load(doc_block("README.md", "yaml", "repos:"))
    config["repos"][0] |= {"repo": source.path.as_uri(), "rev": source.rev()}
    repo.stage(CONFIG, yaml.safe_dump(config))
    repo.run("pre-commit", "install")
    repo.assert_gated()
    repo.work()
    # The hook's own environment is all that this teammate has, and the fix must name it.
    folders = os.environ["PATH"].split(os.pathsep)
    bare = {"PATH": os.pathsep.join(folder for folder in folders if not shutil.which("handoff", path=folder))}
    fix = repo.commit(code=1, env=bare).text.partition("help: ")[2].split()[0]
    repo.run(fix, "--version", env=bare)
    repo.commit("Retry\n\nNext: add jitter", env=bare)

    repo.stage("HANDOVER.md", "## Decisions\n\n- Use Redis for the cache\n")
    assert "no-reason" in repo.commit().text
    repo.stage("HANDOVER.md", f"Deploys use {made_up_key()}\n")
    repo.commit_unchecked()
    for options in (["--all-files"], ["--hook-stage", "manual", "handoff-verify"]):
        assert "HANDOVER.md:1: secret" in repo.run("pre-commit", "run", *options, code=1).text


@pytest.mark.parametrize("tool", ["pre-commit", "prek"])
def test_init_keeps_their_hooks_and_judges_every_pushed_ref(repo, tool):
    repo.stage(CONFIG, THEIRS)
    repo.run(tool, "install")
    assert "What is staged needs one too" in repo.handoff("init", "--pre-commit").text
    edited = repo.read(CONFIG)
    repo.handoff("init", "--pre-commit")
    assert repo.read(CONFIG) == edited and THEIRS.partition("repos:\n")[2] in edited
    repo.note("Turned the handoff gate on")
    repo.commit()
    assert repo.read("../ran") == "ran\n"
    repo.assert_gated()

    repo.git("branch", "a-clean")
    repo.git("switch", "-qc", "z-stale")
    repo.work()
    repo.commit_unchecked()
    repo.git("switch", "-q", "a-clean")
    repo.note("This branch has its handoff", "--commit")
    assert repo.git("push", "origin", "a-clean", "z-stale", code=1).text.count("on z-stale") == 1
    repo.git("push", "origin", "z-stale", env={"SKIP": "handoff-push"})

    # A teammate's way in installs the framework at every stage.
    repo.run(tool, "install")
    assert all(repo.json("status")["hooks"].values())
    repo.work()
    repo.note("Both ways in agree")
    repo.commit()
    assert [key for key, _ in repo.trailers()] == ["Handoff", "Handoff-Next", "Handoff-File"]
    repo.handoff("uninstall")
    assert repo.read(CONFIG) == THEIRS
    repo.work()
    repo.commit()


@pytest.mark.parametrize("source", [Source("https://example.com/h.git", "abc123"), Source("file:///h", "")])
@pytest.mark.parametrize(
    "text",
    [
        "repos: []\n",
        THEIRS,
        THEIRS.rstrip(),
        "default_install_hook_types: [pre-commit]  # ours\n" + THEIRS + "\n# The end\nfail_fast: true",
        "default_install_hook_types:\n  - post-merge\n" + THEIRS,
    ],
)
def test_a_configuration_comes_back_byte_for_byte(text, source):
    edited = with_our_hooks(CONFIG, text, source, "handoff")
    config = yaml.safe_load(edited)
    assert set(HOOK_TYPES) <= set(config["default_install_hook_types"])
    assert [hook["id"] for hook in config["repos"][-1]["hooks"]] == IDS
    assert without_our_hooks(CONFIG, edited) == text


def test_a_setting_of_ours_that_a_formatter_folded_goes_whole():
    folded = "default_install_hook_types:\n  [pre-commit, commit-msg, pre-push] # added by handoff init\n"
    assert without_our_hooks(CONFIG, folded + THEIRS) == THEIRS


def test_a_bom_and_line_ends_stay(repo):
    saved = ("\ufeff" + THEIRS.replace("\n", "\r\n")).encode()
    file = repo.write(CONFIG, saved)
    repo.handoff("init", "--pre-commit")
    assert file.read_bytes().count(b"\n") == file.read_bytes().count(b"\r\n")
    repo.handoff("uninstall")
    assert file.read_bytes() == saved


def test_local_hooks_say_what_the_manifest_says():
    local = yaml.safe_load(with_our_hooks(CONFIG, "", Source("", ""), "handoff"))["repos"][0]["hooks"]
    manifest = {hook["id"]: hook for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())}
    for hook in local:
        assert (hook | {"language": "python"}).items() <= manifest[hook["id"]].items()
    assert {name: (hook["entry"].split()[-1], hook["stages"]) for name, hook in manifest.items()} == PUBLISHED


@pytest.mark.parametrize("source", [Source("https://example.com/h.git", "abc123"), Source("file:///h", "")])
@pytest.mark.parametrize(
    "text", [THEIR_TOML, '[[repos]]\nrepo = "builtin"\n\n[[repos.hooks]]\nid = "check-toml"\n']
)
def test_prek_toml_comes_back(text, source):
    edited = with_our_hooks("prek.toml", text, source, "handoff")
    assert [hook["id"] for hook in tomllib.loads(edited)["repos"][-1]["hooks"]] == IDS
    assert without_our_hooks("prek.toml", edited) == text


@pytest.mark.parametrize(
    ("tool", "name", "text"),
    [("prek", "prek.toml", THEIR_TOML), ("prek", YML, THEIRS), ("", YML, THEIRS)],
    ids=["toml", "yml", "yml, nothing installed"],
)
def test_the_configuration_that_is_in_force_is_edited(repo, tool, name, text):
    repo.stage(name, text)
    if tool:
        repo.run(tool, "install")
    assert "The gate is on" in repo.handoff("init", "--pre-commit").text
    assert not (repo.path / CONFIG).exists()
    repo.note("Turned the handoff gate on")
    repo.commit()
    assert repo.read("../ran") == "ran\n"
    repo.work()
    assert "stale" in repo.commit(code=1).text
    repo.handoff("uninstall")
    assert repo.read(name) == text


def test_on_is_not_said_for_a_hook_that_is_switched_off(repo):
    listing = with_our_hooks(CONFIG, "", Source("", ""), "handoff")
    repo.stage(CONFIG, listing.replace("stages: [pre-commit]", "stages: [manual]"))
    assert "The gate is on" not in repo.handoff("init", code=1).text


@pytest.mark.parametrize("manifest", ["- id: handoff\n", "- id: handoff\n- id: handoff-message\n"])
def test_the_new_id_is_listed_only_where_the_pinned_revision_has_it(repo, tmp_path, manifest):
    source = Scratch.create(tmp_path / "source", "--object-format=sha1")
    source.stage(".pre-commit-hooks.yaml", manifest)
    source.commit()
    ids = [{"id": name} for name in ("handoff", "handoff-trailer", "handoff-push")]
    repo.stage(
        CONFIG, yaml.safe_dump({"repos": [{"repo": str(source.path), "rev": source.rev(), "hooks": ids}]})
    )
    said = repo.handoff("init").text
    assert ("handoff-message" in repo.read(CONFIG)) == ("handoff-message" in manifest)
    assert ("autoupdate" in said) != ("handoff-message" in manifest)


def test_stock_checks_accept_the_listing(repo):
    commit = hashlib.sha1(b"a revision").hexdigest()
    source = Source("https://example.com/git-handoff.git", commit)
    repo.stage(CONFIG, with_our_hooks(CONFIG, "", source, "handoff"))
    repo.stage("prek.toml", with_our_hooks("prek.toml", THEIR_TOML, source, "handoff"))
    repo.stage("local.yaml", with_our_hooks(CONFIG, "", Source("", ""), "handoff"))
    repo.handoff("init", "--no-hooks")
    repo.run("detect-secrets-hook", "--no-verify", CONFIG, "prek.toml", "local.yaml", ".handoff.toml")
    if shutil.which("prettier"):
        repo.run("prettier", "--check", CONFIG, "local.yaml")


def test_a_broken_configuration_is_left_alone(repo):
    repo.write(CONFIG, "repos: [")
    assert "not valid YAML" in repo.handoff("init", "--pre-commit", code=2).text
    assert repo.read(CONFIG) == "repos: ["


def test_all_files_only_warns_of_a_file_that_was_long_on_the_base(gated):
    gated.stage("HANDOFF.md", "".join(f"- Built part {number} of the parser\n" for number in range(90)))
    gated.commit_unchecked()
    gated.git("switch", "-qc", "topic")
    assert "over-budget" in gated.handoff("hook", "framework", "commit").text
    gated.stage("HANDOFF.md", gated.read("HANDOFF.md") + "- Added the lexer tests\n")
    gated.commit_unchecked()
    assert "over-budget" in gated.handoff("hook", "framework", "commit", code=1).text
