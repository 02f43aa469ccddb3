"""How many characters the `handoff` on PATH adds to every conversation, apart from the brief.

That is for a client that loads all the MCP schemas at once. Run it with another release on PATH to compare.
"""

import asyncio
import json
import re
import subprocess
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

FIRST_RELEASE = 7185  # what this measures for 0.1.0


def measure():
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            return subprocess.run(command, cwd=folder, input=b"{}", check=True, capture_output=True).stdout

        run("git", "init")
        run("handoff", "init", "--no-hooks", "--agents", "codex")
        reply = json.loads(run("handoff", "agent-hook", "codex", "session-start"))
        skill = Path(folder, ".agents/skills/handoff/SKILL.md").read_text("utf-8")
        texts = {
            "AGENTS.md": Path(folder, "AGENTS.md").read_text("utf-8"),
            "the skill's description": re.search("description: (.*)", skill)[1],
            "the brief's framing": reply["hookSpecificOutput"]["additionalContext"].partition("\n\n")[0],
        }
        texts |= asyncio.run(server_texts(folder))
    return {name: len(text) for name, text in texts.items()}


async def server_texts(folder):
    async with Client(StdioServerParameters(command="handoff", args=["mcp"], cwd=folder)) as client:
        listed = await client.list_tools()
        tools = [[tool.name, tool.description, tool.input_schema] for tool in listed.tools]
        return {
            "MCP instructions": client.instructions,
            "MCP tools": json.dumps(tools, separators=(",", ":")),
        }


if __name__ == "__main__":
    sizes = measure()
    for name, size in (sizes | {"in all": sum(sizes.values())}).items():
        print(f"{name:<26}{size:>6}")
