"""What a commit message can say for a handoff: a `Next:` line, a waiver, and our trailers."""

SUMMARY_KEY, NEXT_KEY, FILE_KEY = HANDOFF_KEYS = ("Handoff", "Handoff-Next", "Handoff-File")
WAIVER_KEY = "Handoff-Skip"
