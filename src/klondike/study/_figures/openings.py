"""The opening layouts, and the original study's three figures."""

from matplotlib.figure import Figure

from klondike.study._figures import style
from klondike.study._rows import Tables
from klondike.study._words import MEASURES, counted, percent

_DISTRIBUTIONS = {
    "hidden_aces": "Aces face down",
    "face_up_aces": "Aces face up",
    "opening_moves": "Moves among the face-up cards",
}
_RAREST_SHOWN = 0.001


def original(tables: Tables) -> Figure:
    rows = [row for row in tables.original if row.ours is not None]
    tested = [row for row in rows if row.verdict != "context"]
    agreeing = sum(row.verdict == "agrees" for row in tested)
    finding = f"{agreeing} of the original's {len(tested)} testable figures agree with ours"
    figure = style.new_figure(f"{finding}, on {counted(rows[0].deals or 0, 'deal')}", 2.8)
    for axes, row in zip(figure.subplots(1, len(rows), squeeze=False)[0], rows, strict=True):
        style.draw_interval(axes, 0, row.published_low, row.published_high)
        style.draw_interval(axes, 1, row.low, row.high)
        for place, value, face in ((0, row.published, "white"), (1, row.ours or 0, style.BLUE)):
            axes.plot(value, place, "o", color=style.BLUE, markerfacecolor=face, markersize=8)
            axes.text(value, place - 0.2, percent(value), ha="center")
        style.label_rows(axes, ["published", "ours"])
        style.percent_axis(axes.xaxis)
        axes.margins(x=0.2)
        axes.locator_params(axis="x", nbins=3)
        axes.set_title("A bot wins (not the same bot)" if row.player else MEASURES[row.measure])
        axes.set_xlabel("Share of deals, 95% interval")
        axes.label_outer()
    return figure


def openings(tables: Tables) -> Figure:
    rates = {row.statistic: row for row in tables.openings}
    figure = style.new_figure(
        f"{percent(rates['hidden_ace'].rate)} of deals hide an Ace, and "
        f"{percent(rates['no_opening_move'].rate)} offer no opening move",
        3.6,
    )
    panels = figure.subplots(1, 3, sharey=True, width_ratios=[5, 5, 8])
    for axes, (statistic, label) in zip(panels, _DISTRIBUTIONS.items(), strict=True):
        rows = [row for row in tables.openings if row.statistic == statistic]
        rows = [row for row in rows if row.exact > _RAREST_SHOWN or "aces" in statistic]
        values = [row.value for row in rows]
        ours = f"{counted(rows[0].deals, 'deal')}, 95% interval"
        axes.bar(values, [row.rate for row in rows], color="#8FC1E3", label=ours)
        axes.vlines(values, [row.low for row in rows], [row.high for row in rows], style.INK)
        exact = [row.exact for row in rows]
        axes.plot(
            values, exact, "D", color=style.VERMILION, markersize=4, label="exact, by counting"
        )
        axes.set_xticks(values)
        axes.set_xlabel(label)
        axes.grid(axis="y")
    style.percent_axis(panels[0].yaxis)
    panels[0].set_ylabel("Share of deals")
    panels[-1].legend()
    return figure
