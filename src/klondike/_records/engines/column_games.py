"""Games under other rules than the classic ones."""

from collections.abc import Callable

from klondike._kernels.compile import Array
from klondike._players.games import play_own_games
from klondike._players.general import play_on_columns
from klondike._records.tasks import Task


def worker(task: Task) -> Callable[[Array], Array]:
    def play(deals: Array) -> Array:
        rules = task.played_rules
        if task.source:
            return play_own_games(deals, rules, task.player, task.source, task.random_stream)
        return play_on_columns(deals, rules)

    return play
