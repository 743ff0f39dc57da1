"""Win rates by what a player can see of the first layout."""

from matplotlib.figure import Figure

from klondike._analysis.facts import FACTS
from klondike._analysis.tables import Tables
from klondike._records.study import Study
from klondike._report.charts.facts import facts_chart
from klondike._report.picks import leads_among

TABLES = ("layouts", "variants")


def applies(study: Study) -> bool:
    return bool(leads_among(study.rules))


def draw(tables: Tables) -> Figure | None:
    return facts_chart(tables, [fact for fact in FACTS if fact.is_visible], "What a player can see")
