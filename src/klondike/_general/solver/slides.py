"""From a line that leaves out its slides to real moves, on the referee's table."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from klondike._game.cards import Card
from klondike._game.errors import IllegalMoveError
from klondike._game.intents import draw_until, finish
from klondike._game.moves import FOUNDATION, CardMove, Move
from klondike._game.table import RefereeTable


class Placing(NamedTuple):
    card: Card
    goes_home: bool
    parent: Card | None = None  # where it matters


def with_slides(table: RefereeTable, line: Sequence[Placing], cards_home: int) -> list[Move]:
    played = table.copy()
    built = {
        card
        for column in table.columns
        for beneath, card in zip(column.face_up, column.face_up[1:], strict=False)
        if table.rules.fits(card, beneath)
    }
    for placing in line:
        if placing.card in played.stock or placing.card in played.waste:
            draw_until(played, placing.card)
        played = _after(played, placing, built)
        built = built - {placing.card} if placing.goes_home else built | {placing.card}
    if not finish(played, cards_home):
        raise IllegalMoveError(f"the line ends before {cards_home} cards are home")
    return played.moves[len(table.moves) :]


def _after(table: RefereeTable, placing: Placing, built: set[Card]) -> RefereeTable:
    """The table once the card is placed, after the fewest slides that allow it."""
    waiting, met = deque([table]), {table.position}
    while waiting:
        slid = waiting.popleft()
        for move in _moves_of(slid, placing):
            slid.play(move)
            return slid
        for card in sorted(built.intersection(_worth_sliding(slid, placing.card))):
            for slide in _moves_of(slid, Placing(card, False)):
                further = slid.copy()
                further.play(slide)
                if further.position not in met:
                    met.add(further.position)
                    waiting.append(further)
    raise IllegalMoveError(f"no slides make room for {placing.card}")


def _worth_sliding(table: RefereeTable, placed: Card) -> Iterator[Card]:
    """Where only runs move, a slide can only uncover the card or empty a column."""
    for column in table.columns:
        for beneath, card in zip([None, *column.face_up], column.face_up, strict=False):
            if beneath in (None, placed) or not table.rules.patience.moves_only_runs:
                yield card


def _moves_of(table: RefereeTable, placing: Placing) -> Iterator[CardMove]:
    # A parent comes before a space, which may be wanted later.
    columns = sorted(enumerate(table.columns, 1), key=lambda each: not each[1].face_up)
    places = [to for to, column in columns if placing.parent in (None, *column.face_up[-1:])]
    moves = (CardMove(placing.card, to) for to in ([FOUNDATION] if placing.goes_home else places))
    return (move for move in moves if table.objection(move) is None)
