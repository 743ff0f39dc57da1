"""A step against the slopes: Muon (Jordan and others, 2024) for matrices, and Adam for the rest.

No sum is left to NumPy, whose order of adding depends on the processor.
"""

from math import fsum, sqrt

import numpy as np

from klondike._engine.compile import Array, kernel
from klondike._players.planner.network import Weights
from klondike._players.planner.rows import CHANNELS, flat, store, two_products

_BETA_1, _BETA_2 = np.float32(0.9), np.float32(0.999)
_TINY = np.float32(1e-15)  # keeps an unused weight's moments from going subnormal, which is slow
_WARM_UP = 200  # steps
_MUON_PACE = 2  # times Adam's rate
_QUINTIC = 3.4445, -4.775, 2.0315  # Muon's own, for five Newton-Schulz steps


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
