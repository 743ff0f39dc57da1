"""Win rates by facts of the first layout."""

from matplotlib.figure import Figure

from klondike._analysis.facts import Fact
from klondike._analysis.tables import Tables
from klondike._report import style
from klondike._report.names import titles
from klondike._report.picks import layout_rows, lead_variants
from klondike._report.words import percent

_FEWEST_DEALS_SHOWN = 20


def facts_chart(tables: Tables, facts: list[Fact], heading: str) -> Figure | None:
    variants, title = lead_variants(tables), titles(tables)
    if not all(layout_rows(tables, variant, facts[0].column) for variant in variants):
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


def _first_step(tables: Tables, variant: str, fact: Fact) -> str:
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
