"""A player's random numbers: a SplitMix64 stream."""

from typing import Annotated

import numpy as np

from klondike.engine._bits import scramble
from klondike.engine._compile import Record, inlined
from klondike.engine._position import View


class Luck(Record):
    state: Annotated[np.uint64, np.uint64]


@inlined
def seed_luck(luck: Luck, view: View, stream: int) -> None:
    """Start from the seven opening cards, never the seed, which would give away the rest."""
    luck.state = scramble(stream)
    for run in view.runs:
        luck.state = scramble(luck.state ^ np.uint64(run))


@inlined
def roll(luck: Luck, sides: int) -> int:
    """From 0 to sides - 1."""
    luck.state += np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(scramble(luck.state) % np.uint64(sides)))
