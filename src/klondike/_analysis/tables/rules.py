"""What a rule is worth to the ceiling: returns, or another pass."""

from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

from klondike._analysis.tables import Tables
from klondike._analysis.wins import side_by_side
from klondike._game.rules import Rules, scoring_scheme
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._statistics import wilson_with_unknowns


@dataclass(frozen=True)
class Freedom:
    """The deals that the solver can win with some freedom, and cannot without it."""

    freedom: str
    variant: str  # which has it
    without: str  # a variant, or the hasty solver
    deals: int
    winnable: int  # with it
    needing_it: int
    in_doubt: int  # an unknown verdict leaves it open; `high` counts them as needing it
    rate: float
    low: float
    high: float
    example: int | None  # the first seed that needs it


def series(study: Study) -> list[Series]:
    return [solves for _, free, bound in _pairs(study) for solves in (free, bound)]


def rows(study: Study, _tables: Tables) -> list[Freedom]:
    return [worth_of(*pair) for pair in _pairs(study)]


def _pairs(study: Study) -> list[tuple[str, Series, Series]]:
    """Each freedom, with variants that differ only in it. Scoring makes no deal easier."""
    longest_last = sorted(study.solves, key=lambda solves: -len(solves.seeds))[::-1]
    any_scoring = scoring_scheme("standard", 1)
    solved = {replace(s.task.played_rules, scoring=any_scoring): s for s in longest_last}
    ordered = sorted(solved, key=lambda rules: (rules.draw, rules.returns, rules.passes or inf))
    pairs = [
        ("returns", solved[rules], solved[bound])
        for rules in ordered
        if rules.returns and (bound := replace(rules, returns=False)) in solved
    ]
    for unlimited in dict.fromkeys(replace(rules, passes=None) for rules in ordered):
        alike = [rules for rules in ordered if replace(rules, passes=None) == unlimited]
        pairs += [(_passes_between(a, b), solved[b], solved[a]) for a, b in pairwise(alike)]
    return pairs


def _passes_between(fewer: Rules, more: Rules) -> str:
    if more.passes is None:
        return f"every pass after pass {fewer.passes}"
    first = (fewer.passes or 0) + 1
    return f"pass {first}" if first == more.passes else f"passes {first} to {more.passes}"


def worth_of(freedom: str, free: Series, bound: Series) -> Freedom:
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
