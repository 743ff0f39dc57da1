"""A game that a person is playing, in the terminal or at the card table. It loads no kernel.

A game is a start and its steps. A step is a move, or names a card that was unknown: `7H=3` on top
of column 3, `7H=W` on top of the waste, `7H=W2` one beneath that, `7H=D3` the top face-down card of
column 3. `?=W` only notes that the rest of a draw does not show. Browsers store these, so their
spelling must stay.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from klondike._audit.narration import play_in_words
from klondike._game.cards import UNKNOWN, parse_card
from klondike._game.errors import IllegalMoveError
from klondike._game.intents import finish
from klondike._game.moves import FOUNDATION, CardMove, Move, parse_move
from klondike._game.outcome import replay
from klondike._game.rules import Build
from klondike._game.table import RefereeTable
from klondike._players.advice.knowledge import shows_unknown

_NAMING = re.compile(r"(\w\w)=(?:([1-9])|W([1-9]?)|D([1-9]))")
_UNSEEN = "?=W"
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
            if naming := _NAMING.fullmatch(step):
                self.table = _named(self.table, naming)
            elif step != _UNSEEN:
                self.table.play(parse_move(step))

    def take(self, step: str) -> Taken:
        """Take one step, or raise IllegalMoveError with the reason why not."""
        if naming := _NAMING.fullmatch(step):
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


def _named(table: RefereeTable, naming: re.Match[str]) -> RefereeTable:
    """The table once an unknown card that shows has been given its name."""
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
        raise IllegalMoveError(f"{card} is already on the table")
    piles[column][-depth] = card
    start = named.position.as_told(table.rules).checked(table.rules)
    named = RefereeTable(start, table.rules, table.sight)
    named.score = table.score
    return named
