"""An own player for certifying: every field of its view decides its moves."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

_RESIGNING = 0.015  # at each move, since a random walk is long


class Sampler:
    knowledge = "memory"

    def choose(self, view: Any, moves: Sequence[str]) -> str | None:
        if view.random.random() < _RESIGNING:
            return None
        shown = (
            [tuple(column) for column in view.columns],
            dict(view.foundations),
            (view.waste_top, view.waste_size, view.stock_size, view.waste, view.stock),
            (view.passes, view.score, view.draw, view.pass_limit, view.returns),
            view.random.random(),
        )
        return moves[crc32(repr(shown).encode()) % len(moves)]
