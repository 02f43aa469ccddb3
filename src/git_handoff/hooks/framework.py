"""The four hook ids of the pre-commit framework, which passes git's arguments in the environment."""

import os

from git_handoff.gate.push import PushedRef, judge_push
from git_handoff.gate.verdict import Verdict
from git_handoff.gate.verify import audit, verify
from git_handoff.git.repo import Repo
from git_handoff.git.snapshot import Snapshot
from git_handoff.install.installed import shim_judges_pushes
from git_handoff.project import project_at


def run_by_hand(repo: Repo) -> Verdict:
    """`pre-commit run`: with --all-files nothing is staged, so the commit gate alone would check nothing."""
    return verify_range(repo) if os.environ.get("PRE_COMMIT_TO_REF") else audit(repo)


def verify_range(repo: Repo) -> Verdict:
    base, head = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    return verify(repo, base, head)


def before_push(repo: Repo) -> Verdict:
    def given(name: str) -> str:
        return os.environ.get(f"PRE_COMMIT_{name}", "")

    # A push that includes the root commit comes with no range, and a run by hand with no ref either.
    local = given("LOCAL_BRANCH") or "HEAD"
    ref = PushedRef(local, given("TO_REF") or local, given("REMOTE_BRANCH"), given("FROM_REF"))
    if given("REMOTE_NAME") and _shim_has_judged(repo, ref):
        return Verdict([])
    return judge_push(repo, given("REMOTE_NAME"), [ref], needs_settings=False)


def _shim_has_judged(repo: Repo, ref: PushedRef) -> bool:
    """Our shim sees every ref, but only scans for secrets on a branch with no settings."""
    return shim_judges_pushes(repo) and bool(
        project_at(Snapshot(repo, repo.resolve(ref.local_id))).settings.source
    )


MODES = {"commit": run_by_hand, "push": before_push, "verify": verify_range}
