"""The record format: one Parquet row a deal. docs/records.md describes it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from klondike._files import atomically
from klondike.game._errors import InputError
from klondike.game._outcome import Ending
from klondike.solver._verdicts import Proof, Verdict
from klondike.study._tasks import Kind, Task

FORMAT_VERSION = 1
METADATA_KEY = b"klondike"

_LABEL = pa.dictionary(pa.int8(), pa.string())
LABELS: dict[str, list[str]] = {
    "ending": list(Ending),
    "verdict": list(Verdict),
    "proof": list(Proof),
}
_COLUMNS = {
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
        "ending": _LABEL,
        "trace": pa.uint64(),
    },
    Kind.SOLVES: {"seed": pa.int64(), "verdict": _LABEL, "nodes": pa.int64(), "proof": _LABEL},
}


def write_records(
    path: Path,
    task: Task,
    origin: Mapping[str, Any],
    batches: Iterable[tuple[NDArray[Any], NDArray[Any]]],
) -> None:
    """Write batches of seeds and their rows. `origin` says where the deals came from."""
    metadata = {
        "format_version": FORMAT_VERSION,
        **asdict(task),
        **origin,
    }
    columns = _COLUMNS[task.kind]
    schema = pa.schema(columns, {METADATA_KEY: json.dumps(metadata)})
    options = {
        "compression": "zstd",
        "use_dictionary": [name for name in columns if name not in ("seed", "trace")],
        "column_encoding": {"seed": "DELTA_BINARY_PACKED"},
        "write_statistics": ["seed"],
        "write_page_checksum": True,
    }
    with (
        atomically(path) as draft,
        draft.open("wb") as file,
        pq.ParquetWriter(file, schema, **options) as writer,
    ):
        for seeds, rows in batches:
            arrays = [_array(name, columns[name], seeds, rows) for name in columns]
            writer.write_batch(pa.RecordBatch.from_arrays(arrays, schema=schema))


def read_metadata(path: Path) -> dict[str, Any]:
    try:
        with pa.OSFile(str(path)) as file:
            metadata: dict[str, Any] = json.loads(pq.read_schema(file).metadata[METADATA_KEY])
        if metadata["format_version"] <= FORMAT_VERSION:
            Task.from_settings(metadata), range(metadata["first_seed"], metadata["last_seed"])
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
        raise InputError(f"{path} is damaged, or is not a file of records") from error
    if metadata["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} has format {metadata['format_version']}: upgrade to read it")
    return metadata


def _array(name: str, kind: Any, seeds: NDArray[Any], rows: NDArray[Any]) -> Any:
    values = seeds if name == "seed" else rows[name]
    if kind == _LABEL:
        return pa.DictionaryArray.from_arrays(_wrap(values, pa.int8()), _texts(LABELS[name]))
    return _wrap(values, kind)


# These two build from buffers because `pa.array` imports pandas, which takes longer than a shard.
def _wrap(values: NDArray[Any], kind: Any) -> Any:
    if kind == pa.bool_():
        data = np.packbits(values, bitorder="little")
    else:
        data = np.ascontiguousarray(values, str(kind))
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(data)])


def _texts(texts: Iterable[str]) -> Any:
    encoded = [text.encode() for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)
