"""Until the brief and compaction have moved."""

from git_handoff.index.store import placeholders

marks = placeholders
