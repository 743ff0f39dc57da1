"""Finding one deal's record in a results folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from klondike._game.errors import InputError, MismatchError
from klondike._records.listing import LISTING, listed_hashes
from klondike._records.reader import file_batches, read_metadata
from klondike._records.series import RECORDS, SHARD_FILE
from klondike._records.tasks import Kind, Task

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
    listed = listed_hashes(folder, [LISTING])
    stored = folder.joinpath(RECORDS, kind, *names).glob(f"{_DIGEST}/**/*")
    paths = [path for path in stored if _has(path, seed)]
    if not paths:
        return None
    path = max(paths, key=lambda p: (p.relative_to(folder).as_posix() in listed, p.stat().st_mtime))
    try:
        return Stored(path, Task.from_settings(read_metadata(path)), _read_record(path, seed))
    except InputError as error:
        raise MismatchError(str(error)) from error


def check_record(stored: Stored, found: Mapping[str, Any]) -> RecordCheck:
    differences = [
        f"{column} is stored as {stored.record.get(column)}, but comes out as {value}"
        for column, value in found.items()
        if stored.record.get(column) != value
    ]
    return RecordCheck(stored.path, differences)


def _has(path: Path, seed: int) -> bool:
    ends = SHARD_FILE.fullmatch(path.name)
    return ends is not None and int(ends[1]) <= seed <= int(ends[2])


def _read_record(path: Path, seed: int) -> dict[str, Any]:
    for batch in file_batches(path, seeds=range(seed, seed + 1)):
        place = seed - batch["seed"][0].as_py()
        if 0 <= place < len(batch) and batch["seed"][place].as_py() == seed:
            record: dict[str, Any] = batch.slice(place, 1).to_pylist()[0]
            return record
    raise MismatchError(f"{path}, seed {seed}: its record is missing")
