"""Other programs' deal numbers, which docs/deals.md lists, and dealing a pack row by row."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from math import factorial
from typing import NamedTuple

from klondike._deals.solvitaire import LAST_SEED, STUDY_NUMBERING, deal_from_seed
from klondike._game.cards import ACE, KING, Card, parse_card
from klondike._game.deal import COLUMNS, Deal
from klondike._game.position import ColumnCards, Position

_COLUMN_OF_EACH = [column for row in range(COLUMNS) for column in range(row, COLUMNS)]


def deal_in_rows(pack: Sequence[Card]) -> Deal:
    position = position_in_rows(pack)
    return Deal(tuple(down + up for down, up in position.tableau), position.stock)


def position_in_rows(pack: Sequence[Card]) -> Position:
    """Lay out a pack as a person deals it: row by row from the left, and then the stock."""
    columns: list[list[Card]] = [[] for _ in range(COLUMNS)]
    for column, card in zip(_COLUMN_OF_EACH, pack, strict=False):
        columns[column].append(card)
    tableau = (ColumnCards(tuple(cards[:-1]), tuple(cards[-1:])) for cards in columns)
    return Position(tuple(tableau), tuple(pack[len(_COLUMN_OF_EACH) :]))


def pack_of(deal: Deal) -> list[Card]:
    """The pack that gives this deal when it is dealt row by row."""
    columns = list(map(iter, deal.tableau))
    return [*(next(columns[column]) for column in _COLUMN_OF_EACH), *deal.stock]


_FIRST_TWISTED_IN_PYSOL = 32_000


class Numbering(NamedTuple):
    first: int
    last: int
    deal: Callable[[int], Deal]


def _swapped(suits: str, swaps: Iterable[tuple[int, int]]) -> list[Card]:
    """Shuffle by these swaps a pack that starts suit by suit, Ace first."""
    pack = [Card(rank, suit) for suit in suits for rank in range(ACE, KING + 1)]
    for one, other in swaps:
        pack[one], pack[other] = pack[other], pack[one]
    return pack


def _klondike_solver(seed: int) -> Deal:
    places = (number % 52 for number in islice(_klondike_solver_stream(seed), 1000, None))
    return deal_in_rows(_swapped("CDSH", islice(zip(places, places, strict=False), 269)))


def _klondike_solver_stream(seed: int) -> Iterator[int]:
    """Its random numbers, from three 32-bit words. The seed sets the first at steps 0 and 50."""

    def signed(number: int) -> int:
        return (number + 2**31) % 2**32 - 2**31

    a, b, c = seed, 51651237, 895213268
    for step in range(2**31):
        if step == 50:
            a = signed(seed ^ seed >> 15 ^ 0x9417B3AF)
        b, spill = a ^ b ^ c, (c - b) ^ a ^ b ^ c
        a ^= c - b
        c = signed(c ^ a ^ spill)
        a = signed(a ^ c << 7 ^ b >> 16 ^ spill << 8)
        yield a % 2**31


def _greenfelt(seed: int) -> Deal:
    modulus = 2**31 - 1
    swaps = ((k % 52, seed * pow(16807, k + 1, modulus) % modulus % 52) for k in range(7 * 52))
    return deal_in_rows(_swapped("CDHS", swaps)[::-1])


def _microsoft(number: int) -> Deal:
    """The number's digits, in bases 52, 51 and so on, are the choices of a Fisher-Yates shuffle."""
    swaps = ((i, number * factorial(i + 1) // factorial(52) % (i + 1)) for i in range(51, 0, -1))
    return deal_in_rows(_swapped("SHCD", swaps)[::-1])


def _pysol(number: int, is_microsofts: bool = False) -> Deal:
    """PySolFC's deal. We choose the generator, since the library's choice differs at 32000."""
    from pysol_cards.cards import CardRenderer, createCards, ms_rearrange
    from pysol_cards.deal_game import Game
    from pysol_cards.random import LCRandom31, MTRandom

    if is_microsofts or number < _FIRST_TWISTED_IN_PYSOL:
        cards = LCRandom31(number).shuffle(ms_rearrange(createCards(1)))
    else:
        cards = MTRandom(number).shuffle(createCards(1))
    game = Game("klondike", number, None)
    game.new_cards(cards[::-1])
    game.klondike()
    lines = game.board.calc_string(CardRenderer(print_ts=True)).strip().splitlines()
    stock, *columns = (tuple(map(parse_card, re.findall(r"\b\w\w\b", line))) for line in lines)
    return Deal(tuple(columns), stock)


NUMBERINGS = {
    STUDY_NUMBERING: Numbering(0, LAST_SEED, deal_from_seed),
    "klondike-solver": Numbering(0, 2**31 - 1, _klondike_solver),
    "greenfelt": Numbering(1, 2**32 - 1, _greenfelt),
    "microsoft": Numbering(0, factorial(52) - 1, _microsoft),
    "pysol": Numbering(1, 10**20 - 1, _pysol),
    "pysol-ms": Numbering(1, 2**33 - 1, partial(_pysol, is_microsofts=True)),
}
