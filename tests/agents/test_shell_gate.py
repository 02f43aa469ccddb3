"""The gate in Gemini, whose shell turns git's hooks off."""

import json

import pytest

from git_handoff.agents import shell
from support import made_up_key

COMMIT = "git add -A && git commit -m 'Add the app'"


def answer(repo, event, command):
    stdin = json.dumps({"session_id": "one", "tool_input": {"command": command}})
    return json.loads(repo.handoff("agent-hook", "gemini", event, stdin=stdin).stdout)


def denial(repo, command):
    reply = answer(repo, "before-shell", command)
    assert not reply or reply["decision"] == "deny"
    return reply.get("reason", "")


@pytest.fixture
def branch(gated):
    gated.add_remote()
    gated.git("push", "-qu", "origin", "main")
    gated.git("switch", "-qc", "topic")
    gated.work(stage=False)
    return gated


@pytest.mark.parametrize(
    ("line", "subcommands"),
    [
        ("git -C src -c a=b push 2>&1 | tail", ["push"]),
        ("git commit -m 'see #4 # too' && git push # it's time", ["commit", "push"]),
        ("bash -e -xc 'git push'; eval 'git push'; echo a | xargs git push origin", ["push"] * 3),
        ("A=1 timeout 60 /usr/bin/git push", ["push"]),
        ("(cd src; git add .)\n# it's time\ngit \\\n push", ["add", "push"]),
        ("if true; then bash -c 'git commit && git push'; fi", ["commit", "push"]),
        ("git commit -m 'then; git push' && echo git push", ["commit"]),
        ("cat > notes.txt <<'EOF'\ngit push, it's said\nEOF\ngit status", ["status"]),
        ('echo "$(git push)"; out="said: `git push 2>&1`"; echo `git push`', ["push"] * 3),
        (
            'echo "it\'s #1: $(git commit -m "a (b)" && echo "$(git push)")" > "$(git log)"',
            ["commit", "push", "log"],
        ),
        ('echo "$( (git status) # it\'s )\ngit push)"', ["status", "push"]),
        ('echo "$(case a in a) git push;; esac)"; sh -c "echo \\$(git push)"', ["push", "push"]),
        ("git -C $(pwd) push; cat <(git push)", ["push", "push"]),
        ("""echo '$(git push) `git push`' "\\$(git push) \\`git push\\` (git push) $((1 + 2))" """, []),
        ('cat <<EOF\nIt\'s "`git push`"\nEOF', ["push"]),
        ("git commit -m \"$(cat <<'EOF'\nIt's $(git push) :)\nEOF\n)\"", ["commit"]),
    ],
)
def test_git_is_found_where_it_runs_and_not_where_it_is_mentioned(line, subcommands):
    assert [command.git for command in shell.commands(line, ".") if command.git] == subcommands


def test_a_push_after_a_commit_is_judged_by_the_commit_that_it_would_send(branch):
    before = branch.git("status", "--porcelain").stdout, branch.rev()
    stale = denial(branch, f"{COMMIT} && git push")
    assert (
        ": stale: " in stale and "Next:" in stale and "--amend" not in stale and "HANDOFF_SKIP" not in stale
    )
    assert not denial(branch, f"{COMMIT} -m 'Next: add its tests' && git push -u origin topic")
    assert not denial(branch, f"{COMMIT} && git push origin main")
    branch.write("HANDOFF.md", f"Deploys use the token {made_up_key()}\n")
    leak = denial(branch, f"{COMMIT} -m 'Next: add its tests' && git push origin HEAD:topic")
    assert "secret" in leak and made_up_key() not in leak
    (branch.path / "HANDOFF.md").unlink()
    assert (branch.git("status", "--porcelain").stdout, branch.rev()) == before


@pytest.mark.parametrize(
    "first", ["git pull", "echo x > handoff.md && git commit -am x", "git commit -F text"]
)
def test_what_cannot_be_foreseen_is_asked_to_run_alone(branch, first):
    assert "command of its own" in denial(branch, f"{first} && git push")


def test_a_stale_commit_is_reported_once_and_its_push_denied_until_the_fix(branch):
    branch.git("add", "-A")
    branch.commit_unchecked()
    report = answer(branch, "after-tool", COMMIT)["hookSpecificOutput"]["additionalContext"]
    assert "would have refused" in report and "stale" in report and "--amend" in report
    assert answer(branch, "after-tool", COMMIT) == {}
    branch.git("switch", "-q", "main")
    assert not denial(branch, "make test && git push") and not denial(branch, "git push -n origin topic")
    assert "stale" in denial(branch, "(cd / && ls); git push --all")
    branch.git("switch", "-q", "topic")
    assert "stale" in denial(branch, "git push # to share it")
    assert "stale" in denial(branch, 'echo "$(git push)"')
    assert "stale" in denial(branch, 'cd src && git push origin "$(git branch --show-current)"')
    branch.commit_unchecked("Add the app\n\nNext: add its tests", "--amend")
    assert answer(branch, "after-tool", COMMIT) == {} and not denial(branch, "git push")
    assert not denial(branch, 'name="$(git branch --show-current)"; echo "$(git push origin "$name")"')
