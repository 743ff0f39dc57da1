"""How kernels are compiled and cached, and how their state is declared."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_origin, get_type_hints

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray
from platformdirs import user_cache_path

from klondike._sources import KERNEL_SOURCES, source_digest

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])


class _Notice(event.Listener):  # type: ignore[misc]
    """Tells a person at a terminal why the first run is slow."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("klondike."):
            _give_notice()

    def on_end(self, _ended: Any) -> None:
        pass


@cache
def _give_notice() -> None:
    if sys.stderr.isatty():
        print("Compiling. This happens once, and can take a minute.", file=sys.stderr)


event.register("numba:compile", _Notice())


def kernel(function: F) -> F:
    """Compile a function. A kernel cannot allocate: its caller brings every buffer."""
    return _compile(function, inline=False)


def inlined(function: F) -> F:
    """Compile a small or hot function into each kernel that calls it."""
    return _compile(function, inline=True)


def _compile(function: F, inline: bool) -> F:
    folder = _cache_folder()
    # Numba reads the setting when it decorates, so other code in the process keeps its own.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        compiled = numba.njit(
            function,
            cache=folder is not None,
            forceinline=inline,
            error_model="numpy",
            no_cfunc_wrapper=True,
            _nrt=False,  # no reference counting, which costs more than a move does
        )
    finally:
        numba.config.CACHE_DIR = theirs
    return cast(F, compiled)


@cache
def _cache_folder() -> str | None:
    """A folder named after all kernel sources: Numba misses an edit to another file."""
    name = source_digest(*KERNEL_SOURCES) + ("-checked" if numba.config.BOUNDSCHECK else "")
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("klondike")) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None  # slow to start, but never stale
    return str(folder)


class Record:
    """Declares a NumPy record, which kernels pass by reference, as a class that mypy can read.

    A field is an `int`, another Record, or `Annotated[type, dtype]`, with a shape for an array.
    """

    @classmethod
    def dtype(cls) -> np.dtype[np.void]:
        fields: list[Any] = []
        for name, hint in get_type_hints(cls, include_extras=True).items():
            if get_origin(hint) is Annotated:
                fields.append((name, *hint.__metadata__))
            else:
                fields.append((name, np.int64 if hint is int else hint.dtype()))
        return np.dtype(fields, align=True)

    @classmethod
    def zeros(cls, count: int) -> Array:
        return np.zeros(count, cls.dtype()).view(np.recarray)

    @classmethod
    def new(cls) -> Any:
        return cls.zeros(1)[0]
