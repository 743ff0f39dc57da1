"""Writing files that are whole or absent."""

import csv
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

# Dataclass rows as CSV files.

Row = TypeVar("Row")

# A wheel bundles the Snakefile and its files; in a checkout they are at the top level.
_PACKAGE = Path(__file__).resolve().parents[1]
PROJECT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parents[1]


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


# Writing files that are whole or absent.


def home_expanded(name: str) -> Path:
    """As a shell does it: `~nobody` stays as it is, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """A temporary name for a file. It becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.draft")
    try:
        yield draft
        _sync(draft)
        draft.replace(path)
        with suppress(OSError):  # some file systems cannot sync a folder
            _sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def save_text(path: Path, text: str) -> None:
    with atomically(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
