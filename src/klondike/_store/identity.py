"""A record's identity follows its engine's behaviour, and not its spelling.

The lock gives each engine its record IDs, and the fingerprints that are certified for each. A
fingerprint that the lock lacks is an ID of its own, so no edit can pass unnoticed.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypedDict

from numpy.typing import NDArray

from klondike._fingerprints import bytes_digest, digest, fingerprint
from klondike._store.parquet import Schema
from klondike._store.tasks import Task

LOCK = Path(__file__).with_name("engines.lock")

# What turns seeds into deals, and a worker's rows into records.
_SHARED = ("klondike._stages.compute:seeded_rows", "klondike._stages.compute:batches_of")

# Given deals as rows of card numbers, it returns a structured array with a row for each.
Worker = Callable[[NDArray[Any]], NDArray[Any]]


class Certificate(TypedDict):
    fingerprints: list[str]
    sample: dict[str, str]  # the content hash of each sampled task's records


Lock = dict[str, dict[str, Certificate]]  # by engine, then by record ID, the oldest first


@dataclass(frozen=True, eq=False)
class Engine:
    """The code that makes some records: its worker, and all that this uses."""

    name: str
    worker: Callable[[Task], Worker]
    columns: Schema
    helpers: tuple[Callable[..., Any], ...] = ()  # other functions that decide its records
    files: tuple[Path, ...] = ()  # data that it reads, such as weights
    split_from: str = ""  # the engine that made such records in an earlier release

    def named_in(self, ids: Mapping[str, str]) -> str:
        """The name under which a stored config or provenance has its ID."""
        return self.split_from if self.name not in ids and self.split_from in ids else self.name

    @cached_property
    def fingerprint(self) -> str:
        data = [bytes_digest(file.read_bytes()) for file in self.files]
        return digest(fingerprint(self.worker, *self.helpers, *_SHARED), dict(self.columns), data)

    def record_id(self, made_by: str = "") -> str:
        """The ID of the records that a fingerprint makes; by default, today's."""
        made_by = made_by or self.fingerprint
        certified = read_lock().get(self.name, {})
        return next((n for n in certified if made_by in certified[n]["fingerprints"]), made_by)


@cache
def read_lock() -> Lock:
    lock: Lock = json.loads(LOCK.read_bytes())
    return lock
