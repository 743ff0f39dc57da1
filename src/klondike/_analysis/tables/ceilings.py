"""Tables of what the solver finds with every card known: ceilings on any player."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

import numpy as np

from klondike._analysis.literature import literature
from klondike._analysis.tables import TableRecipe, Tables
from klondike._game.rules import Rules, payoff, scoring_scheme
from klondike._game.verdicts import MEASURES, Goal, Proof, Verdict
from klondike._stages.best_play import FewestMoves, MostHome
from klondike._stages.series import Series, Study, side_by_side
from klondike._stages.solves import Haste, Solves
from klondike._statistics import bootstrap_mean, mean, quantile, wilson, wilson_with_unknowns
from klondike._store.parquet import NO_VALUE

OURS = "this study"  # where a table names the source of each row

_BUDGETS = [lead * 10**power for power in range(1, 16) for lead in (1, 3)]


# The ceiling: how many deals can be won with every card known.


@dataclass(frozen=True)
class Winnability:
    """A variant's ceiling. `low` counts every unknown deal as lost, and `high` as won."""

    variant: str
    rules: str
    knowledge: str
    deals: int
    winnable: int
    unwinnable: int
    unknown: int
    rate: float  # of deals shown to be winnable
    low: float
    high: float
    max_nodes: int
    mean_nodes: float
    lost_blocked: int
    lost_easier_game: int
    lost_search: int


def winnability_rows(study: Study, _tables: Tables) -> list[Winnability]:
    return list(map(winnability, study.in_each_variant(Solves)))


def winnability(solves: Series, first: int | None = None) -> Winnability:
    counts = solves.tally("verdict", "proof", "nodes", first=first)
    verdicts, proofs = counts["verdict"], counts["proof"]
    deals, won, unknown = verdicts.total(), verdicts[Verdict.WINNABLE], verdicts[Verdict.UNKNOWN]
    return Winnability(
        solves.task.variant,
        str(solves.task.rules),
        solves.task.knowledge,
        deals,
        won,
        verdicts[Verdict.UNWINNABLE],
        unknown,
        *wilson_with_unknowns(won, unknown, deals),
        max_nodes=solves.task.budget or 0,
        mean_nodes=mean(counts["nodes"]),
        lost_blocked=proofs[Proof.BLOCKED],
        lost_easier_game=proofs[Proof.EASIER_GAME],
        lost_search=proofs[Proof.SEARCH],
    )


# The deals that the solver wins within so many nodes.


@dataclass(frozen=True)
class BudgetRate:
    variant: str
    nodes: int
    deals: int
    wins: int
    rate: float
    low: float
    high: float


def budgets_rows(study: Study, _tables: Tables) -> list[BudgetRate]:
    return [row for solves in study.in_each_variant(Solves) for row in _wins_by_budget(solves)]


def budgets_within(solves: Series) -> list[int]:
    """The budgets that the table has rows for, up to that of the series itself."""
    most = solves.task.budget or 0
    return [*(nodes for nodes in _BUDGETS if nodes < most), most]


def _wins_by_budget(solves: Series) -> list[BudgetRate]:
    """The search does not depend on its budget, so one run answers for every smaller one."""
    budgets = budgets_within(solves)
    wins, deals = np.zeros(len(budgets), np.int64), len(solves.seeds)
    for batch in solves.batches(["verdict", "nodes"]):
        needed = batch["nodes"][solves.task.won_and_lost(batch)[0]]
        wins += np.searchsorted(np.sort(needed), budgets, "right")
    return [
        BudgetRate(solves.task.variant, nodes, deals, won, *wilson(won, deals))
        for nodes, won in zip(budgets, wins.tolist(), strict=True)
    ]


# What a freedom is worth to the ceiling: returns, another pass, or holding low cards back.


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


def rules_rows(study: Study, _tables: Tables) -> list[Freedom]:
    return [_worth_of(*pair) for pair in _freer_and_stricter(study)]


def _freer_and_stricter(study: Study) -> list[tuple[str, Series, Series]]:
    """Each freedom, with variants that differ only in it. Scoring makes no deal easier."""
    # Of several that play alike, the first with the most deals stands for them all.
    longest_last = sorted(study.of(Solves), key=lambda solves: -len(solves.seeds))[::-1]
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


def haste_rows(study: Study, _tables: Tables) -> list[Freedom]:
    return [_worth_of("holding low cards back", *both) for both in _with_and_without_haste(study)]


def _with_and_without_haste(study: Study) -> list[tuple[Series, Series]]:
    return [
        (free, hasty)
        for hasty in study.of(Haste)
        for free in study.of(Solves)
        if free.task.variant == hasty.task.variant
    ]


def _worth_of(freedom: str, free: Series, bound: Series) -> Freedom:
    """What one freedom adds. It never loses a deal, so the paired difference is a plain rate."""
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


# The most cards that can be brought home, and so the most that Vegas can pay.


@dataclass(frozen=True)
class BestPayoff:
    """The mean of best play in a variant.

    A deal that is not proved counts as its line at a low end, and as its bound at a high one.
    """

    variant: str
    rules: str
    knowledge: str
    deals: int
    unproved: int
    cards_home: float  # the mean of the lines found
    cards_home_low: float | None
    cards_home_high: float | None
    dollars: float | None
    dollars_low: float | None
    dollars_high: float | None
    max_nodes: int


def most_home_rows(study: Study, _tables: Tables) -> list[BestPayoff]:
    return list(map(_most_home, study.in_each_variant(MostHome)))


def _values_and_bounds(solves: Series, goal: Goal) -> tuple[Counter[int], Counter[int], int]:
    """How often each value and each bound comes up, and in how many deals the two are equal."""
    value, bound = MEASURES[goal]
    counts = solves.tally(value, bound)
    del counts[value][None], counts[bound][None]
    batches = solves.batches([value, bound])
    proved = sum(int(((b[value] == b[bound]) & (b[value] != NO_VALUE)).sum()) for b in batches)
    return counts[value], counts[bound], proved


def _most_home(solves: Series) -> BestPayoff:
    task = solves.task
    lines, bounds, proved = _values_and_bounds(solves, Goal.MOST_HOME)
    cards, low, high = mean(lines), bootstrap_mean(lines)[0], bootstrap_mean(bounds)[1]

    def dollars(cards_home: float | None) -> float | None:
        return None if cards_home is None else payoff(task.played_rules.scoring, cards_home)

    return BestPayoff(
        task.variant,
        str(task.rules),
        task.knowledge,
        len(solves.seeds),
        len(solves.seeds) - proved,
        cards,
        low,
        high,
        dollars(cards),
        dollars(low),
        dollars(high),
        task.budget or 0,
    )


# How few moves a win takes, beside the published figures for the same rules.


@dataclass(frozen=True)
class Lengths:
    """The lengths of the shortest wins found. At `low`, an unproved one counts as its bound."""

    variant: str
    rules: str
    source: str
    deals: int
    wins: int
    proved: int
    mean: float
    low: float | None
    high: float | None
    percentile_5: int
    median: int
    percentile_95: int
    max_nodes: int | None
    example: int | None  # the first seed that is won


def fewest_moves_rows(study: Study, _tables: Tables) -> list[Lengths]:
    return [row for solves in study.of(FewestMoves) for row in _lengths(solves)]


def _lengths(solves: Series) -> Iterator[Lengths]:
    task = solves.task
    lengths, bounds, proved = _values_and_bounds(solves, Goal.FEWEST_MOVES)
    if not lengths:
        return

    variant, rules = task.variant, str(task.rules)
    short, median, long = (quantile(lengths, share) for share in (0.05, 0.5, 0.95))
    low, high = bootstrap_mean(bounds)[0], bootstrap_mean(lengths)[1]
    ours = len(solves.seeds), lengths.total(), proved, mean(lengths), low, high
    example = next(wins.first_seed_where(wins.won) for wins in solves.wins() if wins.won.any())
    yield Lengths(variant, rules, OURS, *ours, short, median, long, task.budget, example)
    for each in literature().fewest_moves:
        if each.rules.match(task.played_rules):
            theirs = each.sample, each.proved, each.proved, each.mean, None, None
            yield Lengths(variant, rules, each.source, *theirs, *each.percentiles, None, None)


RECIPES = {
    "winnability": TableRecipe(winnability_rows, lambda study: study.of(Solves)),
    "budgets": TableRecipe(budgets_rows, lambda study: study.of(Solves)),
    "rules": TableRecipe(rules_rows, _freer_and_stricter),
    "haste": TableRecipe(haste_rows, _with_and_without_haste),
    "most_home": TableRecipe(most_home_rows, lambda study: study.of(MostHome)),
    "fewest_moves": TableRecipe(fewest_moves_rows, lambda study: study.of(FewestMoves)),
}
