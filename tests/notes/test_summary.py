"""One-line summaries, and the small readers of an item's text."""

import pytest

from git_handoff.notes.markup import paths_in, plain
from git_handoff.notes.placeholders import is_chore, is_placeholder, says_none, says_nothing
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.summary import next_line, summary_line


@pytest.mark.parametrize(
    "text",
    [
        "## Done\n- Other work here\n## Summary\nAdded the retry loop\n\nAn older summary",
        "# Handoff\n**Date:** 2027-01-02\n---\n## Summary\n(none)\n## Done\n- ✅ Added the **retry** loop",
        "## Next\n- Ship it all\n## Done\n| A | B |\n|--|--|\n| a b c | d |\n\n- Added the retry loop",
        "**Status:** green\n## Completed\n- Added the [retry](https://example.com/a_(b)) loop",
        "## Status\n- **Issue**: #7 - the client gives up\n- **Task**: Added the retry loop",
        "> Note (2027-01-02, agent): Added the retry loop\n\n# Status page",
        "## Git State\n- On a new branch\n## Stuff\n```\nmake it all\n```\nAdded the retry loop <!-- x -->",
        "# Plan\nThis file tracks the work.\n- [ ] Ship the thing\n- [x] Added the retry loop",
        "# Tracker\n## Status: Added the retry loop\n## Done\n- Some older work",
        "Added the\nretry loop",
    ],
)
def test_summary(text):
    assert summary_line(read_handoffs(text)[0]) == "Added the retry loop"


def test_a_short_summary_of_our_own_is_kept():
    assert summary_line(read_handoffs("## Summary\nRetries\n## Done\n- Added the loop")[0]) == "Retries"


def test_a_lead_in_takes_its_list():
    (handoff,) = read_handoffs("## Summary\nTwo fixes landed:\n- retries\n  - five\n- timeouts\n\nMore prose")
    assert summary_line(handoff) == "Two fixes landed: retries; timeouts"


def test_dates_headings_and_rules_are_no_summary():
    assert summary_line(read_handoffs("# Handoff\n2027-01-02\n## Summary\n| a | b |\n|--|--|\n")[0]) == ""


def test_what_a_change_added_comes_before_an_old_summary():
    (handoff,) = read_handoffs(
        "## Goal\nBuild a shop\n## Done\n- Made the cart\n- Made the till\n## Next\n- A\n- B"
    )
    assert summary_line(handoff, handoff.items[2:3]) == "Made the till"
    assert summary_line(handoff, handoff.items) == "Build a shop"
    assert (next_line(handoff), next_line(handoff, handoff.items[-1:])) == ("A", "B")


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("## Next\nIn this order.\n1. [x] Build it\n2. ~~Test it~~\n3. Ship `it`", "Ship it"),
        ("## Queued\n- Later work\n## Immediate Next Steps\n- Ship it", "Ship it"),
        ("## Start here\n- **HEAD:** `abc1234`\n- **Top next actions:**\n  1. Ship it\n  2. Rest", "Ship it"),
        ("## Tasks\n- [x] Build it\n- [ ] Ship it", "Ship it"),
        ("## Next Steps\n- None", ""),
        (
            "## Start here\n**Round 4 shipped:**\n- The cart\n\n**Left off / next steps**\n- Ship it",
            "Ship it",
        ),
        ("## What was done\n- The cart\n\n**Left off & next steps**\n- Ship it", "Ship it"),
        ("## Next steps (done)\n- Build it\n## What is left\n- Ship it", "Ship it"),
        ("## Next\n- DONE: build it\n- ~~Test it~~ (in CI)\n- Ship it", "Ship it"),
        ("## Next\n### 1. Build it (done)\n- Fast\n### 2. Ship it\n- To everyone", "2. Ship it"),
        ("## Next\n1. Build it\n## Update: built\nAll is well. What remains:\n1. Ship it", "Ship it"),
        ("## Next\n1. Ship it\n## Update\nThe build is slow.", "Ship it"),
        ("## Status\nBuilt\n## Previous session\n### Next steps\n- Build it", ""),
        ("## Status\nA\n## Round of 2027-01-02\nB\n## Round of 2027-01-01\n**Next:** Build it", ""),
        ("## Start here\n- Main is at `abc1234`\n- PR 7 shipped\n- Ship it", "Ship it"),
        ("## 3. 다음 작업\n- Ship it", "Ship it"),
        ("## Próximos passos imediatos\n- Ship it", "Ship it"),
    ],
)
def test_next_step(text, step):
    assert next_line(read_handoffs(text)[0]) == step


@pytest.mark.parametrize(
    "text",
    [
        "__init__.py and __main__",
        "snake_case_name, _private",
        "*.py and *.md",
        "2 * 3 * 4",
        "src/**/a/**",
        "List<T>",
    ],
)
def test_plain_keeps_what_only_looks_like_markup(text):
    assert plain(text) == text


def test_plain():
    assert (
        plain("**Bold** _and_ *soft* `a **b** <!-- c -->` \\*d\\* <!-- e -->")
        == "Bold and soft a **b** <!-- c --> *d*"
    )
    assert plain("| `a|b` | c |") == "a|b - c"


@pytest.mark.parametrize(
    "text",
    [
        "TODO",
        "_TBD_",
        "...",
        "[What was done]",
        "[2-3 sentences on the current state]",
        "<one line>",
        "{{ summary }}",
        "[Decision]: [why]",
        "**Decision:** [why]",
        "[Approach] — [why it failed]",
        "TODO: fill in",
    ],
)
def test_placeholders(text):
    assert is_placeholder(text) and says_nothing(text)


@pytest.mark.parametrize(
    "text",
    [
        "TODO: cap the retries",
        "Release date: TBD",
        "[WIP]",
        "[What changed](docs/changes.md)",
        "[design][summary]",
        "[PR #12]",
        "<details>",
        "<details><summary>",
        "<https://example.com>",
        "<Button> now takes a size",
        "<LoginForm />",
        '{"retries": 5}',
        "`<name>`",
        "Columns: [name, date]",
        "No retries on 4xx",
    ],
)
def test_real_content_is_no_placeholder(text):
    assert not says_nothing(text)


@pytest.mark.parametrize("text", ["(none)", "N/A", "_None yet._", "—", "无", "<!-- a -->"])
def test_ways_to_say_nothing(text):
    assert says_nothing(text) and not is_placeholder(text)


def test_paths():
    text = "./src/a.py:12, `lib/core`, (docs/), [it](b.md#top), **Makefile**, `pytest tests/c.py::test_d`"
    assert paths_in(text) == ["src/a.py", "lib/core", "docs", "b.md", "Makefile", "tests/c.py"]
    assert (
        paths_in("and/or e.g. Node.js v1.2 https://example.com/a.py example.com/b.md /etc/a.conf *.py 1/2")
        == []
    )


def test_a_list_of_features_with_check_marks_is_no_summary():
    text = "# Notes\n\nAdopted the pinned checker\n\n## Stack\n\n- Strict types and modules ✅\n"
    assert summary_line(read_handoffs(text)[0]) == "Adopted the pinned checker"


@pytest.mark.parametrize(
    ("text", "chore"),
    [
        ("Push to remote.", True),
        ("Wait for re-review", True),
        ("Merge PR #12 once CI is green", True),
        ("**Push/deploy** — nobody has asked for it yet", True),
        ("Push notifications for phones", False),
        ("Merge the two parsers", False),
        ("Merge, then add jitter", False),
        ("Review: the parser fails on tabs", False),
    ],
)
def test_chores(text, chore):
    assert is_chore(text) == chore


@pytest.mark.parametrize(
    ("text", "none"),
    [
        ("_No blocked tasks._", True),
        ("None - all went to plan", True),
        ("No new decisions.", True),
        ("None, but the sandbox is slow", False),
        ("None of the workers restart", False),
        ("No tests for the parser", False),
        ("Note the limit", False),
    ],
)
def test_ways_to_say_that_a_section_is_empty(text, none):
    assert says_none(text) == none
