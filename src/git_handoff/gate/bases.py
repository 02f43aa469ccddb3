"""The bases of a tip: the branches whose commits are not its own."""

from collections.abc import Iterable, Sequence

from git_handoff import globs
from git_handoff.git.refs import BRANCHES, REMOTES, TAGS, Ref, current_branch, matching_refs
from git_handoff.project import Project

SHARED_BRANCHES = ("main", "master", "develop")
_LOCAL_DEFAULTS = tuple(BRANCHES + name for name in ("main", "master", "trunk"))


def find_bases(project: Project, branch: str | None = None, also: Iterable[str] = ()) -> list[Ref]:
    """`branch` is the tip's full ref name: None for the current branch, empty when it has none.

    `also` names further base branches, as the `base` setting does.
    """
    named = [*project.settings.base, *also]
    patterns = [f"{REMOTES}*/{name}" for name in ("HEAD", *SHARED_BRANCHES)]
    for name in named:
        prefixes = ("",) if name.startswith("refs/") else (BRANCHES, REMOTES, f"{REMOTES}*/", TAGS)
        patterns += [prefix + name for prefix in prefixes]
    refs = matching_refs(project.repo, [*patterns, *_LOCAL_DEFAULTS])

    def is_the_tips(ref: Ref) -> bool:
        return ref.is_current if branch is None else ref.name == branch

    defaults = [ref for ref in refs if ref.name in _LOCAL_DEFAULTS]
    listed = [ref for ref in refs if ref not in defaults or ref.short_name in named or ref.name in named]
    # A branch is never its own base: nothing on it would ever be judged.
    bases = [ref for ref in listed if not is_the_tips(ref)]
    by_id = [Ref(name, project.repo.resolve(name)) for name in named if _is_id(name)]
    bases += [ref for ref in by_id if ref.id]
    if bases or any(map(is_the_tips, defaults)):
        return bases
    return defaults[:1]


def is_base_branch(project: Project, bases: Sequence[Ref] | None = None, branch: str | None = None) -> bool:
    """Whether others start from a branch, by default the current one. `bases` saves asking git for them."""
    if branch is None:
        branch = current_branch(project.repo)
    named = [name.removeprefix(BRANCHES).removeprefix("origin/") for name in project.settings.base]
    if branch in (*SHARED_BRANCHES, "trunk") or globs.matcher(named)(branch):
        return True
    if bases is None:
        bases = find_bases(project)
    return any(
        base.name.startswith(REMOTES) and base.short_name.partition("/")[2] == branch for base in bases
    )


def _is_id(name: str) -> bool:
    return len(name) >= 7 and not name.strip("0123456789abcdef")
