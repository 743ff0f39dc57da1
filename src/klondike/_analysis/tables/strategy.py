"""What each rule of `lookahead`'s strategy is worth, and each move of looking ahead."""

from collections.abc import Iterator
from dataclasses import dataclass

from klondike._analysis.tables import TableRecipe, Tables
from klondike._players.catalogue import LOOKAHEAD
from klondike._stages.series import Series, Study
from klondike._stages.strategy import VARIATIONS, StrategyTrials
from klondike._statistics import paired_difference, paired_p, wilson


@dataclass(frozen=True)
class Variation:
    """The strategy with one thing changed, beside the whole of it on the same deals."""

    variant: str
    player: str
    effort: int
    deals: int
    wins: int
    rate: float
    low: float
    high: float
    worth: float  # the whole strategy's rate, less this one's
    worth_low: float
    worth_high: float
    p_value: float
    example: int | None  # the first seed that only the whole strategy won


def strategy_rows(study: Study, _tables: Tables) -> list[Variation]:
    return [row for series in study.of(StrategyTrials) for row in _variations(series)]


def _variations(series: Series) -> Iterator[Variation]:
    whole, deals = next(n for n, p in VARIATIONS.items() if p == LOOKAHEAD), len(series.seeds)
    for name, player in VARIATIONS.items():
        wins = only_whole = only_this = 0
        example = None
        for batch in series.batches(list({whole, name})):
            seeds = batch["seed"][batch[whole] & ~batch[name]].tolist()
            example = next(iter(seeds), None) if example is None else example
            wins, only_whole = wins + int(batch[name].sum()), only_whole + len(seeds)
            only_this += int((batch[name] & ~batch[whole]).sum())
        yield Variation(
            series.task.variant,
            player.name,
            player.effort or 0,
            deals,
            wins,
            *wilson(wins, deals),
            *paired_difference(only_whole, only_this, deals),
            paired_p(only_whole, only_this),
            example,
        )


RECIPES = {"strategy": TableRecipe(strategy_rows, lambda study: study.of(StrategyTrials))}
