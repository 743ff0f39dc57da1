"""The classic solver's verdicts."""

from collections.abc import Callable

from klondike._classic.solver.solver import Solver
from klondike._kernels.compile import Array
from klondike._records.tasks import Task


def worker(task: Task) -> Callable[[Array], Array]:
    return Solver(
        task.played_rules, *task.solver_limits, hurried_ranks=task.hurried_ranks
    ).solve_deals
