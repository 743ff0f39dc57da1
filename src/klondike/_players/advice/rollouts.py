"""Rollouts: a quick planner plays a plan out, over many arrangements of the unknown cards.

It is as blind as the real one, and weaker. `make calibration` fits by how much.
"""

import json
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple

import numpy as np

from klondike._classic.bridge import NO_CARD_YET, known_numbers
from klondike._classic.position import PackedPosition, make
from klondike._game.cards import PACK
from klondike._game.moves import MOVE_NUMBERS
from klondike._game.table import RefereeTable
from klondike._kernels.compile import Array, kernel
from klondike._players.advice.proposals import Moves
from klondike._players.loop import batch_from
from klondike._players.planner.planning import Spare, new_planner, play, weight_set_at

CALIBRATION = Path(__file__).with_name("calibration.json")

_NODES = 3  # in each search
_FACE_DOWN_AT_FIRST = 21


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


class Edge(NamedTuple):
    """How much better than the quick planner one does by following the advice."""

    log_odds: float  # added to those of a win
    gain: float  # a share, added to the points that are still to be earned

    def chance(self, rate: float) -> float:
        odds = exp(self.log_odds)
        return rate * odds / (rate * odds + 1 - rate)


def share_face_down(table: RefereeTable) -> float:
    return sum(len(column.face_down) for column in table.columns) / _FACE_DOWN_AT_FIRST


def edge_at(table: RefereeTable) -> Edge:
    """The advice gains a little at each card that is still to be turned up."""
    fitted, share = _fitted(), share_face_down(table)
    return Edge(fitted["log_odds"] * share, fitted["gain"] * share)


@cache
def _fitted() -> dict[str, float]:
    fitted: dict[str, float] = json.loads(CALIBRATION.read_bytes())
    return fitted
