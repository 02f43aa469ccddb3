"""Scratch repositories, driven through real git and the installed `handoff` program."""

import json
import os
import random
import re
import shutil
import string
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parent.parent
SCRIPTS = Path(sys.executable).parent
STAGES = ("pre-commit", "prepare-commit-msg", "commit-msg", "pre-push")

# Enough to find programs and to install packages; nothing that git, CI detection or the product reads.
_PASSED_ON = ("PATH", "SYSTEMROOT", "TMPDIR", "PIP_", "UV_", "HF_", "SSL_", "REQUESTS_CA", "CURL_CA", "LD_")
_PASSED_ON += ("GIT_DEFAULT_HASH", "GIT_DEFAULT_REF_FORMAT", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")

# Runs the program, and ends it without any clean-up just before its Nth change to a file or the index.
KILLED = """
import os, sys
from git_handoff.__main__ import main
left = int(sys.argv.pop(1))
def count(event, arguments):
    global left
    changes_git = event == "subprocess.Popen" and arguments[1][1] in ("add", "commit", "update-index")
    if changes_git or event in ("os.rename", "os.chmod", "os.remove") and "cache" not in str(arguments[0]):
        left -= 1
        if not left:
            os._exit(9)
sys.addaudithook(count)
main()
"""
# A limit on file size makes writes fail as a full disk does.
FULL = """
import resource
from git_handoff.__main__ import main
resource.setrlimit(resource.RLIMIT_FSIZE, (60, 60))
main()
"""


def doc_block(page, language, words):
    """A page's first code block in this language that holds these words."""
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (PROJECT / page).read_text("utf-8"))
    return next(block for block in blocks if words in block)


def sealed_environment(home):
    environment = {name: value for name, value in os.environ.items() if name.upper().startswith(_PASSED_ON)}
    home.mkdir(parents=True, exist_ok=True)
    (home / ".gitconfig").write_text(
        "[user]\nname = Test Author\nemail = author@example.com\n[init]\ndefaultBranch = main\n"
        "templateDir =\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[advice]\ndetachedHead = false\n"
    )
    return environment | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "PATH": os.pathsep.join([str(SCRIPTS), environment["PATH"]]),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_ALLOW_PROTOCOL": "file",
        "LC_ALL": "C.UTF-8",
    }


def made_up_key(seed=0):
    """A GitHub-shaped token, built here so that no token-shaped text is committed."""
    return "ghp" + "_" + "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=36))


class Scratch:
    """A work tree. Commands return a CompletedProcess whose `.text` is stdout and stderr together."""

    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *options):
        Path(path).mkdir(parents=True)
        scratch = cls(path)
        scratch.git("init", "-q", *options)
        return scratch

    def run(self, *command, code=0, env=None, stdin=""):
        """Run a program, and assert its exit code unless `code` is None."""
        result = subprocess.run(
            [str(word) for word in command],
            cwd=self.path,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=600,
        )
        result.text = result.stdout + result.stderr
        assert "Traceback (most recent" not in result.text, result.text
        assert "internal error" not in result.text, result.text
        assert code in (None, result.returncode), f"{command} exited {result.returncode}:\n{result.text}"
        return result

    def git(self, *arguments, **options):
        return self.run("git", *arguments, **options)

    def handoff(self, *arguments, **options):
        return self.run(SCRIPTS / "handoff", *arguments, **options)

    def json(self, *arguments, code=None, **options):
        return json.loads(self.handoff(*arguments, "--format", "json", code=code, **options).stdout)

    def rules(self, *arguments, **options):
        """The rules that `check` or `verify` reports as errors."""
        findings = self.json(*arguments, **options)["findings"]
        return [finding["rule"] for finding in findings if finding["severity"] == "error"]

    def write(self, path, content):
        file = self.path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.path / path).read_text(encoding="utf-8")

    def stage(self, path, content):
        self.write(path, content)
        self.git("add", "--", path)

    def work(self, path="src/app.py", lines=30, stage=True):
        """Add lines to a file."""
        old = self.read(path) if (self.path / path).exists() else ""
        start = old.count("\n")
        text = old + "".join(f"{path} {number}\n" for number in range(start, start + lines))
        (self.stage if stage else self.write)(path, text)

    def commit(self, message="Change something", *options, **run_options):
        return self.git("commit", "-q", "-m", message, *options, **run_options)

    def commit_unchecked(self, message="Change something", *options, **run_options):
        """Commit with no hook at all."""
        unhooked = ("-c", f"core.hooksPath={os.devnull}")
        return self.git(*unhooked, "commit", "-qn", "-m", message, *options, **run_options)

    def rev(self, revision="HEAD"):
        return self.git("rev-parse", revision).stdout.strip()

    def message(self, revision="HEAD"):
        return self.git("log", "-1", "--format=%B", revision).stdout

    def trailers(self, revision="HEAD"):
        """The trailers that git itself parses, as (key, value) pairs."""
        shown = self.git("-c", "trailer.separators=:", "log", "-1", "--format=%(trailers:only)", revision)
        return [tuple(line.split(": ", 1)) for line in shown.stdout.split("\n") if line]

    def notes(self):
        found = self.path.glob(".handoff/notes/**/*.md")
        return sorted(file.relative_to(self.path).as_posix() for file in found)

    def add_remote(self, name="origin"):
        remote = Scratch.create(self.path.parent / f"{self.path.name}-{name}.git", "--bare")
        self.git("remote", "add", name, remote.path)
        return remote

    def copy(self, path):
        shutil.copytree(self.path, path, symlinks=True)
        return Scratch(path)

    def note(self, summary, *options, code=0):
        """Write and stage a handoff with the command."""
        return self.handoff(
            "write", "--summary", summary, "--next", "Review the remaining callers", *options, code=code
        )

    def assert_gated(self):
        """The main job: a refusal, its fix, the trailer, and the same at push."""
        self.add_remote()
        self.work()
        assert "handoff write" in self.commit(code=1).text
        self.note("Reconnect now backs off")
        self.commit()
        assert ("Handoff", "Reconnect now backs off") in self.trailers()
        self.work()
        self.commit_unchecked()
        assert "handoff write --commit" in self.git("push", "origin", "HEAD:refs/heads/up", code=1).text
        self.note("Delays now carry jitter", "--commit")
        self.git("push", "origin", "HEAD:refs/heads/up")

    def editor(self, script):
        """An environment in which git's editor is this Python code, which changes the variable `text`."""
        file = self.path.parent / "editor.py"
        file.write_text(
            "import sys, pathlib\nfile = pathlib.Path(sys.argv[1])\ntext = file.read_text('utf-8')\n"
            f"pathlib.Path({str(file.with_name('shown.txt'))!r}).write_text(text, 'utf-8')\n"
            f"{script}\nfile.write_text(text, 'utf-8')\n"
        )
        return {"GIT_EDITOR": f'"{sys.executable}" "{file}"'}

    def shown_in_editor(self):
        return (self.path.parent / "shown.txt").read_text("utf-8")
