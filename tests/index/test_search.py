"""`search`, by keywords and with the real sentence model."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from git_handoff.index.search import search
from git_handoff.project import open_project
from support import Scratch

# Read before the tests seal the home, so that the model is downloaded only once.
MODELS = {"HF_HOME": os.environ.get("HF_HOME") or str(Path.home() / ".cache/huggingface")}
NOTE = """\
## Decisions

- Every charge carries an idempotency key, so a repeated request cannot bill twice
- 請求書は毎晩まとめて送信する

## Dead Ends

- Polling in payments/webhook.py hit the RateLimitError
"""


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    repo = Scratch.create(tmp_path_factory.mktemp("search") / "repo")
    repo.write("HANDOFF.md", NOTE)
    repo.write("MEMORY.md", "## Conventions\n\n- A charge is kept in cents #billing\n")
    repo.write(".handoff/memory/testing.md", "The sandbox declines every charge above 500.\n")
    return repo


def places(repo, *arguments, **options):
    return [
        f"{hit['path']}:{hit['line']}" for hit in repo.json("search", *arguments, code=0, **options)["hits"]
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["charges"], [".handoff/memory/testing.md:1", "HANDOFF.md:3", "MEMORY.md:3"]),
        (["charge", "--kind", "decision"], ["HANDOFF.md:3"]),
        (["charge", "--kind", "topic"], [".handoff/memory/testing.md:1"]),
        (["--tag", "Billing"], ["MEMORY.md:3"]),
        (["payments/webhook.py"], ["HANDOFF.md:8"]),
        (["rate limit"], ["HANDOFF.md:8"]),
        (["請求書"], ["HANDOFF.md:4"]),
        (['"bill twice" AND (NEAR'], ["HANDOFF.md:3"]),
        (["kafka"], []),
    ],
)
def test_keywords(stocked, arguments, expected):
    assert sorted(places(stocked, "--mode", "keywords", *arguments)) == expected


@settings(max_examples=60)
@given(st.text(st.one_of(st.sampled_from("\"'*^:-+()\0%\\ "), st.characters()), max_size=12))
def test_any_text_is_a_query(stocked, noise):
    with open_project(str(stocked.path)) as project:
        hits = search(project, f"idempotency \t {noise}", mode="keywords").hits
    assert any("idempotency" in hit["text"] for hit in hits)


def test_the_index_follows_the_files(repo):
    for word in ("alpha", "omega"):
        repo.write("HANDOFF.md", f"The {word} release is out\n")
        assert [len(places(repo, other)) for other in ("alpha", "omega")] == [
            word == "alpha",
            word == "omega",
        ]
    (repo.path / "HANDOFF.md").unlink()
    assert places(repo, "release") == []


def test_without_the_model_or_the_extra_it_falls_back_and_says_so(stocked, tmp_path):
    said = stocked.handoff("search", "idempotency", env={"HF_HOME": str(tmp_path)})
    assert "HANDOFF.md:3" in said.stdout and "--download-model" in said.stderr
    without = "import sys; sys.modules['fastembed'] = None; from git_handoff.__main__ import main; main()"
    said = stocked.run(sys.executable, "-c", without, "search", "idempotency")
    assert "HANDOFF.md:3" in said.stdout and "semantic extra is not installed" in said.stderr


def test_the_real_model_finds_a_paraphrase(stocked):
    stocked.handoff("search", "--download-model", env=MODELS)
    assert (
        places(stocked, "--mode", "keywords", "avoid duplicate payment when retrying", "--kind=decision")
        == []
    )
    result = stocked.json("search", "avoid duplicate payment when retrying", "--kind", "decision", env=MODELS)
    assert result["mode"] == "both" and result["hits"][0]["line"] == 3
