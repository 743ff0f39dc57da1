"""The solver's verdicts."""

from collections.abc import Callable

from klondike._engine.compile import Array
from klondike._records.tasks import Task
from klondike._solver.solver import Solver
from klondike._solver.verdicts import HASTY_SOLVER


def worker(task: Task) -> Callable[[Array], Array]:
    return solver_for(task).solve_deals


def solver_for(task: Task) -> Solver:
    if task.rules is None or task.budget is None or task.memory_mb is None:
        raise ValueError(f"{task} is not a task for the solver")
    return Solver(task.rules, task.budget, task.memory_mb, is_hasty=task.player == HASTY_SOLVER)
