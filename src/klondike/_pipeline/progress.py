"""The logger plugin behind `klondike study`: one progress display, and the cause of a failure."""

import shutil
from logging import ERROR, LogRecord
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from klondike._io.terminal import FAILURE, printable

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
        from rich.live import Live

        from klondike._pipeline.job_board import JobBoard

        self._console = Console(stderr=True, soft_wrap=True)
        self._board = JobBoard()
        self._live = Live(self._board, console=self._console, transient=True)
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
                log = Path(event["log"][0]).absolute()
                self._causes[str(log)] = f"{cause_in(log)}\nDetails are in {log}"
            case _ if record.levelno >= ERROR:
                self._causes.setdefault("", record.getMessage())

    def close(self) -> None:
        self._live.stop()
        jobs = [cause for log, cause in self._causes.items() if log]
        causes = jobs or list(self._causes.values())
        if causes and not any(KeyboardInterrupt.__name__ in cause for cause in causes):
            self._console.out(f"Error: {printable(causes[0])}", highlight=False)
        self._causes.clear()
        super().close()

    def _begin(self, job: int, rule: str, outputs: list[str]) -> None:
        doing = _DOING.get(rule) or _DOING.get(rule.rpartition("_")[2])
        self._board.start(job, rule, doing or "Finishing", str(outputs[0]) if outputs else "")
        if doing:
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
