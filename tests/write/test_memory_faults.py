"""Each command that writes, stopped or hindered at each step: every file is the old one or the new one."""

import json
import sys

import pytest

from support import FULL, KILLED

ANSWERS = {"summary": "The ledger balances nightly", "learned": ["Money is kept in cents"]}
COMMANDS = {
    "add": ("memory", "add", "convention", "Money is kept in cents"),
    "write": (
        "memory",
        "write",
        "tax",
        "Tax is rounded once for the whole invoice, and never for each of its lines.",
    ),
    "compact": ("memory", "compact", "--keep=1", "--yes"),
    "wrap-up": ("wrap-up", "--yes"),
    "init": ("init", "--ci", "gitlab", "--agents", "cursor"),
}


@pytest.fixture
def stocked(repo):
    for name in ("cart", "ledger", "search"):
        repo.stage(f".handoff/notes/{name}.md", f"## Deferred\n\n- Metrics for the {name}\n")
        repo.commit()
    repo.write(
        "MEMORY.md", "## Conventions\n\n* Written by hand, and long enough to pass the limit of a full disk\n"
    )
    repo.write(".handoff/memory/tax.md", "Tax is rounded for each line.\n")
    repo.write("AGENTS.md", "Run the tests.\n")
    return repo


def contents(repo):
    """New notes are left out, as their names are random."""
    files = (file for file in repo.path.rglob("*") if file.is_file() and ".git" not in file.parts)
    names = {file.relative_to(repo.path).as_posix(): file for file in files if not file.name.endswith("-tmp")}
    return {name: file.read_bytes() for name, file in names.items() if "notes/2" not in name}


def threads(repo):
    return {point["text"] for point in repo.json("resume")["threads"]}


@pytest.mark.parametrize("name", COMMANDS)
def test_killed_at_each_step(stocked, tmp_path, name):
    old, finished = contents(stocked), stocked.copy(tmp_path / "finished")
    finished.handoff(*COMMANDS[name], stdin=json.dumps(ANSWERS))
    new, still_open = contents(finished), threads(finished)
    for step in range(1, 60, 4 if name == "init" else 1):
        copy = stocked.copy(tmp_path / str(step))
        killed = copy.run(
            sys.executable, "-c", KILLED, step, *COMMANDS[name], stdin=json.dumps(ANSWERS), code=None
        )
        if killed.returncode == 0:
            break
        now = contents(copy)
        assert all(now.get(path) in (old.get(path), new.get(path)) for path in {*old, *now})
        assert threads(copy) == still_open
        copy.handoff(*COMMANDS[name], stdin=json.dumps(ANSWERS))
        assert contents(copy) == new
    assert 1 < step < 57 and new != old


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and limits")
@pytest.mark.parametrize("name", list(COMMANDS)[:-1])
def test_a_full_disk_or_a_read_only_file_changes_nothing(stocked, name):
    old = contents(stocked)
    full = stocked.run(sys.executable, "-B", "-c", FULL, *COMMANDS[name], stdin=json.dumps(ANSWERS), code=2)
    assert "File too large" in full.text and contents(stocked) == old
    for path in ("MEMORY.md", ".handoff/memory/tax.md"):
        (stocked.path / path).chmod(0o444)
    assert "read-only" in stocked.handoff(*COMMANDS[name], stdin=json.dumps(ANSWERS), code=2).text
    assert contents(stocked) == old


@pytest.mark.parametrize("name", COMMANDS)
def test_a_held_index_lock_is_named_and_loses_nothing(stocked, name):
    before = threads(stocked)
    stocked.write(".git/index.lock", "")
    assert "index.lock" in stocked.handoff(*COMMANDS[name], stdin=json.dumps(ANSWERS), code=2).text
    assert threads(stocked) == before and "Written by hand" in stocked.read("MEMORY.md")
