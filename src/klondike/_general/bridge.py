"""Any game's deals, tables and moves in the form that the general kernels take, and back."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from klondike._classic.bridge import card_set, known_numbers
from klondike._classic.shuffle import shuffle
from klondike._deals.solvitaire import places_dealt
from klondike._game import moves
from klondike._game.cards import PACK
from klondike._game.deal import MOST_COLUMNS, Patience
from klondike._game.rules import TURN1
from klondike._game.table import RefereeTable
from klondike._general.layout import ColumnStart
from klondike._general.moves import HOME, WASTE
from klondike._kernels.compile import Array, inlined, kernel

UNNAMED = WASTE + 1  # as a source

# The referee's number for each of our places.
PLACES = (*range(1, MOST_COLUMNS + 1), moves.FOUNDATION, moves.WASTE)

_WORDS, _FAR = 624, 397  # of a Mersenne Twister
_PACK_SIZE = len(PACK)


def starts_of(deals: Array, patience: Patience) -> Array:
    """A deal is a row of card numbers: each column from its deepest card, and then the stock."""
    starts, first = ColumnStart.zeros(len(deals)), 0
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
    starts = ColumnStart.zeros(len(tables := list(tables)))
    for start, table in zip(starts, tables, strict=True):
        layout, hidden, piles = start.layout, start.hidden, start.layout.piles
        for index, column in enumerate(table.columns):
            down, up = len(column.face_down), len(column.face_up)
            hidden.face_down[index, :down] = known_numbers(column.face_down)
            layout.face_up[index, :up] = known_numbers(column.face_up)
            layout.face_down[index], layout.sizes[index] = down, up
        cards = table.waste + table.stock[::-1]
        hidden.stock[: len(cards)] = known_numbers(cards)
        piles.waste = 2 ** len(table.waste) - 1
        piles.stock, piles.passes = 2 ** len(cards) - 2 ** len(table.waste), table.passes
        layout.waste_top = card_set(table.waste[-1:])
        home = Counter(card for pile in table.foundations.values() for card in pile)
        piles.home.once = card_set(home)
        piles.home.twice = card_set(
            card for card in home if home[card] == table.rules.patience.packs
        )
    return starts


@cache
def move_numbers() -> Array:
    """The referee's number for each move, by card, source and destination."""
    numbers = [
        moves.MOVE_NUMBERS[moves.CardMove(card, to, source)]
        for card in PACK
        for source in (*PLACES, None)
        for to in PLACES[: HOME + 1]
    ]
    return np.array(numbers, np.int16).reshape(len(PACK), UNNAMED + 1, HOME + 1)


# Deals from seeds


def shuffle_for(patience: Patience, seeds: Array) -> Array:
    """The deal of each seed, as a row for `starts_of`."""
    if patience == TURN1.patience:
        return shuffle(seeds)  # which gives the same rows sooner
    packs = np.empty((len(seeds), patience.cards), np.uint8)
    _shuffle(seeds.astype(np.int64), packs, np.empty(_WORDS, np.int64))
    return np.ascontiguousarray(packs[:, [p for pile in places_dealt(patience) for p in pile]])


@kernel
def _shuffle(seeds: Array, packs: Array, words: Array) -> None:
    for index in range(len(seeds)):
        pack, words[0] = packs[index], seeds[index]
        for i in range(1, _WORDS):
            words[i] = 1812433253 * (words[i - 1] ^ words[i - 1] >> 30) + i & 0xFFFFFFFF
        for i in range(len(pack)):
            pack[i] = i % _PACK_SIZE
        i, drawn = len(pack) - 1, 0
        while i:
            j = _output(words, drawn % _WORDS) // (2**32 // (i + 1))
            drawn += 1
            if j <= i:
                pack[i], pack[j] = pack[j], pack[i]
                i -= 1


@inlined
def _output(words: Array, k: int) -> int:
    y = words[k] & 0x80000000 | words[(k + 1) % _WORDS] & 0x7FFFFFFF
    y = words[k] = words[(k + _FAR) % _WORDS] ^ y >> 1 ^ (y & 1) * 0x9908B0DF
    y ^= y >> 11
    y ^= y << 7 & 0x9D2C5680
    y ^= y << 15 & 0xEFC60000
    return int(y ^ y >> 18)
