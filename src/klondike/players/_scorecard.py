"""How a game came out, as a row."""

from typing import Annotated

import numpy as np

from klondike.engine._bits import count
from klondike.engine._compile import Record, inlined
from klondike.engine._position import Position
from klondike.game._deal import STOCK_SIZE
from klondike.game._outcome import CARD_MOVE_CAP
from klondike.players._habits import ENDINGS, WON

# No player makes three trips through the stock between one card move and the next.
LONGEST_GAME = (CARD_MOVE_CAP + 1) * 3 * (STOCK_SIZE + 1)


class GameRow(Record):
    won: Annotated[bool, np.bool_]
    cards_home: int
    moves: int
    passes: int
    score: int
    ending: int  # an index into ENDINGS
    trace: Annotated[np.uint64, np.uint64]


@inlined
def fill_in(row: GameRow, position: Position, ending: int) -> None:
    row.won = ending == WON
    row.cards_home = count(position.visible.home)
    row.moves = position.moves
    row.passes = position.visible.passes
    row.score = position.score
    row.ending = ending + len(ENDINGS)
    row.trace = position.trace
