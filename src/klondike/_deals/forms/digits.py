"""Klondike-Solver's form: a line of 156 digits, three for each card in the order it is dealt."""

import re
from collections.abc import Iterator

from klondike._deals.forms import Form, Lines
from klondike._deals.rows import pack_of, position_in_rows
from klondike._game.cards import PACK, Card
from klondike._game.deal import Deal
from klondike._game.errors import InputError
from klondike._game.position import Position

_CODES = {card: f"{card.rank:02}{'CDHS'.index(card.suit) + 1}" for card in PACK}
_CARDS = {code: card for card, code in _CODES.items()}
_LENGTH = 3 * len(PACK)
_DIGITS = re.compile(r"[0-9\s]+")


def write_digits(deal: Deal) -> str:
    return "".join(_CODES[card] for card in pack_of(deal))


def _read(lines: Lines) -> Iterator[Position]:
    digits, end = "", lines.at
    for index, line in lines.ahead():  # a deal may be wrapped
        if len(digits) >= _LENGTH or not _DIGITS.fullmatch(line):
            break
        digits, end = digits + "".join(line.split()), index + 1
    if len(digits) != _LENGTH:
        digits = "".join(lines.next.split())
    lines.at = end
    yield position_in_rows(_cards_in(digits))


def _cards_in(digits: str) -> list[Card]:
    if len(digits) % 3:
        raise InputError(f"a deal has 156 digits, three for each card, and this has {len(digits)}")
    codes = [digits[start : start + 3] for start in range(0, len(digits), 3)]
    for code in codes:
        if code not in _CARDS:
            raise InputError(f"{code} is not a card: a rank from 01 to 13, then a suit from 1 to 4")
    return [_CARDS[code] for code in codes]


DIGITS = Form(lambda lines: _DIGITS.fullmatch(lines.next), _read)
