"""What the first layout tells: win rates by its facts, and the model's calibration."""

from itertools import groupby

from matplotlib.figure import Figure

from klondike.study._facts import FACTS, Fact
from klondike.study._figures import style
from klondike.study._picks import layout_rows, lead_variants
from klondike.study._rows import Tables
from klondike.study._words import percent

_FEWEST_DEALS_SHOWN = 20


def visible_facts(tables: Tables) -> Figure | None:
    return _by_facts(tables, [fact for fact in FACTS if fact.is_visible], "What a player can see")


def hidden_facts(tables: Tables) -> Figure | None:
    return _by_facts(tables, [fact for fact in FACTS if not fact.is_visible], "What no player sees")


def calibration(tables: Tables) -> Figure | None:
    tests = {(row.variant, row.player): row for row in tables.model_tests}
    rows = [row for row in tables.calibration if row.variant in lead_variants(tables)]
    variants = list(dict.fromkeys(row.variant for row in rows))
    if not rows:
        return None
    held = sum(row.low <= row.predicted <= row.high for row in rows)
    finding = (
        "On deals that it was not fitted to, the model's chance lies within the 95% interval "
        f"in {held} of {len(rows)} groups"
    )
    figure, looks = style.new_figure(finding, 5.6), style.looks_of(row.player for row in rows)
    panels = dict(zip(variants, figure.subplots(1, len(variants), squeeze=False)[0], strict=True))
    for (variant, player), group in groupby(rows, lambda row: (row.variant, row.player)):
        tenths, test = list(group), tests[variant, player]
        label = f"{player} ({test.knowledge}), n = {round(test.tested_on, -2):,}"
        places = [row.predicted for row in tenths]
        style.draw_rates(panels[variant], places, tenths, looks[player], label)
    for variant, axes in panels.items():
        axes.axline((0, 0), slope=1, color=style.GREY, linewidth=0.8, zorder=0)
        axes.set(title=variant, xlim=(0, 1), ylim=(0, 1), ylabel="Won, with 95% interval")
        axes.set_xlabel("The model's chance, by tenth of the deals")
        style.percent_axis(axes.xaxis)
        style.percent_axis(axes.yaxis)
        axes.grid()
    style.shared_legend(figure)
    return figure


def _by_facts(tables: Tables, facts: list[Fact], heading: str) -> Figure | None:
    variants = lead_variants(tables)
    if not variants:
        return None
    finding = f"{heading}\n{_first_step(tables, variants[0], facts[0])}"
    figure = style.new_figure(finding, 2.0 + 2.4 * len(variants))
    grid = figure.subplots(len(variants), len(facts), sharey="row", sharex="col", squeeze=False)
    looks = style.looks_of(row.player for row in tables.layouts)
    for variant, panels in zip(variants, grid, strict=True):
        for fact, axes in zip(facts, panels, strict=True):
            for player, by_value in layout_rows(tables, variant, fact.column).items():
                every = list(by_value.values())
                rows = [row for row in every if row.deals >= _FEWEST_DEALS_SHOWN]
                label = f"{player} ({every[0].knowledge}), n = {sum(r.deals for r in every):,}"
                style.draw_rates(axes, [row.value for row in rows], rows, looks[player], label)
            values = range(fact.highest + 1)
            axes.set_xticks(values, map(fact.worded, values))
            axes.set(xlabel=fact.label, ylim=(0, 1), ylabel=f"Won at {variant}, 95% interval")
            style.percent_axis(axes.yaxis)
            axes.grid(axis="y")
            axes.label_outer()
    style.shared_legend(figure, f"Groups of under {_FEWEST_DEALS_SHOWN} deals are left out")
    return figure


def _first_step(tables: Tables, variant: str, fact: Fact) -> str:
    """The two ends of the line that has the most deals."""
    lines = [list(rows.values()) for rows in layout_rows(tables, variant, fact.column).values()]
    line = max(lines[::-1], key=lambda rows: sum(row.deals for row in rows))
    shown = [row for row in line if row.deals >= _FEWEST_DEALS_SHOWN]
    if len(shown) < 2:
        return "There are too few deals to compare"
    low, high, label = shown[0], shown[-1], fact.label.replace("Opening", "opening")
    return (
        f"At {variant}, {low.player} wins {percent(low.rate)} with {low.value} {label}, "
        f"and {percent(high.rate)} with {fact.worded(high.value)}"
    )
