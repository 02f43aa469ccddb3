"""`why`, and the reminders that the commit hook prints."""

import pytest

from support import Scratch

DEAD_END = "Caching in src/net/client.py failed, because tokens expire"


def found(repo, path):
    result = repo.json("why", path)
    return [row["text"] for part in ("dead_ends", "decisions", "revisit") for row in result[part]]


@pytest.fixture
def recorded(gated):
    gated.work("src/net/client.py")
    gated.work("src/other/util.py")
    gated.commit_unchecked()
    gated.note("Reconnect now backs off", "--dead-end", DEAD_END, "--revisit", "If client.py grows, split it")
    gated.commit()
    return gated


def test_files_folders_and_short_names(recorded):
    both = [DEAD_END, "If client.py grows, split it"]
    for path in ("src/net/client.py", "./src/net/", "src", ".", str(recorded.path / "src/net")):
        assert sorted(found(recorded, path)) == both
    assert found(Scratch(recorded.path / "src"), "net/client.py") == both
    assert found(recorded, "src/other") == found(recorded, "src/ne") == found(recorded, "%") == []
    assert "outside the repository" in recorded.handoff("why", "../elsewhere", code=2).text


def test_renames_are_followed(recorded):
    recorded.git("mv", "src/net/client.py", "src/net/http.py")
    assert DEAD_END in found(recorded, "src/net/http.py")
    recorded.commit_unchecked()
    recorded.git("mv", "src/net", "transport")
    recorded.commit_unchecked()
    for path in ("transport/http.py", "transport", "src/net/client.py"):
        assert DEAD_END in found(recorded, path)


def test_an_item_that_names_no_file_belongs_to_its_handoffs_work(gated):
    gated.work("src/cart.py")
    gated.note("The cart keeps its items", "--decision", "Use a cookie, because guests have no account")
    [row] = gated.json("why", "src/cart.py")["decisions"]
    assert not row["names_it"] and not row["closed"]
    gated.commit()
    gated.note("Carts moved to the database", "--close", row["id"])
    assert "(closed) decision: Use a cookie" in gated.handoff("why", "src/cart.py").stdout


def test_every_item_that_names_a_file_is_shown_with_exact_names_first(repo):
    repo.work("game/player.gd")
    repo.commit()
    repo.note(
        "The player can jump now", "--decision", "Use fixed steps, because replays must match", "--commit"
    )
    gotchas = (
        "## Gotchas\n- player.gd rounds down\n- game/player.gd is loaded twice\n- other/player.gd is old\n"
    )
    repo.write(
        "HANDOFF.md", f"{gotchas}## Open threads\n- player.gd has no tests\n## Done\n- Split player.gd\n"
    )
    lines = repo.handoff("why", "game/player.gd").stdout.splitlines()
    assert [line.partition("] ")[2] for line in lines if line.startswith("- ")] == [
        "game/player.gd is loaded twice",
        "player.gd rounds down",
        "player.gd has no tests",
        "Split player.gd",
        "decision: Use fixed steps, because replays must match",
    ]


def test_in_a_file_edited_in_place_each_item_belongs_to_the_work_of_its_own_commit(repo):
    text = "## Decisions\n"
    for path, decision in (
        ("cart.py", "Keep cents, as floats drift"),
        ("mail.py", "Send at night, as it is cheap"),
    ):
        text += f"- {decision}\n"
        repo.work(path)
        repo.stage("HANDOFF.md", text)
        repo.commit()
    assert found(repo, "cart.py") == ["Keep cents, as floats drift"]


def test_reminders_agree_with_the_brief_on_what_is_open(recorded):
    """A clock that is behind must not reopen an item."""
    closing = f"Date: 2001-01-01\n\n## Closed Threads\n\n- {recorded.json('resume')['dead_ends'][0]['id']}\n"
    recorded.stage(".handoff/notes/2001-01/closing.md", closing)
    recorded.commit_unchecked()
    recorded.work("src/net/client.py", 1)
    said = recorded.commit().text
    assert not recorded.json("resume")["dead_ends"] and DEAD_END not in said and "If client.py grows" in said


def test_a_dead_end_reminds_from_the_commit_after_its_own(gated):
    for text, expected in (("", False), (f"## Dead Ends\n- {DEAD_END}\n", False), ("- Cron drifts\n", True)):
        gated.work("src/net/client.py", 1)
        if text:
            before = gated.read("HANDOFF.md") if expected else "The client reconnects by itself now\n"
            gated.stage("HANDOFF.md", before + text)
        assert (DEAD_END in gated.commit().text) == expected


def test_the_hook_reminds_without_blocking_until_the_item_is_closed(recorded):
    recorded.work("src/other/util.py", 1)
    assert recorded.commit().text == ""
    recorded.work("src/net/client.py", 1)
    said = recorded.commit().text
    assert DEAD_END in said and "If client.py grows" in said
    recorded.note(
        "Tokens now renew themselves", "--commit", "--close", recorded.json("resume")["dead_ends"][0]["id"]
    )
    recorded.work("src/net/client.py", 1)
    assert DEAD_END not in recorded.commit().text


@pytest.mark.parametrize("path", ["MEMORY.md", "HANDOVER.md", "docs/memory/agent-handoffs.md"])
def test_three_reminders_at_most_from_any_file(gated, path):
    items = "".join(f"- Attempt {number} in src/app.py timed out\n" for number in range(5))
    gated.stage(path, f"# Notes\n\n## 2027-01-02 - Handoff\n\n### Dead Ends\n\n{items}")
    gated.commit_unchecked()
    gated.work(lines=1)
    assert gated.commit().text.count("dead end [") == 3


def test_a_renewed_handoff_file_still_reminds(gated):
    gated.stage(".handoff.toml", 'layout = "file"\n')
    gated.note("Reconnect now backs off", "--dead-end", DEAD_END)
    gated.commit()
    gated.stage("handoff.md", "## Summary\n\nInvoices carry the tax number\n")
    gated.commit()
    gated.work("src/net/client.py", 1)
    assert DEAD_END not in gated.read("handoff.md") and DEAD_END in gated.commit().text


def test_a_script_without_an_extension_is_named_without_backticks(gated):
    gated.note(
        "Locking works again", "--commit", "--dead-end", "flock in bin/rehash failed: read/write races"
    )
    assert [row["names_it"] for row in gated.json("why", "bin/rehash")["dead_ends"]] == [True]
    assert [node["path"] for node in gated.json("graph")["nodes"] if "/write" in node["path"]] == []
