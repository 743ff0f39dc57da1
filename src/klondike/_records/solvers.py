from klondike._best_play.goals import AnySolver, solver_under
from klondike._records.tasks import Task


def solver_for(task: Task) -> AnySolver:
    return solver_under(task.played_rules, *task.solver_limits, task.hurried_ranks)
