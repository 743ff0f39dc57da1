"""The classic solver's verdicts."""

from collections.abc import Callable

from klondike._engine.compile import Array
from klondike._records.tasks import Task
from klondike._solver.solver import Solver
from klondike._solver.verdicts import HASTY_SOLVER


def worker(task: Task) -> Callable[[Array], Array]:
    return Solver(
        task.played_rules, *task.solver_limits, is_hasty=task.player == HASTY_SOLVER
    ).solve_deals
