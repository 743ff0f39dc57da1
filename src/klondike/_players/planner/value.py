"""The learned value of a position, from 0 to 1: the chance of a win, or the share of cards home."""

from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np

from klondike._classic.cards import ALL_CARDS
from klondike._classic.state import State, places_in_order
from klondike._kernels.bits import count, lowest, scramble, without_lowest
from klondike._kernels.compile import Array, Struct, inlined
from klondike._players.planner.features import HOLE_PATTERNS, Features, describe
from klondike._players.planner.information_set import InformationSet
from klondike._players.planner.network import Activations, Weights, forward
from klondike._players.planner.rows import CHANNELS, aligned, flat

_REMEMBERED = 2**15

FOLDER = Path(__file__).parent / "weights"


class Evaluator(Struct):
    weights: Weights
    activations: Activations
    features: Features

    # Samples of rival plans often meet in one position. Clear the keys if the weights change.
    keys: Annotated[Array, np.uint64, _REMEMBERED]
    values: Annotated[Array, np.float64, _REMEMBERED]


@inlined
def final_value(known: InformationSet, state: State) -> float:
    """The value of stopping here. The aim is a win, or cards home under a pass limit."""
    return count(state.home) / 52 if known.problem.limited else 1.0 * (state.home == ALL_CARDS)


@inlined
def value_of(evaluator: Evaluator, known: InformationSet, state: State, awaited: int) -> float:
    key = position_key(known, state, awaited)
    slot = key % np.uint64(_REMEMBERED)
    if evaluator.keys[slot] != key:
        describe(known, state, awaited, evaluator.features)
        to_come = forward(evaluator.weights, evaluator.features, evaluator.activations)
        in_hand = final_value(known, state)
        evaluator.keys[slot], evaluator.values[slot] = key, in_hand + (1 - in_hand) * to_come
    return float(evaluator.values[slot])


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
        card = known.problem.card_at[lowest(places)]
        order += scramble(lowest(card) << 8 | lowest(places) + 1)
        places = without_lowest(places)
    return scramble(key ^ order)


def new_evaluator(weight_set: str) -> Evaluator:
    evaluator: Evaluator = aligned(Evaluator)
    set_weights(evaluator.weights, stored_weights(FOLDER, weight_set))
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
