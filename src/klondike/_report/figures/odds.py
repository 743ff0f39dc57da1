"""Figures of win rates, ours and the published ones."""

from __future__ import annotations

from collections.abc import Mapping
from textwrap import fill
from typing import TYPE_CHECKING, NamedTuple

from klondike._analysis.tables import Tables
from klondike._analysis.tables.ceilings import Winnability
from klondike._analysis.tables.players import WinRate
from klondike._analysis.tables.published import SITTING
from klondike._game.deal import KLONDIKE
from klondike._game.rules import Rules
from klondike._game.sight import USUAL_SIGHT
from klondike._game.verdicts import SOLVER
from klondike._report import style
from klondike._report.figures import FigureRecipe
from klondike._report.figures.margins import Margin, dot_chart
from klondike._report.picks import (
    BASELINES,
    ceiling_at,
    comparable_figures,
    draws_among,
    main_among,
    main_variants,
    players_at,
    relatives_among,
    rules_by_variant,
)
from klondike._report.words import (
    MEASURE_LABELS,
    at_effort,
    brief,
    counted,
    credited,
    odds_in_brief,
    percent,
    titles,
    unknowns,
)
from klondike._stages.games import Games
from klondike._stages.series import Study
from klondike._stages.solves import Solves

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Win rates as bars: ours, and the published ones.


class _Bar(NamedTuple):
    label: str
    knowledge: str
    rate: float
    low: float | None
    high: float | None
    deals: int | None
    is_ours: bool


def _our_bars(tables: Tables, variant: str) -> list[_Bar]:
    players = [(row.player + at_effort(row), row) for row in tables.win_rates]
    ceilings = [(f"ceiling{unknowns(row)}", row) for row in tables.winnability]
    return [
        _Bar(label, row.knowledge, row.rate, row.low, row.high, row.deals, is_ours=True)
        for label, row in players + ceilings
        if row.variant == variant
    ]


def _published_bars(tables: Tables, variant: str) -> list[_Bar]:
    return [
        _Bar(
            credited(row),
            row.published_knowledge,
            row.published,
            row.published_low,
            row.published_high,
            row.published_sample,
            is_ours=False,
        )
        for row in comparable_figures(tables)
        if row.variant == variant and row.measure != "dollars"
    ]


def _odds_chart(tables: Tables, variants: list[str]) -> Figure:
    panels = {name: _our_bars(tables, name) + _published_bars(tables, name) for name in variants}
    sizes = [len(bars) for bars in panels.values()]
    figure = style.new_figure(
        odds_in_brief(tables, variants), 1.7 + 0.22 * sum(sizes) + 0.45 * len(sizes)
    )
    for axes, (variant, bars) in zip(
        style.stacked_panels(figure, sizes), panels.items(), strict=True
    ):
        bars = sorted(bars, key=lambda bar: -bar.rate)
        for place, bar in enumerate(bars):
            colour = style.KNOWLEDGE_COLOURS[bar.knowledge]
            face = colour if bar.is_ours else (colour, 0.15)
            axes.barh(place, bar.rate, 0.68, facecolor=face, edgecolor=colour)
            style.draw_interval(axes, place, bar.low, bar.high)
            size = f"n = {bar.deals:,}" if bar.deals else "n not stated"
            style.annotate(axes, place, bar.high or bar.rate, f"{percent(bar.rate)}  ({size})")
        style.label_rows(axes, [bar.label for bar in bars])
        for label, bar in zip(axes.get_yticklabels(), bars, strict=True):
            label.set(fontweight="bold" if bar.is_ours else "normal", fontsize=9)
        axes.set_title(titles(tables)[variant])
    axes.set_xlim(0, 1.3)
    axes.set_xticks([0, 0.2, 0.4, 0.6, 0.8, 1])
    axes.set_xlabel("Share of deals won, with 95% interval")
    style.percent_axis(axes.xaxis)

    shown = {bar.knowledge for bars in panels.values() for bar in bars}
    key = [
        style.swatch(color=style.KNOWLEDGE_COLOURS[kind], label=style.KNOWS[kind])
        for kind in style.KNOWS
        if kind in shown
    ]
    title = "Solid bars are ours. Pale bars are published: other players, whose rules may differ."
    figure.legend(handles=key, loc="outside lower center", ncols=5, title=title, fontsize=9)
    return figure


def draw_odds(tables: Tables) -> Figure:
    return _odds_chart(tables, main_variants(tables))


def draw_relatives(tables: Tables) -> Figure:
    return _odds_chart(tables, relatives_among(rules_by_variant(tables)))


def _has_other_variants(study: Study) -> bool:
    solved = [each.task.variant for each in study.of(Solves)]
    usual = {n: rules for n, rules in study.rules.items() if study.sight_of(n) == USUAL_SIGHT}
    return bool(study.of(Games) and _others(usual, solved))


def draw_other_variants(tables: Tables) -> Figure:
    solved = [row.variant for row in tables.winnability]
    usual = {row.variant: row.rules for row in tables.variants if row.sight == USUAL_SIGHT}
    return _odds_chart(tables, _others(usual, solved))


def _others(variants: Mapping[str, Rules], solved: list[str]) -> list[str]:
    """The variants for this figure: not the main ones, nor those with house rules.

    Solved draws and relatives have figures of their own, and come here only if nothing else does.
    """
    shown = (n for n, rules in variants.items() if rules.is_classic or rules.game != KLONDIKE)
    others = [name for name in shown if name not in main_among(variants)]
    elsewhere = {
        *draws_among({n: variants[n] for n in solved if n in variants}),
        *relatives_among(variants),
    }
    return [name for name in others if name not in elsewhere] or others


# The study in one picture: our players beneath the ceiling, in the main variants.


def draw_summary(tables: Tables) -> Figure:
    variants = main_variants(tables)
    panels = {variant: _rows_at(tables, variant) for variant in variants}
    looks = style.looks_of(name for rows in panels.values() for name in rows)
    figure = style.new_figure(odds_in_brief(tables, variants), 4.6)
    every_axes = figure.subplots(1, len(variants), sharey=True, squeeze=False)[0]
    for axes, (variant, rows) in zip(every_axes, panels.items(), strict=True):
        for place, (name, row) in enumerate(rows.items()):
            label = f"{name} ({style.KNOWS[row.knowledge]})"
            axes.bar(place, row.rate, 0.8, color=looks[name][0], label=label)
            axes.vlines(place, row.low, row.high, style.INK)
            axes.text(place, row.high + 0.015, percent(row.rate), ha="center", fontsize=9)
        axes.set_xticks(range(len(rows)), [brief(row.deals) for row in rows.values()], fontsize=8)
        axes.tick_params(axis="x", length=0)
        lines = titles(tables)[variant].replace(" (", "\n(").splitlines()
        title = "\n".join(fill(line, 80 // len(variants)) for line in lines)
        axes.set(title=title, ylim=(0, 1.05), xlabel="Deals")
        axes.grid(axis="y")
    every_axes[0].set_ylabel("Won, with 95% interval")
    style.percent_axis(every_axes[0].yaxis)
    style.shared_legend(figure)
    return figure


def _rows_at(tables: Tables, variant: str) -> dict[str, WinRate | Winnability]:
    ceiling = ceiling_at(tables, variant)
    rows: dict[str, WinRate | Winnability] = {r.player: r for r in players_at(tables, variant)}
    return rows | ({SOLVER: ceiling} if ceiling else {})


# The original study's three figures, beside ours.


def draw_original(tables: Tables) -> Figure:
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


# The longest run of losses to expect.


def _has_streaks(study: Study) -> bool:
    main = main_among(study.asked_for)
    return any(games.task.variant in main for games in study.in_each_variant(Games))


def draw_streaks(tables: Tables) -> Figure:
    title = titles(tables)
    rows = [row for name in main_variants(tables) for row in tables.streaks if row.variant == name]
    margins = [
        Margin(
            title[row.variant],
            f"{row.player} ({row.source if row.knowledge == 'human' else row.knowledge})",
            row.longest,
            row.low,
            row.high,
            row.deals,
        )
        for row in [row for row in rows if row.player not in BASELINES] or rows
    ]
    runs = [margin.value for margin in margins]
    reach = f"{min(runs):.0f} to {max(runs):.0f}" if len(runs) > 1 else f"{runs[0]:.0f}"
    finding = f"In {SITTING} deals, these players can expect to lose {reach} in a row"
    axis = "The longest run of losses, on average, with 95% interval"
    return dot_chart(finding, axis, margins, "{:.1f}".format)


RECIPES = {
    "summary": FigureRecipe(draw_summary, lambda study: study.of(Solves)),
    "odds": FigureRecipe(draw_odds, lambda study: study.of(Games)),
    "relatives": FigureRecipe(draw_relatives, lambda study: relatives_among(study.rules)),
    "other_variants": FigureRecipe(draw_other_variants, _has_other_variants),
    "original": FigureRecipe(draw_original),
    "streaks": FigureRecipe(draw_streaks, _has_streaks),
}
