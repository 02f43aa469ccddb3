"""`handoff init` and `handoff uninstall`."""

from typing import TYPE_CHECKING

import click

from git_handoff.install.clients import CLIENTS
from git_handoff.report import say
from git_handoff.settings import LAYOUTS

if TYPE_CHECKING:
    from git_handoff.project import Project


def _client_names(context: click.Context, option: click.Parameter, lists: tuple[str, ...]) -> list[str]:
    names = ",".join(lists).lower().replace(",", " ").split()
    return [click.Choice(list(CLIENTS)).convert(name, option, context) for name in dict.fromkeys(names)]


@click.command()
@click.option("--pre-commit", is_flag=True, help="Run through the pre-commit framework, or prek.")
@click.option("--no-hooks", is_flag=True, help="Install no git hooks.")
@click.option("--layout", type=click.Choice(LAYOUTS), help="Where `handoff write` saves.  [default: notes]")
@click.option(
    "--ci", type=click.Choice(["github", "gitlab"]), help="Add a CI job that runs `handoff verify`."
)
@click.option(
    "--agents",
    metavar="LIST",
    multiple=True,
    callback=_client_names,
    help=f"Set up coding agents: any of {','.join(CLIENTS)}.",
)
def init_command(
    pre_commit: bool, no_hooks: bool, layout: str | None, ci: str | None, agents: list[str]
) -> None:
    """Set up the gate in this repository.

    Hooks that you already have keep running. It is safe to repeat, and `handoff uninstall` undoes it.
    Exits 1 if it leaves something for you to do.

    \b
    Example:
      handoff init
      handoff init --pre-commit --ci github --agents claude,codex
    """
    from git_handoff.install import setup
    from git_handoff.install.agent_files import install_agents
    from git_handoff.install.setup import install_settings
    from git_handoff.lock import writers_lock
    from git_handoff.project import open_project

    if pre_commit and no_hooks:
        raise click.UsageError("choose one of --pre-commit and --no-hooks")
    with open_project() as project:
        repo = project.repo
        setup.require_work_tree(repo)
        with writers_lock(repo.state_dir):
            say(*install_settings(project, layout or ""))
            if ci:
                from git_handoff.install.ci_jobs import install_ci

                say(*install_ci(repo, ci))
            report, skipped = install_agents(project, agents)
            say(*report)
            if not no_hooks:
                say(*setup.install_hooks(repo, through_framework=pre_commit))
        if no_hooks:
            say("No hooks were installed. `handoff check` and `handoff verify` run the gate by hand.")
        else:
            _confirm_hooks(project)
    if skipped:
        say(f"The agents' set-up is not complete without {', '.join(skipped)}.")
        raise click.exceptions.Exit(1)


def _confirm_hooks(project: "Project") -> None:
    from git_handoff.findings import FRESHNESS_RULES
    from git_handoff.gate.commit import judge_commit, staged_tip
    from git_handoff.gate.refusal import WRITE_OPTIONS
    from git_handoff.index.reminders import read_all
    from git_handoff.install.setup import missing_stages

    repo = project.repo
    read_all(project)
    if missing := missing_stages(repo):
        say(f"Not running until you do that: {', '.join(missing)}. Check with: handoff status")
        raise click.exceptions.Exit(1)
    say("The gate is on: commits and pushes now need a current handoff.")
    if any(finding.rule in FRESHNESS_RULES for finding in judge_commit(*staged_tip(repo)).findings):
        say(f"What is staged needs one too, before you commit it: handoff write {WRITE_OPTIONS}")
    else:
        say(f"Write one with: handoff write {WRITE_OPTIONS}")


@click.command()
def uninstall_command() -> None:
    """Undo `handoff init`, and give back the hooks you had.

    Handoffs, memory, and settings that you have edited stay.

    \b
    Example:
      handoff uninstall
    """
    from git_handoff.git.repo import Repo
    from git_handoff.install.agent_files import uninstall_agents
    from git_handoff.install.ci_jobs import remove_ci
    from git_handoff.install.setup import remove_hooks, remove_settings, require_work_tree
    from git_handoff.lock import writers_lock
    from git_handoff.places import Places
    from git_handoff.project import Project
    from git_handoff.settings import Settings

    with Repo() as repo:
        require_work_tree(repo)
        # The defaults, because broken settings must not keep anyone from leaving.
        project = Project(repo, Settings(), Places(Settings(), has_log=False))
        steps = (remove_hooks, remove_ci, lambda _: uninstall_agents(project), remove_settings)
        found_any = False
        with writers_lock(repo.state_dir):
            for step in steps:
                report = step(repo)
                say(*report)
                found_any = found_any or bool(report)
        say("Your handoffs and memory are untouched." if found_any else "Nothing was installed here.")
