"""Inline Markdown: labels, table cells, text with its markup taken off, and the paths that a text names."""

import re

from git_handoff.notes.headings import phrases

# Inside code spans and after a backslash, markup characters hide as surrogates, which no decoded text holds.
_MARKUP = "\\`*_~[]()<>|!&"
_HIDE = {ord(mark): 0xD800 + ord(mark) for mark in _MARKUP}
_SHOW = {hidden: shown for shown, hidden in _HIDE.items()}
_LONGEST_LABEL = 80
_CHECK_MARKS = ("✅", "✔", "✓", "☑")
_DONE_OPENINGS = ("DONE", "[DONE]", "[done]", "RESOLVED", "[RESOLVED]", "[resolved]")
_DONE_ENDINGS = (" DONE", " RESOLVED", "(DONE)", "(done)", "(resolved)", "(completed)", "(dropped)", "— done")
# As in "| Sidebar | ✅ Completed | ..." or "**Sidebar** — DONE. It ...", unless more is left to do.
_DONE_INSIDE = r"[|—–] \**(?:✅|(?:DONE|COMPLETED?|RESOLVED|FIXED|SHIPPED)(?:[.*]|$| [|(0-9]))"
_PARTLY = r"(?i)\b(?:but|not|pending|remain\w*|still|except|left|needs?|todo|next|partial\w*)\b|[❌⏳🔄⬜]"

# Patterns compile on first use, and each is tried only on text that holds its mark. None can backtrack far.
_CODE_OR_ESCAPE = r"\\([!-/:-@\[-`{-~])|``+(.+?)``+|`([^`]+)`"
_REPLACEMENTS = (
    ("](", r"!?\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)", r"\1"),
    ("<http", r"<(https?://[^<> ]+)>", r"\1"),
    ("&lt;", "&lt;", "<"),
    ("<br", r"<br ?/?>", " "),
    ("</", r"</?(?:b|i|em|strong|code|kbd|details|summary|sub|sup|p)>", ""),
    ("**", r"\*\*(?![\s/])((?:[^*]|\*(?!\*))+)(?<![\s/])\*\*", r"\1"),
    ("*", r"(?<![\w*/.])\*(?![\s./])([^*]+)(?<![\s/.])([.!?]?)\*(?![\w*])", r"\1\2"),
    ("__", r"(?<![\w/.])__(?![a-z]+__)([^_]+)__(?!\w)", r"\1"),
    ("_", r"(?<![\w/.])_(?!\s)([^_]+)(?<!\s)_(?!\w)", r"\1"),
)

_EXTENSIONS = frozenset(
    """bash bat c cc cfg cjs clj cmake conf cpp cs css csv cxx dart env erl ex exs go gradle graphql h
    hcl hpp hs html ini ipynb java jl js json jsonl jsx kt kts less lock lua md mdx mjs ml mod nix php
    pl png prisma proto ps1 py pyi rb rs rst sass scala scss sh sql svelte svg swift tf toml ts tsv tsx
    txt vue xml yaml yml zig zsh""".split()  # noqa: SIM905
)
_NAMES = phrases("""Makefile, Dockerfile, Justfile, Gemfile, Jenkinsfile, Procfile, .gitignore,
    .gitattributes, .gitmodules, .editorconfig, .dockerignore, .env""")
_USUAL_FOLDERS = phrases("""app, apps, bin, cmd, docs, etc, hooks, internal, lib, libexec, packages, pkg,
    plugins, sbin, script, scripts, src, tests, tools""")
_PRODUCTS = ("node", "next", "vue", "nuxt", "react", "three", "d3", "express", "chart", "nest", "ember")
_SEPARATORS = str.maketrans(dict.fromkeys(',;"|“”‘’，。、；：（）「」—', " "))


def plain(markdown: str) -> str:
    """One line without markup or comments. Struck-out text keeps its tildes, as they change its meaning."""
    text = " ".join(markdown.split())
    hides = "`" in text or "\\" in text
    if hides:
        text = re.sub(_CODE_OR_ESCAPE, lambda match: match[match.lastindex or 0].translate(_HIDE), text)
    text = without_comments(text)
    if text.startswith("|"):
        text = " - ".join(filter(None, cells(text)))
    for mark, pattern, replacement in _REPLACEMENTS:
        if mark in text and (mark != "_" or " _" in " " + text):
            text = re.sub(pattern, replacement, text)
    return " ".join((text.translate(_SHOW) if hides else text).split())


def without_comments(text: str) -> str:
    kept = []
    start = 0
    while (opening := text.find("<!--", start)) >= 0 and (closing := text.find("-->", opening + 4)) >= 0:
        kept.append(text[start:opening])
        start = closing + 3
    return " ".join([*kept, text[start:]])


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().strip("|").split("|")]


def undecorated(text: str) -> str:
    """Text without the emoji in front of it."""
    start = 0
    while start < len(text) and (text[start] == " " or _is_pictograph(text[start])):
        start += 1
    return text[start:]


def is_marked_done(text: str) -> bool:
    """The ways to tick an item without a checkbox: a check mark or "DONE" at an end, or striking it out."""
    text = text.strip("\ufe0f *|")
    if text.startswith((*_CHECK_MARKS, *_DONE_OPENINGS)) or text.endswith((*_CHECK_MARKS, *_DONE_ENDINGS)):
        return True
    if re.search(_DONE_INSIDE, text[:200]) and not re.search(_PARTLY, text):
        return True
    # Struck-out words may be followed by what became of them, but other words take their place.
    return text.startswith("~~") and not text[2:].partition("~~")[2].lstrip(" *")[:1].isalpha()


def _is_pictograph(character: str) -> bool:
    is_emoji = character >= "\U0001f000" and not character.isalpha()
    return is_emoji or "\u2190" <= character <= "\u2bff" or character in "\ufe0f\u200d\u2139"


def split_label(text: str) -> tuple[str, str, bool]:
    """The label that opens a text, what follows it, and whether it is bold. No label gives ("", text, False).

    A label is `Name: ...`, `**Name:** ...`, `**Name**: ...`, or a bold phrase alone on its line.
    """
    start = text if text[:1].isascii() else undecorated(text)
    mark = start[:2]
    if mark in ("**", "__"):
        closing = start.find(mark, 2, _LONGEST_LABEL)
        name, rest = start[2:closing].strip(), start[closing + 2 :]
        if closing > 2 and "\n" not in name:
            if name.endswith((":", "：")):
                return name[:-1].strip(), rest.strip(), True
            if rest.startswith((":", "：")):
                return name, rest[1:].strip(), True
            if not rest.strip() and not name.endswith((".", "!", "。")):
                return name, "", True
            if closing + 2 == len(start) or ": " not in name:
                return "", text, False
            name, _, value = name.partition(": ")
            return name, f"{mark}{value}{mark}{rest}", True
    name, colon, _ = start[:_LONGEST_LABEL].replace("：", ":").partition(":")
    rest = start[len(name) + 1 :]
    if name.endswith("\\"):
        return "", text, False  # `write` escapes a colon so that it makes no label
    if colon and name and "\n" not in name and (rest[:1] in ("", " ", "\n") or start[len(name)] == "："):
        return name.strip(), rest.strip(), False
    return "", text, False


def paths_in(text: str) -> list[str]:
    """Paths as written, each once, without `./`, a line number or a folder's final slash.

    Outside backticks a word needs a known extension, a usual first folder or a final slash, so `and/or` and
    `e.g.` are no paths.
    """
    if "." not in text and "/" not in text and "file" not in text:
        return []
    found = []
    for place, piece in enumerate(text.split("`")):
        words = piece.replace("](", " ").translate(_SEPARATORS).split()
        for word in words:
            if ("." in word or "/" in word or word.strip("*():") in _NAMES) and len(word) < 300:
                found.append(_path(word, is_code=place % 2 == 1 and len(words) == 1))
    return list(dict.fromkeys(filter(None, found)))


def _path(word: str, *, is_code: bool) -> str:
    if "://" in word or word.startswith("www."):
        return ""
    if not is_code:
        word = word.lstrip("([<'").rstrip(".:!?)]>'").removesuffix("'s")
        if word.startswith("**") or (word.endswith("*") and not word.endswith("/*")):
            word = word.strip("*").rstrip(":")
    word = word.partition("#")[0].partition(":")[0].removeprefix("./")
    if not word or word.startswith(("/", "~", "@", "-", "../")) or any(mark in word for mark in "*?<>{}$=\\"):
        return ""
    folder, _, name = word.rpartition("/")
    if "//" in word or "..." in word or "(" in name or not any(map(str.isalpha, word)):
        return ""
    if folder.partition("/")[0].endswith((".com", ".org", ".io", ".net", ".dev", ".ai")) and word[0] != ".":
        return ""
    stem, _, extension = name.rpartition(".")
    if not folder and extension == "js" and stem.lower() in _PRODUCTS and not is_code:
        return ""
    has_extension = stem and extension in _EXTENSIONS and (len(stem) > 1 or len(extension) > 1)
    is_sure = is_code or not name or folder.partition("/")[0] in _USUAL_FOLDERS
    return word.rstrip("/") if name in _NAMES or has_extension or (folder and is_sure) else ""
