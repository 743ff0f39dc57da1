"""Compiling on other cores what an audit will need later, while it compiles the rest on its own."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread

from klondike._deals.solvitaire import deal_from_seed
from klondike._game.rules import TURN1
from klondike._kernels.cache import lacks_kernels

PLANNING, SHORTENING = "klondike._players.planner.planning", "klondike._best_play.search"


@contextmanager
def compiling(module: str, is_needed: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """Compile a module's kernels in another process during the block, then wait if needed."""
    if os.cpu_count() == 1 or not lacks_kernels(module):
        yield
        return
    command = [sys.executable, "-P", "-m", __name__, module]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as other:
        try:
            yield
            if is_needed():
                other.wait()
        finally:
            other.kill()


def _compile(module: str) -> None:
    from klondike._best_play.shortener import short_line
    from klondike._game.table import RefereeTable
    from klondike._players.catalogue import PLANNER
    from klondike._players.games import play_game

    if module == PLANNING:
        play_game(deal_from_seed(0), TURN1, PLANNER.at_effort(0), 0)
    else:
        short_line(RefereeTable(deal_from_seed(0), TURN1), [])


def _end_with_parent() -> None:
    """Exit once the pipe from the parent closes, as it does even if the parent is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    from klondike._io.processes import start_lean

    Thread(target=_end_with_parent, daemon=True).start()
    start_lean()
    _compile(sys.argv[1])
