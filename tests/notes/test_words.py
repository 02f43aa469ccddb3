"""When two texts are the same item, and when an edit says something new."""

import pytest

from git_handoff.notes.words import first_release_id, item_id, wording


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Plugins may be written in C++", "Plugins may be written in C#"),
        ("Plugins may be written in C++", "Plugins may be written in C"),
        ("Pinning numpy<2 failed", "Pinning numpy>2 failed"),
        ("Use a == b", "Use a != b"),
        ("git branch -d failed", "git branch -D failed"),
        ("Ignore *.py", "Ignore .py"),
        ("Call `save!`", "Call `save`"),
        ("Override __init__ here", "Override init here"),
        ("The offset is -5", "The offset is 5"),
        ("It costs $5", "It costs €5"),
        ("Pin it to 1.2", "Pin it to 1-2"),
        ("The build is ✅", "The build is ❌"),
    ],
)
def test_a_symbol_tells_items_apart(one, other):
    assert item_id(one) != item_id(other)


@pytest.mark.parametrize(
    "text",
    [
        "Use SQLite, not db.py",
        "use  sqlite\nnot db.py.",
        "**Use SQLite**, not `db.py`!",
        'Use "SQLite": *not* db.py',
    ],
)
def test_spacing_case_and_markup_do_not(text):
    assert item_id(text) == item_id("use sqlite not db.py")


def test_plain_words_keep_the_id_of_the_first_release():
    text = "Use SQLite, because there is no server to run"
    assert item_id(text) == first_release_id(text) == "t8md9p3"


@pytest.mark.parametrize(
    "date",
    [
        "2027-01-04",
        "2027-01-04T16:30:05Z",
        "2027/1/4 16:30 UTC",
        "04.01.2027",
        "1/4/27",
        "January 4th, 2027",
        "Mon 4 Jan 2027, 3pm",
        "4 de enero de 2027",
        "2027年1月4日",
        "2027년 1월 4일",
        "ae84aee",
    ],
)
def test_a_date_or_commit_id_is_no_wording(date):
    assert wording(f"Deployed the cart ({date}) again") == wording("deployed the cart, again")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Released version 9.0.0", "Released version 9.1.0"),
        ("Released v2024.1.5", "Released v2024.1.6"),
        ("Listen on localhost:8080", "Listen on localhost:9090"),
        ("Use Postgres instead of SQLite", "Use SQLite instead of Postgres"),
        ("Pinned numpy<2", "Pinned numpy>2"),
    ],
)
def test_a_version_an_order_or_an_operator_is(one, other):
    assert wording(one) != wording(other)
