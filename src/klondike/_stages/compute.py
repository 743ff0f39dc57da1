"""Running a task over many deals, into one file of records. Callers make that atomic."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from math import ceil
from pathlib import Path, PurePath
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from klondike._classic.bridge import deal_rows
from klondike._deals.choice import IN_FILE, DealList
from klondike._deals.solvitaire import STUDY_NUMBERING
from klondike._fingerprints import digest
from klondike._game.errors import InputError, PlayerError
from klondike._game.position import Position
from klondike._general.bridge import shuffle_for
from klondike._io.processes import in_order
from klondike._stages.stage import Stage
from klondike._store.identity import Worker
from klondike._store.parquet import (
    Batch,
    Schema,
    part_of,
    read_batches,
    write_records,
)
from klondike._store.tasks import Task

_BATCH_SIZE = 2**16  # rows held in memory
_LAST_RECORDED_SEED = 2**63 - 1

# A piece of work is short, so that the progress bar moves and no core waits long for another.
# These are the stages' generous seconds, of which a real piece takes a small part.
_SECONDS_A_PIECE, _LARGEST_PIECE = 5, 2**14

_RowsFor = Callable[[NDArray[Any]], NDArray[Any]]  # given seeds


def record_seeds(task: Stage, seeds: range, path: Path, earlier: Sequence[Path] = ()) -> str:
    """Record the study's own deals in this process, and return the content hash.

    `earlier` files hold the same task and deals under other budgets, and save work.
    """
    deals = DealList(STUDY_NUMBERING, seeds)
    rows_for = partial(seeded_rows, task, task.worker())
    return _record(task, seeds, origin_of(deals), rows_for, path, earlier)


def record_deals(
    task: Stage,
    deals: DealList,
    origin: Mapping[str, Any],
    path: Path,
    earlier: Sequence[Path],
    cores: int,
    advance: Callable[[int], None],
) -> None:
    """Record deals of any numbering or file, on any cores. `advance` is told of progress."""

    def rows_for(seeds: NDArray[Any]) -> NDArray[Any]:
        size = min(ceil(_SECONDS_A_PIECE / task.seconds_a_deal), ceil(len(seeds) / cores))
        size = min(size, _LARGEST_PIECE if deals.numbering == STUDY_NUMBERING else 256)
        pieces = (
            DealList(deals.numbering, cast(Sequence[int], some), _positions_at(deals, some))
            for some in np.split(seeds, range(size, len(seeds), size))
        )
        done = []
        for rows in in_order(partial(_piece, task), pieces, cores):
            done.append(rows)
            advance(len(rows))
        return np.concatenate(done)

    if cores > 1:
        task.warm_up()
    _record(task, deals.seeds, origin, rows_for, path, earlier)


def origin_of(deals: DealList, file_name: str = "") -> dict[str, Any]:
    """Where the deals came from, as a file's metadata says it."""
    first, last = deals.seeds[0], deals.seeds[-1]
    if last > _LAST_RECORDED_SEED:
        raise InputError(
            f"a record's seed is at most {_LAST_RECORDED_SEED:,}. Write such deals to a file with "
            "`klondike deal`, and give that with --deal"
        )
    origin: dict[str, Any] = {"numbering": deals.numbering, "first_seed": first, "last_seed": last}
    if deals.numbering == IN_FILE:
        origin |= {"deal_file": file_name, "deals_digest": _digest_of(deals.positions)}
    elif not isinstance(deals.seeds, range):
        origin["deals_digest"] = digest(deals.seeds)
    return origin


def _record(
    task: Stage,
    seeds: Sequence[int],
    origin: Mapping[str, Any],
    rows_for: _RowsFor,
    path: Path,
    earlier: Sequence[Path],
) -> str:
    def reusable(span: range) -> Iterator[Batch]:
        stored = (batch for file in earlier for batch in read_batches(file, task.columns, span))
        return (part_of(batch, task.is_reusable(batch)) for batch in stored)

    # The folders above a player's file would tell others the name of its user.
    source = task.source and replace(task.source, path=PurePath(task.source.path).name)
    about = asdict(replace(task, source=source)) | {"fingerprint": task.engine.fingerprint}
    batches = batches_of(seeds, task.columns, rows_for, reusable)
    return write_records(path, task.columns, {**about, **origin}, batches)


def batches_of(
    seeds: Sequence[int],
    columns: Schema,
    rows_for: _RowsFor,
    reusable: Callable[[range], Iterator[Batch]],
) -> Iterator[Batch]:
    """The records of these rising seeds. Only those that cannot be reused are made."""
    for start in range(0, len(seeds), _BATCH_SIZE):
        some = seeds[start : start + _BATCH_SIZE]
        ours = some[0] + np.arange(len(some)) if isinstance(some, range) else np.array(some)
        batch = {name: np.zeros(len(some), column.dtype) for name, column in columns.items()}
        batch["seed"], to_do = ours, np.ones(len(some), bool)
        for stored in reusable(range(some[0], some[-1] + 1)):
            _, places, wanted = np.intersect1d(ours, stored["seed"], True, return_indices=True)
            for name, values in stored.items():
                batch[name][places] = values[wanted]
            to_do[places] = False
        if to_do.any():
            rows = rows_for(batch["seed"][to_do])
            for name in batch.keys() - {"seed"}:
                batch[name][slice(None) if to_do.all() else to_do] = rows[name]
        yield batch


def _piece(task: Stage, piece: DealList) -> NDArray[Any]:
    if piece.numbering == STUDY_NUMBERING:
        return seeded_rows(task, task.worker(), np.asarray(piece.seeds))
    positions = piece.dealt(task.patience)
    if all(position.is_fresh for position in positions):
        return _naming_the_seed(task, piece.seeds, partial(task.worker(), deal_rows(positions)))
    return _naming_the_seed(task, piece.seeds, partial(task.rows_from, positions))


def seeded_rows(task: Task, worker: Worker, seeds: NDArray[Any]) -> NDArray[Any]:
    return _naming_the_seed(task, seeds, partial(worker, shuffle_for(task.patience, seeds)))


def _naming_the_seed(
    task: Task, seeds: Sequence[int] | NDArray[Any], work: Callable[[], NDArray[Any]]
) -> NDArray[Any]:
    """An own player that fails knows only the deal's place in its batch."""
    try:
        return work()
    except PlayerError as error:
        raise PlayerError(f"{task.variant}, seed {seeds[error.place]}, {error}") from error


def _positions_at(deals: DealList, places: NDArray[Any]) -> list[Position]:
    return [deals.positions[place - 1] for place in places.tolist()] if deals.positions else []


def _digest_of(positions: Sequence[Position]) -> str:
    from klondike._deals.forms.json import write_json

    if all(position.is_fresh for position in positions):
        return digest(deal_rows(positions).tobytes().hex())
    return digest(list(map(write_json, positions)))
