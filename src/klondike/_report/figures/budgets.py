"""The solver's wins against its budget."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._analysis.tables.budgets import budgets_within
from klondike._records.study import Study
from klondike._report import style
from klondike._report.names import titles
from klondike._report.picks import main_among, main_variants
from klondike._report.words import brief, counted, percent

TABLES = ("budgets", "variants")

_LOOKS = ((style.BLUE, "o"), (style.VERMILION, "s"), (style.GREEN, "^"), (style.ORANGE, "D"))
_FEWEST_POINTS = 3


def applies(study: Study) -> bool:
    main = main_among(study.rules)
    solves = (each for each in study.solves if each.task.variant in main)
    return any(len(budgets_within(each)) >= _FEWEST_POINTS for each in solves)


def draw(tables: Tables) -> Figure:
    every = ([row for row in tables.budgets if row.variant == v] for v in main_variants(tables))
    curves = [rows for rows in every if len(rows) >= _FEWEST_POINTS]
    title = titles(tables)
    early, late = curves[0][_FEWEST_POINTS - 1], curves[0][-1]
    finding = (
        f"At {title[early.variant]} the solver wins {percent(early.rate)} within "
        f"{brief(early.nodes)} positions, and {percent(late.rate)} within {brief(late.nodes)}"
    )
    figure = style.new_figure(finding, 4.4)
    axes = figure.subplots()
    for rows, look in zip(curves, _LOOKS, strict=False):
        label = f"{title[rows[0].variant]}: {counted(rows[0].deals, 'deal')}"
        style.draw_rates(axes, [row.nodes for row in rows], rows, look, label)
    axes.set(xscale="log", ylim=(0, 1), ylabel="Won, with 95% interval")
    axes.set_xlabel("Budget: positions that it may try, with every card known")
    axes.xaxis.set_major_formatter(lambda nodes, _: brief(nodes))
    axes.minorticks_off()
    style.percent_axis(axes.yaxis)
    axes.grid()
    style.shared_legend(figure)
    return figure
