"""Where projects keep their handoffs, and what only looks like one."""

import pytest

from git_handoff.discovery import find_handoffs, open_for_reading
from git_handoff.git.repo import Repo
from git_handoff.places import HANDOFF

STATE = "# Cart\n\n## Done\n\n- Totals add up\n\n## Next Steps\n\n- Add coupons\n"
PROSE = "# Handoffs\n\nAn agent can pass a conversation to another.\n"


def found_among(repo, files):
    for path, text in files.items():
        repo.write(path, text)
    with Repo(str(repo.path)) as opened:
        return find_handoffs(opened)


@pytest.mark.parametrize(
    "path",
    [
        "docs/HANDOFF.md",
        ".claude/handoff.md",
        "packages/cart/SESSION_HANDOFF.md",
        "AI-HANDOVER.txt",
        "memory-bank/activeContext.md",
        "memory-bank/progress.md",
        ".planning/STATE.md",
        ".planning/phases/02-cart/.continue-here.md",
        ".serena/memories/session_handoff.md",
    ],
)
def test_a_known_place_counts_in_any_language(repo, path):
    assert found_among(repo, {path: "Hier steht, wie weit wir sind.\n"}) == [path]


def test_what_is_only_about_handoffs_does_not_count(repo):
    files = dict.fromkeys(
        ["docs/handoffs.md", "docs/handoffs/filters.md", "docs/adr-handoff-format.md"], PROSE
    )
    files |= dict.fromkeys(
        [".claude/commands/handoff.md", "skills/handoff/SKILL.md", "src/handoff.py"], STATE
    )
    files |= dict.fromkeys(["docs/HANDOFF_TEMPLATE.md", "docs/archive/HANDOFF.md", "docs/progress.md"], STATE)
    assert found_among(repo, files | {"HANDOFF.md": STATE, ".planning/ROADMAP.md": STATE}) == []


def test_a_series_is_named_whole_so_that_the_next_file_counts(repo):
    files = {"thoughts/shared/handoffs/cart/2027-01-04_totals.md": PROSE}
    files |= {"docs/2027-01-03-cart-handoff.md": STATE, "docs/2027-01-04-tax-handoff.md": STATE}
    assert found_among(repo, files) == ["docs/*handoff*", "thoughts/shared/handoffs"]


def test_of_a_fixed_set_only_the_files_that_hold_state_count(repo):
    names = [
        "STATUS.md",
        "NEXT_ACTIONS.md",
        "LOG.md",
        "LOG-ARCHIVE.md",
        "WORKFLOW.md",
        "TRUST.md",
        "state.json",
    ]
    found = found_among(repo, {f".ai/handoff/{name}": STATE for name in names})
    assert found == [".ai/handoff/LOG.md", ".ai/handoff/NEXT_ACTIONS.md", ".ai/handoff/STATUS.md"]


def test_readers_look_there_until_there_are_settings(repo):
    repo.stage("docs/HANDOFF.md", STATE)
    with open_for_reading(str(repo.path)) as project:
        assert project.places.role("docs/HANDOFF.md") == HANDOFF
    repo.write(".handoff.toml", "paths = []\n")
    with open_for_reading(str(repo.path)) as project:
        assert project.places.role("docs/HANDOFF.md") != HANDOFF


def test_a_dated_handoff_counts_beside_a_fixed_one_in_any_language(repo):
    files = dict.fromkeys(["HANDOFF.md", "docs/SESSION_HANDOFF_2027-01-04.md"], "Hier stehen wir.\n")
    assert found_among(repo, files) == ["docs/*HANDOFF*"]
