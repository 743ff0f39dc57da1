"""The logger plugin behind `klondike study`: one progress display, and the cause of a failure.

Snakemake imports its plugins whenever it starts, so the slower imports here are left until needed.
"""

import re
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from datetime import timedelta
from logging import ERROR, LogRecord
from pathlib import Path
from statistics import fmean
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from klondike._io.terminal import FAILURE, printable

if TYPE_CHECKING:
    from rich.console import Group

# By a rule's name. A shard's stage says for itself what it does.
_DOING = {
    "compile": "Compiling the engine",
    "referee": "Checking the records",
    "tables": "Making the tables",
    "figures": "Drawing the figures",
    "report": "Writing the report",
}
_ALMOST_NOTHING = 2**20  # bytes

_MOST_SHOWN = 6
_FIRST_GUESSES = {"compile": 20, "figures": 8}  # seconds, until a job of that rule is done
_USUAL_GUESS = 2
_UNREADABLE = re.compile(r"^(?:.*/)??records/|/[0-9a-f]{12}(?:/budget-\d+)?|\.parquet$|^.*\.work/")


class LogHandler(LogHandlerBase):
    """A bar on a terminal; elsewhere, one line as each stage begins.

    `klondike study` shows this process's standard output at once. It collects standard error,
    where the cause of a failure goes.
    """

    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False

    def __post_init__(self) -> None:
        from rich.console import Console
        from rich.live import Live

        self._console = Console(soft_wrap=True)
        self._board = JobBoard()
        self._live = Live(self._board, console=self._console, transient=True, redirect_stderr=False)
        self._begun: set[str] = set()
        self._causes: dict[str, str] = {}  # by log, or "" for Snakemake's own

    def emit(self, record: LogRecord) -> None:
        event: dict[str, Any] = vars(record)
        match event.get("event"):
            case LogEvent.RUN_INFO:
                self._board.expect(event["stats"])
                if self._console.is_terminal:
                    self._live.start()
            case LogEvent.JOB_FINISHED:
                self._board.finish(event["job_id"])
            case LogEvent.JOB_INFO:
                self._begin(event["jobid"], event["rule_name"], event["output"])
                for log in event["log"]:
                    self._causes.pop(str(Path(log).absolute()), None)  # it is being tried again
            case LogEvent.JOB_ERROR if event["log"]:
                log, output = (Path(event[key][0]).absolute() for key in ("log", "output"))
                self._causes[str(log)] = cause_of_failure(log, output, event.get("rule_msg"))
            case _ if record.levelno >= ERROR:
                self._causes.setdefault("", record.getMessage())

    def close(self) -> None:
        self._live.stop()
        jobs = [cause for log, cause in self._causes.items() if log]
        for cause in (jobs or list(self._causes.values()))[:1]:
            print(f"{FAILURE}{printable(cause)}", file=sys.stderr, flush=True)
        self._causes.clear()
        super().close()

    def _begin(self, job: int, rule: str, outputs: list[str]) -> None:
        output = str(outputs[0]) if outputs else ""
        doing = _DOING.get(rule) or _recording(output)
        self._board.start(job, rule, doing or "Finishing", output)
        if doing and doing not in self._begun and not self._console.is_terminal:
            self._console.out(doing)
        self._begun.add(doing)


def _recording(output: str) -> str:
    from klondike._stages import stage_for
    from klondike._store.tasks import SHARD_FOLDER

    names = SHARD_FOLDER.fullmatch(output.rpartition("/")[0])
    return stage_for(*names.groups("")).doing if names else ""


def cause_of_failure(log: Path, output: Path, executor_says: str | None) -> str:
    """The job's own last word, and the cluster's reason if it ended the job. Nothing is guessed."""
    lines = log.read_text("utf-8", "replace").strip().splitlines() if log.exists() else []
    if told := [line.removeprefix(FAILURE) for line in lines if line.startswith(FAILURE)]:
        cause = told[-1]
    elif shutil.disk_usage(Path()).free < _ALMOST_NOTHING:
        cause = f"the disk is full, so {output} could not be written"
    elif lines:
        cause = f"a job failed. Its log ends: {lines[-1]}"
    else:
        cause = "a job failed, and its log is empty"
    return "\n".join(filter(None, (cause, (executor_says or "").strip(), f"Details are in {log}")))


class _Job(NamedTuple):
    rule: str
    about: str
    started: float


class JobBoard:
    """What a terminal shows of a run: a bar, the time left, and the jobs that are running."""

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
        guess = _FIRST_GUESSES.get(rule, _USUAL_GUESS)
        return fmean(self._seconds.get(rule) or [guess])

    def __rich__(self) -> "Group":
        """Drawn from another thread, which is why `_running` is replaced and never changed."""
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        done, running = sum(map(len, list(self._seconds.values()))), list(self._running.values())
        total, left = done + self._left.total(), timedelta(seconds=round(self.seconds_left()))
        heading = Table.grid(padding=(0, 1))
        heading.add_row(ProgressBar(total, done, 30), f"{done} of {total} jobs, about {left} left")
        lines = [f"{self._clock() - job.started:5.0f} s  {job.about}" for job in running]
        if len(lines) > _MOST_SHOWN:
            lines[_MOST_SHOWN:] = [f"{'':9}and {len(lines) - _MOST_SHOWN} more"]
        return Group(heading, *(Text(line, no_wrap=True, overflow="ellipsis") for line in lines))
