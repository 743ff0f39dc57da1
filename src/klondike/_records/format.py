"""The record format: one Parquet row a deal. docs/records.md describes it."""

import hashlib
from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa

from klondike._game.outcome import Ending
from klondike._game.verdicts import MEASURES, Goal, Proof, Verdict
from klondike._records.tasks import Kind, Task

FORMAT_VERSION = 1
METADATA_KEY = b"klondike"
HASH_KEY = b"klondike.content_hash"

LABEL = pa.dictionary(pa.int8(), pa.string())
# A content hash takes a label as its place here, so a new one goes last.
LABELS: dict[str, list[str]] = {
    "ending": list(Ending),
    "verdict": list(Verdict),
    "proof": list(Proof),
}
SCHEMAS = {
    Kind.OPENINGS: {
        "seed": pa.int64(),
        "hidden_aces": pa.int32(),
        "ace_depth": pa.int32(),
        "buried_kings": pa.int32(),
        "face_up_aces": pa.int32(),
        "face_up_kings": pa.int32(),
        "opening_moves": pa.int32(),
        "no_opening_move": pa.bool_(),
        "unplayable_turn1": pa.bool_(),
        "unplayable_turn3": pa.bool_(),
    },
    Kind.GAMES: {
        "seed": pa.int64(),
        "won": pa.bool_(),
        "cards_home": pa.int32(),
        "moves": pa.int32(),
        "passes": pa.int32(),
        "score": pa.int32(),
        "ending": LABEL,
        "trace": pa.uint64(),
    },
    Kind.SOLVES: {"seed": pa.int64(), "verdict": LABEL, "nodes": pa.int64(), "proof": LABEL},
}

# Only a win has a length. In a row, and in a content hash, an empty value is NO_VALUE.
MAY_BE_EMPTY, NO_VALUE = MEASURES[Goal.FEWEST_MOVES], -1


def columns_of(task: Task) -> dict[str, Any]:
    return SCHEMAS[task.kind] | dict.fromkeys(MEASURES[task.goal], pa.int32())


class ContentHash:
    """Of the rows alone, so that no Parquet version or setting can change it."""

    def __init__(self) -> None:
        self._columns: dict[str, Any] = defaultdict(hashlib.sha256)

    def add(self, batch: pa.RecordBatch) -> None:
        for name in batch.column_names:
            self._columns[name].update(_numbers(name, batch[name]).astype("<i8"))

    def __str__(self) -> str:
        digests = (column.digest() for column in self._columns.values())
        return hashlib.sha256(b"".join(digests)).hexdigest()


def _numbers(name: str, column: Any) -> Any:
    if name not in LABELS:
        column = column.fill_null(NO_VALUE) if column.null_count else column
        return column.to_numpy(zero_copy_only=False)
    column = column.dictionary_encode()
    known = {label: index for index, label in enumerate(LABELS[name])}
    codes = np.array([known.get(label, -1) for label in column.dictionary.to_pylist()])
    return codes[column.indices.to_numpy()]
