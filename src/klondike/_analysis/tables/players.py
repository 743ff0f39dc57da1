"""Tables of how the players did, alone and in pairs on the same deals."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from klondike._analysis.comparing import Duel, leads_in
from klondike._analysis.tables import TableRecipe, Tables
from klondike._game.outcome import Ending
from klondike._game.sight import with_sight
from klondike._players.catalogue import GUIDE
from klondike._stages.games import Games, Tips
from klondike._stages.series import Series, Study, shared_deals, side_by_side
from klondike._statistics import (
    bootstrap_mean,
    chance_of_positive_sum,
    mean,
    quantile,
    wilson,
)

# How each player did in each variant.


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


def win_rates_rows(study: Study, _tables: Tables) -> list[WinRate]:
    return list(map(win_rate, study.in_each_variant(Games)))


def win_rate(games: Series, first: int | None = None) -> WinRate:
    task = games.task
    counts = games.tally("won", "moves", "cards_home", "score", first=first)
    deals, wins, score = counts["won"].total(), counts["won"][True], mean(counts["score"])
    for_money = task.played_rules.scoring.stake > 0
    dollars_low, dollars_high = bootstrap_mean(counts["score"]) if for_money else (None, None)
    return WinRate(
        task.variant,
        with_sight(task.played_rules, task.sight),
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
        mean_moves_in_wins=_mean_moves_in_wins(games, first),
    )


def _mean_moves_in_wins(games: Series, first: int | None) -> float | None:
    moves = wins = 0
    for batch in games.batches(["won", "moves"], first):
        moves += int(batch["moves"][batch["won"]].sum(dtype=np.int64))
        wins += int(batch["won"].sum())
    return moves / wins if wins else None


# Why each player stopped.


@dataclass(frozen=True)
class EndingCount:
    variant: str
    player: str
    knowledge: str
    ending: str
    count: int


def endings_rows(study: Study, _tables: Tables) -> list[EndingCount]:
    return [row for games in study.in_each_variant(Games) for row in _endings(games)]


def _endings(games: Series) -> list[EndingCount]:
    task, counts = games.task, games.tally("ending")["ending"]
    return [
        EndingCount(task.variant, task.player, task.knowledge, ending, counts[ending])
        for ending in Ending
        if counts[ending]
    ]


# Each two players on the same deals.


@dataclass(frozen=True)
class Pair:
    variant: str
    player: str
    knowledge: str
    other: str
    other_knowledge: str
    deals: int
    only_player_won: int
    only_other_won: int
    difference: float
    low: float
    high: float
    p_value: float
    example: int | None  # the first seed that only one of them won


def pairs_rows(study: Study, _tables: Tables) -> list[Pair]:
    return [_pair(*both) for both in _rivals(study.in_each_variant(Games))]


def _rivals(games: list[Series]) -> list[tuple[Series, Series]]:
    """Each two players of one variant, the later in the catalogue first."""
    return [(b, a) for a, b in combinations(games, 2) if a.task.variant == b.task.variant]


def _pair(player: Series, other: Series) -> Pair:
    duel = Duel(side_by_side(player, other))
    return Pair(
        player.task.variant,
        player.task.player,
        player.task.knowledge,
        other.task.player,
        other.task.knowledge,
        duel.deals,
        duel.first.alone,
        duel.second.alone,
        *duel.test,
        min(duel.first.seeds + duel.second.seeds, default=None),
    )


# `guide` against itself without one tip. The difference is what that tip is worth.


def tips_rows(study: Study, _tables: Tables) -> list[Pair]:
    return [_pair(*both) for both in _with_and_without_tips(study)]


def _with_and_without_tips(study: Study) -> list[tuple[Series, Series]]:
    guides = {
        games.task.variant: games for games in study.of(Games) if games.task.player == GUIDE.name
    }
    return [
        (guides[games.task.variant], games)
        for games in study.of(Tips)
        if games.task.variant in guides
    ]


# A game for money as a gambler meets it: the usual deal, and the chance of being ahead.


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


def _for_money(study: Study) -> list[Series]:
    return [
        games for games in study.in_each_variant(Games) if games.task.played_rules.scoring.stake
    ]


def gambler_rows(study: Study, _tables: Tables) -> list[Gambler]:
    return list(map(_gambler, _for_money(study)))


def _gambler(games: Series) -> Gambler:
    task, scores = games.task, games.tally("score")["score"]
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


# Each two players of a game for money, in dollars on the same deals.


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


def dollar_pairs_rows(study: Study, _tables: Tables) -> list[DollarPair]:
    return [_dollar_pair(*both) for both in _rivals(_for_money(study))]


def _dollar_pair(player: Series, other: Series) -> DollarPair:
    gaps = Counter[int]()  # how often it leads by each amount
    deals = shared_deals(player, other)
    both = (each.batches(["score"], deals) for each in (player, other))
    for ours, theirs in zip(*both, strict=True):
        gaps.update(leads_in(ours, theirs))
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


RECIPES = {
    "win_rates": TableRecipe(win_rates_rows, lambda study: study.of(Games)),
    "endings": TableRecipe(endings_rows, lambda study: study.of(Games)),
    "pairs": TableRecipe(pairs_rows, lambda study: _rivals(study.in_each_variant(Games))),
    "tips": TableRecipe(tips_rows, _with_and_without_tips),
    "gambler": TableRecipe(gambler_rows, _for_money),
    "dollar_pairs": TableRecipe(dollar_pairs_rows, lambda study: _rivals(_for_money(study))),
}
