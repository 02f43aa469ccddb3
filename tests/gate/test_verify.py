"""`handoff verify`, and the range it finds on GitHub and GitLab."""

import json

import pytest

from support import Scratch, made_up_key

ZERO = "0" * 40
GONE = "1234567890" * 4
ENTERPRISE = {"GIT_COMMITTER_NAME": "GitHub Enterprise", "GIT_COMMITTER_EMAIL": "noreply@example.com"}
GITHUB = {"GIT_COMMITTER_NAME": "GitHub", "GIT_COMMITTER_EMAIL": "noreply@github.com"}


@pytest.fixture
def topic(pushed):
    """`main` has a debt; `topic` has two commits of 8 lines, and so is stale only as a whole."""
    pushed.work("src/debt.py")
    pushed.commit_unchecked()
    pushed.git("switch", "-qc", "topic")
    for _ in range(2):
        pushed.work(lines=8)
        pushed.commit_unchecked()
    pushed.git("push", "--no-verify", "origin", "main", "topic")
    return pushed


def github(repo, payload):
    event = repo.path.parent / "event.json"
    event.write_text(json.dumps(payload))
    return {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_PATH": str(event)}


def push_event(repo, branch, before, **more):
    ref = {"ref": f"refs/heads/{branch}", "before": before, "after": repo.rev(branch)}
    return github(repo, {**ref, "repository": {"default_branch": "main"}, **more})


def request_event(repo, branch, target="main", base=None):
    head = {"sha": repo.rev(branch), "ref": branch}
    return github(
        repo, {"pull_request": {"head": head, "base": {"sha": repo.rev(base or target), "ref": target}}}
    )


def land(repo, message="Fix login", path="src/login.py", **options):
    """Thirty lines that nothing tells, on the current branch of `origin`."""
    repo.work(path)
    repo.commit_unchecked(message, **options)
    repo.git("push", "--no-verify", "origin", "HEAD")


def test_a_pull_request_is_judged_at_its_real_tip(topic):
    request = {"head": {"sha": topic.rev("topic"), "ref": "topic"}, "base": {"sha": topic.rev("main")}}
    topic.git("switch", "-q", "--detach", "main")
    result = topic.handoff("verify", env=github(topic, {"pull_request": request}), code=1)
    assert "judged 2 commits on topic" in result.text and "16 lines" in result.text


def test_a_merge_queue(topic):
    group = {"head_sha": topic.rev("topic"), "base_sha": topic.rev("topic~")}
    assert "1 commit " in topic.handoff("verify", env=github(topic, {"merge_group": group})).text


@pytest.mark.parametrize("before", ["topic~", ZERO, GONE])
def test_a_push_to_a_topic_branch_agrees_with_the_push_hook(topic, before):
    event = push_event(
        topic, "topic", before if before in (ZERO, GONE) else topic.rev(before), forced=before == GONE
    )
    assert "16 lines" in topic.handoff("verify", env=event, code=1).text


def test_a_push_to_the_default_branch(topic):
    topic.git("switch", "-q", "main")
    assert (
        "30 lines" in topic.handoff("verify", env=push_event(topic, "main", topic.rev("main~")), code=1).text
    )
    for event in ({"before": ZERO}, {"before": GONE, "forced": True}):
        assert "whole history" in topic.handoff("verify", env=push_event(topic, "main", **event), code=1).text
    assert "git fetch" in topic.handoff("verify", env=push_event(topic, "main", GONE), code=2).text


def test_gitlab(topic):
    request = {
        "CI_COMMIT_SHA": topic.rev("main"),
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": topic.rev("topic"),
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": topic.rev("main"),
    }
    assert "16 lines" in topic.handoff("verify", env=request, code=1).text
    branch = {"CI_COMMIT_SHA": topic.rev(), "CI_COMMIT_BRANCH": "topic", "CI_COMMIT_BEFORE_SHA": ZERO}
    assert "16 lines" in topic.handoff("verify", env=branch | {"CI_DEFAULT_BRANCH": "main"}, code=1).text


def test_a_shallow_clone_or_a_missing_base_exits_2_with_the_fix(topic, tmp_path):
    assert "git fetch origin gone" in topic.handoff("verify", "--base", "origin/gone", code=2).text
    for name, options in (("shallow", ["--depth=1"]), ("single", ["--single-branch"])):
        topic.git("clone", "-q", *options, "-b", "topic", topic.path.as_uri(), tmp_path / name)
        clone = Scratch(tmp_path / name)
        assert "fetch-depth: 0" in clone.handoff("verify", env=push_event(clone, "topic", ZERO), code=2).text


def test_an_empty_range_says_so(pushed):
    assert "the range is empty" in pushed.handoff("verify").text
    assert "deleted" in pushed.handoff("verify", env=github(pushed, {"after": ZERO})).text


def test_changed_settings_are_told(pushed):
    pushed.stage(".handoff.toml", "allowance = 999\n")
    pushed.work()
    pushed.commit()
    assert "changes the settings in .handoff.toml: allowance" in pushed.handoff("verify", code=1).text


def test_the_job_summary_holds_the_handoffs_as_text(pushed, tmp_path):
    note = f"## Summary\n\nStopped the `<script>` injection\n\n## Done\n\n- Rotated {made_up_key()}\n"
    pushed.stage("HANDOFF.md", note)
    pushed.commit_unchecked()
    summary = tmp_path / "summary.md"
    result = pushed.handoff("verify", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary)}, code=1)
    assert "::error file=HANDOFF.md,line=7,title=secret::" in result.stdout
    assert r"- Stopped the \<script\> injection" in summary.read_text()
    assert made_up_key()[4:] not in summary.read_text()


@pytest.mark.parametrize("base", ["origin/main", "main"])
def test_the_fix_for_a_missing_base_works_in_a_clone_of_one_branch(gated, base):
    gated.git("switch", "-qc", "topic")
    gated.note("Reconnect now backs off", "--commit")
    gated.git("clone", "-q", "--single-branch", ".", "../single")
    single = type(gated)(gated.path.parent / "single")
    fix = single.handoff("verify", "--base", base, code=2).text.partition("help: ")[2].partition(";")[0]
    single.run(*fix.split())
    assert "judged 1 commit" in single.handoff("verify", "--base", base).text


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".handoff.toml", 'ignore = ["src/"]'),
        (".handoff.toml", 'paths = ["src/app.py"]'),
        (".handoff.toml", 'base = ["topic"]'),
        (".handoff.toml", '[rules]\nstale = "off"'),
        (".gitattributes", "src/** linguist-generated"),
    ],
)
def test_a_branch_cannot_loosen_its_own_gate(pushed, path, text):
    pushed.git("switch", "-qc", "topic")
    pushed.stage(path, text + "\n")
    land(pushed, path="src/app.py")
    pushed.commit_unchecked("Later", "--allow-empty")
    assert pushed.rules("verify") == ["stale"]
    assert pushed.rules("verify", env=request_event(pushed, "topic")) == ["stale"]


def test_a_request_from_before_adoption_is_judged_by_the_base(repo):
    repo.add_remote()
    land(repo)
    repo.git("switch", "-qc", "old")
    land(repo, "Older work")
    repo.git("switch", "-qc", "adopt", "main")
    repo.stage(".handoff.toml", 'allowance = 30\npaths = ["STATE.md"]\n')
    repo.stage("STATE.md", "## Summary\n\nTurned the handoff gate on\n")
    land(repo)
    repo.handoff("verify", env=request_event(repo, "adopt"))
    repo.git("push", "origin", "adopt:main")
    repo.handoff("verify", env=request_event(repo, "old"))


def test_a_branch_may_repair_the_settings_of_its_base(pushed):
    pushed.stage(".handoff.toml", "allowance = = 3\n")
    land(pushed)
    pushed.stage(".handoff.toml", "allowance = 3\n")
    pushed.commit()
    pushed.handoff("verify")


@pytest.mark.parametrize(
    ("message", "committer", "said", "code"),
    [
        ("Fix login (#8)", GITHUB, "", 0),
        ("Any title at all", GITHUB, "", 0),
        ("Rebased by whoever pressed the button", {}, "true", 0),
        ("Fix login (#8)", {}, "false", 1),
        ("Update login.py", GITHUB, "", 1),
        ("Fix login", ENTERPRISE, "", 0),
        ("Merged in fix/login (pull request #8)", {}, "", 0),
        ("Merged PR 8: Fix login", {}, "", 0),
        ("Fix login (#8)\n\nReviewed-on: https://example.com/acme/app/pulls/8", {}, "", 0),
    ],
)
def test_what_a_forge_merged_is_not_judged_again(pushed, message, committer, said, code):
    land(pushed, message, env=committer)
    event = push_event(pushed, "main", pushed.rev("main~")) | {"HANDOFF_MERGED": said}
    assert ("merged from a pull request" in pushed.handoff("verify", env=event, code=code).text) == (not code)


def test_a_squash_below_gitlabs_merge_commit(pushed):
    pushed.git("switch", "-qc", "squashed")
    land(pushed)
    pushed.git("switch", "-q", "main")
    pushed.git("merge", "--no-ff", "--no-verify", "-m", "Merge\n\nSee merge request acme/app!8", "squashed")
    event = {
        "CI_COMMIT_SHA": pushed.rev(),
        "CI_COMMIT_BRANCH": "main",
        "CI_COMMIT_BEFORE_SHA": pushed.rev("@~"),
    }
    assert "2 commits merged from" in pushed.handoff("verify", env=event).text


def test_a_merged_commit_excuses_neither_its_neighbours_nor_a_key(pushed):
    start = pushed.rev()
    land(pushed, path="src/direct.py")
    pushed.stage(".handoff/deploy.yml", f"token: {made_up_key()}\n")
    land(pushed, env=GITHUB)
    pushed.git("switch", "-q", "--detach")
    assert pushed.rules("verify", "--base", start) == ["secret", "stale"]


def test_a_forges_commit_on_a_topic_branch_is_work_unless_it_is_a_squash(pushed):
    pushed.git("switch", "-qc", "topic")
    land(pushed, "Stacked request (#9)", env=GITHUB)
    pushed.handoff("verify", env=request_event(pushed, "topic"))
    land(pushed, "Apply suggestions from code review", env=GITHUB)
    assert "30 lines" in pushed.handoff("verify", env=request_event(pushed, "topic"), code=1).text


def test_a_squash_in_a_merge_queue_passes_as_a_group_and_as_a_push(pushed):
    queue = "gh-readonly-queue/main/pr-8-abc"
    pushed.git("switch", "-qc", queue)
    land(pushed)
    group = {"head_sha": pushed.rev(), "base_sha": pushed.rev("main")}
    pushed.handoff("verify", env=github(pushed, {"merge_group": group}))
    pushed.handoff("verify", env=push_event(pushed, queue, ZERO))


@pytest.mark.parametrize("how", ["--ff-only", "--no-ff"])
def test_what_reached_develop_is_not_judged_again_on_its_way_to_main(pushed, how):
    start = pushed.rev()
    pushed.git("switch", "-qc", "develop")
    land(pushed)
    pushed.git("switch", "-qc", "release")
    pushed.commit("Prepare the release", "--allow-empty")
    for branch in ("develop", "release"):
        pushed.handoff("verify", env=request_event(pushed, branch))
    pushed.git("switch", "-q", "main")
    pushed.git("merge", how, "--no-edit", "develop")
    pushed.git("push", "--no-verify")
    pushed.handoff("verify", env=push_event(pushed, "main", start))


def test_a_push_to_main_is_judged_although_develop_has_merged_it(pushed):
    start = pushed.rev()
    land(pushed)
    pushed.git("switch", "-qc", "develop", start)
    pushed.git("merge", "--no-ff", "--no-verify", "--no-edit", "main")
    pushed.git("push", "--no-verify", "origin", "develop")
    pushed.handoff("verify", env=push_event(pushed, "main", start), code=1)


def test_scheduled_and_manual_runs_do_not_judge_all_history(pushed):
    pushed.stage("HANDOFF.md", f"Use {made_up_key()} to deploy.\n")
    land(pushed)
    land(pushed)
    nightly = {"CI_COMMIT_SHA": pushed.rev(), "CI_COMMIT_BRANCH": "main", "CI_PIPELINE_SOURCE": "schedule"}
    assert "freshness was not judged" in pushed.handoff("verify", env=nightly).text
    for payload in ({"schedule": "0 0 * * *"}, {"ref": "refs/heads/main", "inputs": None}):
        event = github(pushed, payload) | {"GITHUB_REF": "refs/heads/main"}
        assert "freshness was not judged" in pushed.handoff("verify", env=event).text


def test_a_base_that_is_the_tip_finds_a_key_and_says_what_it_cannot_tell(pushed):
    assert "cannot tell which commits are new" in pushed.handoff("verify", "--base", "origin/main").text
    pushed.stage("HANDOFF.md", f"Use {made_up_key()} to deploy.\n")
    land(pushed)
    land(pushed)
    assert pushed.rules("verify", "--base", "origin/main") == ["secret"]
    event = push_event(pushed, "main", pushed.rev("main~"))
    assert pushed.rules("verify", "--base", "origin/main", env=event) == ["stale"]


def test_what_is_exempt_is_told(pushed):
    pushed.work()
    pushed.commit_unchecked("Bump", "--author", "dependabot[bot] <support@github.com>")
    assert "left out as exempt: 30 lines" in pushed.handoff("verify").text


def test_the_job_summary_holds_the_next_line(pushed, tmp_path):
    pushed.work()
    pushed.commit_unchecked("Retry dropped connections\n\nNext: add jitter to the delay")
    summary = tmp_path / "summary.md"
    pushed.handoff("verify", env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert "Retry dropped connections" in summary.read_text() and "add jitter" in summary.read_text()


def test_a_code_quality_report_has_what_gitlab_requires(pushed):
    assert json.loads(pushed.handoff("verify", "--format", "gitlab").stdout) == []
    pushed.stage("MEMORY.md", f"- Use {made_up_key()} to deploy\n")
    pushed.work()
    pushed.commit_unchecked()
    result = pushed.handoff("verify", "--format", "gitlab", code=1)
    secret, stale = (entry for entry in json.loads(result.stdout) if entry["severity"] == "critical")
    assert (secret["check_name"], secret["location"]) == (
        "secret",
        {"path": "MEMORY.md", "lines": {"begin": 1}},
    )
    assert "30 lines" in stale["description"] and stale["location"]["path"] == ".handoff.toml"
    assert secret["fingerprint"] != stale["fingerprint"]
    assert "handoff write" in result.stderr and made_up_key() not in result.text


def test_someone_with_nothing_installed_is_told_how_to_pass(topic):
    assert (
        "new .md file in .handoff/notes/"
        in topic.handoff("verify", env=request_event(topic, "topic"), code=1).text
    )
    topic.stage(".handoff/notes/retry.md", "Reconnect now backs off, because clients returned all at once.\n")
    topic.commit_unchecked()
    topic.handoff("verify", env=request_event(topic, "topic"))


def test_a_new_base_branch_brings_nothing_new_and_does_not_excuse_the_default_one(pushed):
    land(pushed)
    pushed.git("branch", "develop")
    pushed.git("push", "--no-verify", "origin", "develop")
    assert "range is empty" in pushed.handoff("verify", env=push_event(pushed, "develop", ZERO)).text
    pushed.handoff("verify", env=push_event(pushed, "main", ZERO), code=1)


def test_a_stacked_merge_request_does_not_fail_the_one_below(pushed):
    pushed.git("switch", "-qc", "topic")
    land(pushed, "Stacked request\n\nSee merge request acme/app!9")
    pushed.handoff("verify", env=request_event(pushed, "topic"))
