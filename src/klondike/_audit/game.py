"""A game that a person is playing, in the terminal or at the card table. It loads no kernel.

A game is a start and its steps. A step is a move, or names a card that was unknown: `7H=3` on top
of column 3, `7H=W` on top of the waste, `7H=W2` one beneath that, `7H=D3` the top face-down card of
column 3. `?=W` only notes that the rest of a draw does not show. Browsers store these, so their
spelling must stay.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from klondike._audit.narration import play_in_words
from klondike._game.cards import UNKNOWN, Card, parse_card
from klondike._game.errors import IllegalMoveError
from klondike._game.intents import finish, stock_move
from klondike._game.moves import FOUNDATION, CardMove, Move, parse_move
from klondike._game.outcome import replay
from klondike._game.rules import Build
from klondike._game.sight import Seen
from klondike._game.table import RefereeTable
from klondike._players.advice.knowledge import as_seen, played_on, shows_unknown
from klondike._players.advice.reasons import has_place, in_reach

NAMING = re.compile(r"(\w\w)=(?:([1-9])|W([1-9]?)|D([1-9]))")
_UNSEEN = "?=W"
_MOST_LOOKS = 500  # at a table and a top card, before a game is taken not to be stuck
_BUILDS = {
    Build.ALTERNATE_COLOURS: "in alternate colours",
    Build.SAME_SUIT: "in one suit",
    Build.ANY_SUIT: "in any suit",
}


class Taken(NamedTuple):
    step: str  # as it is to be kept
    words: str  # what happened


class GameInPlay:
    """Each step makes a new `table`, so an earlier one can be kept and come back to."""

    def __init__(self, table: RefereeTable, steps: Iterable[str] = ()) -> None:
        self._first_table = table
        self._before_each_turn: list[RefereeTable] = []
        self.table = self._first_table.copy()
        for step in steps:
            if naming := NAMING.fullmatch(step):
                self.table = _named(self.table, naming)
            elif step != _UNSEEN:
                self.table.play(parse_move(step))

    def take(self, step: str) -> Taken:
        """Take one step, or raise IllegalMoveError with the reason why not."""
        if naming := NAMING.fullmatch(step):
            self.table = _named(self.table, naming)
            return Taken(step, f"That card is {parse_card(naming[1])}")
        if step == _UNSEEN:
            return Taken(step, "")
        move = parse_move(step)
        if pile := shows_unknown(self.table):
            raise IllegalMoveError(f"first name the card on top of {pile}")
        if objection := self.table.objection(move):
            raise IllegalMoveError(self._with_reminder(objection, move))
        self.table = self.table.copy()
        words = play_in_words(self.table, move)
        return Taken(str(self.table.moves[-1]), words.replace(f" {UNKNOWN}", ""))

    def finishing_steps(self) -> list[str]:
        """The steps that send the rest home. If there are none, IllegalMoveError says why."""
        if self.table.won:
            raise IllegalMoveError("the game is already won")
        if any(column.face_down for column in self.table.columns):
            raise IllegalMoveError("the rest can go home once no column has a face-down card")
        if self.table.start.unknown_count:
            raise IllegalMoveError("the rest can go home once every card is named")
        played = self.table.copy()
        if not finish(played):
            raise IllegalMoveError("sending cards home is not enough yet: some must be built first")
        return list(map(str, played.moves[len(self.table.moves) :]))

    def is_stuck(self) -> bool:
        """By what its player has seen, can no card ever turn up, and no more go home?"""
        if self.table.won or shows_unknown(self.table):
            return False
        known = as_seen(self.table)
        can_draw = known.objection(stock_move(known)) is None
        tops = in_reach(known) if can_draw else []
        if UNKNOWN in tops or (can_draw and not known.rules.patience.has_waste):
            return False
        waiting, met = deque([known]), set[object]()
        while waiting and len(met) * (1 + len(tops)) < _MOST_LOOKS:
            table = waiting.popleft()
            has_gained = table.cards_home > known.cards_home or _face_down(table) < _face_down(
                known
            )
            if has_gained or shows_unknown(table) or any(has_place(table, card) for card in tops):
                return False
            for move in (each for each in table.legal_moves() if isinstance(each, CardMove)):
                after = played_on(table, [move])
                if (key := (len(after.waste), *sorted(after.position.tableau))) not in met:
                    met.add(key)
                    waiting.append(after)
        return not waiting

    @contextmanager
    def turn(self) -> Iterator[None]:
        """The steps in this block are all taken or none is, and `undo` takes them back as one."""
        before = self.table
        try:
            yield
        except BaseException:
            self.table = before
            raise
        self._before_each_turn.append(before)

    def restart(self) -> None:
        """Go back to the start, in a turn that can be undone."""
        if self.table.moves:
            with self.turn():
                self.table = self._first_table

    def undo(self) -> list[Move]:
        """Take back the last turn, and return its moves. Those of a saved game go one at a time."""
        moves = self.table.moves
        if self._before_each_turn:
            self.table = self._before_each_turn.pop()
        elif moves:
            self.table = replay(self.table.start, self.table.rules, moves[:-1], self.table.sight)
        else:
            raise IllegalMoveError("there is no move to take back")
        return moves[len(self.table.moves) :]

    def _with_reminder(self, objection: str, move: Move) -> str:
        if isinstance(move, CardMove) and move.to != FOUNDATION and "not fit" in objection:
            build = _BUILDS[self.table.rules.build]
            return f"{objection}. Columns go down one rank at a time, {build}"
        return objection


def _face_down(table: RefereeTable) -> int:
    return sum(len(column.face_down) for column in table.columns)


def _named(table: RefereeTable, naming: re.Match[str]) -> RefereeTable:
    """The table once an unknown card that shows has its name, which its start then has too."""
    card, column, depth = parse_card(naming[1]), int(naming[2] or 0), int(naming[3] or 1)
    named = table.copy()
    piles = [named.waste, *(each.face_up for each in named.columns)]
    if naming[4] and table.sight.undo:
        piles, column = [[], *(each.face_down for each in named.columns)], int(naming[4])
    elif naming[4]:
        raise IllegalMoveError("a face-down card can be seen only with Undo")
    if column >= len(piles) or piles[column][::-1][depth - 1 : depth] != [UNKNOWN]:
        raise IllegalMoveError("no unknown card shows there")
    if card not in table.start.unnamed:
        raise IllegalMoveError(
            f"{card} is already {_where(table, card)}. If that one is wrong, mend it first"
        )
    pile, place = piles[column], len(piles[column]) - depth
    if naming[4]:
        named.seen |= Seen(face_down=frozenset({(column - 1, place)}))
    elif not column:
        named.seen |= Seen(frozenset({len(named.stock) + depth - 1}))

    spots = _unknown_spots(named)
    cards = [card if each is pile and index == place else UNKNOWN for each, index in spots]
    if len(spots) == 2:  # The other can then be worked out.
        last = (Counter(table.start.unnamed) - Counter([card])).popitem()[0]
        cards[cards.index(UNKNOWN)] = last
    for (each, index), name in zip(spots, cards, strict=True):
        each[index] = name
    named.start = table.start.filled_with(cards)
    return named


def _unknown_spots(table: RefereeTable) -> list[tuple[list[Card], int]]:
    """Where the start's unknown cards lie now, in its order. None moves but by a draw."""
    spots, dealt = [], []
    for column, (down, up) in zip(table.columns, table.start.tableau, strict=True):
        here, own = _unknown_in(column.face_down) + _unknown_in(column.face_up), down + up
        spots += here[: own.count(UNKNOWN)]
        dealt += here[own.count(UNKNOWN) :]
    return spots + dealt + _unknown_in(table.waste) + _unknown_in(table.stock)[::-1]


def _unknown_in(pile: list[Card]) -> list[tuple[list[Card], int]]:
    return [(pile, index) for index, card in enumerate(pile) if card == UNKNOWN]


def _where(table: RefereeTable, card: Card) -> str:
    piles = {f"in column {n}": c.face_down + c.face_up for n, c in enumerate(table.columns, 1)}
    piles |= {"in the waste": table.waste, "in the stock": table.stock}
    return next((where for where in piles if card in piles[where]), "on its foundation")
