"""Rollouts: a quick planner plays a position to its end, once for each way its cards may lie.

It is as blind as the real one. A stock or waste card that it has not seen is a *hole*. It looks at
the holes if a trip through the stock is free, and else plans on a guess until one shows.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._classic.cards import ALL_CARDS
from klondike._classic.position import (
    DRAW,
    REDEAL,
    UNLIMITED,
    UNSEEN,
    Memory,
    PackedPosition,
    Visible,
    can_redeal,
    make,
)
from klondike._game.deal import STOCK_SIZE
from klondike._game.rules import Rules
from klondike._kernels.bits import count, highest, lowest, without_lowest
from klondike._kernels.compile import Array, Struct, inlined, kernel, template
from klondike._players.habits import NO_MOVE, RandomState, roll
from klondike._players.planner.explore import Tree, explore, new_tree
from klondike._players.planner.information_set import look
from klondike._players.planner.planning import Workspace, adopt_plan, drop_plan, follow_plan
from klondike._players.planner.settings import weight_set_for
from klondike._players.planner.value import new_evaluator

_LAMBDA = 0.8
_MOST_MOVES = 5000


class RolloutRow(Struct):
    cards_home: int
    score: int
    # TD(lambda)'s mean of the values on the way and the result. It is far steadier than the result.
    lambda_return: Annotated[float, np.float64]


class Guess(Struct):
    memory: Memory  # with the holes filled in
    random_state: RandomState


class QuickPlanner(NamedTuple):
    workspace: Workspace
    tree: Tree
    guess: Guess


def new_quick_planner(rules: Rules) -> QuickPlanner:
    return QuickPlanner(
        Workspace.new(), new_tree(new_evaluator(weight_set_for(rules))), Guess.new()
    )


@kernel
def roll_out(positions: Array, plan: Array, planner: QuickPlanner, nodes: int, rows: Array) -> None:
    """Make the plan's moves in each position, and play on."""
    for index in range(len(positions)):
        for move in plan:
            _make_and_look(positions[index], move)
        planner.guess.random_state.state = np.uint64(0)
        _play_on(positions[index], planner, nodes, rows[index])


@inlined
def search(visible: Visible, memory: Memory, planner: QuickPlanner, nodes: int) -> int:
    """Fill the tree with choices, and return the best."""
    workspace, tree, guess = planner
    _fill_holes(visible, memory, guess)
    look(workspace.known, workspace.seen, visible, guess.memory)
    tree.states[0] = workspace.seen
    return explore(tree, workspace.known, nodes)


@template
def _play_on(position: PackedPosition, planner: QuickPlanner, nodes: int, row: RolloutRow) -> None:
    visible, memory, workspace = position.visible, position.memory, planner.workspace
    holes, weight, row.lambda_return = -1, 1.0, 0.0
    while visible.home != ALL_CARDS and position.moves < _MOST_MOVES:
        if holes and holes != _holes(visible, memory):
            holes = _holes(visible, memory)
            drop_plan(workspace)
        move = follow_plan(visible, workspace)
        if holes and _trip_is_free(visible):
            move = DRAW if visible.stock else REDEAL
        if move == NO_MOVE:
            chosen = search(visible, memory, planner, nodes)
            adopt_plan(workspace, planner.tree, chosen)
            row.lambda_return += weight * (1 - _LAMBDA) * planner.tree.choices[chosen].value
            weight *= _LAMBDA
            move = follow_plan(visible, workspace)
        if move < 0 and not (holes and can_redeal(visible)):
            break
        _make_and_look(position, REDEAL if move < 0 else move)
    row.cards_home, row.score = count(visible.home), position.score
    is_won = visible.home == ALL_CARDS
    row.lambda_return += weight * (row.cards_home / 52 if visible.pass_limit else 1.0 * is_won)


@inlined
def _make_and_look(position: PackedPosition, move: int) -> None:
    make(position, move)
    if position.visible.waste:
        position.memory.turned[highest(position.visible.waste)] = lowest(position.visible.waste_top)


@inlined
def _holes(visible: Visible, memory: Memory) -> int:
    places = 0
    for place in range(STOCK_SIZE):
        places |= (memory.turned[place] == UNSEEN) << place
    return places & (visible.stock | visible.waste)


@inlined
def _trip_is_free(visible: Visible) -> bool:
    """Would a later pass show again all that this one still can?"""
    is_in_step = visible.stock == 0 or count(visible.waste) % visible.draw == 0
    return visible.pass_limit == UNLIMITED and is_in_step


@inlined
def _fill_holes(visible: Visible, memory: Memory, guess: Guess) -> None:
    holes, unseen = _holes(visible, memory), ALL_CARDS & ~(visible.face_up | visible.home)
    for place in range(STOCK_SIZE):
        guess.memory.turned[place] = memory.turned[place]
        if 1 << place & (visible.stock | visible.waste) & ~holes:
            unseen ^= 1 << memory.turned[place]
    if visible.pass_limit != UNLIMITED and visible.stock & ~holes == 0:
        holes &= ~visible.stock  # it has learned to value a draw from a stock that is all unseen
    while holes:
        cards = unseen
        for _ in range(roll(guess.random_state, count(unseen))):
            cards = without_lowest(cards)
        guess.memory.turned[lowest(holes)] = lowest(cards)
        unseen ^= cards & -cards
        holes = without_lowest(holes)
