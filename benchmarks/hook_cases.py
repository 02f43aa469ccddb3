"""The hooks beside their peers, and in a large repository beside a small one."""

import json
import random
import shutil
import statistics
import subprocess
from functools import partial

from repos import build, git, note, phrase, source_path
from timing import Case, Timing, faster, heading, race, row

TOWNCRIER = ["towncrier", "check", "--staged", "--compare-with", "origin/main"]
DETECT_SECRETS = ["detect-secrets-hook", "-n"]
COMMIT = ["git", "commit", "-q", "-m", "Change the app"]
WITH_LINE = [*COMMIT, "-m", "Next: connect the ledger to the export"]
HOOK = [".git/hooks/commit-msg", ".git/MESSAGE"]  # with no editor, the other hooks leave everything to it
FROM_GIT = {
    "GIT_EDITOR": ":",
    "GIT_INDEX_FILE": ".git/index",
    "GIT_AUTHOR_NAME": "Bench",
    "GIT_AUTHOR_EMAIL": "bench@example.com",
}
WORK, FRAGMENT = source_path(7), "news/1.feature"

chance = random.Random(2)


def write_command():
    summary, decision = f"The {phrase(chance)} is rebuilt", f"Keep the {phrase(chance)}, because it is in use"
    return ["handoff", "write", "--summary", summary, "--decision", decision, "--next", "Connect the ledger"]


def gated(folder, *options, **sizes):
    repo = build(folder, **sizes)
    subprocess.run(["handoff", "init", *options], cwd=repo, check=True, capture_output=True)
    return repo


def stage(repo, lines=30, *, handoff=False, fragment=False, path=WORK):
    """Back to the base, then new work, with a new handoff or news fragment."""
    git(repo, "reset", "-q", "--hard", "origin/main")
    (repo / path).write_text("".join(f"name_{n} = {chance.random()}\n" for n in range(lines - 1)))
    if fragment:
        (repo / FRAGMENT).write_text(note(chance, 0, WORK))
        git(repo, "add", FRAGMENT)
    git(repo, "add", path)
    (repo / HOOK[1]).write_text("Change the app\n")
    if handoff:
        subprocess.run(write_command(), cwd=repo, check=True, capture_output=True)


def hook_cases(repo, path=WORK):
    change = partial(stage, repo, path=path)
    return {
        "passing, with a note": Case(repo, [HOOK], lambda: change(handoff=True), env=FROM_GIT),
        "refusing": Case(repo, [HOOK], change, code=1, env=FROM_GIT),
        "small change, no note": Case(repo, [HOOK], lambda: change(4), env=FROM_GIT),
    }


def with_peers_as_hook(folder):
    repo = build(folder)
    hook = repo / ".git/hooks/pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\n{' '.join(TOWNCRIER)} && exec {' '.join(DETECT_SECRETS)} {FRAGMENT}\n")
    hook.chmod(0o755)
    return repo


def plain(scratch, options):
    ours, peers = gated(scratch / "ours"), with_peers_as_hook(scratch / "peers")
    hooks = hook_cases(ours)
    others = {
        "passes": Case(peers, [TOWNCRIER], lambda: stage(peers, fragment=True)),
        "refuses": Case(peers, [TOWNCRIER], lambda: stage(peers), code=1),
        "commit": Case(ours, [COMMIT], lambda: stage(ours, handoff=True)),
        "line": Case(ours, [WITH_LINE], lambda: stage(ours)),
        "small commit": Case(ours, [COMMIT], lambda: stage(ours, 4)),
        "write": Case(ours, [write_command(), COMMIT], lambda: stage(ours)),
        "their commit": Case(peers, [COMMIT], lambda: stage(peers, fragment=True)),
    }
    times = race(hooks | others, options.rounds)
    heading("commit-msg hook, beside towncrier check", "ours", "peer", "faster", "memory")
    for name in hooks:
        faster(name, times[name], times["refuses" if name == "refusing" else "passes"], 2)
    heading("git commit, beside one gated by both peers", "ours", "peers", "faster", "memory")
    faster("with a Next line", times["line"], times["their commit"], 5)
    faster("with a note", times["commit"], times["their commit"], 5)
    faster("small change", times["small commit"], times["their commit"], 5)
    faster("handoff write, then commit", times["write"], times["their commit"], 2.5)


def hand_edited(scratch, options):
    """Each text is committed less a run of its lines, which the timed edit adds."""
    ours, peers = gated(scratch / "edited"), build(scratch / "edited-peers")
    files = sorted(options.samples.rglob("*.md")) if options.samples else []
    texts = [file.read_text(encoding="utf-8") for file in files if file.name != "README.md"]
    results = []
    for text in texts or [note(chance, 0, WORK) * 3 for _ in range(3)]:
        lines = text.split("\n")
        for start in (len(lines) // 4, len(lines) * 2 // 3):
            for repo in (ours, peers):
                git(repo, "reset", "-q", "--hard", "origin/main")
                (repo / "HANDOFF.md").write_text("\n".join(lines[:start] + lines[start + 12 :]), "utf-8")
                (repo / ".handoff.toml").write_text("max_lines = 2000\n")
                git(repo, "add", "-A")
                git(repo, "commit", "-q", "--no-verify", "-m", "Before the edit")
                (repo / "HANDOFF.md").write_text(f"{text}\n- The {phrase(chance)} is rebuilt\n", "utf-8")
                (repo / WORK).write_text("changed = True\n" * 30)
                (repo / FRAGMENT).write_text("Rebuilt the ledger\n")
                git(repo, "add", "-A")
                (repo / HOOK[1]).write_text("Change the app\n")
            cases = {
                "ours": Case(ours, [HOOK], env=FROM_GIT),
                "towncrier": Case(peers, [TOWNCRIER]),
                "scanner": Case(peers, [[*DETECT_SECRETS, "HANDOFF.md"]]),
            }
            results.append(race(cases, 2))
    median = {
        name: Timing(*map(statistics.median, zip(*(r[name] for r in results), strict=True))) for name in cases
    }
    worst = max(results, key=lambda times: times["ours"].ms)
    heading(
        f"commit-msg hook on {len(results)} edits by hand, never scanned", "ours", "peers", "faster", "memory"
    )
    for name, times in (("median edit", median), ("slowest edit", worst)):
        faster(
            f"{name}, both peers", times["ours"], Timing(times["towncrier"].ms + times["scanner"].ms, 0), 2
        )
    faster("median edit, detect-secrets-hook alone", median["ours"], median["scanner"], 2)


def frameworks(scratch, options):
    for tool in ("pre-commit", "prek"):
        noop = under(tool, scratch / f"{tool}-noop", [{"entry": "true"}])
        scanner = {"entry": " ".join(DETECT_SECRETS), "files": "^news/", "pass_filenames": True}
        peers = under(tool, scratch / f"{tool}-peers", [{"entry": " ".join(TOWNCRIER)}, scanner])
        after_init = under(tool, scratch / f"{tool}-init", [], init=True)
        listed = under(tool, scratch / f"{tool}-listed", [], init=True)
        # `init` wrote the README's listing. This leaves what a teammate has, who never ran `init`.
        shutil.rmtree(listed / ".git/hooks")
        subprocess.run([tool, "install"], cwd=listed, check=True, capture_output=True)
        cases = {
            "noop": Case(noop, [COMMIT], partial(stage, noop, fragment=True)),
            "peers": Case(peers, [COMMIT], partial(stage, peers, fragment=True)),
        }
        for how, repo in (("handoff init", after_init), (f"{tool} install alone", listed)):
            cases[f"after {how}, with a line"] = Case(repo, [WITH_LINE], partial(stage, repo))
            cases[f"after {how}, with a note"] = Case(repo, [COMMIT], partial(stage, repo, handoff=True))
        times = race(cases, max(options.rounds // 2, 3))
        added = {name: Timing(own.ms - times["noop"].ms, own.megabytes) for name, own in times.items()}
        heading(
            f"added to a no-op hook under {tool} ({times['noop'].ms:.0f} ms)",
            "ours",
            "peers",
            "less",
            "memory",
        )
        for name in list(cases)[2:]:
            faster(name, added[name], added["peers"], 1)


def under(tool, folder, hooks, *, init=False):
    repo = build(folder)
    common = {"name": "hook", "language": "system", "pass_filenames": False}
    listed = [{"id": f"hook{number}", **common, **hook} for number, hook in enumerate(hooks)]
    config = json.dumps({"repos": [{"repo": "local", "hooks": listed}]}) if hooks else "repos: []\n"
    (repo / ".pre-commit-config.yaml").write_text(config)
    subprocess.run([tool, "install"], cwd=repo, check=True, capture_output=True)
    if init:
        subprocess.run(["handoff", "init", "--pre-commit"], cwd=repo, check=True, capture_output=True)
    git(repo, "add", "-A")
    git(repo, "-c", "core.hooksPath=/dev/null", "commit", "-q", "-m", "Add the hooks")
    git(repo, "update-ref", "refs/remotes/origin/main", "HEAD")
    return repo


def large(scratch, options):
    sizes = {"files": 100_000, "commits": 100_000, "notes": 5_000}
    repos = {"small": gated(scratch / "small"), "large": gated(scratch / "large", **sizes)}
    cases = {}
    for size, repo in repos.items():
        own = hook_cases(repo, "src/unmentioned.py")
        own["with a note, on a file that an old note names"] = hook_cases(repo)["passing, with a note"]
        own["diff"] = Case(repo, [["git", "diff", "--cached", "--numstat"]], lambda repo=repo: stage(repo))
        cases |= {(name, size): case for name, case in own.items()}
    times = race(cases, max(options.rounds // 3, 3))
    diff = times["diff", "large"].ms
    heading(
        f"100,000 files and commits, 5,000 notes (diff {diff:.0f} ms)", "large", "small", "as long", "memory"
    )
    for name in list(own)[:-1]:
        big, small = times[name, "large"], times[name, "small"]
        met = big.ms <= 1.5 * small.ms + diff and big.megabytes < 60
        row(name, big.ms, small.ms, (big.ms - diff) / small.ms, big.megabytes, "1.5x and 60 MB", met)


def ranges(scratch, options):
    heading("a range, beside git log -p and one scanner start", "ours", "floor", "as long", "memory")
    verified = []
    for count in (1_000, 10_000):
        repo = gated(scratch / f"range-{count}", commits=count, notes=count)
        root, tip = git(repo, "rev-parse", f"main~{count}", "topic").decode().split()
        git(repo, "update-ref", "refs/remotes/origin/main", root)
        pushed = f"refs/heads/topic {tip} refs/heads/topic {'0' * len(tip)}\n".encode()
        cases = {
            "verify": Case(repo, [["handoff", "verify"]]),
            "pre-push": Case(
                repo,
                [[".git/hooks/pre-push", "origin", "url"]],
                stdin=pushed,
            ),
            "log": Case(repo, [["git", "log", "-p", f"{root}..{tip}"]]),
            "scanner": Case(repo, [[*DETECT_SECRETS, "towncrier.toml"]]),
        }
        times = race(cases, 3)
        log, scanner = times["log"].ms, times["scanner"].ms
        for name in ("verify", "pre-push"):
            ms, megabytes = times[name]
            label = f"{name}, {count:,} commits and notes"
            met = ms <= 3 * (log + scanner) if count == 1_000 else None  # beyond that, the target is linear
            row(label, ms, log + scanner, ms / (log + scanner), megabytes, "3x", met)
        verified.append(times["verify"].ms)
    row("verify, 10,000 beside 1,000", verified[1], verified[0], verified[1] / verified[0])
