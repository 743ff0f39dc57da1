"""Where compiled kernels are kept, so that none is ever stale, foreign or damaged."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from llvmlite import binding
from numba.core import caching, sigutils
from platformdirs import user_cache_path

from klondike._sources import digest, fingerprint


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's, except that any trouble with its files costs only a compile."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):  # a cut-off pickle can raise anything
            found = super().load_overload(signature, context)
            # Numba takes no lock, so two processes can file their code under each other's entry.
            wanted = tuple(sigutils.normalize_signature(signature)[0])
            if found is None or tuple(found.signature.args) == wanted:
                return found
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def cache_for(function: Callable[..., Any]) -> Any:
    machine = _machine_folder()
    if machine is None:
        return caching.NullCache()  # slow to start, but never stale
    # Numba misses an edit to another file, so the folder is named after all that this one imports.
    folder = machine / fingerprint(function.__module__, __name__)
    # The setting is read only now, so other code in the process keeps its own.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return _Cache(function)
    finally:
        numba.config.CACHE_DIR = theirs


@cache
def _machine_folder() -> Path | None:
    """The nodes of a cluster share a home, and may differ in their processors."""
    settings = numba.config
    cpu = settings.CPU_NAME or binding.get_host_cpu_name()
    features = settings.CPU_FEATURES
    build = digest(
        binding.get_host_cpu_features().flatten() if features is None else features,
        [llvmlite.__version__, np.__version__, bool(settings.BOUNDSCHECK), int(settings.OPT)],
    )
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("klondike"))
    folder = root / f"{cpu}-numba-{numba.__version__}-{build}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
