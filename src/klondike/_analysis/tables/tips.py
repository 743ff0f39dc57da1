"""`guide` against itself without one tip. The difference is what that tip is worth."""

from klondike._analysis.tables import Tables
from klondike._analysis.tables.pairs import Pair, pair
from klondike._players.catalogue import GUIDE
from klondike._records.series import Series
from klondike._records.study import Study


def series(study: Study) -> list[Series]:
    return [games for both in _pairs(study) for games in both]


def rows(study: Study, _tables: Tables) -> list[Pair]:
    return [pair(*both) for both in _pairs(study)]


def _pairs(study: Study) -> list[tuple[Series, Series]]:
    guides = {games.task.variant: games for games in study.games if games.task.player == GUIDE.name}
    return [
        (guides[games.task.variant], games)
        for games in study.games_without_a_tip
        if games.task.variant in guides
    ]
