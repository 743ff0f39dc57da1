"""The learned value of a position, from 0 to 1: the chance of a win, or the share of cards home.

It is a network with one hidden layer, whose units are sums of the patterns' rows. Half of them
count for the position and half against. Only exactly rounded arithmetic is used, in a fixed
order, so every machine gets the same values and plays the same games.
"""

from typing import Annotated

import numpy as np

from klondike._engine.bits import count
from klondike._engine.cards import ALL_CARDS
from klondike._engine.compile import Array, Struct, inlined
from klondike._players.planner.features import Features, describe
from klondike._players.planner.information_set import InformationSet
from klondike._players.planner.rows import UNITS, add_row
from klondike._solver.state import State

_SIGNS = np.repeat(np.array([1, -1], np.float32), UNITS // 2)
_ZERO = np.float32(0)


class Activations(Struct):
    """Room to work in. It holds the last position that was valued."""

    features: Features
    units: Annotated[Array, np.float32, UNITS]


@inlined
def final_value(known: InformationSet, state: State) -> float:
    """Under a pass limit the aim is cards home, as in Vegas. Otherwise it is a win."""
    return count(state.home) / 52 if known.problem.limited else 1.0 * (state.home == ALL_CARDS)


@inlined
def value_of(
    activations: Activations, weights: Array, known: InformationSet, state: State, awaited: int
) -> float:
    describe(known, state, awaited, activations.features)
    for unit in range(UNITS):
        activations.units[unit] = 0
    for pattern in activations.features.patterns[: activations.features.count]:
        add_row(activations.units, weights[pattern], 1)
    total = _ZERO
    for unit in range(UNITS // 2):
        total += max(activations.units[unit], _ZERO) - max(
            activations.units[unit + UNITS // 2], _ZERO
        )
    in_hand = final_value(known, state)
    return float(in_hand + (1 - in_hand) * (0.5 + 0.5 * total / np.sqrt(4.0 + total * total)))


@inlined
def adagrad_step(
    activations: Activations, weights: Array, squared_errors: Array, error: float, rate: float
) -> None:
    """Move the last position's value towards its target. A much-used row moves less (AdaGrad)."""
    units, features = activations.units, activations.features
    for unit in range(UNITS):
        units[unit] = _SIGNS[unit] if units[unit] > 0 else _ZERO
    for pattern in features.patterns[: features.count]:
        squared_errors[pattern] += error * error
        add_row(weights[pattern], units, rate * error / np.sqrt(squared_errors[pattern]))
