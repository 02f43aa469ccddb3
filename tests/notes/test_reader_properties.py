"""The reader loses nothing of any text, and outlines well-formed Markdown as markdown-it-py does."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from git_handoff.notes.markdown import read_items
from git_handoff.notes.markup import paths_in, plain
from git_handoff.notes.model import BULLET, CODE, HEADING, ROW
from git_handoff.notes.reader import read_handoffs
from git_handoff.notes.summary import next_line, summary_line
from support import PROJECT

MARKS = [
    "",
    "",
    "# ",
    "## ",
    "### ",
    "- ",
    "  - ",
    "1. ",
    "- [x] ",
    "> ",
    "    ",
    "\t",
    "| ",
    "**",
    "<!--",
    "-->",
]
MARKS += ["---", "===", "|---|", "`", ": ", ":** ", "Done", "Next", "Date: ", "2027-01-02 ", "Status", "✅ "]
FENCES = ["```", "~~~", "  ````", "> ```", "- ```"]
LINES = st.lists(st.sampled_from([*MARKS, "WORD", "WORD "]), max_size=4).map("".join) | st.sampled_from(
    FENCES
)


@st.composite
def messy_texts(draw):
    """Markup in any order, around words that each stand once."""
    pieces = "\n".join(draw(st.lists(LINES, max_size=25))).split("WORD")
    words = [f"q{chr(97 + index // 26)}{chr(97 + index % 26)}z" for index in range(len(pieces) - 1)]
    return "".join(piece + word for piece, word in zip(pieces, [*words, ""], strict=True)), words


@settings(max_examples=400)
@given(messy_texts())
def test_every_word_is_kept_at_its_line(case):
    text, words = case
    kept = []
    for handoff in read_handoffs(text):
        kept += [(item.text, item.line, item.end) for item in handoff.items]
        kept += [(section.heading, section.line, section.line) for section in handoff.sections]
        kept.append((handoff.title, handoff.line, handoff.end))
    for word in words:
        line = text.count("\n", 0, text.index(word)) + 1
        assert any(word in held and first <= line <= last for held, first, last in kept), word


@settings(max_examples=300)
@given(messy_texts().map(lambda case: case[0]) | st.text().filter(lambda text: "\r" not in text))
def test_each_line_is_in_one_block_unless_empty_or_a_rule(text):
    lines = text.split("\n")
    numbers = [number for block in read_items(lines) for number in range(block.line, block.end + 1)]
    assert numbers == sorted(set(numbers))
    for number, line in enumerate(lines, 1):
        assert number in numbers or not "".join(line.split()).strip("-*_>+")


@settings(max_examples=200)
@given(messy_texts())
def test_line_ends_change_nothing_and_summaries_are_one_line(case):
    handoffs = read_handoffs(case[0])
    assert read_handoffs("\ufeff" + case[0].replace("\n", "\r\n")) == handoffs
    assert all("\n" not in summary_line(handoff) + next_line(handoff) for handoff in handoffs)


@given(st.text("ab `*_\\[]()<>|./", max_size=30))
def test_plain_text_and_paths_invent_nothing(text):
    assert set(plain(text)) <= set(text) | set(" -")
    assert all(path in text for path in paths_in(text))


def our_outline(text):
    outline = []
    for block in read_items(text.split("\n")):
        if block.kind == HEADING:
            outline.append((HEADING, block.line, block.depth, block.text))
        elif block.kind in (BULLET, CODE, ROW):
            outline.append((block.kind, block.line, block.depth if block.kind == BULLET else block.end))
    return outline


def reference_outline(text):
    outline, depth, in_body = [], 0, False
    tokens = MarkdownIt().enable("table").parse(text)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            outline.append((HEADING, token.map[0] + 1, int(token.tag[1]), tokens[index + 1].content))
        elif token.type == "list_item_open":
            outline.append((BULLET, token.map[0] + 1, depth))
        elif token.type == "fence":
            outline.append((CODE, token.map[0] + 1, token.map[1]))
        elif token.type == "tr_open" and in_body:
            outline.append((ROW, token.map[0] + 1, token.map[1]))
        depth += token.nesting * token.type.startswith("list_item")
        in_body = token.type == "tbody_open" or (in_body and token.type != "tbody_close")
    return outline


WELL_FORMED = [
    "# Title",
    "## Done ##",
    "   ### C# notes",
    "####### no heading",
    "#12 is no heading",
    "Underlined\n==========",
    "Underlined too\n--",
    "Some prose\nthat wraps.",
    "**Label:** text",
    "- one\n- two\n  wrapped\nlazily",
    "* one\n  * nested\n    * deeper\n* two",
    "1. one\n   - nested\n2. two\n\n   more of two",
    "- one\n  ```\n  # code\n  - code\n  ```\n- two",
    "```sh\n# comment\n\n## more\n- flag\n```",
    "~~~\n```\n# inside\n~~~",
    "````\n```\n# inside\n```\n````",
    "```inline``` code",
    "> quoted\n> - bullet\n> ```\n> # code\n> ```",
    "| a | b |\n|---|:-:|\n| 1 | 2 |\n| 3 | 4 |",
    "a | b\n--- | ---\n1 | 2",
    "<!--\n# hidden\n\n- hidden\n-->",
    "* * *",
    "___",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WELL_FORMED), max_size=8))
def test_the_outline_is_that_of_markdown_it(pieces):
    text = "\n\nBetween.\n\n".join(pieces) + "\n"
    assert our_outline(text) == reference_outline(text)


def test_the_outline_of_the_rules_page_is_that_of_markdown_it():
    text = (PROJECT / "docs/rules.md").read_text(encoding="utf-8")
    assert our_outline(text) == reference_outline(text)
