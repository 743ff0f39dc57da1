"""Slow work goes to other processes, so that a move never waits for it and it can be stopped."""

import os
import signal
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

import anyio
from anyio import to_process

from klondike._game.errors import InputError
from klondike._io.processes import skip_linear_algebra, start_lean

_WORKERS = 2
_MOST_WAITING = 40
_WATCH_SECONDS = 0.1

Answer = dict[str, Any]


class UnavailableError(Exception):
    """The request was sound, but its work was not done."""


class Workers:
    def __init__(self) -> None:
        self._limiter = anyio.CapacityLimiter(_WORKERS)
        os.environ["PYTHONSAFEPATH"] = "1"  # or a random.py in the working folder would be imported

    async def run(
        self, work: Callable[[], Answer], is_abandoned: Callable[[], Awaitable[bool]]
    ) -> Answer:
        """A worker whose answer nobody waits for is killed."""
        if self._limiter.statistics().tasks_waiting >= _MOST_WAITING:
            raise UnavailableError("too much work is waiting. Try again in a moment")

        async def watch() -> None:
            while not await is_abandoned():
                await anyio.sleep(_WATCH_SECONDS)
            tasks.cancel_scope.cancel()

        outcome: Answer | Exception = UnavailableError("the work was stopped")
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(watch)
            try:
                outcome = await to_process.run_sync(
                    _in_worker, work, cancellable=True, limiter=self._limiter
                )
            except anyio.BrokenWorkerProcess:
                outcome = UnavailableError("a worker ended before its work was done")
            except InputError as error:
                outcome = error
            tasks.cancel_scope.cancel()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def _in_worker(work: Callable[[], Answer]) -> Answer:
    _settle_in()
    return work()


@cache
def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends its workers itself
    os.nice(10)  # so that moves come first, however few the cores
    start_lean()
    skip_linear_algebra()
