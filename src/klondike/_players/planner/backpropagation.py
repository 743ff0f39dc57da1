"""The slope of the network's score with respect to each weight."""

from typing import Annotated

import numpy as np

from klondike._engine.compile import Array, Struct, inlined, kernel
from klondike._players.planner.features import PATTERNS_A_CARD, WHOLE, Features
from klondike._players.planner.messages import CONVERSES, Passing, pass_messages
from klondike._players.planner.network import (
    LAYERS,
    POOL_OF_SITE,
    POOL_SHARE,
    POOLS,
    Activations,
    Weights,
)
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


class Backward(Struct):
    """In both sets of weights, each relation stands in its converse's place."""

    transposed: Weights  # all but the embeddings
    slopes: Weights  # summed over a batch
    cards: Annotated[Array, np.float32, (52, CHANNELS)]
    updates: Annotated[Array, np.float32, (52, CHANNELS)]
    heard: Annotated[Array, np.float32, (52, CHANNELS)]
    said: Annotated[Array, np.float32, (52, CHANNELS)]
    pools: Annotated[Array, np.float32, (POOLS, CHANNELS)]
    hidden: Annotated[Array, np.float32, CHANNELS]


def begin_batch(weights: Weights, backward: Backward) -> None:
    transposed = backward.transposed
    transposed.relations[:] = weights.relations[:, CONVERSES]
    transposed.matrices[:] = weights.matrices.transpose(0, 2, 1)
    transposed.hidden_matrices[:] = weights.hidden_matrices.transpose(0, 2, 1)
    transposed.output[:] = weights.output


def end_batch(backward: Backward) -> None:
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
