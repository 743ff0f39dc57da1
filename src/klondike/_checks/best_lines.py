"""A check on best play: the referee replays the lines of a sample, and counts for itself."""

from collections.abc import Mapping
from typing import Any

from klondike._best_play.goals import pursue
from klondike._checks.check import Check
from klondike._checks.contradiction import contradiction
from klondike._checks.referee import compare, mismatch, sample
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.errors import IllegalMoveError
from klondike._game.outcome import replay
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Best, Goal
from klondike._records.series import Series
from klondike._records.solvers import solver_for

_DEALS_TO_ONE_REPLAYED = 20  # since each is searched again, which can take seconds
_FEWEST_REPLAYED = 3


def check_best_lines(series: Series, size: int) -> Check:
    task, replayed = series.task, 0
    solver, (_, memory_mb) = solver_for(task), task.solver_limits
    size = min(size, max(len(series.seeds) // _DEALS_TO_ONE_REPLAYED, _FEWEST_REPLAYED))
    for record in sample(series, size):
        table = RefereeTable(deal_from_seed(record["seed"], task.patience), solver.rules)
        best = pursue(task.goal, solver, table, memory_mb)
        if task.is_current:
            compare(series, record, best.measures | {"nodes": best.result.nodes})
        elif fault := contradiction(record, best):
            raise mismatch(series, record["seed"], fault)
        if best.value is not None:
            _replay(series, record, table, best)
            replayed += 1
    return Check("best lines replayed", task.variant, task.who, replayed)


def _replay(series: Series, record: Mapping[str, Any], table: RefereeTable, best: Best) -> None:
    try:
        end = replay(table.start, table.rules, best.result.moves())
    except IllegalMoveError as error:
        raise mismatch(series, record["seed"], str(error)) from error
    length = len(end.moves) - (end.passes - 1) if end.won else None
    if best.value != (end.cards_home if best.goal is Goal.MOST_HOME else length):
        raise mismatch(series, record["seed"], f"its line does not come to {best.value}")
