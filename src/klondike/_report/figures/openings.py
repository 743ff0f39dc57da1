"""The opening layouts, beside their exact chances."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._records.study import Study
from klondike._report import style
from klondike._report.words import counted, percent

TABLES = ("openings",)

_DISTRIBUTIONS = {
    "hidden_aces": "Aces face down",
    "face_up_aces": "Aces face up",
    "opening_moves": "Moves among the face-up cards",
}
_RAREST_SHOWN = 0.001


def applies(_study: Study) -> bool:
    return True


def draw(tables: Tables) -> Figure:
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
