"""The user's cache folder, which holds compiled kernels and fingerprints, and clearing it out."""

import os
import re
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

# Age decides, and not whose code a file is, since several checkouts may share one cache.
UNUSED_DAYS = 28

# Version 0.2 and earlier kept their kernels beside today's folder, under such names.
_OLD_FILE = re.compile(r".+-numba-.+-[0-9a-f]{12}/[0-9a-f]{12}/[^/]+\.nb[ci]")


def cache_folder() -> Path | None:
    """The folder, or None if it cannot be written to. `prune` may delete any file in it."""
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("klondike"))
    return _if_writable(root.absolute() / "klondike-kernels")  # other programs may share the root


def read_cached(name: str) -> bytes | None:
    if folder := cache_folder():
        with suppress(OSError):
            os.utime(folder / name)  # so that it is not pruned
        with suppress(OSError):
            return (folder / name).read_bytes()
    return None


def write_cached(name: str, content: bytes) -> None:
    """No other process ever sees it half written. A failure costs only the work of making it."""
    if folder := cache_folder():
        draft = folder / f"{os.urandom(8).hex()}.draft"
        with suppress(OSError):
            draft.write_bytes(content)
            draft.replace(folder / name)


def prune(folder: Path) -> None:
    """Delete our files that have been neither read nor written for some weeks."""
    for file in folder.rglob("*"):
        _delete_if_unused(file)
    for file in list(folder.parent.glob("*-numba-*/*/*")):
        if _OLD_FILE.fullmatch(file.relative_to(folder.parent).as_posix()):
            _delete_if_unused(file)
            with suppress(OSError):  # only an empty folder can be removed
                file.parent.rmdir()
                file.parent.parent.rmdir()


@cache
def _if_writable(folder: Path) -> Path | None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _delete_if_unused(file: Path) -> None:
    with suppress(OSError):  # another process may be pruning too
        status = file.stat()
        if time.time() - max(status.st_mtime, status.st_atime) > UNUSED_DAYS * 24 * 3600:
            file.unlink()
