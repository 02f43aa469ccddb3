"""`Next:` lines and waivers, as people type them."""

import pytest

from git_handoff.notes.message_lines import next_steps_in, waiver_in


@pytest.mark.parametrize(
    ("body", "steps"),
    [
        ("Next: add jitter", ["add jitter"]),
        ("NEXT STEP: add jitter\r\n", ["add jitter"]),
        ("Prose first.\nnext steps:add jitter", ["add jitter"]),
        ("Next: add jitter\nto the delay\nSigned-off-by: A <a@example.com>", ["add jitter to the delay"]),
        (
            "Next steps:\n- add jitter\n  to the delay\n2. log it\n\nOther prose.",
            ["add jitter to the delay", "log it"],
        ),
        ("Next:\n\n* [ ] add jitter", ["add jitter"]),
        ("Next steps:\n  add jitter", ["add jitter"]),
        ("Next: to be continued", []),
        ("```sh\nmake\n\nNext: add jitter", ["add jitter"]),
        ("Next: None.", ["none"]),
        ("Next: continue the port of the parser", ["continue the port of the parser"]),
        ("Next: 添加抖动", ["添加抖动"]),
        ("Squashed commit of the following:\n\n    Retry\n\n    Next: add jitter", ["add jitter"]),
        ("Next:\nadd jitter\nto the delay", ["add jitter to the delay"]),
        ("Next:", []),
        ("Next:\n\nOther prose.", []),
        ("Next:\n# Please enter the commit message", []),
        ("Next:\nSigned-off-by: A <a@example.com>", []),
        ("Next: ...", []),
        ("Next: Continue.", []),
        ("Next: keep working on it", []),
        ("Next: <the next step>", []),
        ("Next: TBD", []),
        ("Next:\n- TODO", []),
        ("What comes next: jitter", []),
        ("Handoff-Next: add jitter", []),
        ("# Next: add jitter", []),
        ("node{\n\tNext: nil,\n}", []),
        ("```go\nNext: nil,\n```", []),
    ],
)
def test_next_steps(body, steps):
    assert next_steps_in(f"Retry\n\n{body}") == steps


@pytest.mark.parametrize(
    ("value", "reason"), [("hot fix", "hot fix"), ("0", ""), ("False", ""), (" no ", "")]
)
def test_waivers(value, reason):
    assert waiver_in(f"Retry\n\n    handoff-skip: {value}\n") == reason


def test_a_folded_waiver_is_read_whole():
    assert waiver_in("Retry\n\nHandoff-Skip: the site\n is down\nHandoff: Retry\n") == "the site is down"


@pytest.mark.parametrize(
    "message",
    [
        "Retry (#7)\n\n* Retry\n\nNext: add jitter\n\n* Add jitter\n\nNext:\n- log it\n- test it\n",
        "Squashed commit of the following:\n\n    Next:\n    - log it\n    - test it\n\n    Next: retry\n",
    ],
)
def test_a_squash_gives_the_steps_of_its_newest_commit(message):
    assert next_steps_in(message) == ["log it", "test it"]
