"""The Working Tree list: what we write, we read back as cover for every path."""

from hypothesis import given
from hypothesis import strategies as st

from git_handoff.gate.freshness import spend
from git_handoff.gate.work import Work
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.working_tree import MAX_ENTRIES, listed_paths, listing

NAMES = st.sampled_from(["a", "b", "c d", "é", "x`y", "new\nline", "hidden", *"efghijklmn"])
PATHS = st.lists(NAMES, min_size=1, max_size=4).map(lambda names: "/".join(names) + ".py")


def listed(section):
    return listed_paths(read_handoffs(f"# Handoff\n\n## Working Tree\n\n{section}\n")[0])


@given(st.dictionaries(PATHS, st.integers(1, 5000), min_size=1, max_size=60))
def test_a_listing_is_short_and_covers_exactly_its_work(work):
    lines = listing(work, hide=lambda name: "hidden" in name)
    tops = {path.partition("/")[0] if "/" in path else "." for path in work}
    assert len(lines) <= max(MAX_ENTRIES, len(tops)) + 1 and "hidden" not in "".join(lines)
    left, rest = listed("\n".join(lines)), Work(work)
    spend(left, rest)
    assert rest.total() == 0 and not any(left.values())


def test_lists_written_by_hand():
    section = """Uncommitted:

- src/a.py (+10/-2)
- `src/b.py`: 1,200 lines
- `docs/`

Committed:

- src/old.py

```
 M src/c.py
```"""
    assert listed(section) == {"src/a.py": 12, "src/b.py": 1200, "docs/": None}
    assert listed("```\n M src/c.py\n?? new/\n```") == {"src/c.py": None, "new/": None}
    assert listed("Clean; `src/a.py` is committed.") == {}
