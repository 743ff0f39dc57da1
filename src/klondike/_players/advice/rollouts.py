"""Rollouts: a quick planner plays a plan out, over many arrangements of the unknown cards.

It is as blind as the real one, and weaker.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from klondike._classic.bridge import NO_CARD_YET, known_numbers, packed
from klondike._classic.cards import ALL_CARDS
from klondike._classic.position import DRAW, PackedPosition, make
from klondike._game.cards import PACK
from klondike._game.moves import MOVE_NUMBERS
from klondike._game.outcome import CARD_MOVE_CAP
from klondike._game.table import RefereeTable
from klondike._kernels.bits import count
from klondike._kernels.compile import Array, kernel
from klondike._players.advice.knowledge import Moves, played_on
from klondike._players.planner.planning import (
    Planner,
    Spare,
    move_that_stands,
    new_planner,
    start,
    weight_set_at,
)
from klondike._players.planner.settings import weight_set_for

_NODES = 3  # in each search
_WHOLE_GAME = CARD_MOVE_CAP  # plans
_PACK_SIZE = len(PACK)


class Rollouts(NamedTuple):
    """How each game ended."""

    won: Array
    score: Array
    # TD(lambda)'s mean of the planner's values on the way and its result, which is far steadier.
    lambda_return: Array


class PlanSampler:
    """Every plan meets the same arrangements."""

    def __init__(self, known: RefereeTable, stream: int) -> None:
        self._known, self._stream, self._position = known, stream, packed(known)
        self._cards = np.array(known_numbers(known.start.unnamed), np.uint8)

    def rollouts(self, plan: Moves, games: int) -> Rollouts:
        """Whole games, over the first so many arrangements."""
        return self._played(plan, self._shuffles(games), _WHOLE_GAME)

    def short_rollouts(self, plan: Moves, games: int, reach: int) -> Array:
        """The lambda returns of games that are cut short after so many plans.

        Each shuffle is rotated, so that every card lies in every place equally often.
        """
        size = max(len(self._cards), 1)
        shuffles = self._shuffles(-(-games // size))
        rotations = np.add.outer(np.arange(size), np.arange(len(self._cards))) % size
        return self._played(plan, np.concatenate(shuffles[:, rotations]), reach).lambda_return

    def _shuffles(self, games: int) -> Array:
        # NumPy keeps this generator's stream the same for ever.
        draws = np.random.RandomState(self._stream).random_sample((games, len(self._cards)))
        return self._cards[draws.argsort()]

    def _played(self, plan: Moves, arrangements: Array, reach: int) -> Rollouts:
        positions = np.repeat(np.array([self._position], PackedPosition.dtype()), len(arrangements))
        positions["deal"][:, self._position.deal == NO_CARD_YET] = arrangements
        planners = _planners_at(played_on(self._known, plan))
        numbers = np.array([MOVE_NUMBERS[move] for move in plan], np.int64)
        ends = Rollouts(*np.zeros((len(Rollouts._fields), len(positions))))
        settings = self._stream, reach, planners[0] is not planners[1]
        _play_each(positions, numbers, planners, Spare.new(), settings, ends)
        return ends


def _planners_at(table: RefereeTable) -> tuple[Planner, Planner]:
    """One for as long as the stock has unseen cards, and one for the rest of the game.

    The first may have the weights for top cards. They play well anywhere, but their values are too
    low for a table that shows every card of a draw.
    """
    rules, sight, first = table.rules, table.sight, weight_set_at(table)
    second = first if rules.passes else weight_set_for(rules, sight)
    return _quick_planner(first, rules, sight), _quick_planner(second, rules, sight)


@lru_cache(4)
def _quick_planner(weight_set: str, *_game: object) -> Planner:
    """It remembers values, which hold only under one set of rules."""
    return new_planner(weight_set, 0, _NODES)


@kernel
def _play_each(
    positions: Array,
    plan: Array,
    planners: tuple[Planner, Planner],
    spare: Spare,
    settings: tuple[int, int, bool],
    ends: Rollouts,
) -> None:
    (first, second), (stream, reach, changes_planner) = planners, settings
    workspace = second.workspace
    for index in range(len(positions)):
        position, card_moves = positions[index], 0
        visible = position.visible
        for move in plan:
            make(position, move)
        start(first, visible, stream)
        start(second, visible, stream)
        while visible.home != ALL_CARDS and card_moves < CARD_MOVE_CAP:
            planner = first if changes_planner and position.memory.holes else second
            move = move_that_stands(visible, position, spare, planner)
            if move < 0 or workspace.plans == reach:
                break
            make(position, move)
            card_moves += move < DRAW
        ends.won[index], ends.score[index] = visible.home == ALL_CARDS, position.score
        result = count(visible.home) / _PACK_SIZE if visible.pass_limit else ends.won[index]
        result = workspace.value if workspace.plans == reach else result
        ends.lambda_return[index] = workspace.lambda_return + workspace.weight_left * result
