"""Checks on the stored records. One that fails stops the study before any table is published."""

from pathlib import Path

from klondike.players._catalogue import PLANNER
from klondike.study._checks.content import content_hash
from klondike.study._checks.referee import check_games, check_openings
from klondike.study._checks.verdicts import check_earlier_losses, check_losses, check_wins
from klondike.study._csv_files import write_rows
from klondike.study._plan import Plan
from klondike.study._rows import Check, ShardHash


def build(plan: Plan, folder: Path) -> None:
    hashes = [ShardHash(str(s.path), len(s.seeds), content_hash(s)) for s in plan.shards]
    write_rows(folder / "shards.csv", ShardHash, hashes)
    write_rows(folder / "checks.csv", Check, run_checks(plan))


def run_checks(plan: Plan) -> list[Check]:
    sample = plan.config.referee
    checks = [check_openings(plan.openings, sample.original)]
    for series in plan.games:
        is_original = (series.task.variant, series.task.player) == ("turn1", "simple")
        size = sample.planner if series.task.player == PLANNER.name else sample.others
        checks.append(check_games(series, sample.original if is_original else size))
    for series in plan.solves:
        checks.append(check_wins(series, sample.others))
        checks += check_losses(series, [*plan.games, *plan.solves, *plan.hasty_solves])
    checks += [check_wins(series, sample.others) for series in plan.hasty_solves]
    for series in (*plan.solves, *plan.hasty_solves):
        if not series.task.is_current:
            checks.append(check_earlier_losses(series, sample.others))
    return checks
