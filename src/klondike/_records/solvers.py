"""Which solver takes which rules. Only that one is loaded."""

from typing import TYPE_CHECKING, TypeAlias

from klondike._game.rules import Rules
from klondike._records.tasks import Task
from klondike._solver.verdicts import DEFAULT_MEMORY_MB

if TYPE_CHECKING:
    from klondike._columns.solver.solver import ColumnSolver
    from klondike._solver.solver import Solver

AnySolver: TypeAlias = "Solver | ColumnSolver"


def solver_under(
    rules: Rules, max_nodes: int, memory_mb: int = DEFAULT_MEMORY_MB, hurried_ranks: int = 0
) -> AnySolver:
    if hurried_ranks:
        rules.check_classic("the hasty solver")
    if rules.is_classic:
        from klondike._solver.solver import Solver

        return Solver(rules, max_nodes, memory_mb, hurried_ranks=hurried_ranks)
    from klondike._columns.solver.solver import ColumnSolver

    return ColumnSolver(rules, max_nodes, memory_mb)


def solver_for(task: Task) -> AnySolver:
    return solver_under(task.played_rules, *task.solver_limits, task.hurried_ranks)
