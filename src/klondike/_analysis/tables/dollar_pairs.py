"""Each two players of a game for money, in dollars on the same deals."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from klondike._analysis.tables import Tables, gambler
from klondike._analysis.tallies import mean, tally_gaps
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import bootstrap_mean


@dataclass(frozen=True)
class DollarPair:
    variant: str
    player: str
    knowledge: str
    other: str
    other_knowledge: str
    deals: int
    player_made_more: int
    other_made_more: int
    difference: float
    low: float | None
    high: float | None


def series(study: Study) -> list[Series]:
    return gambler.series(study)


def rows(study: Study, _tables: Tables) -> list[DollarPair]:
    return [
        _pair(later, earlier, tally_gaps(later, earlier, "score"))
        for earlier, later in combinations(series(study), 2)
        if earlier.task.variant == later.task.variant
    ]


def _pair(player: Series, other: Series, gaps: Counter[int]) -> DollarPair:
    return DollarPair(
        player.task.variant,
        player.task.player,
        player.task.knowledge,
        other.task.player,
        other.task.knowledge,
        gaps.total(),
        sum(times for gap, times in gaps.items() if gap > 0),
        sum(times for gap, times in gaps.items() if gap < 0),
        mean(gaps),
        *bootstrap_mean(gaps),
    )
