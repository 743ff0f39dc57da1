"""Keeping compiled kernels between runs, so that none is ever stale, foreign or damaged.

Numba's own cache misses an edit to another file. Here a kernel's file is named after all that its
code depends on: its fingerprint, the machine, and the types of its arguments. So a file never goes
out of date, and an edit recompiles only the kernels that reach it.
"""

import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from multiprocessing import parent_process
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from llvmlite import binding
from numba.core import caching, compiler, serialize, sigutils, types

from klondike._fingerprints import SOURCES, bytes_digest, digest, fingerprint
from klondike._io.cache import cache_folder, prune, read_cached, write_cached


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """The files of one kernel. Any trouble with them costs only a compile."""

    def __init__(self, function: Callable[..., Any], suffix: str) -> None:
        self._module, self._name, self._suffix = function.__module__, function.__qualname__, suffix

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's cache would first load its whole compiler and SciPy, which is most of a start."""
        arguments = tuple(sigutils.normalize_signature(signature)[0])
        if stored := read_cached(self._file_for(arguments)):
            with suppress(Exception):  # a damaged pickle can raise anything
                found = compiler.CompileResult._rebuild(context, *pickle.loads(stored))
                if tuple(found.signature.args) == arguments:
                    return found
        _before_compiling()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Dynamic globals are addresses in this process.
        if not compiled.library.has_dynamic_globals and SOURCES.are_unedited():
            file = self._file_for(tuple(sigutils.normalize_signature(signature)[0]))
            write_cached(file, serialize.dumps(compiled._replace(type_annotation=None)._reduce()))

    def _file_for(self, arguments: tuple[Any, ...]) -> str:
        code, kinds = _code_of(self._module, self._name), digest(list(map(_described, arguments)))
        return f"{self._module}-{self._name}-{code}-{_machine()}-{kinds}.{self._suffix}"


def lacks_kernels(module: str) -> bool:
    """Is there a cache, with no kernel in it yet that Python calls in this module?"""
    folder = cache_folder()
    if folder is None:
        return False
    names = (file.name.split("-") for file in folder.glob(f"{module}-*-{_machine()}-*.kernel"))
    return not any(code == _code_of(module, name) for _, name, code, *_ in names)


@cache
def _before_compiling() -> None:
    if sys.stderr.isatty() and parent_process() is None:  # a worker would spoil the progress bar
        print("Compiling. This happens once, and can take half a minute.", file=sys.stderr)
    if folder := cache_folder():
        prune(folder)


# What a file is named after


@cache
def _code_of(module: str, name: str) -> str:
    """A kernel that is not in our files gets a name that no other process will look for."""
    with suppress(LookupError):
        return fingerprint(f"{module}:{name}")
    return uuid.uuid4().hex


@cache
def _machine() -> str:
    """The nodes of a cluster share a home folder, and may differ in their processors."""
    settings = numba.config
    features = settings.CPU_FEATURES
    return digest(
        settings.CPU_NAME or binding.get_host_cpu_name(),
        binding.get_host_cpu_features().flatten() if features is None else features,
        [binding.get_process_triple(), sys.version_info[:2], sys.abiflags],
        [numba.__version__, llvmlite.__version__, np.__version__],
        [bool(settings.BOUNDSCHECK), int(settings.OPT), bool(settings.ENABLE_AVX)],
        bytes_digest(Path(__file__).read_bytes()),  # which decides the format of the files
    )


def _described(kind: Any) -> object:
    """Numba's name for a named tuple leaves out the names of its fields."""
    if isinstance(kind, types.BaseTuple):
        return getattr(kind, "fields", None), list(map(_described, kind))
    return str(kind)
