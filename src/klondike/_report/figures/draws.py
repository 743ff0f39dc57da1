"""The ceiling against the size of a draw, beside Blake and Gent's."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._records.study import Study
from klondike._report import style
from klondike._report.picks import blake_and_gents, draws_among, rules_by_variant
from klondike._report.words import brief, share_winnable

TABLES = ("comparison", "variants", "winnability")


def applies(study: Study) -> bool:
    return bool(draws_among({each.task.variant: each.task.played_rules for each in study.solves}))


def draw(tables: Tables) -> Figure:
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
