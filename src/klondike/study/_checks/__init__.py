"""Checks on the stored records. One that fails stops the study before any table is made."""

from pathlib import Path

from klondike.study._checks.referee import check_games, check_openings
from klondike.study._plan import Plan
from klondike.study._rows import Check, write_rows


def build(plan: Plan, folder: Path) -> None:
    sample = plan.config.referee
    checks = [check_openings(plan.openings, sample.original)]
    for series in plan.games:
        is_original = (series.task.variant, series.task.player) == ("turn1", "simple")
        checks.append(check_games(series, sample.original if is_original else sample.others))
    write_rows(folder / "checks.csv", Check, checks)
