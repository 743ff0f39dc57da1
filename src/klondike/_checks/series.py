"""The checks of one series, which its tables wait for, and of a whole study."""

from collections.abc import Callable, Mapping
from pathlib import Path

from klondike._checks.bounds import check_bounds
from klondike._checks.check import Check
from klondike._checks.losses import check_losses
from klondike._game.errors import MismatchError
from klondike._game.verdicts import Goal
from klondike._io.files import read_rows, write_rows
from klondike._players.catalogue import PLANNER
from klondike._records.series import Series
from klondike._records.study import Study
from klondike._records.tasks import Kind, Task


def sample_size(task: Task, sizes: Mapping[str, int]) -> int:
    if (task.variant, task.who) in (("", ""), ("turn1", "simple")):
        return sizes["original"]
    return sizes["planner" if task.player == PLANNER.name else "others"]


def check_series(series: Series, size: int) -> list[Check]:
    """The referee's sample. Numba is slow to import, so each kind loads only what it needs."""
    if series.task.kind is Kind.OPENINGS:
        from klondike._checks.referee import check_openings

        return [check_openings(series, size)]
    if series.task.kind is Kind.GAMES:
        from klondike._checks.games import check_games

        try:
            return [check_games(series, size)]
        except MismatchError:
            if series.task.is_current:
                raise
            return []  # a record holds no moves, so only the player that made it can replay it
    if series.task.goal is not Goal.WIN:
        from klondike._checks.best_lines import check_best_lines

        return [check_best_lines(series, size)]
    from klondike._checks.verdicts import check_earlier_losses, check_wins

    checks = [check_wins(series, size)]
    if not series.task.is_current:
        checks.append(check_earlier_losses(series, size))
    if series.task.gets_second_opinion:
        from klondike._checks.second_opinion import check_second_opinion

        checks += check_second_opinion(series, size)
    return checks


def check_study(study: Study, checks_of: Callable[[Series], list[Check]]) -> list[Check]:
    """Each series' own checks, and those of one series against another."""
    checks = []
    for series in study.series:
        checks += checks_of(series)
        if series.task.kind is Kind.SOLVES and not series.task.hurried_ranks:
            checks += check_losses(series, study.series)
        if series.task.goal is not Goal.WIN:
            checks += check_bounds(series, study.games)
    return checks


def write_series_checks(series: Series, size: int, path: Path) -> None:
    write_rows(path, Check, check_series(series, size))


def write_study_checks(study: Study, files: Mapping[Series, str], path: Path) -> None:
    checks = check_study(study, lambda series: read_rows(study.results / files[series], Check))
    write_rows(path, Check, checks)
