"""Figures of the opening layout, and of what it says about a win."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from klondike._analysis.tables import Tables
from klondike._analysis.tables.layouts import FACTS, Fact, modelled
from klondike._report import style
from klondike._report.figures import FigureRecipe
from klondike._report.picks import layout_rows, lead_variants, leads_among
from klondike._report.words import counted, percent, titles
from klondike._stages.series import Study
from klondike._statistics import LEVEL

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_DISTRIBUTIONS = {
    "hidden_aces": "Aces face down",
    "face_up_aces": "Aces face up",
    "opening_moves": "Moves among the face-up cards",
}
_RAREST_SHOWN = 0.001
_FEWEST_DEALS_SHOWN = 20


def draw_openings(tables: Tables) -> Figure:
    """The opening layouts, beside their exact chances."""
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


def _facts_chart(tables: Tables, facts: list[Fact], heading: str) -> Figure | None:
    """Win rates by facts of the first layout."""
    variants, title = lead_variants(tables), titles(tables)
    if not all(layout_rows(tables, variant, facts[0].column) for variant in variants):
        return None
    finding = f"{heading}\n{_ends_in_words(tables, variants[0], facts[0])}"
    figure = style.new_figure(finding, 2.0 + 2.4 * len(variants))
    grid = figure.subplots(len(variants), len(facts), sharey="row", sharex="col", squeeze=False)
    looks = style.looks_of(row.player for row in tables.layouts)
    for variant, panels in zip(variants, grid, strict=True):
        for fact, axes in zip(facts, panels, strict=True):
            for player, by_value in layout_rows(tables, variant, fact.column).items():
                every = list(by_value.values())
                rows = [row for row in every if row.deals >= _FEWEST_DEALS_SHOWN]
                knows, deals = style.KNOWS[every[0].knowledge], sum(row.deals for row in every)
                label = f"{player} ({knows}), n = {deals:,}"
                style.draw_rates(axes, [row.value for row in rows], rows, looks[player], label)
            values = range(fact.highest + 1)
            axes.set_xticks(values, map(fact.worded, values))
            axes.set(xlabel=fact.label, ylim=(0, 1), ylabel=f"{title[variant]}: won, 95% interval")
            style.percent_axis(axes.yaxis)
            axes.grid(axis="y")
            axes.label_outer()
    left_out = f"Groups of under {_FEWEST_DEALS_SHOWN} deals are left out"
    style.shared_legend(figure, f"{left_out}. Lines with different n can cross by chance")
    return figure


def _ends_in_words(tables: Tables, variant: str, fact: Fact) -> str:
    """The two ends of the line that has the most deals."""
    lines = [list(rows.values()) for rows in layout_rows(tables, variant, fact.column).values()]
    line = max(lines[::-1], key=lambda rows: sum(row.deals for row in rows))
    shown = [row for row in line if row.deals >= _FEWEST_DEALS_SHOWN]
    if len(shown) < 2:
        return "There are too few deals to compare"
    low, high = shown[0], shown[-1]
    return (
        f"At {titles(tables)[variant]}, {low.player} wins {percent(low.rate)} "
        f"with {low.value} {fact.noun}, and {percent(high.rate)} with {fact.worded(high.value)}"
    )


def draw_visible(tables: Tables) -> Figure | None:
    visible = [fact for fact in FACTS if fact.is_visible]
    return _facts_chart(tables, visible, "What a player can see")


def draw_hidden(tables: Tables) -> Figure | None:
    hidden = [fact for fact in FACTS if not fact.is_visible]
    return _facts_chart(tables, hidden, "What no player sees")


def _has_calibration(study: Study) -> bool:
    return any(each.task.variant in leads_among(study.rules) for each in modelled(study))


def draw_calibration(tables: Tables) -> Figure | None:
    """The layout model's chances, against how its tested deals went."""
    tests = {(row.variant, row.player): row for row in tables.model_tests}
    rows = [row for row in tables.calibration if row.variant in lead_variants(tables)]
    variants = list(dict.fromkeys(row.variant for row in rows))
    if not rows:
        return None  # too many of the deals are unknown
    held = sum(row.low <= row.predicted <= row.high for row in rows)
    finding = (
        "On deals that it was not fitted to, the model's chance lies within the 95% interval "
        f"in {held} of {len(rows)} groups. Were it exact, about {(1 - LEVEL) * len(rows):.0f}"
    )
    figure, looks = style.new_figure(finding, 5.6), style.looks_of(row.player for row in rows)
    panels = dict(zip(variants, figure.subplots(1, len(variants), squeeze=False)[0], strict=True))
    for (variant, player), group in groupby(rows, lambda row: (row.variant, row.player)):
        tenths, test = list(group), tests[variant, player]
        label = f"{player} ({style.KNOWS[test.knowledge]}), n = {round(test.tested_on, -2):,}"
        places = [row.predicted for row in tenths]
        style.draw_rates(panels[variant], places, tenths, looks[player], label)
    for variant, axes in panels.items():
        axes.axline((0, 0), slope=1, color=style.GREY, linewidth=0.8, zorder=0)
        axes.set(
            title=titles(tables)[variant], xlim=(0, 1), ylim=(0, 1), ylabel="Won, with 95% interval"
        )
        axes.set_xlabel("The model's chance, by tenth of the deals")
        style.percent_axis(axes.xaxis)
        style.percent_axis(axes.yaxis)
        axes.grid()
    style.shared_legend(figure)
    return figure


RECIPES = {
    "openings": FigureRecipe(draw_openings),
    "visible": FigureRecipe(draw_visible, lambda study: leads_among(study.rules)),
    "hidden": FigureRecipe(draw_hidden, lambda study: leads_among(study.rules)),
    "calibration": FigureRecipe(draw_calibration, _has_calibration),
}
