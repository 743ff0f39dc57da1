"""A command's `--out` file: Parquet, or CSV or JSON Lines when its name ends so."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyarrow import csv

from klondike._game.errors import InputError
from klondike._game.verdicts import MEASURES
from klondike._io.files import atomically
from klondike._records.format import SCHEMAS
from klondike._records.reader import file_batches, read_metadata
from klondike._records.tasks import Kind

PARQUET_MARK = b"PAR1"


def check_same_kind(out: Path, kind: Kind) -> None:
    """Only records of this kind may be replaced."""
    if not (out.exists() and out.stat().st_size):
        return
    with out.open("rb") as file:
        start = file.readline(1000)
    if not start.startswith(PARQUET_MARK):
        further = MEASURES.values() if kind is Kind.SOLVES else [()]
        ours = [[*SCHEMAS[kind], *measures] for measures in further]
        if out.suffix.lower() not in _WRITERS or _columns_in(start) not in ours:
            raise InputError(f"{out} exists and is not a file of {kind}, so it is left alone")
        return
    try:
        stored = read_metadata(out)["kind"]
    except InputError as error:
        raise InputError(f"{error}, so it is left alone") from error
    if stored != kind:
        raise InputError(f"{out} holds {stored}, not {kind}, so it is left alone")


@contextmanager
def parquet_for(out: Path) -> Iterator[Path]:
    """Where to write the records, which become `out` if the block succeeds."""
    with atomically(out) as draft:
        if convert := _WRITERS.get(out.suffix.lower()):
            with tempfile.NamedTemporaryFile(dir=draft.parent, prefix=".", suffix=".draft") as file:
                yield Path(file.name)
                convert(Path(file.name), draft)
        else:
            yield draft


def _columns_in(first_line: bytes) -> list[str]:
    try:
        return list(json.loads(first_line))
    except (ValueError, TypeError):
        return first_line.decode("utf-8-sig", "replace").strip().split(",")


def _write_csv(records: Path, out: Path) -> None:
    """No value needs quotes."""
    with out.open("wb") as file:
        for index, batch in enumerate(file_batches(records)):
            plain = csv.WriteOptions(
                include_header=index == 0, quoting_style="none", quoting_header="none"
            )
            csv.write_csv(batch, file, plain)


def _write_json_lines(records: Path, out: Path) -> None:
    with out.open("w", encoding="utf-8", newline="\n") as file:
        for batch in file_batches(records):
            file.writelines(json.dumps(row) + "\n" for row in batch.to_pylist())


_WRITERS = {".csv": _write_csv, ".jsonl": _write_json_lines}
