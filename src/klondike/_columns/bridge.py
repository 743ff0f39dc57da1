"""The referee's deals, tables and moves in this engine's form, and back."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from klondike._columns.layout import Start
from klondike._columns.moves import HOME, WASTE
from klondike._engine.compile import Array
from klondike._game import moves
from klondike._game.cards import CARD_NUMBERS, PACK, Card
from klondike._game.family import MOST_COLUMNS, Patience
from klondike._game.table import RefereeTable

UNNAMED = WASTE + 1  # as a source

# The referee's number for each of our places.
PLACES = (*range(1, MOST_COLUMNS + 1), moves.FOUNDATION, moves.WASTE)


def starts_of(deals: Array, patience: Patience) -> Array:
    """A deal is a row of card numbers: each column from its deepest card, and then the stock."""
    starts, first = Start.zeros(len(deals)), 0
    layout, hidden = starts["layout"], starts["hidden"]
    for column, (down, up) in enumerate(zip(patience.face_down, patience.face_up, strict=True)):
        hidden["face_down"][:, column, :down] = deals[:, first : first + down]
        layout["face_up"][:, column, :up] = deals[:, first + down : first + down + up]
        layout["face_down"][:, column], layout["sizes"][:, column] = down, up
        first += down + up
    hidden["stock"][:, : patience.stock_size] = deals[:, first:]
    layout["piles"]["stock"], layout["piles"]["passes"] = 2**patience.stock_size - 1, 1
    return starts


def starts_at(tables: Iterable[RefereeTable]) -> Array:
    starts = Start.zeros(len(tables := list(tables)))
    for start, table in zip(starts, tables, strict=True):
        layout, hidden, piles = start.layout, start.hidden, start.layout.piles
        for index, column in enumerate(table.columns):
            down, up = len(column.face_down), len(column.face_up)
            hidden.face_down[index, :down] = _numbers(column.face_down)
            layout.face_up[index, :up] = _numbers(column.face_up)
            layout.face_down[index], layout.sizes[index] = down, up
        cards = table.waste + table.stock[::-1]
        hidden.stock[: len(cards)] = _numbers(cards)
        piles.waste = 2 ** len(table.waste) - 1
        piles.stock, piles.passes = 2 ** len(cards) - 2 ** len(table.waste), table.passes
        layout.waste_top = _set(table.waste[-1:])
        home = Counter(card for pile in table.foundations.values() for card in pile)
        piles.home.once = _set(home)
        piles.home.twice = _set(card for card in home if home[card] == table.rules.patience.packs)
    return starts


@cache
def move_numbers() -> Array:
    """The referee's, by card, source and destination."""
    numbers = [
        moves.MOVE_NUMBERS[moves.CardMove(card, to, source)]
        for card in PACK
        for source in (*PLACES, None)
        for to in PLACES[: HOME + 1]
    ]
    return np.array(numbers, np.int16).reshape(len(PACK), UNNAMED + 1, HOME + 1)


def _numbers(cards: list[Card]) -> list[int]:
    return [CARD_NUMBERS[card] for card in cards]


def _set(cards: Iterable[Card]) -> int:
    return sum(1 << CARD_NUMBERS[card] for card in cards)
