"""Our win rates in Klondike's relatives, beside the published ones."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._records.study import Study
from klondike._report.charts.odds import odds_chart
from klondike._report.picks import relatives_among, rules_by_variant

TABLES = ("comparison", "variants", "win_rates", "winnability")


def applies(study: Study) -> bool:
    return bool(relatives_among(study.rules))


def draw(tables: Tables) -> Figure:
    return odds_chart(tables, relatives_among(rules_by_variant(tables)))
