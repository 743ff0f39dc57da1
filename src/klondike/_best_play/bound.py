"""A number of moves that no win from a position can beat.

Each card that is out must go home, and the stock must be drawn. On top of that, a card that lies
over a lower one of its suit is *in the way*: it must be moved aside first.
"""

from math import prod
from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.cards import CLUBS
from klondike._game.cards import PACK
from klondike._game.deal import MOST_COLUMNS, Patience
from klondike._general.layout import Layout, Piles, card_at, how_many, lies_on_parent, size_of
from klondike._general.solver.state import ColumnProblem
from klondike._kernels.bits import count, lowest, scramble, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel

_ROOM = len(PACK) // 4 + 2  # for a suit, with a mark at each end
_REMEMBERED = 1 << 15

_PACK_SIZE = len(PACK)


# The share of the stock and the waste: their draws, and the cards that must be built


class StockBound(Struct):
    remembered: Annotated[Array, np.int64, _REMEMBERED]  # the piles as a number, then their moves

    # Of one suit's cards, in drawing order.
    cards: Annotated[Array, np.int64, _ROOM]
    waits_for: Annotated[Array, np.int64, _ROOM]  # the last that is no higher
    spared_with: Annotated[Array, np.int64, _ROOM]  # itself, and the most while it waits
    spared_from: Annotated[Array, np.int64, _ROOM]


@inlined
def is_in_the_way(card: int, others: int) -> bool:
    return others & CLUBS << (card & 3) & (1 << card) - 1 != 0


@inlined
def draws_for(problem: ColumnProblem, cards: int) -> int:
    """How many draws turn so many stock cards."""
    rules = problem.rules
    each = rules.draw if rules.has_waste else rules.columns
    return int(np.int64(np.uint32(cards + each - 1) // np.uint32(each)))


@inlined
def forget(bound: StockBound) -> None:
    for slot in range(_REMEMBERED):
        bound.remembered[slot] = -1


@inlined
def moves_for_stock(problem: ColumnProblem, piles: Piles, bound: StockBound) -> int:
    draws = draws_for(problem, count(piles.stock))
    if problem.rules.packs > 1 or not problem.rules.has_waste:
        return draws
    may_redeal = piles.passes != problem.rules.pass_limit
    key = ((piles.stock | piles.waste) << 6 | count(piles.waste)) << 1 | may_redeal
    slot = np.int64(scramble(key)) & _REMEMBERED - 1
    if bound.remembered[slot] >> 6 != key:
        bound.remembered[slot] = key << 6 | _detours(problem, piles, may_redeal, bound)
    return draws + int(bound.remembered[slot] & 63)


@kernel
def _detours(problem: ColumnProblem, piles: Piles, may_redeal: bool, bound: StockBound) -> int:
    """A waste card that is in the way is built, or is drawn again with all that lie beneath it."""
    places = piles.waste
    beneath = moves = redraws = in_last_draw = in_the_way = 0
    while places:
        card = int(problem.hidden.stock[lowest(places)])
        redraws += in_last_draw == 0
        in_last_draw = 0 if in_last_draw == problem.rules.draw - 1 else in_last_draw + 1
        if is_in_the_way(card, beneath):
            moves, in_the_way = moves + 1, in_the_way | places & -places
        moves = min(moves, redraws) if may_redeal else moves
        beneath |= 1 << card
        places = without_lowest(places)
    if problem.rules.draw == 1 or not may_redeal:  # else one draw can serve several cards
        for suit in range(4):
            moves += _detours_to_come(
                problem, (piles.stock | piles.waste) ^ in_the_way, suit, bound
            )
    return moves


@inlined
def _detours_to_come(problem: ColumnProblem, places: int, suit: int, bound: StockBound) -> int:
    """A card is *spared* if it goes home from the waste in this pass.

    It then waits there until each lower one is drawn, and no higher one that is drawn meanwhile can
    be spared too. The most that can be is found by weighted interval scheduling, inside each wait.
    """
    cards, last = bound.cards, 0
    cards[0] = len(PACK)  # it waits for them all
    while places:
        cards[last + 1] = problem.hidden.stock[lowest(places)]
        last += cards[last + 1] & 3 == suit
        places = without_lowest(places)
    for index in range(last, -1, -1):
        end = last
        while cards[end] > cards[index]:
            end -= 1
        bound.waits_for[index], bound.spared_from[end + 1] = end, 0
        for later in range(end, index, -1):
            spared = 0
            if cards[later] < cards[index]:
                spared = bound.spared_with[later] + bound.spared_from[bound.waits_for[later] + 1]
            bound.spared_from[later] = max(spared, bound.spared_from[later + 1])
        bound.spared_with[index] = 1 + bound.spared_from[index + 1]
    return last - int(bound.spared_from[1])


# The share of the columns, and the whole bound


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
def build_database(problem: ColumnProblem, layout: Layout, bound: Bound) -> None:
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
def share_bound(problem: ColumnProblem, layout: Layout, bound: Bound) -> None:
    for column in range(problem.rules.columns):
        share = _share_of(problem, layout, bound, column)
        bound.columns.moves[column], bound.columns.index[column] = share


@inlined
def moves_left(problem: ColumnProblem, layout: Layout, bound: Bound, touched: int) -> int:
    """The bound at the last `share_bound`, or in a child that touched only these columns."""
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
def _share_of(problem: ColumnProblem, layout: Layout, bound: Bound, column: int) -> tuple[int, int]:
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
