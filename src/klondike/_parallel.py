"""Sharing pieces of work among processes. The results come in order, however many there are."""

import os
import signal
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from klondike._failures import StudyFailedError
from klondike._game.errors import InputError
from klondike._startup import start_lean

Piece = TypeVar("Piece")
Result = TypeVar("Result")


def in_order(
    work: Callable[[Piece], Result], pieces: Iterable[Piece], cores: int
) -> Iterator[Result]:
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
    """So that the first piece to fail is the one reported, and not the quickest."""
    try:
        return work(piece)
    except InputError as error:
        return error


def _start_worker() -> None:
    start_lean()
    del os.environ["PYTHONSAFEPATH"]  # a player's own subprocesses are to start as usual
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command ends its workers itself
