"""Win rates by what the opening layout holds."""

from collections import defaultdict
from typing import Any

import numpy as np

from klondike.study._facts import FACTS, Fact
from klondike.study._reading import batches
from klondike.study._results import results_of
from klondike.study._rows import LayoutRate
from klondike.study._series import Series
from klondike.study._tables.statistics import wilson_with_unknowns

_OUTCOMES = ("unknown", "lost", "won")
_SHAPE = (*(fact.highest + 1 for fact in FACTS), len(_OUTCOMES))


def layout_rates(openings: Series, played: list[Series]) -> list[LayoutRate]:
    counts, examples = _count(openings, played)
    rows = []
    for series, by_layout in zip(played, counts, strict=True):
        task = series.task
        for axis, fact in enumerate(FACTS):
            others = tuple(other for other in range(len(FACTS)) if other != axis)
            for value, (unknown, lost, won) in enumerate(by_layout.sum(others).tolist()):
                if deals := won + lost + unknown:
                    about = task.variant, task.who, task.knowledge, fact.column, fact.is_visible
                    estimate = wilson_with_unknowns(won, unknown, deals)
                    example = examples[fact][value]
                    rows.append(LayoutRate(*about, value, deals, won, unknown, *estimate, example))
    return rows


def _count(openings: Series, played: list[Series]) -> tuple[Any, dict[Fact, dict[int, int]]]:
    """Each series' deals by every fact and their outcome; and the first seed with each value."""
    counts = np.zeros((len(played), np.prod(_SHAPE)), np.int64)
    examples: dict[Fact, dict[int, int]] = defaultdict(dict)
    streams = [results_of(series) for series in played]
    for batch in batches(openings, ["seed", *(fact.column for fact in FACTS)]):
        cells = np.zeros(len(batch), np.int64)
        for fact in FACTS:
            values = np.minimum(batch[fact.column].to_numpy(), fact.highest)
            cells = cells * (fact.highest + 1) + values
            for value in set(range(fact.highest + 1)) - examples[fact].keys():
                for seed in batch["seed"][values == value].iloc[:1]:
                    examples[fact][value] = seed
        cells *= len(_OUTCOMES)
        for by_layout, stream in zip(counts, streams, strict=True):
            if results := next(stream, None):
                outcomes = results.lost + np.int8(2) * results.won
                by_layout += np.bincount(cells[: len(outcomes)] + outcomes, None, len(by_layout))
    return counts.reshape(-1, *_SHAPE), examples
