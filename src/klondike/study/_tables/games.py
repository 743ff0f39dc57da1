"""How each player did in each variant, alone and against the others."""

from itertools import combinations

from klondike.game._outcome import Ending
from klondike.players._catalogue import GUIDE, GUIDE_WITHOUT
from klondike.study._results import side_by_side
from klondike.study._rows import EndingCount, Pair, WinRate
from klondike.study._series import Series
from klondike.study._tables.statistics import bootstrap_mean, paired_difference, paired_p, wilson
from klondike.study._tables.tallies import mean, tally

_WITHOUT_A_TIP = [player.name for player in GUIDE_WITHOUT.values()]


def main_series(games: list[Series]) -> list[Series]:
    return [series for series in games if series.task.player not in _WITHOUT_A_TIP]


def win_rate(series: Series, first: int | None = None) -> WinRate:
    task = series.task
    assert task.rules is not None
    counts = tally(series, "won", "moves", "cards_home", "score", first=first)
    deals, wins, score = counts["won"].total(), counts["won"][True], mean(counts["score"])
    for_money = task.rules.scoring.stake > 0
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
    )


def endings(series: Series) -> list[EndingCount]:
    task, counts = series.task, tally(series, "ending")["ending"]
    return [
        EndingCount(task.variant, task.player, task.knowledge, ending, counts[ending])
        for ending in Ending
        if counts[ending]
    ]


def pairs(games: list[Series]) -> list[Pair]:
    return [
        _pair(later, earlier)
        for earlier, later in combinations(main_series(games), 2)
        if earlier.task.variant == later.task.variant
    ]


def tips(games: list[Series]) -> list[Pair]:
    """`guide` against itself without one tip. The difference is what that tip is worth."""
    guides = {series.task.variant: series for series in games if series.task.player == GUIDE.name}
    return [
        _pair(guides[series.task.variant], series)
        for series in games
        if series.task.player in _WITHOUT_A_TIP and series.task.variant in guides
    ]


def _pair(player: Series, other: Series) -> Pair:
    deals = only_player = only_other = 0
    example = None
    for ours, theirs in side_by_side(player, other):
        deals += len(ours.seeds)
        only_player += int((ours.won & theirs.lost).sum())
        only_other += int((ours.lost & theirs.won).sum())
        example = ours.first_seed_where(ours.won != theirs.won) if example is None else example
    return Pair(
        player.task.variant,
        player.task.player,
        player.task.knowledge,
        other.task.player,
        other.task.knowledge,
        deals,
        only_player,
        only_other,
        *paired_difference(only_player, only_other, deals),
        p_value=paired_p(only_player, only_other),
        example=example,
    )
