"""Whole games: ask the player, make its move, and note how it came out."""

from typing import Annotated, NamedTuple

import numpy as np

from klondike.engine._bits import count
from klondike.engine._bridge import deal_rows, moves_from, position_under
from klondike.engine._cards import PACK
from klondike.engine._compile import Array, Record, inlined, kernel
from klondike.engine._moves import DRAW, make
from klondike.engine._position import Position, lay_out
from klondike.game._deal import STOCK_SIZE, Deal
from klondike.game._moves import Move
from klondike.game._outcome import CARD_MOVE_CAP, Ending
from klondike.game._rules import Rules
from klondike.players import _baseline, _guide, _simple
from klondike.players._catalogue import Player, Strategy
from klondike.players._habits import ENDINGS, MOVE_CAP, WON

# No player makes three trips through the stock between one card move and the next.
_LONGEST_GAME = (CARD_MOVE_CAP + 1) * 3 * (STOCK_SIZE + 1)

_SLICE = 2048  # games in one call: Ctrl-C is not seen inside a kernel

_SIMPLE = Strategy.SIMPLE.value
_GUIDE = Strategy.GUIDE.value
_RANDOM = Strategy.RANDOM.value


class GameRow(Record):
    won: Annotated[bool, np.bool_]
    cards_home: int
    moves: int
    passes: int
    score: int
    ending: int  # an index into ENDINGS
    trace: Annotated[np.uint64, np.uint64]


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
    (row,), transcript = _play(deal_rows([deal]), rules, player, stream)
    return Game(moves_from(transcript[: row.moves]), ENDINGS[row.ending])


def _play(deals: Array, rules: Rules, player: Player, stream: int) -> tuple[Array, Array]:
    """The rows, and the moves of the last game."""
    rows, transcript = GameRow.zeros(len(deals)), np.empty(_LONGEST_GAME, np.int16)
    seat = _Seat(player.strategy.value, player.tips.value, stream)
    position, mind = position_under(rules), _baseline.Mind.new()
    for start in range(0, len(deals), _SLICE):
        some = slice(start, start + _SLICE)
        _play_all(deals[some], position, seat, mind, rows[some], transcript)
    return rows, transcript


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
        ending = _play_out(position, seat, mind, transcript)
        row: GameRow = rows[i]
        row.won = ending == WON
        row.cards_home = count(position.visible.home)
        row.moves = position.moves
        row.passes = position.visible.passes
        row.score = position.score
        row.ending = ending + len(ENDINGS)
        row.trace = position.trace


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
