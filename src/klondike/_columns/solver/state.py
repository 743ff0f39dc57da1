"""What is searched, and the positions that the search holds."""

from typing import Annotated

import numpy as np

from klondike._columns.layout import Cards, Hidden, Layout, Piles, card_at, size_of
from klondike._columns.rules import ColumnRules
from klondike._columns.solver.pruning import TWINS
from klondike._engine.compile import Array, Struct, inlined
from klondike._game.cards import PACK
from klondike._game.family import MOST_COLUMNS, MOST_PACKS

_BY_DEPTH = (MOST_COLUMNS, MOST_COLUMNS)


class Weights(Struct):
    """Of the terms of a position's cost. They order the search, and can change no verdict."""

    home: int
    face_down: int
    face_down_on_another: int
    unbuilt: int
    unbuilt_on_lower: int  # for each card of a lower rank beneath it
    unbuilt_on_own_suit: int  # if one of those is of its suit
    built_on_own_suit: int
    in_stock: int
    space: int
    passes: int  # this and the next count only under a limit
    in_waste: int
    idle_step: int  # if the last one only moved a built card, or returned one
    relaxed_rounds: int  # of its parent


class Problem(Struct):
    rules: ColumnRules
    hidden: Hidden
    weights: Weights
    pruning: int  # flags of ColumnPruning
    places_in_order: int  # the stock's first. The cards in the rest are loose
    loose_ranks: int  # a set of low cards, in an easier game

    # By column and number of face-down cards.
    buried: Annotated[Array, np.int64, _BY_DEPTH]  # the set of them
    buried_cost: Annotated[Array, np.int64, _BY_DEPTH]


class State(Struct):
    layout: Layout
    loose: Cards  # off the tableau, and to be had at any time


class Stored(Struct):
    """A state in a quarter of the room."""

    face_up: Annotated[Array, np.uint8, MOST_PACKS * len(PACK)]  # column after column
    sizes: Annotated[Array, np.uint8, MOST_COLUMNS]
    face_down: Annotated[Array, np.uint8, MOST_COLUMNS]
    entry: Annotated[int, np.int32]  # of the frontier, which says how it was reached
    piles: Piles
    loose: Cards


@inlined
def has_cards_to_deal(problem: Problem, state: State) -> bool:
    """Onto the columns. Until then it matters which card lies where."""
    return state.layout.piles.stock != 0 and not problem.rules.has_waste


@inlined
def twins_are_alike(problem: Problem, state: State) -> bool:
    """Can a child always slide to any free parent of its kind, and back, to no other effect?"""
    is_on = problem.pruning & TWINS != 0 and problem.rules.moves_only_runs != 0
    return is_on and not has_cards_to_deal(problem, state)


@inlined
def store(state: State, stored: Stored) -> None:
    layout, place = state.layout, 0
    for column in range(MOST_COLUMNS):
        stored.sizes[column], stored.face_down[column] = (
            layout.sizes[column],
            layout.face_down[column],
        )
        for depth in range(size_of(layout, column)):
            stored.face_up[place] = card_at(layout, column, depth)
            place += 1
    stored.piles, stored.loose = layout.piles, state.loose


@inlined
def restore(stored: Stored, state: State) -> None:
    layout, place = state.layout, 0
    for column in range(MOST_COLUMNS):
        layout.sizes[column], layout.face_down[column] = (
            stored.sizes[column],
            stored.face_down[column],
        )
        for depth in range(size_of(layout, column)):
            layout.face_up[column, depth] = stored.face_up[place]
            place += 1
    layout.piles, state.loose = stored.piles, stored.loose
