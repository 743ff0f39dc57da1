"""The spread of the shortest wins, beside the published ones."""

from itertools import groupby

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._analysis.tables.fewest_moves import OURS
from klondike._game.verdicts import Goal
from klondike._records.study import Study
from klondike._report import style
from klondike._report.names import titles

TABLES = ("fewest_moves", "variants")


def applies(study: Study) -> bool:
    return bool(study.solves_for(Goal.FEWEST_MOVES))


def draw(tables: Tables) -> Figure:
    rows = tables.fewest_moves
    if not rows:
        return style.new_figure("No win was found among these deals", 1)
    panels = {name: list(its) for name, its in groupby(rows, lambda row: row.variant)}
    medians = [f"{its[0].median} at {titles(tables)[name]}" for name, its in panels.items()][:2]
    finding = f"Moves in the median shortest win found: {', and '.join(medians)}"
    figure = style.new_figure(finding, 1.3 + 0.3 * len(rows) + 0.45 * len(panels))
    sizes = [len(its) for its in panels.values()]
    for axes, its in zip(style.stacked_panels(figure, sizes), panels.values(), strict=True):
        for place, row in enumerate(its):
            style.draw_interval(axes, place, row.percentile_5, row.percentile_95)
            colour, marker = (style.BLUE, "o") if row.source == OURS else (style.VERMILION, "s")
            axes.plot(row.median, place, marker, color=colour, markersize=5)
            note = f"{row.median}  ({row.wins:,} wins, {row.proved:,} proved)"
            style.annotate(axes, place, row.percentile_95, note)
        style.label_rows(axes, [row.source for row in its])
        axes.set_title(titles(tables)[its[0].variant])
    left, right = axes.get_xlim()
    axes.set_xlim(left, right + 0.5 * (right - left))
    axes.set_xlabel("Moves, with no redeal counted: the median, and the 5th to the 95th percentile")
    return figure
