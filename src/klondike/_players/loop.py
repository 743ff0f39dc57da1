"""The game loop of every compiled player: ask it, make its move, and note how it came out."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np

from klondike._classic.bridge import packed, position_under
from klondike._classic.cards import ALL_CARDS
from klondike._classic.position import DRAW, PackedPosition, lay_out, make
from klondike._game.deal import STOCK_SIZE
from klondike._game.outcome import CARD_MOVE_CAP
from klondike._game.rules import Rules
from klondike._game.sight import Sight
from klondike._game.table import RefereeTable
from klondike._kernels.bits import count
from klondike._kernels.compile import Array, Struct, inlined, template
from klondike._players.habits import MOVE_CAP, WON

# No player makes three trips through the stock between one card move and the next.
_LONGEST_GAME = (CARD_MOVE_CAP + 1) * 3 * (STOCK_SIZE + 1)


class GameRow(Struct):
    won: Annotated[bool, np.bool_]
    cards_home: int
    moves: int
    passes: int
    score: int
    ending: int  # an index into Ending
    trace: Annotated[np.uint64, np.uint64]


class Batch(NamedTuple):
    """Deals to play, and the room to play them in."""

    deals: Array
    rows: Array  # a GameRow for each
    position: PackedPosition
    transcript: Array  # the moves of the last game
    stream: int
    resumes: bool = False  # its one game goes on from the position, and has no deal

    def slices(self, size: int) -> Iterator["Batch"]:
        """Ctrl-C is not seen inside a kernel, so each call gets only so many deals."""
        for start in range(0, len(self.deals), size):
            some = slice(start, start + size)
            yield self._replace(deals=self.deals[some], rows=self.rows[some])


def new_batch(deals: Array, rules: Rules, sight: Sight, stream: int) -> Batch:
    transcript = np.empty(_LONGEST_GAME, np.int16)
    return Batch(deals, GameRow.zeros(len(deals)), position_under(rules, sight), transcript, stream)


def batch_from(table: RefereeTable, stream: int) -> Batch:
    batch = new_batch(np.zeros((1, 52), np.uint8), table.rules, table.sight, stream)
    return batch._replace(position=packed(table), resumes=True)


@inlined
def begin_game(batch: Batch, index: int) -> None:
    if not batch.resumes:
        lay_out(batch.position, batch.deals[index])


@template
def play_out(batch: Batch, index: int, choose: Callable[..., int], given: tuple[Any, ...]) -> None:
    """Play the deal that is laid out. The player gets what is visible, and `given`."""
    position, card_moves, stop = batch.position, 0, WON
    while position.visible.home != ALL_CARDS:
        move = MOVE_CAP if card_moves == CARD_MOVE_CAP else choose(position.visible, *given)
        if move < 0:
            stop = move
            break
        batch.transcript[position.moves] = move
        make(position, move)
        card_moves += move < DRAW
    _fill_in(batch.rows[index], position, stop)


@inlined
def _fill_in(row: GameRow, position: PackedPosition, stop: int) -> None:
    row.won = stop == WON
    row.cards_home = count(position.visible.home)
    row.moves = position.moves
    row.passes = position.visible.passes
    row.score = position.score
    row.ending = ~stop
    row.trace = position.trace
