"""A series as wins and losses, the same for a player and for the solver."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.solver._verdicts import Verdict
from klondike.study._reading import arrow_batches
from klondike.study._series import Series
from klondike.study._tasks import Kind


class Results(NamedTuple):
    """One batch. A deal that is neither won nor lost is unknown."""

    seeds: range
    won: NDArray[np.bool_]
    lost: NDArray[np.bool_]

    def first(self, deals: int) -> "Results":
        return Results(self.seeds[:deals], self.won[:deals], self.lost[:deals])

    def first_seed_where(self, holds: NDArray[Any]) -> int | None:
        return self.seeds[holds.argmax()] if holds.any() else None


def results_of(series: Series) -> Iterator[Results]:
    column, seeds = "won" if series.task.kind is Kind.GAMES else "verdict", series.seeds
    for batch in arrow_batches(series, [column]):
        if column == "won":
            won = batch[column].to_numpy()
            lost = ~won
        else:
            verdicts = batch[column].to_pandas()
            won = (verdicts == Verdict.WINNABLE).to_numpy()
            lost = (verdicts == Verdict.UNWINNABLE).to_numpy()
        yield Results(seeds[: len(batch)], won, lost)
        seeds = seeds[len(batch) :]


def side_by_side(one: Series, other: Series) -> Iterator[tuple[Results, Results]]:
    """On the deals that both have."""
    for ours, theirs in zip(results_of(one), results_of(other), strict=False):
        shared = min(len(ours.seeds), len(theirs.seeds))
        yield ours.first(shared), theirs.first(shared)
