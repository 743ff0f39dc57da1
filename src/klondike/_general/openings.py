"""The facts of many opening layouts, in any game."""

import numpy as np

from klondike._classic.cards import ACES, KINGS
from klondike._classic.openings import OpeningRow
from klondike._game.rules import Rules
from klondike._general.bridge import starts_of
from klondike._general.layout import ColumnRules, ColumnStart, card_at, rules_for, size_of
from klondike._general.moves import DRAW, MOST_MOVES, legal_moves, make
from klondike._kernels.compile import Array, inlined, kernel

_SLICE = 2**12


def inspect_openings_under(rules: Rules, deals: Array) -> Array:
    rows, moves = OpeningRow.zeros(len(deals)), np.empty(MOST_MOVES, np.int64)
    for first in range(0, len(deals), _SLICE):
        starts = starts_of(deals[first : first + _SLICE], rules.patience)
        _inspect_all(rules_for(rules), starts, rows[first:], ColumnStart.zeros(1), moves)
    return rows


@kernel
def _inspect_all(
    rules: ColumnRules, starts: Array, rows: Array, spare: Array, moves: Array
) -> None:
    for index in range(len(starts)):
        row: OpeningRow = rows[index]
        _count_cards(rules, starts[index], row)
        row.opening_moves = _card_moves(rules, starts[index], moves)
        row.no_opening_move = row.opening_moves == 0
        rules.draw, spare[0] = 1, starts[index]
        row.unplayable_turn1 = _is_unplayable(rules, spare[0], moves)
        rules.draw, spare[0] = 3, starts[index]
        row.unplayable_turn3 = _is_unplayable(rules, spare[0], moves)


@inlined
def _count_cards(rules: ColumnRules, start: ColumnStart, row: OpeningRow) -> None:
    for column in range(rules.columns):
        down, up = int(start.layout.face_down[column]), size_of(start.layout, column)
        for place in range(down):
            card = 1 << int(start.hidden.face_down[column, place])
            row.hidden_aces += card & ACES != 0
            row.buried_kings += card & KINGS != 0
            row.ace_depth = max(row.ace_depth, down + up - 1 - place if card & ACES else 0)
        for depth in range(up):
            card = 1 << card_at(start.layout, column, depth)
            row.face_up_aces += card & ACES != 0
            row.face_up_kings += card & KINGS != 0


@inlined
def _card_moves(rules: ColumnRules, start: ColumnStart, moves: Array) -> int:
    found = legal_moves(rules, start.layout, moves)
    return found - (found > 0 and moves[found - 1] >= DRAW)


@inlined
def _is_unplayable(rules: ColumnRules, start: ColumnStart, moves: Array) -> bool:
    while _card_moves(rules, start, moves) == 0:
        if start.layout.piles.stock == 0:
            return True
        make(rules, start.layout, start.hidden, DRAW)
    return False
