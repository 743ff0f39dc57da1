"""A player's random numbers: a SplitMix64 stream."""

from typing import Annotated

import numpy as np

from klondike._engine.bits import scramble
from klondike._engine.compile import Struct, inlined
from klondike._engine.position import Visible


class RandomState(Struct):
    state: Annotated[np.uint64, np.uint64]


@inlined
def seed_random_state(random_state: RandomState, visible: Visible, stream: int) -> None:
    """Start from the seven opening cards, never the seed, which would give away the rest."""
    random_state.state = scramble(stream)
    for run in visible.runs:
        random_state.state = scramble(random_state.state ^ np.uint64(run))


@inlined
def roll(random_state: RandomState, sides: int) -> int:
    """From 0 to sides - 1."""
    random_state.state += np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(scramble(random_state.state) % np.uint64(sides)))
