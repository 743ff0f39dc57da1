"""Message passing: each card hears from those related to it, with a weight for each channel."""

from typing import NamedTuple

import numpy as np

from klondike._engine.compile import Array, inlined
from klondike._players.planner.features import Features
from klondike._players.planner.rows import CHANNELS, Row, add_to, broadcast, fma, load, store

RELATIONS = 9
ITSELF, _KIND, _ALL, _PARENTS, _CHILDREN, _LOWER, _HIGHER, _LATER, _EARLIER = range(RELATIONS)
CONVERSES = [ITSELF, _KIND, _ALL, _CHILDREN, _PARENTS, _HIGHER, _LOWER, _EARLIER, _LATER]

# Along a suit or the stock, a message fades by this much at each card.
_DECAYS = np.repeat(np.array([0, 0, 0.5, 0.9], np.float32), CHANNELS // 4)
_SHARE = 1 / 32  # of the sum over all cards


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
    everyone = everyone * broadcast(_SHARE)

    for card in range(features.first, 52):
        heard = _hear(passing, card, ITSELF, load(said[card]), nothing)
        heard = _hear(passing, card, _ALL, everyone, heard)
        heard = _hear(passing, card, _KIND, load(said[card ^ 2]), heard)
        if card < 48:
            heard = _hear(passing, card, _PARENTS, _said_by_kind(said, card + 4 ^ 1), heard)
        if card >= features.first + 4:
            heard = _hear(passing, card, _CHILDREN, _said_by_kind(said, card - 4 ^ 1), heard)
        store(passing.heard[card], heard)

    for suit in range(4):
        lower = higher = nothing
        for step in range(0, 52 - features.first, 4):
            lower = _relay(passing, features.first + suit + step, _LOWER, lower)
            higher = _relay(passing, 48 + suit - step, _HIGHER, higher)

    later = earlier = nothing
    for step in range(features.in_stock):
        later = _relay(passing, features.stock[step], _LATER, later)
        earlier = _relay(passing, features.stock[features.in_stock - 1 - step], _EARLIER, earlier)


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
    return fma(load(_DECAYS), message, load(passing.said[card]))
