"""Settings, and the roles that they give to paths."""

import pytest

from git_handoff.errors import HandoffError
from git_handoff.places import HANDOFF, IGNORED, MEMORY, WORK, Places
from git_handoff.settings import Settings, load_settings


def load(text, name=".handoff.toml"):
    return load_settings({name: text.encode()}.get)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("allowance = 3\n", ".handoff.toml"),
        ("\ufeff# Ours\r\n\r\nallowance = 3\r\n", ".handoff.toml"),
        ("[tool.handoff]\nallowance = 3\n", ".handoff.toml"),
        ("[project]\nname = 'x'\n[tool.handoff]\nallowance = 3\n", "pyproject.toml"),
    ],
)
def test_forms(text, name):
    assert load(text, name) == Settings(allowance=3, source=name)


def test_a_pyproject_without_our_table_is_no_settings_file():
    assert load("dependencies = ['git-handoff']", "pyproject.toml") == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max-lines = 3", 'did you mean "max_lines"'),
        ("[rules]\nvauge = 'off'", 'did you mean "vague"'),
        ("[rules]\nallowance = 3", "move it above"),
        ("[rules]\nsecret = 'warn'", "cannot be lowered"),
        ("allowance = '3'", "whole number"),
        ("allowance = true", "whole number"),
        ("gate = 'never'", 'one of "commit", "push"'),
        ("paths = ['../x']", "inside the repository"),
        ("ignore = [1]", "list of strings"),
        ("allowance 3", "line 1"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(HandoffError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("path", "role"),
    [
        (".handoff/notes/2027-01/a.md", HANDOFF),
        (".handoff/notes/script.py", WORK),
        ("Handover.MD", HANDOFF),
        ("src/HANDOFF.md", WORK),
        ("team/notes/a.md", HANDOFF),
        (".serena/memories/a/b.md", MEMORY),
        ("docs/memory/current-state.md", WORK),
        ("a/b/vendor/x.c", IGNORED),
        ("a/x.snap", IGNORED),
        ("docs/api/x/y.html", IGNORED),
        ("src/docs/api/y.html", WORK),
        ("app/[id]/page.ts", IGNORED),
        ("app/i/page.ts", WORK),
    ],
)
def test_roles(path, role):
    settings = Settings(ignore=("vendor/", "*.snap", "docs/api/**", "app/[id]/*"), paths=("./team/notes",))
    assert Places(settings, has_log=False).role(path) == role


def test_a_log_makes_the_files_beside_it_memory():
    assert Places(Settings(), has_log=True).role("docs/memory/current-state.md") == MEMORY


@pytest.mark.parametrize(
    ("settings", "ignored", "work"),
    [
        (Settings(ignore=("**", "!src/**")), "docs/a.md", "src/a.py"),
        (Settings(extend_ignore=("gen/",)), "a/uv.lock", "src/a.py"),
        (Settings(extend_ignore=("!Cargo.lock",)), "uv.lock", "Cargo.lock"),
        (Settings(ignore=("docs/", "!*.py", "docs/conf.py")), "docs/conf.py", "docs/make.py"),
    ],
)
def test_the_last_ignore_pattern_decides(settings, ignored, work):
    places = Places(settings, has_log=False)
    assert (places.role(ignored), places.role(work)) == (IGNORED, WORK)


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("team/STATUS.md", HANDOFF),
        ("team/README.md", WORK),
        ("team/handoff-template.md", WORK),
        ("team/2027-01-04-mail-template.md", HANDOFF),
        ("team/check.sh", WORK),
        ("NOTES", HANDOFF),
        (".serena/memories/session_handoff.md", HANDOFF),
        (".serena/memories/style.md", MEMORY),
    ],
)
def test_in_a_folder_only_prose_that_holds_state_is_a_handoff(path, role):
    places = Places(Settings(paths=("team", "NOTES", ".serena/memories/session_handoff.md")), has_log=False)
    assert places.role(path) == role and places.is_scanned(path)


def test_what_lies_beside_handoffs_is_scanned_and_git_is_asked_for_it(repo):
    scanned = [
        ".handoff/notes/session",
        ".handoff/deploy.yaml",
        "HANDOFF.md~",
        "HANDOFF.md.orig",
        "#HANDOFF.md#",
    ]
    scanned += [".HANDOFF.md.swp", "HANDOFF.md.~1~", "docs/Hand-Over.txt", "a/handoffs/b.md", "MEMORY.md.bak"]
    scanned += ["docs/status.md.orig", "HANDOFF", "HANDOFF copy.md"]
    others = ["src/handoff.py", "src/handoff.py.orig", "src/git_handoff/a.txt", "README.md", "handoffs/a.py"]
    for path in scanned + others:
        repo.write(path, "x")
    places = Places(Settings(paths=("docs/status.md",)), has_log=False)
    listed = repo.git("ls-files", "-zo", "--", *places.scanned_pathspecs()).stdout.split("\0")
    assert sorted(filter(places.is_scanned, listed)) == sorted(scanned)
