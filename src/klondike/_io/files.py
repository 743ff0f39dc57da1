"""Writing files: whole or not at all, and never over one that is not ours. Also rows as CSV."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from klondike._game.errors import InputError

Row = TypeVar("Row")

# A wheel bundles the Snakefile and its files; in a checkout they are at the top level.
_PACKAGE = Path(__file__).resolve().parents[1]
PROJECT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parents[1]

_TELLING_BYTES = 2**16  # Every kind of file that we write shows what it is within so many.


def write_rows(path: Path, row_type: Any, rows: Iterable[Any]) -> None:
    """Write dataclasses as CSV. Floats keep eight digits, on which all machines agree."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(field.name for field in fields(row_type))
        for row in rows:
            writer.writerow(f"{v:.8g}" if isinstance(v, float) else v for v in astuple(row))


def read_rows(path: Path, row_type: type[Row]) -> list[Row]:
    """Read a CSV file back into dataclasses."""
    from pydantic import TypeAdapter  # slow to import, and most jobs only write

    texts = {name for name, hint in get_type_hints(row_type).items() if hint is str}
    adapter = TypeAdapter(row_type)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [
            adapter.validate_python({k: v if v or k in texts else None for k, v in row.items()})
            for row in csv.DictReader(file)
        ]


def home_expanded(name: str) -> Path:
    """A path with `~` expanded. As in a shell, that of an unknown user stays as it is."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def check_writable(path: Path) -> None:
    """Refuse a path that cannot be a file, before any work is spent on it."""
    if path.exists() and not path.is_file():
        raise InputError(f"the output must name a file, and {path} is not one")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: {folder} is not a folder")


def check_replaceable(path: Path, kind: str, is_ours: Callable[[bytes], object]) -> None:
    """Refuse to write over a file, unless it is empty or its start shows it to be of this kind."""
    check_writable(path)
    if path.exists():
        with path.open("rb") as file:
            start = file.read(_TELLING_BYTES)
        if start and not is_ours(start):
            raise InputError(f"{path} exists and is not {kind}, so it is left alone")


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """A temporary name for a file. It becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.draft")
    try:
        yield draft
        _sync(draft)
        draft.replace(path)
        with suppress(OSError):  # some file systems cannot sync a folder
            _sync(path.parent)
    except OSError as error:
        if error.filename and not str(error.filename).endswith(draft.suffix):
            raise  # It is about another file, and names it.
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def save_text(path: Path, text: str) -> None:
    with atomically(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
