"""Compiling the planner on a second core, while an audit compiles the rest on its own."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from klondike._engine.cache import lacks_kernels


@contextmanager
def planner_compiling() -> Iterator[None]:
    """It is in the cache when the block ends. If it is not, it is compiled as usual."""
    if os.cpu_count() == 1 or not lacks_kernels("klondike._players.planner.games"):
        yield
        return
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__], stderr=subprocess.DEVNULL
    ) as other:
        try:
            yield
            other.wait()
        finally:
            other.kill()


def _compile_planner() -> None:
    from klondike._deals.solvitaire import deal_from_seed
    from klondike._game.rules import Rules
    from klondike._game.scoring import scoring_scheme
    from klondike._players.catalogue import PLANNER
    from klondike._players.games import play_game

    rules = Rules(1, None, True, scoring_scheme("standard", 1))
    play_game(deal_from_seed(0), rules, PLANNER.at_effort(0), 0)


if __name__ == "__main__":
    from klondike._startup import start_lean

    start_lean()
    _compile_planner()
