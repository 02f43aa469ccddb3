"""What a CI service says about the change that it runs for."""

import json
import os
from typing import Any, NamedTuple

from git_handoff.errors import HandoffError


class Event(NamedTuple):
    head: str
    base: str = ""  # the commit that a pull request or merge queue entry builds on
    target: str = ""  # and that commit's branch
    branch: str = ""  # the branch being judged; empty for a tag
    before: str = ""  # where a pushed branch stood; empty for a new one
    forced: bool = False  # whether `before` may be gone for good
    is_push: bool = False  # a scheduled or manual run is about no commit in particular
    is_merged: bool = False  # whether the commits come from pull requests that were judged as such
    default_branch: str = ""


def is_ci_event() -> bool:
    return bool(os.environ.get("GITHUB_EVENT_PATH") or os.environ.get("CI_COMMIT_SHA"))


def is_said_to_be_merged() -> bool:
    """A rebase merge leaves no mark in git, so a job may ask its forge and pass the answer on."""
    return os.environ.get("HANDOFF_MERGED") == "true"


def current_event() -> Event | None:
    if location := os.environ.get("GITHUB_EVENT_PATH"):
        try:
            with open(location, encoding="utf-8-sig") as file:
                return _github(json.load(file))
        except (ValueError, KeyError, TypeError, AttributeError):
            raise HandoffError(
                f"{location} does not hold a GitHub event", "name the range: handoff verify --base <rev>"
            ) from None
    return _gitlab() if is_ci_event() or os.environ.get("CI_MERGE_REQUEST_DIFF_BASE_SHA") else None


def _github(payload: dict[str, Any]) -> Event:
    # The checkout of a pull request is a merge that GitHub made, so the tip comes from the payload.
    if request := payload.get("pull_request"):
        head, base = request["head"], request["base"]
        return Event(head["sha"], base["sha"], base.get("ref", ""), head.get("ref", ""))
    if group := payload.get("merge_group"):
        # A pull request enters the queue once its checks have passed, and may be squashed on the way.
        return Event(group["head_sha"], group["base_sha"], is_merged=True)
    ref = payload.get("ref") or os.environ.get("GITHUB_REF", "")
    branch = "" if ref.startswith("refs/tags/") else ref.removeprefix("refs/heads/")
    default_branch = (payload.get("repository") or {}).get("default_branch", "")
    return Event(
        # A push that deletes a ref ends in the all-zero id, and so in an empty range.
        head=payload.get("after") or os.environ.get("GITHUB_SHA") or "HEAD",
        branch=branch,
        before=_unless_zero(payload.get("before", "")),
        forced=bool(payload.get("forced")),
        is_push="after" in payload,
        is_merged=branch.startswith("gh-readonly-queue/"),
        default_branch=branch if "schedule" in payload else default_branch,
    )


def _gitlab() -> Event:
    def given(name: str) -> str:
        return os.environ.get(f"CI_{name}", "")

    # In a merged-results pipeline CI_COMMIT_SHA is a merge that GitLab made.
    head = given("MERGE_REQUEST_SOURCE_BRANCH_SHA") or given("COMMIT_SHA") or "HEAD"
    if base := given("MERGE_REQUEST_DIFF_BASE_SHA"):
        target, branch = given("MERGE_REQUEST_TARGET_BRANCH_NAME"), given("MERGE_REQUEST_SOURCE_BRANCH_NAME")
        return Event(head, base, target, branch)
    return Event(
        head,
        branch=given("COMMIT_BRANCH"),
        before=_unless_zero(given("COMMIT_BEFORE_SHA")),
        forced=True,  # GitLab does not say, and a full clone lacks that commit for no other reason
        is_push=given("PIPELINE_SOURCE") in ("push", "") and bool(given("COMMIT_BEFORE_SHA")),
        default_branch=given("DEFAULT_BRANCH"),
    )


def _unless_zero(commit: str) -> str:
    return commit if commit.strip("0") else ""
