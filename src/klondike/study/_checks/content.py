"""A shard's content as one hash, which no Parquet version or setting can change."""

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from klondike.study._reading import checked_batches
from klondike.study._records import LABELS
from klondike.study._series import Shard


def content_hash(shard: Shard, folder: Path = Path()) -> str:
    columns: dict[str, Any] = defaultdict(hashlib.sha256)
    for batch in checked_batches(shard, folder):
        for name in batch.column_names:
            columns[name].update(_numbers(name, batch[name]))
    return hashlib.sha256(b"".join(column.digest() for column in columns.values())).hexdigest()


def _numbers(name: str, column: Any) -> bytes:
    if name in LABELS:
        column = column.dictionary_encode()
        known = {label: index for index, label in enumerate(map(str, LABELS[name]))}
        codes = np.array([known.get(label, -1) for label in column.dictionary.to_pylist()])
        return bytes(codes[column.indices.fill_null(0).to_numpy()].astype("<i8"))
    return bytes(column.to_numpy(zero_copy_only=False).astype("<i8"))
