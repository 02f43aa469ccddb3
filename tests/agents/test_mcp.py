"""The MCP server, through the SDK's real client over stdio."""

import asyncio
import os
import re

import context_cost
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

from support import SCRIPTS, Scratch, made_up_key

modes = pytest.mark.parametrize("mode", ["auto", "legacy"])
TOPIC = {"memory_name": "known-issues"}


def converse(repo, mode, script, **options):
    """Runs `script` with a function that calls a tool."""

    async def session():
        server = StdioServerParameters(
            command=str(SCRIPTS / "handoff"), args=["mcp"], cwd=repo.path, env=os.environ
        )
        async with Client(server, mode=mode, **options) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert bool(result.is_error) == fails, result.content
                data = result.structured_content or {"result": result.content[0].text}
                return data.get("result", data)

            await script(call)

    asyncio.run(session())


@modes
def test_a_stored_handoff_satisfies_the_gate_and_comes_back(gated, mode):
    gated.work()

    async def script(call):
        protocol = await call("prepare_for_new_conversation")
        assert protocol["needs_handoff"] and protocol["uncovered_files"] == ["src/app.py (30)"]
        memory = {"content": "Money is kept in cents", "metadata": {"tags": ["billing"]}}
        stored = await call("store_memories", memories=[memory])
        assert (await call("store_memories", memories=[memory]))["already_stored"] == stored["ids"]
        hits = (await call("search_memories", query="cents", tags=["billing"]))["hits"]
        assert [hit["id"] for hit in hits] == stored["ids"]
        parts = {"summary": "The ledger balances nightly", "next_steps": ["Alert on a gap"]}
        await call("store_handoff", project="shop", branch="main", memory_ids=stored["ids"], **parts)
        brief = await call("get_handoff")
        assert "Alert on a gap" in brief and f"- [{stored['ids'][0]}] Money" in brief

        leaks = [
            await call("store_handoff", fails=True, summary=f"Deploys use {made_up_key()}"),
            await call("store_memories", fails=True, memories=[memory, {"content": f"Use {made_up_key()}"}]),
            await call("write_memory", fails=True, content=f"Use {made_up_key()}", **TOPIC),
        ]
        assert all("secret" in text and "help:" in text and made_up_key() not in text for text in leaks)
        long = [f"Ported handler {number}" for number in range(90)]
        assert "over-budget" in await call(
            "store_handoff", fails=True, summary="Ported them all", completed=long
        )
        assert "no argument" in await call(
            "store_handoff", fails=True, summary="Some more words", lessons=["x"]
        )

    converse(gated, mode, script)
    gated.commit()
    assert ("Handoff", "The ledger balances nightly") in gated.trailers()


@modes
def test_a_client_that_can_ask_puts_each_change_to_its_user(repo, mode):
    answers, questions = ["decline", "accept", "accept", "cancel", "accept"], []

    async def ask(context, params):
        questions.append(params.message)
        action = answers.pop(0)
        return ElicitResult(action=action, content={"approve": True} if action == "accept" else None)

    async def script(call):
        assert "did not approve" in await call("write_memory", content="The sandbox is slow.", **TOPIC)
        assert await call("list_memories") == {"memories": []}
        await call("write_memory", content="The sandbox is slow.", **TOPIC)
        await call("edit_memory", needle="s(lo)w", repl=r"c\1sed", mode="regex", **TOPIC)
        await call("delete_memory", **TOPIC)
        assert await call("read_memory", **TOPIC) == "The sandbox is closed.\n"
        await call("delete_memory", **TOPIC)
        await call("read_memory", fails=True, **TOPIC)

    converse(repo, mode, script, elicitation_callback=ask)
    assert not answers and "+The sandbox is closed." in questions[2]


@modes
def test_a_client_that_cannot_ask_gets_a_proposal_to_confirm(repo, mode):
    async def script(call):
        proposal = await call("write_memory", content="The sandbox is slow.", **TOPIC)
        code = re.search(r'confirmation="(\w+)"', proposal)[1]
        assert "not for this" in await call(
            "write_memory", content="Other words.", confirmation=code, **TOPIC
        )
        assert await call("list_memories") == {"memories": []}
        await call("write_memory", content="The sandbox is slow.", confirmation=code, **TOPIC)
        await call("write_memory", fails=True, memory_name="../outside", content="Some words here")

    converse(repo, mode, script)
    assert repo.read(".handoff/memory/known-issues.md") == "The sandbox is slow.\n"


def test_a_brief_during_a_merge_leaves_no_stale_view_of_the_working_copy(gated):
    gated.git("switch", "-qc", "side")
    gated.work("src/side.py")
    gated.commit_unchecked()
    gated.git("switch", "-q", "main")
    gated.git("merge", "--no-ff", "--no-commit", "side")

    async def script(call):
        assert "in the middle of a merge" in str(await call("get_handoff"))
        gated.git("merge", "--abort")
        gated.write("src/later.py", "work\n" * 30)
        assert (await call("prepare_for_new_conversation"))["uncovered_files"] == ["src/later.py (30)"]

    converse(gated, "auto", script)


def test_storing_a_handoff_shows_the_open_items_that_it_touches_and_closes_them(gated):
    gated.work()
    gated.note("The app starts", "--in-progress", "Shutdown in src/app.py still hangs")
    gated.commit()
    gated.work()

    async def script(call):
        note = {"summary": "The app now stops cleanly", "next_steps": ["Release it"]}
        stored = await call("store_handoff", **note)
        [item] = stored["open_items"]
        assert "still hangs" in item and "closed_threads" in stored["to_close"]
        closed = await call("store_handoff", closed_threads=[item[1:8]], **note)
        assert closed["path"] == stored["path"] and not closed["open_items"]

    converse(gated, "auto", script)


def test_tools_act_on_the_agents_worktree_or_refuse(gated, repo):
    other = Scratch(gated.path.parent / "other")
    gated.git("worktree", "add", "-qb", "tax", other.path)
    note = {"summary": "Tax tables load from disk", "next_steps": ["Add the rates"]}
    facts = [{"content": "Rates are kept in thousandths"}]

    async def script(call):
        assert "several worktrees" in await call("store_handoff", fails=True, **note)
        assert "several worktrees" in await call("store_handoff", fails=True, branch="tax", **note)
        assert "`project`" in await call("store_memories", fails=True, project="shop", memories=facts)
        assert "another repository" in await call("store_handoff", fails=True, project=str(repo.path), **note)
        assert "relative" in await call("store_handoff", fails=True, project="../other", **note)
        await call("store_handoff", project=str(other.path), **note)
        await call("store_memories", project=str(other.path), memories=facts)
        assert "Tax tables" in await call("get_handoff", project=str(other.path))
        assert "Tax tables" not in await call("get_handoff", project=str(gated.path))

    converse(gated, "auto", script)
    assert not gated.git("status", "--porcelain").stdout and not repo.notes()
    assert "thousandths" in other.git("diff", "--cached").stdout


def test_what_a_conversation_pays_stays_under_half_of_the_first_releases():
    assert sum(context_cost.measure().values()) <= context_cost.FIRST_RELEASE / 2
