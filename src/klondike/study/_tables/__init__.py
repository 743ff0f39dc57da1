"""From records to tables."""

from pathlib import Path

from klondike.study._literature import literature
from klondike.study._plan import Plan
from klondike.study._rows import Tables
from klondike.study._tables import games
from klondike.study._tables.comparison import Findings, compare
from klondike.study._tables.freedoms import cost_of_haste, worth_of_rules
from klondike.study._tables.layouts import layout_rates
from klondike.study._tables.model import layout_models
from klondike.study._tables.openings import opening_rates
from klondike.study._tables.solves import winnability, wins_by_budget


def build(plan: Plan, folder: Path) -> None:
    make_tables(plan).write(folder)


def make_tables(plan: Plan) -> Tables:
    original = literature().original
    findings = _findings(plan)
    played = [*games.main_series(plan.games), *plan.solves]
    models = layout_models(played)
    return Tables(
        original=compare(original.figures, _findings(plan, first=original.deals)),
        openings=findings.openings,
        win_rates=findings.win_rates,
        winnability=list(map(winnability, plan.solves)),
        endings=[row for series in games.main_series(plan.games) for row in games.endings(series)],
        pairs=games.pairs(plan.games),
        tips=games.tips(plan.games),
        layouts=layout_rates(plan.openings, played),
        model=models.weights,
        model_tests=models.tests,
        calibration=models.calibration,
        rules=worth_of_rules(plan.solves),
        haste=cost_of_haste(plan.solves, plan.hasty_solves),
        budgets=[row for series in plan.solves for row in wins_by_budget(series)],
        comparison=compare(literature().every_figure, findings),
    )


def _findings(plan: Plan, first: int | None = None) -> Findings:
    return Findings(
        rules={
            series.task.variant: series.task.rules for series in plan.series if series.task.rules
        },
        openings=opening_rates(plan.openings, first),
        win_rates=[games.win_rate(series, first) for series in games.main_series(plan.games)],
        solves={series.task.variant: series for series in plan.solves},
    )
