"""The general solver tries a sample of the classic solver's losses."""

from itertools import product

from klondike._checks.check import LOSSES_CONFIRMED, LOSSES_TRIED, Check
from klondike._checks.referee import mismatch
from klondike._checks.verdicts import sample_with
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.rules import TURN1
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Verdict
from klondike._general.solver.solver import ColumnSolver
from klondike._general.solver.state import EVERY_RULE, ColumnPruning
from klondike._records.series import Series

NODES = 1000
# Its own pruning finds more wins. With none, it cannot even share a wrong argument.
PRUNINGS = (EVERY_RULE, ColumnPruning(0))


def check_second_opinion(series: Series, size: int) -> list[Check]:
    rules, losses = series.task.played_rules, sample_with(Verdict.UNWINNABLE, series, size)
    solvers = [ColumnSolver(rules, NODES, pruning=pruning) for pruning in PRUNINGS]
    confirmed = set()
    for record, solver in product(losses, solvers):
        found = solver.solve(RefereeTable(deal_from_seed(record["seed"]), rules))
        if found.verdict is Verdict.WINNABLE:
            moves = " ".join(map(str, found.moves()))
            raise mismatch(series, record["seed"], f"stored as unwinnable, but won by: {moves}")
        if found.verdict is Verdict.UNWINNABLE:
            confirmed.add(record["seed"])
    about = series.task.variant, series.task.who
    return [
        Check(LOSSES_TRIED, *about, len(losses)),
        Check(LOSSES_CONFIRMED, *about, len(confirmed)),
    ]


def warm_up_second_opinion() -> None:
    ColumnSolver(TURN1, 1).solve(RefereeTable(deal_from_seed(0), TURN1))
