"""A number of moves that no win from a position can beat.

Each card that is out must go home, and the stock must be drawn. On top of that, a card that lies
over a lower one of its suit is *in the way*: it must be moved aside first.
"""

from math import prod
from typing import Annotated, NamedTuple

import numpy as np

from klondike._columns.layout import Layout, card_at, how_many, lies_on_parent, size_of
from klondike._columns.shortest.stock_bound import (
    StockBound,
    forget,
    is_in_the_way,
    moves_for_stock,
)
from klondike._columns.solver.state import Problem
from klondike._engine.bits import count, lowest, without_lowest
from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._game.cards import PACK
from klondike._game.family import MOST_COLUMNS, Patience

_PACK_SIZE = len(PACK)


class _Columns(Struct):
    stride: Annotated[Array, np.int64, MOST_COLUMNS]  # in the database, of one face-down card
    on_face_down: Annotated[Array, np.int64, (MOST_COLUMNS, MOST_COLUMNS)]  # by their number

    # Each column's share in the position that is being expanded.
    moves: Annotated[Array, np.int64, MOST_COLUMNS]
    index: Annotated[Array, np.int64, MOST_COLUMNS]


class Bound(NamedTuple):
    database: Array  # a pattern database, by the number of face-down cards in each column
    columns: _Columns
    stock: StockBound


def new_bound(patience: Patience) -> Bound:
    patterns = prod(down + 1 for down in patience.face_down) if patience.packs == 1 else 1
    return Bound(np.zeros(patterns, np.uint8), _Columns.new(), StockBound.new())


@kernel
def build_database(problem: Problem, layout: Layout, bound: Bound) -> None:
    """The fewest cards to move aside in turning all up, were there always room for them.

    Cards in different columns can wait for each other, as in Paul and Helmert's deadlocks.
    """
    forget(bound.stock)
    columns, patterns = bound.columns, 1
    for column in range(problem.rules.columns):
        # With two packs the other copy of the lower card may do, so none is counted.
        down = int(layout.face_down[column]) if problem.rules.packs == 1 else 0
        columns.stride[column] = patterns if down else 0
        patterns *= down + 1
        for depth in range(1, down):
            columns.on_face_down[column, depth] = problem.hidden.face_down[column, depth]
        columns.on_face_down[column, down] = card_at(layout, column, 0) if down else 0
        columns.index[column] = 0

    left = columns.index  # of each column's face-down cards, counted up like an odometer
    for pattern in range(1, patterns):
        wheel = 0
        while left[wheel] == layout.face_down[wheel]:
            left[wheel] = 0
            wheel += 1
        left[wheel] += 1
        unmoved = 0
        for column in range(problem.rules.columns):
            if left[column]:
                top = columns.on_face_down[column, left[column]]
                unmoved |= problem.buried[column, left[column]] | 1 << top
        fewest = _PACK_SIZE
        for column in range(problem.rules.columns):
            if left[column]:
                aside = is_in_the_way(columns.on_face_down[column, left[column]], unmoved)
                fewest = min(fewest, aside + int(bound.database[pattern - columns.stride[column]]))
        bound.database[pattern] = fewest


@inlined
def share_bound(problem: Problem, layout: Layout, bound: Bound) -> None:
    for column in range(problem.rules.columns):
        share = _share_of(problem, layout, bound, column)
        bound.columns.moves[column], bound.columns.index[column] = share


@inlined
def moves_left(problem: Problem, layout: Layout, bound: Bound, touched: int) -> int:
    """In the position of the last `share_bound`, or a child that touched only these columns."""
    rules, columns = problem.rules, bound.columns
    moves, index = rules.packs * _PACK_SIZE - how_many(rules, layout.piles.home), 0
    for column in range(rules.columns):
        moves, index = moves + columns.moves[column], index + columns.index[column]
    touched &= (1 << rules.columns) - 1
    while touched:
        column = lowest(touched)
        touched = without_lowest(touched)
        its_moves, its_index = _share_of(problem, layout, bound, column)
        moves += its_moves - columns.moves[column]
        index += its_index - columns.index[column]
    return moves + int(bound.database[index]) + moves_for_stock(problem, layout.piles, bound.stock)


@inlined
def _share_of(problem: Problem, layout: Layout, bound: Bound, column: int) -> tuple[int, int]:
    """One move for each face-up pile with a card in the way. The database then leaves it out."""
    rules, down = problem.rules, int(layout.face_down[column])
    if rules.packs > 1:
        return 0, 0
    beneath, piles, pile = problem.buried[column, down], 0, 1
    for depth in range(size_of(layout, column)):
        card = card_at(layout, column, depth)
        if depth and rules.moves_only_runs and not lies_on_parent(rules, layout, column, depth):
            pile <<= 1
        piles |= pile if is_in_the_way(card, beneath) else 0
        beneath |= 1 << card
    return count(piles), max(down - (piles & 1), 0) * bound.columns.stride[column]
