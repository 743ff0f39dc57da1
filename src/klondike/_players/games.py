"""Whole games, by any player."""

from typing import NamedTuple

from klondike._engine.bridge import moves_from
from klondike._engine.compile import Array
from klondike._game.deal import Deal
from klondike._game.moves import Move
from klondike._game.outcome import Ending
from klondike._game.position import Position
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable
from klondike._players.catalogue import Player, Strategy
from klondike._players.loop import Batch, batch_from, new_batch
from klondike._players.own import play_own, seated
from klondike._players.seats import play_batch


class Playout(NamedTuple):
    moves: list[Move]
    ending: Ending


def play_games(deals: Array, rules: Rules, player: Player, stream: int) -> Array:
    """A GameRow for each deal, by a player of ours."""
    if not rules.is_classic:
        from klondike._players.columns.games import play_on_columns

        player.check_can_play("this game", rules)
        return play_on_columns(deals, rules)
    batch = new_batch(deals, rules, stream)
    _play(batch, rules, player)
    return batch.rows


def play_game(start: Deal | Position, rules: Rules, player: Player, stream: int) -> Playout:
    return play_from(RefereeTable(start, rules), player, stream)


def play_from(table: RefereeTable, player: Player, stream: int) -> Playout:
    """The rest of a game, with its moves written out for the referee. The table is untouched."""
    if player.source:
        with seated(player.name, player.source) as own:
            played = table.copy()
            ending = play_own(played, own, stream)
        return Playout(played.moves[len(table.moves) :], ending)
    if table.rules.is_classic:
        batch = batch_from(table, stream)
        _play(batch, table.rules, player)
        row, transcript = batch.rows[0], batch.transcript
    else:
        from klondike._players.columns.games import play_on_columns_from

        player.check_can_play("this game", table.rules)
        row, transcript = play_on_columns_from(table)
    return Playout(moves_from(transcript[: row.moves]), list(Ending)[row.ending])


def _play(batch: Batch, rules: Rules, player: Player) -> None:
    if player.strategy is Strategy.PLANNER:
        from klondike._players.planner.games import play_planned

        play_planned(batch, rules, player.effort or 0)
    else:
        play_batch(batch, rules, player)
