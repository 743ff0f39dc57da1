"""Printing to a terminal: users' text made safe, and a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

FAILURE = "Error: "  # starts a message for the user in a job's log


def printable(text: str) -> str:
    """Text that cannot steer a terminal: a user's control characters are spelled out."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


_PACE_SECONDS = 600  # the time left goes by the pace over this long


@contextmanager
def progress_bar(doing: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar with the time left, if on a terminal. Call what it gives with each amount done."""
    if not sys.stderr.isatty():
        yield lambda _done: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        doing,
        progress.BarColumn(),
        "{task.completed:,.0f} of {task.total:,.0f}",
        progress.TimeRemainingColumn(),
        "left",
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        speed_estimate_period=_PACE_SECONDS,
        redirect_stdout=sys.stdout.isatty(),  # so that rows appear above the bar
    ) as bar:
        yield partial(bar.advance, bar.add_task(doing, total=total))
