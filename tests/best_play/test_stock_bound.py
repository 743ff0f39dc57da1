"""The stock's share of the bound, against the best way to empty a stock on its own."""

import heapq
import random

import pytest

from helpers import rules_of
from klondike._best_play.bound import StockBound, forget, moves_for_stock
from klondike._general.layout import Piles
from klondike._general.solver.state import ColumnPruning, problem_under


def cheapest(cards, in_waste, draw, may_redeal):
    """A draw costs a move, and so does taking a card before a lower one of its suit."""
    waiting, met = [(0, cards, in_waste)], set()
    while True:
        cost, cards, in_waste = heapq.heappop(waiting)
        if not cards:
            return cost
        if (cards, in_waste) in met:
            continue
        met.add((cards, in_waste))
        if in_waste < len(cards):
            heapq.heappush(waiting, (cost + 1, cards, min(in_waste + draw, len(cards))))
        elif may_redeal:
            heapq.heappush(waiting, (cost, cards, 0))
        if in_waste:
            top, rest = cards[in_waste - 1], cards[: in_waste - 1] + cards[in_waste:]
            is_built = any(card < top and card % 4 == top % 4 for card in rest)
            heapq.heappush(waiting, (cost + is_built, rest, in_waste - 1))


def bound(cards, in_waste, draw, may_redeal):
    problem = problem_under(rules_of(draw, None if may_redeal else 1), ColumnPruning(0), {})
    problem.hidden.stock[: len(cards)] = cards
    piles, room = Piles.new(), StockBound.new()
    piles.passes, piles.waste = 1, (1 << in_waste) - 1
    piles.stock = (1 << len(cards)) - 1 - piles.waste
    forget(room)
    return moves_for_stock(problem, piles, room)


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize("may_redeal", [False, True])
def test_no_way_of_emptying_the_stock_beats_it(draw, may_redeal):
    chance = random.Random(draw)
    for _ in range(150):
        pack = [card for card in range(52) if card % 4 < chance.randint(1, 3)]
        stock = tuple(chance.sample(pack, 9)), chance.randint(0, 9), draw, may_redeal
        assert bound(*stock) <= cheapest(*stock), stock


def test_it_is_exact_for_one_suit_at_draw_1():
    chance = random.Random(0)
    for _ in range(150):
        stock = tuple(chance.sample(range(0, 52, 4), 9)), chance.randint(0, 9), 1, False
        assert bound(*stock) == cheapest(*stock), stock
