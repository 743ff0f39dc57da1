"""Counting over a series. Counts are whole numbers, so no order of adding can change a table."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from klondike._records.reader import series_batches
from klondike._records.series import Series


def tally(series: Series, *columns: str, first: int | None = None) -> dict[str, Counter[Any]]:
    """How often each value of each column comes up, among the first so many deals."""
    counts: dict[str, Counter[Any]] = {column: Counter() for column in columns}
    for batch in _first_batches(series, columns, first):
        for column in columns:
            found = batch[column].value_counts().to_pylist()
            counts[column].update({row["values"]: row["counts"] for row in found})
    return counts


def _first_batches(series: Series, columns: Sequence[str], first: int | None) -> Iterator[pa.Table]:
    left = first or len(series.seeds)
    for batch in series_batches(series, columns):
        yield batch[:left]
        left -= len(batch)
        if left <= 0:
            return


def mean_in_wins(games: Series, column: str, first: int | None) -> float | None:
    total = wins = 0
    for batch in _first_batches(games, ["won", column], first):
        values = batch[column].to_numpy()[batch["won"].to_numpy()]
        total, wins = total + int(values.sum(dtype=np.int64)), wins + len(values)
    return total / wins if wins else None


def tally_together(series: Series, *columns: str) -> Counter[tuple[Any, ...]]:
    """How often each row of these columns comes up."""
    counts: Counter[tuple[Any, ...]] = Counter()
    for batch in series_batches(series, columns):
        counts.update(zip(*(batch[column].to_pylist() for column in columns), strict=True))
    return counts


def tally_gaps(one: Series, other: Series, column: str) -> Counter[int]:
    """How often the first leads by each amount, on the deals that both have."""
    counts: Counter[int] = Counter()
    for batches in zip(*(series_batches(each, [column]) for each in (one, other)), strict=False):
        shared = min(map(len, batches))
        ours, theirs = (np.asarray(batch[column][:shared], int) for batch in batches)
        gaps, times = np.unique(ours - theirs, return_counts=True)
        counts.update(dict(zip(gaps.tolist(), times.tolist(), strict=True)))
    return counts


def quantile(counts: Mapping[int, int], share: float) -> int:
    """The least value that so large a share does not pass."""
    times = list(counts.values())
    return int(np.quantile(list(counts), share, weights=times, method="inverted_cdf"))


def mean(counts: Mapping[int, int]) -> float:
    return sum(value * times for value, times in counts.items()) / sum(counts.values())
