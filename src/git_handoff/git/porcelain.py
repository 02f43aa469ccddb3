"""GitPython, for the history and set-up commands. No hook imports this."""

from git_handoff.git.process import environment, failure
from git_handoff.git.repo import Repo


def porcelain(repo: Repo, command: str, *arguments: str, allow: tuple[int, ...] = ()) -> str:
    """What `git <command>` prints. GitPython's object layer fails on reftable and SHA-256, so avoid it."""
    import git

    runner = getattr(git.Git(repo.root), command.replace("-", "_"))
    status, printed, complaint = runner(
        *arguments, with_extended_output=True, with_exceptions=False, env=environment()
    )
    if status and status not in allow:
        raise failure(command, complaint)
    return str(printed)
