"""The one reader and the one writer of records. docs/records.md describes the format.

Records stream through as batches, so memory does not grow with the number of deals. Arrays pass
between NumPy and Arrow as buffers, because Arrow's own conversions import pandas, which takes
longer than many a job.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from klondike._game.errors import InputError
from klondike._store.tasks import Task

FORMAT_VERSION = 1
METADATA_KEY = b"klondike"
HASH_KEY = b"klondike.content_hash"

BATCH_SIZE = 2**17
NO_VALUE = -1

# By column. A label is its place among the column's labels, and an empty value is NO_VALUE.
Batch = dict[str, NDArray[Any]]
Record = dict[str, Any]  # one row, with labels as text and None for an empty value


class MissingFileError(InputError):
    """A file of records is not on disk."""


class ColumnType(NamedTuple):
    dtype: str  # as NumPy names it
    labels: tuple[str, ...] = ()  # a content hash counts their places, so a new one goes last
    may_be_empty: bool = False

    def decoded(self, number: Any) -> Any:
        if self.may_be_empty and number == NO_VALUE:
            return None
        return self.labels[number] if self.labels and number != NO_VALUE else number


Schema = Mapping[str, ColumnType]


def label_column(labels: Iterable[str]) -> ColumnType:
    return ColumnType("int8", tuple(map(str, labels)))


def records_in(batch: Batch, columns: Schema) -> Iterator[Record]:
    for row in zip(*(values.tolist() for values in batch.values()), strict=True):
        yield {name: columns[name].decoded(value) for name, value in zip(batch, row, strict=True)}


def part_of(batch: Batch, rows: slice | NDArray[Any]) -> Batch:
    return {name: values[rows] for name, values in batch.items()}


def content_hash(batches: Iterable[Batch]) -> str:
    """Of the rows alone, so that no Parquet version or setting can change it."""
    hashes: dict[str, Any] = {}
    for batch in batches:
        for name, values in batch.items():
            hashes.setdefault(name, hashlib.sha256()).update(values.astype("<i8"))
    return hashlib.sha256(b"".join(each.digest() for each in hashes.values())).hexdigest()


# Writing


def write_records(
    path: Path, columns: Schema, metadata: Mapping[str, Any], batches: Iterable[Batch]
) -> str:
    """Write a file of records, and return its content hash."""
    types = {name: _arrow_type(column) for name, column in columns.items()}
    about = json.dumps({"format_version": FORMAT_VERSION, **metadata})
    schema = pa.schema(types, {METADATA_KEY: about})
    options = {
        "compression": "zstd",
        "use_dictionary": [
            name for name in columns if types[name] != pa.uint64() and name != "seed"
        ],
        "column_encoding": {"seed": "DELTA_BINARY_PACKED"},
        "write_statistics": ["seed"],
        "write_page_checksum": True,
    }

    def written() -> Iterator[Batch]:
        for batch in batches:
            arrays = [_to_arrow(batch[name], column) for name, column in columns.items()]
            writer.write_batch(pa.RecordBatch.from_arrays(arrays, schema=schema))
            yield {name: batch[name] for name in columns}

    with path.open("wb") as file, pq.ParquetWriter(file, schema, **options) as writer:
        content = content_hash(written())
        writer.add_key_value_metadata({HASH_KEY: content})
    return content


def _arrow_type(column: ColumnType) -> Any:
    numbers = pa.type_for_alias(column.dtype)
    return pa.dictionary(numbers, pa.string()) if column.labels else numbers


def _to_arrow(values: NDArray[Any], column: ColumnType) -> Any:
    data = _as_bits(values) if column.dtype == "bool" else values.astype(column.dtype)
    present = pa.py_buffer(_as_bits(values != NO_VALUE)) if column.may_be_empty else None
    buffers = [present, pa.py_buffer(data)]
    array = pa.Array.from_buffers(pa.type_for_alias(column.dtype), len(values), buffers)
    if not column.labels:
        return array
    texts = [label.encode() for label in column.labels]
    ends = pa.py_buffer(np.array([0, *accumulate(map(len, texts))], np.int32))
    labels = pa.StringArray.from_buffers(len(texts), ends, pa.py_buffer(b"".join(texts)))
    return pa.DictionaryArray.from_arrays(array, labels)


def _as_bits(flags: NDArray[Any]) -> NDArray[Any]:
    return np.packbits(flags, bitorder="little")


# Reading


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def read_metadata(path: Path) -> dict[str, Any]:
    with _opened(path, ", or is not a file of records") as parquet:
        metadata: dict[str, Any] = json.loads(parquet.schema_arrow.metadata[METADATA_KEY])
        if metadata["format_version"] <= FORMAT_VERSION:
            Task.from_settings(metadata), stored_seeds(metadata)  # these fail if it is not whole
            return metadata
    raise InputError(f"{path} has format {metadata['format_version']}: upgrade to read it")


def stored_seeds(metadata: Mapping[str, Any]) -> range:
    return range(metadata["first_seed"], metadata["last_seed"] + 1)


def written_hash(path: Path) -> str | None:
    """The content hash that its writer left in it. The first release left none."""
    with _opened(path) as parquet:
        return (parquet.metadata.metadata or {}).get(HASH_KEY, b"").decode() or None


def has_changed(path: Path, content: str) -> bool:
    """Given the hash of its rows. A file that another program saved again has lost its own."""
    return written_hash(path) != content and "fingerprint" in read_metadata(path)


def read_batches(path: Path, columns: Schema, seeds: range | None = None) -> Iterator[Batch]:
    """Given `seeds`, the parts of the file that hold none of them are skipped."""
    with _opened(path) as parquet:
        groups = [
            group
            for group in range(parquet.num_row_groups)
            if seeds is None or _may_hold(parquet.metadata.row_group(group), seeds)
        ]
        for batch in parquet.iter_batches(BATCH_SIZE, groups, list(columns), use_threads=False):
            yield batch_from(batch, columns)


def arrow_batches(path: Path) -> Iterator[pa.RecordBatch]:
    with _opened(path) as parquet:
        yield from parquet.iter_batches(BATCH_SIZE, use_threads=False)


def batch_from(rows: pa.RecordBatch, columns: Schema) -> Batch:
    if not set(columns) <= set(rows.column_names):
        raise ValueError("it lacks a column")
    return {name: _from_arrow(rows[name], column) for name, column in columns.items()}


def _from_arrow(array: Any, column: ColumnType) -> NDArray[Any]:
    if array.null_count:
        if not column.may_be_empty:
            raise ValueError("a value is missing")
        return np.array([NO_VALUE if value is None else value for value in array.to_pylist()])
    if column.labels:
        array = array if pa.types.is_dictionary(array.type) else array.dictionary_encode()
        places = {label: place for place, label in enumerate(column.labels)}
        numbers = [places.get(each, NO_VALUE) for each in array.dictionary.to_pylist()]
        return np.asarray(numbers, column.dtype)[np.from_dlpack(array.indices).astype(np.intp)]
    if pa.types.is_boolean(array.type):
        bits = np.unpackbits(np.frombuffer(array.buffers()[1], np.uint8), bitorder="little")
        return bits[array.offset :][: len(array)].view(bool)
    return np.from_dlpack(array)


def _may_hold(group: Any, seeds: range) -> bool:
    ends = group.column(0).statistics
    return ends is None or (ends.min < seeds.stop and seeds.start <= ends.max)


@contextmanager
def _opened(path: Path, or_else: str = "") -> Iterator[pq.ParquetFile]:
    if not path.exists():
        raise MissingFileError(f"{path} is missing")
    try:
        # Not a Python file: Arrow's threads can abort the process if they free one as it exits.
        with pa.OSFile(bytes(path)) as file:
            yield pq.ParquetFile(file, page_checksum_verification=True)
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
        raise InputError(f"{path} is damaged{or_else or f' ({error})'}") from error
