"""Games a second on one core: the kernels, with shuffling and Parquet, against plain Python."""

import tempfile
import time
from pathlib import Path

import numpy as np
import plain_simple

from klondike._classic.shuffle import shuffle
from klondike._players.catalogue import SIMPLE
from klondike._stages.compute import record_seeds
from klondike._stages.games import games_task
from klondike._study.config import load_config

TARGET = 150


def rate(games, work):
    """The best of three, in CPU time."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work(range(1, games + 1))
        times.append(time.process_time() - start)
    return games / min(times)


def check_same_player(task):
    deals = shuffle(np.arange(1000))
    for deal, row in zip(deals.tolist(), task.worker()(deals), strict=True):
        columns = [deal[c * (c + 1) // 2 :][: c + 1] for c in range(7)]
        assert plain_simple.play_deal(columns, deal[28:]) == row.cards_home


def main():
    task = games_task(SIMPLE, "turn1", load_config())
    check_same_player(task)
    plain = rate(3000, lambda seeds: list(map(plain_simple.play, seeds)))
    with tempfile.TemporaryDirectory() as folder:
        compiled = rate(10**6, lambda seeds: record_seeds(task, seeds, Path(folder, "g.parquet")))
    print(f"plain Python  {plain:9,.0f} games a second")
    print(f"compiled      {compiled:9,.0f} games a second")
    print(f"ratio         {compiled / plain:9,.0f} (target {TARGET})")


if __name__ == "__main__":
    main()
