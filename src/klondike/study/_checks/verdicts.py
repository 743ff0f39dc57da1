"""Checks on the solver: the referee replays its wins, and no win anywhere belies its losses."""

from collections.abc import Iterator
from itertools import islice

from klondike.deals._solvitaire import deal_from_seed
from klondike.game._errors import IllegalMoveError
from klondike.game._outcome import replay
from klondike.game._table import Table
from klondike.solver._intents import moves_for
from klondike.solver._verdicts import Verdict
from klondike.study._checks.referee import mismatch, sample
from klondike.study._compute import solver_for
from klondike.study._results import results_of, side_by_side
from klondike.study._rows import Check
from klondike.study._series import Series
from klondike.study._tasks import Kind


def check_wins(series: Series, size: int) -> Check:
    wins = sum(int(results.won.sum()) for results in results_of(series))
    # Enough evenly spaced deals to hold about `size` wins.
    deals = sample(series, size * len(series.seeds) * 11 // (10 * max(wins, 1)))
    records = list(islice((r for r in deals if r["verdict"] == Verdict.WINNABLE), size))
    solver, replayed = solver_for(series.task), 0
    for record in records:
        seed, deal = record["seed"], deal_from_seed(record["seed"])
        table = Table(deal, solver.rules)
        solution = solver.solve(table)
        if series.task.is_current and (solution.verdict, solution.nodes) != (
            record["verdict"],
            record["nodes"],
        ):
            raise mismatch(series, seed, f"now {solution.verdict} in {solution.nodes} nodes")
        if solution.verdict is Verdict.UNKNOWN:
            continue  # an older solver may have needed fewer nodes
        try:
            won = replay(deal, solver.rules, moves_for(table, solution.line)).won
        except IllegalMoveError as error:
            raise mismatch(series, seed, str(error)) from error
        if not won:
            raise mismatch(series, seed, "its line does not win")
        replayed += 1
    return Check("wins replayed", series.task.variant, series.task.who, replayed)


def check_earlier_losses(series: Series, size: int) -> Check:
    """Today's solver must not win a deal that an earlier one called unwinnable."""
    solver, confirmed = solver_for(series.task), 0
    for record in sample(series, size):
        if record["verdict"] == Verdict.UNWINNABLE:
            verdict = solver.solve(Table(deal_from_seed(record["seed"]), solver.rules)).verdict
            if verdict is Verdict.WINNABLE:
                raise mismatch(series, record["seed"], "stored as unwinnable, but now won")
            confirmed += verdict is Verdict.UNWINNABLE
    return Check("losses solved again", series.task.variant, series.task.who, confirmed)


def check_losses(series: Series, others: list[Series]) -> Iterator[Check]:
    """One check for the players, and one for the solver in other variants."""
    rules = series.task.rules
    for kind, name in ((Kind.GAMES, "players"), (Kind.SOLVES, "other variants")):
        witnesses = [
            other
            for other in others
            if other.task.kind is kind and other != series
            if rules and other.task.rules and other.task.rules.wins_carry_over_to(rules)
        ]
        if witnesses:
            deals = max(_check_against(series, witness) for witness in witnesses)
            yield Check(f"losses held against {name}", series.task.variant, series.task.who, deals)


def _check_against(series: Series, witness: Series) -> int:
    """The number of lost deals that both series have."""
    losses = 0
    for ours, theirs in side_by_side(series, witness):
        if (seed := ours.first_seed_where(ours.lost & theirs.won)) is not None:
            raise mismatch(series, seed, f"stored as unwinnable, but won in {witness.task}")
        losses += int(ours.lost.sum())
    return losses
