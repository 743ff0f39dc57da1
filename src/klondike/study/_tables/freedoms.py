"""What a freedom is worth to the ceiling: returns, another pass, or holding low cards back."""

from itertools import pairwise
from math import inf

from klondike.game._rules import Rules
from klondike.study._results import side_by_side
from klondike.study._rows import Freedom
from klondike.study._series import Series
from klondike.study._tables.statistics import wilson_with_unknowns


def worth_of_rules(solves: list[Series]) -> list[Freedom]:
    """Each pair of variants that differ in one rule. Scoring makes no deal easier."""
    longest_last = sorted(solves, key=lambda series: -len(series.seeds))[::-1]
    by_rules = {_key(series.task.rules): series for series in longest_last if series.task.rules}
    keys = sorted(by_rules)
    returns = [
        _worth("returns", by_rules[draw, True, passes], by_rules[draw, False, passes])
        for draw, has_returns, passes in keys
        if has_returns and (draw, False, passes) in by_rules
    ]
    return returns + [
        _worth(_passes_between(fewer[2], more[2]), by_rules[more], by_rules[fewer])
        for fewer, more in pairwise(keys)
        if fewer[:2] == more[:2]
    ]


def cost_of_haste(solves: list[Series], hasty_solves: list[Series]) -> list[Freedom]:
    return [
        _worth("holding low cards back", free, hasty)
        for hasty in hasty_solves
        for free in solves
        if free.task.variant == hasty.task.variant
    ]


def _key(rules: Rules) -> tuple[int, bool, float]:
    return rules.draw, rules.returns, rules.passes or inf


def _passes_between(fewer: float, more: float) -> str:
    if more == fewer + 1:
        return f"pass {more}"
    return f"every pass after pass {fewer}" if more == inf else f"passes {fewer + 1} to {more}"


def _worth(freedom: str, free: Series, bound: Series) -> Freedom:
    """A freedom never loses a deal, so the paired difference is a plain rate."""
    deals = winnable = needing = possible = 0
    example = None
    for having, lacking in side_by_side(free, bound):
        needs = having.won & lacking.lost
        deals += len(having.seeds)
        winnable += int(having.won.sum())
        needing += int(needs.sum())
        possible += int((~having.lost & ~lacking.won).sum())
        example = having.first_seed_where(needs) if example is None else example
    in_doubt = possible - needing
    return Freedom(
        freedom,
        free.task.variant,
        bound.task.player or bound.task.variant,
        deals,
        winnable,
        needing,
        in_doubt,
        *wilson_with_unknowns(needing, in_doubt, deals),
        example=example,
    )
