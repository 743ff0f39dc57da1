"""Reading a line off a stack of states, as the cards that move."""

from typing import Annotated

import numpy as np

from klondike._engine.bits import highest, lowest, without_lowest
from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._game.cards import PACK
from klondike._solver.intents import Intent
from klondike._solver.slots import suit_up_to
from klondike._solver.state import NO_CARD, Problem, State, settle_one
from klondike._solver.successors import finish_step

_MOST_STEPS = 128 * 52  # without RAISE each return is a step, between any two final ones
_MOST_CARDS = 256 * 3 * 52  # with it, in one step a card can come back and go home again


class Line(Struct):
    cards: Annotated[Array, np.int64, _MOST_CARDS]
    goes_home: Annotated[Array, np.uint8, _MOST_CARDS]  # or else it is built
    length: int
    path: Annotated[Array, np.int64, _MOST_STEPS]


def intents_in(line: Line) -> list[Intent]:
    steps = zip(line.cards[: line.length].tolist(), line.goes_home, strict=False)
    return [Intent(PACK[card], bool(goes_home)) for card, goes_home in steps]


@kernel
def read_line(problem: Problem, state: State, stack: Array, last: int, line: Line) -> None:
    """The line to a state on the stack, from its root as that was before it settled.

    Each step is made again on `state`, to see the order in which its cards settle.
    """
    steps = line.length = 0
    while stack[last].card != NO_CARD:
        if steps == _MOST_STEPS:
            raise OverflowError("a line has more steps than there is room for")
        line.path[steps], last = last, stack[last].parent
        steps += 1
    _settle(problem, state, line)
    for index in range(steps - 1, -1, -1):
        _make(problem, state, stack[line.path[index]], line)
        _settle(problem, state, line)


@inlined
def _make(problem: Problem, state: State, step: State, line: Line) -> None:
    card, built = step.card, step.built_by_move
    parents = built & ~state.built & ~(1 << card)
    while parents:
        _add(line, highest(parents), False)
        parents ^= 1 << highest(parents)
    homeward = 0 if 1 << card & built else suit_up_to(card) & ~state.home
    state.card, state.built, state.home = card, built, state.home & ~built | homeward
    finish_step(problem, state, state.stock)
    if homeward == 0:
        _add(line, card, False)
    while homeward:
        _add(line, lowest(homeward), True)
        homeward = without_lowest(homeward)


@inlined
def _settle(problem: Problem, state: State, line: Line) -> None:
    card = settle_one(problem, state)
    while card:
        _add(line, lowest(card), True)
        card = settle_one(problem, state)


@inlined
def _add(line: Line, card: int, goes_home: bool) -> None:
    line.cards[line.length], line.goes_home[line.length] = card, goes_home
    line.length += 1
