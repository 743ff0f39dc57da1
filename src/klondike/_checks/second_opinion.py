"""The general solver tries a sample of the classic solver's losses."""

from klondike._checks.check import SECOND_OPINION, Check
from klondike._checks.referee import mismatch
from klondike._checks.verdicts import sample_with
from klondike._columns.solver.pruning import ColumnPruning
from klondike._columns.solver.solver import ColumnSolver
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.rules import CLASSIC
from klondike._game.table import RefereeTable
from klondike._records.series import Series
from klondike._solver.verdicts import Verdict

NODES = 1000
# With no pruning at all, it cannot share a wrong argument with the classic solver.
NO_PRUNING = ColumnPruning(0)


def check_second_opinion(series: Series, size: int) -> Check:
    rules, losses = series.task.played_rules, sample_with(Verdict.UNWINNABLE, series, size)
    solver = ColumnSolver(rules, NODES, pruning=NO_PRUNING)
    for seed in (record["seed"] for record in losses):
        found = solver.solve(RefereeTable(deal_from_seed(seed), rules))
        if found.verdict is Verdict.WINNABLE:
            moves = " ".join(map(str, found.moves()))
            raise mismatch(series, seed, f"stored as unwinnable, but won by: {moves}")
    return Check(SECOND_OPINION, series.task.variant, series.task.who, len(losses))


def warm_up_second_opinion() -> None:
    ColumnSolver(CLASSIC, 1).solve(RefereeTable(deal_from_seed(0), CLASSIC))
