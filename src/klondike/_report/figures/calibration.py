"""The layout model's chances, against how its tested deals went."""

from itertools import groupby

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables, model
from klondike._records.study import Study
from klondike._report import style
from klondike._report.names import titles
from klondike._report.picks import lead_variants, leads_among
from klondike._statistics import LEVEL

TABLES = ("calibration", "model_tests", "variants")


def applies(study: Study) -> bool:
    return any(each.task.variant in leads_among(study.rules) for each in model.series(study))


def draw(tables: Tables) -> Figure | None:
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
