"""A graph network whose nodes are the cards.

A card starts as the sum of its patterns' rows. In each layer it hears from its relations, and adds
what it makes of that. The cards are then pooled by where they lie, and a hidden layer scores them.
"""

from typing import Annotated, NamedTuple

import numpy as np

from klondike._kernels.compile import Array, Struct, inlined, kernel
from klondike._players.planner.features import PATTERNS, PATTERNS_A_CARD, WHOLE, Features
from klondike._players.planner.rows import (
    CHANNELS,
    Row,
    add_to,
    broadcast,
    fma,
    load,
    store,
    two_products,
    where_positive,
)

RELATIONS = 9
ITSELF, KIND, ALL, PARENTS, CHILDREN, LOWER, HIGHER, LATER, EARLIER = range(RELATIONS)
CONVERSES = [ITSELF, KIND, ALL, CHILDREN, PARENTS, HIGHER, LOWER, EARLIER, LATER]

# Along a suit or the stock, a message fades by this much at each card.
DECAYS = np.repeat(np.array([0, 0, 0.5, 0.9], np.float32), CHANNELS // 4)
SHARE_OF_ALL = 1 / 32  # of the sum over the cards

LAYERS = 2
POOLS = 4
POOL_OF_SITE = np.array([0, 1, 1, 2, 2, 3, 3, 3])  # unseen, placed, bases, stock
POOL_SHARE = 1 / 8


# Message passing: each card hears from those related to it, with a weight for each channel.


class Passing(NamedTuple):
    """Slopes flow back by the same steps, with each relation for its converse."""

    said: Array  # a row for each card
    heard: Array
    weights: Array  # a row for each relation
    is_backward: bool
    said_forward: Array
    weight_slopes: Array


@inlined
def pass_messages(features: Features, passing: Passing) -> None:
    said, nothing = passing.said, broadcast(0)
    everyone = nothing
    for card in range(features.first, 52):
        everyone = everyone + load(said[card])
    everyone = everyone * broadcast(SHARE_OF_ALL)

    for card in range(features.first, 52):
        heard = _hear(passing, card, ITSELF, load(said[card]), nothing)
        heard = _hear(passing, card, ALL, everyone, heard)
        heard = _hear(passing, card, KIND, load(said[card ^ 2]), heard)
        if card < 48:
            heard = _hear(passing, card, PARENTS, _said_by_kind(said, card + 4 ^ 1), heard)
        if card >= features.first + 4:
            heard = _hear(passing, card, CHILDREN, _said_by_kind(said, card - 4 ^ 1), heard)
        store(passing.heard[card], heard)

    for suit in range(4):
        lower = higher = nothing
        for step in range(0, 52 - features.first, 4):
            lower = _relay(passing, features.first + suit + step, LOWER, lower)
            higher = _relay(passing, 48 + suit - step, HIGHER, higher)

    later = earlier = nothing
    for step in range(features.in_stock):
        later = _relay(passing, features.stock[step], LATER, later)
        earlier = _relay(passing, features.stock[features.in_stock - 1 - step], EARLIER, earlier)


@inlined
def _said_by_kind(said: Array, card: int) -> Row:
    both: Row = load(said[card]) + load(said[card ^ 2])
    return both


@inlined
def _hear(passing: Passing, card: int, relation: int, message: Row, heard: Row) -> Row:
    if passing.is_backward:
        add_to(passing.weight_slopes[relation], message * load(passing.said_forward[card]))
    return fma(load(passing.weights[relation]), message, heard)


@inlined
def _relay(passing: Passing, card: int, relation: int, message: Row) -> Row:
    store(passing.heard[card], _hear(passing, card, relation, message, load(passing.heard[card])))
    return fma(load(DECAYS), message, load(passing.said[card]))


# The network


class Weights(Struct):
    embeddings: Annotated[Array, np.float32, (PATTERNS, CHANNELS)]
    relations: Annotated[Array, np.float32, (LAYERS, RELATIONS, CHANNELS)]
    matrices: Annotated[Array, np.float32, (LAYERS, CHANNELS, CHANNELS)]
    biases: Annotated[Array, np.float32, (LAYERS, CHANNELS)]
    hidden_matrices: Annotated[Array, np.float32, (POOLS, CHANNELS, CHANNELS)]
    hidden_bias: Annotated[Array, np.float32, CHANNELS]
    output: Annotated[Array, np.float32, CHANNELS]


class Activations(Struct):
    cards: Annotated[Array, np.float32, (LAYERS + 1, 52, CHANNELS)]
    heard: Annotated[Array, np.float32, (LAYERS, 52, CHANNELS)]
    updates: Annotated[Array, np.float32, (LAYERS, 52, CHANNELS)]
    pools: Annotated[Array, np.float32, (POOLS, CHANNELS)]
    hidden: Annotated[Array, np.float32, CHANNELS]


@kernel
def forward(weights: Weights, features: Features, activations: Activations) -> float:
    """The value of a position, from 0 to 1."""
    whole = _embedded(weights, features, WHOLE, broadcast(0))
    for card in range(features.first, 52):
        store(activations.cards[0, card], _embedded(weights, features, card, whole))
    for layer in range(LAYERS):
        _update_cards(weights, features, activations, layer)
    _pool(features, activations)
    return value_of_pools(weights, activations)


@inlined
def _embedded(weights: Weights, features: Features, card: int, total: Row) -> Row:
    for slot in range(PATTERNS_A_CARD):
        total = total + load(weights.embeddings[features.patterns[card, slot]])
    if features.has_holes:
        total = total + load(weights.embeddings[features.hole_patterns[card]])
    return total


@inlined
def _relu(row: Row) -> Row:
    return where_positive(row, row)


@inlined
def _update_cards(
    weights: Weights, features: Features, activations: Activations, layer: int
) -> None:
    cards, heard = activations.cards[layer], activations.heard[layer]
    relations = weights.relations[layer]
    pass_messages(features, Passing(cards, heard, relations, False, cards, relations))
    for pair in range(features.first, 52, 2):
        products = two_products(heard, pair, weights.matrices[layer], 0, CHANNELS)
        for card, product in ((pair, products[0]), (pair + 1, products[1])):
            update = _relu(product + load(weights.biases[layer]))
            store(activations.updates[layer, card], update)
            store(activations.cards[layer + 1, card], load(cards[card]) + update)


@inlined
def _pool(features: Features, activations: Activations) -> None:
    pools = activations.pools
    for pool in range(POOLS):
        store(pools[pool], broadcast(0))
    for card in range(features.first, 52):
        share = load(activations.cards[LAYERS, card]) * broadcast(POOL_SHARE)
        add_to(pools[POOL_OF_SITE[features.site[card]]], share)


@inlined
def value_of_pools(weights: Weights, activations: Activations) -> float:
    pools, hidden = activations.pools, load(weights.hidden_bias)
    for pool in range(0, POOLS, 2):  # one alone leaves the processor idle
        one = other = broadcast(0)
        for channel in range(CHANNELS):
            rows = weights.hidden_matrices[:, channel]
            one = fma(broadcast(pools[pool, channel]), load(rows[pool]), one)
            other = fma(broadcast(pools[pool + 1, channel]), load(rows[pool + 1]), other)
        hidden = hidden + one + other
    store(activations.hidden, _relu(hidden))

    score = np.float32(0)
    for channel in range(CHANNELS):
        score += activations.hidden[channel] * weights.output[channel]
    return float(0.5 + 0.5 * score / np.sqrt(4.0 + score * score))
