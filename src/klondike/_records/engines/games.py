"""Games by any player but the planner."""

from collections.abc import Callable

from klondike._kernels.compile import Array
from klondike._players.games import play_batch
from klondike._players.loop import new_batch
from klondike._records.tasks import Task


def worker(task: Task) -> Callable[[Array], Array]:
    def play(deals: Array) -> Array:
        batch = new_batch(deals, task.played_rules, task.random_stream)
        play_batch(batch, task.played_rules, task.seated)
        return batch.rows

    return play
