"""The learned value of a position, from 0 to 1: the chance of a win, or the share of cards home.

It is a network with one hidden layer, whose units are sums of the patterns' rows. Half of them
count for the position and half against. Only exactly rounded arithmetic is used, in a fixed
order, so every machine gets the same values and plays the same games.
"""

from typing import Annotated

import numpy as np

from klondike.engine._bits import count
from klondike.engine._cards import PACK
from klondike.engine._compile import Array, Record, inlined
from klondike.players._planner.features import Features, describe
from klondike.players._planner.outlook import Outlook
from klondike.players._planner.rows import UNITS, add_row
from klondike.solver._state import State

_SIGNS = np.repeat(np.array([1, -1], np.float32), UNITS // 2)
_ZERO = np.float32(0)


class Judge(Record):
    """Room to work in. It holds the last position that was valued."""

    features: Features
    units: Annotated[Array, np.float32, UNITS]


@inlined
def final_value(outlook: Outlook, state: State) -> float:
    """Under a pass limit the aim is cards home, as in Vegas. Otherwise it is a win."""
    return count(state.home) / 52 if outlook.game.limited else 1.0 * (state.home == PACK)


@inlined
def value_of(judge: Judge, weights: Array, outlook: Outlook, state: State, awaited: int) -> float:
    describe(outlook, state, awaited, judge.features)
    for unit in range(UNITS):
        judge.units[unit] = 0
    for pattern in judge.features.patterns[: judge.features.count]:
        add_row(judge.units, weights[pattern], 1)
    total = _ZERO
    for unit in range(UNITS // 2):
        total += max(judge.units[unit], _ZERO) - max(judge.units[unit + UNITS // 2], _ZERO)
    in_hand = final_value(outlook, state)
    return float(in_hand + (1 - in_hand) * (0.5 + 0.5 * total / np.sqrt(4.0 + total * total)))


@inlined
def nudge(judge: Judge, weights: Array, wear: Array, error: float, rate: float) -> None:
    """Move the last position's value towards its target. A much-used row moves less (AdaGrad)."""
    units, features = judge.units, judge.features
    for unit in range(UNITS):
        units[unit] = _SIGNS[unit] if units[unit] > 0 else _ZERO
    for pattern in features.patterns[: features.count]:
        wear[pattern] += error * error
        add_row(weights[pattern], units, rate * error / np.sqrt(wear[pattern]))
