"""Reading and editing MEMORY.md, as pure functions."""

from codecs import BOM_UTF8

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from git_handoff.errors import HandoffError
from git_handoff.notes.facts import BUCKETS
from git_handoff.notes.model import KINDS
from git_handoff.notes.words import item_id
from git_handoff.write import memory_file
from git_handoff.write.memory_file import facts_in, with_fact, without_facts

BY_HAND = """\
# Shop: what we know

Read this first.

## Decisions made

* **Queue:** use Redis, because we run it already #infra
  - Kafka was too heavy

### Billing

1. Prices are whole cents, since floats drift

## Conventions

```
- not a fact
```

## Open questions

- [x] Which region?
- [ ] Who owns the pager?
- (none)
"""


def said(data):
    return [(KINDS[fact.part], fact.text) for fact in facts_in(data)]


@pytest.mark.parametrize("mark", [b"", BOM_UTF8])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_hand_written_file_is_read_however_it_was_saved(mark, ending):
    data = mark + BY_HAND.replace("\n", ending).encode()
    assert said(data) == [
        ("other", "Read this first."),
        ("decision", "**Queue:** use Redis, because we run it already; Kafka was too heavy"),
        ("decision", "Prices are whole cents, since floats drift"),
        ("other", "Which region?"),
        ("thread", "Who owns the pager?"),
    ]
    assert facts_in(data)[1].tags == ("infra",)


def test_a_new_file_gets_a_title_and_one_line_for_each_fact():
    data, first, _ = with_fact(b"", "convention", "Times are UTC", ["Time, db"])
    data, second, _ = with_fact(data, "convention", "Money is\nin cents")
    assert data.decode() == (
        f"# Memory\n\n## Conventions\n\n- Times are UTC #time #db <!-- id: {first.id} -->\n"
        f"- Money is in cents <!-- id: {second.id} -->\n"
    )


def test_a_fact_goes_under_the_heading_that_people_chose():
    data, fact, _ = with_fact(BY_HAND.encode(), "decision", "Ship weekly, because review is slow")
    assert data.decode().split("\n")[fact.line - 2] == "  - Kafka was too heavy"


def test_another_spelling_is_known_but_another_number_or_symbol_is_not():
    data, first, _ = with_fact(b"", "convention", "Use Python 3.11 and C++")
    again, same, is_new = with_fact(data, "convention", "use  `python` 3.11, and c++.")
    assert (again, same.id, is_new) == (data, first.id, False)
    for other in ("Use Python 3.12 and C++", "Use Python 3.11 and C#", "Use Python 3.11 and C"):
        data, _, is_new = with_fact(data, "convention", other)
        assert is_new
    assert len({fact.id for fact in facts_in(data)}) == 4


def test_an_id_survives_rewording_by_hand():
    data, fact, _ = with_fact(b"", "convention", "Times are UTC")
    assert facts_in(data.replace(b"Times are", b"We store all times in"))[0].id == fact.id


def test_a_known_fact_gains_tags_only_on_a_line_of_ours():
    data, _, _ = with_fact(b"## Conventions\n- Tabs, never spaces\n", "convention", "Times are UTC", ["db"])
    assert with_fact(data, "convention", "Tabs, never spaces", ["style"])[0] == data
    assert facts_in(with_fact(data, "convention", "Times are UTC", ["time"])[0])[1].tags == ("db", "time")


@pytest.mark.parametrize(
    "text",
    [
        "Branch: names are short",
        "Dead ends: go in notes",
        "# is a comment",
        "See ticket #123",
        "日付はUTCで保存",
    ],
)
def test_a_fact_that_looks_like_structure_stays_a_fact(text):
    data, _, _ = with_fact(b"", "convention", text)
    data, _, _ = with_fact(data, "convention", "Times are UTC")
    assert said(data) == [("convention", text), ("convention", "Times are UTC")]


@pytest.mark.parametrize(
    ("text", "tags"),
    [("", []), ("...", []), ("n/a", []), ("a\0b", []), ("a\udcffb", []), ("Fine text", ["1"])],
)
def test_bad_input_is_refused(text, tags):
    with pytest.raises(HandoffError):
        with_fact(b"", "thread", text, tags)


def test_an_open_code_fence_cannot_swallow_a_fact():
    with pytest.raises(HandoffError, match="would not be read back"):
        with_fact(b"## Open Threads\n\n```\ncode\n", "thread", "Who owns the pager?")


def test_forgetting_takes_nested_bullets_along_and_leaves_the_bom():
    data = BOM_UTF8 + b"- Use Redis\r\n  - we run it already\r\n- Times are UTC"
    assert without_facts(data, facts_in(data)[:1]) == BOM_UTF8 + b"- Times are UTC"


STRUCTURE = [f"## {heading}" for heading in BUCKETS.values()]
STRUCTURE += ["# Title", "### Deeper", "", "  ", "---", "===", "Decisions", "**Decisions:**", "| a | b |"]
STRUCTURE += ["|---|---|", "```\n## Decisions\n```", "<!-- a\n- b -->", "> quoted", "## 2027-01-02"]
PROSE = st.text("abcé日 #*:\t\u2028\x0c", max_size=12)
LINES = st.sampled_from(STRUCTURE) | st.builds(
    str.__add__, st.sampled_from(["- ", "  - ", "* ", "1. ", "- [x] ", "", "    "]), PROSE
)


@st.composite
def saved_files(draw):
    endings = st.sampled_from(draw(st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n", "\r"]])))
    text = "".join(line + draw(endings) for line in draw(st.lists(LINES, max_size=14)))
    return draw(st.sampled_from([b"", BOM_UTF8])) + (text + draw(st.just("") | LINES)).encode()


@settings(max_examples=300)
@given(saved_files(), st.sampled_from(list(BUCKETS)), PROSE)
def test_adding_only_inserts_and_twice_equals_once(data, kind, words):
    text = f"Remember this {words}"
    once, fact, is_new = with_fact(data, kind, text, ["tag"])
    assert is_new
    added = len(once) - len(data)
    assert any(once[:at] + once[at + added :] == data for at in range(len(data) + 1))
    assert once.startswith(BOM_UTF8) == data.startswith(BOM_UTF8)
    assert with_fact(once, kind, text, ["tag"]) == (once, fact, False)
    assert [pair for pair in said(once) if pair != (kind, fact.text)] == said(data)
    if (
        b"\r\n" in data
        and b"\n" not in data.replace(b"\r\n", b"")
        and b"\r" not in data.replace(b"\r\n", b"")
    ):
        assert once.count(b"\n") == once.count(b"\r\n")


@settings(max_examples=150)
@given(saved_files(), st.data())
def test_forgetting_removes_one_run_of_lines_and_no_other_byte(data, chosen):
    data, _, _ = with_fact(data, "thread", "Who owns the pager?")
    fact = chosen.draw(st.sampled_from(facts_in(data)))
    lines = data.removeprefix(BOM_UTF8).splitlines(keepends=True)
    kept = without_facts(data, [fact]).removeprefix(BOM_UTF8)
    assert kept == b"".join(lines[: fact.line - 1] + lines[fact.end :])
    assert all(other == fact or not fact.line <= other.line <= fact.end for other in facts_in(data))


def test_a_fact_is_refused_where_it_would_change_how_others_are_read():
    with pytest.raises(HandoffError, match="would not be read back"):
        with_fact(b"- ```\n\n### Notes\n\nThe ledger is pure", "decision", "Keep cents, for exactness")


def test_a_fact_keeps_its_id_beside_no_break_spaces():
    [fact] = facts_in(
        "## Decisions\n\n- Use SQLite #storage <!-- id: t8md9p3 -->\n".replace("- ", "-\xa0").encode()
    )
    assert (fact.text, fact.tags, fact.id) == ("Use SQLite", ("storage",), "t8md9p3")


@pytest.mark.parametrize(
    "start", [b"", b"\xef\xbb\xbf## Decisions\r\n\r\n* Use tabs\r\n\r\n## Other\r\n\r\nText"]
)
def test_filling_equals_adding_one_by_one_and_seldom_parses_the_file(start, monkeypatch):
    facts = [
        (kind, f"Rule {number} holds", (), "") for number in range(40) for kind in ("decision", "thread")
    ]
    facts = [(kind, f"{text} for each {kind}", tags, name) for kind, text, tags, name in facts]
    facts[20:20] = [
        (*facts[19][:2], ("billing",), ""),
        facts[3],
        ("thread", "Another text", (), item_id(facts[1][1])),
    ]
    expected = start
    for fact in facts:
        expected = memory_file.with_fact(expected, *fact)[0]
    parsed = []
    monkeypatch.setattr(memory_file, "facts_in", lambda data: parsed.append(data) or facts_in(data))
    memory = memory_file.Filling(start)
    assert all(memory.add(*fact, 200) for fact in facts) and memory.data == expected
    assert len([data for data in parsed if len(data) > 200]) < 12
    assert not memory.add("thread", "One too many", (), "", 80) and memory.data == expected
