"""Rollouts: a quick planner plays a plan out, over many arrangements of the unknown cards.

It is as blind as the real one, and weaker.
"""

from typing import NamedTuple

import numpy as np

from klondike._classic.bridge import NO_CARD_YET, known_numbers
from klondike._classic.position import PackedPosition, make
from klondike._game.cards import PACK
from klondike._game.moves import MOVE_NUMBERS
from klondike._game.table import RefereeTable
from klondike._kernels.compile import Array, kernel
from klondike._players.advice.knowledge import Moves
from klondike._players.loop import batch_from
from klondike._players.planner.planning import Spare, new_planner, play, weight_set_at

_NODES = 3  # in each search


class Rollouts(NamedTuple):
    """How each game ended."""

    won: Array
    score: Array
    # TD(lambda)'s mean of the planner's values on the way and its result, which is far steadier.
    lambda_return: Array


class PlanSampler:
    """Every plan meets the same arrangements."""

    def __init__(self, known: RefereeTable, games: int, stream: int) -> None:
        cards = np.array(known_numbers(known.start.unnamed), np.uint8)
        # NumPy keeps this generator's stream the same for ever.
        orders = np.random.RandomState(stream).random_sample((games, len(cards))).argsort()
        self._arrangements, self._is_limited = cards[orders], bool(known.rules.passes)
        self._batch = batch_from(known, stream)
        self._planner = new_planner(weight_set_at(known), 0, _NODES)

    def rollouts(self, plan: Moves, games: int) -> Rollouts:
        """Over the first so many arrangements."""
        positions = np.repeat(np.array([self._batch.position], PackedPosition.dtype()), games)
        positions["deal"][:, self._batch.position.deal == NO_CARD_YET] = self._arrangements[:games]
        _make_in_each(positions, np.array([MOVE_NUMBERS[move] for move in plan], np.int64))
        workspace, (row,), spare, ends = self._planner.workspace, self._batch.rows, Spare.new(), []
        for position in positions.view(np.recarray):
            play(self._batch._replace(position=position), self._planner, spare)
            result = row.cards_home / len(PACK) if self._is_limited else row.won
            ends.append(
                (row.won, row.score, workspace.lambda_return + workspace.weight_left * result)
            )
        return Rollouts(*np.array(ends, float).T)


@kernel
def _make_in_each(positions: Array, plan: Array) -> None:
    for position in positions:
        for move in plan:
            make(position, move)
