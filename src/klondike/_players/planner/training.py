"""Learning the weights by self-play, with temporal differences."""

from itertools import cycle
from typing import Annotated, NamedTuple

import numpy as np

from klondike._engine.bridge import position_under
from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._engine.moves import DRAW, make
from klondike._engine.position import PackedPosition, lay_out
from klondike._engine.shuffle import STOCK_START, column_start, shuffle
from klondike._game.deal import COLUMNS
from klondike._game.rules import Rules
from klondike._game.scoring import scoring_scheme
from klondike._players.planner.explore import CLOSED, Choice, Tree, explore, new_tree, stops
from klondike._players.planner.features import PATTERNS
from klondike._players.planner.information_set import NOTHING, InformationSet, look, suppose
from klondike._players.planner.rows import UNITS, aligned
from klondike._players.planner.settings import Training
from klondike._players.planner.value import adagrad_step, final_value, value_of
from klondike._solver.state import State

_BATCH = 1000
_MOST_TURNS = 128


class _Learner(NamedTuple):
    nodes: int
    rate: float
    td_lambda: float
    squared_errors: Array  # AdaGrad's sum for each row, which starts at 1


class _Turn(Struct):
    state: State
    awaited: int
    unturned: int
    value: Annotated[float, np.float64]


def train(training: Training) -> tuple[Array, list[float]]:
    """The weights, and each batch's mean result. The same settings give the same weights."""
    weights = aligned(np.random.RandomState(0).uniform(-0.01, 0.01, (PATTERNS, UNITS)))
    tree, turns, cards = new_tree(weights), _Turn.zeros(_MOST_TURNS), np.zeros(52, np.int64)
    squared_errors, results = np.ones(PATTERNS), []
    for start, passes in zip(range(0, training.games, _BATCH), cycle(training.passes)):
        learner = _Learner(
            training.nodes,
            training.rate * (1 - 0.9 * start / training.games),
            training.td_lambda,
            squared_errors,
        )
        deals = shuffle(training.first_seed + start + np.arange(_BATCH))
        position = position_under(Rules(training.draw, passes, True, scoring_scheme("vegas", 1)))
        results.append(
            _play_and_learn(deals, position, InformationSet.new(), tree, turns, cards, learner)
        )
    weights[squared_errors == 1] = 0
    return weights, [total / _BATCH for total in results]


@kernel
def _play_and_learn(
    deals: Array,
    position: PackedPosition,
    known: InformationSet,
    tree: Tree,
    turns: Array,
    cards: Array,
    learner: _Learner,
) -> float:
    total = 0.0
    for deal in deals:
        _open(deal, position, known, tree.states[0], cards)
        played = used = 0
        while True:
            choice: Choice = tree.choices[explore(tree, known, learner.nodes)]
            _learn_from_tree(tree, known, learner)
            tree.states[0] = tree.states[choice.state]
            if stops(choice):
                break
            turn: _Turn = turns[played]
            turn.state, turn.awaited = tree.states[0], choice.awaited
            turn.unturned, turn.value = known.unturned, choice.value
            played += 1
            used = suppose(known, tree.states[0], choice.awaited, cards, used)

        target = final_value(known, tree.states[0])
        total += target
        for turn in turns[:played][::-1]:
            known.unturned = turn.unturned
            _learn(tree, known, turn.state, turn.awaited, target, learner)
            target = learner.td_lambda * target + (1 - learner.td_lambda) * turn.value
    return total


@inlined
def _open(
    deal: Array, position: PackedPosition, known: InformationSet, state: State, cards: Array
) -> None:
    """The unseen cards come up in one order whichever pile is asked, which is just as random."""
    lay_out(position, deal)
    while position.visible.stock and not position.visible.pass_limit:
        make(position, DRAW)
    look(known, state, position.visible, position.memory)
    listed = 0
    for column in range(COLUMNS):
        for card in deal[column_start(column) : column_start(column) + column]:
            cards[listed] = card
            listed += 1
    for place in range(STOCK_START, 52):
        cards[listed + place - STOCK_START] = deal[place]


@inlined
def _learn_from_tree(tree: Tree, known: InformationSet, learner: _Learner) -> None:
    """Each expanded position learns the best that the search found beyond it."""
    for index in range(tree.notes.states - 1, 0, -1):
        state: State = tree.states[index]
        found = tree.values[index]
        if tree.best_below[index] != CLOSED:
            found = tree.best_below[index]
            _learn(tree, known, state, NOTHING, found, learner)
        tree.best_below[state.parent] = max(tree.best_below[state.parent], found)


@inlined
def _learn(
    tree: Tree, known: InformationSet, state: State, awaited: int, target: float, learner: _Learner
) -> None:
    error = target - value_of(tree.activations, tree.weights, known, state, awaited)
    adagrad_step(tree.activations, tree.weights, learner.squared_errors, error, learner.rate)
