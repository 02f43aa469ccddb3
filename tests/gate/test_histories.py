"""Random histories through real git and hooks: commit, push, `verify` and `status` must agree with the model.

A longer run: HISTORIES=1000 HISTORIES_SEED=1 scripts/test -n0 -s tests/gate/test_histories.py
"""

import itertools
import os
import random
import re
import shutil
import string
from collections import Counter

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import freshness_model as model
from git_handoff.gate.status import current_status
from git_handoff.gate.verify import verify
from git_handoff.git.repo import Repo
from git_handoff.project import open_project

HISTORIES, SEED = int(os.environ.get("HISTORIES", 10)), int(os.environ.get("HISTORIES_SEED", 0))
BRANCHES = ("main", "left", "right")
NOTE_WAYS = ("written", "hand-kept file", "hand-kept log", "cosmetic")
MESSAGE_WAYS = ("plain", "line", "evasive", "waived", "not waived", "fixup")

branches = st.sampled_from(BRANCHES)
edits = st.dictionaries(st.sampled_from("abc"), st.sampled_from([4, 12, 1, 7, 30]), min_size=1, max_size=3)
ways = st.sampled_from([*MESSAGE_WAYS, *NOTE_WAYS, "unchecked", "line", "plain"])
authors = st.sampled_from(["Ada", "Ada", "Ada", "Bo", "agent[bot]", model.BOT])
choices = st.integers(0, 5)


def by(author):
    return {"GIT_AUTHOR_NAME": author, "GIT_AUTHOR_EMAIL": f"{author.removesuffix('[bot]')}@example.com"}


class History(RuleBasedStateMachine):
    def __init__(self, template, folder, tally):
        super().__init__()
        shutil.copytree(template.path.parent, folder)
        self.repo, self.folder, self.tally = type(template)(folder / template.path.name), folder, tally
        self.branch, self.history, self.checked = "left", {}, None
        self.uncommitted, self.records = Counter(), []
        self.chance, self.clock = random.Random(0), itertools.count(1_900_000_000, 60)
        tally["histories"] += 1

    def teardown(self):
        shutil.rmtree(self.folder)

    def run(self, *command, code=0, env=None):
        now = f"{next(self.clock)} +0000"
        return self.repo.run(*command, code=code, env={"GIT_COMMITTER_DATE": now, **by("Ada"), **(env or {})})

    def git(self, *arguments, env=None):
        return self.run("git", *arguments, env=env).stdout

    def sentence(self):
        return f"Reworked the zq{''.join(self.chance.choices(string.ascii_lowercase, k=8))} module today"

    def tips(self):
        tips = self.git("rev-parse", "HEAD", "origin/main").split()
        model.read_history(self.git, self.history, *tips)
        return tips

    def agrees(self, result, owed, what):
        """A refusal counts the model's lines."""
        self.tally[f"{what} {'refused' if owed else 'passed'}"] += 1
        assert bool(result.returncode) == bool(owed), f"{owed} lines are owed:\n{result.text}"
        if owed:
            assert re.search(rf" {owed} lines? of work", result.text), f"{owed} lines:\n{result.text}"
            self.tally[re.search(r"predates-work|cosmetic|note_after|allowance|missing", result.text)[0]] += 1
        return not owed

    def follow_help(self, refusal):
        fix = re.search(r"(?m)^(?:help|  or): (.*handoff write --commit).*", refusal.text)[1]
        self.run("sh", "-c", f'{fix} --summary "{self.sentence()}" --next "{self.sentence()}"')

    def gated_commit(self, way="plain", author="Ada", *, amend=False, merged=(), is_all=False):
        """Commit what is staged. A refusal is put right by the line that it offers, or else by its help."""
        head, base = self.tips()
        message = {"line": "Change\n\nNext: test it", "evasive": "Change\n\nNext: continue"}.get(
            way, "Change"
        )
        message = "fixup! Change" if way == "fixup" else message
        env = {"waived": {"HANDOFF_SKIP": "urgent fix"}, "not waived": {"HANDOFF_SKIP": "no"}}.get(way, {})
        options, parents = ["-m", message], [head, *merged]
        squash = self.repo.path / ".git/SQUASH_MSG"
        if amend:
            old = self.history[head]
            options, parents, message, author = ["--amend", "--no-edit"], old.parents, old.message, old.author
        elif squash.exists():
            options, message = ["--no-edit"], squash.read_text()
        env |= by(author)

        message = re.sub(r"(?m)^ *Handoff-File: .*", "", message)
        message += "\n\nHandoff-Skip: urgent fix" if way == "waived" else ""
        arguments = [self.git("write-tree").strip(), "-m", message, *(f"-p{parent}" for parent in parents)]
        pending = self.git("commit-tree", *arguments, env=env).strip()
        model.read_history(self.git, self.history, pending)
        owed = model.owed_at_commit(self.history, pending, base, self.records, on_base=self.branch == "main")
        if is_all and way == "plain" and author == "Ada":
            with open_project(str(self.repo.path)) as project:
                assert current_status(project).needs_handoff == bool(owed)
            self.tally["status"] += 1

        command = ("git", "commit", "-q", "--allow-empty", *options)
        result = self.run(*command, code=None, env=env)
        if not self.agrees(result, owed, "commit"):
            offered = re.search(r"git commit .*--trailer .*", result.text)
            if offered:
                self.run("sh", "-c", offered[0].replace("<the next step>", "test it"), env=env)
            else:
                self.write()
                self.run(*command, env=env)

    def settle(self):
        """Operations on branches need a clean tree. They also go without all that we keep under .git."""
        if self.git("status", "--porcelain"):
            self.git("add", "-A")
            self.repo.commit_unchecked(env={"GIT_COMMITTER_DATE": f"{next(self.clock)} +0000", **by("Ada")})
        shutil.rmtree(self.repo.path / ".git/handoff", ignore_errors=True)
        self.uncommitted, self.records = Counter(), []

    def operation(self, command, *arguments):
        self.settle()
        before = self.git("rev-parse", "HEAD")
        # Two branches that both keep a file by hand do conflict over it.
        result = self.run("git", command, "-Xtheirs", *arguments, code=None, env={"GIT_EDITOR": ":"})
        if result.returncode == 0:
            self.tally[command] += self.git("rev-parse", "HEAD") != before
            return True
        kinds = set(re.findall(rf"CONFLICT \((.+?)\): .*{model.NOTES}", result.text))
        assert "handoff: " not in result.text and "add/add" not in kinds, result.text
        self.run("git", command, "--abort", code=None)
        self.git("reset", "-q", "--hard")
        return False

    def pick(self, revisions, choice):
        commits = self.git("rev-list", "--no-merges", "--min-parents=1", revisions).split()
        return commits[choice % len(commits)] if commits else None

    def edit(self, files):
        for name, lines in files.items():
            path = f"{self.branch}/{name}.py"
            (self.repo.path / path).parent.mkdir(exist_ok=True)
            with (self.repo.path / path).open("a") as stream:
                stream.writelines(f"{self.chance.random()}\n" for _ in range(lines))
            self.uncommitted[path] += lines

    def write(self):
        sentence = self.sentence()
        self.run("handoff", "write", "--summary", sentence, "--next", "Review the callers")
        self.records.append(
            model.Seen(*model.sentences_in(sentence), self.tips()[0], self.uncommitted.copy())
        )

    def take_note(self, way):
        file, log = (self.repo.path / path for path in model.HAND_KEPT)
        date = f"2027-02-{self.chance.randint(1, 28):02}"
        if way == "written":
            self.write()
        elif way == "hand-kept file":
            file.write_text(f"# Handoff\n\nLast updated: {date}\n\n## Summary\n\n{self.sentence()}\n")
        elif way == "hand-kept log":
            with log.open("a") as stream:
                stream.write(f"## {date} - Handoff\n\n{self.sentence()}\n\n")
        elif way == "cosmetic" and file.exists():
            file.write_text(re.sub(r"2027-02-\d\d", date, file.read_text()).replace("today", "today!"))

    @initialize(starts=st.lists(st.tuples(edits, ways), min_size=3, max_size=3))
    def diverge(self, starts):
        for branch, (files, way) in zip(("right", "main", "left"), starts, strict=True):
            self.switch(branch, afresh=False)
            self.commit(files, way, "Ada")

    @rule(files=edits, way=ways, author=authors)
    def commit(self, files, way, author, amend=False):
        self.edit(files)
        self.take_note(way)
        self.tally[way] += 1
        if way == "unchecked":
            self.settle()
            return
        self.git("add", "-A")
        self.gated_commit(way, author, amend=amend, is_all=not amend)
        self.uncommitted.clear()

    @rule(files=edits, way=st.sampled_from(["plain", "written", "waived", "hand-kept file"]))
    def amend(self, files, way):
        if len(self.history[self.tips()[0]].parents) == 1:
            self.commit(files, way, "Ada", amend=True)
            self.tally["amend"] += 1

    @rule(files=edits, later=st.one_of(st.just({}), edits), is_split=st.booleans())
    def write_then_commit(self, files, later, is_split):
        self.edit(files)
        self.write()
        self.edit(later)
        for path in sorted(self.uncommitted) if is_split else ["."]:
            self.git("add", path)
            self.gated_commit(is_all=not is_split)
            self.tally["split"] += is_split
        self.uncommitted.clear()

    @rule(lines=st.sampled_from([4, 7]), author=authors)
    def push_small_commit_to_main(self, lines, author):
        if self.branch != "main":
            self.switch("main", afresh=False)
        self.commit({"a": lines}, "plain", author)
        self.push()

    @rule(files=edits, way=st.sampled_from(["unchecked", "line", "fixup"]))
    def commit_and_push(self, files, way):
        self.commit(files, way, "Ada")
        self.push()

    @rule(branch=branches, afresh=st.booleans())
    def switch(self, branch, afresh):
        self.settle()
        self.git("switch", "-q", *(["-C"] if afresh and branch != "main" else []), branch)
        self.branch = branch

    @rule(other=branches, options=st.sampled_from([(), ("--no-ff",)]))
    def merge(self, other, options):
        self.operation("merge", *options, other)

    @rule(
        other=branches, lines=st.sampled_from([12, 4, 30]), way=st.sampled_from(["plain", "line", "written"])
    )
    def merge_with_new_work(self, other, lines, way):
        self.operation("merge", "--no-ff", "--no-commit", other)
        merged = self.run("git", "rev-parse", "-q", "--verify", "MERGE_HEAD", code=None).stdout.split()
        if merged:
            self.edit({f"merged{next(self.clock)}": lines})
            self.take_note(way)
            self.git("add", "-A")
            self.gated_commit(way, merged=merged)
            self.tally["merge with new work"] += 1
            self.settle()

    @rule(other=branches)
    def rebase(self, other):
        self.operation("rebase", other)

    @rule(other=branches)
    def squash(self, other):
        if self.operation("merge", "--squash", other):
            if self.git("status", "--porcelain"):
                self.tally["squash"] += 1
                self.gated_commit()
            self.git("reset", "-q")

    @rule(other=branches, choice=choices, options=st.sampled_from([(), ("-x",)]))
    def cherry_pick(self, other, choice, options):
        commit = self.pick(f"HEAD..{other}", choice)
        if commit:
            if options:  # the model takes the source of a marked pick for published
                self.git("update-ref", f"refs/remotes/picked/{commit}", commit)
            self.operation("cherry-pick", *options, commit)

    @rule(choice=choices)
    def revert(self, choice):
        commit = self.pick("HEAD", choice)
        if commit:
            self.operation("revert", "--no-edit", commit)

    @rule()
    def push(self):
        published = self.git("for-each-ref", "--format=%(refname)", "refs/remotes/origin").split()
        own = [ref for ref in published if ref.endswith(f"/{self.branch}")]
        has_news = self.git("rev-list", "HEAD", "--not", *(own or published))
        owed = model.owed_at_push(self.history, *self.tips()) if has_news else 0
        command = ("git", "push", "-q", "--force", "origin", self.branch)
        result = self.run(*command, code=None)
        if not self.agrees(result, owed, "push"):
            self.follow_help(result)
            self.run(*command)
            self.settle()

    @invariant()
    def verify_agrees(self):
        tips = self.tips()
        if tips == self.checked:
            return
        self.checked, owed = tips, model.owed_at_push(self.history, *tips)
        with Repo(str(self.repo.path)) as repo:
            errors = [found for found in verify(repo, None, None).findings if found.severity == "error"]
        self.tally[f"verify {'refused' if errors else 'passed'}"] += 1
        counts = [re.search(r"(\d+) lines? of work", str(error))[1] for error in errors]
        assert counts == ([str(owed)] if owed else []), errors


def test_random_histories(gated, tmp_path_factory):
    gated.stage(".handoff.toml", f"note_after = {model.NOTE_AFTER}\n")
    gated.stage(gated.notes()[0], "## Summary\n\nStarted the zqfirst module today\n")
    gated.commit_unchecked("Start", "--amend")
    gated.git("config", "user.name", "Ada")
    gated.git("config", "user.email", by("Ada")["GIT_AUTHOR_EMAIL"])
    gated.add_remote()
    gated.git("remote", "set-url", "origin", f"../{gated.path.name}-origin.git")
    gated.git("push", "-q", "origin", "main")
    gated.git("branch", "right")
    gated.git("switch", "-qc", "left")
    tally, folder = Counter(), tmp_path_factory.mktemp("histories") / "one"
    machine = seed(SEED)(lambda: History(gated, folder, tally))
    options = settings(
        max_examples=HISTORIES,
        stateful_step_count=10,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],  # shrinking would replay hundreds of histories
    )
    run_state_machine_as_test(machine, settings=options)
    print(dict(sorted(tally.items())))
    for gate in ("commit", "push", "verify"):
        assert tally[f"{gate} passed"] and tally[f"{gate} refused"]
