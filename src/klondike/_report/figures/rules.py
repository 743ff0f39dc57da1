"""What each rule is worth to the ceiling."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables, rules
from klondike._records.study import Study
from klondike._report.charts.margins import Margin, dot_chart
from klondike._report.words import shared_rules

TABLES = ("rules", "variants")


def applies(study: Study) -> bool:
    return bool(rules.series(study))


def draw(tables: Tables) -> Figure:
    margins = [
        Margin(
            "Returns from the foundations" if row.freedom == "returns" else "More passes",
            f"{shared_rules(row, tables)}: {row.freedom}",
            100 * row.rate,
            100 * row.low,
            100 * row.high,
            row.deals,
        )
        for row in tables.rules
    ]
    best = max(margins, key=lambda margin: margin.value)
    finding = f"The largest gain to the ceiling is {best.value:.1f} points ({best.label})"
    axis = "Points added to the ceiling, paired, with 95% interval"
    return dot_chart(finding, axis, margins, "{:+.2f}".format)
