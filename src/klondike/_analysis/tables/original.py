"""The original study's figures, beside ours on no more deals than it had."""

from klondike._analysis.literature import literature
from klondike._analysis.tables import Tables
from klondike._analysis.tables.comparison import Comparison, Findings, compare
from klondike._analysis.tables.openings import opening_rates
from klondike._analysis.tables.win_rates import win_rate
from klondike._records.series import Series
from klondike._records.study import Study


def series(study: Study) -> list[Series]:
    played = [
        games
        for games in study.games
        for figure in literature().original.figures
        if figure.rules and figure.rules.match(games.task.played_rules)
        if figure.beside in ("", games.task.player)
    ]
    return [study.openings, *played]


def rows(study: Study, _tables: Tables) -> list[Comparison]:
    original = literature().original
    win_rates = [win_rate(games, original.deals) for games in study.games]
    openings = opening_rates(study.openings, original.deals)
    return compare(original.figures, Findings(study.rules, openings, win_rates, {}))
