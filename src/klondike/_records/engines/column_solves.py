"""The general solver's verdicts."""

from collections.abc import Callable

from klondike._columns.solver.solver import ColumnSolver
from klondike._engine.compile import Array
from klondike._records.tasks import Task


def worker(task: Task) -> Callable[[Array], Array]:
    return ColumnSolver(task.played_rules, *task.solver_limits).solve_deals
