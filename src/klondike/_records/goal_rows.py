"""The records of a goal: the solver's columns, and then the goal's value and bound."""

from collections.abc import Iterable

import numpy as np

from klondike._best_play.goals import pursue
from klondike._classic.bridge import deal_from_row
from klondike._game.table import RefereeTable
from klondike._kernels.compile import Array, code_of
from klondike._records.format import NO_VALUE, columns_of
from klondike._records.solvers import solver_for
from klondike._records.tasks import Task


def goal_rows_of_deals(task: Task, deals: Array) -> Array:
    rules = task.played_rules
    return goal_rows(task, (RefereeTable(deal_from_row(d, rules.patience), rules) for d in deals))


def goal_rows(task: Task, tables: Iterable[RefereeTable]) -> Array:
    solver, (_, memory_mb), rows = solver_for(task), task.solver_limits, []
    for table in tables:
        best = pursue(task.goal, solver, table, memory_mb)
        solved = code_of(best.result.verdict), best.result.nodes, code_of(best.result.proof)
        measures = (NO_VALUE if value is None else value for value in best.measures.values())
        rows.append((*solved, *measures))
    return np.array(rows, [(name, np.int64) for name in columns_of(task) if name != "seed"])
