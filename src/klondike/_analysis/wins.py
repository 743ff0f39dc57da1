"""A series as wins and losses, the same for a player and for the solver."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from klondike._game.verdicts import Verdict
from klondike._records.reader import series_batches
from klondike._records.series import Series
from klondike._records.tasks import Kind


class Wins(NamedTuple):
    """One batch. A deal that is neither won nor lost is unknown."""

    seeds: range
    won: NDArray[np.bool_]
    lost: NDArray[np.bool_]

    def first(self, deals: int) -> "Wins":
        return Wins(self.seeds[:deals], self.won[:deals], self.lost[:deals])

    def first_seed_where(self, holds: NDArray[Any]) -> int | None:
        return self.seeds[holds.argmax()] if holds.any() else None


def has_label(column: pa.ChunkedArray, label: str) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = pc.equal(column, str(label)).to_numpy()
    return found


def wins_of(series: Series) -> Iterator[Wins]:
    column, seeds = "won" if series.task.kind is Kind.GAMES else "verdict", series.seeds
    for batch in series_batches(series, [column]):
        if column == "won":
            won = batch[column].to_numpy()
            lost = ~won
        else:
            won = has_label(batch[column], Verdict.WINNABLE)
            lost = has_label(batch[column], Verdict.UNWINNABLE)
        yield Wins(seeds[: len(batch)], won, lost)
        seeds = seeds[len(batch) :]


def side_by_side(one: Series, other: Series) -> Iterator[tuple[Wins, Wins]]:
    """On the deals that both have."""
    for ours, theirs in zip(wins_of(one), wins_of(other), strict=False):
        shared = min(len(ours.seeds), len(theirs.seeds))
        yield ours.first(shared), theirs.first(shared)
