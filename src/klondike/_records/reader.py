"""The one reader of records. It streams, so memory does not grow with the number of deals."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from klondike._game.errors import InputError, MismatchError
from klondike._records.format import (
    FORMAT_VERSION,
    HASH_KEY,
    MAY_BE_EMPTY,
    METADATA_KEY,
    ContentHash,
    columns_of,
)
from klondike._records.series import Series, Shard
from klondike._records.tasks import Task

_BATCH = 2**17


def read_metadata(path: Path) -> dict[str, Any]:
    with _opened(path, ", or is not a file of records") as parquet:
        metadata: dict[str, Any] = json.loads(parquet.schema_arrow.metadata[METADATA_KEY])
        if metadata["format_version"] <= FORMAT_VERSION:
            Task.from_settings(metadata), range(metadata["first_seed"], metadata["last_seed"])
            return metadata
    raise InputError(f"{path} has format {metadata['format_version']}: upgrade to read it")


def written_hash(path: Path) -> str | None:
    """The content hash that its writer left in it. The first release left none."""
    with _opened(path) as parquet:
        return (parquet.metadata.metadata or {}).get(HASH_KEY, b"").decode() or None


def has_changed(path: Path, content: str) -> bool:
    """Saving it from another program keeps the metadata, and drops the hash."""
    return written_hash(path) != content and "fingerprint" in read_metadata(path)


def file_batches(
    path: Path, columns: Sequence[str] | None = None, seeds: range | None = None
) -> Iterator[pa.RecordBatch]:
    """Given `seeds`, parts of the file that hold none of them are skipped."""
    with _opened(path) as parquet:
        groups = [
            group
            for group in range(parquet.num_row_groups)
            if seeds is None or _may_hold(parquet.metadata.row_group(group), seeds)
        ]
        for batch in parquet.iter_batches(_BATCH, groups, columns, use_threads=False):
            if any(batch[n].null_count for n in batch.column_names if n not in MAY_BE_EMPTY):
                raise ValueError("a value is missing")
            yield batch


def content_hash_of(path: Path) -> str:
    return _hash_of(file_batches(path))


def shard_hash(shard: Shard) -> str:
    return _hash_of(shard_batches(shard))


def shard_batches(shard: Shard, columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
    """With its seeds. It must be what its path says, and hold each seed exactly once."""
    metadata = read_metadata(shard.path)
    seeds = range(metadata["first_seed"], metadata["last_seed"] + 1)
    if (Task.from_settings(metadata), seeds) != (shard.task, shard.seeds):
        raise InputError(f"{shard.path} holds other records than its name says")
    expected, names = seeds.start, ["seed", *columns] if columns else list(columns_of(shard.task))
    for batch in file_batches(shard.path, names):
        if batch.column_names != names:
            raise InputError(f"{shard.path} is damaged: it lacks a column")
        found = batch["seed"].to_numpy()
        wanted = np.arange(expected, expected + len(found))
        for row in np.flatnonzero((found != wanted) | (wanted >= seeds.stop))[:1]:
            right = f"seed {wanted[row]}" if wanted[row] < seeds.stop else "none"
            fault = f"the record of seed {found[row]} stands where {right} belongs"
            raise MismatchError(f"{shard.path}: {fault}")
        expected += len(found)
        yield batch
    if expected < seeds.stop:
        raise MismatchError(f"{shard.path}, seed {expected}: its record is missing")


def series_batches(series: Series, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    """Equal batches whatever the shard size, so two series of one study can be zipped."""
    held: list[pa.RecordBatch] = []
    for shard in series.shards:
        for batch in shard_batches(shard, columns):
            held.append(batch)
            if sum(map(len, held)) >= _BATCH:
                table = pa.Table.from_batches(held)
                yield table.slice(0, _BATCH)
                held = table.slice(_BATCH).to_batches()
    if sum(map(len, held)):
        yield pa.Table.from_batches(held)


def fault_in_shard(shard: Shard, listed_hash: str | None) -> str | None:
    """Why it cannot be trusted: it is damaged, or has changed since it was written or listed."""
    try:
        content = shard_hash(shard)
        is_edited = has_changed(shard.path, content)
    except (InputError, MismatchError) as error:
        return str(error)
    if is_edited:
        return f"{shard.path} has been changed since it was written"
    if listed_hash not in (None, content):
        return f"{shard.path} does not have the hash in shards.csv"
    if listed_hash is None and shard.task.is_current and not written_hash(shard.path):
        return f"{shard.path} is of the first release, and no listing has its hash"
    return None


def _hash_of(batches: Iterator[pa.RecordBatch]) -> str:
    content = ContentHash()
    for batch in batches:
        content.add(batch)
    return str(content)


def _may_hold(group: Any, seeds: range) -> bool:
    ends = group.column(0).statistics
    return ends is None or (ends.min < seeds.stop and seeds.start <= ends.max)


@contextmanager
def _opened(path: Path, or_else: str = "") -> Iterator[pq.ParquetFile]:
    if not path.exists():
        raise InputError(f"{path} is missing")
    try:
        # Not a Python file: Arrow's threads can abort the process if they free one as it exits.
        with pa.OSFile(bytes(path)) as file:
            yield pq.ParquetFile(file, page_checksum_verification=True)
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
        raise InputError(f"{path} is damaged{or_else or f' ({error})'}") from error
