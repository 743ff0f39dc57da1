"""The ceiling under each way to build and to fill a space, beside the published one."""

from collections.abc import Mapping
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from klondike._analysis.tables import Tables
from klondike._analysis.tables.comparison import Comparison
from klondike._game.rules import Build, Rules, Spaces
from klondike._records.study import Study
from klondike._report import style
from klondike._report.picks import blake_and_gents, rules_by_variant
from klondike._report.words import brief, in_brief, percent, share_winnable

TABLES = ("comparison", "variants", "winnability")

_SPACES = {Spaces.ANY: "Any card", Spaces.KINGS: "Kings", Spaces.NONE: "No card"}


def applies(study: Study) -> bool:
    return bool(_grid({each.task.variant: each.task.played_rules for each in study.solves}))


def _grid(solved: Mapping[str, Rules]) -> dict[str, Rules]:
    """The first variant with a house rule, and those that differ from it only in house rules."""
    plain = {name: _without_house_rules(rules) for name, rules in solved.items()}
    housed = [name for name in solved if plain[name].is_classic and not solved[name].is_classic]
    return {n: solved[n] for n in solved if housed and plain[n].plays_like(plain[housed[0]])}


def _without_house_rules(rules: Rules) -> Rules:
    return replace(rules, build=Rules.build, spaces=Rules.spaces)


def draw(tables: Tables) -> Figure:
    rules = rules_by_variant(tables)
    grid = _grid({row.variant: rules[row.variant] for row in tables.winnability})
    cells = {(rules.build, rules.spaces): name for name, rules in reversed(grid.items())}
    ours = {row.variant: row for row in tables.winnability if row.variant in cells.values()}
    ranked = sorted(ours.values(), key=lambda row: row.rate)
    ends = dict.fromkeys(map(share_winnable, (ranked[0], ranked[-1])))
    shared = in_brief(_without_house_rules(next(iter(grid.values()))))
    finding = f"House rules let {' to '.join(ends)} of deals be won"
    figure = style.new_figure(f"{finding}\nWith {shared}, and every card known", 6.4)

    panels = style.stacked_panels(figure, [len(Spaces)] * len(Build))
    for build, axes in zip(Build, panels, strict=True):
        for place, spaces in enumerate(_SPACES):
            if row := ours.get(cells.get((build, spaces), "")):
                bars = [(row.rate, row.unknown / row.deals, row.deals, 1.0)]
                if theirs := _published(tables, row.variant):
                    sample = theirs.published_sample or 1
                    bars.append((theirs.published, theirs.published_unknown / sample, sample, 0.2))
                for index, bar in enumerate(bars):
                    _draw_bar(axes, place - 0.2 + 0.4 * index, *bar)
        style.label_rows(axes, [f"{who} into a space" for who in _SPACES.values()])
        axes.set_title(f"Build in {build.replace('-', ' ')}")
    axes.set(xlim=(0, 1.42), xticks=[0, 0.2, 0.4, 0.6, 0.8, 1], xlabel="Share of deals")
    style.percent_axis(axes.xaxis)
    key = [
        Patch(color=style.GREEN, label="Winnable, ours"),
        Patch(facecolor=(style.GREEN, 0.2), edgecolor=style.GREEN, label="Blake and Gent's"),
        Patch(facecolor="none", edgecolor=style.GREY, hatch="////", label="Unknown"),
    ]
    figure.legend(handles=key, loc="outside lower center", ncols=3)
    return figure


def _published(tables: Tables, variant: str) -> Comparison | None:
    return next((row for row in blake_and_gents(tables) if row.variant == variant), None)


def _draw_bar(axes: Axes, place: float, won: float, unknown: float, deals: int, ink: float) -> None:
    axes.barh(place, won, 0.36, facecolor=(style.GREEN, ink), edgecolor=style.GREEN)
    if unknown:
        axes.barh(place, unknown, 0.36, won, facecolor="none", edgecolor=style.GREY, hatch="////")
    left_open = f", {percent(unknown, 2)} unknown" if unknown else ""
    style.annotate(axes, place, won + unknown, f"{percent(won, 2)} of {brief(deals)}{left_open}")
