"""A game for money as a gambler meets it: the usual deal, and the chance of being ahead."""

from dataclasses import dataclass

from klondike._analysis.tables import Tables
from klondike._analysis.tallies import quantile, tally
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import chance_of_positive_sum, wilson


@dataclass(frozen=True)
class Gambler:
    variant: str
    player: str
    knowledge: str
    deals: int
    losing: float  # the share of deals that pay less than the stake
    losing_low: float
    losing_high: float
    median_dollars: int
    ahead_10: float | None  # the chance of a profit on so many deals
    ahead_10_low: float | None
    ahead_10_high: float | None
    ahead_100: float | None
    ahead_100_low: float | None
    ahead_100_high: float | None
    ahead_1000: float | None
    ahead_1000_low: float | None
    ahead_1000_high: float | None


def series(study: Study) -> list[Series]:
    return [games for games in study.games if games.task.played_rules.scoring.stake]


def rows(study: Study, _tables: Tables) -> list[Gambler]:
    return list(map(_gambler, series(study)))


def _gambler(games: Series) -> Gambler:
    task, scores = games.task, tally(games, "score")["score"]
    losing = sum(times for score, times in scores.items() if score < 0)
    return Gambler(
        task.variant,
        task.player,
        task.knowledge,
        scores.total(),
        *wilson(losing, scores.total()),
        quantile(scores, 0.5),
        *chance_of_positive_sum(scores, 10),
        *chance_of_positive_sum(scores, 100),
        *chance_of_positive_sum(scores, 1000),
    )
