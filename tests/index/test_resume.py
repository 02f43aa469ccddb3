"""`resume` and `log`, and the cache behind them."""

import shutil

import pytest

LAYOUTS = ["notes", "file", "log"]


def save(repo, summary, *options):
    repo.handoff("write", "--commit", "--summary", summary, *options)


def texts(brief, key):
    return [point["text"] for point in brief[key]]


@pytest.fixture(params=LAYOUTS)
def laid_out(request, repo):
    repo.stage(".handoff.toml", f'layout = "{request.param}"\n')
    repo.commit()
    return repo


def test_the_brief_gives_the_newest_handoff_and_keeps_what_is_open(laid_out):
    repo = laid_out
    lasting = ("--in-progress", "Refunds stall at the signature check", "--deferred", "Metrics for retries")
    lasting += ("--dead-end", "Polling failed: 60 calls an hour", "--decision", "Use Postgres, as we run it")
    save(repo, "Reconnect now backs off", *lasting, "--revisit", "If load doubles, add a queue")
    save(repo, "Invoices carry the tax number", "--next", "Round the tax for each line")
    repo.handoff("memory", "add", "convention", "Money is kept in cents")
    repo.work(lines=25)
    repo.commit("Add the ledger")
    text = repo.handoff("resume").stdout
    order = [
        "## Where this stands",
        "Invoices carry",
        "Add the ledger",
        "Round the tax",
        "Money is",
        "On main",
    ]
    assert sorted(order, key=text.index) == order
    assert all(words in text for words in ("Refunds stall", "Metrics for", "Polling", "Postgres", "If load"))

    brief = repo.json("resume")
    save(
        repo,
        "Refunds pass the check",
        "--close",
        brief["threads"][0]["id"],
        "--close",
        brief["decisions"][0]["id"],
    )
    save(repo, "Tidied the settings page")
    brief = repo.json("resume")
    assert texts(brief, "threads") == ["Metrics for retries"] and not brief["decisions"]
    summaries = [logged["summary"].split()[0] for logged in repo.json("log")["handoffs"]]
    assert summaries == ["Tidied", "Refunds", "Invoices", "Reconnect"]


@pytest.mark.parametrize("word", ["ledger", "台帳" * 40, "x" * 300])
def test_the_brief_is_bounded_and_says_what_it_left_out(repo, word):
    for number in range(120):
        parts = ("Summary", "Done", "In Progress", "Dead Ends", "Decisions", "Revisit Triggers", "Next Steps")
        body = "".join(f"## {part}\n\n- {part} {number} of the {word}\n\n" for part in parts)
        repo.write(f".handoff/notes/2026-01/{number:03}.md", body)
    text, brief = repo.handoff("resume").stdout, repo.json("resume")
    assert text.count("\n") <= 80 and len(text) <= 8000
    assert "Next Steps 119" in text and "handoff resume --all" in text.split("\n")[-2]
    for key in ("threads", "dead_ends", "decisions", "revisit"):
        assert brief[key] and len(brief[key]) + brief["left_out"][key] == 120
    assert len(repo.json("resume", "--all")["threads"]) == 120


def test_this_branch_leads_and_merged_branches_follow(repo):
    save(repo, "Started the shop skeleton")
    repo.git("switch", "-qc", "topic")
    save(repo, "The cart keeps its items", "--next", "Expire old carts nightly")
    repo.git("switch", "-q", "main")
    later = {"GIT_AUTHOR_DATE": "2090-01-01T00:00:00Z"}
    repo.handoff("write", "--commit", "--summary", "Search ignores accents", "--deferred", "Typos", env=later)
    repo.git("switch", "-q", "topic")
    repo.git("merge", "main")
    brief = repo.json("resume")
    assert texts(brief, "next_steps") == ["Expire old carts nightly"] and texts(brief, "threads") == ["Typos"]
    assert "Search ignores accents" in texts(brief, "merged")[0]


def test_history_decides_what_is_newest_before_any_clock(repo):
    for name, date in (("z", "2031-01-01"), ("a", "2020-01-01")):
        repo.stage(f".handoff/notes/{name}.md", f"Date: {date}\n\n## Summary\n\nNote {name} was written\n")
        repo.commit(env={"GIT_AUTHOR_DATE": f"{date}T00:00:00Z"})
    assert texts(repo.json("resume"), "summary") == ["Note a was written"]


def test_files_that_are_gone_are_marked(repo):
    for path in ("src/a.py", "src/b.py", "src/kept.py"):
        repo.work(path)
    repo.commit()
    save(
        repo,
        "Split the parser up",
        "--decision",
        "src/a.py feeds b.py, src/kept.py and src/planned.py, for speed",
    )
    repo.git("rm", "-q", "src/a.py")
    repo.git("mv", "src/b.py", "src/c.py")
    repo.commit()
    assert repo.json("resume")["decisions"][0]["remarks"] == ["src/a.py is gone", "b.py is now src/c.py"]


def test_memory_ids_are_followed(repo):
    fact = repo.json("memory", "add", "convention", "Money is kept in cents")["id"]
    repo.handoff("memory", "write", "tax", "Tax is rounded for each line.")
    repo.handoff(
        "write", "--from", "-", stdin=f'{{"summary": "Added the ledger", "memory_ids": ["{fact}", "tax"]}}'
    )
    assert texts(repo.json("resume"), "memories") == [
        "Money is kept in cents",
        "tax: Tax is rounded for each line.",
    ]


def test_a_dead_end_that_recurs_is_counted(repo):
    wordings = [
        "Polling the API failed because of rate limits",
        "Tried polling the API again; hit the rate limit",
    ]
    for summary, dead_end in zip(
        ["Alpha", "Beta", "Gamma"], [*wordings, "A cron job drifted by hours"], strict=True
    ):
        save(repo, f"{summary} work is finished", "--dead-end", dead_end)
    assert [(point["text"], point["remarks"][1:]) for point in repo.json("resume")["dead_ends"][1:]] == [
        (wordings[1], ["2 times"]),
        (wordings[0], []),
    ]
    assert [(digest["text"], digest["count"]) for digest in repo.json("graph")["digests"]] == [
        (wordings[1], 2)
    ]


def test_a_file_written_by_hand_reads_the_same_however_it_was_saved(repo):
    text = "# Notes\n\n**Status:** The parser is built\n\n## 🚧 Open Items\n\n* Dates\n\n"
    text += "## Next Up\n\n1. Add tests\n"
    briefs = []
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("Open Items", "OPEN ITEMS")):
        repo.write("Handoff.md", saved)
        briefs.append(repo.handoff("resume").stdout.replace("OPEN ITEMS", "Open Items"))
    assert len(set(briefs)) == 1 and all(
        words in briefs[0] for words in ("1. Add tests", "] Dates", "parser is built")
    )


def test_a_damaged_note_is_named_and_control_characters_stay_text(repo):
    repo.write(".handoff/notes/bad.md", b"\xff\xfe")
    repo.write(
        ".handoff/notes/good.md",
        "## Summary\n\nThe \x1b[2Jscreen stays\n\n## Decisions\n\n- A \x07 in a.py\n",
    )
    for command in (["resume"], ["log"], ["why", "a.py"], ["search", "screen"], ["graph"]):
        said = repo.handoff(*command).text
        assert "bad.md: not UTF-8" in said and "\x1b" not in said and "\x07" not in said


def test_a_corrupt_or_deleted_cache_changes_nothing(gated):
    gated.note(
        "The cart keeps its items", "--dead-end", "Cookies in src/app.py failed: too small", "--commit"
    )
    gated.work(lines=2)
    commands = (["resume"], ["log"], ["search", "--mode=keywords", "cart"], ["hook", "pre-commit"], ["check"])
    expected = [gated.handoff(*command).text for command in commands]
    state = gated.path / ".git/handoff"
    for damage in (lambda data: b"nonsense" * 99, lambda data: data[: len(data) // 2], None):
        for file in [file for file in state.rglob("*") if file.is_file()] if damage else ():
            file.write_bytes(damage(file.read_bytes()))
        if not damage:
            shutil.rmtree(state)
        assert [gated.handoff(*command).text for command in commands] == expected
    gated.note("Writing still works too")


def test_an_empty_repository_says_how_to_start(repo):
    for command in ("resume", "log", "graph"):
        assert "handoff write" in repo.handoff(command).stdout


def test_waived_work_still_came_after_the_last_handoff(gated):
    gated.work(lines=200)
    gated.commit(env={"HANDOFF_SKIP": "urgent fix"})
    brief = gated.json("resume")
    assert brief["since_handoff"] == {"commits": 1, "lines": 200} and not brief["needs_handoff"]


def test_a_fact_keeps_its_last_word(repo):
    repo.handoff("memory", "add", "convention", "Announce releases in #releases")
    assert "Announce releases in #releases" in repo.handoff("resume").stdout


def test_in_a_merge_the_other_sides_note_is_not_ours(gated):
    for branch, summary in (("theirs", "Invoices carry the tax number"), ("ours", "Reconnect now backs off")):
        gated.git("switch", "-qc", branch, "main")
        gated.work(f"{branch}.py")
        gated.work(f"{branch}-tests.py", stage=False)
        gated.note(summary)
        gated.git("add", "-A")
        gated.commit()
    gated.git("merge", "--no-commit", "theirs")
    status, brief = gated.json("status"), gated.json("resume")
    assert (status["operation"], status["needs_handoff"], status["pending_handoff"]) == ("merge", False, None)
    assert brief["latest"]["summary"] == "Reconnect now backs off"
    assert "in the middle of a merge" in brief["git"][0]["text"]


def test_a_draft_with_a_mistyped_id_is_refused_again(gated):
    draft = gated.note("Refunds work again", "--close", "zzzzzzz", code=2).text.split()[-1]
    assert "no open item has that id" in gated.handoff("write", "--from", draft, code=2).text


def test_the_log_tells_versions_of_a_hand_kept_file_apart_by_what_each_added(repo):
    news = ["The cart keeps its items", "Coupons apply at checkout", "Refunds reach the ledger"]
    for count in range(1, 4):
        bullets = "".join(f"- {line}\n" for line in news[:count])
        repo.stage("HANDOFF.md", f"# Handoff\n\nLast updated: 2027-01-0{count}\n\n## Done\n\n{bullets}")
        repo.commit()
    for _ in ("cold", "warm"):
        logged = repo.json("log")["handoffs"]
        assert [entry["summary"] for entry in logged] == news[::-1]
        assert [entry["removed"] for entry in logged] == [False, True, True]
