"""One database of every handoff and memory, and what reads it: the brief, why, log, search and the graph."""
