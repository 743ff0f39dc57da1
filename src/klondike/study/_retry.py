"""Keeping the verdicts of an earlier run, so that a larger budget retries only the unknown deals.

The search does not depend on its budget until that runs out. So a deal decided within this budget
has the same record whatever budget it was decided under.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from klondike.engine._compile import Array
from klondike.solver._rounds import SolveRow
from klondike.solver._verdicts import Proof, Verdict
from klondike.study._records import read_metadata
from klondike.study._tasks import Task


def decided_earlier(
    task: Task, origin: Mapping[str, Any], seeds: Array, files: Sequence[Path]
) -> tuple[Array, Array]:
    """A row for each seed, and a mask of the rows that are still to do."""
    rows, to_do = SolveRow.zeros(len(seeds)), np.ones(len(seeds), bool)
    for path in files:
        with suppress(OSError, ValueError, KeyError):  # a damaged file only saves no time
            for record in _decided(task, origin, seeds, path):
                place = record["seed"] - seeds[0]
                verdict, proof = Verdict(record["verdict"]), Proof(record["proof"])
                rows[place] = (
                    list(Verdict).index(verdict),
                    record["nodes"],
                    list(Proof).index(proof),
                )
                to_do[place] = False
    return rows, to_do


def _decided(task: Task, origin: Mapping[str, Any], seeds: Array, path: Path) -> list[Any]:
    metadata = read_metadata(path)
    same_task = replace(Task.from_settings(metadata), budget=task.budget) == task
    same_deals = all(metadata.get(key) == origin.get(key) for key in ("numbering", "deals_digest"))
    if not (same_task and same_deals):
        return []
    wanted = [
        ("seed", ">=", int(seeds[0])),
        ("seed", "<=", int(seeds[-1])),
        ("nodes", "<=", task.budget),
        ("verdict", "!=", Verdict.UNKNOWN.value),
    ]
    with pa.OSFile(str(path)) as file:
        return list(
            pq.read_table(file, filters=wanted, page_checksum_verification=True).to_pylist()
        )
