"""Checks on the solver: the referee replays its wins, and an earlier solver's losses stand."""

from itertools import islice

from klondike._analysis.wins import wins_of
from klondike._checks.check import Check
from klondike._checks.referee import mismatch, sample
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.errors import IllegalMoveError
from klondike._game.outcome import replay
from klondike._game.table import RefereeTable
from klondike._records.engines.solves import solver_for
from klondike._records.series import Series
from klondike._solver.intents import moves_for
from klondike._solver.verdicts import Verdict


def check_wins(series: Series, size: int) -> Check:
    wins = sum(int(batch.won.sum()) for batch in wins_of(series))
    # Enough evenly spaced deals to hold about `size` wins.
    deals = sample(series, size * len(series.seeds) * 11 // (10 * max(wins, 1)))
    records = list(islice((r for r in deals if r["verdict"] == Verdict.WINNABLE), size))
    solver, replayed = solver_for(series.task), 0
    for record in records:
        seed, deal = record["seed"], deal_from_seed(record["seed"])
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
            verdict = solver.solve(
                RefereeTable(deal_from_seed(record["seed"]), solver.rules)
            ).verdict
            if verdict is Verdict.WINNABLE:
                raise mismatch(series, record["seed"], "stored as unwinnable, but now won")
            confirmed += verdict is Verdict.UNWINNABLE
    return Check("losses solved again", series.task.variant, series.task.who, confirmed)
