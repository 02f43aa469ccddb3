"""Every other command and each MCP tool, with ten notes and with 5,000; and the brief's first run."""

import itertools
import json
import shutil
import statistics
import subprocess
import time

from hook_cases import WORK, chance, gated, stage, write_command
from repos import git, phrase
from timing import Case, heading, race, row

AT_MOST_TWICE = ("resume", "why FILE", "search")
RESUME = ["handoff", "resume"]


def commands(scratch, options):
    repos = {"small": gated(scratch / "few"), "large": gated(scratch / "many", commits=5_000, notes=5_000)}
    cases = {(name, size): case for size, repo in repos.items() for name, case in command_cases(repo).items()}
    heading("commands, 5,000 notes beside ten", "large", "small", "as long", "memory")
    first = {size: without_cache(cases["search", size]) for size in repos}
    small, big = (race({size: case}, 1)[size] for size, case in first.items())
    row("search, with no cache", big.ms, small.ms, big.ms / small.ms, big.megabytes)
    for name in command_cases(scratch):
        times = race({size: cases[name, size] for size in repos}, max(options.rounds // 3, 3))
        big, ratio = times["large"], times["large"].ms / times["small"].ms
        row(
            name,
            big.ms,
            times["small"].ms,
            ratio,
            big.megabytes,
            "2x",
            ratio <= 2 if name in AT_MOST_TWICE else None,
        )
    heading("MCP tools, 5,000 notes beside ten", "large", "small", "as long")
    small, big = (tool_times(repo) for repo in repos.values())
    for name in small:
        row(name, big[name], small[name], big[name] / small[name])


def briefs(scratch, options):
    """The first brief in a fresh clone beside a later one, and that beside a small repository's."""
    repos = {"5,000 notes": gated(scratch / "noted", commits=5_000, notes=5_000)}
    for source in sorted(options.clones.iterdir()) if options.clones else ():
        repos[source.name] = cloned(source, scratch / source.name)
    cases = {("ten notes", "warm"): Case(gated(scratch / "barely-noted"), [RESUME])}
    for name, repo in repos.items():
        cases[name, "cold"] = without_cache(Case(repo, [RESUME]))
        cases[name, "warm"] = Case(repo, [RESUME])
        require_same_text(name, cases[name, "cold"])
    times = race(cases, max(options.rounds // 4, 3))
    heading("resume, first in a fresh clone beside warm", "first", "warm", "as long", "memory")
    for name in repos:
        at_most(name, times[name, "cold"], times[name, "warm"], 5)
    heading("resume, warm, beside ten notes", "this", "ten notes", "as long", "memory")
    for name in repos:
        at_most(name, times[name, "warm"], times["ten notes", "warm"], 2)


def at_most(name, ours, other, times):
    ratio = ours.ms / other.ms
    row(name, ours.ms, other.ms, ratio, ours.megabytes, f"{times}x", ratio <= times)


def cloned(source, folder):
    """A checkout with the settings that `init` finds. A mirror may lack its largest files."""
    source = source / "repo" if (source / "repo").is_dir() else source
    git(folder.parent, "clone", "-q", "--shared", "--no-checkout", source.resolve(), folder)
    git(folder, "read-tree", "HEAD")
    subprocess.run(["git", "checkout-index", "-a", "-u"], cwd=folder, capture_output=True)
    git(folder, "update-index", "-z", "--skip-worktree", "--stdin", input=git(folder, "ls-files", "-dz"))
    subprocess.run(["handoff", "init", "--no-hooks"], cwd=folder, check=True, capture_output=True)
    time.sleep(1)  # git compares whole files while they are as new as its index
    git(folder, "status")
    return folder


def without_cache(case):
    return case._replace(
        prepare=lambda: shutil.rmtree(case.folder / ".git/handoff/cache", ignore_errors=True)
    )


def require_same_text(name, cold):
    """With no cache, with the brief's own, and with one that has read everything."""
    cold.prepare()
    commands = (RESUME, RESUME, ["handoff", "log"], RESUME)
    first, warm, _, after_all = (subprocess.check_output(command, cwd=cold.folder) for command in commands)
    if not first == warm == after_all:
        raise SystemExit(f"the brief of {name} depends on its cache")


def command_cases(repo):
    def reading(*arguments, stdin=b""):
        return Case(repo, [["handoff", *arguments]], stdin=stdin)

    def writing(*arguments, stdin=b""):
        return reading(*arguments, stdin=stdin)._replace(prepare=lambda: stage(repo))

    answers = json.dumps({"summary": "The ledger is rebuilt", "learned": ["Money is kept in cents"]}).encode()
    return {
        "--help": reading("--help"),
        "status": reading("status"),
        "check": reading("check"),
        "resume": reading("resume"),
        "why FILE": reading("why", WORK),
        "why FOLDER": reading("why", "src"),
        "search": reading("search", "--mode", "keywords", "refund timed out"),
        "log": reading("log"),
        "graph --format html": reading("graph", "--format", "html"),
        "memory list": reading("memory", "list"),
        "memory compact (plan)": reading("memory", "compact"),
        "agent-hook session-start": reading("agent-hook", "claude", "session-start", stdin=b"{}"),
        "agent-hook stop": reading("agent-hook", "claude", "stop", stdin=b"{}"),
        "init": reading("init"),
        "write": writing(*write_command()[1:]),
        "resume, after a write": reading("resume")._replace(prepare=lambda: stage(repo, handoff=True)),
        "memory add": writing("memory", "add", "convention", "Money is kept in cents"),
        "memory write": writing("memory", "write", "known-issues", "The sandbox drops webhooks"),
        "wrap-up --yes": writing("wrap-up", "--yes", stdin=answers),
    }


def tool_times(repo):
    """Medians over one connection, in plain JSON-RPC so that no client library is timed."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    numbers, times = itertools.count(), {}
    with subprocess.Popen(["handoff", "mcp"], cwd=repo, **pipes) as server:

        def ask(name, method, params):
            start = time.perf_counter()
            request = {"jsonrpc": "2.0", "id": next(numbers), "method": method, "params": params}
            print(json.dumps(request), file=server.stdin)
            result = json.loads(server.stdout.readline())["result"]
            times.setdefault(name, []).append((time.perf_counter() - start) * 1000)
            if result.get("isError"):
                raise SystemExit(f"{name} failed: {result}")
            return result

        client = {"name": "bench", "version": "1"}
        ask(
            "start", "initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        )
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin)
        for _ in range(5):
            stage(repo)
            for name, arguments in tool_calls():
                text = ask(name, "tools/call", {"name": name, "arguments": arguments})["content"][0]["text"]
                if code := text.partition('confirmation="')[2][:8]:
                    ask(name, "tools/call", {"name": name, "arguments": arguments | {"confirmation": code}})
                    times[name][-2:] = [sum(times[name][-2:])]
    return {name: statistics.median(own) for name, own in times.items()}


def tool_calls():
    topic = {"memory_name": "known-issues"}
    return [
        ("prepare_for_new_conversation", {}),
        ("store_memories", {"memories": [{"content": f"The {phrase(chance)} needs a lock"}]}),
        (
            "store_handoff",
            {"summary": f"The {phrase(chance)} is rebuilt", "next_steps": ["Connect the ledger"]},
        ),
        ("get_handoff", {}),
        ("search_memories", {"query": "refund timed out"}),
        ("write_memory", topic | {"content": "The sandbox drops webhooks"}),
        ("list_memories", {}),
        ("read_memory", topic),
        ("edit_memory", topic | {"needle": "drops", "repl": "delays"}),
        ("delete_memory", topic),
    ]
