"""A position's key, and its cost: a guess at how far it is from a win."""

from typing import Annotated

import numpy as np

from klondike._columns.layout import card_at, deepest_movable, how_many, lies_on_parent, size_of
from klondike._columns.moves import HOME, parts_of
from klondike._columns.solver.state import (
    Problem,
    State,
    Weights,
    has_cards_to_deal,
    twins_are_alike,
)
from klondike._engine.bits import count, lowest, scramble
from klondike._engine.cards import ALL_CARDS
from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._game.family import MOST_COLUMNS

Key = tuple[np.uint64, np.uint64]

_ACE_TO_KING = ALL_CARDS // 0xF  # of the first suit
_ONE, _OTHER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD1342543DE82EF95)
_ZERO = np.uint64(0)


@inlined
def with_value(key: Key, value: int) -> Key:
    one, other = (key[0] ^ np.uint64(value)) * _ONE, (key[1] + np.uint64(value)) * _OTHER
    return one ^ one >> np.uint64(29), other ^ other >> np.uint64(32)


class Shares(Struct):
    """What each column adds to a key and a cost. A child works out only those it touched."""

    keys: Annotated[Array, np.uint64, (MOST_COLUMNS, 2)]
    costs: Annotated[Array, np.int64, MOST_COLUMNS]


@inlined
def share_key(problem: Problem, state: State, shares: Shares) -> None:
    for column in range(problem.rules.columns):
        shares.keys[column, 0], shares.keys[column, 1] = _key_of_column(problem, state, column)


@inlined
def share_cost(problem: Problem, state: State, shares: Shares) -> None:
    for column in range(problem.rules.columns):
        shares.costs[column] = _cost_of_column(problem, state, column)


@inlined
def _key_of_column(problem: Problem, state: State, column: int) -> Key:
    """Built cards are left out where twins are alike, as the rest implies them."""
    rules, layout = problem.rules, state.layout
    size, down = size_of(layout, column), int(layout.face_down[column])
    if size and twins_are_alike(problem, state):
        size = deepest_movable(rules, layout, column) + 1
        is_in_space = size == 1 and down == 0
        size -= is_in_space and 1 << card_at(layout, column, 0) & rules.space_takers != 0
    if size == 0:
        return _ZERO, _ZERO
    keeps_its_place = down or has_cards_to_deal(problem, state)
    key, word = (_ONE, _OTHER), (column + 1 << 4 | down if keeps_its_place else 0) + 1
    for depth in range(size):
        word = word << 6 | card_at(layout, column, depth)
        if depth & 7 == 7:
            key, word = with_value(key, word), 1
    return with_value(with_value(key, word), size)


@inlined
def key_of(problem: Problem, state: State, touched: int, parents: Shares) -> Key:
    """A 128-bit hash."""
    rules, piles = problem.rules, state.layout.piles
    one = other = _ZERO
    for column in range(rules.columns):
        one, other = one + parents.keys[column, 0], other + parents.keys[column, 1]
    touched &= (1 << rules.columns) - 1
    while touched:
        column = lowest(touched)
        touched &= touched - 1
        key = _key_of_column(problem, state, column)
        one, other = (
            one + key[0] - parents.keys[column, 0],
            other + key[1] - parents.keys[column, 1],
        )

    # With free redeals, a waste of whole draws offers no more than an empty one.
    waste = count(piles.waste)
    if waste and rules.pass_limit == 0 and (piles.stock == 0 or waste % rules.draw == 0):
        waste = 0
    turn = waste << 32 | (piles.passes if rules.pass_limit else 0)
    key = with_value(
        with_value(with_value((one, other), piles.home.once), piles.stock | piles.waste), turn
    )
    key = with_value(
        with_value(with_value(key, piles.home.twice), state.loose.once), state.loose.twice
    )
    return scramble(key[0]), key[1]


@inlined
def cost_of(problem: Problem, state: State, touched: int, parents: Shares) -> int:
    rules, weights, piles = problem.rules, problem.weights, state.layout.piles
    cost = weights.home * how_many(rules, piles.home)
    cost += weights.in_stock * count(piles.stock | piles.waste)
    if rules.pass_limit:
        cost += weights.passes * piles.passes + weights.in_waste * count(piles.waste)
    for column in range(rules.columns):
        cost += parents.costs[column]
    touched &= (1 << rules.columns) - 1
    while touched:
        column = lowest(touched)
        touched &= touched - 1
        cost += _cost_of_column(problem, state, column) - parents.costs[column]
    return int(cost)


@inlined
def cost_of_step(problem: Problem, state: State, step: int) -> int:
    _, source, depth, destination = parts_of(step)
    is_slide = source < HOME and lies_on_parent(problem.rules, state.layout, source, depth)
    return problem.weights.idle_step if destination < HOME and (is_slide or source == HOME) else 0


@inlined
def _cost_of_column(problem: Problem, state: State, column: int) -> int:
    """With the cards that are still to be dealt onto it."""
    rules, layout, weights = problem.rules, state.layout, problem.weights
    down, size = layout.face_down[column], size_of(layout, column)
    beneath, fitting = problem.buried[column, down], 0 if down else rules.space_takers
    cost: int = problem.buried_cost[column, down] + (0 if size else weights.space)
    for depth in range(size):
        card = card_at(layout, column, depth)
        cost += _cost_of_card(weights, card, beneath, fitting >> card & 1 != 0)
        beneath, fitting = beneath | 1 << card, rules.children[card]
    if has_cards_to_deal(problem, state):
        place = lowest(layout.piles.stock) + column
        while layout.piles.stock >> place & 1:
            card = int(problem.hidden.stock[place])
            cost += _cost_of_card(weights, card, beneath, fitting >> card & 1 != 0)
            beneath, fitting = beneath | 1 << card, rules.children[card]
            place += rules.columns
    return cost


@inlined
def _cost_of_card(weights: Weights, card: int, beneath: int, is_built: bool) -> int:
    lower = beneath & (1 << (card & ~3)) - 1
    is_on_own_suit = lower & _ACE_TO_KING << (card & 3) != 0
    if is_built:
        return weights.built_on_own_suit * is_on_own_suit
    own_suit = weights.unbuilt_on_own_suit * is_on_own_suit
    return weights.unbuilt + weights.unbuilt_on_lower * count(lower) + own_suit


@kernel
def appraise_face_down(problem: Problem, state: State) -> None:
    """Once for a deal, since they lie as they were dealt."""
    weights = problem.weights
    for column in range(problem.rules.columns):
        beneath = cost = 0
        problem.buried[column, 0] = problem.buried_cost[column, 0] = 0
        for depth in range(state.layout.face_down[column]):
            card = int(problem.hidden.face_down[column, depth])
            cost += weights.face_down + weights.face_down_on_another * depth
            cost += _cost_of_card(weights, card, beneath, False)
            beneath |= 1 << card
            problem.buried[column, depth + 1], problem.buried_cost[column, depth + 1] = (
                beneath,
                cost,
            )
