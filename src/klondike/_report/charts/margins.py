"""Amounts on either side of zero, as dots with intervals."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from matplotlib.figure import Figure

from klondike._report import style


class Margin(NamedTuple):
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
            beyond = row.value if row.high is None else row.high
            style.annotate(axes, place, beyond, f"{worded(row.value)}  (n = {row.deals:,})")
        style.label_rows(axes, [row.label for row in rows])
        axes.set_title(name)
    left, right = axes.get_xlim()
    axes.set_xlim(left, right + 0.4 * (right - left))
    axes.set_xlabel(axis)
    return figure
