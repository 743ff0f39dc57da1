"""Our win rates in the main variants, beside the published ones."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._records.study import Study
from klondike._report.charts.odds import odds_chart
from klondike._report.picks import main_variants

TABLES = ("comparison", "variants", "win_rates", "winnability")


def applies(study: Study) -> bool:
    return bool(study.rules)


def draw(tables: Tables) -> Figure:
    return odds_chart(tables, main_variants(tables))
