"""How each player did in each variant."""

from dataclasses import dataclass

from klondike._analysis.tables import Tables
from klondike._analysis.tallies import mean, mean_in_wins, tally
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import bootstrap_mean, wilson


@dataclass(frozen=True)
class WinRate:
    variant: str
    rules: str
    player: str
    knowledge: str
    effort: int | None
    deals: int
    wins: int
    rate: float
    low: float
    high: float
    mean_moves: float
    mean_cards_home: float
    mean_score: float
    dollars: float | None
    dollars_low: float | None
    dollars_high: float | None
    mean_moves_in_wins: float | None


def series(study: Study) -> list[Series]:
    return study.games


def rows(study: Study, _tables: Tables) -> list[WinRate]:
    return list(map(win_rate, study.games))


def win_rate(games: Series, first: int | None = None) -> WinRate:
    task = games.task
    counts = tally(games, "won", "moves", "cards_home", "score", first=first)
    deals, wins, score = counts["won"].total(), counts["won"][True], mean(counts["score"])
    for_money = task.played_rules.scoring.stake > 0
    dollars_low, dollars_high = bootstrap_mean(counts["score"]) if for_money else (None, None)
    return WinRate(
        task.variant,
        str(task.rules),
        task.player,
        task.knowledge,
        task.budget,
        deals,
        wins,
        *wilson(wins, deals),
        mean_moves=mean(counts["moves"]),
        mean_cards_home=mean(counts["cards_home"]),
        mean_score=score,
        dollars=score if for_money else None,
        dollars_low=dollars_low,
        dollars_high=dollars_high,
        mean_moves_in_wins=mean_in_wins(games, "moves", first),
    )
