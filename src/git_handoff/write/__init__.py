"""The one way that text reaches a handoff or memory file."""
