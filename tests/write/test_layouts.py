"""Writing in the `file` and `log` layouts."""

import pytest

from git_handoff.notes.reader import read_handoffs
from git_handoff.places import GRAPH_DIR, LOG_FILE, SKILL_OUTPUTS_FILE
from git_handoff.write.beside_log import INDEX_FILE, STATE_FILE

FIRST, SECOND = "Reconnect now backs off exponentially", "Refund events reach the ledger"
OLD_LOG = "# Agent Handoffs\r\n\r\n## 2026-01-05 - Kickoff\r\n\r\n### Done\r\n- Chose the queue library"


@pytest.fixture
def single(repo):
    repo.stage(".handoff.toml", 'layout = "file"\n')
    repo.stage("HANDOFF.md", "# Handoff\n\n## Summary\n\nChose the queue library\n")
    repo.commit()
    repo.commit("Go on", "--allow-empty")
    return repo


@pytest.fixture
def logged(repo):
    repo.stage(LOG_FILE, OLD_LOG)
    repo.commit()
    return repo


def test_a_committed_file_is_renewed(single):
    single.handoff(
        "write", "--summary", FIRST, "--done", "Added jitter", "--decision", "Cap it, as calls pile up"
    )
    [handoff] = read_handoffs(single.read("HANDOFF.md"))
    assert [s.heading for s in handoff.sections] == ["Summary", "Completed", "Key Decisions", "Working Tree"]
    assert "queue" not in single.read("HANDOFF.md")


@pytest.mark.parametrize("fold", ["amend", "squash"])
def test_renewing_keeps_what_no_base_has(single, fold):
    single.git("switch", "-qc", "retry")
    single.note(
        FIRST, "--commit", "--dead-end", "A fixed delay failed: stampede", "--deferred", "Cap the delay"
    )
    assert "cosmetic" in single.handoff("write", "--summary", "wip", code=1).text
    single.handoff("write", "--summary", SECOND, "--next", "Alert on a gap")
    if fold == "amend":
        single.commit("Retry", "--amend")
    else:
        single.commit()
        single.git("switch", "-q", "main")
        single.git("merge", "--squash", "retry")
        single.commit()
    [handoff] = read_handoffs(single.read("HANDOFF.md"))
    parts = ("summary", "next_steps", "dead_ends", "deferred")
    assert [[item.text for item in handoff.part(part)] for part in parts] == [
        [SECOND],
        ["Alert on a gap"],
        ["A fixed delay failed: stampede"],
        ["Cap the delay"],
    ]
    assert FIRST in single.read("HANDOFF.md") and "remaining callers" in single.read("HANDOFF.md")
    single.git("branch", "-f", "landed")
    single.git("switch", "-qc", "later")
    single.git("branch", "-f", "main", "landed")
    single.handoff("write", "--summary", "Alerts page the person on call")
    assert "stampede" not in single.read("HANDOFF.md") and "stampede" in single.handoff("resume").stdout


@pytest.mark.parametrize("only_staged", [False, True])
def test_text_that_no_commit_has_is_kept(single, only_staged):
    single.write("HANDOFF.md", single.read("HANDOFF.md") + "\nA thought of my own\n")
    if only_staged:
        single.git("add", "HANDOFF.md")
        single.git("restore", "--source=HEAD", "HANDOFF.md")
    single.handoff("write", "--summary", FIRST)
    assert f"{FIRST}\n\nChose the queue library\n\nA thought of my own\n" in single.read("HANDOFF.md")


def test_a_full_uncommitted_file_gives_way_to_a_note(single):
    full = "## Done\n" + "".join(f"- Ported handler {number}\n" for number in range(78))
    single.write("HANDOFF.md", full)
    single.handoff("write", "--summary", FIRST)
    assert single.read("HANDOFF.md") == full
    assert FIRST in single.read(single.notes()[0])


def test_an_entry_is_appended_and_extended_until_it_is_committed(logged):
    logged.handoff("write", "--summary", FIRST, "--know", "The broker drops idle links")
    logged.handoff("write", "--summary", SECOND, "--next", "Alert on a | b", "--commit")
    committed = (logged.path / LOG_FILE).read_bytes()
    assert committed.startswith(OLD_LOG.encode()) and committed.count(b"\n") == committed.count(b"\r\n")
    headings = [section.heading for section in read_handoffs(logged.read(LOG_FILE))[1].sections]
    assert headings == ["Summary", "Next Agent Should Know", "Next Steps", "Working Tree"]
    assert logged.git("status", "--porcelain").stdout == ""
    assert logged.git("ls-files", GRAPH_DIR).stdout
    logged.handoff("write", "--summary", "Alerts page the person on call")
    assert (logged.path / LOG_FILE).read_bytes().startswith(committed)
    assert len(read_handoffs(logged.read(LOG_FILE))) == 3
    for path in (INDEX_FILE, SKILL_OUTPUTS_FILE):
        rows = [line for line in logged.read(path).split("\n") if LOG_FILE in line]
        assert [row.split("|")[-2].strip() for row in rows] == [SECOND, "Alerts page the person on call"]
    logged.handoff("write", "--commit")
    assert logged.git("status", "--porcelain").stdout == ""


def test_an_entry_staged_by_a_squash_is_not_extended(logged):
    logged.git("switch", "-qc", "side")
    logged.handoff("write", "--summary", FIRST, "--commit")
    theirs = logged.read(LOG_FILE)
    logged.git("switch", "-q", "main")
    logged.git("merge", "--squash", "side")
    logged.handoff("write", "--summary", SECOND)
    assert logged.read(LOG_FILE).startswith(theirs)


def test_peoples_text_beside_the_log_stays(logged):
    mine = "We ship on Fridays.\n\n\n## Active Risks\n\n- The disk is small\n"
    logged.write(STATE_FILE, f"# Current State\n\n**Last updated:** 2020-01-01\n\n{mine}")
    logged.write(INDEX_FILE, "| File | Date | Owner | Summary |\n|-|-|-|-|\n| a | b | c | d |\n\nFooter\n")
    logged.handoff("write", "--summary", FIRST, "--next", "Handle the refund event")
    logged.write(STATE_FILE, logged.read(STATE_FILE).replace("refund event", "refund event, carefully"))
    logged.handoff("write", "--summary", SECOND)
    state = logged.read(STATE_FILE)
    remaining = iter(state.split("\n"))
    assert all(line in remaining for line in mine.split("\n")) and "refund event, carefully" in state
    assert state.startswith("# Current State\n")
    assert SECOND in state and FIRST not in state and "2020" not in state
    index = logged.read(INDEX_FILE)
    assert f"| d |\n| `{LOG_FILE}` | " in index and index.endswith(f"|  | {SECOND} |\n\nFooter\n")


def test_the_entry_is_saved_when_the_files_beside_it_fail(logged):
    logged.write(GRAPH_DIR.rstrip("/"), "a file in the folder's place\n")
    logged.write(STATE_FILE, b"\xff\xfe")
    said = logged.handoff("write", "--summary", FIRST).text
    assert "Could not update the graph" in said and f"Could not update {STATE_FILE}" in said
    staged = logged.git("show", f":{LOG_FILE}").stdout
    assert FIRST in staged and "### Graph" in staged


def test_renewing_a_file_written_by_hand_says_where_its_text_is(repo):
    repo.stage(".handoff.toml", 'layout = "file"\n')
    repo.stage("HANDOFF.md", "# My notes\n\nThe parser is built\n")
    repo.commit()
    said = repo.note("Invoices carry the tax number").stdout
    assert "The parser is built" in repo.git("show", said.partition("git show ")[2].split()[0]).stdout


def test_a_superseded_plan_keeps_its_authors_heading(repo):
    repo.stage(".handoff.toml", 'layout = "file"\n')
    repo.stage(
        "handoff.md", "# Handoff\n\n## Next Steps (only after the freeze)\n\n- Drop the old ledger table\n"
    )
    repo.commit()
    repo.handoff("write", "--summary", "Refund events reach the ledger")
    assert 'under "Next Steps (only after the freeze)": Drop the old ledger table' in repo.read("handoff.md")
