"""Whole games, by any player."""

from typing import NamedTuple

from klondike._engine.bridge import deal_rows, moves_from
from klondike._engine.compile import Array
from klondike._game.deal import Deal
from klondike._game.moves import Move
from klondike._game.outcome import Ending
from klondike._game.rules import Rules
from klondike._players.catalogue import Player, Strategy
from klondike._players.loop import Batch, new_batch
from klondike._players.own import play_own
from klondike._players.seats import play_batch


class Playout(NamedTuple):
    moves: list[Move]
    ending: Ending


def play_games(deals: Array, rules: Rules, player: Player, stream: int) -> Array:
    """A GameRow for each deal."""
    return _played(deals, rules, player, stream).rows


def play_game(deal: Deal, rules: Rules, player: Player, stream: int) -> Playout:
    """One game, with its moves written out for the referee."""
    if player.source:
        table, ending = play_own(deal, rules, player.name, player.source, stream)
        return Playout(table.moves, ending)
    batch = _played(deal_rows([deal]), rules, player, stream)
    (row,) = batch.rows
    return Playout(moves_from(batch.transcript[: row.moves]), list(Ending)[row.ending])


def _played(deals: Array, rules: Rules, player: Player, stream: int) -> Batch:
    batch = new_batch(deals, rules, stream)
    if player.strategy is Strategy.PLANNER:
        from klondike._players.planner.games import play_planned

        play_planned(batch, rules, player.effort or 0)
    else:
        play_batch(batch, rules, player)
    return batch
