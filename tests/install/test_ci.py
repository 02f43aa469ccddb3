"""The CI jobs that `init --ci` writes."""

import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
import yaml

from git_handoff import __version__

WORKFLOW = ".github/workflows/handoff.yml"
PIPELINE = ".gitlab-ci.yml"
FILES = [("github", WORKFLOW), ("gitlab", PIPELINE)]
MERGE_REQUESTS = {"if": '$CI_PIPELINE_SOURCE == "merge_request_event"'}


def init(repo, service, **options):
    return repo.handoff("init", "--no-hooks", "--ci", service, **options).text


def test_github_gets_a_full_clone_and_a_copy_that_it_can_install(repo):
    init(repo, "github")
    steps = yaml.safe_load(repo.read(WORKFLOW))["jobs"]["handoff"]["steps"]
    assert steps[0]["with"] == {"fetch-depth": 0} and steps[-1]["run"].startswith("handoff verify")
    wheel = zipfile.ZipFile(repo.path / steps[-2]["run"].removeprefix("pip install ").strip())
    assert {"git_handoff/__main__.py", "git_handoff/shims/pre-push"} <= set(wheel.namelist())
    assert WORKFLOW not in init(repo, "github")
    repo.handoff("uninstall")
    assert repo.git("status", "--porcelain").stdout == ""


def test_only_pushes_to_a_base_run_the_workflow(repo):
    repo.git("switch", "-qc", "trunk")
    repo.write(".handoff.toml", 'base = ["origin/release/*", "*-stable"]\n')
    init(repo, "github")
    triggers = yaml.safe_load(repo.read(WORKFLOW))[True]  # YAML reads the key `on` as a boolean
    assert triggers["push"]["branches"] == ["main", "master", "develop", "trunk", "release/*", "*-stable"]


@pytest.mark.parametrize(
    ("url", "is_fetched"),
    [
        ("https://example.com/tools/git-handoff.git", True),
        ("https://deploy@example.com/tools/git-handoff.git", False),
        ("ssh://git@example.com/tools/git-handoff.git", False),
    ],
)
def test_a_job_says_where_it_installs_from(repo, tmp_path, url, is_fetched):
    record = tmp_path / "site" / f"git_handoff-{__version__}.dist-info"
    record.mkdir(parents=True)
    (record / "direct_url.json").write_text(json.dumps({"url": url, "vcs_info": {"commit_id": "abc"}}))
    told = init(repo, "github", env={"PYTHONPATH": str(record.parent)})
    assert ("If that is private" if is_fetched else "CI installs that copy") in told
    assert ("example.com" in repo.read(WORKFLOW)) == is_fetched


@pytest.mark.parametrize(
    "command",
    [
        f"actionlint {WORKFLOW}",
        f"prettier --check {WORKFLOW} {PIPELINE}",
        f"prettier --check --single-quote {WORKFLOW} {PIPELINE}",
    ],
)
def test_other_checks_accept_the_jobs(repo, command):
    if not shutil.which(command.split()[0]):
        pytest.skip(f"needs {command.split()[0]}")
    init(repo, "github")
    init(repo, "gitlab")
    repo.run(*command.split())


@pytest.mark.parametrize(
    "theirs",
    ["stages: [build]  # only one\nbuild:\n  script: !reference [.make, script]\n", "include: [ci.yml]\r\n"],
)
def test_a_gitlab_job_joins_each_pipeline_starts_none_and_leaves_the_file_as_it_was(repo, theirs):
    file = repo.write(PIPELINE, theirs)
    init(repo, "gitlab")
    job = yaml.safe_load(file.read_bytes().decode().removeprefix(theirs))["handoff"]
    assert (job["stage"], job["needs"], job["variables"]) == (".post", [], {"GIT_DEPTH": 0})
    assert job["rules"] == [MERGE_REQUESTS, {"if": "$CI_COMMIT_BRANCH"}]
    assert job["script"] == [f"handoff verify --format gitlab > {job['artifacts']['reports']['codequality']}"]
    repo.handoff("uninstall")
    assert file.read_bytes().decode() == theirs


def test_a_gitlab_job_with_no_other_starts_its_own_pipelines(repo):
    repo.write(PIPELINE, "stages: [build]\n")
    init(repo, "gitlab")
    job = yaml.safe_load(repo.read(PIPELINE))["handoff"]
    assert job["stage"] == "build" and MERGE_REQUESTS in job["rules"]
    later = "\nbuild:\n  script: make\n"
    repo.write(PIPELINE, repo.read(PIPELINE) + later)
    repo.handoff("uninstall")
    assert repo.read(PIPELINE) == "stages: [build]\n" + later


@pytest.mark.parametrize(("service", "path"), FILES)
def test_an_edited_job_is_kept(repo, service, path):
    init(repo, service)
    edited = repo.read(path).replace("pip install", "pip install --quiet")
    repo.write(path, edited)
    for told in (init(repo, service), repo.handoff("uninstall").text):
        assert "you have edited" in told and repo.read(path) == edited


@pytest.mark.parametrize(("service", "path"), FILES)
def test_a_job_of_the_first_release_is_renewed(repo, service, path):
    repo.write(path, (Path(__file__).parent / "jobs_0_1_0" / f"{service}.txt").read_text())
    assert f"Updated and staged {path}" in repo.handoff("init", "--no-hooks").text
    assert repo.read(path).count("handoff verify") == repo.read(path).count(f"--format {service}") == 1


@pytest.mark.parametrize(
    ("answer", "merged"),
    [
        ("""echo '[{"state":"merged","target_branch":"main"}]'""", "true"),
        ("""echo '[{"state":"merged","target_branch":"topic"}]'""", ""),
        ("""echo '[{"state":"opened","target_branch":"main"}]'""", ""),
        ("return 22", ""),
    ],
)
def test_the_gitlab_job_asks_whether_a_push_was_a_merge(repo, answer, merged):
    init(repo, "gitlab")
    step = yaml.safe_load(repo.read(PIPELINE))["handoff"]["before_script"][-1]
    script = f'CI_COMMIT_BRANCH=main; curl() {{ {answer}; }}\n{step}\nprintf %s "$HANDOFF_MERGED"'
    assert subprocess.check_output(["/bin/sh", "-ec", script], env={}, text=True) == merged
