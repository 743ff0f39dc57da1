"""A record's identity follows its engine's behaviour, not its spelling.

The lock gives each engine its record IDs, and the fingerprints certified for each. A fingerprint
that the lock lacks is an ID of its own, so an edit fails closed.
"""

import json
from functools import cache
from pathlib import Path
from typing import TypedDict

from klondike._fingerprints import PACKAGE, bytes_digest, digest
from klondike._sources import fingerprint

LOCK = Path(__file__).with_name("engines.lock")


class Certificate(TypedDict):
    fingerprints: list[str]
    sample: dict[str, str]  # the content hash of each task's sample


Lock = dict[str, dict[str, Certificate]]  # by engine, then by record ID, the oldest first


def read_lock() -> Lock:
    lock: Lock = json.loads(LOCK.read_bytes())
    return lock


def module_of(engine: str) -> str:
    return f"klondike._records.engines.{engine.partition('-')[0]}"


@cache
def engine_fingerprint(engine: str) -> str:
    """Of today's code, and of the weights that it plays by."""
    code = fingerprint(module_of(engine), "klondike._records.compute")
    family, _, member = engine.partition("-")
    if family == "planner":
        weights = PACKAGE / "_players" / "planner" / "weights" / f"{member}.npz"
        return digest(code, bytes_digest(weights.read_bytes()))
    return digest(code, member) if member else code


@cache
def record_id(engine: str, made_by: str = "") -> str:
    """Of the records that this fingerprint makes; by default, today's."""
    made_by = made_by or engine_fingerprint(engine)
    certified = read_lock().get(engine, {})
    return next((name for name in certified if made_by in certified[name]["fingerprints"]), made_by)
