"""Figures of grids: for the ceiling and each player, a panel with a cell for each variant."""

from __future__ import annotations

from math import ceil
from textwrap import fill
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from klondike._analysis.tables import Tables
from klondike._analysis.tables.grids import HOUSE_RULES, GridCell, grids_in, without_house_rules
from klondike._game.verdicts import SOLVER
from klondike._report import style
from klondike._report.figures import FigureRecipe
from klondike._report.picks import blake_and_gents, cells_by_player, own_grids, rules_by_variant
from klondike._report.words import brief, in_brief, percent, span

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

_MOST_COLUMNS = 7  # of cells, across a figure
_CELL, _MARGINS = 0.52, 0.95  # inches down: a cell, and a panel's title and labels


class _Panel(NamedTuple):
    title: str
    cells: dict[tuple[str, str], tuple[float, str]]  # a rate and its words, by row and column


class _Layout:
    """A grid's panels, and how they lie."""

    def __init__(self, tables: Tables, grid: str) -> None:
        cells = [cell for cell in tables.grids if cell.grid == grid]
        first, *others = cells_by_player(tables, grid).values()
        # A player with one cell, as with the classic rules among house rules, makes no grid.
        self.panels = [_panel(its) for its in (first, *others) if its is first or len(its) > 1]
        if published := _published(tables, cells):
            self.panels.insert(1, published)
        self.rows, self.columns = (
            list(dict.fromkeys(labels))
            for labels in zip(*((c.row, c.column) for c in cells), strict=True)
        )
        self.is_turned = len(self.columns) > max(_MOST_COLUMNS, len(self.rows))
        down, across = (self.columns, self.rows) if self.is_turned else (self.rows, self.columns)
        self.across = min(max(_MOST_COLUMNS // max(len(across), 2), 1), len(self.panels))
        self.down = ceil(len(self.panels) / self.across)
        self.height = self.down * (_MARGINS + _CELL * len(down))
        self.labels = down, across
        self.finding = _finding(tables, grid)

    def draw(self, figure: Figure | SubFigure) -> None:
        every = figure.subplots(self.down, self.across, squeeze=False, sharey=True).flatten()
        for axes, panel in zip(every, self.panels, strict=False):
            self._draw_panel(axes, panel)
        for axes in every[len(self.panels) :]:
            axes.set_visible(False)

    def _draw_panel(self, axes: Axes, panel: _Panel) -> None:
        down, across = self.labels
        rates = np.full((len(down), len(across)), np.nan)
        for place, (rate, words) in panel.cells.items():
            row, column = place[::-1] if self.is_turned else place
            y, x = down.index(row), across.index(column)
            rates[y, x], ink = rate, "white" if rate > 0.65 else style.INK
            axes.text(x, y, words, ha="center", va="center", fontsize=8.5, color=ink)
        axes.imshow(rates, cmap="Greens", vmin=0, vmax=1, aspect="auto")
        axes.set_xticks(range(len(across)), [fill(label, 14) for label in across], fontsize=9)
        axes.set_yticks(range(len(down)), [fill(label, 24) for label in down], fontsize=9)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        axes.set_title(panel.title)


def _panel(cells: list[GridCell]) -> _Panel:
    who = "Can be won" if cells[0].player == SOLVER else f"{cells[0].player} wins"
    worded = {(c.row, c.column): _cell(c.rate, c.unknown, c.low, c.high) for c in cells}
    return _Panel(f"{who}, of {_sample([cell.deals for cell in cells])}", worded)


def _published(tables: Tables, cells: list[GridCell]) -> _Panel | None:
    """Blake and Gent's ceilings, if they have most of this grid."""
    places = {cell.variant: (cell.row, cell.column) for cell in cells}
    rows = [row for row in blake_and_gents(tables) if row.variant in places]
    if 2 * len(rows) <= len(places):
        return None
    worded = {
        places[r.variant]: _cell(
            r.published, r.published_unknown, r.published_low, r.published_high
        )
        for r in rows
    }
    return _Panel(
        f"{rows[0].source}, of {_sample([r.published_sample or 0 for r in rows])}", worded
    )


def _cell(
    rate: float, unknown: int | None, low: float | None, high: float | None
) -> tuple[float, str]:
    return rate, f"{'≥ ' if unknown else ''}{percent(rate)}\n{span(low, high, places=1)}"


def _sample(deals: list[int]) -> str:
    return " to ".join(dict.fromkeys(map(brief, (min(deals), max(deals))))) + " deals"


def _finding(tables: Tables, grid: str) -> str:
    """Of the ceiling, or else of the first player."""
    player, cells = next(iter(cells_by_player(tables, grid).items()))
    rates = sorted(cell.rate for cell in cells)
    ends = " to ".join(dict.fromkeys(map(percent, (rates[0], rates[-1]))))
    if grid == HOUSE_RULES:
        shared = without_house_rules(rules_by_variant(tables)[cells[0].variant])
        return f"House rules let {ends} of deals be won, with {in_brief(shared)}"
    if player == SOLVER:
        return f"Across {grid}, {ends} of deals can be won"
    return f"Across {grid}, {player} wins {ends}"


def _draw(tables: Tables, grids: list[str]) -> Figure:
    layouts = [_Layout(tables, grid) for grid in grids]
    heights = [layout.height + 0.3 * (len(layouts) > 1) for layout in layouts]
    figure = style.new_figure(layouts[0].finding, 0.8 + sum(heights))
    figure.supxlabel(
        "With 95% intervals. A ceiling knows every card, and ≥ means that some deals are unknown.",
        fontsize=9,
    )
    parts = figure.subfigures(len(layouts), squeeze=False, height_ratios=heights)[:, 0]
    for index, (part, layout) in enumerate(zip(parts, layouts, strict=True)):
        layout.draw(part)
        if index:
            part.suptitle(layout.finding, x=0.01, ha="left", fontsize=13, fontweight="bold")
    return figure


def draw_grids(tables: Tables) -> Figure:
    return _draw(tables, own_grids(tables))


def draw_house_rules(tables: Tables) -> Figure:
    return _draw(tables, [HOUSE_RULES])


RECIPES = {
    "grids": FigureRecipe(draw_grids, lambda study: grids_in(study).keys() - {HOUSE_RULES}),
    "house_rules": FigureRecipe(draw_house_rules, lambda study: HOUSE_RULES in grids_in(study)),
}
