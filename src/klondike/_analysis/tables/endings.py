"""Why each player stopped."""

from dataclasses import dataclass

from klondike._analysis.tables import Tables
from klondike._analysis.tallies import tally
from klondike._game.outcome import Ending
from klondike._records.series import Series
from klondike._records.study import Study


@dataclass(frozen=True)
class EndingCount:
    variant: str
    player: str
    knowledge: str
    ending: str
    count: int


def series(study: Study) -> list[Series]:
    return study.games


def rows(study: Study, _tables: Tables) -> list[EndingCount]:
    return [row for games in study.games for row in _endings(games)]


def _endings(games: Series) -> list[EndingCount]:
    task, counts = games.task, tally(games, "ending")["ending"]
    return [
        EndingCount(task.variant, task.player, task.knowledge, ending, counts[ending])
        for ending in Ending
        if counts[ending]
    ]
