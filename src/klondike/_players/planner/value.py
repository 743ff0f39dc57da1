"""The learned value of a position, from 0 to 1: the chance of a win, or the share of cards home."""

from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np

from klondike._classic.cards import ALL_CARDS
from klondike._classic.state import State, places_in_order
from klondike._game.deal import STOCK_SIZE
from klondike._kernels.bits import count, lowest, scramble, without_lowest
from klondike._kernels.compile import Array, Struct, inlined
from klondike._players.planner.features import HOLE_PATTERNS, Features, describe
from klondike._players.planner.fixed_point import FixedPoint, convert, forward_in_fixed_point
from klondike._players.planner.information_set import InformationSet
from klondike._players.planner.network import Activations, Weights, forward
from klondike._players.planner.rows import CHANNELS, aligned, flat
from klondike._players.planner.settings import IN_FIXED_POINT

_REMEMBERED = 2**15
_PLACE_FACTORS = np.random.RandomState(0).randint(2**64, size=STOCK_SIZE, dtype=np.uint64)

FOLDER = Path(__file__).parent / "weights"


class _Remembered(Struct):
    key: Annotated[np.uint64, np.uint64]
    value: Annotated[float, np.float64]


class Evaluator(Struct):
    fixed_point: FixedPoint
    weights: Weights
    activations: Activations
    is_fixed: int  # or else it works in floats, as it must while it learns
    features: Features

    # Samples of rival plans often meet in one position. Clear them if the weights change.
    remembered: Annotated[Array, _Remembered.dtype(), _REMEMBERED]


@inlined
def final_value(known: InformationSet, state: State) -> float:
    """The value of stopping here. The aim is a win, or cards home under a pass limit."""
    return count(state.home) / 52 if known.problem.limited else 1.0 * (state.home == ALL_CARDS)


@inlined
def value_of(evaluator: Evaluator, known: InformationSet, state: State, awaited: int) -> float:
    key = position_key(known, state, awaited)
    slot: _Remembered = evaluator.remembered[key % np.uint64(_REMEMBERED)]
    if slot.key != key:
        features, weights, room = evaluator.features, evaluator.weights, evaluator.activations
        describe(known, state, awaited, features)
        if evaluator.is_fixed:
            to_come = forward_in_fixed_point(evaluator.fixed_point, weights, features, room)
        else:
            to_come = forward(weights, features, room)
        in_hand = final_value(known, state)
        slot.key, slot.value = key, in_hand + (1 - in_hand) * to_come
    return slot.value


@inlined
def position_key(known: InformationSet, state: State, awaited: int) -> np.uint64:
    """A hash of all that the value depends on, under one set of rules."""
    key = scramble(known.holes << 32 | state.waste << 8 | state.redeals << 3 | awaited)
    for cards in (state.bases, state.built, state.home, state.stock):
        key = scramble(key ^ np.uint64(cards))
    bases, depths = state.bases, 0
    while bases:
        bases, depths = without_lowest(bases), depths << 3 | known.face_down[lowest(bases)]
    places, order = places_in_order(known.problem, state) & ~known.holes, np.uint64(depths)
    while places:
        place = lowest(places)
        order += np.uint64(lowest(known.problem.card_at[place]) + 1) * _PLACE_FACTORS[place]
        places = without_lowest(places)
    return scramble(key ^ order)


def new_evaluator(weight_set: str) -> Evaluator:
    evaluator: Evaluator = aligned(Evaluator)
    set_weights(evaluator.weights, stored_weights(FOLDER, weight_set))
    convert(evaluator.weights, evaluator.fixed_point)
    evaluator.is_fixed = weight_set in IN_FIXED_POINT
    return evaluator


def set_weights(weights: Weights, stored: Array) -> None:
    """A set that was learned without holes has no rows for their patterns, which come first."""
    left_out = len(flat(weights)) - len(stored)
    if left_out not in (0, HOLE_PATTERNS * CHANNELS):
        raise ValueError("the stored weights do not fit the planner: run `make weights`")
    flat(weights)[left_out:] = stored


@cache
def stored_weights(folder: Path, weight_set: str) -> Array:
    with np.load(folder / f"{weight_set}.npz") as file:
        return np.asarray(file["weights"], np.float32)
