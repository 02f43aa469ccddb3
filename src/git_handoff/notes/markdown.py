"""Markdown cut into items in one pass. It follows CommonMark, except where writers plainly meant otherwise.

A label starts a new item, `---` under a sentence is a rule, and an unclosed fence ends at the next section.
"""

from typing import Any

from git_handoff.notes.headings import exact_part
from git_handoff.notes.markup import split_label
from git_handoff.notes.metadata import fields_in
from git_handoff.notes.model import BULLET, CODE, COMMENT, HEADING, META, OTHER, PARAGRAPH, ROW, Item

_AFTER_MARK = ("", " ", "\t", "\xa0", "\u3000")  # pasted text may have a no-break or a wide space
_BOXES = {"[ ]": False, "[x]": True, "[X]": True}


def read_items(lines: list[str]) -> list[Item]:
    """Headings and items, as yet without parts. Every line that is not empty or a rule is in exactly one."""
    return _Scanner(lines).scan()


def read_headings(lines: list[str]) -> list[Item]:
    """The headings alone. This is quick, as it skips the lines that can neither make nor hide one."""
    kept = [
        line if line[:1] in "#<" or "```" in line or "~~~" in line or "--" in line or "==" in line else ""
        for line in lines
    ]
    for index, line in enumerate(kept):
        if line.startswith(("--", "==")):
            kept[max(index - 2, 0) : index] = lines[max(index - 2, 0) : index]
    return [block for block in read_items(kept) if block.kind == HEADING]


class _Scanner:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.number = 0  # of the line being read, from 1; so also the index of the next one
        self.blocks: list[Item] = []
        self.open: list[str] = []  # the lines of the last block, while the next line may continue it
        self.bullets: list[int] = []  # the indents of the bullets we are inside
        self.quoted = False
        # These keep the search for a closing mark from running to the end of the file more than once.
        self.fences_close = self.comments_close = True

    def scan(self) -> list[Item]:
        self._front_matter()
        while self.number < len(self.lines):
            line = self.lines[self.number]
            self.number += 1
            text = line.strip()
            quoted = text.startswith(">") and not (self.bullets and not self.quoted and line[0] != ">")
            if quoted:
                line = _unquoted(line)
                text = line.strip()
            if text and quoted != self.quoted:
                self._close()
                self.bullets, self.quoted = [], quoted
            if text:
                self._read(text, _indent(line))
            elif self.open:
                self._close()
        self._close()
        return self.blocks

    def _read(self, text: str, indent: int) -> None:
        first = text[0]
        outermost = indent < (self.bullets[0] + 2 if self.bullets else 4)
        level = _heading_level(text) if first == "#" and outermost and not self.quoted else 0
        content = _after_marker(text)
        if level:
            self.bullets = []
            self._add(HEADING, _heading_text(text[level:]), level)
            self._close()
        elif first in "=-" and outermost and self._underlines(text):
            return
        elif first in "-*_" and outermost and _is_rule(text):
            self._close()
            self.bullets = []
        elif first in "`~" and (self.bullets or outermost) and _fence_mark(text):
            self._leave_bullets(indent)
            self._fence(text, indent)
        elif first == "<" and (self._comment(text) or self._section_tag(text)):
            return
        elif content is not None:
            self._bullet(content, indent)
        elif "|" in text and self._table(text, indent):
            return
        elif self.open and self._continues(text, indent):
            self.open.append(text)
        else:
            self._leave_bullets(indent)
            self._add(CODE if indent >= 4 and not self.bullets else PARAGRAPH, text, len(self.bullets))

    def _add(self, kind: str, text: str, depth: int = 0, checked: bool | None = None) -> None:
        self._close()
        self.blocks.append(Item(text, self.number, self.number, kind=kind, depth=depth, checked=checked))
        self.open = [text]

    def _close(self) -> None:
        if len(self.open) > 1:
            self._change(text="\n".join(self.open).rstrip(), end=self.blocks[-1].line + len(self.open) - 1)
        self.open = []

    def _change(self, **fields: Any) -> None:
        self.blocks[-1] = self.blocks[-1]._replace(**fields)

    def _leave_bullets(self, indent: int) -> None:
        while self.bullets and indent < self.bullets[-1] + 2:
            self.bullets.pop()

    def _continues(self, text: str, indent: int) -> bool:
        block = self.blocks[-1]
        if block.kind == CODE:
            return indent >= 4
        if block.kind == BULLET and indent:
            return True
        if block.kind not in (BULLET, PARAGRAPH):
            return False
        if len(self.open) == 1 and _stands_alone(block.text):
            return False
        label, rest, bold = split_label(text)
        if label and bold:
            return not rest and block.kind == PARAGRAPH and ":" not in text and exact_part(label) == OTHER
        # A wrapped sentence may happen to start with "status: ".
        is_label = bool(label) and not label[0].islower() and exact_part(label) != OTHER
        return not (is_label or fields_in(text))

    def _bullet(self, content: str, indent: int) -> None:
        self._leave_bullets(indent)
        if _fence_mark(content):
            self._fence(content, indent + 2)
        elif content[:3] in _BOXES and content[3:4] in ("", " "):
            self._add(BULLET, content[4:].lstrip(), len(self.bullets), _BOXES[content[:3]])
        else:
            self._add(BULLET, content, len(self.bullets))
        self.bullets.append(indent)

    def _underlines(self, text: str) -> bool:
        """Turn the line above into a heading, if this line underlines it."""
        if text.strip(text[0]) or len(text) < 2 or len(self.open) != 1 or self.quoted:
            return False
        above = self.blocks[-1]
        if above.kind != PARAGRAPH or above.depth:
            return False
        # Three dashes under a sentence or a field are a rule; a longer line was drawn to fit its title.
        is_sentence = above.text.endswith((".", "!", "。")) or len(above.text) > 60
        if text == "---" and (is_sentence or split_label(above.text)[0]):
            return False
        self._change(kind=HEADING, depth=1 if text[0] == "=" else 2, end=self.number)
        self._close()
        return True

    def _table(self, text: str, indent: int) -> bool:
        above = self.blocks[-1].kind if self.open else ""
        if above in (ROW, PARAGRAPH) and "-" in text and not text.strip("|:- \t"):
            if len(self.open) > 1 or "|" not in self.open[0]:
                return False
            self._change(kind=META)  # column names say nothing about the work
            self.open.append(text)
            return True
        if text[0] == "|" or above in (ROW, META):
            self._leave_bullets(indent)
            self._add(ROW, text, len(self.bullets))
            return True
        return False

    def _fence(self, opening: str, indent: int) -> None:
        mark, start = _fence_mark(opening), self.number
        section = None  # the index of the first line that looks like the next section
        stop, closed = len(self.lines), False
        for index in range(start, len(self.lines)):
            line = self.lines[index]
            if self.quoted:
                if not line.lstrip().startswith(">"):
                    stop = index
                    break
                line = _unquoted(line)
            if mark in line and not line.strip().strip(mark[0]) and _indent(line) < indent + 4:
                stop, closed = index, True
                break
            if section is None and line.startswith(("## ", "### ")) and not self.lines[index - 1].strip():
                section = index
                if not self.fences_close:
                    break
            # As in CommonMark, a fence inside a list item ends with the list.
            if indent >= 2 and line.startswith(("- ", "## ")):
                stop = index
                break
        if stop == len(self.lines) and section is not None:
            stop, self.fences_close = section, False
        while not closed and stop > start and not self.lines[stop - 1].strip():
            stop -= 1
        code = [_unquoted(line) if self.quoted else line for line in self.lines[start:stop]]
        self.number = stop + 1 if closed else stop
        code = [line[indent:] if not line[:indent].strip() else line for line in code]
        self._close()
        self.blocks.append(Item("\n".join(code), start, self.number, kind=CODE, depth=len(self.bullets)))

    def _comment(self, text: str) -> bool:
        """Read a comment that has its lines to itself."""
        if not text.startswith("<!--"):
            return False
        stop = self.number
        if "-->" not in text:
            later = range(self.number, len(self.lines) if self.comments_close else 0)
            stop = next((index + 1 for index in later if "-->" in self.lines[index]), 0)
        if not stop:
            self.comments_close = False
            return False
        alone = not self.lines[stop - 1].partition("-->")[2].strip()
        if not alone and stop == self.number:
            return False
        self._add(COMMENT if alone else PARAGRAPH, text)
        self.open += self.lines[self.number : stop]
        self._close()
        self.number = stop
        return True

    def _section_tag(self, text: str) -> bool:
        """Some tools write `<next_action>` and `</next_action>` around a part, in place of a heading."""
        name = text[1:-1].removeprefix("/")
        if text[-1] != ">" or not name.isidentifier() or name == "summary" or exact_part(name) == OTHER:
            return False
        self.bullets = []
        if text[1] == "/":
            self._add(META, text)
        else:
            self._add(HEADING, name.replace("_", " ").capitalize(), 1)
        self._close()
        return True

    def _front_matter(self) -> None:
        start = next((index for index, line in enumerate(self.lines) if line.strip()), 0)
        mark = self.lines[start].rstrip()
        if mark not in ("---", "+++"):
            return
        for index in range(start + 1, len(self.lines)):
            line = self.lines[index].rstrip()
            if line == mark and index > start + 1:
                self._fields(start + 1, index)
                self.number = index + 1
                return
            key, colon, _ = line.partition(":" if mark == "---" else " =")
            is_key = colon and key.replace("-", "_").replace(" ", "_").isidentifier()
            if not is_key and (index == start + 1 or line[:1] not in ("", " ", "-", "#") or line[:2] == "##"):
                return

    def _fields(self, start: int, stop: int) -> None:
        """Front matter is metadata, except for keys such as `summary` and `next`, which read as labels."""
        self.number = start
        self._add(META, "")
        for line in self.lines[start:stop]:
            self.number += 1
            key, _, value = line.partition(":")
            if line[:1].isalpha() and exact_part(key) != OTHER and not _is_bare_state(key, value):
                value = value.strip().removeprefix(">-").lstrip(">|").strip("\"'")
                self._add(PARAGRAPH, f"{key}: {value}".strip())
            elif self.blocks[-1].kind == META:
                self.open.append(line)
            elif line[:1].isalpha():
                self._add(META, line)
            elif line.lstrip().startswith("- "):
                self._add(BULLET, line.lstrip()[2:].strip("\"'"))
            else:
                self.open.append(line.strip())
        if self.blocks[-1].kind == META:
            self.open.append("")  # the closing mark
        self._close()


def _is_bare_state(key: str, value: str) -> bool:
    """Such as `status: draft`, or `progress:` above some counters."""
    state = value.strip().replace("-", "_")
    return key == "progress" or (exact_part(key) == "summary" and state.isidentifier())


def _after_marker(text: str) -> str | None:
    """What follows a list marker; None when the line starts no list item."""
    if text[0] in "-*+•":
        return text[2:].lstrip() if text[1:2] in _AFTER_MARK else None
    rest = text.lstrip("0123456789")
    digits = len(text) - len(rest)
    if 0 < digits < 4 and rest[:1] in (".", ")") and rest[1:2] in _AFTER_MARK:
        return rest[2:].lstrip()
    return None


def _stands_alone(line: str) -> bool:
    """Whether a line is metadata or a bare label, which the next line does not continue."""
    label, rest, bold = split_label(line)
    return bool(label and not rest and (bold or exact_part(label) != OTHER)) or bool(fields_in(line))


def _indent(line: str) -> int:
    if line[0] not in " \t":
        return 0
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _unquoted(line: str) -> str:
    marks = line[: len(line) - len(line.lstrip().lstrip("> \t"))]
    return line[marks.rfind(">") + 1 :].removeprefix(" ")


def _heading_level(text: str) -> int:
    """Zero for no heading. `##Done` is one, though CommonMark wants a space; `#12 is fixed` is not."""
    level = len(text) - len(text.lstrip("#"))
    spaced = text[level : level + 1] in _AFTER_MARK
    return level if level <= 6 and (spaced or (level > 1 and exact_part(text[level:]) != OTHER)) else 0


def _heading_text(text: str) -> str:
    bare = text.rstrip("#")
    return (bare if bare[-1:] in ("", " ", "\t") else text).strip()


def _is_rule(text: str) -> bool:
    return not text.strip(text[0] + " \t") and text.count(text[0]) >= 3


def _fence_mark(text: str) -> str:
    if not text.startswith(("```", "~~~")):
        return ""
    rest = text.lstrip(text[0])
    return "" if text[0] == "`" and "`" in rest else text[: len(text) - len(rest)]
