"""Opening layouts under other rules than the classic ones."""

from collections.abc import Callable
from functools import partial

from klondike._general.openings import inspect_openings_under
from klondike._kernels.compile import Array
from klondike._records.tasks import Task


def worker(task: Task) -> Callable[[Array], Array]:
    return partial(inspect_openings_under, task.played_rules)
