"""The config behind a call. Reading one takes longer than solving most deals, so it is kept."""

from functools import lru_cache
from os import PathLike
from pathlib import Path

from klondike._config.files import MOST_STORED_BYTES, load_config
from klondike._config.model import Config
from klondike._io.text import read_text

FilePath = str | PathLike[str]


def fresh_config(file: FilePath | None) -> Config:
    """With each own player's file as it is now."""
    return load_config([Path(file)] if file else [])


def kept_config(file: FilePath | None) -> Config:
    """For its rules and budgets. It is read again whenever a file's content has changed."""
    paths = [Path("config.yaml"), *([Path(file)] if file else [])]
    return _kept(Path(file) if file else None, Path.cwd(), *map(_content, paths))


def _content(path: Path) -> str | None:
    return read_text(path, MOST_STORED_BYTES) if path.exists() else None


@lru_cache(8)
def _kept(file: Path | None, *_contents: object) -> Config:
    return fresh_config(file)
