"""Win rates as bars: ours, and the published ones."""

from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from klondike._analysis.tables import Tables
from klondike._report import style
from klondike._report.names import titles
from klondike._report.words import at_effort, credited, odds_in_brief, percent, unknowns

_COLOURS = style.KNOWLEDGE_COLOURS | {"human": style.VERMILION, "not stated": style.GREY}


class _Bar(NamedTuple):
    label: str
    knowledge: str
    rate: float
    low: float | None
    high: float | None
    deals: int | None
    is_ours: bool


def _our_bars(tables: Tables, variant: str) -> list[_Bar]:
    return [
        _Bar(
            row.player + at_effort(row), row.knowledge, row.rate, row.low, row.high, row.deals, True
        )
        for row in tables.win_rates
        if row.variant == variant
    ] + [
        _Bar(f"ceiling{unknowns(row)}", row.knowledge, row.rate, row.low, row.high, row.deals, True)
        for row in tables.winnability
        if row.variant == variant
    ]


def _published_bars(tables: Tables, variant: str) -> list[_Bar]:
    return [
        _Bar(
            credited(row),
            row.published_knowledge,
            row.published,
            row.published_low,
            row.published_high,
            row.published_sample,
            False,
        )
        for row in tables.comparison
        if row.variant == variant and row.measure != "dollars"
    ]


def odds_chart(tables: Tables, variants: list[str]) -> Figure:
    panels = {name: _our_bars(tables, name) + _published_bars(tables, name) for name in variants}
    sizes = [len(bars) for bars in panels.values()]
    figure = style.new_figure(
        odds_in_brief(tables, variants), 1.7 + 0.22 * sum(sizes) + 0.45 * len(sizes)
    )
    for axes, (variant, bars) in zip(
        style.stacked_panels(figure, sizes), panels.items(), strict=True
    ):
        bars = sorted(bars, key=lambda bar: -bar.rate)
        for place, bar in enumerate(bars):
            colour = _COLOURS[bar.knowledge]
            face = colour if bar.is_ours else (colour, 0.15)
            axes.barh(place, bar.rate, 0.68, facecolor=face, edgecolor=colour)
            style.draw_interval(axes, place, bar.low, bar.high)
            size = f"n = {bar.deals:,}" if bar.deals else "n not stated"
            style.annotate(axes, place, bar.high or bar.rate, f"{percent(bar.rate)}  ({size})")
        style.label_rows(axes, [bar.label for bar in bars])
        for label, bar in zip(axes.get_yticklabels(), bars, strict=True):
            label.set(fontweight="bold" if bar.is_ours else "normal", fontsize=9)
        axes.set_title(titles(tables)[variant])
    axes.set_xlim(0, 1.3)
    axes.set_xticks([0, 0.2, 0.4, 0.6, 0.8, 1])
    axes.set_xlabel("Share of deals won, with 95% interval")
    style.percent_axis(axes.xaxis)

    shown = {bar.knowledge for bars in panels.values() for bar in bars}
    key = [
        Patch(color=_COLOURS[kind], label=style.KNOWS[kind])
        for kind in style.KNOWS
        if kind in shown
    ]
    title = "Solid bars are ours. Pale bars are published: other players, whose rules may differ."
    figure.legend(handles=key, loc="outside lower center", ncols=5, title=title, fontsize=9)
    return figure
