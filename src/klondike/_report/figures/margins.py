"""Figures of gains and losses, as dots with intervals on either side of zero."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from klondike._analysis.tables import Tables, table_recipes
from klondike._report import style
from klondike._report.figures import FigureRecipe
from klondike._report.picks import staked_variants, unshared
from klondike._report.words import dollars, shared_rules, tip_in, titles
from klondike._stages.series import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Margin(NamedTuple):
    """One row of a dot chart."""

    panel: str
    label: str
    value: float
    low: float | None
    high: float | None
    deals: int


def dot_chart(
    finding: str, axis: str, margins: list[Margin], worded: Callable[[float], str]
) -> Figure:
    panels = {name: list(rows) for name, rows in groupby(margins, lambda margin: margin.panel)}
    sizes = [len(rows) for rows in panels.values()]
    figure = style.new_figure(finding, 1.1 + 0.26 * len(margins) + 0.45 * len(sizes))
    for axes, (name, rows) in zip(style.stacked_panels(figure, sizes), panels.items(), strict=True):
        axes.axvline(0, color=style.GREY, linewidth=1)
        for place, row in enumerate(rows):
            style.draw_interval(axes, place, row.low, row.high)
            axes.plot(row.value, place, "o", color=style.BLUE, markersize=5)
            # A loss's words start past zero, so that the line runs through none.
            beyond = max(row.value if row.high is None else row.high, 0)
            style.annotate(axes, place, beyond, f"{worded(row.value)}  (n = {row.deals:,})")
        style.label_rows(axes, [row.label for row in rows])
        axes.set_title(name)
    style.widen(axes, 0.4)
    axes.set_xlabel(axis)
    return figure


def draw_tips(tables: Tables) -> Figure:
    """What each tip is worth."""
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


def draw_rules(tables: Tables) -> Figure:
    """What each rule is worth to the ceiling."""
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


def draw_vegas(tables: Tables) -> Figure:
    """Dollars a deal, in each variant with a stake."""
    rows = [row for row in unshared(tables, tables.win_rates) if row.dollars is not None]
    ceilings = [row for row in unshared(tables, tables.most_home) if row.dollars is not None]
    title, variants = titles(tables), staked_variants(tables)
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


def _with_table(name: str) -> Callable[[Study], object]:
    return lambda study: table_recipes()[name].applies(study)


RECIPES = {
    "tips": FigureRecipe(draw_tips, _with_table("tips")),
    "rules": FigureRecipe(draw_rules, _with_table("rules")),
    "vegas": FigureRecipe(draw_vegas, _with_table("gambler")),
}
