"""Checks on the solver: the referee replays its wins, and an earlier solver's losses stand."""

from itertools import islice
from typing import Any

from klondike._analysis.wins import wins_of
from klondike._checks.check import Check
from klondike._checks.referee import mismatch, sample
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.errors import IllegalMoveError
from klondike._game.outcome import replay
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._records.series import Series
from klondike._records.solvers import solver_for


def sample_with(verdict: Verdict, series: Series, size: int) -> list[dict[Any, Any]]:
    """From enough evenly spaced deals to hold about so many that have it."""
    is_won = verdict is Verdict.WINNABLE
    having = sum(int((batch.won if is_won else batch.lost).sum()) for batch in wins_of(series))
    deals = sample(series, size * len(series.seeds) * 11 // (10 * max(having, 1)))
    return list(islice((record for record in deals if record["verdict"] == verdict), size))


def check_wins(series: Series, size: int) -> Check:
    solver, replayed = solver_for(series.task), 0
    for record in sample_with(Verdict.WINNABLE, series, size):
        seed, deal = record["seed"], deal_from_seed(record["seed"], series.task.patience)
        table = RefereeTable(deal, solver.rules)
        solution = solver.solve(table)
        if series.task.is_current and (solution.verdict, solution.nodes) != (
            record["verdict"],
            record["nodes"],
        ):
            raise mismatch(series, seed, f"now {solution.verdict} in {solution.nodes} nodes")
        if solution.verdict is Verdict.UNKNOWN:
            continue  # an older solver may have needed fewer nodes
        try:
            won = replay(deal, solver.rules, solution.moves()).won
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
            verdict = solver.solve(
                RefereeTable(deal_from_seed(record["seed"], series.task.patience), solver.rules)
            ).verdict
            if verdict is Verdict.WINNABLE:
                raise mismatch(series, record["seed"], "stored as unwinnable, but now won")
            confirmed += verdict is Verdict.UNWINNABLE
    return Check("losses solved again", series.task.variant, series.task.who, confirmed)
