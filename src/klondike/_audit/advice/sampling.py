"""Playing a plan out over many arrangements of the unknown cards, the same for every plan."""

from itertools import permutations
from math import factorial

import numpy as np

from klondike._audit.advice.candidates import Moves
from klondike._classic.bridge import NO_CARD_YET, packed
from klondike._classic.position import PackedPosition
from klondike._game.cards import CARD_NUMBERS
from klondike._game.moves import MOVE_NUMBERS
from klondike._game.table import RefereeTable
from klondike._kernels.compile import Array
from klondike._players.planner.rollouts import QuickPlanner, RolloutRow, roll_out

MOST_TO_ENUMERATE = 6  # unknown cards, which lie in 720 ways

_NODES = 4  # in each search of a rollout
_SLICE = 256  # Ctrl-C is not seen inside a kernel


class Sampler:
    def __init__(self, table: RefereeTable, planner: QuickPlanner, games: int, stream: int) -> None:
        cards = np.array([CARD_NUMBERS[card] for card in table.start.unnamed], np.uint8)
        self.is_exhaustive = len(cards) <= MOST_TO_ENUMERATE
        if self.is_exhaustive:
            orders = np.array(list(permutations(range(len(cards)))), int)
            orders = orders.reshape(factorial(len(cards)), len(cards))
        else:
            # NumPy keeps this generator's stream the same for ever.
            orders = np.random.RandomState(stream).random_sample((games, len(cards))).argsort()
        self._arrangements, self._planner = cards[orders], planner
        self._position = np.array([packed(table, knows_stock=True)], PackedPosition.dtype())
        self._rows: dict[Moves, Array] = {}

    @property
    def games(self) -> int:
        return len(self._arrangements)

    def rollouts(self, plan: Moves, games: int) -> Array:
        """A RolloutRow for each of the first so many arrangements."""
        numbers = np.array([MOVE_NUMBERS[move] for move in plan], np.int64)
        parts = [self._rows.get(plan, RolloutRow.zeros(0))]
        for first in range(len(parts[0]), games, _SLICE):
            cards = self._arrangements[first : min(first + _SLICE, games)]
            positions = np.repeat(self._position, len(cards))
            positions["deal"][:, self._position["deal"][0] == NO_CARD_YET] = cards
            parts.append(RolloutRow.zeros(len(cards)))
            roll_out(positions, numbers, self._planner, _NODES, parts[-1])
        self._rows[plan] = np.concatenate(parts)
        return self._rows[plan][:games]
