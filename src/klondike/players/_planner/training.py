"""Learning the weights by self-play, with temporal differences."""

from itertools import cycle
from typing import Annotated, NamedTuple

import numpy as np

from klondike.engine._bridge import position_under
from klondike.engine._compile import Array, Record, inlined, kernel
from klondike.engine._moves import DRAW, make
from klondike.engine._position import Position, lay_out
from klondike.engine._shuffle import STOCK_START, column_start, shuffle
from klondike.game._deal import COLUMNS
from klondike.game._rules import Rules
from klondike.game._scoring import scoring_scheme
from klondike.players._planner.explore import CLOSED, Choice, Tree, explore, new_tree, stops
from klondike.players._planner.features import PATTERNS
from klondike.players._planner.outlook import NOTHING, Outlook, look, suppose
from klondike.players._planner.rows import UNITS, aligned
from klondike.players._planner.schools import Course
from klondike.players._planner.value import final_value, nudge, value_of
from klondike.solver._state import State

_BATCH = 1000
_MOST_TURNS = 128


class _Lesson(NamedTuple):
    nodes: int
    rate: float
    trust: float
    wear: Array  # for each row, 1 and the squared errors that it has learned from


class _Turn(Record):
    state: State
    awaited: int
    unturned: int
    value: Annotated[float, np.float64]


def train(course: Course) -> tuple[Array, list[float]]:
    """The weights, and each batch's mean result. The same course always gives the same weights."""
    weights = aligned(np.random.RandomState(0).uniform(-0.01, 0.01, (PATTERNS, UNITS)))
    tree, turns, cards = new_tree(weights), _Turn.zeros(_MOST_TURNS), np.zeros(52, np.int64)
    wear, results = np.ones(PATTERNS), []
    for start, passes in zip(range(0, course.games, _BATCH), cycle(course.passes)):
        lesson = _Lesson(
            course.nodes, course.rate * (1 - 0.9 * start / course.games), course.trust, wear
        )
        deals = shuffle(course.first_seed + start + np.arange(_BATCH))
        position = position_under(Rules(course.draw, passes, True, scoring_scheme("vegas", 1)))
        results.append(_play_and_learn(deals, position, Outlook.new(), tree, turns, cards, lesson))
    weights[wear == 1] = 0
    return weights, [total / _BATCH for total in results]


@kernel
def _play_and_learn(
    deals: Array,
    position: Position,
    outlook: Outlook,
    tree: Tree,
    turns: Array,
    cards: Array,
    lesson: _Lesson,
) -> float:
    total = 0.0
    for deal in deals:
        _open(deal, position, outlook, tree.states[0], cards)
        played = used = 0
        while True:
            choice: Choice = tree.choices[explore(tree, outlook, lesson.nodes)]
            _learn_from_tree(tree, outlook, lesson)
            tree.states[0] = tree.states[choice.state]
            if stops(choice):
                break
            turn: _Turn = turns[played]
            turn.state, turn.awaited = tree.states[0], choice.awaited
            turn.unturned, turn.value = outlook.unturned, choice.value
            played += 1
            used = suppose(outlook, tree.states[0], choice.awaited, cards, used)

        target = final_value(outlook, tree.states[0])
        total += target
        for turn in turns[:played][::-1]:
            outlook.unturned = turn.unturned
            _learn(tree, outlook, turn.state, turn.awaited, target, lesson)
            target = lesson.trust * target + (1 - lesson.trust) * turn.value
    return total


@inlined
def _open(deal: Array, position: Position, outlook: Outlook, state: State, cards: Array) -> None:
    """The unseen cards come up in one order whichever pile is asked, which is just as random."""
    lay_out(position, deal)
    while position.visible.stock and not position.visible.pass_limit:
        make(position, DRAW)
    look(outlook, state, position.visible, position.memory)
    listed = 0
    for column in range(COLUMNS):
        for card in deal[column_start(column) : column_start(column) + column]:
            cards[listed] = card
            listed += 1
    for place in range(STOCK_START, 52):
        cards[listed + place - STOCK_START] = deal[place]


@inlined
def _learn_from_tree(tree: Tree, outlook: Outlook, lesson: _Lesson) -> None:
    """Each expanded position learns the best that the search found beyond it."""
    for index in range(tree.notes.states - 1, 0, -1):
        state: State = tree.states[index]
        found = tree.values[index]
        if tree.best_below[index] != CLOSED:
            found = tree.best_below[index]
            _learn(tree, outlook, state, NOTHING, found, lesson)
        tree.best_below[state.parent] = max(tree.best_below[state.parent], found)


@inlined
def _learn(
    tree: Tree, outlook: Outlook, state: State, awaited: int, target: float, lesson: _Lesson
) -> None:
    error = target - value_of(tree.judge, tree.weights, outlook, state, awaited)
    nudge(tree.judge, tree.weights, lesson.wear, error, lesson.rate)
