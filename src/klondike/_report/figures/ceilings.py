"""Figures of what the solver finds."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from klondike._analysis.tables import Tables
from klondike._analysis.tables.ceilings import OURS, budgets_within
from klondike._game.rules import Rules
from klondike._report import style
from klondike._report.figures import FigureRecipe
from klondike._report.picks import (
    blake_and_gents,
    draws_among,
    main_among,
    main_variants,
    rules_by_variant,
)
from klondike._report.words import brief, counted, percent, share_winnable, titles
from klondike._stages.best_play import FewestMoves
from klondike._stages.series import Study
from klondike._stages.solves import Solves

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# One for each of the main variants.
_LOOKS = ((style.BLUE, "o"), (style.VERMILION, "s"), (style.GREEN, "^"), (style.ORANGE, "D"))
_FEWEST_POINTS = 3  # to be worth a curve


def _solved(study: Study) -> dict[str, Rules]:
    return {each.task.variant: each.task.played_rules for each in study.of(Solves)}


# The solver's wins against its budget.


def _has_budgets(study: Study) -> bool:
    main = main_among(study.asked_for)
    solves = (each for each in study.in_each_variant(Solves) if each.task.variant in main)
    return any(len(budgets_within(each)) >= _FEWEST_POINTS for each in solves)


def draw_budgets(tables: Tables) -> Figure:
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
    for rows, look in zip(curves, _LOOKS[: len(curves)], strict=True):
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


# The ceiling against the size of a draw, beside Blake and Gent's.


def draw_draws(tables: Tables) -> Figure:
    rules, solved = rules_by_variant(tables), {row.variant: row for row in tables.winnability}
    names = draws_among({name: rules[name] for name in solved})
    draws, rows = [rules[name].draw for name in names], [solved[name] for name in names]
    finding = (
        f"With every card known, {share_winnable(rows[0])} of deals can be won at Turn {draws[0]}, "
        f"and {share_winnable(rows[-1])} at Turn {draws[-1]}"
    )
    figure = style.new_figure(finding, 4.2)
    axes = figure.subplots()
    label = f"Ours, on at least {brief(min(row.deals for row in rows))} deals each"
    style.draw_rates(axes, draws, rows, (style.GREEN, "D"), label)
    theirs = [row for row in blake_and_gents(tables) if row.variant in names]
    if theirs:
        places, rates = [rules[row.variant].draw for row in theirs], [r.published for r in theirs]
        label = f"{theirs[0].source}, on {brief(theirs[0].published_sample or 0)}"
        axes.plot(places, rates, "o", color=style.INK, fillstyle="none", markersize=10, label=label)
    axes.set(xticks=draws, ylim=(0, 1), ylabel="Can be won, with 95% interval")
    axes.set_xlabel("Cards in a draw, with unlimited passes")
    style.percent_axis(axes.yaxis)
    axes.grid()
    axes.legend()
    return figure


# The spread of the shortest wins, beside the published ones.


def draw_fewest_moves(tables: Tables) -> Figure | None:
    rows = tables.fewest_moves
    if not rows:
        return None  # no win was found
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
    style.widen(axes, 0.5)
    axes.set_xlabel("Moves, with no redeal counted: the median, and the 5th to the 95th percentile")
    return figure


RECIPES = {
    "budgets": FigureRecipe(draw_budgets, _has_budgets),
    "draws": FigureRecipe(draw_draws, lambda study: draws_among(_solved(study))),
    "fewest_moves": FigureRecipe(draw_fewest_moves, lambda study: study.of(FewestMoves)),
}
