"""Running a task over many deals, into one file of records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from klondike._sources import digest
from klondike.engine._bridge import deal_rows
from klondike.engine._compile import Array
from klondike.engine._openings import inspect_openings
from klondike.engine._shuffle import shuffle
from klondike.game._deal import Deal
from klondike.game._errors import PlayerError
from klondike.players._games import play_games
from klondike.solver._solver import Solver
from klondike.solver._verdicts import HASTY_SOLVER
from klondike.study._records import write_records
from klondike.study._retry import decided_earlier
from klondike.study._tasks import Kind, Task

_BATCH = 2**16  # rows held in memory


def record_seeds(task: Task, seeds: range, path: Path, earlier: Sequence[Path] = ()) -> None:
    """`earlier` are files that may hold the same solves under another budget."""
    origin = {"numbering": "solvitaire", "first_seed": seeds[0], "last_seed": seeds[-1]}
    _record(task, origin, shuffle, path, earlier)


def record_deals(
    task: Task, deals: Sequence[Deal], source: str, path: Path, earlier: Sequence[Path] = ()
) -> None:
    rows = deal_rows(deals)
    origin = {
        "numbering": "place in file",
        "deal_file": source,
        "deals_digest": digest(rows.tobytes().hex()),
        "first_seed": 1,
        "last_seed": len(deals),
    }
    _record(task, origin, lambda places: rows[places - 1], path, earlier)


def worker(task: Task) -> Callable[[Array], Array]:
    """A function from deals to their rows."""
    if task.rules is None:
        return inspect_openings
    if task.kind is Kind.SOLVES:
        return solver_for(task).solve_deals
    return partial(play_games, rules=task.rules, player=task.seated, stream=task.random_stream)


def solver_for(task: Task) -> Solver:
    if task.rules is None or task.budget is None or task.memory_mb is None:
        raise ValueError(f"{task} is not a task for the solver")
    return Solver(task.rules, task.budget, task.memory_mb, is_hasty=task.player == HASTY_SOLVER)


def warm_up(tasks: Iterable[Task]) -> None:
    """Compile once into the cache, or each parallel job would pay in full."""
    for task in tasks:
        worker(task)(shuffle(np.arange(1)))


def _record(
    task: Task,
    origin: dict[str, Any],
    deals_of: Callable[[Array], Array],
    path: Path,
    earlier: Sequence[Path],
) -> None:
    def batches() -> Iterator[tuple[Array, Array]]:
        end = origin["last_seed"] + 1
        for start in range(origin["first_seed"], end, _BATCH):
            seeds = np.arange(start, min(start + _BATCH, end))
            if task.kind is Kind.SOLVES:
                rows, to_do = decided_earlier(task, origin, seeds, earlier)
                rows[to_do] = rows_for(seeds[to_do])
            else:
                rows = rows_for(seeds)
            yield seeds, rows

    def rows_for(seeds: Array) -> Array:
        try:
            return work(deals_of(seeds))
        except PlayerError as error:
            raise PlayerError(f"{task.variant}, seed {seeds[error.place]}, {error}") from error

    work = worker(task)
    write_records(path, task, origin, batches())
