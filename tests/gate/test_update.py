"""Which edits count as an update."""

import pytest

from git_handoff.gate.update import counts_as_update
from git_handoff.project import open_project
from support import Scratch

OLD = """# Handoff

**Date:** 2027-01-02 | **Branch:** feat/retry

## Summary

Reconnect now backs off, as of Jan 2, 2027 at 9am, in version 1.4.0 (commit a1b2c3d).

## Done

- Added jitter to the retry delay
- Removed the old polling loop

## Next Steps

- [ ] Handle the refund event
- Document the new flags

## Working Tree

- `src/retry.py` (12 lines)
"""


@pytest.fixture(scope="module")
def counts(sealed_session, tmp_path_factory):
    with open_project(str(Scratch.create(tmp_path_factory.mktemp("update") / "repo").path)) as project:
        yield lambda text, old=OLD: counts_as_update(project, "HANDOFF.md", text, old)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2027-01-02", "2027-03-09"),
        ("Jan 2, 2027 at 9am", "Friday 5th February 2027 at 10:30 PM UTC"),
        ("a1b2c3d", "deadbeef"),
        ("feat/retry", "fix/another-branch-name"),
        ("Added jitter to the retry delay", "ADDED **jitter**  to the `retry` delay!"),
        ("Added jitter to the retry delay", "Added jitter to\n  the retry delay"),
        ("backs off", "backs-off"),
        ("## Done", "## What we have finished today"),
        ("## Done", "## Completed"),
        ("## Done\n", "## Done\n\n- <what you did in this session>\n- TODO\n- (none)"),
        ("## Done\n", "## Done\n\n- Fixed tests"),
        ("## Done\n", "## Done\n\n- Touched 04.01.2027"),
        ("## Done\n", "## Done\n\n<!-- say what you have done -->"),
        ("- Removed the old polling loop\n", ""),
        (
            "- [ ] Handle the refund event\n- Document the new flags",
            "- Document the new flags\n- [ ] Handle the refund event",
        ),
        ("(12 lines)\n", "(12 lines)\n- `src/other.py` has plenty of uncommitted changes\n"),
        ("\n", "\n\n"),
    ],
)
def test_cosmetic(counts, old, new):
    assert old in OLD
    assert not counts(OLD.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Done\n", "## Done\n\n- Fixed flaky tests"),
        ("## Done\n", "## Done\n\n- Migrated to S3"),
        ("## Done\n", "## Done\n\n- 修复了重连的问题"),
        ("## Done\n", "## Done\n\n- Исправлена ошибка переподключения"),
        ("## Done\n", "## Done\n\n- पुनः कनेक्शन ठीक किया"),
        ("- [ ] Handle", "- [x] Handle"),
        (
            "polling loop\n\n## Next Steps\n\n- [ ] Handle the refund event\n- Document the new flags",
            "polling loop\n- Document the new flags\n\n## Next Steps\n\n- [ ] Handle the refund event",
        ),
        ("now backs off", "no longer backs off"),
        ("1.4.0", "1.5.0"),
        ("## Done\n", "## Done\n\n- Released 1.5.0"),
        ("jitter to the retry delay", "the retry delay to jitter"),
    ],
)
def test_real(counts, old, new):
    assert old in OLD
    assert counts(OLD.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [("Do not use the old cache", "Use the old cache"), ("We are at batch 12", "We are at batch 1")],
)
def test_less_text_can_say_something_new(counts, old, new):
    assert counts(f"## Status\n\n- {new}\n", f"## Status\n\n- {old}\n")


def test_a_paragraph_turned_into_bullets_is_cosmetic(counts):
    old = "## Status\n\nThe parser is done now. The lexer is not yet.\n"
    assert not counts("## Status\n\n- The parser is done now\n- The lexer is not yet\n", old)


def test_a_date_bump_in_a_script_without_spaces(counts):
    old = "## 状态\n\n2027年1月2日完成了重连功能的开发\n"
    assert not counts(old.replace("1月2日", "3月14日10时"), old)


def test_a_log_entry_repeated_under_a_new_date(counts):
    entry = "## 2027-01-02 10:00 - Handoff\n\n### Done\n\n- Added jitter to the retry delay\n\n"
    assert not counts(entry + entry.replace("01-02", "01-03"), entry)
