"""Klondike-Solver's format: a line of 156 digits, three for each card in the order it is dealt."""

from collections.abc import Sequence

from klondike._deals.rows import deal_in_rows, pack_of
from klondike._game.cards import PACK, Card
from klondike._game.deal import Deal
from klondike._game.errors import InputError

_CODES = {card: f"{card.rank:02}{'CDHS'.index(card.suit) + 1}" for card in PACK}
_CARDS = {code: card for card, code in _CODES.items()}


def write_digits(deal: Deal) -> str:
    return "".join(_CODES[card] for card in pack_of(deal))


def read_digits(lines: Sequence[str]) -> list[Deal]:
    numbers = ["".join(line.split()) for line in lines]
    if sum(map(len, numbers)) == 3 * len(PACK):
        numbers = ["".join(numbers)]  # one deal, perhaps wrapped
    return [deal_in_rows(_cards_in(digits)) for digits in numbers]


def _cards_in(digits: str) -> list[Card]:
    if len(digits) % 3:
        raise InputError(f"a deal has 156 digits, three for each card, and this has {len(digits)}")
    codes = [digits[start : start + 3] for start in range(0, len(digits), 3)]
    for code in codes:
        if code not in _CARDS:
            raise InputError(f"{code} is not a card: a rank from 01 to 13, then a suit from 1 to 4")
    return [_CARDS[code] for code in codes]
