"""Running a task over many deals, into one file of records. Callers make that atomic."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from klondike._engine.bridge import deal_rows
from klondike._engine.compile import Array
from klondike._engine.shuffle import shuffle
from klondike._game.deal import Deal
from klondike._game.errors import PlayerError
from klondike._records.identity import module_of
from klondike._records.retry import fill_in_decided, usable_files
from klondike._records.tasks import Kind, Task
from klondike._records.writer import write_records
from klondike._sources import digest

_BATCH = 2**16  # rows held in memory


def record_seeds(task: Task, seeds: range, path: Path, earlier: Sequence[Path] = ()) -> str:
    """Returns the content hash. `earlier` files may hold the same solves under another budget."""
    origin = {"numbering": "solvitaire", "first_seed": seeds[0], "last_seed": seeds[-1]}
    return _record(task, origin, shuffle, path, earlier)


def record_deals(
    task: Task, deals: Sequence[Deal], source: str, path: Path, earlier: Sequence[Path] = ()
) -> str:
    rows = deal_rows(deals)
    origin = {
        "numbering": "place in file",
        "deal_file": source,
        "deals_digest": digest(rows.tobytes().hex()),
        "first_seed": 1,
        "last_seed": len(deals),
    }
    return _record(task, origin, lambda places: rows[places - 1], path, earlier)


def worker(task: Task) -> Callable[[Array], Array]:
    """A function from deals to their rows."""
    work: Callable[[Array], Array] = import_module(module_of(task.engine)).worker(task)
    return work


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
) -> str:
    def batches() -> Iterator[tuple[Array, Array]]:
        end = origin["last_seed"] + 1
        for start in range(origin["first_seed"], end, _BATCH):
            seeds = np.arange(start, min(start + _BATCH, end))
            if usable:
                rows = np.zeros(len(seeds), rows_for(seeds[:0]).dtype)
                wanted = range(start, start + len(seeds))
                to_do = fill_in_decided(rows, wanted, task.budget or 0, usable)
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
    usable = usable_files(task, origin, earlier) if task.kind is Kind.SOLVES else []
    return write_records(path, task, origin, batches())
