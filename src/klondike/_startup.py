"""Starting a short process sooner."""

import atexit
import gc
import os
import sys


def start_lean() -> None:
    # Imports make many objects and no garbage. Looking for it takes a quarter of a short command.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def skip_linear_algebra() -> None:
    """Numba loads SciPy's if it can, which takes longer than a game. No kernel of ours uses it."""
    sys.modules.setdefault("scipy.linalg", None)  # type: ignore[arg-type]


def skip_pandas() -> None:
    """Arrow loads it if it can, which takes longer than many a job. No job of ours uses it."""
    sys.meta_path.insert(0, _NoPandas())


class _NoPandas:
    """Arrow's compiled code would take a None in `sys.modules` for the module."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name, name=name)
