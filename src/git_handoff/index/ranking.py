"""Until the MCP tools have moved."""

from git_handoff.index.search import KINDS as KINDS
