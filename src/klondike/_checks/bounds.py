"""No player's game in a study may pass a bound on best play."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from klondike._checks.check import Check
from klondike._checks.referee import mismatch
from klondike._game.verdicts import MEASURES, Goal
from klondike._records.reader import series_batches
from klondike._records.series import Series


def check_bounds(series: Series, games: list[Series]) -> Iterator[Check]:
    rules = series.task.played_rules
    if witnesses := [each for each in games if each.task.played_rules.plays_like(rules)]:
        deals = max(_check_against(series, witness) for witness in witnesses)
        yield Check("bounds held against players", series.task.variant, series.task.who, deals)


def _check_against(series: Series, games: Series) -> int:
    """The number of deals that both have."""
    goal, deals = series.task.goal, 0
    _, bound = MEASURES[goal]
    for ours, theirs in zip(series_batches(series), series_batches(games), strict=False):
        shared = min(len(ours), len(theirs))
        passing = _passing(goal, ours[bound][:shared], theirs[:shared])
        for seed in ours["seed"][:shared].filter(passing).to_pylist():
            raise mismatch(series, seed, f"its {bound} is passed in {games.task}")
        deals += shared
    return deals


def _passing(goal: Goal, bounds: pa.ChunkedArray, games: pa.Table) -> pa.ChunkedArray:
    if goal is Goal.MOST_HOME:
        return pc.greater(games["cards_home"], bounds)
    lengths = pc.subtract(games["moves"], pc.subtract(games["passes"], 1))
    return pc.and_(games["won"], pc.less(lengths, bounds))
