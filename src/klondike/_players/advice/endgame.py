"""Plans and their exact worth, where few cards are unknown or none can ever show."""

from itertools import permutations
from math import factorial
from typing import NamedTuple

from klondike._classic.bridge import packed
from klondike._classic.state import cards_won
from klondike._game.cards import PACK
from klondike._game.intents import finish
from klondike._game.table import RefereeTable
from klondike._players.advice.exact import (
    CARD_LOSS,
    MET_UNKNOWN,
    NO_LIMIT,
    STOP,
    TOO_HARD,
    least_loss,
    new_expectimax,
)
from klondike._players.advice.knowledge import (
    MOST_EXACT,
    Moves,
    glimpsed,
    has_news,
    known_table,
    played_on,
)
from klondike._players.advice.proposals import moves_to

_NODES = 3_000_000


class TooHardError(Exception):
    """The search has run out of nodes."""


class Prospect(NamedTuple):
    chance: float
    cards_home: float  # the mean. It is worked out only where there is a stake


class Endgame:
    """The best fair play from one table: for the most cards home with a stake, else for a win."""

    def __init__(self, known: RefereeTable) -> None:
        self._known = known
        self._search = new_expectimax(_NODES, bool(known.rules.scoring.stake))

    def way_on(self) -> Moves | None:
        """With many cards unknown: some plan that shows one. There is none if the game is stuck."""
        return self._found(self._known) if self._loss(self._known) == MET_UNKNOWN else None

    def loss(self, limit: int = NO_LIMIT) -> int:
        return self._loss(self._known, limit)

    def loss_after(self, plan: Moves) -> int:
        table, loss = played_on(self._known, plan), 0
        spots = glimpsed(table)
        for cards in permutations(self._known.start.unnamed, len(spots)):
            for (pile, index), card in zip(spots, cards, strict=True):
                pile[index] = card
            loss += self._loss(known_table(table.position, table))
        return loss

    def best_plan(self, loss: int) -> tuple[Moves, bool]:
        """A plan that loses only so much, and whether it is one to try and take back."""
        table = self._known.copy()
        while not has_news(self._known, table):
            here = known_table(table.position, table)
            if self._loss(here, loss + 1, may_try=False) == MET_UNKNOWN:
                return (*table.moves, *self._found(here)), True
            for move in self._found(here):
                table.play(move)
            notes = self._search.notes
            if notes.found.awaited == STOP:
                if not has_news(self._known, table):
                    stop = self._search.states[notes.found.state]
                    finish(table, cards_won(notes.known.problem, stop))
                break
        return tuple(table.moves), False

    def prospect(self, loss: int) -> Prospect:
        arrangements = factorial(min(self._known.start.unknown_count, MOST_EXACT))
        cards_out, lost = divmod(loss, CARD_LOSS)
        return Prospect((arrangements - lost) / arrangements, len(PACK) - cards_out / arrangements)

    def _loss(self, table: RefereeTable, limit: int = NO_LIMIT, may_try: bool = True) -> int:
        position = packed(table)
        loss = least_loss(self._search, position.visible, position.memory, limit, may_try)
        if loss == TOO_HARD:
            raise TooHardError
        return loss

    def _found(self, table: RefereeTable) -> Moves:
        notes = self._search.notes
        return moves_to(table, notes.known, notes.seen, self._search.states, notes.found)
