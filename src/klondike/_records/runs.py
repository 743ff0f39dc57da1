"""A command's run of one task: over any numbering or a file, on any number of cores."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any, cast

import numpy as np

from klondike._classic.bridge import deal_rows
from klondike._deals.choice import IN_FILE, DealList
from klondike._deals.forms.json import write_json
from klondike._deals.solvitaire import STUDY_NUMBERING
from klondike._fingerprints import digest
from klondike._game.errors import InputError, PlayerError
from klondike._game.outcome import replay
from klondike._game.position import Position
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Goal
from klondike._general.bridge import shuffle_for
from klondike._io.processes import in_order
from klondike._kernels.compile import Array
from klondike._records.compute import record_rows, rows_of, warm_up, worker
from klondike._records.goal_rows import goal_rows
from klondike._records.solvers import solver_for
from klondike._records.tasks import Kind, Task

_LAST_RECORDED_SEED = 2**63 - 1


def record_run(
    task: Task,
    deals: DealList,
    file_name: str,
    path: Path,
    earlier: Sequence[Path] = (),
    cores: int = 1,
    advance: Callable[[int], None] = lambda _done: None,
) -> None:
    """`advance` hears of each deal that is done."""
    first, last = deals.seeds[0], deals.seeds[-1]
    if last > _LAST_RECORDED_SEED:
        raise InputError(
            f"a record's seed is at most {_LAST_RECORDED_SEED:,}. Write such deals to a file with "
            "`klondike deal`, and give that with --deal"
        )
    origin: dict[str, Any] = {"numbering": deals.numbering, "first_seed": first, "last_seed": last}
    if deals.numbering == IN_FILE:
        origin |= {"deal_file": file_name, "deals_digest": _digest_of(deals.positions)}

    def rows_for(seeds: Array) -> Array:
        if not len(seeds):
            return worker(task)(shuffle_for(task.patience, seeds))
        size = min(_piece_size(task, deals), ceil(len(seeds) / cores))
        pieces = (
            DealList(deals.numbering, cast(Sequence[int], some), _positions_at(deals, some))
            for some in np.split(seeds, range(size, len(seeds), size))
        )
        done = []
        for rows in in_order(partial(_rows, task), pieces, cores):
            done.append(rows)
            advance(len(rows))
        return np.concatenate(done)

    if cores > 1 and not task.source:
        warm_up([task])
    record_rows(task, origin, rows_for, path, earlier)


def _positions_at(deals: DealList, places: Array) -> list[Position]:
    return [deals.positions[place - 1] for place in places.tolist()] if deals.positions else []


def _piece_size(task: Task, deals: DealList) -> int:
    """A moment's work, so that the bar moves and no core waits long for another."""
    if task.kind is Kind.GAMES and task.budget is not None:
        return 4 if task.budget else 64
    if task.goal is Goal.FEWEST_MOVES:
        return 1
    if task.source or task.goal is Goal.MOST_HOME:
        return 32
    return 2**14 if task.budget is None and deals.numbering == STUDY_NUMBERING else 256


def _rows(task: Task, piece: DealList) -> Array:
    if piece.numbering == STUDY_NUMBERING:
        return rows_of(
            task, worker(task), piece.seeds, shuffle_for(task.patience, np.asarray(piece.seeds))
        )
    positions = piece.dealt()
    if all(position.is_fresh for position in positions):
        return rows_of(task, worker(task), piece.seeds, deal_rows(positions))
    one_by_one = _solves if task.kind is Kind.SOLVES else _games
    return rows_of(task, partial(one_by_one, task), piece.seeds, positions)


def _solves(task: Task, positions: Sequence[Position]) -> Array:
    tables = [RefereeTable(position, task.played_rules) for position in positions]
    if task.goal is Goal.WIN:
        return solver_for(task).solve_tables(tables)
    return goal_rows(task, tables)


def _games(task: Task, positions: Sequence[Position]) -> Array:
    from klondike._players.games import play_game, write_outcome
    from klondike._players.loop import GameRow

    rows, rules = GameRow.zeros(len(positions)), task.played_rules
    for place, position in enumerate(positions):
        try:
            moves, ending = play_game(position, rules, task.seated, task.random_stream)
        except PlayerError as error:
            error.place = place
            raise
        write_outcome(rows[place], replay(position, rules, moves), ending)
    return rows


def _digest_of(positions: Sequence[Position]) -> str:
    if all(position.is_fresh for position in positions):
        return digest(deal_rows(positions).tobytes().hex())
    return digest(list(map(write_json, positions)))
