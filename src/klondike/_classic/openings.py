"""The facts of many opening layouts."""

from typing import Annotated

import numpy as np

from klondike._classic.cards import ACES, KINGS, children_of, parents_of
from klondike._classic.shuffle import STOCK_START, column_start
from klondike._game.deal import COLUMNS
from klondike._kernels.bits import count
from klondike._kernels.compile import Array, Struct, inlined, kernel


class OpeningRow(Struct):
    hidden_aces: int
    ace_depth: int
    buried_kings: int
    face_up_aces: int
    face_up_kings: int
    opening_moves: int
    no_opening_move: Annotated[bool, np.bool_]
    unplayable_turn1: Annotated[bool, np.bool_]
    unplayable_turn3: Annotated[bool, np.bool_]


def inspect_openings(deals: Array) -> Array:
    rows = OpeningRow.zeros(len(deals))
    _inspect_all(deals, rows)
    return rows


@kernel
def _inspect_all(deals: Array, rows: Array) -> None:
    for i in range(len(deals)):
        _inspect(deals[i], rows[i])


@inlined
def _inspect(deal: Array, row: OpeningRow) -> None:
    face_up = row.ace_depth = 0
    for column in range(COLUMNS):
        top = column_start(column) + column
        face_up |= 1 << deal[top]
        for depth in range(1, column + 1):
            row.ace_depth = max(row.ace_depth, depth if 1 << deal[top - depth] & ACES else 0)
    stock = every_third = 0
    for place in range(STOCK_START, 52, 3):
        every_third |= 1 << deal[place + 2]
        stock |= 1 << deal[place] | 1 << deal[place + 1] | every_third

    row.face_up_aces = row.opening_moves = count(face_up & ACES)
    row.face_up_kings = count(face_up & KINGS)
    row.hidden_aces = count(ACES & ~face_up & ~stock)
    row.buried_kings = count(KINGS & ~face_up & ~stock)
    for column in range(COLUMNS):
        row.opening_moves += count(face_up & parents_of(1 << deal[column_start(column) + column]))

    playable = ACES | children_of(face_up)
    row.no_opening_move = face_up & playable == 0
    row.unplayable_turn1 = (face_up | stock) & playable == 0
    row.unplayable_turn3 = (face_up | every_third) & playable == 0
