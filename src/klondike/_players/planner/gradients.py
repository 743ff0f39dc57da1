"""Improving the weights: the slope of the network's score for each, and a step against it.

The step is Muon's (Jordan and others, 2024) for matrices, and Adam's for the rest. No sum is left
to NumPy, whose order of adding depends on the processor.
"""

from math import fsum, sqrt
from typing import Annotated

import numpy as np

from klondike._kernels.compile import Array, Struct, inlined, kernel
from klondike._players.planner.features import PATTERNS_A_CARD, WHOLE, Features
from klondike._players.planner.network import (
    CONVERSES,
    LAYERS,
    POOL_OF_SITE,
    POOL_SHARE,
    POOLS,
    Activations,
    Passing,
    Weights,
    pass_messages,
)
from klondike._players.planner.rows import (
    CHANNELS,
    Row,
    add_to,
    broadcast,
    flat,
    fma,
    load,
    store,
    two_products,
    where_positive,
)

_BETA_1, _BETA_2 = np.float32(0.9), np.float32(0.999)
_TINY = np.float32(1e-15)  # keeps an unused weight's moments from going subnormal, which is slow
_WARM_UP = 200  # steps
_MUON_PACE = 2  # times Adam's rate
_QUINTIC = 3.4445, -4.775, 2.0315  # Muon's own, for five Newton-Schulz steps


# The slopes, by backpropagation


class Backward(Struct):
    """Room for the backward pass. In both sets of weights, converse relations change places."""

    transposed: Weights  # all but the embeddings
    slopes: Weights  # summed over a minibatch
    cards: Annotated[Array, np.float32, (52, CHANNELS)]
    updates: Annotated[Array, np.float32, (52, CHANNELS)]
    heard: Annotated[Array, np.float32, (52, CHANNELS)]
    said: Annotated[Array, np.float32, (52, CHANNELS)]
    pools: Annotated[Array, np.float32, (POOLS, CHANNELS)]
    hidden: Annotated[Array, np.float32, CHANNELS]


def begin_minibatch(weights: Weights, backward: Backward) -> None:
    transposed = backward.transposed
    transposed.relations[:] = weights.relations[:, CONVERSES]
    transposed.matrices[:] = weights.matrices.transpose(0, 2, 1)
    transposed.hidden_matrices[:] = weights.hidden_matrices.transpose(0, 2, 1)
    transposed.output[:] = weights.output


def end_minibatch(backward: Backward) -> None:
    backward.slopes.relations[:] = backward.slopes.relations[:, CONVERSES]


@kernel
def backpropagate(
    features: Features, activations: Activations, error: float, backward: Backward
) -> None:
    """Add the slopes, times the error, for the position that left these activations."""
    _back_through_score(features, activations, broadcast(error), backward)
    for layer in range(LAYERS - 1, -1, -1):
        _back_through_layer(features, activations, layer, backward)
    whole = broadcast(0)
    for card in range(features.first, 52):
        _add_to_embeddings(features, card, load(backward.cards[card]), backward.slopes)
        whole = whole + load(backward.cards[card])
    _add_to_embeddings(features, WHOLE, whole, backward.slopes)


@inlined
def _add_to_embeddings(features: Features, card: int, slope: Row, slopes: Weights) -> None:
    for slot in range(PATTERNS_A_CARD):
        add_to(slopes.embeddings[features.patterns[card, slot]], slope)
    if features.has_holes:
        add_to(slopes.embeddings[features.hole_patterns[card]], slope)


@inlined
def _back_through_score(
    features: Features, activations: Activations, error: Row, backward: Backward
) -> None:
    transposed, slopes = backward.transposed, backward.slopes
    add_to(slopes.output, error * load(activations.hidden))
    hidden = where_positive(load(activations.hidden), error * load(transposed.output))
    store(backward.hidden, hidden)
    add_to(slopes.hidden_bias, hidden)
    for pool in range(POOLS):
        slope = broadcast(0)
        for channel in range(CHANNELS):
            pooled = broadcast(activations.pools[pool, channel])
            add_to(slopes.hidden_matrices[pool, channel], pooled * hidden)
            row = load(transposed.hidden_matrices[pool, channel])
            slope = fma(broadcast(backward.hidden[channel]), row, slope)
        store(backward.pools[pool], slope * broadcast(POOL_SHARE))
    for card in range(features.first, 52):
        store(backward.cards[card], load(backward.pools[POOL_OF_SITE[features.site[card]]]))


@inlined
def _back_through_layer(
    features: Features, activations: Activations, layer: int, backward: Backward
) -> None:
    transposed, slopes, updates = backward.transposed, backward.slopes, backward.updates
    for card in range(features.first, 52):
        update = where_positive(load(activations.updates[layer, card]), load(backward.cards[card]))
        store(updates[card], update)
        add_to(slopes.biases[layer], update)
    for channel in range(0, CHANNELS, 2):
        one, other = two_products(activations.heard[layer].T, channel, updates, features.first, 52)
        add_to(slopes.matrices[layer, channel], one)
        add_to(slopes.matrices[layer, channel + 1], other)
    for card in range(features.first, 52, 2):
        one, other = two_products(updates, card, transposed.matrices[layer], 0, CHANNELS)
        store(backward.heard[card], one)
        store(backward.heard[card + 1], other)

    weights, said_forward = transposed.relations[layer], activations.cards[layer]
    pass_messages(
        features,
        Passing(
            backward.heard, backward.said, weights, True, said_forward, slopes.relations[layer]
        ),
    )
    for card in range(features.first, 52):
        add_to(backward.cards[card], load(backward.said[card]))


# The step


class Optimizer:
    def __init__(self, weights: Weights, weight_decay: float, epsilon: float) -> None:
        self._weight_decay, self._epsilon = weight_decay, np.float32(epsilon)
        self._weights, self._momentum = weights, Weights.new()
        self._second_moments = np.zeros_like(flat(weights))
        self._steps, self._bias = 0, 1.0

    def step(self, slopes: Weights, rate: float) -> None:
        """It leaves the slopes at 0. Muon takes the momentum as it was before these slopes."""
        self._steps, self._bias = self._steps + 1, self._bias * float(_BETA_2)
        rate *= min(1, self._steps / _WARM_UP)
        weights = flat(self._weights)
        weights *= 1 - rate * self._weight_decay
        stepped = [
            matrix - _MUON_PACE * rate * _orthogonalised(momentum)
            for matrix, momentum in zip(
                *map(_matrices, (self._weights, self._momentum)), strict=True
            )
        ]
        moments = flat(self._momentum), self._second_moments
        _adam(
            weights, flat(slopes), moments, np.float32(rate * sqrt(1 - self._bias)), self._epsilon
        )
        for matrix, after in zip(_matrices(self._weights), stepped, strict=True):
            matrix[:] = after


def _matrices(weights: Weights) -> list[Array]:
    return [*weights.matrices, weights.hidden_matrices.reshape(-1, CHANNELS)]


@kernel
def _adam(
    weights: Array,
    slopes: Array,
    moments: tuple[Array, Array],
    rate: np.float32,
    epsilon: np.float32,
) -> None:
    first, second = moments
    for index in range(len(weights)):
        slope, slopes[index] = slopes[index] + _TINY, 0
        first[index] = slope + _BETA_1 * (first[index] - slope)
        second[index] = slope * slope + _BETA_2 * (second[index] - slope * slope)
        weights[index] -= rate * first[index] / (np.sqrt(second[index]) + epsilon)


def _orthogonalised(matrix: Array) -> Array:
    a, b, c = _QUINTIC
    matrix = matrix / (sqrt(fsum(_product(matrix.T, matrix).diagonal())) + _TINY)
    for _ in range(5):
        gram = _product(matrix.T, matrix)
        matrix = a * matrix + _product(matrix, b * gram + c * _product(gram, gram))
    return matrix


def _product(left: Array, right: Array) -> Array:
    product = np.empty((len(left), CHANNELS), np.float32)
    _multiply(left, right, product)
    return product


@kernel
def _multiply(left: Array, right: Array, product: Array) -> None:
    for row in range(0, len(left), 2):
        one, other = two_products(left, row, right, 0, len(right))
        store(product[row], one)
        store(product[row + 1], other)
