"""An engine is the code that makes one kind of record: a file here, and all that it imports.

Each has `worker(task)`, a function from deals to their rows. They are loaded by name, so that no
engine's fingerprint covers another.
"""
