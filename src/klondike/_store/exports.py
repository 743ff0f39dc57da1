"""Records as CSV or JSON Lines, which have the rows and no metadata."""

import json
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from klondike._game.errors import InputError
from klondike._store.parquet import Batch, Schema, arrow_batches, batch_from, records_in

_CSV, _JSON_LINES = ".csv", ".jsonl"


def is_export(path: Path) -> bool:
    return path.suffix.lower() in (_CSV, _JSON_LINES)


def export(records: Path, columns: Schema, suffix: str, path: Path) -> None:
    """Write a Parquet file's rows in the form that a suffix stands for."""
    from pyarrow import csv

    with path.open("wb") as file:
        for place, rows in enumerate(arrow_batches(records)):
            if suffix.lower() == _CSV:  # no value needs quotes
                plain = {"quoting_style": "none", "quoting_header": "none"}
                csv.write_csv(rows, file, csv.WriteOptions(include_header=place == 0, **plain))
            else:
                lines = map(json.dumps, records_in(batch_from(rows, columns), columns))
                file.writelines(f"{line}\n".encode() for line in lines)


def exported_columns(path: Path) -> list[str]:
    with path.open("rb") as file:
        first_line = file.readline(1000).decode("utf-8-sig", "replace")
    try:
        return list(json.loads(first_line))
    except (ValueError, TypeError):
        return first_line.strip().split(",")


def read_export(path: Path, columns: Schema) -> Iterator[Batch]:
    from pyarrow import csv
    from pyarrow import json as json_lines

    types = {name: "string" if each.labels else each.dtype for name, each in columns.items()}
    schema = pa.schema({name: pa.type_for_alias(alias) for name, alias in types.items()})
    try:
        if path.suffix.lower() == _CSV:
            reader = csv.open_csv(path, convert_options=csv.ConvertOptions(column_types=schema))
        else:
            reader = json_lines.open_json(path, parse_options=json_lines.ParseOptions(schema))
        yield from (batch_from(rows, columns) for rows in reader)
    except (ValueError, pa.ArrowException) as error:
        raise InputError(f"{path} has been edited or damaged ({error})") from error
