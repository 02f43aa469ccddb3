"""CI jobs that run `handoff verify`, and the copy of the program that they install."""

import base64
import glob
import hashlib
import io
import json
import os
import re
import shlex
import zipfile
import zlib
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from yaml import MappingNode

from git_handoff import __version__
from git_handoff.errors import HandoffError
from git_handoff.gate.bases import SHARED_BRANCHES
from git_handoff.git.refs import BRANCHES, REMOTES, current_branch, full_name
from git_handoff.git.repo import Repo
from git_handoff.install import edits, program
from git_handoff.install.installed import text_of
from git_handoff.project import working_bytes
from git_handoff.settings import load_settings

GITHUB_FILE = ".github/workflows/handoff.yml"
GITLAB_FILE = ".gitlab-ci.yml"
WHEELS = ".handoff/git_handoff-*.whl"
_WHEEL = WHEELS.replace("*", f"{__version__}-py3-none-any")
_FILES = {"github": GITHUB_FILE, "gitlab": GITLAB_FILE}

_MARK = "# Written by `handoff init`. `handoff uninstall` removes it, unless it has been edited."
# Release 0.1.0 put no checksum after the mark. These are its jobs', without their stage and install lines.
_FIRST_RELEASE_JOBS = ("06d7e9fc", "af791ad7", "1c1e8dc5")

# Neither job has a quoted string or a long plain one, which a formatter would rewrite.
_GITHUB = """\
name: handoff

on:
  pull_request:
  merge_group:
  push:
    # Any other branch is judged by its pull request.
    branches:
{branches}

permissions:
  contents: read
  pull-requests: read

jobs:
  handoff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # all history of all branches
      - uses: actions/setup-python@v6
        with:
          python-version: 3.13
      - name: Ask whether this push merged a pull request
        if: github.event_name == 'push'
        continue-on-error: true
        env:
          GH_TOKEN: ${{{{ github.token }}}}
          DEFAULT: ${{{{ github.event.repository.default_branch }}}}
        run: |
          merged=$(gh api "repos/$GITHUB_REPOSITORY/commits/$GITHUB_SHA/pulls" \\
            --jq 'any(.merged_at != null and .base.ref == (env.GITHUB_REF_NAME, env.DEFAULT))')
          echo "HANDOFF_MERGED=$merged" >> "$GITHUB_ENV"
      - run: |
          pip install {requirement}
      - run: handoff verify --format github
"""

_GITLAB = """\
handoff:
  stage: {stage}
  image: python:3.13
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: {branches}
  variables:
    GIT_DEPTH: 0
  before_script:
    - |
      pip install {requirement}
    # A job fetches only the ref that it builds.
    - git fetch origin "+refs/heads/*:refs/remotes/origin/*"
    # A fast-forward merge leaves no mark in git, so ask whether this push was one.
    - |
      url="$CI_API_V4_URL/projects/$CI_PROJECT_ID/repository/commits/$CI_COMMIT_SHA/merge_requests"
      requests=$(test "$CI_COMMIT_BRANCH" && curl -fsS -m 30 -H "JOB-TOKEN: $CI_JOB_TOKEN" "$url") || true
      for target in "$CI_COMMIT_BRANCH" "$CI_DEFAULT_BRANCH"; do
        case $requests in
          *'"state":"merged"'*'"target_branch":"'"$target"'"'*) export HANDOFF_MERGED=true ;;
        esac
      done
  script:
    - handoff verify --format gitlab > gl-code-quality-report.json
  artifacts:
    reports:
      codequality: gl-code-quality-report.json
"""
_GITLAB_KEYWORDS = ("default", "stages", "variables", "workflow", "image", "cache", "services")


def install_ci(repo: Repo, service: str) -> list[str]:
    source = program.installed_from()
    # CI has no ssh key, and none of the credentials that were part of the URL.
    is_reachable = source.url.startswith(("http://", "https://")) and not source.had_credentials
    requirement = shlex.quote(source.requirement if is_reachable else f"./{_WHEEL}")
    path = _FILES[service]
    if _is_edited(repo, path):
        return [
            f"Kept {path}, whose handoff job you have edited. For today's job, delete it and run this again."
        ]
    make_job = _github_job if service == "github" else _gitlab_job

    def add_job(text: str | None) -> str:
        others = _without_our_job(path, text) or ""
        job = make_job(repo, others, requirement)
        above = others.removesuffix("\n") + "\n\n" if others else ""
        new = f"{above}{_MARK} Checksum: {_checksum(job)}\n{job}"
        edits.parse_yaml(path, new.split("\n"))  # refuses a file that is not valid
        return text if text and _squeezed(job) in _squeezed(text) else new

    report = edits.edit(repo, path, add_job)
    if not is_reachable:
        report += _save_wheel(repo)
    elif report:
        report.append(f"The job installs from {source.url}. If that is private, give the job access to it.")
    return report + _remove_unused_wheels(repo)


def first_release_jobs(repo: Repo) -> list[str]:
    """The services whose job installs 0.1.0, which would refuse the lines that the hooks accept."""
    return [service for service, path in _FILES.items() if f"{_MARK}\n" in text_of(repo.root, path)]


def remove_ci(repo: Repo) -> list[str]:
    report = []
    for path in _FILES.values():
        if _is_edited(repo, path):
            report.append(f"Kept {path}, whose handoff job you have edited: remove the job by hand")
        elif _MARK in text_of(repo.root, path):
            report += edits.edit(repo, path, partial(_without_our_job, path))
    return report + _remove_unused_wheels(repo)


def _github_job(repo: Repo, others: str, requirement: str) -> str:
    if others.strip():
        raise _not_ours(GITHUB_FILE)
    names = [*SHARED_BRANCHES, full_name(repo, "origin/HEAD").removeprefix(f"{REMOTES}origin/")]
    if not any(name and repo.resolve(name) for name in names):
        names.append(current_branch(repo))
    for name in load_settings(partial(working_bytes, repo)).base:
        names.append(name.removeprefix(BRANCHES).removeprefix(REMOTES).removeprefix("origin/"))
    branches = []
    for name in dict.fromkeys(filter(None, names)):
        is_plain = re.fullmatch(r"[A-Za-z][\w./*-]*", name)
        branches.append(f"      - {name if is_plain else json.dumps(name)}")
    return _GITHUB.format(branches="\n".join(branches), requirement=requirement)


def _gitlab_job(repo: Repo, others: str, requirement: str) -> str:
    root = edits.parse_yaml(GITLAB_FILE, others.split("\n"))
    if edits.entry(root, "handoff"):
        raise _not_ours(GITLAB_FILE)
    if root and (not isinstance(root, MappingNode) or root.flow_style or root.start_mark.column):
        raise HandoffError(
            f"{GITLAB_FILE} is not a plain list of jobs", "add a job that runs `handoff verify` by hand"
        )
    keys = [edits.word(key) for key, _ in root.value] if root else []
    if any(key not in _GITLAB_KEYWORDS and not key.startswith(".") for key in keys):
        # .post exists whatever the stages are, and starts no pipeline by itself. A merge request pipeline
        # that held our job alone would stand in for the one that runs the project's tests.
        return _GITLAB.format(stage=".post", branches="$CI_COMMIT_BRANCH", requirement=requirement)
    stages = [name for name in edits.words(edits.value(root, "stages")) if name[:1] not in ("", ".")]
    stage = json.dumps(stages[0]) if stages and "test" not in stages else "test"
    return _GITLAB.format(
        stage=stage, branches="$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH", requirement=requirement
    )


def _not_ours(path: str) -> HandoffError:
    return HandoffError(f"{path} has a handoff job that is not ours", "rename or remove it, then try again")


def _is_edited(repo: Repo, path: str) -> bool:
    return _MARK in (_without_our_job(path, text_of(repo.root, path)) or "")


def _without_our_job(path: str, text: str | None) -> str | None:
    """The text less our job, or None if that is all of it. Unchanged if somebody has edited the job."""
    before, mark, rest = (text or "").partition(_MARK)
    if not mark or (path == GITHUB_FILE and before):
        return text
    checksum, _, job = rest.partition("\n")
    after = ""
    # A GitLab job ends at the next line that is not indented.
    if path == GITLAB_FILE and (end := re.search(r"\n(\n*\S)", job)):
        job, after = job[: end.start(1)], job[end.start(1) :]
    if checksum:
        is_untouched = checksum.endswith(_checksum(job))
    else:
        is_untouched = _checksum(re.sub(r"(?m)(?:pip install|^  stage:).*", "", job)) in _FIRST_RELEASE_JOBS
    if not is_untouched:
        return text
    return (before.removesuffix("\n") + after) or None


def _checksum(job: str) -> str:
    return f"{zlib.crc32(_squeezed(job).encode()):08x}"


def _squeezed(text: str) -> str:
    """Without the spaces and quotes that a formatter may change."""
    return re.sub(r"""[\s"']""", "", text)


def _save_wheel(repo: Repo) -> list[str]:
    wheel = _build_wheel()
    if working_bytes(repo, _WHEEL) == wheel:
        return []
    why = "CI installs that copy, as it cannot reach the place that git-handoff was installed from."
    return [edits.save(repo, _WHEEL, wheel), why]


def _remove_unused_wheels(repo: Repo) -> list[str]:
    jobs = text_of(repo.root, GITHUB_FILE) + text_of(repo.root, GITLAB_FILE)
    wheels = [path.replace(os.sep, "/") for path in glob.glob(WHEELS, root_dir=repo.root)]
    return [edits.delete(repo, path) for path in wheels if os.path.basename(path) not in jobs]


def _build_wheel() -> bytes:
    """The installed program, packed again. The bytes repeat, so that a second `init` changes nothing."""
    info = f"git_handoff-{__version__}.dist-info"
    members = {}
    for prefix, folder in (("git_handoff", program.PACKAGE_DIR), ("git_handoff/shims", program.shims_dir())):
        for file in sorted(Path(folder).rglob("*")):
            if file.is_file() and file.suffix != ".pyc":
                members[f"{prefix}/{file.relative_to(folder).as_posix()}"] = file.read_bytes()
    for name in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
        members[f"{info}/{name}"] = (distribution(program.DISTRIBUTION).read_text(name) or "").encode()
    record = ""
    for name, data in members.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        record += f"{name},sha256={digest},{len(data)}\n"
    members[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
