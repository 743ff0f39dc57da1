"""The general solver: a best-first search on real columns. docs/family-solver.md argues for it."""
