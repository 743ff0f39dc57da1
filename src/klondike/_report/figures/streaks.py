"""The longest run of losses to expect."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._analysis.tables.streaks import SITTING
from klondike._records.study import Study
from klondike._report.charts.margins import Margin, dot_chart
from klondike._report.names import titles
from klondike._report.picks import BASELINES, main_among, main_variants

TABLES = ("streaks", "variants")


def applies(study: Study) -> bool:
    return any(games.task.variant in main_among(study.rules) for games in study.games)


def draw(tables: Tables) -> Figure:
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
