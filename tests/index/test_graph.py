"""`graph`, in each format."""

import json
import os
import re
import shutil

import pytest

HOSTILE = '</script><img src=x onerror="document.title=`broken`"> "] --> %%{init}%%'


@pytest.fixture
def linked(repo):
    fact = repo.json("memory", "add", "convention", "Money in src/ledger.py is kept in cents")["id"]
    repo.handoff("memory", "write", "tax", "Tax is rounded for each line.")
    parts = {"summary": f"Added the ledger {HOSTILE}", "decisions": ["Keep src/ledger.py pure, for testing"]}
    repo.handoff("write", "--from", "-", stdin=json.dumps(parts | {"memory_ids": [fact, "tax"]}))
    return repo


def test_the_links(linked):
    graph = linked.json("graph")
    types = {node["id"]: node["type"] for node in graph["nodes"]}
    assert {(types[edge["source"]], edge["relation"], types[edge["target"]]) for edge in graph["edges"]} == {
        ("decision", "recorded_in", "handoff"),
        ("decision", "mentions", "file"),
        ("fact", "mentions", "file"),
        ("handoff", "references", "fact"),
        ("handoff", "references", "topic"),
    }


def test_text_stays_text_in_mermaid(linked):
    chart = linked.handoff("graph", "--format", "mermaid").stdout
    labels = re.findall(r'"([^"\n]*)"', chart)
    assert len(labels) == 5 and not set("".join(labels)) & set("<>`]%{")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_text_stays_text_in_a_browser(linked, tmp_path):
    page = tmp_path / "graph.html"
    page.write_text(linked.handoff("graph", "--format", "html").stdout)
    options = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    options += " --disable-component-update --disable-sync --dump-dom"
    options += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    shown = linked.run(
        "chromium", *options.split(), f"--user-data-dir={tmp_path / 'browser'}", page.as_uri()
    ).stdout
    assert '<span class="">Added the ledger &lt;/script&gt;&lt;img' in shown
    assert "<img" not in shown and "<title>broken" not in shown


@pytest.mark.skipif(not shutil.which("prettier"), reason="needs prettier")
def test_the_saved_graph_passes_prettier(repo):
    repo.stage(".handoff.toml", 'layout = "log"\n')
    repo.note("Added the ledger", "--decision", "Keep src/ledger.py pure, for testing", "--commit")
    repo.note("Added the tax table")
    repo.run("prettier", "--check", "docs/knowledge-graph")


def test_git_takes_no_new_graph_file_for_a_rename_of_a_compacted_one(repo):
    entry = "## 2020-01-02 10:00 - Handoff\n\n**Branch:** main\n\n### Summary\n\nAdded the ledger\n\n"
    repo.stage("docs/memory/agent-handoffs.md", f"{entry}### Next Steps\n\n- Review the remaining callers\n")
    repo.handoff("graph", "--update")
    repo.commit()
    repo.write("docs/memory/agent-handoffs.md", "# Agent Handoffs\n")
    repo.note("Fixed the mailer")
    changed = repo.git("diff", "--cached", "--find-renames", "--name-status", "docs/knowledge-graph").stdout
    assert sorted(line[0] for line in changed.splitlines()) == ["A", "D"]


def test_the_page_needs_no_other_file(linked):
    page = linked.handoff("graph", "--format", "html").stdout
    assert "<img" not in page and not re.search(r"<(?:script|link)[^>]*(?:src|href)=", page)
