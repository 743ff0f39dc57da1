"""Amounts on either side of zero: dollars a deal, and what a tip or a rule is worth."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from matplotlib.figure import Figure

from klondike.study._figures import style
from klondike.study._rows import Tables
from klondike.study._words import dollars, freedom_in, tip_in


class _Margin(NamedTuple):
    panel: str
    label: str
    value: float
    low: float | None
    high: float | None
    deals: int


def payoffs(tables: Tables) -> Figure | None:
    margins = [
        _Margin(
            f"{row.variant}: {row.rules}",
            f"{row.player} ({row.knowledge})",
            row.dollars,
            row.dollars_low,
            row.dollars_high,
            row.deals,
        )
        for row in tables.win_rates
        if row.dollars is not None
    ]
    if not margins:
        return None
    best = max(margins, key=lambda margin: margin.value)
    finding = (
        f"The best payoff is {dollars(best.value)} a deal, "
        f"by {best.label.split()[0]} at {best.panel.split(':')[0]}"
    )
    return _dot_chart(finding, "Dollars a deal, with 95% bootstrap interval", margins, dollars)


def tips(tables: Tables) -> Figure | None:
    margins = [
        _Margin(
            row.variant,
            tip_in(row),
            100 * row.difference,
            100 * row.low,
            100 * row.high,
            row.deals,
        )
        for row in tables.tips
    ]
    if not margins:
        return None
    best = max(margins, key=lambda margin: margin.value)
    finding = f"The best tip adds {best.value:.1f} points at {best.panel}: {best.label}"
    axis = "Points that it adds to guide (face-up), paired, with 95% interval"
    return _dot_chart(finding, axis, margins, "{:+.2f}".format)


def rules(tables: Tables) -> Figure | None:
    margins = [
        _Margin(
            "Returns from the foundations" if row.freedom == "returns" else "More passes",
            f"{freedom_in(row, tables)}: {row.freedom}",
            100 * row.rate,
            100 * row.low,
            100 * row.high,
            row.deals,
        )
        for row in tables.rules
    ]
    if not margins:
        return None
    best = max(margins, key=lambda margin: margin.value)
    finding = f"The largest gain to the ceiling is {best.value:.1f} points ({best.label})"
    axis = "Points added to the ceiling, paired, with 95% interval"
    return _dot_chart(finding, axis, margins, "{:+.2f}".format)


def _dot_chart(
    finding: str, axis: str, margins: list[_Margin], worded: Callable[[float], str]
) -> Figure:
    panels = {name: list(rows) for name, rows in groupby(margins, lambda margin: margin.panel)}
    sizes = [len(rows) for rows in panels.values()]
    figure = style.new_figure(finding, 1.1 + 0.26 * len(margins) + 0.45 * len(sizes))
    for axes, (name, rows) in zip(style.stacked_panels(figure, sizes), panels.items(), strict=True):
        axes.axvline(0, color=style.GREY, linewidth=1)
        for place, row in enumerate(rows):
            style.draw_interval(axes, place, row.low, row.high)
            axes.plot(row.value, place, "o", color=style.BLUE, markersize=5)
            beyond = row.value if row.high is None else row.high
            style.annotate(axes, place, beyond, f"{worded(row.value)}  (n = {row.deals:,})")
        style.label_rows(axes, [row.label for row in rows])
        axes.set_title(name)
    left, right = axes.get_xlim()
    axes.set_xlim(left, right + 0.25 * (right - left))
    axes.set_xlabel(axis)
    return figure
