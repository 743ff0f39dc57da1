"""Starting a short process quickly, and sharing pieces of work among processes."""

import atexit
import gc
import os
import signal
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from klondike._game.errors import InputError, StudyFailedError


def start_lean() -> None:
    """Spare a short process the work that only a long one gains from."""
    # Imports make many objects and no garbage. Looking for it takes a quarter of a short command.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


Piece = TypeVar("Piece")
Result = TypeVar("Result")


def in_order(
    work: Callable[[Piece], Result], pieces: Iterable[Piece], cores: int
) -> Iterator[Result]:
    """The result of each piece, in the pieces' order however many cores share them."""
    if cores == 1:
        yield from map(work, pieces)
        return
    from concurrent.futures.process import BrokenProcessPool

    from joblib import Parallel, delayed

    os.environ["PYTHONSAFEPATH"] = "1"  # or a random.py in the working folder would be imported
    warnings.filterwarnings("ignore", module="joblib.parallel")  # that a caller stopped early
    pool = Parallel(cores, return_as="generator", batch_size=1, initializer=_start_worker)
    try:
        for result in pool(delayed(_or_refusal)(work, piece) for piece in pieces):
            if isinstance(result, InputError):
                raise result
            yield result
    except BrokenProcessPool as error:
        raise StudyFailedError("a worker process ended before its work was done") from error


def _or_refusal(work: Callable[[Piece], Result], piece: Piece) -> Result | InputError:
    """Return a refusal as a result, so that the first piece's is reported, not the quickest."""
    try:
        return work(piece)
    except InputError as error:
        return error


def _start_worker() -> None:
    start_lean()
    del os.environ["PYTHONSAFEPATH"]  # a player's own subprocesses are to start as usual
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command ends its workers itself
