"""Our win rates in the other variants, beside the published ones."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from klondike._analysis.tables import Tables
from klondike._game.deal import KLONDIKE
from klondike._game.rules import Rules
from klondike._records.study import Study
from klondike._report.charts.odds import odds_chart
from klondike._report.picks import draws_among, main_among, relatives_among, rules_by_variant

TABLES = ("comparison", "variants", "win_rates", "winnability")


def applies(study: Study) -> bool:
    return bool(_others(study.rules, [each.task.variant for each in study.solves]))


def draw(tables: Tables) -> Figure:
    solved = [row.variant for row in tables.winnability]
    return odds_chart(tables, _others(rules_by_variant(tables), solved))


def _others(variants: Mapping[str, Rules], solved: list[str]) -> list[str]:
    """House rules have a figure of their own. So do solved draws and relatives, if not alone."""
    shown = (n for n, rules in variants.items() if rules.is_classic or rules.game != KLONDIKE)
    others = [name for name in shown if name not in main_among(variants)]
    elsewhere = {*draws_among({n: variants[n] for n in solved}), *relatives_among(variants)}
    return [name for name in others if name not in elsewhere] or others
