"""Running a task over many deals, into one file of records. Callers make that atomic."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from klondike._deals.solvitaire import STUDY_NUMBERING
from klondike._game.errors import PlayerError
from klondike._game.verdicts import Goal
from klondike._general.bridge import shuffle_for
from klondike._kernels.compile import Array
from klondike._records.identity import module_of
from klondike._records.retry import fill_in_decided, usable_files
from klondike._records.tasks import Kind, Task
from klondike._records.writer import write_records

_BATCH = 2**16  # rows held in memory
_NODES_TO_WARM_UP, _DEALS_TO_WARM_UP = 1000, 5


def record_seeds(task: Task, seeds: range, path: Path, earlier: Sequence[Path] = ()) -> str:
    """Returns the content hash. `earlier` files may hold the same solves under another budget."""
    origin = {"numbering": STUDY_NUMBERING, "first_seed": seeds[0], "last_seed": seeds[-1]}
    work = worker(task)
    return record_rows(
        task,
        origin,
        lambda some: rows_of(task, work, some, shuffle_for(task.patience, some)),
        path,
        earlier,
    )


def rows_of(
    task: Task, work: Callable[[Any], Array], seeds: Sequence[int] | Array, deals: Any
) -> Array:
    """A fault of an own player is given its seed."""
    try:
        return work(deals)
    except PlayerError as error:
        raise PlayerError(f"{task.variant}, seed {seeds[error.place]}, {error}") from error


def worker(task: Task) -> Callable[[Array], Array]:
    """A function from deals to their rows."""
    work: Callable[[Array], Array] = import_module(module_of(task.engine)).worker(task)
    return work


def warm_up(tasks: Iterable[Task]) -> None:
    """Compile once into the cache, or each parallel job would pay in full."""
    for task in tasks:
        if task.kind is Kind.SOLVES:
            # Some code is reached only on a win.
            brief, deals = replace(task, budget=_NODES_TO_WARM_UP), _DEALS_TO_WARM_UP
        else:
            brief, deals = task, 1
        worker(brief)(shuffle_for(task.patience, np.arange(deals)))


def record_rows(
    task: Task,
    origin: dict[str, Any],
    rows_for: Callable[[Array], Array],
    path: Path,
    earlier: Sequence[Path],
) -> str:
    """`origin` has the first and last seeds, and `rows_for` is asked for those still to do."""

    def batches() -> Iterator[tuple[Array, Array]]:
        end = origin["last_seed"] + 1
        for start in range(origin["first_seed"], end, _BATCH):
            seeds = start + np.arange(min(_BATCH, end - start))
            if usable:
                rows = np.zeros(len(seeds), rows_for(seeds[:0]).dtype)
                wanted = range(start, start + len(seeds))
                to_do = fill_in_decided(rows, wanted, task.budget or 0, usable)
                rows[to_do] = rows_for(seeds[to_do])
            else:
                rows = rows_for(seeds)
            yield seeds, rows

    is_retried = task.kind is Kind.SOLVES and task.goal is Goal.WIN
    usable = usable_files(task, origin, earlier) if is_retried else []
    return write_records(path, task, origin, batches())
