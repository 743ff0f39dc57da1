"""The study in one picture: our players beneath the ceiling, in the main variants."""

from textwrap import fill

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._analysis.tables.win_rates import WinRate
from klondike._analysis.tables.winnability import Winnability
from klondike._game.verdicts import SOLVER
from klondike._records.study import Study
from klondike._report import style
from klondike._report.names import titles
from klondike._report.picks import (
    ceiling_at,
    main_variants,
    players_at,
)
from klondike._report.words import brief, odds_in_brief, percent

TABLES = ("variants", "win_rates", "winnability")


def applies(study: Study) -> bool:
    return bool(study.rules)


def draw(tables: Tables) -> Figure:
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
