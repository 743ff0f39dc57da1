"""Dollars a deal, in each variant with a stake."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._records.study import Study
from klondike._report import style
from klondike._report.charts.margins import Margin, dot_chart
from klondike._report.names import titles
from klondike._report.words import dollars

TABLES = ("win_rates", "most_home", "variants")


def applies(study: Study) -> bool:
    return any(games.task.played_rules.scoring.stake for games in study.games)


def draw(tables: Tables) -> Figure:
    rows = [row for row in tables.win_rates if row.dollars is not None]
    ceilings = [row for row in tables.most_home if row.dollars is not None]
    title = titles(tables)
    variants = list(dict.fromkeys(row.variant for row in (*rows, *ceilings)))
    labelled = [*((row, row.player) for row in rows), *((row, "best play") for row in ceilings)]
    margins = [
        Margin(
            title[row.variant],
            f"{who} ({style.KNOWS[row.knowledge]})",
            row.dollars,
            row.dollars_low,
            row.dollars_high,
            row.deals,
        )
        for row, who in sorted(labelled, key=lambda each: variants.index(each[0].variant))
    ]
    best = max(rows, key=lambda row: row.dollars)
    paid = dollars(best.dollars)
    finding = f"Our best program makes {paid} a deal: {best.player} at {title[best.variant]}"
    return dot_chart(finding, "Dollars a deal, with 95% bootstrap interval", margins, dollars)
