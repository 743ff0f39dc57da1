"""The figure of what knowing more is worth."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from klondike._analysis.tables import Tables
from klondike._analysis.tables.knowledge import (
    EVERY_CARD,
    FACE_UP,
    ONE_UNDO,
    WHOLE_DRAWS,
    KnowledgeStep,
    ladders,
)
from klondike._report import style
from klondike._report.figures import FigureRecipe
from klondike._report.picks import rules_by_variant
from klondike._report.words import brief, counted, gain_in_words, percent, step_in_words, titles

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_KNOWLEDGE = {FACE_UP: "face-up", EVERY_CARD: "thoughtful"}


def draw_knowledge(tables: Tables) -> Figure:
    panels = {name: list(rows) for name, rows in groupby(tables.knowledge, lambda row: row.variant)}
    sizes, rules = [len(rows) for rows in panels.values()], rules_by_variant(tables)
    figure = style.new_figure(_finding(tables), 1.3 + 0.28 * sum(sizes) + 0.45 * len(sizes))
    for axes, (name, rows) in zip(style.stacked_panels(figure, sizes), panels.items(), strict=True):
        for place, row in enumerate(rows):
            colour = style.KNOWLEDGE_COLOURS[_KNOWLEDGE.get(row.step, "memory")]
            axes.barh(place, row.rate, 0.68, color=colour)
            style.draw_interval(axes, place, row.low, row.high)
            gain = "" if row.gain is None else f"   {gain_in_words(row)}"
            style.annotate(axes, place, row.high, f"{percent(row.rate)}{gain}")
        labels = [f"{step_in_words(row.step, rules[name])} ({row.player})" for row in rows]
        style.label_rows(axes, labels)
        axes.set_title(f"{titles(tables)[name]}, on the same {counted(rows[0].deals, 'deal')}")
    axes.set_xlim(0, 1.45)
    axes.set_xticks([0, 0.2, 0.4, 0.6, 0.8, 1])
    axes.set_xlabel("Deals won, and points gained on the step above, paired; 95% intervals")
    style.percent_axis(axes.xaxis)
    return figure


def _finding(tables: Tables) -> str:
    """On the first variant that has the most steps."""
    names = [row.variant for row in tables.knowledge]
    variant = max(names, key=names.count)
    rows: list[KnowledgeStep] = [row for row in tables.knowledge if row.variant == variant]
    planners = [row for row in rows if row.effort is not None]
    doing = {WHOLE_DRAWS: "seeing the whole draw", ONE_UNDO: "one Undo"}
    claims = [
        f"{doing[row.step]} adds {100 * (row.gain or 0):.1f} points"
        if (row.gain_low or 0) > 0
        else f"{doing[row.step]} is not shown to help"
        for row in planners[1:]
    ]
    return f"At {titles(tables)[variant]}, on {brief(rows[0].deals)} deals, {', and '.join(claims)}"


RECIPES = {"knowledge": FigureRecipe(draw_knowledge, ladders)}
