"""Dataclass rows as CSV files."""

import csv
from collections.abc import Iterable
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

Row = TypeVar("Row")


def write_rows(path: Path, row_type: Any, rows: Iterable[Any]) -> None:
    """Floats keep eight digits, which hides the last-place differences between machines."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in fields(row_type))
        for row in rows:
            writer.writerow(f"{v:.8g}" if isinstance(v, float) else v for v in astuple(row))


def read_rows(path: Path, row_type: type[Row]) -> list[Row]:
    from pydantic import TypeAdapter  # slow to import, and most jobs only write

    texts = {name for name, hint in get_type_hints(row_type).items() if hint is str}
    adapter = TypeAdapter(row_type)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [
            adapter.validate_python({k: v if v or k in texts else None for k, v in row.items()})
            for row in csv.DictReader(file)
        ]
