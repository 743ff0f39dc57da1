"""Writing files that are whole or absent."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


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
