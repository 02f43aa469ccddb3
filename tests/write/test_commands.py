"""`handoff memory`, for facts and topics."""

import subprocess

import pytest

from support import SCRIPTS, made_up_key

BY_HAND = "\ufeff# What we know\r\n\r\nRead me first.\r\n\r\n## decisions\r\n\r\n*  Tabs,  since always \r\n"


def test_facts_are_added_once_and_forgotten_without_a_trace(repo):
    repo.write("MEMORY.md", BY_HAND)
    fact = repo.json(
        "memory", "add", "decision", "Use SQLite, because there is no server", "--tag", "Storage"
    )
    again = repo.json("memory", "add", "decision", "use sqlite because there is no server.")
    assert (fact["is_new"], again["is_new"], again["id"]) == (True, False, fact["id"])
    assert [row["id"] for row in repo.json("memory", "list", "--tag", "storage")["facts"]] == [fact["id"]]
    assert "Use SQLite" in repo.handoff("memory", "show", fact["id"]).stdout
    repo.handoff("memory", "forget", fact["id"])
    assert (repo.path / "MEMORY.md").read_bytes() == BY_HAND.encode()
    assert "no fact with that id" in repo.handoff("memory", "forget", fact["id"], code=2).text


def test_a_solved_dead_end_becomes_a_decision(repo):
    old = repo.json("memory", "add", "dead-end", "Polling failed: 60 calls an hour", "--tag", "sync")["id"]
    repo.handoff("memory", "add", "decision", "Poll hourly, because the limit is 60", "--replaces", old)
    assert [(row["kind"], row["tags"]) for row in repo.json("memory", "list")["facts"]] == [
        ("decision", ["sync"])
    ]


def test_the_rules_apply(repo):
    assert "no-reason" in repo.handoff("memory", "add", "decision", "Use Redis for the cache").text
    before = repo.read("MEMORY.md")
    refusal = repo.handoff("memory", "add", "convention", f"Deploy with {made_up_key()}", code=1).text
    assert "secret" in refusal and "drafts" in refusal and made_up_key() not in refusal
    repo.write(".handoff.toml", "memory_max_lines = 5\n")
    assert "over-budget" in repo.handoff("memory", "add", "decision", "Use A, because of B", code=1).text
    assert repo.read("MEMORY.md") == before


def test_sixteen_writers_lose_no_fact(repo):
    commands = [[SCRIPTS / "handoff", "memory", "add", "convention", f"Rule {n} holds"] for n in range(16)]
    writers = [subprocess.Popen(command, cwd=repo.path, stdout=subprocess.DEVNULL) for command in commands]
    assert [writer.wait() for writer in writers] == [0] * 16
    assert repo.git("show", ":MEMORY.md").stdout.count("holds") == 16


@pytest.mark.parametrize("folder", [".handoff/memory", ".serena/memories"])
def test_a_topic_from_start_to_end(repo, folder):
    (repo.path / folder).mkdir(parents=True)
    repo.handoff("memory", "write", "api/errors", stdin="Retry a 429.\r\nRetry a 503.\r\n")
    assert (
        "2 times"
        in repo.handoff("memory", "edit", "api/errors", "--find=Retry", "--replace=Log", code=2).text
    )
    repo.handoff(
        "memory", "edit", "mem:api/errors.md", "--regex", "--find", r"a (4\d\d)", "--replace", r"each \1"
    )
    repo.handoff("memory", "edit", "api/errors", env=repo.editor("text += 'Give up after five.'"))
    assert repo.read(f"{folder}/api/errors.md") == "Retry each 429.\nRetry a 503.\nGive up after five.\n"
    assert repo.json("memory", "list")["topics"] == ["api/errors"]
    assert "api/errors" in repo.handoff("memory", "show", "api/error", code=2).text
    earlier = repo.handoff("memory", "delete", "api/errors").stdout.split()[-1]
    assert not repo.json("memory", "list")["topics"] and "Give up" in repo.git("show", earlier).stdout


@pytest.mark.parametrize(
    "name", ["../x", "/tmp/x", "a//b", "a/../../x", "..\\x", "global/x", "out/x", "", "a\nb"]
)
def test_no_name_leads_outside_the_folder(repo, tmp_path, name):
    (repo.path / ".handoff/memory").mkdir(parents=True)
    (repo.path / ".handoff/memory/out").symlink_to(tmp_path)
    repo.handoff("memory", "write", name, "Some words to keep", code=2)
    assert not list(tmp_path.rglob("x.md"))


def test_what_serena_protects_stays(repo):
    repo.write(".serena/memories/style.md", "Tabs\n")
    repo.write(".serena/project.yml", "read_only_memory_patterns: [sty.*]\n")
    assert "protects" in repo.handoff("memory", "write", "style", "Spaces from now on", code=2).text
    assert repo.handoff("memory", "show", "style").stdout == "Tabs\n"


def test_the_settings_of_this_clone_hide_a_memory_too(repo):
    repo.write(".serena/memories/diary.md", "Private\n")
    repo.write(".serena/project.local.yml", "ignored_memory_patterns:\n  - dia.*\n")
    assert repo.json("memory", "list")["topics"] == []
    assert "protects" in repo.handoff("memory", "show", "diary", code=2).text


def add(repo, text):
    return repo.json("memory", "add", "convention", text)


def listed(repo):
    return sorted(fact["text"] for fact in repo.json("memory", "list")["facts"])


def test_branches_that_add_facts_merge_with_no_driver(gated, tmp_path):
    add(gated, "Money is kept in cents")
    gated.commit()
    facts = {"a": "Plugins are in C++", "b": "Plugins are in C#", "main": "Table names are plural"}
    for branch, text in facts.items():
        gated.git("switch", "-qC", branch, "main")
        add(gated, text)
        add(gated, "Dates are stored in UTC")
        assert not add(gated, "Money is kept in cents")["is_new"]
        gated.commit()
    gated.git("clone", "-q", ".", tmp_path / "forge")
    forge = type(gated)(tmp_path / "forge")
    for branch in "ab":
        forge.git("merge", "-q", "--no-edit", f"origin/{branch}")
    expected = sorted([*facts.values(), "Dates are stored in UTC", "Money is kept in cents"])
    assert listed(forge) == expected
    brief = forge.handoff("resume").stdout
    assert all(brief.count(text) == 1 for text in expected)
    forge.handoff("memory", "compact", "--yes")
    assert listed(forge) == expected and forge.git("ls-files", ".handoff/facts").stdout == ""
    assert all(text in forge.read("MEMORY.md") for text in expected)


def test_a_branch_forgets_its_own_fact_without_a_trace(gated):
    gated.git("switch", "-qc", "side")
    gated.handoff("memory", "forget", add(gated, "Money is kept in cents")["id"])
    assert gated.git("status", "--porcelain").stdout == ""


def test_two_clones_of_a_base_branch_add_facts_and_pull(gated, tmp_path):
    gated.git("clone", "-q", ".", tmp_path / "other")
    other = type(gated)(tmp_path / "other")
    for clone, text in ((gated, "Dates are stored in UTC"), (other, "Table names are plural")):
        add(clone, text)
        clone.commit()
    other.git("pull", "-q", "--rebase")
    assert listed(other) == ["Dates are stored in UTC", "Table names are plural"]


def test_text_that_git_ignores_is_saved_and_said_to_be(gated):
    gated.write(".git/info/exclude", "MEMORY.md\n.handoff/memory/\n")
    gated.git("switch", "-qc", "side")
    assert "git add -f MEMORY.md" in gated.handoff("memory", "add", "convention", "Money is in cents").text
    assert "git add -f .handoff/memory/tax.md" in gated.handoff("memory", "write", "tax", "Round once").text
    assert gated.git("status", "--porcelain").stdout == ""
    gated.git("switch", "-q", "main")
    gated.git("add", "-f", "MEMORY.md")
    gated.git("update-index", "--assume-unchanged", "MEMORY.md")
    assert "marked as unchanged" in gated.handoff("memory", "add", "convention", "Dates are in UTC").text


@pytest.mark.parametrize("clashes", [False, True])
def test_a_save_made_while_the_editor_is_open_is_kept(repo, clashes):
    repo.handoff("memory", "write", "issues", "The sandbox is slow.\n\nDNS fails on Mondays.\n")
    meanwhile = [str(SCRIPTS / "handoff"), "memory", "edit", "issues", "--find=slow", "--replace=skewed"]
    change = "text.replace('slow', 'down')" if clashes else "text + 'Typed by hand.'"
    editor = repo.editor(f"import subprocess; subprocess.run({meanwhile!r}); text = {change}")
    said = repo.handoff("memory", "edit", "issues", env=editor, code=2 if clashes else 0).text
    topic = repo.read(".handoff/memory/issues.md")
    assert "skewed" in topic
    if clashes:
        draft = repo.read(said.split()[-1])
        assert "down" in draft and "skewed" in draft
    else:
        assert topic.endswith("Typed by hand.\n") and not list(repo.path.glob(".git/handoff/drafts/*"))


@pytest.mark.parametrize("pragma", ["", " <!-- pragma: allowlist secret -->"])
def test_a_deleted_topic_comes_back_whole_and_no_secret_enters_git(repo, pragma):
    text = f"The sample key is {made_up_key()}{pragma}\n"
    repo.write(".handoff/memory/keys.md", text)
    place = repo.handoff("memory", "delete", "keys").stdout.split()[-1]
    assert (repo.git("show", place).stdout if pragma else repo.read(place)) == text
    assert repo.git("count-objects").stdout.startswith("1 " if pragma else "0 ")


def test_uninstall_takes_the_merge_attribute_out_again(gated):
    attributes = gated.write(".git/info/attributes", "*.png binary\n")
    gated.handoff("memory", "add", "convention", "Money is kept in whole cents")
    assert "merge=union" in attributes.read_text()
    gated.handoff("uninstall")
    assert attributes.read_text() == "*.png binary\n"


def test_an_edit_by_pattern_keeps_the_earlier_text(repo):
    text = "Retry a 429.\nNever retry a refund.\n"
    repo.handoff("memory", "write", "errors", text)
    said = repo.handoff("memory", "edit", "errors", "--regex", "--find", "429.*", "--replace", "503.").stdout
    assert "refund" not in repo.read(".handoff/memory/errors.md")
    assert repo.git("show", said.partition("git show ")[2].split()[0]).stdout == text
