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
from klondike._store.parquet import Batch, read_batches, write_records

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
    return _record(task, origin_of(deals), partial(_seeded, task, task.worker()), path, earlier)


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
    _record(task, origin, rows_for, path, earlier)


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
    return origin


def _record(
    task: Stage, origin: Mapping[str, Any], rows_for: _RowsFor, path: Path, earlier: Sequence[Path]
) -> str:
    def batches() -> Iterator[Batch]:
        end = origin["last_seed"] + 1
        for start in range(origin["first_seed"], end, _BATCH_SIZE):
            seeds = start + np.arange(min(_BATCH_SIZE, end - start))
            batch = {name: np.zeros(len(seeds), each.dtype) for name, each in task.columns.items()}
            batch["seed"] = seeds
            to_do = _fill_in_from(earlier, task, batch)
            if to_do.any():
                rows, places = rows_for(seeds[to_do]), slice(None) if to_do.all() else to_do
                for name in batch.keys() - {"seed"}:
                    batch[name][places] = rows[name]
            yield batch

    # The folders above a player's file would tell others the name of its user.
    source = task.source and replace(task.source, path=PurePath(task.source.path).name)
    about = asdict(replace(task, source=source)) | {"fingerprint": task.engine.fingerprint}
    return write_records(path, task.columns, {**about, **origin}, batches())


def _fill_in_from(earlier: Sequence[Path], task: Stage, batch: Batch) -> NDArray[np.bool_]:
    """Copy the records that need not be made again, and return a mask of the rest."""
    first, last = batch["seed"][[0, -1]].tolist()
    to_do = np.ones(len(batch["seed"]), bool)
    for path in earlier:
        for stored in read_batches(path, task.columns, range(first, last + 1)):
            usable = task.is_reusable(stored) & (first <= stored["seed"]) & (stored["seed"] <= last)
            places = stored["seed"][usable] - first
            for name, values in stored.items():
                batch[name][places] = values[usable]
            to_do[places] = False
    return to_do


def _piece(task: Stage, piece: DealList) -> NDArray[Any]:
    if piece.numbering == STUDY_NUMBERING:
        return _seeded(task, task.worker(), np.asarray(piece.seeds))
    positions = piece.dealt()
    if all(position.is_fresh for position in positions):
        return _naming_the_seed(task, piece.seeds, partial(task.worker(), deal_rows(positions)))
    return _naming_the_seed(task, piece.seeds, partial(task.rows_from, positions))


def _seeded(task: Stage, worker: Worker, seeds: NDArray[Any]) -> NDArray[Any]:
    return _naming_the_seed(task, seeds, partial(worker, shuffle_for(task.patience, seeds)))


def _naming_the_seed(
    task: Stage, seeds: Sequence[int] | NDArray[Any], work: Callable[[], NDArray[Any]]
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
