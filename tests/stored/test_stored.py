"""What an earlier release stored opens whole. `make` wrote each history, with that release installed."""

import subprocess
from pathlib import Path

import pytest

from support import Scratch

OPEN = [
    "Floats in cart.py failed, because 0.1 + 0.2 is not 0.3",
    "Round per line, because the invoice does",
    "Gift cards are half done",
    "Reopen the rounding if invoices change",
    "Plugins may be written in C#",
    "Use SQLite, because there is no server to run",
]
CLOSED = ["numpy<2", "C++ tax engine", "second currency"]


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.fi")), ids=lambda file: file.stem)
def stored(request, tmp_path):
    repo = Scratch.create(tmp_path / "repo")
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=repo.path, input=request.param.read_bytes(), check=True
    )
    repo.git("reset", "-q", "--hard")
    return repo


def open_items(repo):
    """All that the brief lists, apart from the newest handoff, which names the items that it closes."""
    brief = repo.json("resume", "--all")
    lists = [value for key, value in brief.items() if isinstance(value, list) and key != "latest"]
    return "\n".join(point["text"] for points in lists for point in points if "id" in point)


def test_handoffs_and_memory_read_as_they_did(stored):
    assert [step["text"] for step in stored.json("resume")["next_steps"]] == ["Expire old coupons"]
    listed = open_items(stored)
    assert [text for text in OPEN + CLOSED if text in listed] == OPEN
    summaries = [handoff["summary"] for handoff in stored.json("log")["handoffs"]]
    assert summaries == ["Coupons apply before tax", "The cart adds up its lines"]
    assert OPEN[0] in stored.handoff("why", "cart.py").stdout

    memory = stored.json("memory", "list")
    assert [(fact["id"], fact["tags"]) for fact in memory["facts"]] == [
        ("t3mvw5c", ["plugins"]),
        ("t8md9p3", []),
    ]
    assert "drops webhooks" in stored.handoff("memory", "show", "payments/sandbox").stdout
    assert "drops webhooks" in stored.handoff("search", "--mode", "keywords", "webhooks").stdout


def test_settings_and_trailers_still_decide(stored):
    assert stored.json("status")["allowance"] == 12
    assert "the login page is down" in stored.handoff("verify").text


def test_its_ids_still_close_and_forget(stored):
    stored.handoff("memory", "forget", "t3mvw5c")
    stored.handoff("memory", "add", "decision", OPEN[5])
    assert stored.read("MEMORY.md").count("Use SQLite") == 1
    stored.note("Prices are whole cents now", "--close", "q33zvgt")
    listed = open_items(stored)
    assert [text for text in OPEN + CLOSED if text in listed] == [*OPEN[1:4], OPEN[5]]
