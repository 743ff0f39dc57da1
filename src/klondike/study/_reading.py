"""Reading a series back in batches, so that memory does not grow with the number of deals."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from klondike.game._errors import InputError, MismatchError
from klondike.study._records import read_metadata
from klondike.study._series import Series, Shard
from klondike.study._tasks import Task

_BATCH = 2**17


def batches(series: Series, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
    return (table.to_pandas(use_threads=False) for table in arrow_batches(series, columns))


def arrow_batches(series: Series, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    """Equal batches whatever the shard size, so two series of one study can be zipped."""
    held: list[pa.RecordBatch] = []
    for shard in series.shards:
        for batch in _shard_batches(shard, columns):
            held.append(batch)
            if sum(map(len, held)) >= _BATCH:
                table = pa.Table.from_batches(held)
                yield table.slice(0, _BATCH)
                held = table.slice(_BATCH).to_batches()
    if sum(map(len, held)):
        yield pa.Table.from_batches(held)


def checked_batches(shard: Shard, folder: Path) -> Iterator[pa.RecordBatch]:
    """Every column of a shard, which must hold each of its seeds exactly once."""
    expected = shard.seeds.start
    for batch in _shard_batches(shard, folder=folder):
        seeds = batch["seed"].to_numpy(zero_copy_only=False)
        wanted = np.arange(expected, expected + len(seeds))
        for row in np.flatnonzero((seeds != wanted) | (wanted >= shard.seeds.stop))[:1]:
            right = f"seed {wanted[row]}" if wanted[row] < shard.seeds.stop else "none"
            fault = f"the record of seed {seeds[row]} stands where {right} belongs"
            raise MismatchError(f"{folder / shard.path}: {fault}")
        expected += len(seeds)
        yield batch
    if expected < shard.seeds.stop:
        raise MismatchError(f"{folder / shard.path}, seed {expected}: its record is missing")


def _shard_batches(
    shard: Shard, columns: Sequence[str] | None = None, folder: Path = Path()
) -> Iterator[pa.RecordBatch]:
    """A shard's rows. One that is damaged, or is not what its path says, is refused by name."""
    path = folder / shard.path
    if not path.exists():
        raise InputError(f"{path} is missing")
    metadata = read_metadata(path)
    seeds = range(metadata["first_seed"], metadata["last_seed"] + 1)
    if Shard(Task.from_settings(metadata), seeds) != shard:
        raise InputError(f"{path} holds other records than its name says")
    try:
        # Not a Python file: Arrow's threads can abort the process if they free one as it exits.
        with pa.OSFile(str(path)) as file:
            parquet = pq.ParquetFile(file, page_checksum_verification=True)
            yield from parquet.iter_batches(_BATCH, columns=columns, use_threads=False)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"{path} is damaged ({error})") from error
