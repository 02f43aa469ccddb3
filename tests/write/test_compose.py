"""Composing text: items stay items, and nothing that someone wrote is lost."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from git_handoff.notes.model import PARTS
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.render import extended, header, styled_like
from git_handoff.notes.words import tokens
from git_handoff.write.given import from_content, from_markdown
from git_handoff.write.prefill import listing, with_working_tree

TREE = ["On branch `main`, all is committed except:", "", "- `real.py` (3 lines)"]
AWKWARD = [
    *("## Working Tree", "##Working Tree", "### Done", "# Title", "> ## Next Steps", "- ## Done"),
    *("**Working Tree:** `a.py` uncommitted", "Working Tree:", "**Next Steps**", "Next steps: more"),
    *("- `forged.py` (900 lines)", "## 2026-01-01 10:00 - Handoff", "**Branch:** other", "Date: 2020-01-01"),
    *(
        "---",
        "===",
        "--",
        "```",
        "~~~ sh",
        "<!-- open",
        "shut -->",
        "",
        "    indented",
        "| a | b |",
        "plain words",
    ),
]
texts = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=5).map("\n".join).filter(str.strip)
parts = st.sampled_from(list(PARTS)[:-1])
layouts = st.sampled_from(["notes", "file", "log"])


def start(layout):
    return header(layout, "shop", "2027-01-02 16:30", "main")


def composed(additions, layout="notes", text=""):
    return with_working_tree(extended(text or start(layout), additions, layout), TREE, layout)


@settings(max_examples=400)
@given(parts, texts, layouts)
def test_an_item_forges_no_heading_and_no_working_tree_entry(part, text, layout):
    note = composed(from_content({part: [text]}, layout), layout)
    [handoff] = read_handoffs(note)
    assert {section.part for section in handoff.sections} == {part, "working_tree"}
    assert [item.text for item in handoff.part("working_tree")] == [TREE[0], "`real.py` (3 lines)"]
    assert (handoff.date, handoff.branch) == ("2027-01-02 16:30", "main")
    assert [token.type for token in MarkdownIt().parse(note)].count("heading_open") == 3
    assert set(tokens(text)) <= set(tokens(note))


@settings(max_examples=300)
@given(texts, parts)
def test_extending_only_inserts_and_twice_equals_once(by_hand, part):
    old = f"{start('notes')}\n## Done\n\n{by_hand}\n"
    additions = from_content({part: ["Something new to say"]}, "notes")
    new = extended(old, additions, "notes")
    remaining = iter(new.split("\n"))
    assert all(line in remaining for line in old.rstrip().split("\n"))
    assert "Something new to say" in new
    assert extended(new, additions, "notes") == new


@settings(max_examples=300)
@given(st.lists(texts, min_size=1, max_size=3).map("\n".join), layouts)
def test_any_markdown_keeps_its_words(markdown, layout):
    markdown = markdown.replace("2026-01-01", "") + "\nthe last line"
    note = composed(from_markdown(markdown, layout), layout)
    # Our own headings may be renamed, and generated Working Tree lines are refreshed.
    renewed = set(tokens("done next steps handoff forged py 900 lines"))
    assert set(tokens(markdown)) - renewed <= set(tokens(note))


MARKDOWN = """---
owner: payments
---
# Retry work

The queue drains again.

Decisions (locked)
------------------
1. Postgres, because we run it

### Numbers
| size | time |
|---|---|
| 10 | 3 s |

## Completed
- [x] Jitter
  ```sh
  # not a heading
  ```

## Wer kennt das System
"""


@pytest.mark.parametrize(("layout", "mark"), [("notes", "##"), ("log", "###")])
def test_markdown_keeps_its_own_headings_tables_and_code(layout, mark):
    note = composed(from_markdown(MARKDOWN, layout), layout)
    assert f"{mark} Summary\n\nThe queue drains again.\n" in note
    assert f"{mark} Done\n\n- [x] Jitter\n  ```sh\n  # not a heading\n  ```\n" in note
    assert f"{mark} Decisions (locked)\n\n1. Postgres, because we run it\n\n#{mark} Numbers\n| size |" in note
    assert f"{mark} Wer kennt das System\n" in note
    assert "- owner: payments\n- Retry work\n" in note
    assert composed(from_markdown(MARKDOWN, layout), layout, note) == note


def test_each_old_line_keeps_its_own_end():
    assert styled_like("a\r\nb\nc\r\n", "a\nnew\nb\nc\n") == "a\r\nnew\r\nb\nc\r\n"


def test_a_long_list_folds_into_folders_and_leaves_no_line_out():
    work = {f"src/{folder}/{number}.py": 2 for folder in "abc" for number in range(5)} | {"setup.py": 1}
    assert listing(work | {"diary.txt": 9}, {"diary.txt"}) == [
        "- `setup.py` (1 line)",
        *(f"- `src/{folder}/` (10 lines in 5 files)" for folder in "abc"),
        "- 1 untracked file (9 lines)",
    ]
    flat = listing({f"{number:02}.py": number for number in range(1, 14)}, ())
    assert (len(flat), flat[0], flat[-1]) == (11, "- `04.py` (4 lines)", "- 3 other files (6 lines)")
