"""Our win rates in the other variants, beside the published ones."""

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._records.study import Study
from klondike._report.charts.odds import odds_chart
from klondike._report.picks import main_among, main_variants, rules_by_variant

TABLES = ("comparison", "variants", "win_rates", "winnability")


def applies(study: Study) -> bool:
    return len(study.rules) > len(main_among(study.rules))


def draw(tables: Tables) -> Figure:
    main = main_variants(tables)
    return odds_chart(tables, [name for name in rules_by_variant(tables) if name not in main])
