"""The index: what history keeps, what stays out of it, and that the cache never changes an answer."""

import os
import random
import shutil
import subprocess

import pytest

from git_handoff.index import sync, versions, why
from git_handoff.index.database import open_index
from git_handoff.index.reminders import items_naming, items_with_words
from git_handoff.notes.words import item_id
from git_handoff.project import open_project
from support import Scratch

DEAD_END = "Memcached in src/app.py failed, because it evicts sessions"


def ask(repo, question, **options):
    with open_project(str(repo.path)) as project, open_index(project, **options) as index:
        return question(index)


def open_texts(repo, **options):
    return [entry.text for entry in ask(repo, lambda index: index.open_entries(), **options)]


def hits(repo, text):
    return repo.json("search", "--mode", "keywords", text)["hits"]


def commit_file(repo, path, text):
    repo.stage(path, text)
    repo.commit()


@pytest.mark.parametrize("layout", ["notes", "file", "log"])
def test_a_reverted_dead_end_stays_and_its_thread_does_not(repo, layout):
    commit_file(repo, ".handoff.toml", f'layout = "{layout}"\n')
    repo.note("The shop has a skeleton", "--commit")
    repo.work()
    repo.note("The cache is Redis now", "--dead-end", DEAD_END, "--deferred", "Tune the eviction")
    repo.commit()
    repo.git("revert", "--no-edit", "HEAD")
    assert open_texts(repo) == open_texts(repo, recent=True) == [DEAD_END]
    [row] = repo.json("why", "src/app.py")["dead_ends"]
    [hit] = hits(repo, "memcached")
    assert row["reverted"] and row["commit"] == hit["commit"] == repo.rev("HEAD~")
    assert repo.json("resume")["latest"]["summary"] == "The shop has a skeleton"
    repo.note("Sessions moved to the database", "--close", row["id"])
    assert open_texts(repo) == []


def test_a_revert_reopens_what_its_commit_closed(repo):
    repo.note("The cache is Redis now", "--deferred", "Tune the eviction", "--commit")
    repo.note("Sessions stay for a day", "--close", item_id("Tune the eviction"), "--commit")
    assert open_texts(repo) == []
    repo.git("revert", "--no-edit", "HEAD")
    assert open_texts(repo) == ["Tune the eviction"]


def test_a_fact_dates_from_the_commit_that_first_had_it(repo):
    text = "## Decisions\n\n"
    for day, fact in (("2021-03-04", "Use Redis, for speed"), ("2022-05-06", "Keep cents, as floats drift")):
        text += f"- {fact}\n"
        repo.stage("MEMORY.md", text)
        repo.commit(env={"GIT_AUTHOR_DATE": f"{day}T12:00:00Z"})
        facts = ask(repo, lambda index: index.open_entries(), recent=True)
    assert [fact.date[:10] for fact in facts] == ["2021-03-04", "2022-05-06"]


def test_a_revert_takes_a_fact_back_unless_it_is_a_dead_end(repo):
    commit_file(repo, "README.md", "The shop\n")
    commit_file(
        repo, "MEMORY.md", f"## Decisions\n\n- Use Redis, for speed\n\n## Dead Ends\n\n- {DEAD_END}\n"
    )
    repo.git("revert", "--no-edit", "HEAD")
    assert open_texts(repo) == [DEAD_END]


@pytest.mark.parametrize("is_committed", [True, False])
def test_an_overwritten_file_keeps_its_knowledge_and_ends_its_threads(repo, is_committed):
    first = f"## Dead Ends\n- {DEAD_END}\n## Gotchas\n- Tax rounds down\n## Open Threads\n- Gift cards\n"
    commit_file(repo, "HANDOFF.md", first)
    written_in = repo.rev()
    repo.stage("HANDOFF.md", "## Gotchas\n- Tax rounds down\n## Done\n- Whole cents work well\n")
    if is_committed:
        repo.commit()
    assert open_texts(repo, recent=True) == ["Tax rounds down", DEAD_END]
    [hit] = hits(repo, "memcached")
    assert (hit["commit"], hit["line"]) == (written_in, 2)
    assert [hit["closed"] for hit in hits(repo, "gift")] == [True]


def test_a_note_that_someone_deleted_is_only_in_the_log(repo):
    repo.note("The cache is Redis now", "--dead-end", DEAD_END, "--commit")
    repo.git("rm", "-rq", ".handoff/notes")
    repo.commit()
    assert open_texts(repo) == []
    [logged] = repo.json("log")["handoffs"]
    assert (logged["summary"], logged["removed"]) == ("The cache is Redis now", True)


def test_correcting_an_old_entry_of_a_log_does_not_make_it_the_newest(repo):
    entries = [f"## Session {n}\n\n- Part {n} is built\n- Part {n} is tested\n\n" for n in (1, 2, 3)]
    for count in (1, 2, 3):
        commit_file(repo, "HANDOFF.md", "# Handoff log\n\n" + "".join(entries[:count]))
    commit_file(repo, "HANDOFF.md", repo.read("HANDOFF.md").replace("Session 1", "Session 1 (parser)"))
    logged = repo.json("log")["handoffs"]
    assert [(row["summary"], row["commit"]) for row in logged] == [
        (f"Part {n} is built", repo.rev(f"HEAD~{4 - n}")) for n in (3, 2, 1)
    ]


def test_the_log_has_lines_between_the_notes(repo):
    repo.note("The shop has a skeleton", "--commit")
    for message in ("Retry dropped connections\n\nNEXT STEPS:\n- add jitter", "Tidy up\n\nNext: continue"):
        repo.git("commit", "--allow-empty", "-m", message)
    repo.note("Retries have jitter now", "--commit")
    assert [(row["kind"], row["summary"]) for row in repo.json("log")["handoffs"]] == [
        ("note", "Retries have jitter now"),
        ("line", "Retry dropped connections"),
        ("note", "The shop has a skeleton"),
    ]
    assert "    Next: add jitter\n" in repo.handoff("log").stdout


def test_neither_the_cache_nor_the_graph_holds_a_secret_or_private_data(repo):
    token = "ghp_" + "".join(random.Random(4).choices("abcdefghijklmnopqrstuvwxyzABCDEFGH0123456789", k=36))
    address = "maria.lind" + "@" + "fastmail.com"
    text = f"## Decisions\n- Ask {address} about src/app.py\n- Deploy with {token}, as it works\n"
    for path in ("HANDOFF.md", f".handoff/notes/{token}.md", f".handoff/memory/{token}.md", f"{token}.py"):
        repo.stage(path, text)
    repo.commit()
    repo.git("mv", f"{token}.py", "plain.py")
    commit_file(repo, "HANDOFF.md", "## Done\n- The deploy is automatic\n")
    repo.write(".git/handoff/cache/index-1.sqlite", address)
    commands = [["why", "plain.py"], ["log"], ["search", "--mode=keywords", "deploy"], ["resume"]]
    commands += [["graph", "--format", form] for form in ("json", "html", "mermaid")]
    seen = "".join(repo.handoff(*command).text for command in commands)
    assert "Deploy with" in seen
    seen += "".join(file.read_bytes().decode("latin-1") for file in repo.path.glob(".git/handoff/cache/*.*"))
    assert token[4:].lower() not in seen.lower() and "maria" not in seen


@pytest.mark.parametrize("settings", ["project.yml", "project.local.yml"])
def test_what_serena_hides_is_in_no_reader(repo, settings):
    repo.write(".serena/memories/private-plans.md", "## Decisions\n- The walrus deal in src/app.py is off\n")
    assert hits(repo, "walrus")
    repo.write(f".serena/{settings}", 'ignored_memory_patterns: ["private.*"]\n')
    for command in (["search", "--mode=keywords", "deal"], ["why", "src/app.py"], ["resume"], ["graph"]):
        said = repo.handoff(*command, "--format", "json").text
        assert "walrus" not in said and "private-plans" not in said


def test_a_partial_clone_fetches_nothing_and_loses_only_details(repo, tmp_path):
    commit_file(repo, "HANDOFF.md", "## Dead Ends\n- Floats drifted\n")
    commit_file(repo, "old.py", "one\n" * 20)
    repo.git("rm", "-q", "old.py")
    repo.stage("src/app.py", "two\n" * 20)
    commit_file(repo, "HANDOFF.md", f"## Dead Ends\n- {DEAD_END}\n- old.py was slow\n")
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.path.as_uri(), tmp_path / "partial")
    clone = Scratch(tmp_path / "partial")
    packs = sorted(clone.path.glob(".git/objects/pack/*"))
    for command in (["why", "src/app.py"], ["search", "--mode=keywords", "memcached"], ["resume"], ["log"]):
        assert "evicts sessions" in clone.handoff(*command).stdout
    assert sorted(clone.path.glob(".git/objects/pack/*")) == packs


def test_reading_works_where_no_cache_can_be_written(repo):
    repo.note("The cache is Redis now", "--dead-end", DEAD_END, "--commit")
    shutil.rmtree(repo.path / ".git/handoff")
    repo.write(".git/handoff", "not a folder")  # permissions would not stop root
    assert hits(repo, "memcached") and repo.json("why", "src/app.py")["dead_ends"]
    with open_project(str(repo.path)) as project:
        for found in (items_naming(project, ["src/app.py"]), items_with_words(project, ["memca"])):
            assert [entry.text for entry in found] == [DEAD_END]


def test_another_branch_is_read_from_its_commit(repo):
    repo.note("The shop has a skeleton", "--commit")
    repo.git("switch", "-qc", "topic")
    repo.note("The cache is Redis now", "--dead-end", DEAD_END, "--commit")
    repo.git("switch", "-q", "main")
    assert open_texts(repo, commit=repo.rev("topic")) == [DEAD_END] and open_texts(repo) == []


def test_a_note_tells_its_authors_commits_back_to_the_note_before(repo):
    def touching(path):
        return [note.summary for note in ask(repo, lambda index: why.notes_touching(index, path))]

    commit_file(repo, "web/page.py", "page\n")
    repo.note("The page loads quickly", "--commit")
    repo.stage("docs/guide.md", "guide\n")
    repo.commit(env={"GIT_AUTHOR_EMAIL": "other@example.com"})
    commit_file(repo, "api/cart.py", "cart\n")
    repo.note("The cart keeps its items")
    for _ in ("uncommitted", "committed"):
        assert [touching(path) for path in ("web", "api/cart.py", "docs")] == [
            ["The page loads quickly"],
            ["The cart keeps its items"],
            [],
        ]
        repo.git("commit", "--allow-empty", "-m", "Add the note")


@pytest.fixture
def short_scope(monkeypatch):
    for module in (sync, versions):
        monkeypatch.setattr(module, "RECENT_HANDOFFS", 3)


def test_the_recent_scope_finds_older_items_and_their_closings_on_demand(repo, short_scope):
    closed = "Polling in src/app.py failed, because of rate limits"
    repo.stage("MEMORY.md", "## Decisions\n\n- Use a queue, for bursts\n")
    notes = [f"## Dead Ends\n- {DEAD_END}\n- {closed}\n- Cron drifted by hours\n"]
    notes += [f"## Closed Threads\n- {item_id(text)}\n" for text in (closed, "Use a queue, for bursts")]
    for number, text in enumerate([*notes, *["## Done\n- More of the shop\n"] * 3]):
        commit_file(repo, f".handoff/notes/{number}.md", text)

    def answers(index):
        found = (index.open_entries(), index.open_about(["src/app.py"]), index.open_matching("drifting cron"))
        return index.unread, [[entry.text for entry in entries] for entries in found]

    assert ask(repo, answers, recent=True) == (3, [[], [DEAD_END], ["Cron drifted by hours"]])
    assert open_texts(repo) == [DEAD_END, "Cron drifted by hours"]


@pytest.mark.parametrize("seed", range(3))
def test_a_kept_cache_answers_as_a_new_one_does(repo, short_scope, tmp_path, seed):
    chance, cache = random.Random(seed), repo.path / ".git/handoff/cache"

    def answers(index):
        entries = (index.open_entries(), index.open_about(["a.py"]))
        return index.unread, index.notes("handoff"), [sorted(found) for found in entries]

    def items():
        names = chance.choices("ab", k=2)
        return "".join(f"- Attempt {chance.randrange(6)} in {name}.py failed\n" for name in names)

    commit_file(repo, "HANDOVER.md", "# Handoff log\n")
    for step in range(14):
        action = chance.choice(["note", "note", "overwrite", "append", "revert", "reset"])
        if action == "note":
            repo.write(f".handoff/notes/{step:02}.md", f"## Dead Ends\n{items()}")
        elif action == "overwrite":
            repo.write("HANDOFF.md", f"## Dead Ends\n{items()}")
        elif action == "append":
            repo.write(
                "HANDOVER.md", f"{repo.read('HANDOVER.md')}\n## Session {step}\n### Dead Ends\n{items()}"
            )
        elif step > 3:
            undo = "revert --no-edit HEAD" if action == "revert" else "reset --hard HEAD~"
            subprocess.run(f"git reset --hard && git {undo}", shell=True, cwd=repo.path, capture_output=True)
        if chance.random() < 0.8:
            repo.git("add", "-A")
            repo.git("commit", "--allow-empty", "-m", "Change")
        recent = chance.random() < 0.7
        kept = ask(repo, answers, recent=recent)
        os.rename(cache, tmp_path / "kept")
        assert ask(repo, answers, recent=recent) == kept, (step, action)
        shutil.rmtree(cache)
        os.rename(tmp_path / "kept", cache)


def test_a_commit_is_reminded_of_a_note_older_than_the_recent_scope(gated):
    gated.stage(".handoff/notes/2020-01/000.md", f"## Dead Ends\n- {DEAD_END}\n")
    gated.commit_unchecked()
    for number in range(versions.RECENT_HANDOFFS):
        gated.write(f".handoff/notes/2021-01/{number:03}.md", "## Done\n- More of the shop\n")
    gated.git("add", ".")
    gated.commit_unchecked()
    for path in ("other.py", "another.py", "src/app.py"):
        gated.work(path, 1)
        assert (DEAD_END in gated.commit().text) == (path == "src/app.py")
