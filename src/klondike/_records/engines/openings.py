"""Opening layouts."""

from collections.abc import Callable

from klondike._classic.openings import inspect_openings
from klondike._kernels.compile import Array
from klondike._records.tasks import Task


def worker(_task: Task) -> Callable[[Array], Array]:
    return inspect_openings
