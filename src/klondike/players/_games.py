"""Whole games: ask the player, make its move, and note how it came out."""

from typing import NamedTuple

import numpy as np

from klondike.engine._bridge import deal_from_row, deal_rows, moves_from, position_under
from klondike.engine._cards import PACK
from klondike.engine._compile import Array, inlined, kernel
from klondike.engine._moves import DRAW, make
from klondike.engine._position import Position, lay_out
from klondike.game._deal import Deal
from klondike.game._errors import PlayerError
from klondike.game._moves import Move
from klondike.game._outcome import CARD_MOVE_CAP, Ending, outcome_of
from klondike.game._rules import Rules
from klondike.players import _baseline, _guide, _simple
from klondike.players._catalogue import Player, Source, Strategy
from klondike.players._habits import ENDINGS, MOVE_CAP, WON
from klondike.players._own import play_own
from klondike.players._scorecard import LONGEST_GAME, GameRow, fill_in

_SLICE = 2048  # games in one call: Ctrl-C is not seen inside a kernel

_SIMPLE = Strategy.SIMPLE.value
_GUIDE = Strategy.GUIDE.value
_RANDOM = Strategy.RANDOM.value


class Game(NamedTuple):
    moves: list[Move]
    ending: Ending


class _Seat(NamedTuple):
    strategy: int
    tips: int
    stream: int


def play_games(deals: Array, rules: Rules, player: Player, stream: int) -> Array:
    """A GameRow for each deal."""
    return _play(deals, rules, player, stream)[0]


def play_game(deal: Deal, rules: Rules, player: Player, stream: int) -> Game:
    """One game, with its moves written out for the referee."""
    if player.source:
        table, ending = play_own(deal, rules, player.name, player.source, stream)
        return Game(table.moves, ending)
    (row,), transcript = _play(deal_rows([deal]), rules, player, stream)
    return Game(moves_from(transcript[: row.moves]), ENDINGS[row.ending])


def _play(deals: Array, rules: Rules, player: Player, stream: int) -> tuple[Array, Array]:
    """The rows, and the moves of the last game."""
    rows, transcript = GameRow.zeros(len(deals)), np.empty(LONGEST_GAME, np.int16)
    if player.source:
        _play_all_own(deals, rules, player.name, player.source, stream, rows)
        return rows, transcript
    if player.effort is not None:
        from klondike.players._planner.games import play_planned

        play_planned(deals, rules, player.effort, stream, rows, transcript)
        return rows, transcript
    seat = _Seat(player.strategy.value, player.tips.value, stream)
    position, mind = position_under(rules), _baseline.Mind.new()
    for start in range(0, len(deals), _SLICE):
        some = slice(start, start + _SLICE)
        _play_all(deals[some], position, seat, mind, rows[some], transcript)
    return rows, transcript


def _play_all_own(
    deals: Array, rules: Rules, name: str, source: Source, stream: int, rows: Array
) -> None:
    for place, row in enumerate(rows):
        try:
            table, ending = play_own(deal_from_row(deals[place]), rules, name, source, stream)
        except PlayerError as error:
            error.place = place
            raise
        for column, value in outcome_of(table)._asdict().items():
            row[column] = value
        row.ending = ENDINGS.index(ending)


@kernel
def _play_all(
    deals: Array,
    position: Position,
    seat: _Seat,
    mind: _baseline.Mind,
    rows: Array,
    transcript: Array,
) -> None:
    for i in range(len(deals)):
        lay_out(position, deals[i])
        _baseline.start(mind, position.visible, seat.stream)
        fill_in(rows[i], position, _play_out(position, seat, mind, transcript))


@inlined
def _play_out(position: Position, seat: _Seat, mind: _baseline.Mind, transcript: Array) -> int:
    card_moves = 0
    while position.visible.home != PACK:
        if card_moves == CARD_MOVE_CAP:
            return MOVE_CAP
        # Numba cannot cache a kernel that takes another as an argument, so players are named here.
        if seat.strategy == _SIMPLE:
            move = _simple.choose(position.visible)
        elif seat.strategy == _GUIDE:
            move = _guide.choose(position.visible, seat.tips)
        else:
            move = _baseline.choose(
                position.visible, position.memory, mind, seat.strategy == _RANDOM
            )
        if move < 0:
            return move
        transcript[position.moves] = move
        make(position, move)
        card_moves += move < DRAW
    return WON
