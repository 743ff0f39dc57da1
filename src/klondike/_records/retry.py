"""Keeping the verdicts of an earlier run, so that a larger budget retries only the unknown deals.

The search does not depend on its budget until that runs out. So a deal decided within this budget
has the same record whatever budget it was decided under.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from klondike._game.errors import InputError
from klondike._game.verdicts import Proof, Verdict
from klondike._kernels.compile import Array, code_of
from klondike._records.reader import content_hash_of, file_batches, has_changed, read_metadata
from klondike._records.tasks import Task


def usable_files(task: Task, origin: Mapping[str, Any], files: Iterable[Path]) -> list[Path]:
    """Those that hold these very solves, under any budget."""

    def is_usable(path: Path) -> bool:
        try:
            stored = read_metadata(path)
            same_task = replace(Task.from_settings(stored), budget=task.budget) == task
            same_deals = all(stored.get(k) == origin.get(k) for k in ("numbering", "deals_digest"))
            return same_task and same_deals and not has_changed(path, content_hash_of(path))
        except InputError:
            return False  # a damaged file only saves no time

    return list(filter(is_usable, files))


def fill_in_decided(rows: Array, seeds: range, budget: int, files: Sequence[Path]) -> Array:
    """Returns a mask of the rows that are still to do."""
    to_do = np.ones(len(seeds), bool)
    for batch in (batch for path in files for batch in file_batches(path, seeds=seeds)):
        for record in batch.to_pylist():
            is_decided = record["verdict"] != Verdict.UNKNOWN and record["nodes"] <= budget
            if is_decided and record["seed"] in seeds:
                place = seeds.index(record["seed"])
                rows["verdict"][place] = code_of(Verdict(record["verdict"]))
                rows["proof"][place] = code_of(Proof(record["proof"]))
                rows["nodes"][place], to_do[place] = record["nodes"], False
    return to_do
