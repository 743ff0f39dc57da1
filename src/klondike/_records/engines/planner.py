"""The planner's games."""

from collections.abc import Callable

from klondike._kernels.compile import Array
from klondike._players.loop import new_batch
from klondike._players.planner.planning import play_planned
from klondike._records.tasks import Task


def worker(task: Task) -> Callable[[Array], Array]:
    def play(deals: Array) -> Array:
        batch = new_batch(deals, task.played_rules, task.random_stream)
        play_planned(batch, task.played_rules, task.budget or 0)
        return batch.rows

    return play
