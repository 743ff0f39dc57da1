"""From tables to figures. A figure with nothing to show is left out."""

from pathlib import Path

import matplotlib.style

from klondike.study._figures import budgets, layouts, margins, odds, openings, style, summary
from klondike.study._plan import Plan
from klondike.study._rows import Tables

_FIGURES = {
    "summary": summary.summary,
    "original": openings.original,
    "openings": openings.openings,
    "visible": layouts.visible_facts,
    "hidden": layouts.hidden_facts,
    "calibration": layouts.calibration,
    "rules": margins.rules,
    "budgets": budgets.budgets,
    "odds": odds.beside_published,
    "other_variants": odds.other_variants,
    "vegas": margins.payoffs,
    "tips": margins.tips,
}


def build(plan: Plan, folder: Path) -> None:
    tables = Tables.read(plan.tables)
    folder.mkdir()
    with matplotlib.style.context(["default", style.SETTINGS]):
        for name, draw in _FIGURES.items():
            if figure := draw(tables):
                metadata = {
                    "Title": figure.get_suptitle().replace("\nAt", ". At").replace("\n", " "),
                    "Software": None,
                }
                figure.savefig(folder / f"{name}.png", metadata=metadata)
