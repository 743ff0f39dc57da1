"""Counting over a series. Counts are whole numbers, so no order of adding can change a table."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from klondike.study._reading import batches
from klondike.study._series import Series


def tally(series: Series, *columns: str, first: int | None = None) -> dict[str, Counter[Any]]:
    """How often each value of each column comes up, among the first so many deals."""
    counts: dict[str, Counter[Any]] = {column: Counter() for column in columns}
    left = first or len(series.seeds)
    for batch in batches(series, columns):
        for column in columns:
            counts[column].update(batch[column].iloc[:left].value_counts().to_dict())
        left -= len(batch)
        if left <= 0:
            break
    return counts


def mean(counts: Mapping[int, int]) -> float:
    return sum(value * times for value, times in counts.items()) / sum(counts.values())
