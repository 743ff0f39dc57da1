"""Verdicts with every card known. docs/solver.md has the argument for each pruning rule."""
