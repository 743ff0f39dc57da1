"""A shard's content as one hash, which no Parquet version or setting can change."""

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from klondike.game._errors import MismatchError
from klondike.study._reading import shard_batches
from klondike.study._records import LABELS
from klondike.study._series import Shard


def content_hash(shard: Shard, folder: Path = Path()) -> str:
    """Also checks that each of its seeds is there exactly once."""
    columns: dict[str, Any] = defaultdict(hashlib.sha256)
    expected = shard.seeds.start
    for batch in shard_batches(shard, folder=folder):
        seeds = batch["seed"].to_numpy(zero_copy_only=False)
        wanted = np.arange(expected, expected + len(seeds))
        for row in np.flatnonzero((seeds != wanted) | (wanted >= shard.seeds.stop))[:1]:
            fault = f"the record of seed {seeds[row]} stands where "
            fault += f"seed {wanted[row]} belongs" if wanted[row] in shard.seeds else "none belongs"
            raise MismatchError(f"{folder / shard.path}: {fault}")
        expected += len(seeds)
        for name in batch.column_names:
            columns[name].update(_numbers(name, batch[name]))
    if expected < shard.seeds.stop:
        raise MismatchError(f"{folder / shard.path}, seed {expected}: its record is missing")
    return hashlib.sha256(b"".join(column.digest() for column in columns.values())).hexdigest()


def _numbers(name: str, column: Any) -> bytes:
    if name in LABELS:
        column = column.dictionary_encode()
        known = {label: index for index, label in enumerate(map(str, LABELS[name]))}
        codes = np.array([known.get(label, -1) for label in column.dictionary.to_pylist()])
        return bytes(codes[column.indices.fill_null(0).to_numpy()].astype("<i8"))
    return bytes(column.to_numpy(zero_copy_only=False).astype("<i8"))
