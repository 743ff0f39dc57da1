"""Moves and their notation: `draw`, `redeal`, `7H:3`, `AS:F`, `7H@2:3`."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache, lru_cache
from itertools import product, starmap
from typing import NamedTuple

from klondike._game.cards import PACK, Card, parse_card
from klondike._game.deal import COLUMNS, MOST_COLUMNS
from klondike._game.errors import MalformedMoveError

FOUNDATION, WASTE = 0, -1  # as places, beside the columns from 1


class StockMove(StrEnum):
    DRAW = "draw"
    REDEAL = "redeal"


class CardMove(NamedTuple):
    """A card, with all that lies on it, to a column or to its foundation."""

    card: Card
    to: int
    source: int | None = None  # needed only where either of two equal cards could move

    def __str__(self) -> str:
        source = "" if self.source is None else f"@{_PLACE_NAMES[self.source]}"
        return f"{self.card}{source}:{_PLACE_NAMES[self.to]}"


Move = StockMove | CardMove

_PLACE_NAMES = {WASTE: "W", FOUNDATION: "F"} | {n: str(n) for n in range(1, MOST_COLUMNS + 1)}
_SOURCES = {name.lower(): place for place, name in _PLACE_NAMES.items()}
_DESTINATIONS = {name: place for name, place in _SOURCES.items() if place != WASTE}

# A move's place here is its number in traces. Stored records depend on this order.
ALL_MOVES: tuple[Move, ...] = (
    *(CardMove(card, to) for card in PACK for to in range(COLUMNS + 1)),
    StockMove.DRAW,
    StockMove.REDEAL,
    *(CardMove(card, to) for card in PACK for to in range(COLUMNS + 1, MOST_COLUMNS + 1)),
    *starmap(CardMove, product(PACK, _DESTINATIONS.values(), _SOURCES.values())),
)
MOVE_NUMBERS = {move: number for number, move in enumerate(ALL_MOVES)}
name_of = cache(str)

TRACE_START = 0xCBF29CE484222325
TRACE_PRIME = 0x100000001B3


@lru_cache(len(ALL_MOVES))
def parse_move(text: str) -> Move:
    word, colon, to = (part.strip() for part in text.lower().partition(":"))
    card, at, source = (part.strip() for part in word.partition("@"))
    try:
        if not colon:
            return StockMove(word)
        return CardMove(parse_card(card), _DESTINATIONS[to], _SOURCES[source] if at else None)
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
