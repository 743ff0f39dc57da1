"""Which solver takes which rules. Only that one is loaded."""

from typing import TYPE_CHECKING, TypeAlias

from klondike._game.rules import Rules
from klondike._records.tasks import Task
from klondike._solver.verdicts import DEFAULT_MEMORY_MB, HASTY_SOLVER

if TYPE_CHECKING:
    from klondike._columns.solver.solver import ColumnSolver
    from klondike._solver.solver import Solver

AnySolver: TypeAlias = "Solver | ColumnSolver"


def solver_under(
    rules: Rules, max_nodes: int, memory_mb: int = DEFAULT_MEMORY_MB, is_hasty: bool = False
) -> AnySolver:
    if is_hasty:
        rules.check_classic("the hasty solver")
    if rules.is_classic:
        from klondike._solver.solver import Solver

        return Solver(rules, max_nodes, memory_mb, is_hasty=is_hasty)
    from klondike._columns.solver.solver import ColumnSolver

    return ColumnSolver(rules, max_nodes, memory_mb)


def solver_for(task: Task) -> AnySolver:
    return solver_under(task.played_rules, *task.solver_limits, task.player == HASTY_SOLVER)
