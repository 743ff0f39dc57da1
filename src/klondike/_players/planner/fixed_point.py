"""The network of `network.py` in fixed point: much quicker, and nearly always as good."""

from typing import Annotated

import numpy as np

from klondike._kernels.compile import Array, Struct, inlined, kernel
from klondike._players.planner.features import PATTERNS, PATTERNS_A_CARD, WHOLE, Features
from klondike._players.planner.integer_rows import (
    MATRIX_BITS,
    ONE,
    as_floats,
    lengthened,
    load_long,
    load_short,
    long_plus,
    long_relu,
    long_zeros,
    plus,
    scaled,
    second_half,
    short_relu,
    short_zeros,
    shortened,
    store_long,
    store_short,
    two_terms,
    unscaled,
)
from klondike._players.planner.network import (
    ALL,
    CHILDREN,
    DECAYS,
    EARLIER,
    HIGHER,
    ITSELF,
    KIND,
    LATER,
    LAYERS,
    LOWER,
    PARENTS,
    POOL_OF_SITE,
    POOL_SHARE,
    POOLS,
    RELATIONS,
    SHARE_OF_ALL,
    Activations,
    Weights,
    value_of_pools,
)
from klondike._players.planner.rows import CHANNELS, Row, broadcast, store

_UNIT = 48 / ONE  # only in a game that is all but won does an activation pass 48
_DECAYS = np.rint(DECAYS * ONE).astype(np.int16)
_SHARES_OF_ALL = np.full(CHANNELS, SHARE_OF_ALL * ONE, np.int16)


class FixedPoint(Struct):
    embeddings: Annotated[Array, np.int16, (PATTERNS, CHANNELS)]
    relations: Annotated[Array, np.int16, (LAYERS, RELATIONS, CHANNELS)]
    matrices: Annotated[Array, np.int16, (LAYERS, CHANNELS // 2, CHANNELS, 2)]
    biases: Annotated[Array, np.int32, (LAYERS, CHANNELS)]

    # Room to work in. An index is masked with 63, or Numba would test it for a negative.
    cards: Annotated[Array, np.int16, (52, CHANNELS)]
    heard: Annotated[Array, np.int16, (52, CHANNELS)]
    kinds: Annotated[Array, np.int16, (60, CHANNELS)]  # what twins say together, a rank higher
    pools: Annotated[Array, np.int32, (POOLS, CHANNELS)]


def convert(weights: Weights, network: FixedPoint) -> None:
    """A relation's factor must be under 1, so a channel that has a larger is heard more softly."""
    louder = abs(weights.relations).max(axis=1).astype(float).clip(min=1) * ONE / (ONE - 1)
    matrices = np.rint(weights.matrices * louder[..., None] * 2**MATRIX_BITS)
    network.embeddings[:] = np.rint(weights.embeddings.astype(float) / _UNIT)
    network.relations[:] = np.rint(weights.relations / louder[:, None] * ONE)
    network.matrices[:] = matrices.reshape(LAYERS, -1, 2, CHANNELS).swapaxes(2, 3)
    network.biases[:] = np.rint((weights.biases.astype(float) / _UNIT + 0.5) * 2**MATRIX_BITS)


@kernel
def forward_in_fixed_point(
    network: FixedPoint, weights: Weights, features: Features, activations: Activations
) -> float:
    cards, first = network.cards, features.first & 63
    whole = _embedded(network, features, WHOLE, short_zeros())
    for card in range(first, 52):
        store_short(cards[card & 63], _embedded(network, features, card & 63, whole))

    _pass_messages(network, features, network.relations[0])
    for pair in range(first, 52, 2):
        one, other = _two_updates(network, 0, pair & 63)
        _update(cards[pair & 63], one)
        _update(cards[pair + 1 & 63], other)

    _pass_messages(network, features, network.relations[1])
    for pool in range(POOLS):
        store_long(network.pools[pool], long_zeros())
    for pair in range(first, 52, 2):
        one, other = _two_updates(network, 1, pair & 63)
        _pool(network, features, pair & 63, one)
        _pool(network, features, pair + 1 & 63, other)

    for pool in range(POOLS):
        store(
            activations.pools[pool],
            as_floats(load_long(network.pools[pool])) * broadcast(_UNIT * POOL_SHARE),
        )
    return value_of_pools(weights, activations)


@inlined
def _update(card: Array, update: Row) -> None:
    store_short(card, plus(load_short(card), short_relu(shortened(update))))


@inlined
def _pool(network: FixedPoint, features: Features, card: int, update: Row) -> None:
    """The last update stays long, since it may be many times as large as any other activation."""
    pool = network.pools[POOL_OF_SITE[features.site[card]] & 3]
    updated = long_plus(long_relu(update), lengthened(load_short(network.cards[card])))
    store_long(pool, long_plus(load_long(pool), updated))


@inlined
def _two_updates(network: FixedPoint, layer: int, card: int) -> tuple[Row, Row]:
    one, other, matrix = network.heard[card], network.heard[card + 1], network.matrices[layer]
    ones = others = load_long(network.biases[layer])
    for pair in range(CHANNELS // 2):
        ones = long_plus(ones, two_terms(one[2 * pair :], matrix[pair]))
        others = long_plus(others, two_terms(other[2 * pair :], matrix[pair]))
    return unscaled(ones), unscaled(others)


@inlined
def _embedded(network: FixedPoint, features: Features, card: int, total: Row) -> Row:
    for slot in range(PATTERNS_A_CARD):
        total = plus(total, load_short(network.embeddings[features.patterns[card, slot]]))
    if features.has_holes:
        total = plus(total, load_short(network.embeddings[features.hole_patterns[card]]))
    return total


@inlined
def _pass_messages(network: FixedPoint, features: Features, factors: Array) -> None:
    """Twins hear alike from their parents and children, so they go together: down, and then up."""
    said, heard, kinds, first = network.cards, network.heard, network.kinds, features.first & 63
    everyone = short_zeros()
    for colour in range(2):
        store_short(kinds[first + colour], short_zeros())
        higher = twins_higher = short_zeros()
        for step in range(48 + colour, first - 1, -4):
            card, twin = step & 63, (step & 63) + 2
            ours, theirs = load_short(said[card]), load_short(said[twin])
            both = plus(ours, theirs)
            store_short(kinds[card + 4], both)
            everyone = plus(everyone, scaled(both, load_short(_SHARES_OF_ALL)))
            store_short(
                heard[card], _hear(_hear(higher, ours, factors[ITSELF]), theirs, factors[KIND])
            )
            store_short(
                heard[twin],
                _hear(_hear(twins_higher, theirs, factors[ITSELF]), ours, factors[KIND]),
            )
            higher = _hear(_faded(higher), ours, factors[HIGHER])
            twins_higher = _hear(_faded(twins_higher), theirs, factors[HIGHER])

    from_all = scaled(everyone, load_short(factors[ALL]))
    for colour in range(2):
        lower = twins_lower = short_zeros()
        for step in range(first + colour, 52, 4):
            card = step & 63
            common = _hear(from_all, load_short(kinds[card + 8 ^ 1]), factors[PARENTS])
            common = _hear(common, load_short(kinds[card ^ 1]), factors[CHILDREN])
            lower = _relay(network, card, lower, factors[LOWER], common)
            twins_lower = _relay(network, card + 2, twins_lower, factors[LOWER], common)

    later = earlier = nothing = short_zeros()
    last = features.in_stock - 1
    for step in range(last + 1):
        later = _relay(network, features.stock[step & 31], later, factors[LATER], nothing)
        earlier = _relay(
            network, features.stock[last - step & 31], earlier, factors[EARLIER], nothing
        )


@inlined
def _hear(heard: Row, said: Row, factors: Array) -> Row:
    return plus(heard, scaled(said, load_short(factors)))


@inlined
def _faded(message: Row) -> Row:
    """In the first half of the channels it fades to nothing."""
    return second_half(scaled(message, load_short(_DECAYS)))


@inlined
def _relay(network: FixedPoint, card: int, message: Row, factors: Array, more: Row) -> Row:
    store_short(network.heard[card], plus(load_short(network.heard[card]), plus(message, more)))
    return _hear(_faded(message), load_short(network.cards[card]), factors)
