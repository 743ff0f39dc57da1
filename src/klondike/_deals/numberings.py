"""Other programs' deal numbers, which docs/deals.md lists, and the ways to deal a pack."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from math import factorial
from typing import NamedTuple

from klondike._deals.solvitaire import LAST_SEED, STUDY_NUMBERING, classic_twister, deal_from_seed
from klondike._game.cards import ACE, KING, Card
from klondike._game.deal import FAMILY, KLONDIKE, Deal, Patience
from klondike._game.position import Position, as_dealt

_KLONDIKE = FAMILY[KLONDIKE]


def in_rows(patience: Patience = _KLONDIKE) -> list[int]:
    """The column that each card goes to, as a person deals: row by row from the left."""
    sizes = patience.sizes
    return [column for row in range(max(sizes)) for column, size in enumerate(sizes) if row < size]


def laid_out(pack: Sequence[Card], order: Sequence[int]) -> Position:
    """Deal a card to each of these columns in turn. The rest are the stock."""
    columns: list[list[Card]] = [[] for _ in range(max(order) + 1)]
    for column, card in zip(order, pack, strict=False):
        columns[column].append(card)
    return Position(as_dealt(list(map(tuple, columns))), tuple(pack[len(order) :]))


def _dealt(pack: Sequence[Card], order: Sequence[int] = tuple(in_rows())) -> Deal:
    return laid_out(pack, order).fresh_deal("a numbering")


def pack_of(deal: Deal) -> list[Card]:
    """The pack that gives this deal when it is dealt row by row."""
    columns = list(map(iter, deal.tableau))
    return [*(next(columns[column]) for column in in_rows()), *deal.stock]


_FIRST_TWISTED_IN_PYSOL = 32_000


class Numbering(NamedTuple):
    first: int
    last: int
    deal: Callable[[int, Patience], Deal]
    games: tuple[str, ...] = (KLONDIKE,)


def _swapped(suits: str, swaps: Iterable[tuple[int, int]]) -> list[Card]:
    """Shuffle by these swaps a pack that starts suit by suit, Ace first."""
    pack = [Card(rank, suit) for suit in suits for rank in range(ACE, KING + 1)]
    for one, other in swaps:
        pack[one], pack[other] = pack[other], pack[one]
    return pack


def _klondike_solver(seed: int, _game: Patience) -> Deal:
    places = (number % 52 for number in islice(_klondike_solver_stream(seed), 1000, None))
    return _dealt(_swapped("CDSH", islice(zip(places, places, strict=False), 269)))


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


def _greenfelt(seed: int, _game: Patience) -> Deal:
    modulus = 2**31 - 1
    swaps = ((k % 52, seed * pow(16807, k + 1, modulus) % modulus % 52) for k in range(7 * 52))
    return _dealt(_swapped("CDHS", swaps)[::-1])


def _microsoft(number: int, _game: Patience) -> Deal:
    """The number's digits, in bases 52, 51 and so on, are the choices of a Fisher-Yates shuffle."""
    swaps = ((i, number * factorial(i + 1) // factorial(52) % (i + 1)) for i in range(51, 0, -1))
    return _dealt(_swapped("SHCD", swaps)[::-1])


def _ksolve(seed: int, _game: Patience) -> Deal:
    """Its choices are C++'s uniform ones, which GCC from 11 on makes by Lemire's method."""
    twister = classic_twister(seed)

    def below(limit: int) -> int:
        while (product := twister.getrandbits(32) * limit) % 2**32 < 2**32 % limit:
            pass
        return product >> 32

    return _dealt(_swapped("CDSH", ((i, i + below(52 - i)) for i in range(50))))


def _kpatience(number: int, patience: Patience) -> Deal:
    """It shuffles as Microsoft's FreeCell does, and deals from the end of the pack."""
    pack = [Card(rank, suit) for rank in range(ACE, KING + 1) for suit in "CDHS"]
    for size in range(len(pack), 1, -1):
        number = (214013 * number + 2531011) % 2**31
        other = (number >> 16) % size
        pack[size - 1], pack[other] = pack[other], pack[size - 1]
    return _dealt(pack[::-1], in_rows(patience))


def _pysol(number: int, patience: Patience, is_microsofts: bool = False) -> Deal:
    """PySolFC's deal. We choose the generator, since the library's choice differs at 32000."""
    from pysol_cards.cards import createCards, ms_rearrange
    from pysol_cards.random import LCRandom31, MTRandom

    if is_microsofts or number < _FIRST_TWISTED_IN_PYSOL:
        cards = LCRandom31(number).shuffle(ms_rearrange(createCards(patience.packs)))
    else:
        cards = MTRandom(number).shuffle(createCards(patience.packs))
    # The face-down rows come first, and a row across all the columns comes last.
    everyone = range(patience.columns)
    rows = [everyone[first:] for first in everyone[1:]]
    rows += [everyone[1:]] * (max(patience.face_up) - 1) + [everyone]
    order = [column for row in rows for column in (row[::-1] if patience == _KLONDIKE else row)]
    return _dealt([Card(card.rank, "CSHD"[card.suit]) for card in reversed(cards)], order)


_PYSOLS = (KLONDIKE, "double", "yukon")
NUMBERINGS = {
    STUDY_NUMBERING: Numbering(0, LAST_SEED, deal_from_seed, tuple(FAMILY)),
    "klondike-solver": Numbering(0, 2**31 - 1, _klondike_solver),
    "ksolve": Numbering(0, 2**31 - 1, _ksolve),
    "greenfelt": Numbering(1, 2**32 - 1, _greenfelt),
    "microsoft": Numbering(0, factorial(52) - 1, _microsoft),
    "pysol": Numbering(1, 10**20 - 1, _pysol, _PYSOLS),
    "pysol-ms": Numbering(1, 2**33 - 1, partial(_pysol, is_microsofts=True), _PYSOLS),
    "kpat": Numbering(1, 2**31 - 1, _kpatience, (KLONDIKE, "yukon")),
}
