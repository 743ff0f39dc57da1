"""Running a task over many deals, into one file of records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from klondike.engine._bridge import deal_rows
from klondike.engine._compile import Array
from klondike.engine._openings import inspect_openings
from klondike.engine._shuffle import shuffle
from klondike.game._deal import Deal
from klondike.players._catalogue import player_named
from klondike.players._games import play_games
from klondike.study._records import write_records
from klondike.study._tasks import Task

_BATCH = 2**16  # rows held in memory


def record_seeds(task: Task, seeds: range, path: Path) -> None:
    def batches() -> Iterator[tuple[Array, Array]]:
        for start in range(seeds.start, seeds.stop, _BATCH):
            batch = np.arange(start, min(start + _BATCH, seeds.stop))
            yield batch, work(shuffle(batch))

    work = worker(task)
    origin = {"numbering": "solvitaire", "first_seed": seeds[0], "last_seed": seeds[-1]}
    write_records(path, task, origin, batches())


def record_deals(task: Task, deals: Sequence[Deal], file_name: str, path: Path) -> None:
    origin = {
        "numbering": "place in file",
        "deal_file": file_name,
        "first_seed": 1,
        "last_seed": len(deals),
    }
    places = np.arange(1, len(deals) + 1)
    write_records(path, task, origin, [(places, worker(task)(deal_rows(deals)))])


def worker(task: Task) -> Callable[[Array], Array]:
    """A function from deals to their rows."""
    if task.rules is None:
        return inspect_openings
    player = player_named(task.player)
    return partial(play_games, rules=task.rules, player=player, stream=task.random_stream)


def warm_up(tasks: Iterable[Task]) -> None:
    """Compile once into the cache, or each parallel job would pay in full."""
    for task in tasks:
        worker(task)(shuffle(np.arange(1)))
