"""`memory compact` loses nothing that is open, and changes no verdict."""

import sys

import pytest

from support import SCRIPTS, made_up_key

KEYS = ("threads", "dead_ends", "decisions", "revisit")
NAMES = ("cart", "ledger", "search", "mailer", "export")
TERMINAL = "import pty, sys; pty.spawn(sys.argv[1:])"


def open_items(repo):
    brief = repo.json("resume", "--all")
    return {(key, point["id"], point["text"]) for key in KEYS for point in brief[key]}


def five_handoffs(repo):
    for name in NAMES:
        items = (
            "--deferred",
            f"Metrics for the {name}",
            "--dead-end",
            f"A {name} cache grew stale in minutes",
        )
        items += (
            "--decision",
            f"Keep the {name} pure, for testing",
            "--revisit",
            f"If the {name} is slow, batch",
        )
        repo.handoff("write", "--commit", "--summary", f"The {name} is rebuilt", *items)


def compact(repo):
    return repo.handoff("memory", "compact", "--keep", "1", "--yes").stdout


@pytest.mark.parametrize("layout", ["notes", "file", "log"])
def test_open_items_survive_under_their_ids_and_closed_ones_go(repo, layout):
    repo.stage(".handoff.toml", f'layout = "{layout}"\n')
    repo.commit()
    five_handoffs(repo)
    fact = repo.json("memory", "add", "thread", "Who owns the domain")["id"]
    thread = next(identifier for _, identifier, text in open_items(repo) if text == "Metrics for the cart")
    repo.handoff("write", "--summary", "Closed two old threads", "--close", thread, "--close", fact)
    repo.commit()
    repo.handoff("write", "--commit", "--summary", "The very last handoff")
    before, log = open_items(repo), repo.json("log")["handoffs"]
    assert "Nothing was changed" in repo.handoff("memory", "compact").stdout
    assert repo.git("status", "--porcelain").stdout == ""

    compact(repo)
    assert repo.rules("check") == [] and repo.git("diff", "--name-only").stdout == ""
    repo.commit()
    assert open_items(repo) == before and len(before) == 19
    assert "the domain" not in repo.read("MEMORY.md") and "Metrics for the cart" not in repo.read("MEMORY.md")
    assert repo.git("grep", "-l", "is rebuilt", "--", ".handoff", "*handoff*.md", code=1).stdout == ""
    after = repo.json("log")["handoffs"]
    assert [row | {"removed": 0} for row in after] == [row | {"removed": 0} for row in log]
    assert [row["removed"] for row in after] == [False] + [True] * 6
    assert "Nothing to compact" in compact(repo)


def test_what_does_not_fit_keeps_its_handoff(repo):
    repo.write(".handoff.toml", "memory_max_lines = 14\n")
    five_handoffs(repo)
    before = open_items(repo)
    assert "Staying: 2 old handoffs" in compact(repo)
    archived = {item for item in before if item[2] in repo.read(".handoff/memory/earlier-decisions.md")}
    assert {key for key, _, _ in archived} == {"decisions"} and open_items(repo) == before - archived
    assert len(repo.notes()) == 3 and repo.rules("check", "MEMORY.md") == []


def test_lines_by_hand_survive_and_what_closed_them_stays_too(repo):
    text = "## Open Threads\r\n* Who owns the domain\r\n* Renew the lease\r\n* renew the lease\r\n"
    repo.write("MEMORY.md", text + "- Renew the lease. <!-- id: g2bbbbb -->\r\n")
    repo.handoff("write", "--commit", "--close", repo.json("memory", "list")["facts"][0]["id"])
    repo.handoff("write", "--commit", "--summary", "The very last handoff")
    assert "Merge as duplicates (1)" in compact(repo)
    assert (repo.path / "MEMORY.md").read_bytes() == text.encode()
    assert [text for _, _, text in open_items(repo)] == ["Renew the lease"]


def test_edited_notes_and_refused_text_stay_where_they_are(repo):
    address = "@".join(["k.x", "mailbox.org"])
    for name, item in (
        ("a", f"Ask {address}"),
        ("b", "Edited later"),
        ("c", f"Rotate {made_up_key()}"),
        ("d", "Last"),
    ):
        repo.stage(f".handoff/notes/{name}.md", f"## Deferred\n\n- {item}\n")
        repo.commit()
    repo.write(".handoff/notes/b.md", "## Deferred\n\n- Words that no commit has\n")
    compact(repo)
    assert [note[-4] for note in repo.notes()] == ["a", "b", "c", "d"]
    assert not (repo.path / "MEMORY.md").exists()


def test_a_recurring_dead_end_keeps_its_count(repo):
    for name in NAMES[:3]:
        repo.handoff(
            "write", "--commit", "--summary", f"The {name} is rebuilt", "--dead-end", "Polling hit the limit"
        )
    repo.handoff("write", "--commit", "--summary", "The very last handoff")
    compact(repo)
    assert "Polling hit the limit (3 times)" in repo.handoff("resume").stdout


def test_a_stale_branch_stays_stale_and_a_pending_handoff_still_counts(gated):
    five_handoffs(gated)
    gated.work()
    compact(gated)
    assert gated.rules("check") == ["stale"]
    gated.git("reset", "-q", "--hard")
    gated.work()
    gated.handoff("write", "--summary", "The cart is rebuilt")
    assert "commit it" in gated.handoff("memory", "compact", "--keep=1", "--yes", code=2).text
    gated.commit()


def test_a_branch_with_a_note_in_an_emptied_month_still_merges(repo):
    """Git takes a removed note and a like one for a rename, and a folder that is gone for a renamed one."""

    def commit_note(name, summary):
        shared = "## Next Steps\n\n- Connect the ledger to the nightly export, then to the reports\n"
        repo.stage(f".handoff/notes/{name}.md", f"## Summary\n\n{summary}\n\n{shared}")
        repo.commit()

    commit_note("2026-12/old", "Built the cart")
    repo.git("switch", "-qc", "topic")
    commit_note("2026-12/topic", "Built the search")
    repo.git("switch", "-q", "main")
    commit_note("2027-01/new", "Built the mailer")
    repo.handoff("memory", "compact", "--keep=1", "--yes")
    assert repo.json("status")["uncovered"] == {}
    repo.commit()
    repo.git("merge", "-q", "--no-edit", "topic")
    assert repo.notes() == [".handoff/notes/2026-12/topic.md", ".handoff/notes/2027-01/new.md"]


def test_what_an_old_note_says_to_know_stays_searchable(gated):
    gated.note("Releases are signed now", "--commit", "--know", "The signing steps are in the vault")
    gated.note("Invoices carry the tax number", "--commit")
    gated.handoff("memory", "compact", "--keep=1", "--yes")
    hits = gated.json("search", "--mode=keywords", "vault")["hits"]
    assert [hit["path"] for hit in hits] == ["MEMORY.md"]
    assert "in the vault" in gated.handoff("resume").stdout


def test_a_list_is_never_parted_from_the_line_that_leads_into_it(gated):
    text = "## Decisions\n\nDo not use these brokers, because they lose messages:\n\n- Redis\n- ZeroMQ\n\n"
    text += "Never deploy:\n\n- On Fridays\n- By hand\n\n## Deferred\n\n- Metrics for the queue\n"
    gated.handoff("write", "--commit", "--from", "-", stdin=text)
    gated.note("Wired the consumer up", "--commit")
    gated.handoff("memory", "compact", "--keep=1", "--yes")
    assert {fact["text"] for fact in gated.json("memory", "list")["facts"]} == {
        "Do not use these brokers, because they lose messages: Redis; ZeroMQ",
        "Never deploy: On Fridays",
        "Never deploy: By hand",
        "Metrics for the queue",
    }


def test_the_top_of_a_newest_first_log_is_its_newest_entry(repo):
    entries = [("05", "third"), ("05", "second"), ("04", "first"), ("03", "oldest")]
    log = "".join(f"\n## 2026-03-{day} - Handoff\n\n- Built the {name} part\n" for day, name in entries)
    repo.stage("docs/memory/agent-handoffs.md", f"# Log\n{log}")
    repo.commit()
    repo.handoff("memory", "compact", "--keep=1", "--yes")
    assert repo.read("docs/memory/agent-handoffs.md").split()[-2:] == ["third", "part"]


def test_a_dead_end_in_an_edited_handoff_file_counts_once_for_each_handoff(repo):
    def remarks():
        return [point["remarks"] for point in repo.json("resume")["dead_ends"]]

    dead_end = ("--dead-end", "Regex parsing failed, because quotes nest")
    repo.stage(".handoff.toml", 'layout = "file"\n')
    repo.note("The parser reads headers", "--commit", *dead_end)
    repo.stage("handoff.md", repo.read("handoff.md") + "\n## Completed\n\n- Added the lexer tests\n")
    repo.commit()
    assert remarks() == [[]]
    repo.note("The parser reads bodies", "--commit", *dead_end)
    repo.note("The parser reads footers", "--commit")
    repo.handoff("memory", "compact", "--keep=1", "--yes")
    assert remarks() == [["2 times"]]


RICH = {
    "Should Know": "Restore it so:\n\n```sh\npg_restore\n```\n\n| Env | Port |\n|---|---|\n| test | 6432 |",
    "Dead Ends": "#### Bulk COPY\n\nIt locked the orders table for nine minutes.",
    "Decisions (agreed with legal)": "- Keep logs a year, because of the audit",
    "Debated": "- Kafka or a table",
    "Wer kennt das System": "Die Kollegin aus dem Lager.",
}


@pytest.mark.parametrize("layout", ["notes", "log"])
@pytest.mark.parametrize("branch", ["main", "side"])
def test_no_word_is_lost_that_a_base_does_not_have(repo, layout, branch):
    repo.stage(".handoff.toml", f'layout = "{layout}"\n')
    repo.commit()
    repo.git("switch", "-qC", branch)
    text = "".join(f"### {heading}\n\n{body}\n\n" for heading, body in RICH.items())
    repo.note("The export job runs nightly", "--commit")
    repo.handoff("write", "--commit", "--from", "-", stdin=text)
    repo.handoff("write", "--commit", "--summary", "The very last handoff")
    assert "Remove (2)" in compact(repo)
    topic = "".join(repo.read(f".handoff/memory/earlier-{name}.md") for name in ("notes", "decisions"))
    assert all(f"{heading}\n\n{body}\n" in topic for heading, body in RICH.items())
    assert "Bulk COPY: It locked" in repo.read("MEMORY.md")
    # A squash of the branch would take its history away.
    assert ("Review the remaining callers" in topic) == (branch == "side")


@pytest.mark.parametrize("answer", ["none", "still open", "y", "n"])
def test_a_thread_that_seems_finished_is_not_promoted_unseen(repo, answer):
    repo.handoff("write", "--commit", "--deferred", "Add metrics for the refund queue")
    repo.handoff("write", "--commit", "--done", "Added the refund queue metrics")
    [(_, identifier, _)] = open_items(repo)
    command = ["memory", "compact", "--keep=1"]
    if answer == "none":
        assert f"Is this finished? [{identifier}]" in compact(repo) and len(repo.notes()) == 2
    elif answer == "still open":
        repo.handoff(*command, "--yes", "--still-open", identifier)
    else:
        repo.run(sys.executable, "-c", TERMINAL, SCRIPTS / "handoff", *command, stdin=f"{answer}\ny\n")
    assert (repo.path / "MEMORY.md").exists() == (answer in ("still open", "n"))
    assert len(open_items(repo)) == (0 if answer == "y" else 1)


def section(heading, name, count):
    return f"## {heading}\n\n" + "".join(f"- The {name} part number {n} works\n" for n in range(count)) + "\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_long_file_gets_room_to_grow_and_loses_no_line(gated, ending):
    code = "## Old setup\n\n```sh\n# not a heading\nmake db\n```\n\n"
    old = code + section("Hintergrund", "old", 25) + section("Completed", "finished", 30)
    kept = section("Next Steps", "coming", 5) + section("Gotchas", "tricky", 20)
    for day, text in ((1, old), (2, old + kept)):
        gated.stage("HANDOFF.md", f"# Shop\n\n{text}".replace("\n", ending))
        gated.commit_unchecked(env={"GIT_AUTHOR_DATE": f"2026-01-0{day}T10:00"})
    fresh = section("Done today", "fresh", 3)
    whole = f"# Shop\n\n{old}{kept}{fresh}"
    gated.stage("HANDOFF.md", whole.replace("\n", ending))
    gated.work()
    assert "handoff memory compact HANDOFF.md" in gated.commit(code=1).text
    gated.handoff("memory", "compact", "HANDOFF.md")
    left, moved = gated.read("HANDOFF.md"), gated.read(".handoff/memory/earlier-sections.md")
    assert left.count("\n") <= 62 and kept + fresh.rstrip() in left
    assert section("Completed", "finished", 30).rstrip() in moved and (code in left or code in moved)
    assert set(whole.split("\n")) <= {*left.split("\n"), *moved.split("\n")}
    assert (gated.path / "HANDOFF.md").read_bytes() == left.replace("\n", ending).encode()
    gated.commit()
    assert gated.git("status", "--porcelain").stdout == ""
    assert "Nothing was moved" in gated.handoff("memory", "compact", "HANDOFF.md").text


def test_one_long_entry_of_a_log_is_shortened_under_its_own_headings(gated):
    listed = "".join(f"- Ported the handler number {n}\n" for n in range(90))
    entry = f"## 2026-03-05 - Ports\n\n### Done\n\nThese are ported:\n\n{listed}\n### Next\n\n- Ship it\n"
    older = "## 2026-03-04 - Start\n\n### Done\n\n- Chose the queue library\n"
    gated.stage("HANDOFF.md", f"# Log\n\n{entry}\n{older}")
    gated.handoff("memory", "compact", "HANDOFF.md")
    assert gated.rules("check") == [] and gated.read("HANDOFF.md").endswith(f"- Ship it\n\n{older}")
    for path in ("HANDOFF.md", ".handoff/memory/earlier-sections.md"):
        assert "## 2026-03-05 - Ports\n\n### Done\n\nThese are ported:\n\n- Ported" in gated.read(path)


def numbered(form):
    return "".join(form.format(f"Ported the handler number {n}") + "\n" for n in range(100))


@pytest.mark.parametrize(
    "bulk",
    [
        numbered("{}."),
        "- All of the ports\n" + numbered("  - {}"),
        f"```\n{numbered('{}')}```\n",
        f"<details>\n<summary>Ports</summary>\n\n{numbered('- {}')}\n</details>\n",
    ],
    ids=["paragraph", "nested", "code", "details"],
)
def test_one_long_item_is_no_dead_end(gated, bulk):
    start = "# Shop\n\n## Summary\n\nThe handlers are ported\n\n## Next Steps\n\n- Ship the parser\n\n"
    gated.stage("HANDOFF.md", start + bulk)
    gated.handoff("memory", "compact", "HANDOFF.md")
    left, moved = gated.read("HANDOFF.md"), gated.read(".handoff/memory/earlier-sections.md")
    assert gated.rules("check") == [] and left.startswith(start)
    assert set(bulk.split("\n")) <= {*left.split("\n"), *moved.split("\n")}
    assert all(text.count("<details>") == text.count("</details>") for text in (left, moved))


def test_what_was_just_written_stays_and_what_moves_draws_no_advice(gated):
    old = "# Shop\n\n## Decisions\n\n- Use the queue library\n\n" + section("Gotchas", "tricky", 30)
    old += section("Summary", "current", 30) + section("Next Steps", "coming", 10)
    gated.stage("HANDOFF.md", old)
    gated.commit_unchecked()
    gated.stage("HANDOFF.md", old + section("Done", "fresh", 20))
    gated.handoff("memory", "compact", "HANDOFF.md")
    assert section("Done", "fresh", 20).rstrip() in gated.read("HANDOFF.md")
    assert "earlier-sections" not in gated.commit().text


def compact_note(repo, text):
    repo.stage(".handoff/notes/a.md", f"## Summary\n\nThe cart is rebuilt\n\n{text}")
    repo.commit()
    for name in NAMES[1:3]:
        repo.handoff("write", "--commit", "--summary", f"The {name} is rebuilt")
    compact(repo)
    assert ".handoff/notes/a.md" not in repo.notes()
    return repo.read(".handoff/memory/earlier-notes.md")


def test_code_and_tables_outlast_the_state_of_their_day(repo):
    code, row = "```sh\nmake replay DAY=monday\n```", "| replay | 40 s |"
    kept = compact_note(repo, f"## Done\n\n{code}\n\n## Next Steps\n\n| Job | Time |\n| --- | --- |\n{row}\n")
    assert code in kept and row in kept and "The cart is rebuilt\n\n## " not in kept


def test_link_definitions_and_folds_are_kept_but_are_no_facts(repo):
    links = '[limits]: https://example.com/limits "Limits"\n[adr]: docs/adr/7.md'
    fold = "<details>\n<summary>The full story</summary>\n\nThe cache grew stale in minutes\n\n</details>"
    tight = "<details><summary>Batching</summary>\nIt timed out at 500 rows\n</details>"
    last = "[plan]: https://example.com/plan"
    ends = f"## Dead Ends\n\n- Polling hit the [limits]\n\n{fold}\n\n{tight}\n\n{links}\n"
    kept = compact_note(repo, f"{ends}\n## Next Steps\n\n- Follow the [plan]\n\n{last}\n")
    assert all(text in kept for text in (links, fold, tight, last))
    assert {fact["text"] for fact in repo.json("memory", "list")["facts"]} == {
        "Polling hit the [limits]",
        "The cache grew stale in minutes",
        "Batching It timed out at 500 rows",
    }
