"""Properties of the trailer writer, with git itself as the reader."""

import subprocess

from hypothesis import given, settings
from hypothesis import strategies as st

from git_handoff.git.message import parse, with_trailers, without_trailers

TRAILERS = [("Handoff", "Reconnect: now # backs off"), ("Handoff-File", "HANDOFF.md")]
KEYS = [key for key, _ in TRAILERS]
LINES = st.sampled_from(
    [
        "",
        " ",
        "# a comment",
        "#",
        "---",
        "Note: prose",
        "  indented",
        "Signed-off-by: A <a@example.com>",
        "(cherry picked from commit 1234567)",
        "https://example.com/page",
        "Handoff-Id: 7",
        "Key:",
        "plain words",
    ]
) | st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=20)
MESSAGES = st.builds(
    lambda lines, end: "\n".join(["Subject", *lines]) + end,
    st.lists(LINES, max_size=8),
    st.sampled_from(["", "\n"]),
)


def stamped(text, edited):
    message = parse(text, edited=edited, configured_comment=lambda: "#")
    return with_trailers(without_trailers(message, KEYS, ["Handoff-File"]), TRAILERS).text


@given(MESSAGES, st.booleans())
def test_nothing_is_lost_and_twice_equals_once(text, edited):
    once = stamped(text, edited)
    ours = [f"{key}: {value}" for key, value in TRAILERS]
    assert [line for line in once.split("\n") if line.strip() and line not in ours] == [
        line for line in text.split("\n") if line.strip()
    ]
    assert stamped(once, edited) == once


@settings(max_examples=200)
@given(MESSAGES, st.booleans())
def test_git_parses_what_we_write(text, edited):
    def git(*arguments, stdin):
        return subprocess.run(["git", *arguments], input=stdin, capture_output=True, check=True).stdout

    cleaned = git("stripspace", *["--strip-comments"] * edited, stdin=stamped(text, edited).encode())
    parsed = git("interpret-trailers", "--parse", "--no-divider", stdin=cleaned).decode().split("\n")
    unsigned = [line for line in parsed if not line.startswith("Signed-off-by")]  # a sign-off stays last
    assert unsigned[-3:-1] == [f"{key}: {value}" for key, value in TRAILERS]
