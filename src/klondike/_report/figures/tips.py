"""What each tip is worth."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables, tips
from klondike._records.study import Study
from klondike._report.charts.margins import Margin, dot_chart
from klondike._report.names import titles
from klondike._report.words import tip_in

TABLES = ("tips", "variants")


def applies(study: Study) -> bool:
    return bool(tips.series(study))


def draw(tables: Tables) -> Figure:
    margins = [
        Margin(
            titles(tables)[row.variant],
            tip_in(row),
            100 * row.difference,
            100 * row.low,
            100 * row.high,
            row.deals,
        )
        for row in tables.tips
    ]
    finding = "No tip is shown to help on so few deals"
    if helping := [margin for margin in margins if (margin.low or 0) > 0]:
        best = max(helping, key=lambda margin: margin.value)
        finding = f"The best tip adds {best.value:.1f} points at {best.panel}: {best.label}"
    axis = "Points that it adds to the guide's win rate, paired, with 95% interval"
    return dot_chart(finding, axis, margins, "{:+.2f}".format)
