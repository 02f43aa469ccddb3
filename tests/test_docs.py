"""The manual's commands and snippets work, and it keeps up with the product."""

import ast
import html
import re
import sys

import pytest
import yaml

from git_handoff.settings import Settings
from support import PROJECT, doc_block

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted(PROJECT.glob("docs/*.md"))]
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def page(name):
    return (PROJECT / name).read_text(encoding="utf-8")


@needs_sh
def test_the_readmes_first_steps(repo):
    said = repo.run("sh", "-ec", doc_block("README.md", "sh", "handoff init")).stdout
    assert "## Next\n- Add the CI job" in said
    assert ("Handoff", "Turned the handoff gate on") in repo.trailers()


@needs_sh
def test_the_walkthrough(repo):
    script = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", page("docs/walkthrough.md")))
    said = repo.run("sh", "-ec", script)
    assert "a note is due before you push" in said.stderr and "handoff: ok" in said.text
    brief = said.stdout.partition("## Where this stands")[2]
    assert "- cap the delay at one minute" in brief and "whole milliseconds" in brief
    assert brief.count("A fixed delay in reconnect.py failed") == 2  # the second is from `why`


@needs_sh
def test_the_demo_runs_and_the_picture_shows_its_output(repo):
    def timeless(text):
        return re.sub(r"notes/\S+|\d{4}-\d\d-\d\d \d\d:\d\d|as \w{7}|message-\w+", "", text)

    demo = repo.run(PROJECT / "scripts/demo").stdout
    pictured = [html.unescape(line) for line in re.findall(r">([^<\n]+)</text>", page("docs/refusal.svg"))]
    assert len(pictured) > 10 and "\n".join(map(timeless, pictured)) in re.sub("\n+", "\n", timeless(demo))
    assert "handoff: ok" in demo


@needs_sh
def test_the_readmes_ci_step(gated):
    step = yaml.safe_load(doc_block("README.md", "yaml", "steps:"))["steps"][-1]["run"]
    gated.run("sh", "-ec", step)
    gated.work()
    gated.commit_unchecked()
    assert "::error title=stale::" in gated.run("sh", "-ec", step, code=1).stdout


@needs_sh
def test_the_snippets_of_the_other_pages(gated):
    gated.write(".handoff.toml", doc_block("docs/settings.md", "toml", "allowance"))
    assert gated.json("status")["allowance"] == 25
    gated.handoff("wrap-up", "--yes", stdin=doc_block("docs/writing.md", "json", "learned"))
    assert "whole cents #billing" in gated.read("MEMORY.md")
    for name, words in (("writing", "handoff write"), ("memory", "memory add")):
        gated.run("sh", "-ec", doc_block(f"docs/{name}.md", "sh", words))
    assert doc_block("docs/formats.md", "markdown", "# Memory").split("\n")[-2] in gated.read("MEMORY.md")


def test_every_setting_is_documented():
    documented = re.findall(r"(?m)^\| `\[?([a-z_]+)\]?` \|", page("docs/settings.md"))
    assert documented == [name for name in Settings._fields if name != "source"]


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page(file)):
        headings = re.findall(r"(?m)^#+ (.*)", page(file.parent / path if path else file))
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_imports_run_the_way_that_the_architecture_page_says():
    rows = re.findall(r"(?m)^\| (`\w+/`[^|]*)\|", page("docs/architecture.md"))
    layer = {name: number for number, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    for file in PROJECT.glob("src/git_handoff/*/**/*.py"):
        own = file.relative_to(PROJECT).parts[2]
        for node in ast.walk(ast.parse(page(file))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("git_handoff."):
                other = node.module.split(".")[1]
                assert other == own or layer.get(other, -1) < layer[own], (file, other)
