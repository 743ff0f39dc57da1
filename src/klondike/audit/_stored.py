"""Finding one deal's record in a results folder."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from klondike.game._errors import InputError, MismatchError
from klondike.study._records import read_metadata
from klondike.study._series import RECORDS
from klondike.study._tasks import Kind, Task

_DIGEST = "[0-9a-f]" * 12


class Stored(NamedTuple):
    path: Path
    task: Task
    record: dict[str, Any]


class RecordCheck(NamedTuple):
    path: Path
    differences: list[str]


def find_record(folder: Path, seed: int, kind: Kind, *names: str) -> Stored | None:
    """Of several, the one behind the folder's tables; failing that, the newest."""
    listing = folder / "shards.csv"
    listed = listing.read_text("utf-8", "replace") if listing.is_file() else ""
    stored = folder.joinpath(RECORDS, kind, *names).glob(f"{_DIGEST}/**/*")
    paths = [path for path in stored if _has(path, seed)]
    if not paths:
        return None
    path = max(paths, key=lambda p: (p.relative_to(folder).as_posix() in listed, p.stat().st_mtime))
    try:
        return Stored(path, Task.from_settings(read_metadata(path)), _read_record(path, seed))
    except InputError as error:
        raise MismatchError(str(error)) from error
    except (OSError, ValueError, KeyError) as error:
        raise MismatchError(f"{path} is damaged") from error


def check_record(stored: Stored, found: Mapping[str, Any]) -> RecordCheck:
    differences = [
        f"{column} is stored as {stored.record.get(column)}, but comes out as {value}"
        for column, value in found.items()
        if stored.record.get(column) != value
    ]
    return RecordCheck(stored.path, differences)


def _has(path: Path, seed: int) -> bool:
    ends = re.fullmatch(r"(\d+)-(\d+)\.parquet", path.name)
    return ends is not None and int(ends[1]) <= seed <= int(ends[2])


def _read_record(path: Path, seed: int) -> dict[str, Any]:
    place = seed - int(path.name.partition("-")[0])
    with pa.OSFile(str(path)) as file:
        parquet = pq.ParquetFile(file, page_checksum_verification=True)
        for group in range(parquet.num_row_groups):
            size = parquet.metadata.row_group(group).num_rows
            if 0 <= place < size:
                rows = parquet.read_row_group(group, use_threads=False).slice(place, 1)
                record: dict[str, Any] = rows.to_pylist()[0]
                if record["seed"] == seed:
                    return record
            place -= size
    raise MismatchError(f"{path}, seed {seed}: its record is missing")
