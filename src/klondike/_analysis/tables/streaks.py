"""The longest run of losses to expect in a hundred deals, for our players and for people."""

from dataclasses import dataclass

import numpy as np

from klondike._analysis.tables import Tables
from klondike._analysis.tables.comparison import Comparison
from klondike._analysis.tables.fewest_moves import OURS
from klondike._analysis.tables.win_rates import WinRate
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import LEVEL

TABLES = ("comparison", "win_rates")

SITTING = 100  # deals


@dataclass(frozen=True)
class Streak:
    """It takes each deal to be won at the one rate, whatever came before."""

    variant: str
    player: str
    source: str
    knowledge: str
    deals: int  # behind the rate
    rate: float
    longest: float  # the mean. Its interval is from the ends of the rate's
    low: float
    high: float
    percentile_95: int


def series(_study: Study) -> list[Series]:
    return []


def rows(_study: Study, tables: Tables) -> list[Streak]:
    people = (row for row in tables.comparison if row.is_of_people)
    return [*map(_ours, tables.win_rates), *map(_theirs, people)]


def _ours(row: WinRate) -> Streak:
    streak = _longest(row.rate, row.low, row.high)
    return Streak(row.variant, row.player, OURS, row.knowledge, row.deals, row.rate, *streak)


def _theirs(row: Comparison) -> Streak:
    streak = _longest(row.published, row.published_low or 0, row.published_high or 1)
    who = row.variant, row.who, row.source, row.published_knowledge
    return Streak(*who, row.published_sample or 0, row.published, *streak)


def _longest(rate: float, low: float, high: float) -> tuple[float, float, float, int]:
    usual, lucky, unlucky = (chances_of_streaks(each, SITTING) for each in (rate, high, low))
    mean, least, most = (round(float(chances.sum()), 4) for chances in (usual, lucky, unlucky))
    return mean, least, most, int((usual > LEVEL).sum())


def chances_of_streaks(rate: float, deals: int) -> np.ndarray:
    """Of losing at least 1, 2, and so on up to all of these deals in a row."""
    lengths = np.arange(1, deals + 1)
    all_lost = (1 - rate) ** lengths
    within = np.zeros((deals + 1, deals))  # so many deals
    for played in range(1, deals + 1):
        # The first such run ends here if a win, with no such run before it, is followed by one.
        before = within[np.maximum(played - lengths - 1, 0), lengths - 1]
        ends_here = np.where(played == lengths, 1, rate * (1 - before) * (played > lengths))
        within[played] = within[played - 1] + all_lost * ends_here
    chances: np.ndarray = within[deals]
    return chances
