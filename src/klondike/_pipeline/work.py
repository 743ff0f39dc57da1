"""The working files in a results folder, which git ignores."""

import os
from dataclasses import replace
from pathlib import Path

from klondike._game.errors import StudyFailedError
from klondike._game.verdicts import Goal
from klondike._records.identity import module_of
from klondike._records.series import Series
from klondike._records.tasks import Kind, Task
from klondike._sources import fingerprint

WORK = ".work"
CHECKS = f"{WORK}/checks"
COMPILED = f"{WORK}/compiled"
PLANS = f"{WORK}/plans"
RECEIPTS = f"{WORK}/receipts"
SET_ASIDE = f"{WORK}/set-aside"
TRAINED = f"{WORK}/trained"
STALE = f"{WORK}/stale"
LATEST_RUN = f"{WORK}/latest-run"

# A run tells its jobs, wherever they run, its plan's file and its own random name.
PLAN_VARIABLE, RUN_VARIABLE = "KLONDIKE_PLAN", "KLONDIKE_RUN"


def checks_file(series: Series) -> str:
    return f"{CHECKS}/{series.task}.csv"


def compiled_file(task: Task) -> str:
    """The tasks with one name here share their compiled code. An own player needs the shuffle."""
    if task.goal is Goal.FEWEST_MOVES:
        return general_solver_file()  # with which it shares the most
    if task.goal is Goal.MOST_HOME:
        task = replace(task, player="")
    return _compiled(Kind.OPENINGS if task.source else task.engine)


def general_solver_file() -> str:
    """For the second opinions, which need it even if no record does."""
    return _compiled("column_solves")


def _compiled(engine: str) -> str:
    module = module_of(engine)
    return f"{COMPILED}/{module.rpartition('.')[2]}-{fingerprint(module)}"


def trained_file(name: str) -> str:
    return f"{TRAINED}/{fingerprint('klondike._players.planner.training')}/{name}"


def check_run_is_latest(results: Path) -> None:
    """A cluster's jobs can outlive a killed run, and must not touch what the next one makes."""
    ours, latest = os.environ.get(RUN_VARIABLE), results / LATEST_RUN
    if ours and latest.exists() and latest.read_text(encoding="utf-8") != ours:
        raise StudyFailedError(f"a later run has taken over {results.absolute()}")
