"""Until its callers import from notes.markup."""

from git_handoff.notes.markup import paths_in

__all__ = ["paths_in"]
