"""Keeping a user's code from spoiling a command's output, or its exit status."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import NoReturn

_STDOUT, _STDERR = 1, 2


@contextmanager
def contained() -> Iterator[None]:
    """What it or its subprocesses print goes to standard error, and `os._exit` is an exception."""
    leave, process = os._exit, os.getpid()

    def refuse_to_leave(status: int) -> NoReturn:
        if os.getpid() != process:
            leave(status)  # as a forked child must
        raise SystemExit(f"it called os._exit({status})")

    _flush()
    stdout = os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    os._exit = refuse_to_leave
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os._exit = leave
        _flush()
        os.dup2(stdout, _STDOUT)
        os.close(stdout)


def _flush() -> None:
    if sys.__stdout__ and not sys.__stdout__.closed:
        sys.__stdout__.flush()
