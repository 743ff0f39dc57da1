"""The typed config, and reading it."""
