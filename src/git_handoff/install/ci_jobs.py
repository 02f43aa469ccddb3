"""CI jobs that run `handoff verify`."""

import glob
import json
import os
import re
import shlex

from yaml import MappingNode

from git_handoff.errors import HandoffError
from git_handoff.files import read_as_saved
from git_handoff.git.repo import Repo
from git_handoff.install import edits, program
from git_handoff.install.installed import text_of
from git_handoff.install.program import WHEEL_NAME, build_wheel
from git_handoff.project import working_bytes

GITHUB_FILE = ".github/workflows/handoff.yml"
GITLAB_FILE = ".gitlab-ci.yml"
_WHEEL_DIR = ".handoff"
_BEGIN = "# Written by `handoff init`. `handoff uninstall` removes it, unless it has been edited."
_INSTALL = re.compile(r'(?<=(?:run:|   -) )"pip install .*"')

_GITHUB = """\
name: handoff

on:
  pull_request:
  merge_group:
  push:
    branches: ["**"]

permissions:
  contents: read

jobs:
  handoff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0  # all history of all branches, and so the default branch too
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: {install}
      - run: handoff verify --format github"""

_GITLAB = """\
handoff:
  stage: {stage}
  image: python:3.13
  needs: []
  variables:
    GIT_DEPTH: "0"
  before_script:
    - {install}
    # A job fetches only the ref that it builds.
    - git fetch origin "+refs/heads/$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"
  script:
    - handoff verify"""

# Only for a file of our own: in a project's, these would start pipelines that hold no other job.
_GITLAB_RULES = """
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"""


def install_ci(repo: Repo, service: str) -> list[str]:
    source = program.installed_from()
    requirement = source.requirement if source.is_remote else f"./{_WHEEL_DIR}/{WHEEL_NAME}"
    install = json.dumps(f"pip install {shlex.quote(requirement)}")
    path = GITHUB_FILE if service == "github" else GITLAB_FILE
    old = read_as_saved(repo.root, path) or ""
    others = _without_our_job(old)
    if _BEGIN in others:
        return [f"Kept {path}, whose handoff job you have edited"]
    new = edits.edit_lines(others, lambda lines: _add_job(lines, path, install))
    report = [edits.save(repo, path, new)] if new != old else []
    return report + ([] if source.is_remote else _save_wheel(repo)) + _remove_unused_wheels(repo)


def remove_ci(repo: Repo) -> list[str]:
    report = []
    for path in (GITHUB_FILE, GITLAB_FILE):
        if _BEGIN not in text_of(os.path.join(repo.root, path)):
            continue
        others = _without_our_job(read_as_saved(repo.root, path) or "")
        if _BEGIN in others:
            report.append(f"Kept {path}, whose handoff job you have edited: remove the job by hand")
        else:
            report.append(edits.save(repo, path, others) if others else edits.delete(repo, path))
    return report + _remove_unused_wheels(repo)


def _add_job(lines: list[str], path: str, install: str) -> None:
    root = edits.parse(path, lines)
    if (path == GITHUB_FILE and lines) or edits.entry(root, "handoff"):
        raise HandoffError(
            f"{path} has a handoff job that is not ours", "rename or remove it, then try again"
        )
    if path == GITHUB_FILE:
        lines += [_BEGIN, *_GITHUB.format(install=install).split("\n")]
        return
    if root and (not isinstance(root, MappingNode) or root.flow_style or root.start_mark.column):
        raise HandoffError(
            f"{path} is not a plain list of jobs", "add a job that runs `handoff verify` by hand"
        )
    # A pipeline with nothing but .pre and .post jobs never starts.
    stages = [name for name in edits.words(edits.value(root, "stages")) if name[:1] not in ("", ".")]
    stage = "test" if "test" in stages or not stages else json.dumps(stages[0])
    job = _GITLAB.format(stage=stage, install=install) + ("" if root else _GITLAB_RULES)
    lines += [*([""] if lines else []), _BEGIN, *job.split("\n")]
    edits.parse(path, lines)


def _without_our_job(text: str) -> str:
    """The text less our job, whatever it installs; unchanged if somebody has edited the job."""

    def edit(lines: list[str]) -> None:
        if _BEGIN not in lines:
            return
        start = lines.index(_BEGIN)
        rest = [
            re.sub(r"^  stage: .*", "  stage: {stage}", _INSTALL.sub("{install}", line)) for line in lines
        ]
        for template in (_GITHUB, _GITLAB + _GITLAB_RULES, _GITLAB):
            stop = start + 1 + len(template.split("\n"))
            following = next((line for line in lines[stop:] if line.strip()), "")
            is_whole = not following or (template != _GITHUB and not following.startswith(" "))
            if rest[start + 1 : stop] == template.split("\n") and is_whole:
                del lines[start - 1 if start and not lines[start - 1] else start : stop]
                return

    return edits.edit_lines(text, edit)


def _save_wheel(repo: Repo) -> list[str]:
    path, wheel = f"{_WHEEL_DIR}/{WHEEL_NAME}", build_wheel()
    if working_bytes(repo, path) == wheel:
        return []
    why = "CI installs that copy, as it cannot reach the place that git-handoff was installed from."
    return [edits.save(repo, path, wheel), why]


def _remove_unused_wheels(repo: Repo) -> list[str]:
    jobs = "".join(text_of(os.path.join(repo.root, path)) for path in (GITHUB_FILE, GITLAB_FILE))
    wheels = glob.glob("git_handoff-*.whl", root_dir=os.path.join(repo.root, _WHEEL_DIR))
    return [edits.delete(repo, f"{_WHEEL_DIR}/{name}") for name in wheels if name not in jobs]
