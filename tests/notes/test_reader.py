"""Each habit of real handoffs, read into the model."""

import pytest

from git_handoff.notes.headings import part_of
from git_handoff.notes.metadata import date_in
from git_handoff.notes.model import CODE, META, PARTS
from git_handoff.notes.reader import newest_first, read_handoffs, split_log

NOTE = """\
# Handoff - shop

**Date:** 2027-01-02 16:30 UTC | **Branch:** feat/retry

## Summary

Reconnect now backs off
exponentially.

## Next Steps

- Handle the refund event
  - Start with the signature check
"""


def read(text):
    (handoff,) = read_handoffs(text)
    return handoff


def said(text):
    return [(item.part, item.text) for item in read(text).items if item.kind != META]


def test_a_written_note():
    handoff = read(NOTE)
    assert handoff[:5] == ("Handoff - shop", "2027-01-02 16:30", "feat/retry", 1, 13)
    assert [(item.kind, item.part, item.line, item.end, item.depth) for item in handoff.items] == [
        ("meta", "other", 3, 3, 0),
        ("paragraph", "summary", 7, 8, 0),
        ("bullet", "next_steps", 12, 12, 0),
        ("bullet", "next_steps", 13, 13, 1),
    ]
    assert handoff.sections == [("Summary", "summary", 2, 5, 9), ("Next Steps", "next_steps", 2, 10, 13)]


@pytest.mark.parametrize("saved", [NOTE.replace("\n", "\r\n"), NOTE.replace("\n", "\r"), "\ufeff" + NOTE])
def test_line_ends_and_a_bom_change_nothing(saved):
    assert read(saved) == read(NOTE)


@pytest.mark.parametrize("text", ["", " \n\n", "---\n"])
def test_empty_text_is_no_handoff(text):
    assert read_handoffs(text) == []


@pytest.mark.parametrize(("part", "heading"), PARTS.items())
def test_the_headings_we_write_read_back(part, heading):
    assert part_of(heading) == part


@pytest.mark.parametrize(
    ("heading", "part"),
    [
        ("TL;DR", "summary"),
        ("✅ What Was Built", "done"),
        ("3. NEXT STEPS (in order)", "next_steps"),
        ("What’s Next?", "next_steps"),
        ("Not Done", "in_progress"),
        ("Definition of Done", "other"),
        ("Next Agent Should Know", "should_know"),
        ("Context for Next Session", "should_know"),
        ("Next.js upgrade", "other"),
        ("Follow-ups", "deferred"),
        ("**Key Architecture Decisions**", "decisions"),
        ("Approaches Already Tried and Rejected", "dead_ends"),
        ("Rejected Approaches", "dead_ends"),
        ("Nächste Schritte", "next_steps"),
        ("下一步", "next_steps"),
        ("Architecture Overview", "other"),
        ("Do not touch", "should_know"),
        ("Known dirty files (not a blocker)", "should_know"),
        ("Resolved blockers", "done"),
        ("Resolved decisions", "decisions"),
        ("Helpers that the checkout page already has (don't rewrite them)", "other"),
        ("12. 已知问题", "should_know"),
        ("Принятые решения", "decisions"),
    ],
)
def test_heading_synonyms(heading, part):
    assert part_of(heading) == part


@pytest.mark.parametrize(
    "text",
    [
        "## Next steps ##\n- Ship it",
        "##Next steps\n1) Ship it",
        "Next steps\n----------\nShip it",
        "Next steps\n===\n* Ship it",
        "**Next steps**\nShip it",
        "**Next steps:**\n\n+ Ship it",
        "🚀 **Next steps**: Ship it",
        "Next: Ship it",
        "## Next steps\n-\xa0Ship it",
        "Next steps:\n- [ ] Ship it",
        "- **Next:** Ship it",
        "- Next steps:\n  - Ship it",
        "> **Next:** Ship it",
        "## Next steps\n### Status page\n- Ship it",
        "## Next steps\n**Backend**\n- Ship it",
    ],
)
def test_ways_to_open_a_part(text):
    assert said(text) == [("next_steps", "Ship it")]


def test_labels_follow_one_another_without_empty_lines():
    text = "**Done:** Built it\n**Decisions:**\n- Keep it\nNext: Ship it\n\nThanks for reading"
    assert said(text) == [
        ("done", "Built it"),
        ("decisions", "Keep it"),
        ("next_steps", "Ship it"),
        ("other", "Thanks for reading"),
    ]


@pytest.mark.parametrize("part", ["summary", "done"])
@pytest.mark.parametrize(
    "words",
    [
        "Decision: kept the cache",
        "Session: expiry now works",
        "Data: migrated 3 tables",
        "Branch: protection is enforced now",
        "Updated the parser on 2027-01-02",
        "**All tests pass now.**",
        "#12 is fixed",
    ],
)
def test_content_that_looks_like_a_label_stays_where_it_was_written(part, words):
    marker = "- " * (part == "done")
    assert said(f"# Handoff\n## {PARTS[part]}\n{marker}{words}") == [(part, words)]


@pytest.mark.parametrize(
    "line",
    [
        "Last updated: Saturday, January 2, 2027 at 4:30 pm",
        "_Last updated 2027-01-02 by the night shift_",
        "- **Branch**: `feat/x` (pushed)",
        "Author: A. N. Other",
        "**Agent:** Some Model 4.5",
        "| Date | 2027-01-02 |",
        "2 January 2027",
    ],
)
def test_metadata_is_no_content(line):
    assert said(f"# Handoff\n{line}\nBuilt the parser") == [("other", "Built the parser")]


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2027-01-02T16:30:05Z", "2027-01-02 16:30"),
        ("[2027/1/2] Release 3", "2027-01-02"),
        ("Jan 2nd, 2027 4:30 PM", "2027-01-02 16:30"),
        ("2 January 2027", "2027-01-02"),
        ("02-Jan-2027", "2027-01-02"),
        ("02.01.2027", "2027-01-02"),
        ("1/22/2027", "2027-01-22"),
        ("22/1/2027", "2027-01-22"),
        ("2027年1月2日 16:30", "2027-01-02 16:30"),
        ("01/02/2027", ""),
        ("2027-13-45", None),
        ("Port 2049 and version 1.2", None),
    ],
)
def test_dates(text, date):
    assert date_in(text) == date


def test_front_matter():
    handoff = read('---\ndate: 2027-01-02\nbranch: "fix/a"\ntags:\n  - x\n---\n# Notes on auth\nBuilt it')
    assert (handoff.title, handoff.date, handoff.branch) == ("Notes on auth", "2027-01-02", "fix/a")
    assert [(item.kind, item.line, item.end) for item in handoff.items] == [(META, 1, 6), ("paragraph", 8, 8)]


def test_a_summary_in_front_matter_is_content():
    text = '---\ndate: 2027-01-02\nsummary: Built the parser\n  and its tests\nnext: "Ship it"\n---\n'
    assert said(text) == [("summary", "Built the parser\nand its tests"), ("next_steps", "Ship it")]


def test_rules_around_text_are_no_front_matter():
    assert said("---\nDone: built the parser\n\nIt was quick.\n\n---")[0] == ("done", "built the parser")


def test_checkboxes_tables_and_comments():
    handoff = read("## Done\n- [x] One\n- [ ] Two\n<!-- a\n## b -->\n\nFile | Why\n--|--\na.py | retries\n")
    assert [(item.kind, item.text, item.checked) for item in handoff.part("done")] == [
        ("bullet", "One", True),
        ("bullet", "Two", False),
        ("row", "a.py | retries", None),
    ]


def test_a_fence_hides_headings_and_shorter_fences():
    handoff = read("## Done\n````sh\n# install\n```\n\n## Next\n````\n- Built it")
    assert [(item.part, item.kind, item.end) for item in handoff.items] == [
        ("done", CODE, 7),
        ("done", "bullet", 8),
    ]


def test_an_unclosed_fence_ends_at_the_next_section():
    assert said("## Done\n```\n# run\n\n## Next\n- Ship it") == [("done", "# run"), ("next_steps", "Ship it")]


def test_dashes_under_a_sentence_are_a_rule():
    assert said("## Done\nBuilt the parser.\n---\n") == [("done", "Built the parser.")]


@pytest.mark.parametrize(
    "headings",
    [
        ("2027-01-02 09:00 - Handoff", "2027-01-02 16:30 - Handoff", "2027-01-03 08:00 - Handoff"),
        ("[2027-01-03] Retries", "[2027-01-01] Decisions on auth", "[2027-01-02] Parser"),
        ("Retries (Jan 3, 2027)", "A hotfix", "Parser - 2027-01-02"),
        ("Session 3", "Session 2", "Session 1"),
    ],
)
@pytest.mark.parametrize("count", [1, 3])
def test_logs(headings, count):
    entries = [f"## {heading}\n\n### Done\n- Work\n\n---\n\n" for heading in headings[:count]]
    handoffs = read_handoffs("# Agent Handoffs\n\nAppend only.\n\n" + "".join(entries))
    assert [(handoff.title, handoff.line, handoff.end) for handoff in handoffs] == [
        (heading, 5 + 7 * index, 8 + 7 * index) for index, heading in enumerate(headings[:count])
    ]
    assert all([item.text for item in handoff.items if item.kind != META] == ["Work"] for handoff in handoffs)


def test_a_log_whose_parts_have_the_level_of_its_entries():
    handoffs = read_handoffs("## 2027-01-01\n## Done\n- A\n## 2027-01-02\n## Done\n- B\n## Next\n- C")
    assert [[item.text for item in handoff.items] for handoff in handoffs] == [["A"], ["B", "C"]]


def test_handoffs_pasted_one_after_another_are_a_log():
    assert [handoff.line for handoff in read_handoffs(NOTE + NOTE + NOTE)] == [1, 14, 27]


@pytest.mark.parametrize(
    "text",
    [
        "# Handoff\n## Status (2027-01-02)\nA\n## Done (2027-01-02)\n- B\n## Next\n- C",
        "# Handoff\n## Status\nA\n## Next\n- B\n## Session 2027-01-01\nC\n## Session 2027-01-02\nD",
        "# Handoff\n## Done\n### 2027-01-01\n- A\n### 2027-01-02\n- B\n### 2027-01-03\n- C",
        "# Handoff\nBuilt the parser\n## Outage of 2027-01-01\nA",
    ],
)
def test_dated_sections_do_not_make_a_log(text):
    assert read(text).title == "Handoff"


@pytest.mark.parametrize(
    "headings",
    [
        ("## DONE (2027-01-03): the cart", "## DONE (2027-01-02): the tax"),
        ("### 2027-01-01 - A", "### 2027-01-02 - B", "## 2027-01-03 - C", "## Session — D"),
        ("2027-01-01\n----------", "2027-01-02\n----------"),
    ],
)
def test_a_log_splits_the_same_way_whether_it_is_read_or_only_cut(headings):
    fenced = "```\n## 2020-01-01\n```\n<!--\n## 2020-01-02\n-->\n"
    text = "# Log\n\n" + "".join(f"{heading}\n\n- Work\n\n{fenced}\n" for heading in headings)
    pieces = split_log(text)
    assert [line for line, _ in pieces[1:]] == [handoff.line for handoff in read_handoffs(text)]
    assert len(pieces) == len(headings) + 1 and "\n".join(piece for _, piece in pieces) == text


@pytest.mark.parametrize(
    ("days", "appended", "newest"), [("123", False, 2), ("321", True, 0), ("111", False, 0), ("111", True, 2)]
)
def test_the_newest_entry_of_a_log(days, appended, newest):
    handoffs = read_handoffs("".join(f"## 2027-01-0{day}\n- Work\n" for day in days))
    assert newest_first(handoffs, appended=appended)[0] is handoffs[newest]
