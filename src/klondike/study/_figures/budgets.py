"""The solver's wins against its budget, which stands in for Undo."""

from matplotlib.figure import Figure

from klondike.study._figures import style
from klondike.study._picks import main_variants
from klondike.study._rows import Tables
from klondike.study._words import brief, counted, percent

_LOOKS = ((style.BLUE, "o"), (style.VERMILION, "s"), (style.GREEN, "^"), (style.ORANGE, "D"))


def budgets(tables: Tables) -> Figure | None:
    every = ([row for row in tables.budgets if row.variant == v] for v in main_variants(tables))
    curves = [rows for rows in every if len(rows) > 2]
    if not curves:
        return None
    early, late = curves[0][2], curves[0][-1]
    finding = (
        f"At {early.variant} the solver wins {percent(early.rate)} of deals within "
        f"{brief(early.nodes)} nodes, and {percent(late.rate)} within {brief(late.nodes)}"
    )
    figure = style.new_figure(finding, 4.4)
    axes = figure.subplots()
    for rows, look in zip(curves, _LOOKS, strict=False):
        label = f"{rows[0].variant}, {counted(rows[0].deals, 'deal')}"
        style.draw_rates(axes, [row.nodes for row in rows], rows, look, label)
    axes.set(xscale="log", ylim=(0, 1), ylabel="Won, with 95% interval")
    axes.set_xlabel("Budget: positions that it may try, with every card known")
    axes.xaxis.set_major_formatter(lambda nodes, _: brief(nodes))
    axes.minorticks_off()
    style.percent_axis(axes.yaxis)
    axes.grid()
    style.shared_legend(figure)
    return figure
