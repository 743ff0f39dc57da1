"""Plumbing that has nothing to do with cards: files, typed numbers, the terminal and processes."""
