"""What a new handoff as a whole must give the next person: a way on, the state of git, and something new."""

from collections.abc import Iterator
from functools import lru_cache

from git_handoff.findings import Finding
from git_handoff.notes.headings import BOOKKEEPING
from git_handoff.notes.mentions import paths_in
from git_handoff.notes.model import BULLET, OTHER, PARAGRAPH, Handoff, Item
from git_handoff.notes.placeholders import says_nothing
from git_handoff.notes.words import tokens
from git_handoff.notes.working_tree import entry_for, listed_paths
from git_handoff.rules.document import Document, Surroundings
from git_handoff.rules.writing import has_phrase, in_english, leaning, new_statements, prose_of
from git_handoff.text import counted

_WAY_ON = """next, todo, to do, then, remaining, remains, remain, follow up, resume, start with,
    start by, plan, still need, still needs, needs, need to, should, must, nothing left, nothing more,
    nothing further"""
_GIT_STATE = """branch, commit, commits, committed, uncommitted, pushed, unpushed, merged, staged,
    unstaged, pr, prs, pull request, head, working tree, worktree, stash, stashed"""
_NEIGHBOURS = 3
_FEWEST_REPEATS = 3


def no_next_step(document: Document, _: Surroundings) -> Iterator[Finding]:
    unfinished = {new.handoff.line: new.item.line for new in new_statements(document, ("in_progress",))}
    for handoff in document.changed_handoffs:
        # A log's entries often record finished work, and its usual form has no heading for next steps.
        is_asked = handoff.line in unfinished or (not document.is_log and _is_new(document, handoff))
        if is_asked and not _shows_a_way_on(handoff) and leaning(prose_of(handoff)) > 0:
            message = (
                "unfinished work with no next step" if handoff.line in unfinished else "no next step is given"
            )
            fix = (
                'name the first action: handoff write --next "Handle the refund event in payments/webhook.py"'
            )
            yield Finding(
                "no-next-step", document.path, unfinished.get(handoff.line, handoff.line), message, fix
            )


def _shows_a_way_on(handoff: Handoff) -> bool:
    # "None" under Next Steps is an answer.
    if handoff.part("next_steps") or any(item.checked is False for item in handoff.items):
        return True
    if any(section.heading.lower().startswith("next agent") for section in handoff.sections):
        return True
    headings = [section.heading for section in handoff.sections if section.part == "other"]
    return has_phrase(" ".join(headings + [item.text for item in handoff.items]), _WAY_ON)


def no_git_state(document: Document, _: Surroundings) -> Iterator[Finding]:
    for handoff in document.changed_handoffs:
        if handoff.branch or handoff.part("working_tree") or not _is_new(document, handoff):
            continue
        text = "\n".join(document.lines[handoff.line - 1 : handoff.end])
        if not has_phrase(text, _GIT_STATE) and not _names_a_commit(text) and leaning(prose_of(handoff)) > 0:
            message = "nothing says which branch this is, or what is still uncommitted"
            fix = 'add a line such as "Branch: feat/retry, all committed"; `handoff write` fills this in'
            yield Finding("no-git-state", document.path, handoff.line, message, fix)


def _names_a_commit(text: str) -> bool:
    return any(
        len(word) >= 7 and not word.strip("0123456789abcdef") and not word.isdigit() for word in tokens(text)
    )


def repetitive(document: Document, surroundings: Surroundings) -> Iterator[Finding]:
    for index, handoff in enumerate(document.handoffs):
        # An entry that repeats others adds little but its heading, and a file edited in place repeats itself.
        is_new = handoff.line in document.added if document.is_log else not document.old_text
        if not is_new or len(said := _sayings(handoff)) < _FEWEST_REPEATS:
            continue
        if document.is_log:
            near = document.handoffs[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
            others = [
                other for other in near if other.line not in document.added or other.line < handoff.line
            ]
        else:
            earlier = [other for other in surroundings.earlier() if other.path != document.path]
            others = [other.handoffs[-1] for other in earlier[:_NEIGHBOURS] if other.handoffs]
        repeated = said & {saying for other in others for saying in _sayings(other)}
        if len(repeated) >= _FEWEST_REPEATS and len(repeated) * 2 > len(said):
            message = f"{len(repeated)} of its {len(said)} items repeat the last handoffs"
            fix = "write only what is new; to keep lasting facts in MEMORY.md, run: handoff memory compact"
            yield Finding("repetitive", document.path, handoff.line, message, fix)


@lru_cache(maxsize=256)
def _saying(text: str) -> str:
    """Numbers count here: "Migrated batch 7" does not repeat "Migrated batch 6"."""
    found = tokens(text)
    return " ".join(found) if len("".join(filter(str.isalpha, found))) >= 8 else ""


def _sayings(handoff: Handoff) -> set[str]:
    return {_saying(item.text) for item in _content(handoff)} - {""}


def _content(handoff: Handoff) -> list[Item]:
    items = (item for item in handoff.items if item.kind in (BULLET, PARAGRAPH))
    return [item for item in items if item.part not in BOOKKEEPING and not says_nothing(item.text)]


def _is_new(document: Document, handoff: Handoff) -> bool:
    """Whether the change wrote this handoff, rather than touched it."""
    content = _content(handoff)
    return sum(map(document.adds, content)) * 3 > len(content) * 2


# Plans and dead ends rightly name files that are not there.
_ABOUT_THE_PRESENT = ("summary", "done", "decisions", "should_know", OTHER)
_ABSENT = """remove, removed, removes, removing, delete, deleted, deletes, deleting, drop, dropped,
    rename, renamed, moved, move, replaced, replaces, split, merged, folded, retired, reverted,
    extracted, old, former, formerly, was, gone, no, not, never, missing, without, instead, will, would,
    plan, planned, proposed, future, create, creates, write, writes, generate, generated, generates,
    output, ignored, gitignored, untracked, local, locally, optional, example, e g, such as, if,
    upstream, repo, repository, branch"""
_MOST_LOOKUPS = 40


def dangling_path(document: Document, surroundings: Surroundings) -> Iterator[Finding]:
    seen: set[str] = set()
    beside = document.path.rpartition("/")[0]
    for statement in new_statements(document, _ABOUT_THE_PRESENT):
        item = statement.item
        if "/" not in statement.text or item.checked is False:
            continue
        for path in paths_in(statement.text):
            folder, _, name = path.rpartition("/")
            if not folder or "." not in name[1:] or path in seen or len(seen) >= _MOST_LOOKUPS:
                continue
            seen.add(path)
            # Where the folder is absent too, the path is likely relative to some other place.
            if surroundings.exists(path) or not surroundings.exists(folder):
                continue
            words = f"{item.heading} {statement.text.replace(path, ' ')} {'local' * ('local' in name)}"
            is_excused = has_phrase(words, _ABSENT) or entry_for(path, listed_paths(statement.handoff))
            if (
                not is_excused
                and in_english(statement)
                and not (beside and surroundings.exists(f"{beside}/{path}"))
            ):
                fix = "correct the path, `git add` the file, or say that it was removed"
                message = f"{_shown(path)} is not in the repository"
                yield Finding("dangling-path", document.path, item.line, message, fix)


def predates_work(document: Document, surroundings: Surroundings) -> Iterator[Finding]:
    for handoff in document.changed_handoffs if surroundings.work else ():
        state = handoff.part("working_tree")
        if not any(map(document.adds, state)):
            continue
        listed = listed_paths(handoff)
        text = "\n".join(document.lines[handoff.line - 1 : handoff.end])
        # Words such as "some edits to the parser" may stand for any path.
        if not listed and not any(has_phrase(item.text, "clean, no uncommitted") for item in state):
            continue
        named = set(paths_in(text))
        unseen = [
            path
            for path in surroundings.work
            if not entry_for(path, listed) and named.isdisjoint((path, path.rpartition("/")[2]))
        ]
        if unseen:
            others = f" and {counted(len(unseen) - 1, 'other file')}" if unseen[1:] else ""
            message = f"written before the staged work in {_shown(unseen[0])}{others}"
            fix = 'add that work to the handoff: handoff write --done "..."'
            yield Finding("predates-work", document.path, state[0].line, message, fix)
        else:
            return


def _shown(path: str) -> str:
    from git_handoff.secrets.scan import redact

    return redact(path)
