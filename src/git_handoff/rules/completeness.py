"""What a new handoff must give the next person: a next step, the state of git, news, and true paths."""

from collections.abc import Iterator

from git_handoff.notes.headings import BOOKKEEPING
from git_handoff.notes.markup import paths_in
from git_handoff.notes.model import BULLET, OTHER, PARAGRAPH, Handoff, Item
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import identity, tokens
from git_handoff.rules.document import Context, Document, Problem
from git_handoff.rules.writing import has_phrase, is_english, new_items

_NEXT_STEP = """next, todo, to do, then, remaining, remains, remain, follow up, resume, start with,
    start by, plan, still need, still needs, needs, need to, should, must, nothing left, nothing more,
    nothing further"""
_GIT_STATE = """branch, commit, commits, committed, uncommitted, pushed, unpushed, merged, staged,
    unstaged, pr, prs, pull request, head, working tree, worktree, stash, stashed"""
_NEIGHBOURS = 3
_FEWEST_REPEATS = 3
_FEWEST_LETTERS = 8  # a shorter item, such as "CI green", may well recur

# Plans and dead ends rightly name files that are not there.
_ABOUT_THE_PRESENT = ("summary", "done", "decisions", "should_know", OTHER)
_ABSENT = """remove, removed, removes, removing, delete, deleted, deletes, deleting, drop, dropped,
    rename, renamed, moved, move, replaced, replaces, split, merged, folded, retired, reverted,
    extracted, old, former, formerly, was, gone, no, not, never, missing, without, instead, will, would,
    plan, planned, proposed, future, create, creates, write, writes, generate, generated, generates,
    output, ignored, gitignored, untracked, local, locally, optional, example, e g, such as, if,
    upstream, repo, repository, branch"""
_MOST_LOOKUPS = 40


def no_next_step(document: Document, _: Context) -> Iterator[Problem]:
    unfinished = [item for item, _details in new_items(document, ("in_progress",))]
    lines = {document.handoff_of(item).line: item.line for item in unfinished}
    for handoff in document.changed_handoffs:
        if handoff.line in lines:
            problem = Problem(lines[handoff.line], "unfinished work with no next step")
        elif not document.is_log and _is_new(document, handoff):
            problem = Problem(handoff.line, "no next step is given")
        else:
            continue  # a log's entries often record finished work, and have no heading for next steps
        if not _has_next_step(handoff) and is_english(handoff):
            yield problem


def _has_next_step(handoff: Handoff) -> bool:
    # "None" under Next Steps is an answer.
    if handoff.part("next_steps") or any(item.checked is False for item in handoff.items):
        return True
    if any(section.heading.lower().startswith("next agent") for section in handoff.sections):
        return True
    headings = [section.heading for section in handoff.sections if section.part == OTHER]
    return has_phrase(" ".join(headings + [item.text for item in handoff.items]), _NEXT_STEP)


def no_git_state(document: Document, _: Context) -> Iterator[Problem]:
    for handoff in document.changed_handoffs:
        if handoff.branch or handoff.part("working_tree") or not _is_new(document, handoff):
            continue
        text = "\n".join(document.lines[handoff.line - 1 : handoff.end])
        if not has_phrase(text, _GIT_STATE) and not _names_a_commit(text) and is_english(handoff):
            yield Problem(handoff.line, "nothing says which branch this is, or what is still uncommitted")


def _names_a_commit(text: str) -> bool:
    return any(
        len(word) >= 7 and not word.strip("0123456789abcdef") and not word.isdigit() for word in tokens(text)
    )


def repetitive(document: Document, context: Context) -> Iterator[Problem]:
    for index, handoff in enumerate(document.handoffs):
        # An entry that repeats others adds little but its heading, and a file edited in place repeats itself.
        is_new = handoff.line in document.added if document.is_log else not document.old_text
        said = _items_by_identity(handoff) if is_new else {}
        if len(said) < _FEWEST_REPEATS:
            continue
        others = _neighbours(document, index, context)
        before = {key for other in others for key in _items_by_identity(other)}
        repeated = [item for key, item in said.items() if key in before]
        if len(repeated) >= _FEWEST_REPEATS:
            repeated = [item for item in repeated if not context.is_from_commit(item.text)]
        if len(repeated) >= _FEWEST_REPEATS and len(repeated) * 2 > len(said):
            yield Problem(handoff.line, f"{len(repeated)} of its {len(said)} items repeat the last handoffs")


def _neighbours(document: Document, index: int, context: Context) -> list[Handoff]:
    """The handoffs written just before this one: the entries beside it in a log, or else other files."""
    if document.is_log:
        line = document.handoffs[index].line
        near = document.handoffs[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
        return [other for other in near if other.line not in document.added or other.line < line]
    earlier = [other for other in context.earlier() if other.path != document.path]
    return [other.handoffs[-1] for other in earlier[:_NEIGHBOURS] if other.handoffs]


def _items_by_identity(handoff: Handoff) -> dict[str, Item]:
    telling = (item for item in _content(handoff) if sum(map(str.isalpha, item.text)) >= _FEWEST_LETTERS)
    return {identity(item.text): item for item in telling}


def _content(handoff: Handoff) -> list[Item]:
    items = (item for item in handoff.items if item.kind in (BULLET, PARAGRAPH))
    return [item for item in items if item.part not in BOOKKEEPING and not says_nothing(item.text)]


def _is_new(document: Document, handoff: Handoff) -> bool:
    """Whether the change wrote this handoff, rather than touched it."""
    content = _content(handoff)
    return sum(map(document.adds, content)) * 3 > len(content) * 2


def dangling_path(document: Document, context: Context) -> Iterator[Problem]:
    seen: set[str] = set()
    for item, _details in new_items(document, _ABOUT_THE_PRESENT):
        if "/" not in item.text or item.checked is False:
            continue
        for path in paths_in(item.text):
            folder, _, name = path.rpartition("/")
            if not folder or "." not in name[1:] or path in seen or len(seen) >= _MOST_LOOKUPS:
                continue
            seen.add(path)
            # Where the folder is absent too, the path is likely relative to some other place.
            is_missing = not context.exists(path) and context.exists(folder)
            if is_missing and not _may_be_absent(document, item, path, context):
                yield Problem(item.line, f"{path} is not in the repository")


def _may_be_absent(document: Document, item: Item, path: str, context: Context) -> bool:
    if "local" in path.rpartition("/")[2]:
        return True
    if has_phrase(f"{item.heading} {item.text.replace(path, ' ')}", _ABSENT):
        return True
    if not is_english(document.handoff_of(item), item.text):
        return True  # it may say "removed" in words that we do not know
    beside = document.path.rpartition("/")[0]
    if beside and context.exists(f"{beside}/{path}"):
        return True
    return context.is_from_commit(item.text)
