"""What the brief says of handoffs as people write them, and what it leaves out first."""

import re

import pytest

from git_handoff.index.entries import HANDOFF, handoff_entries, open_entries
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.words import first_release_id, item_id
from support import Scratch, made_up_key


def texts(brief, key):
    return [point["text"] for point in brief[key]]


def commit_file(repo, path, text, day=1):
    repo.stage(path, text)
    repo.commit(env={"GIT_AUTHOR_DATE": f"2026-03-{day:02}T12:00:00Z"})


def commit_note(repo, name, text):
    commit_file(repo, f".handoff/notes/2026-03/{name}.md", text)


def still_open(*handoffs):
    """The open items after these handoffs, the oldest first."""
    entries = [
        entry._replace(note=str(rank), kind=HANDOFF, rank=str(rank))
        for rank, text in enumerate(handoffs)
        for entry in handoff_entries(read_handoffs(text)[0])
    ]
    return [entry.text for entry in open_entries(entries)]


@pytest.mark.parametrize(
    "pair",
    [
        ("- The C++ client leaks", "- The C# client leaks"),
        ("- Pin numpy<2", "- Pin numpy>2"),
        ("- The cache\n  - is too small", "- The cache\n  - is too slow"),
        ("We agreed to use:\n- Redis", "We agreed to drop:\n- Redis"),
    ],
)
def test_items_that_differ_are_all_kept(pair):
    assert len(still_open(*(f"## Decisions\n{text}" for text in pair))) == 2


def test_an_id_from_the_first_release_closes_the_item_that_it_quotes():
    closed, other = "The C++ client leaks", "The C# client leaks"
    assert item_id(closed) != item_id(other) and first_release_id(closed) == first_release_id(other)
    closing = f"## Closed Threads\n- {first_release_id(closed)}: {closed}"
    assert still_open(f"## Dead Ends\n- {closed}\n- {other}", closing) == [other]


def test_a_warning_lasts_under_any_heading_and_a_chore_under_none():
    text = "## Done\n- Tuned it. Do not cache the stock.\n- It never ran twice\n"
    text += "## Deferred\n- Push to remote\n## Blocked\n_No blocked tasks._"
    assert still_open(text) == ["Tuned it. Do not cache the stock."]


def test_an_item_keeps_the_words_above_it_that_give_it_its_meaning():
    text = (
        "## Do not touch\n### Billing\n- The ledger\n## Deferred\n" + "We looked. " * 20 + "Not now:\n- Redis"
    )
    entries = [entry for entry in handoff_entries(read_handoffs(text)[0]) if entry.part != "other"]
    assert [(entry.heading, entry.text) for entry in entries] == [
        ("Do not touch / Billing", "The ledger"),
        ("Deferred", "Not now: Redis"),
    ]


def test_the_reminders_and_the_brief_agree_on_what_is_open(gated):
    said = {name: f"{name} failed in src/app.py" for name in ("Kept", "Closed", "Reopened")}
    commit_note(gated, "a", "## Dead Ends\n" + "".join(f"- {text}\n" for text in said.values()))
    commit_note(
        gated, "b", f"## Closed Threads\n- {item_id(said['Closed'])}\n- {item_id(said['Reopened'])}\n"
    )
    commit_note(gated, "c", f"## Dead Ends\n- {said['Reopened']}\n")
    gated.work(lines=2)
    reminded = re.findall(r"\w+ failed in src/app.py", gated.commit().text)
    assert reminded == texts(gated.json("resume"), "dead_ends") == [said["Reopened"], said["Kept"]]


def test_a_handoff_that_fits_is_shown_in_its_own_words_and_order(repo):
    warning = "Tried the cart with mock data. " * 12 + "Never run it on live data."
    lines = [
        "### Do not touch",
        "- The ledger schema",
        "### Odds and ends",
        "Avoid these hosts:",
        "- staging-2",
    ]
    lines += ["```", "make  reset", "```", "### Done", f"- {warning}"]
    commit_file(repo, "HANDOFF.md", "# Handoff\n" + "\n".join(lines) + "\n")
    shown = re.sub(r"\[\w{7}\] ", "", repo.handoff("resume").stdout)
    assert "\n".join(lines) in shown and "no next step" in shown and "Left out" not in shown

    commit_file(repo, "HANDOFF.md", "## Summary\nThe tax table is in\n", day=2)
    assert "Do not touch: The ledger schema (2026-03-01; from an earlier" in repo.handoff("resume").stdout


def test_finished_work_goes_first_and_no_item_is_cut(repo):
    done = [f"Finished piece {number} of the long rewrite of the ledger" for number in range(300)]
    text = "## Done\n" + "".join(f"- {line}\n" for line in done)
    repo.write("HANDOFF.md", text + "## Setting up\nRun the seed script\n## Blocked\n- Refunds stall\n")
    for limit in (8000, 600):
        shown = repo.handoff("resume", "--max-chars", limit).stdout
        assert len(shown) <= limit and shown.count("\n") <= 80
        listed = re.findall(r"Finished piece[^•\n]*\w", shown)
        assert listed == done[: len(listed)] and f"{300 - len(listed)} finished items" in shown
        assert "Run the seed script" in shown and "Refunds stall" in shown


def test_short_bullets_share_lines_before_any_is_left_out(repo):
    repo.write("HANDOFF.md", "## Gotchas\n" + "".join(f"- Trap {number}.\n" for number in range(150)))
    shown = repo.handoff("resume").stdout
    assert shown.count("\n") <= 80 and re.findall(r"Trap (\d+)", shown) == list(map(str, range(150)))


def test_an_update_replaces_the_steps_and_blockers_above_it(repo):
    text = "## Blocked\n- Legal must agree\n## Next Steps\n1. Ask legal\n## Update\n"
    repo.write("HANDOFF.md", text + "No longer blocked. What remains:\n1. Publish the terms\n")
    brief = repo.json("resume")
    assert texts(brief, "next_steps") == ["Publish the terms"] and not brief["threads"]
    assert "Ask legal (see the update below)" in repo.handoff("resume").stdout


def test_a_step_keeps_its_boxes_and_a_titled_task_its_first_lines(repo):
    repo.write("HANDOFF.md", "## Next\n1. Release\n   - [x] Build\n   - [ ] Sign\n2. Announce\n")
    assert texts(repo.json("resume"), "next_steps") == ["Release; [x] Build; Sign", "Announce"]
    repo.write("HANDOFF.md", "## Next\n### 1. Release\nSign the build.\n### 2. Announce\n- By mail\n")
    assert texts(repo.json("resume"), "next_steps") == ["1. Release; Sign the build.", "2. Announce; By mail"]


def test_the_nearest_thing_to_a_step_is_marked_and_outlasts_a_line(repo):
    commit_file(repo, "HANDOFF.md", "## Next Agent Should Know\n- It is slow\n- Run the seed script\n")
    (step,) = repo.json("resume")["next_steps"]
    assert step["text"] == "Run the seed script" and "no next step is named" in step["remarks"][0]
    repo.work()
    repo.commit("Add the tax\n\nNext: round it")
    assert texts(repo.json("resume"), "should_know") == ["It is slow", "Run the seed script"]


def test_next_comes_from_the_newest_note_or_line_alone(repo):
    commit_note(repo, "a", "## Summary\nThe cart adds up\n## Next Steps\n- Add the tax\n")
    for message, steps in (
        (f"Add the tax\n\nNext: round it, with {made_up_key()}", ["round it, with "]),
        ("Tidy up", ["round it, with "]),
        ("Round the tax\n\nNext: none", []),
    ):
        repo.work(lines=3)
        repo.commit(message)
        brief = repo.json("resume")
        assert [text[:15] for text in texts(brief, "next_steps")] == steps and made_up_key() not in str(brief)
    assert texts(brief, "commits") == ["Round the tax", "Tidy up", "Add the tax"]
    commit_note(repo, "b", "## Summary\nThe tax is rounded\n")
    assert "leaves no next step" in repo.handoff("resume").stdout


@pytest.mark.parametrize("by_line", [False, True])
def test_a_merged_branch_leaves_its_steps_but_not_its_wait_for_review(repo, by_line):
    commit_note(repo, "a", "## Summary\nStarted the shop\n")
    repo.git("switch", "-qc", "tax")
    steps = "- Wait for re-review\n- Add the reduced rate\n"
    if by_line:
        repo.work()
        repo.commit(f"Add the tax\n\nNext:\n{steps}")
        repo.work()
        repo.commit("Tidy up")
    else:
        commit_note(repo, "b", f"**Branch:** tax\n## Summary\nThe tax is in\n## Next Steps\n{steps}")
    assert len(repo.json("resume")["next_steps"]) == 2
    repo.git("switch", "-q", "main")
    assert "Other branches with handoffs: tax." in repo.handoff("resume").stdout
    assert len(repo.json("resume", "--branch", "tax")["next_steps"]) == 2
    repo.git("merge", "-q", "--no-ff", "--no-edit", "tax")
    (step,) = repo.json("resume")["next_steps"]
    assert step["text"] == "Add the reduced rate" and "left by" in step["remarks"][0]


def test_only_a_line_that_came_by_a_merge_is_called_merged(repo):
    commit_note(repo, "a", "## Summary\nStarted the shop\n")
    repo.work()
    repo.commit("Add the tax\n\nNext: add the reduced rate")
    repo.commit("Tidy up", "--allow-empty")
    repo.add_remote()
    repo.git("push", "-qu", "origin", "main")
    repo.git("switch", "-qc", "rates")
    for branch in ("main", "rates"):
        (step,) = repo.json("resume", "--branch", branch)["next_steps"]
        assert step["remarks"][0].startswith("commit ")
    repo.work()
    repo.commit("Add the reduced rate\n\nNext: round the tax")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "rates")
    for path in (".", "src"):
        (step,) = repo.json("resume", path)["next_steps"]
        assert step["remarks"][0].startswith("left by merged commit ")


def test_a_squashed_branch_is_no_other_branch(repo):
    commit_note(repo, "a", "## Summary\nStarted the shop\n")
    repo.git("switch", "-qc", "tax")
    commit_note(repo, "b", "## Summary\nThe tax is in\n")
    repo.git("switch", "-q", "main")
    repo.git("merge", "--squash", "tax")
    repo.commit("Add the tax")
    assert "Other branches" not in repo.handoff("resume").stdout


def test_in_a_package_the_brief_is_that_packages(repo):
    for package in ("web", "api"):
        repo.work(f"apps/{package}/main.py")
        commit_note(repo, package, f"## Summary\nWorked on {package}\n## Next Steps\n- Finish {package}\n")
    assert texts(Scratch(repo.path / "apps/web").json("resume"), "next_steps") == ["Finish web"]
    assert texts(Scratch(repo.path / "apps/api").json("resume", "apps/web"), "next_steps") == ["Finish web"]
    assert "No handoff is about docs" in repo.handoff("resume", "docs").stdout
    assert "outside the repository" in repo.handoff("resume", "..", code=2).text
    assert "no branch or commit" in repo.handoff("resume", "--branch", "absent", code=2).text


def test_what_is_relevant_comes_first_and_the_oldest_goes_first(repo):
    commit_note(repo, "a", "## Dead Ends\n- Floats in `cart.py` drifted\n- Polling hit the rate limit\n")
    for number in range(60):
        repo.stage(f".handoff/notes/2026-03/b{number:02}.md", f"## Dead Ends\n- Attempt{number} broke\n")
    repo.commit()
    assert texts(repo.json("resume"), "dead_ends")[:3] == [
        "Attempt59 broke",
        "Attempt58 broke",
        "Attempt57 broke",
    ]
    assert "Polling" not in repo.handoff("resume").stdout
    assert texts(repo.json("resume", "--for", "poll the API"), "dead_ends")[1].startswith("Polling")
    repo.work("cart.py")
    assert texts(repo.json("resume", "--max-chars", "700"), "dead_ends")[1].startswith("Floats")


def test_history_says_which_of_several_files_is_current(repo):
    commit_file(repo, "HANDOFF.md", "## Status\nAbandoned\n## Next\n- Old plan\n")
    commit_file(repo, "memory-bank/activeContext.md", "## Current focus\nThe tax table\n", day=10)
    commit_file(repo, "memory-bank/progress.md", "## What's left to build\n- Reduced rates\n", day=11)
    brief = repo.json("resume")
    assert brief["latest"]["path"] == "memory-bank/activeContext.md"
    assert texts(brief, "next_steps") == ["Reduced rates"]


def test_a_missing_blob_costs_only_a_detail(repo, tmp_path):
    repo.work("old.py")
    commit_file(repo, "HANDOFF.md", "## Dead Ends\n- Floats in `old.py` drifted\n")
    repo.git("rm", "-q", "old.py")
    commit_file(repo, "HANDOFF.md", "## Summary\nWhole cents work well\n", day=2)
    repo.work("new.py")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.path.as_uri(), tmp_path / "partial")
    partial = Scratch(tmp_path / "partial")
    partial.git("remote", "set-url", "origin", tmp_path / "offline")
    assert "Whole cents work well" in partial.handoff("resume").stdout


@pytest.mark.parametrize(
    "text",
    [
        "## Open work / next\n- Add coupons",
        "## Next valid step\nAdd coupons\n\nSee also:",
        "## To do\n- Tidy up\n## Next steps\n- Add coupons",
        "## Next steps\n### Cart ✅\n- Sum the totals\n### Shop\n- Add coupons",
        "## Next steps\n- **Totals** — DONE. They add up.\n- Add coupons",
        "<remaining_work>\n- Tidy up\n</remaining_work>\n"
        "<next_action>\nAdd coupons\n</next_action>\n## Tips\n- Rest",
        "## Recommended order of work\n1. Add coupons\n## Open items\n- Tidy up",
        "## Offene Punkte\n- Add coupons",
        "## Next steps\n- Tidy up\n## Immediate next steps\n- Add coupons",
        "## Product\nShop\n## Stack\nGo\n## Live (2026-03-02)\nCart\n## Built (2026-03-01)\nTax\n"
        "## Open items\n- Add coupons\n## Hosts\nOne",
        "# Handoff 2026-03-01\n## Cart\nSums\n## Next\n- Add coupons\n"
        "## Addendum 2026-03-02\nFixed it\n## Addendum 2026-03-03\nFixed it again",
        "## Work\n### Landed 2026-03-01\nCart\n### Landed 2026-03-02\nTax\n## Next steps\n- Add coupons",
    ],
)
def test_the_first_step_of_a_file_written_by_hand(repo, text):
    repo.write("HANDOFF.md", text + "\n")
    steps = texts(repo.json("resume"), "next_steps")
    assert steps[0] == "Add coupons" and "Rest" not in steps


def test_steps_below_a_log_count_while_they_are_kept_up(repo):
    log = "## 2026-03-02\n- Built the tax\n## 2026-03-01\n- Built the cart\n## Next steps\n- Add coupons\n"
    for day in (2, 3, 4, 5):
        commit_file(repo, "HANDOFF.md", log, day)
        assert texts(repo.json("resume"), "next_steps") == (["Add coupons"] if day < 5 else [])
        log = f"## 2026-03-0{day + 1}\n- Built part {day}\n{log}"


def test_the_line_of_a_reverted_commit_is_no_next_step(repo):
    commit_file(repo, "HANDOFF.md", "## Next\n- Add coupons\n")
    repo.stage("cache.py", "size = 1\n")
    repo.git("commit", "-m", "Add a cache", "-m", "Next: tune the cache")
    repo.git("revert", "--no-edit", "HEAD")
    assert texts(repo.json("resume"), "next_steps") == ["Add coupons"]


def test_a_long_list_of_decisions_leaves_room_for_the_rest(repo):
    decisions = "".join(f"- Choice {number} was made for the good of the ledger\n" for number in range(300))
    setup = "".join(f"- Host {number} serves one of the many regions\n" for number in range(300))
    repo.write(
        "HANDOFF.md", f"## Decisions\n{decisions}## Hosts\n{setup}- Staging is still on the old schema\n"
    )
    shown = repo.handoff("resume").stdout
    assert all(words in shown for words in ("Choice 0 ", "Choice 299 ", "Host 0 ", "on the old schema"))


def test_bullets_under_a_label_stay_with_it():
    text = "## Notes\n- **Tests:** unchanged\n## Status\n- Cart is built\n- **Docs:**\n  - New page"
    assert "Cart is built" in [entry.text for entry in handoff_entries(read_handoffs(text)[0])]


def test_a_wait_for_review_ends_with_a_fast_forward_too(gated):
    gated.add_remote()
    gated.git("switch", "-qc", "rates")
    gated.work()
    gated.commit("Add the rates\n\nNext steps:\n- Wait for review\n- Round the tax")
    gated.git("push", "-q", "origin", "main")
    assert texts(gated.json("resume"), "next_steps") == ["Wait for review", "Round the tax"]
    gated.git("push", "-q", "origin", "rates:main")
    assert texts(gated.json("resume"), "next_steps") == ["Round the tax"]
