"""Each content rule fires on what it is for, and on nothing that is well written or was there before."""

import inspect
import re
from importlib import import_module

import pytest

from git_handoff.findings import RULES
from git_handoff.places import Places
from git_handoff.rules.document import Context, Document
from git_handoff.rules.registry import content_findings
from git_handoff.settings import Settings
from support import PROJECT, made_up_key

GOOD = """\
# Handoff - shop
**Date:** 2027-01-02 16:30 UTC | **Branch:** feat/retry
## Summary
Reconnect now backs off exponentially in the client
## Next Steps
- Handle the refund event
"""
TREE = ("src", "src/app.py")


def findings(text, old="", path="HANDOFF.md", earlier=(), subjects=(), **settings):
    chosen = Settings(**settings)
    documents = [Document(f"{index}.md", "handoff", text) for index, text in enumerate(earlier)]
    context = Context(chosen, TREE.__contains__, lambda: documents, subjects.__contains__)
    return content_findings(Document(path, Places(chosen, has_log=True).role(path), text, old), context)


def rules(*arguments, **options):
    return [finding.rule for finding in findings(*arguments, **options)]


def with_item(heading, item):
    return f"{GOOD}## {heading}\n- {item}\n"


FAULTS = [
    ("placeholder", "Done", "[What was done]"),
    ("conflict-marker", "Done", "Built it\n<<<<<<< HEAD\n- Ours\n=======\n- Theirs\n>>>>>>> main"),
    ("transcript", "Notes", "User: can you fix it?\n- **Assistant:** Sure.\n- User: thanks"),
    ("no-reason", "Decisions", "Use Redis for caching"),
    ("no-reason", "Decisions", "Chose Postgres over MySQL #storage"),
    ("no-reason", "Decisions", "**Database:** Postgres"),
    ("no-cause", "Dead Ends", "Tried polling"),
    ("no-cause", "Dead Ends", "Tried the websocket client, but it didn't work."),
    ("no-cause", "Dead Ends", "Upgrading the driver: no luck"),
    ("vague", "Done", "Worked on stuff"),
    ("vague", "Done", "Various fixes and improvements."),
    ("vague", "Next Steps", "Continue where I left off"),
    ("vague", "In Progress", "Auth refactor"),
    ("long-rationale", "Decisions", "Use SQLite because " + "it is small and " * 30),
    ("dangling-path", "Done", "Capped the retries in `src/client.py`"),
]


@pytest.mark.parametrize(("rule", "heading", "item"), FAULTS)
def test_a_fault_is_reported_once_and_only_when_added(rule, heading, item):
    text = with_item(heading, item)
    (finding,) = findings(text)
    assert (finding.rule, finding.line) == (rule, 9 if rule == "conflict-marker" else 8)
    assert rules(text + "## Done\n- Capped retries at five\n", old=text) == []
    assert rules(text, rules={rule: "off"}) == []


@pytest.mark.parametrize(
    ("heading", "item"),
    [
        ("Decisions", "Use SQLite because it needs no server"),
        ("Decisions", "Use SQLite: no server"),
        ("Decisions", "SQLite over Postgres (no server)"),
        ("Decisions", "Pin the driver to avoid the TLS crash"),
        ("Decisions", "Pin the driver until the TLS crash is fixed"),
        ("Decisions", "Use SQLite\n  - No server to run"),
        ("Decisions", "Use SQLite\n- Why: no server"),
        ("Decisions", "None"),
        ("Decisions", "Wir nehmen SQLite statt Postgres"),
        ("Decisions", "Usar Redis para la caché"),
        ("Decisions", "缓存使用 Redis"),
        ("Dead Ends", "Polling hit the rate limit"),
        ("Dead Ends", "Tried polling, got throttled"),
        ("Dead Ends", "The upgrade failed with a linker error"),
        ("Dead Ends", "Tried polling, the API throttled us, gave up"),
        ("Done", "Fixed the login bug"),
        ("Done", "Various fixes:\n  - Capped retries"),
        ("Done", "Removed `src/client.py`"),
        ("Done", "Capped the retries in src/app.py and vendor/lib/a.py"),
        ("Done", "Datei src/client.py ist nicht mehr da"),
        ("Done", "Built it\n```\n<<<<<<< HEAD\n=======\n>>>>>>> main\n```"),
        ("Done", "Ported one\n- Ported two\n- ..."),
        ("Next Steps", "Add the tests in src/test_app.py"),
        ("In Progress", "Waiting on review"),
        ("Roles", "User: reads orders\n- Agent: refunds them"),
        ("Migration", "Status: TODO"),
        ("Migration", "TODO\n  - Move the orders table"),
    ],
)
def test_good_writing_passes(heading, item):
    assert rules(with_item(heading, item)) == []


def test_one_warning_is_given_three_times_at_most_unless_it_is_an_error():
    text = with_item("Decisions", "\n- ".join(f"Use tool {number}" for number in range(5)))
    assert len(rules(text)) == 3
    assert len(rules(text, rules={"no-reason": "error"})) == 5


def test_a_path_that_holds_a_secret_is_not_shown(gated):
    gated.stage("src/app.py", "")
    gated.stage("HANDOFF.md", with_item("Done", f"Capped the retries in `src/{made_up_key()}.py`"))
    said = gated.handoff("check", code=1).text
    assert "dangling-path" in said and made_up_key() not in said


def test_a_new_handoff_needs_a_next_step_and_the_state_of_git():
    bare = "# Handoff\n## Done\n- Added the retry loop\n- Capped the delay\n"
    assert rules(bare) == ["no-next-step", "no-git-state"]
    assert rules(bare + "\nAll pushed.\n## Next\n- None\n") == []
    assert rules(bare + "- Added the timeout\n", old=bare) == []
    assert rules(bare + "## Blocked\n- The sandbox rejects our key\n", old=bare) == ["no-next-step"]
    assert rules("# Übergabe\n## Arbeit\n- Die Wiederholung ist jetzt auf fünf begrenzt\n") == []


def test_what_a_note_takes_from_commit_messages_draws_no_finding(gated):
    gated.git("switch", "-qc", "topic")
    subjects = ["wip", "TODO", "Fix bugs", "Tidy the imports of src/old.py"]
    for subject in subjects:
        gated.work(lines=1)
        gated.commit_unchecked(f"{subject}\n\nNext: finish the rest")
    text = GOOD + "- finish the rest\n## Done\n" + "".join(f"- {subject}\n" for subject in subjects)
    gated.stage("HANDOFF.md", text)
    assert gated.json("check")["findings"] == []
    gated.stage("HANDOFF.md", text + "- Various improvements\n")
    assert [finding["rule"] for finding in gated.json("check")["findings"]] == ["vague"]
    gated.stage("HANDOFF.md", text)
    gated.commit_unchecked()
    gated.git("switch", "-q", "main")
    gated.git("merge", "--squash", "topic")
    assert gated.json("check")["findings"] == []


def test_repeating_the_last_handoffs():
    text = with_item("Notes", "The sandbox is slow on Mondays\n- Refunds need the second key")
    (finding,) = findings(text.replace("Reconnect", "Login"), earlier=[text])
    assert finding.rule == "repetitive" and "memory compact" in finding.help
    assert rules(text, earlier=[GOOD]) == []
    old = "# Log\n" + text.replace("## ", "### ").replace("# Handoff - shop", "## 2027-01-01")
    assert rules(old + old[6:].replace("2027-01-01", "2027-01-02"), old=old) == ["repetitive"]


@pytest.mark.parametrize(
    ("path", "fact", "expected"),
    [
        ("MEMORY.md", "Currently working on the refund flow", ["ephemeral"]),
        (".handoff/memory/testing.md", "The suite is red right now", ["ephemeral"]),
        (".serena/memories/session_handoff.md", "The suite is red right now", []),
        ("MEMORY.md", 'The button says "Buy right now"', []),
        ("MEMORY.md", "Run the linter before each commit", []),
    ],
)
def test_passing_state_in_memory(path, fact, expected):
    assert rules(f"## Conventions\n- {fact}\n", path=path) == expected


def sized(lines, title="# Handoff", word="Step"):
    return (
        "\n".join([title, *(f"- {word} {number} on the branch is next" for number in range(lines - 1))])
        + "\n"
    )


def budget(*arguments, **options):
    found = findings(*arguments, **options)
    return [(finding.line, finding.severity or "error") for finding in found if finding.rule == "over-budget"]


def test_budget_of_a_file():
    assert budget(sized(80) + "\n\n") == []
    assert budget(sized(81)) == budget(sized(81), old=sized(80)) == [(1, "error")]
    assert budget(sized(91), old=sized(90)) == [(1, "error")]
    assert (
        budget(sized(90, word="Other"), old=sized(90)) == budget(sized(85), old=sized(90)) == [(1, "warning")]
    )
    assert budget(sized(90, word="Long" * 50), old=sized(90)) == [(1, "error")]
    assert budget("é" * 1001, max_lines=10) == [(1, "error")]


def test_budget_of_memory():
    assert budget(sized(120), path="MEMORY.md") == budget(sized(500), path=".handoff/memory/a.md") == []
    assert budget(sized(121), path="MEMORY.md") == [(1, "error")]
    assert budget(sized(10), path="MEMORY.md", memory_max_lines=9) == [(1, "error")]


def test_each_entry_of_a_log_has_its_own_budget():
    short, long = sized(60, "## 2027-01-01", "A"), sized(90, "## 2027-01-02", "B")
    old = f"# Log\n{short}{long}"
    assert budget(old + sized(80, "## 2027-01-03", "C"), old=old) == []
    assert budget(old + sized(81, "## 2027-01-03", "B"), old=old) == [(152, "error")]
    assert budget(old + "- One more\n", old=old) == [(62, "error")]
    assert budget(old.replace("2027-01-02", "2027-01-02 Retries"), old=old) == [(62, "warning")]
    assert budget(f"# Log\n{long}", old=old) == []


def test_a_hand_kept_file_over_its_budget_is_given_a_command_that_fixes_it(gated):
    sections = "".join(sized(20, f"## Done in part {part}", f"Part {part} step") for part in range(5))
    gated.stage("HANDOFF.md", f"{GOOD}{sections}")
    (finding,) = [found for found in gated.json("check")["findings"] if found["rule"] == "over-budget"]
    assert finding["help"].endswith(": handoff memory compact HANDOFF.md")
    gated.handoff("memory", "compact", "HANDOFF.md")
    assert gated.rules("check") == []
    in_a_note = findings(sized(81), path=".handoff/notes/a.md")[0]
    assert in_a_note.rule == "over-budget" and "compact" not in in_a_note.help


def test_the_manual_agrees_with_the_declarations():
    page = (PROJECT / "docs/rules.md").read_text(encoding="utf-8")
    rows = [
        f"| [`{name}`](#{name}) | {rule.level} | {', '.join(rule.reads)} |" for name, rule in RULES.items()
    ]
    every_file = ", ".join(RULES["secret"].reads)
    assert "\n".join(rows).replace(every_file, "every checked file") in page
    parts = re.split(r"(?m)^### `(.+)`$", page)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    assert list(sections) == list(RULES)
    for name, rule in RULES.items():
        assert rule.help in " ".join(sections[name].split()), name


@pytest.mark.parametrize("name", RULES)
def test_a_declaration_names_the_rules_code(name):
    module, _, function = RULES[name].code.partition(":")
    loaded = import_module(f"git_handoff.{module}")
    assert callable(getattr(loaded, function)) if function else f'"{name}"' in inspect.getsource(loaded)


@pytest.mark.parametrize(
    ("rule", "heading"),
    [
        ("placeholder", "Done"),
        ("no-reason", "Decisions"),
        ("no-cause", "Dead Ends"),
        ("dangling-path", "Done"),
        ("vague", "Done"),
    ],
)
def test_the_examples_of_the_manual_fire_and_its_fixes_pass(rule, heading):
    section = (PROJECT / "docs/rules.md").read_text(encoding="utf-8").split(f"### `{rule}`")[1]
    example, fix = (section.split(f"- {label}: `")[1].split("`")[0] for label in ("Example", "Fix"))
    assert rules(with_item(heading, example)) == [rule]
    assert rules(with_item(heading, fix)) == []
