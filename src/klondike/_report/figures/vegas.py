"""Dollars a deal, in each variant with a stake."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._records.study import Study
from klondike._report.charts.margins import Margin, dot_chart
from klondike._report.words import dollars

TABLES = ("win_rates",)


def applies(study: Study) -> bool:
    return any(games.task.played_rules.scoring.stake for games in study.games)


def draw(tables: Tables) -> Figure:
    rows = [row for row in tables.win_rates if row.dollars is not None]
    margins = [
        Margin(
            f"{row.variant}: {row.rules}",
            f"{row.player} ({row.knowledge})",
            row.dollars,
            row.dollars_low,
            row.dollars_high,
            row.deals,
        )
        for row in rows
    ]
    best = max(rows, key=lambda row: row.dollars)
    finding = (
        f"The best payoff is {dollars(best.dollars)} a deal, by {best.player} at {best.variant}"
    )
    return dot_chart(finding, "Dollars a deal, with 95% bootstrap interval", margins, dollars)
