"""`init` and `uninstall`: hooks, hook managers, CI jobs and agent clients."""
