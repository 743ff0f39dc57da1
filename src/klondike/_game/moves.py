"""Moves and their notation: `draw`, `redeal`, `7H:3`, `AS:F`."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from klondike._game.cards import PACK, Card, parse_card
from klondike._game.deal import COLUMNS
from klondike._game.errors import MalformedMoveError

FOUNDATION = 0  # as a destination; columns are 1 to 7


class StockMove(StrEnum):
    DRAW = "draw"
    REDEAL = "redeal"


class CardMove(NamedTuple):
    """A card, with all that lies on it, to a column or to its foundation."""

    card: Card
    to: int

    def __str__(self) -> str:
        return f"{self.card}:{'F' if self.to == FOUNDATION else self.to}"


Move = StockMove | CardMove

# A move's place here is its number in traces. Stored records depend on this order.
ALL_MOVES: tuple[Move, ...] = (
    *(CardMove(card, to) for card in PACK for to in range(COLUMNS + 1)),
    StockMove.DRAW,
    StockMove.REDEAL,
)
MOVE_NUMBERS = {move: number for number, move in enumerate(ALL_MOVES)}
MOVE_NAMES = {move: str(move) for move in ALL_MOVES}
_BY_NAME = {name: move for move, name in MOVE_NAMES.items()}

TRACE_START = 0xCBF29CE484222325
TRACE_PRIME = 0x100000001B3

_DESTINATIONS = {"f": FOUNDATION} | {str(column): column for column in range(1, COLUMNS + 1)}


def parse_move(text: str) -> Move:
    if text in _BY_NAME:
        return _BY_NAME[text]
    word, colon, to = (part.strip() for part in text.lower().partition(":"))
    try:
        return CardMove(parse_card(word), _DESTINATIONS[to]) if colon else StockMove(word)
    except (ValueError, KeyError) as error:
        raise MalformedMoveError(
            f"{text!r} is not a move. Write draw, redeal, 7H:3 (to column 3) or AS:F (home)"
        ) from error


def trace_of(moves: Iterable[Move]) -> int:
    """A 64-bit hash of a game: FNV-1a, with a move's number in place of each byte."""
    trace = TRACE_START
    for move in moves:
        trace = (trace ^ MOVE_NUMBERS[move]) * TRACE_PRIME % 2**64
    return trace
