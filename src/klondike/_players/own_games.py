"""Many games by a user's own player, as rows."""

from typing import Any

from klondike._engine.bridge import deal_from_row
from klondike._engine.compile import Array, code_of
from klondike._game.errors import PlayerError
from klondike._game.outcome import Ending, outcome_of
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._players.catalogue import Source
from klondike._players.loop import GameRow
from klondike._players.own import play_own, seated


def play_own_games(deals: Array, rules: Rules, name: str, source: Source, stream: int) -> Array:
    rows = GameRow.zeros(len(deals))
    with seated(name, source) as player:
        for place, (deal, row) in enumerate(zip(deals, rows, strict=True)):
            table = RefereeTable(deal_from_row(deal, rules.patience), rules)
            try:
                ending = play_own(table, player, stream)
            except PlayerError as error:
                error.place = place
                raise
            write_outcome(row, table, ending)
    return rows


def write_outcome(row: Any, table: RefereeTable, ending: Ending) -> None:
    for column, value in outcome_of(table)._asdict().items():
        row[column] = value
    row["ending"] = code_of(ending)
