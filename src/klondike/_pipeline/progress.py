"""The logger plugin behind `klondike study`: one progress display, and the cause of a failure."""

import shutil
from logging import ERROR, LogRecord
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from klondike._game.errors import FAILURE, printable

# By a rule's name, or its last word.
_DOING = {
    "compile": "Compiling the engine",
    "openings_shard": "Inspecting layouts",
    "games_shard": "Playing games",
    "solves_shard": "Solving deals",
    "check": "Checking the records",
    "table": "Making the tables",
    "figure": "Drawing the figures",
    "report_text": "Writing the report",
}
_ALMOST_NOTHING = 2**20  # bytes


class LogHandler(LogHandlerBase):
    """A bar on a terminal; elsewhere, one line as each stage begins."""

    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False

    def __post_init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

        self._console = Console(stderr=True, soft_wrap=True)
        self._progress = Progress(
            "{task.description:22}",
            *(BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._bar = self._progress.add_task("Planning", total=None)
        self._begun: set[str] = set()
        self._causes: dict[str, str] = {}  # by log, or "" for Snakemake's own

    def emit(self, record: LogRecord) -> None:
        event: dict[str, Any] = vars(record)
        match event.get("event"):
            case LogEvent.RUN_INFO:
                self._progress.start()
                self._progress.update(self._bar, total=event["stats"]["total"])
            case LogEvent.PROGRESS:
                self._progress.update(self._bar, completed=event["done"], total=event["total"])
            case LogEvent.JOB_INFO:
                self._begin(event["rule_name"])
                for log in event["log"]:
                    self._causes.pop(str(Path(log).absolute()), None)  # it is being tried again
            case LogEvent.JOB_ERROR if event["log"]:
                log = Path(event["log"][0]).absolute()
                self._causes[str(log)] = f"{cause_in(log)}\nDetails are in {log}"
            case _ if record.levelno >= ERROR:
                self._causes.setdefault("", record.getMessage())

    def close(self) -> None:
        self._progress.stop()
        jobs = [cause for log, cause in self._causes.items() if log]
        causes = jobs or list(self._causes.values())
        if causes and not any(KeyboardInterrupt.__name__ in cause for cause in causes):
            self._console.out(f"Error: {printable(causes[0])}", highlight=False)
        self._causes.clear()
        super().close()

    def _begin(self, rule: str) -> None:
        if doing := _DOING.get(rule) or _DOING.get(rule.rpartition("_")[2]):
            self._progress.update(self._bar, description=doing)
            if not self._console.is_terminal and doing not in self._begun:
                self._console.out(doing)
            self._begun.add(doing)


def cause_in(log: Path) -> str:
    """The last word of a job that failed. If it left none, nothing is guessed."""
    lines = log.read_text("utf-8", "replace").strip().splitlines() if log.exists() else []
    for line in reversed(lines):
        if line.startswith(FAILURE):
            return line.removeprefix(FAILURE)
    if shutil.disk_usage(Path()).free < _ALMOST_NOTHING:
        return "the disk is full"
    ending = f". Its log ends: {lines[-1]}" if lines else ", and its log is empty"
    return f"a job failed{ending}"
