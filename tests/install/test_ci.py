"""The CI jobs that `init --ci` writes."""

import shutil
import zipfile

import pytest
import yaml

WORKFLOW = ".github/workflows/handoff.yml"


def test_github_gets_a_full_clone_and_a_copy_that_it_can_install(repo):
    repo.handoff("init", "--no-hooks", "--ci", "github")
    steps = yaml.safe_load(repo.read(WORKFLOW))["jobs"]["handoff"]["steps"]
    assert steps[0]["with"] == {"fetch-depth": 0} and steps[-1]["run"].startswith("handoff verify")
    wheel = zipfile.ZipFile(repo.path / steps[-2]["run"].removeprefix("pip install "))
    assert {"git_handoff/__main__.py", "git_handoff/shims/pre-push"} <= set(wheel.namelist())
    repo.handoff("uninstall")
    assert repo.git("status", "--porcelain").stdout == ""


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_workflow(repo):
    repo.handoff("init", "--no-hooks", "--ci", "github")
    repo.run("actionlint", WORKFLOW)


def test_a_gitlab_job_joins_the_pipeline_and_leaves_it_as_it_was(repo):
    theirs = "stages: [build]  # only one\nbuild:\n  script: !reference [.make, script]\n"
    repo.write(".gitlab-ci.yml", theirs)
    repo.handoff("init", "--no-hooks", "--ci", "gitlab")
    job = yaml.safe_load(repo.read(".gitlab-ci.yml").removeprefix(theirs))["handoff"]
    assert (job["stage"], job["variables"], job["script"]) == (
        "build",
        {"GIT_DEPTH": "0"},
        ["handoff verify"],
    )
    repo.handoff("uninstall")
    assert repo.read(".gitlab-ci.yml") == theirs


def test_an_edited_job_is_kept(repo):
    repo.handoff("init", "--no-hooks", "--ci", "github")
    edited = repo.read(WORKFLOW).replace("ubuntu-latest", "self-hosted")
    repo.write(WORKFLOW, edited)
    for command in (["init", "--no-hooks", "--ci", "github"], ["uninstall"]):
        assert "you have edited" in repo.handoff(*command).text and repo.read(WORKFLOW) == edited
