"""The original study's three figures, beside ours."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._records.study import Study
from klondike._report import style
from klondike._report.words import MEASURE_LABELS, counted, percent

TABLES = ("original",)


def applies(_study: Study) -> bool:
    return True


def draw(tables: Tables) -> Figure:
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
        axes.set_title(
            "A bot wins (not the same bot)" if row.player else MEASURE_LABELS[row.measure]
        )
        axes.set_xlabel("Share of deals, 95% interval")
        axes.label_outer()
    return figure
