"""What the general solver searches, how it prunes and orders the search, and its positions."""

from collections.abc import Mapping
from enum import IntFlag, auto
from typing import Annotated

import numpy as np

from klondike._classic.bridge import take_aim
from klondike._game.cards import PACK
from klondike._game.deal import MOST_COLUMNS, MOST_PACKS
from klondike._game.rules import Rules
from klondike._game.verdicts import Aim
from klondike._general.layout import (
    Cards,
    ColumnRules,
    Hidden,
    Layout,
    Piles,
    card_at,
    rules_for,
    size_of,
)
from klondike._kernels.bits import count
from klondike._kernels.compile import Array, Struct, inlined

# The weights of a cost in three kinds of game: with a waste, with a stock that is dealt onto the
# columns, and where any pile may move. They were found on seeds 20,001 to 28,000, most of them by
# an evolution strategy.
_WEIGHTS = {
    "home": (-26, -31, -31),
    "face_down": (147, 133, 123),
    "face_down_on_another": (16, -8, 13),
    "unbuilt": (-23, 150, 115),
    "unbuilt_on_lower": (19, 23, 10),
    "unbuilt_on_own_suit": (-30, 57, -26),
    "built_on_own_suit": (18, -4, 24),
    "in_stock": (85, -55, 0),
    "space": (-9, 41, -32),
    "passes": (1100, 0, 0),
    "in_waste": (70, 0, 0),
    "idle_step": (0, 1000, 0),
    "relaxed_rounds": (44, 9, 60),
}

_PACK_SIZE = len(PACK)
_BY_DEPTH = (MOST_COLUMNS, MOST_COLUMNS)


class ColumnPruning(IntFlag):
    """The rules of pruning. Each can be switched off, to test the others against it."""

    TWINS = auto()
    SAFE_CARDS = auto()
    LOOSE_STOCK = auto()
    ON_DEMAND = auto()
    BLOCKED = auto()
    FORGIVING = auto()


EVERY_RULE = ~ColumnPruning(0)

# A kernel needs the flags as plain numbers.
TWINS = ColumnPruning.TWINS.value
SAFE_CARDS = ColumnPruning.SAFE_CARDS.value
ON_DEMAND = ColumnPruning.ON_DEMAND.value
BLOCKED = ColumnPruning.BLOCKED.value


def weights_for(rules: Rules) -> dict[str, int]:
    """They make the search quick, and can change no verdict."""
    kind = 0
    if not rules.patience.has_waste:
        kind = 1 if rules.patience.moves_only_runs else 2
    return {term: weights[kind] for term, weights in _WEIGHTS.items()}


# The problem and its positions


class CostWeights(Struct):
    """The weight of each term of a position's cost."""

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
    moves_left: int  # at the least, in a search for a short win


class ColumnProblem(Struct):
    """All that no move changes: the rules, the hidden cards, and the pruning in force."""

    rules: ColumnRules
    hidden: Hidden
    weights: CostWeights
    target: int  # these three are an Aim: a line wins with so many cards home at once,
    counted: int  # from among this set,
    sought: int  # or with one of this set turned up
    pruning: int  # flags of ColumnPruning
    cards_in_order: int  # the whole stock, or none if its cards are loose

    # By column and number of face-down cards.
    buried: Annotated[Array, np.int64, _BY_DEPTH]  # the set of them
    buried_cost: Annotated[Array, np.int64, _BY_DEPTH]


class ColumnState(Struct):
    layout: Layout
    loose: Cards  # off the tableau, and to be had at any time


class StoredState(Struct):
    """A state in a third of the room."""

    face_up: Annotated[Array, np.uint8, MOST_PACKS * _PACK_SIZE]  # column after column
    sizes: Annotated[Array, np.uint8, MOST_COLUMNS]
    face_down: Annotated[Array, np.uint8, MOST_COLUMNS]
    entry: Annotated[int, np.int32]  # of the frontier, which says how it was reached
    piles: Piles
    loose: Cards


def problem_under(
    rules: Rules, pruning: ColumnPruning, weights: Mapping[str, int]
) -> ColumnProblem:
    problem: ColumnProblem = ColumnProblem.new()
    problem.rules, problem.pruning = rules_for(rules), pruning
    take_aim(problem, Aim(rules.patience.cards))
    all_in_reach = rules.patience.has_waste and rules.draw == 1 and rules.passes is None
    is_loose = all_in_reach and ColumnPruning.LOOSE_STOCK in pruning
    problem.cards_in_order = 0 if is_loose else rules.patience.stock_size
    for term, weight in weights.items():
        setattr(problem.weights, term, weight)
    return problem


@inlined
def is_won(problem: ColumnProblem, state: ColumnState) -> bool:
    layout, face_down = state.layout, 0
    for column in range(problem.rules.columns if problem.sought else 0):
        face_down |= problem.buried[column, layout.face_down[column]]
    return meets_aim(problem, layout.piles.home.once, layout.piles.home.twice, ~face_down)


@inlined
def meets_aim(problem: ColumnProblem, home_once: int, home_twice: int, face_up: int) -> bool:
    home = count(home_once & problem.counted)
    home += count(home_twice & problem.counted) if problem.rules.packs > 1 else 0
    return home >= problem.target or face_up & problem.sought != 0


@inlined
def wants_every_card(problem: ColumnProblem) -> bool:
    return problem.target == problem.rules.packs * _PACK_SIZE


@inlined
def has_cards_to_deal(problem: ColumnProblem, state: ColumnState) -> bool:
    """Are cards still to be dealt onto the columns? Until then it matters which lies where."""
    return state.layout.piles.stock != 0 and not problem.rules.has_waste


@inlined
def twins_are_alike(problem: ColumnProblem, state: ColumnState) -> bool:
    """Can a child always slide to any free parent of its kind, and back, to no other effect?"""
    is_on = problem.pruning & TWINS != 0 and problem.rules.moves_only_runs != 0
    return is_on and not has_cards_to_deal(problem, state)


@inlined
def store(state: ColumnState, stored: StoredState) -> None:
    layout, place = state.layout, 0
    for column in range(MOST_COLUMNS):
        stored.sizes[column] = layout.sizes[column]
        stored.face_down[column] = layout.face_down[column]
        for depth in range(size_of(layout, column)):
            stored.face_up[place] = card_at(layout, column, depth)
            place += 1
    stored.piles, stored.loose = layout.piles, state.loose


@inlined
def restore(stored: StoredState, state: ColumnState) -> None:
    layout, place = state.layout, 0
    for column in range(MOST_COLUMNS):
        layout.sizes[column] = stored.sizes[column]
        layout.face_down[column] = stored.face_down[column]
        for depth in range(size_of(layout, column)):
            layout.face_up[column, depth] = stored.face_up[place]
            place += 1
    layout.piles, state.loose = stored.piles, stored.loose
