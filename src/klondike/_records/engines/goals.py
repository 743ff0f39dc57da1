"""The most cards home, and the fewest moves, under any rules."""

from collections.abc import Callable
from functools import partial

from klondike._kernels.compile import Array
from klondike._records.goal_rows import goal_rows_of_deals
from klondike._records.tasks import Task


def worker(task: Task) -> Callable[[Array], Array]:
    return partial(goal_rows_of_deals, task)
