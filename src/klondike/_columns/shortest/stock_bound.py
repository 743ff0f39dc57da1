"""The stock's and the waste's share of the bound: their draws, and the cards that must be built."""

from typing import Annotated

import numpy as np

from klondike._columns.layout import Piles
from klondike._columns.solver.state import Problem
from klondike._engine.bits import count, lowest, scramble, without_lowest
from klondike._engine.cards import CLUBS
from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._game.cards import PACK

_ROOM = len(PACK) // 4 + 2  # for a suit, with a mark at each end
_REMEMBERED = 1 << 15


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
def draws_for(problem: Problem, cards: int) -> int:
    """To turn so many stock cards."""
    rules = problem.rules
    each = rules.draw if rules.has_waste else rules.columns
    return int(np.int64(np.uint32(cards + each - 1) // np.uint32(each)))


@inlined
def forget(bound: StockBound) -> None:
    for slot in range(_REMEMBERED):
        bound.remembered[slot] = -1


@inlined
def moves_for_stock(problem: Problem, piles: Piles, bound: StockBound) -> int:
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
def _detours(problem: Problem, piles: Piles, may_redeal: bool, bound: StockBound) -> int:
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
def _detours_to_come(problem: Problem, places: int, suit: int, bound: StockBound) -> int:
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
