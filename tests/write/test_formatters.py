"""What we write passes the formatters and linters that a repository may run on all its Markdown."""

import shutil

import pytest

CHECKS = {
    "prettier": ("--check",),
    "markdownlint": ("--dot", "--disable", "MD013", "--"),  # the length of a line is its author's choice
    "mdformat": ("--check",),
}


@pytest.mark.skipif(not any(map(shutil.which, CHECKS)), reason=f"needs one of: {', '.join(CHECKS)}")
@pytest.mark.parametrize("layout", ["notes", "file", "log"])
def test_every_file_that_we_write_passes(repo, layout):
    def check():
        paths = repo.git("ls-files", "*.md").stdout.split()
        for program in filter(shutil.which, CHECKS):
            # Without its plugin, mdformat knows no tables, and squeezes what the others want padded.
            if (program, layout) == ("mdformat", "log") and "gfm" not in repo.run(program, "--version").text:
                continue
            repo.run(program, *CHECKS[program], *paths)

    repo.stage(".handoff.toml", f'layout = "{layout}"\n')
    repo.commit()
    repo.handoff("memory", "add", "convention", "Money is kept in whole cents", "--tag", "billing")
    repo.git("switch", "-qc", "feat/round_totals")
    repo.handoff("memory", "add", "decision", "Round half up, because the bank does")
    repo.work()
    repo.work("scratch.txt", stage=False)
    repo.note(
        "Totals now round to cents", "--debated", "Rounding each line", "--in-progress", "Tax is half done"
    )
    repo.handoff(
        "write",
        "--summary",
        "Tax is added to the total, 税込み",
        "--next",
        "Print it",
        "--know",
        "It is slow",
    )
    repo.commit()
    repo.note("Invoices carry the tax number", "--commit")
    check()
    repo.handoff("memory", "compact", "--keep=1", "--yes")
    check()
