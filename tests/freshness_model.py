"""The rules of freshness, as plainly as they can be put. This shares no code with the product.

It leans on how the histories are made: every line of work is unique and stands in a `.py` file, and every
sentence of a handoff holds a unique word that starts with "zq".
"""

import re
from collections import Counter
from typing import NamedTuple

ALLOWANCE, NOTE_AFTER = 10, 40
NOTES = ".handoff/notes/"
HAND_KEPT = ("HANDOFF.md", "HANDOVER.md")
BOT = "dependabot[bot]"


class Commit(NamedTuple):
    parents: list[str]
    ancestors: frozenset[str]  # itself included
    time: int
    author: str
    message: str
    lines: set[tuple[str, str]]  # the path and the signed text of each changed line of code
    work: Counter  # those that are not exempt, by path
    handoffs: dict[str, tuple[str, str]]  # the text before and after, of each that it changes
    news: set[str]  # the sentences that make it a note
    tree: list[str]  # the handoffs that it holds

    @property
    def is_noted(self):
        named = re.findall(r"(?m)^Handoff-File: (.*)", self.message)
        return bool(self.news) or any(path in self.tree for path in named)

    @property
    def is_waived(self):
        return bool(re.search(r"\n *Handoff-Skip: ", self.message))

    @property
    def has_line(self):
        return bool(re.search(r"(?m)^ *Next: (?!continue)", self.message))


class Seen(NamedTuple):
    """What lay uncommitted when `write` saved the note with this sentence."""

    sentence: str
    head: str
    work: Counter


def owed_at_push(history, tip, base):
    """The lines that a refusal must count; none for a fresh tip."""
    own = history[tip].ancestors - history[base].ancestors
    unnoted = _lines(history, _not_covered(history, own, by_lines=False))
    untold = _lines(history, _not_covered(history, own, by_lines=True))
    if unnoted > NOTE_AFTER or not history[tip].tree:
        return unnoted
    return untold if untold > ALLOWANCE else 0


def owed_at_commit(history, tip, base, records, *, on_base):
    """The same for a commit about to be made, whose message has none of our trailers."""
    commit = history[tip]
    if not commit.work or commit.is_waived or commit.message.startswith("fixup! "):
        return 0
    if commit.news:
        unseen = min(_unseen(history, commit, sentence, records) for sentence in commit.news)
        is_unaware = unseen > max(ALLOWANCE, commit.work.total() - unseen)
        return unseen if is_unaware and not commit.has_line else 0
    if any(_uses_the_rest(history, commit, record) for record in records):
        return 0
    own = commit.ancestors - history[base].ancestors
    if not commit.tree:
        return _lines(history, _not_covered(history, own, by_lines=False))
    untold = _not_covered(history, own, by_lines=True)
    untold = {name for name in untold if not history[name].message.startswith("fixup! ")}
    if on_base and _lines(history, untold) <= ALLOWANCE:
        published = _not_covered(history, commit.ancestors, by_lines=True) - own
        untold |= {name for name in published if history[name].author == commit.author}
    return _lines(history, untold) if _lines(history, untold) > ALLOWANCE else 0


def _not_covered(history, names, *, by_lines):
    left = set(names)
    for name in names:
        commit = history[name]
        if commit.is_noted or commit.is_waived or (by_lines and commit.has_line):
            left -= commit.ancestors
    return left


def _lines(history, names):
    return sum(history[name].work.total() for name in names)


def _changed(history, names):
    return Counter(path for name in names for path, _ in history[name].lines)


def _unseen(history, commit, sentence, records):
    for record in records:
        if record.sentence == sentence:
            folded = history[record.head].ancestors - commit.ancestors
            return (commit.work - record.work - _changed(history, folded)).total()
    return 0


def _uses_the_rest(history, commit, record):
    since = history[commit.parents[0]].ancestors - history[record.head].ancestors
    if len(commit.parents) > 1 or not any(record.sentence in history[name].news for name in since):
        return False
    unseen = (commit.work - (record.work - _changed(history, since))).total()
    return unseen <= min(ALLOWANCE, commit.work.total() - unseen)


def sentences_in(*texts):
    return set(re.findall(r"\bzq[a-z]+", "\n".join(texts)))


def read_history(git, history, *tips):
    """Add the commits that `history` lacks, as `git` shows them."""
    if not all(tip in history for tip in tips):
        for name in git("rev-list", "--reverse", "--topo-order", *tips).split():
            if name not in history:
                history[name] = _read_commit(git, history, name)


def _read_commit(git, history, name):
    shown = git("show", "--format=%P%x00%ct%x00%an%x00%B%x00", "-c", "-U99999", "--no-renames", name)
    parents, time, author, message, patch = shown.split("\0")
    parents = parents.split()
    lines, handoffs = _read_patch(patch, max(len(parents), 1))
    own = set(lines)
    known = [old for old, _ in handoffs.values()]
    for source in re.findall(r"\(cherry picked from commit (\w+)", message):
        read_history(git, history, source)
        own -= history[source].lines
    for source in re.findall(r"This reverts commit (\w+)", message):
        read_history(git, history, source)
        own -= {(path, {"+": "-", "-": "+"}[line[0]] + line[1:]) for path, line in history[source].lines}
        known += [old for old, _ in history[source].handoffs.values()]
    before_latest, latest = _latest_handoff(history, parents[0]) if parents else ("", "")
    news = sentences_in(*(new for _, new in handoffs.values() if new != before_latest))
    return Commit(
        parents=parents,
        ancestors=frozenset({name}.union(*(history[parent].ancestors for parent in parents))),
        time=int(time),
        author=author,
        message=message,
        lines=lines,
        work=Counter(path for path, _ in own if author != BOT),
        handoffs=handoffs,
        news=news - sentences_in(latest, *known),
        tree=[path for path in git("ls-tree", "-r", "--name-only", name).split() if _is_handoff(path)],
    )


def _read_patch(patch, sides):
    """A merge has a column of signs for each parent, and only what is new to all of them is its own."""
    lines, handoffs = set(), {}
    for file in re.split(r"(?m)^diff --(?:git|combined) ", patch)[1:]:
        path = file.partition("\n")[0].split()[-1].removeprefix("b/")
        rows = [(row[:sides], row[sides:]) for row in file.partition("\n@@")[2].splitlines()[1:]]
        if path.endswith(".py"):
            lines |= {(path, signs[0] + text) for signs, text in rows if signs in ("+" * sides, "-")}
        elif _is_handoff(path):
            old = "\n".join(text for signs, text in rows if signs != "+" * sides)
            handoffs[path] = old, "\n".join(text for signs, text in rows if "-" not in signs)
    return lines, handoffs


def _latest_handoff(history, tip):
    commits = [history[name] for name in history[tip].ancestors]
    for commit in sorted(commits, key=lambda commit: (commit.time, len(commit.ancestors)), reverse=True):
        written = [path for path, (_, new) in commit.handoffs.items() if new]
        if written:
            return commit.handoffs[max(written)]
    return "", ""


def _is_handoff(path):
    return path in HAND_KEPT or (path.startswith(NOTES) and path.endswith(".md"))
