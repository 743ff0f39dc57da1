"""What a terminal shows of a running study: a bar, the time left, and the jobs that are running."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from datetime import timedelta
from statistics import fmean
from time import monotonic
from typing import NamedTuple

from rich.console import Group
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from klondike._io.terminal import printable

_MOST_SHOWN = 6
_FIRST_GUESSES = {"compile": 20, "shard": 8}  # seconds, by a rule's last word, until one is done
_USUAL_GUESS = 2
_UNREADABLE = re.compile(r"^(?:.*/)??records/|/[0-9a-f]{12}(?:/budget-\d+)?|\.parquet$|^.*\.work/")


class _Job(NamedTuple):
    rule: str
    about: str
    started: float


class JobBoard:
    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._left: Counter[str] = Counter()  # by rule, with those that are running
        self._seconds: dict[str, list[float]] = defaultdict(list)
        self._running: dict[int, _Job] = {}
        self._most_at_once = 1

    def expect(self, jobs_by_rule: Mapping[str, int]) -> None:
        self._left = Counter({rule: jobs for rule, jobs in jobs_by_rule.items() if rule != "total"})

    def start(self, job: int, rule: str, doing: str, output: str) -> None:
        about = printable(f"{doing}: {_UNREADABLE.sub('', output)}" if output else doing)
        self._running = self._running | {job: _Job(rule, about, self._clock())}
        self._most_at_once = max(self._most_at_once, len(self._running))

    def finish(self, job: int) -> None:
        if ended := self._running.get(job):
            self._running = {key: each for key, each in self._running.items() if key != job}
            self._seconds[ended.rule].append(self._clock() - ended.started)
            self._left[ended.rule] -= 1

    def seconds_left(self) -> float:
        """Each job is taken to last as long as its rule's have so far."""
        work = sum(jobs * self._usual(rule) for rule, jobs in self._left.items())
        for job in self._running.values():
            work -= min(self._clock() - job.started, self._usual(job.rule))
        return max(work, 0) / self._most_at_once

    def _usual(self, rule: str) -> float:
        guess = _FIRST_GUESSES.get(rule.rpartition("_")[2], _USUAL_GUESS)
        return fmean(self._seconds.get(rule) or [guess])

    def __rich__(self) -> Group:
        """Drawn from another thread, which is why `_running` is replaced and never changed."""
        done, running = sum(map(len, list(self._seconds.values()))), list(self._running.values())
        total, left = done + self._left.total(), timedelta(seconds=round(self.seconds_left()))
        heading = Table.grid(padding=(0, 1))
        heading.add_row(ProgressBar(total, done, 30), f"{done} of {total} jobs, about {left} left")
        lines = [f"{self._clock() - job.started:5.0f} s  {job.about}" for job in running]
        if len(lines) > _MOST_SHOWN:
            lines[_MOST_SHOWN:] = [f"{'':9}and {len(lines) - _MOST_SHOWN} more"]
        return Group(heading, *(Text(line, no_wrap=True, overflow="ellipsis") for line in lines))
