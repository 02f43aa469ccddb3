"""The properties of the three readers on arbitrary text, driven by atheris. Not part of the suite.

pip install atheris
python tests/fuzz.py reader|memory|trailers -max_total_time=180
"""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["git_handoff"]):
    from gate import test_message_editing
    from notes import test_reader_properties

    from git_handoff.errors import HandoffError
    from git_handoff.rules.document import Context, Document
    from git_handoff.rules.registry import content_findings
    from git_handoff.settings import Settings
    from git_handoff.text import decode
    from git_handoff.write.memory_file import facts_in, with_fact

# Bytes above 127 stand for these, so that the fuzzer reaches real structure early.
PIECES = [
    *test_reader_properties.MARKS,
    *test_reader_properties.FENCES,
    *("\n", "\n\n", "\r\n", "\n## Decisions\n", "\n## Working Tree\n", "\n## 2027-01-02 Handoff\n"),
    *(
        " <!-- id: h2bbbbb -->",
        "Signed-off-by: A",
        "src/a.py",
        " (3 lines)",
        "密",
        "İ",
        "\u2028",
        "\xa0",
        "²",
    ),
]


def reader(text):
    text = decode(text.encode())
    test_reader_properties.test_each_line_is_in_one_block_unless_empty_or_a_rule.hypothesis.inner_test(text)
    test_reader_properties.test_line_ends_change_nothing_and_summaries_are_one_line.hypothesis.inner_test(
        [text]
    )
    content_findings(Document("HANDOFF.md", "handoff", text), Context(Settings()))


def memory(text):
    data = text.encode()
    once, fact, is_new = with_fact(data, "decision", "Keep the ledger pure, for testing")
    added = len(once) - len(data)
    assert any(once[:at] + once[at + added :] == data for at in range(len(data) + 1))
    assert with_fact(once, "decision", fact.text) == (once, fact, False)
    assert [other.text for other in facts_in(once) if not (is_new and other == fact)] == [
        other.text for other in facts_in(data)
    ]


def trailers(text):
    for edited in (True, False):
        test_message_editing.test_nothing_is_lost_and_twice_equals_once.hypothesis.inner_test(
            f"Subject\n{text}", edited
        )


def main():
    check = {"reader": reader, "memory": memory, "trailers": trailers}[sys.argv.pop(1)]

    def run(data):
        with suppress(HandoffError):  # a refusal with its reason is no fault
            check("".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data))

    atheris.Setup(sys.argv, run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
