"""Refusals and failures: each file is the old one or the new one, and the text waits in a draft."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from support import FULL, KILLED, SCRIPTS, Scratch, made_up_key

FIRST, SECOND = "Reconnect now backs off exponentially", "Refund events reach the ledger"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes, links or limits")


def drafts(scratch):
    return list(scratch.path.glob(".git/handoff/drafts/*"))


@posix
def test_a_refused_draft_is_private_whole_and_gone_once_saved(repo):
    key = made_up_key()
    repo.handoff("write", "--summary", FIRST)
    [note] = repo.notes()
    before = repo.read(note)
    refusal = repo.handoff("write", "--summary", SECOND, "--know", f"Deploys use {key}", code=1).text
    [draft] = drafts(repo)
    assert key not in refusal and repo.read(note) == before
    assert refusal.startswith(f".git/handoff/drafts/{draft.name}:7: secret") and str(repo.path) not in refusal
    assert draft.stat().st_mode & 0o777 == 0o600
    assert draft.read_text() == f"## Summary\n\n{SECOND}\n\n## Should Know\n\n- Deploys use {key}\n"
    again = shlex.split(refusal.partition("then run: handoff ")[2].split("\n")[0])
    repo.handoff(*again, code=1)
    assert drafts(repo) == [draft]
    draft.write_text(draft.read_text().replace(key, "the key in the vault"))
    repo.handoff(*again)
    assert not drafts(repo) and "in the vault" in repo.read(note) and FIRST in repo.read(note)


def test_a_draft_goes_when_its_corrected_text_is_saved_and_not_before(repo):
    repo.handoff("write", "--summary", f"The nightly deploy uses {made_up_key()}", code=1)
    assert "still waits" in repo.handoff("write", "--summary", FIRST).text
    repo.handoff("write", "--summary", "The nightly deploy uses a key from the vault")
    assert not drafts(repo)


@pytest.mark.parametrize(
    "later",
    [
        ("--done", "Rotated the production password with vault", "--know", "Never deploy C++ on Friday"),
        ("--done", "Rotated the staging password with vault", "--know", "Never deploy C# on Friday"),
        ("--done", "Rotated the staging password with vault"),
    ],
)
def test_a_note_that_only_looks_like_a_draft_leaves_it(repo, later):
    refused = f"Rotated the staging password with {made_up_key()}"
    repo.handoff("write", "--done", refused, "--know", "Never deploy C++ on Friday", code=1)
    assert "still waits" in repo.handoff("write", *later).text


def test_a_draft_outlives_its_worktree(gated, tmp_path):
    gated.git("worktree", "add", "-q", tmp_path / "side")
    Scratch(tmp_path / "side").handoff("write", "--summary", f"{FIRST} with {made_up_key()}", code=1)
    gated.git("worktree", "remove", tmp_path / "side")
    [draft] = drafts(gated)
    assert FIRST in draft.read_text() and f"--from {draft.relative_to(gated.path)}" in gated.note(SECOND).text


def test_a_topic_is_written_byte_for_byte_or_kept_as_a_draft(repo):
    path, text = ".handoff/memory/deploys.md", "\ufeff# Deploys\r\n\r\nThey all use {}\r\n"
    repo.handoff("memory", "write", "deploys", text.format(made_up_key()), code=1)
    assert [draft.read_bytes() for draft in drafts(repo)] == [text.format(made_up_key()).encode()]
    assert not (repo.path / path).exists()
    repo.handoff("memory", "write", "deploys", text.format("the vault"))
    assert (repo.path / path).read_bytes() == text.format("the vault").encode()
    assert repo.git("ls-files").stdout.split() == [path] and not drafts(repo)


@posix
def test_with_a_read_only_git_directory_text_is_saved_and_the_rest_is_said(gated, tmp_path):
    # Root ignores file modes, unless it gives up that right.
    sandbox = (
        ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if not os.getuid() else []
    )
    if sandbox and not shutil.which("setpriv"):
        pytest.skip("needs setpriv, or a user other than root")

    def handoff(*arguments, **options):
        return gated.run(
            *sandbox, SCRIPTS / "handoff", *arguments, env={"TMPDIR": str(tmp_path)}, **options
        ).text

    gated.work()
    gated.run("chmod", "-R", "a-w", ".git")
    said = [handoff("write", "--summary", FIRST), handoff("memory", "add", "convention", "Money is in cents")]
    draft = handoff("write", "--done", f"Used {made_up_key()}", code=1).split()[-1]
    assert "read-only" in handoff("write", "--commit", code=2) and os.path.isfile(draft)
    gated.run("chmod", "-R", "u+w", ".git")
    for text in said:
        gated.git("add", *shlex.split(text.partition("git add ")[2]))
    assert "??" not in gated.git("status", "--porcelain").stdout
    gated.commit()


def test_killed_at_each_step_leaves_a_whole_note_and_can_be_run_again(repo, tmp_path):
    repo.handoff("write", "--summary", FIRST)
    [note] = repo.notes()
    old = repo.read(note)
    new = old.replace(FIRST, f"{SECOND}\n\n{FIRST}")
    command = ("write", "--summary", SECOND, "--commit")
    for step in range(1, 20):
        copy = repo.copy(tmp_path / str(step))
        if copy.run(sys.executable, "-c", KILLED, step, *command, code=None).returncode == 0:
            break
        assert copy.read(note) in (old, new)
        copy.handoff(*command)
        assert copy.git("show", f"HEAD:{note}").stdout == new
        assert copy.git("status", "--porcelain").stdout == ""
    assert 4 < step < 19


@posix
def test_a_full_disk_and_a_read_only_note_change_nothing(repo):
    repo.handoff("write", "--summary", FIRST)
    note = repo.path / repo.notes()[0]
    old = note.read_text()
    full = repo.run(sys.executable, "-B", "-c", FULL, "write", "--summary", SECOND * 3, code=2)
    assert "File too large" in full.text and list(note.parent.iterdir()) == [note]
    note.chmod(0o444)
    assert "read-only" in repo.handoff("write", "--summary", SECOND, code=2).text
    assert note.read_text() == old and SECOND in drafts(repo)[0].read_text()


def test_a_held_index_lock_is_named_and_the_note_is_saved(repo):
    lock = repo.write(".git/index.lock", "")
    assert "index.lock" in repo.handoff("write", "--summary", FIRST, code=2).text
    lock.unlink()
    repo.handoff("write", "--summary", FIRST)
    [note] = repo.notes()
    assert repo.git("show", f":{note}").stdout.count(FIRST) == 1


@pytest.mark.parametrize(("layout", "options"), [("notes", []), ("file", []), ("notes", ["--commit"])])
def test_sixteen_writers_lose_nothing(repo, layout, options):
    repo.write(".handoff.toml", f'layout = "{layout}"\n')
    said = [f"Ported the handler called {letter * 3}" for letter in "ghijklmnopqrstuv"]
    commands = ([SCRIPTS / "handoff", "write", "--done", text, *options] for text in said)
    writers = [subprocess.Popen(command, cwd=repo.path) for command in commands]
    assert [writer.wait() for writer in writers] == [0] * 16
    staged = repo.git("grep", "--cached", "-h", "Ported").stdout
    assert sorted(staged.splitlines()) == [f"- {text}" for text in said]


@posix
@pytest.mark.parametrize(("layout", "link"), [("notes", ".handoff"), ("file", "handoff.md"), ("log", "docs")])
def test_no_write_follows_a_link_out_of_the_repository(repo, tmp_path, layout, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    repo.write(".handoff.toml", f'layout = "{layout}"\n')
    os.symlink(outside / "file.md" if layout == "file" else outside, repo.path / link)
    assert "leads outside" in repo.handoff("write", "--summary", FIRST, code=2).text
    assert not list(outside.iterdir()) and len(drafts(repo)) == 1


def test_fifty_megabytes_are_refused(repo, tmp_path):
    (tmp_path / "big.md").write_bytes(b"- some words\n" * 4_000_000)
    assert "larger than the limit" in repo.handoff("write", "--from", tmp_path / "big.md", code=2).text
    assert not repo.notes()


@pytest.mark.parametrize(
    ("command", "text"),
    [
        (("write", "--from", "-"), "The café menu now loads"),
        (("memory", "write", "menu"), "The café menu now loads"),
        (("wrap-up", "--yes"), '{"summary": "The café menu now loads"}'),
    ],
)
def test_piped_text_that_is_not_utf8_waits_byte_for_byte(repo, command, text):
    data = text.encode("latin-1")
    result = subprocess.run(["handoff", *command], cwd=repo.path, input=data, capture_output=True)
    [draft] = drafts(repo)
    assert result.returncode == 2 and b"not UTF-8" in result.stderr and draft.name.encode() in result.stderr
    assert draft.read_bytes() == data
    draft.write_bytes(text.encode())
    repo.handoff(*(word for word in command if word not in ("--from", "-")), "--from", draft)
    assert not drafts(repo) and repo.git("grep", "--cached", "café").stdout
