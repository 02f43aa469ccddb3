"""Git hooks that ask for a current, clean, short handoff note."""

__version__ = "0.2.0"
