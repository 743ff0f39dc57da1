"""Where compiled kernels are kept, so that none is ever stale, foreign or damaged."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

import llvmlite
import numba
import numpy as np
from llvmlite import binding
from numba.core import caching, sigutils
from platformdirs import user_cache_path

from klondike._fingerprints import digest
from klondike._sources import fingerprint


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """Numba misses an edit to another file, so a folder is named for all that a module imports."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file  # for Numba's warnings
        self._fingerprint = fingerprint(function.__module__, __name__)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> Self:
        return cls(function, file)

    def get_cache_path(self) -> str:
        return f"{_machine_folder()}/{self._fingerprint}"

    def get_source_stamp(self) -> str:
        return self._fingerprint

    def get_disambiguator(self) -> str:
        return "kernel"  # no two in a module share a name


class _Files(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _CalleeFiles(_Files):
    def get_filename_base(self, name: str, flags: str) -> str:
        return f"callee-{super().get_filename_base(name, flags)}"


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's, except that any trouble with its files costs only a compile."""

    _impl_class = _Files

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


class _CalleeCache(_Cache):
    _impl_class = _CalleeFiles


def cache_for(function: Callable[..., Any], is_callee: bool = False) -> Any:
    """With no folder to write to, every process compiles: slow to start, but never stale."""
    if not _machine_folder():
        return caching.NullCache()
    return _CalleeCache(function) if is_callee else _Cache(function)


def lacks_kernels(module: str) -> bool:
    """Is there a cache, with nothing of this module's in it yet?"""
    folder = _machine_folder()
    return folder is not None and not any((folder / fingerprint(module, __name__)).glob("*.nbc"))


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
