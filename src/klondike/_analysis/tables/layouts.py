"""Win rates by what the opening layout holds, under classic rules."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from klondike._analysis.facts import FACTS, Fact
from klondike._analysis.tables import Tables
from klondike._analysis.wins import wins_of
from klondike._records.reader import series_batches
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import wilson_with_unknowns

_OUTCOMES = ("unknown", "lost", "won")
_SHAPE = (*(fact.highest + 1 for fact in FACTS), len(_OUTCOMES))


@dataclass(frozen=True)
class LayoutRate:
    """The wins among the deals whose opening layout has this value of one fact."""

    variant: str
    player: str
    knowledge: str
    fact: str
    is_visible: bool
    value: int  # the highest of a fact stands for that or more
    deals: int
    wins: int
    unknown: int
    rate: float
    low: float
    high: float
    example: int  # the first such seed


def series(study: Study) -> list[Series]:
    return [
        study.openings,
        *(each for each in (*study.games, *study.solves) if each.task.is_classic),
    ]


def rows(study: Study, _tables: Tables) -> list[LayoutRate]:
    return _layout_rates(study.openings, [*study.games, *study.solves])


def _layout_rates(openings: Series, played: list[Series]) -> list[LayoutRate]:
    counts, examples = _count(openings, played)
    rates = []
    for each, by_layout in zip(played, counts, strict=True):
        task = each.task
        for axis, fact in enumerate(FACTS):
            others = tuple(other for other in range(len(FACTS)) if other != axis)
            for value, (unknown, lost, won) in enumerate(by_layout.sum(others).tolist()):
                if deals := won + lost + unknown:
                    about = task.variant, task.who, task.knowledge, fact.column, fact.is_visible
                    estimate = wilson_with_unknowns(won, unknown, deals)
                    example = examples[fact][value]
                    rates.append(LayoutRate(*about, value, deals, won, unknown, *estimate, example))
    return rates


def _count(openings: Series, played: list[Series]) -> tuple[Any, dict[Fact, dict[int, int]]]:
    """Each series' deals by every fact and their outcome; and the first seed with each value."""
    counts = np.zeros((len(played), np.prod(_SHAPE)), np.int64)
    examples: dict[Fact, dict[int, int]] = defaultdict(dict)
    streams = list(map(wins_of, played))
    for batch in series_batches(openings, [fact.column for fact in FACTS]):
        cells = np.zeros(len(batch), np.int64)
        for fact in FACTS:
            values = np.minimum(batch[fact.column].to_numpy(), fact.highest)
            cells = cells * (fact.highest + 1) + values
            for value in set(range(fact.highest + 1)) - examples[fact].keys():
                for seed in batch["seed"].to_numpy()[values == value][:1].tolist():
                    examples[fact][value] = seed
        cells *= len(_OUTCOMES)
        for by_layout, stream in zip(counts, streams, strict=True):
            if wins := next(stream, None):
                outcomes = wins.lost + np.int8(2) * wins.won
                by_layout += np.bincount(cells[: len(outcomes)] + outcomes, None, len(by_layout))
    return counts.reshape(-1, *_SHAPE), examples
