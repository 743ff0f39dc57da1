"""The forms that give a fresh deal as the order of its pack: in cards, digits or one number."""

import re
from collections.abc import Iterator

from klondike._deals.forms import Form, Lines, card_named, words_in
from klondike._deals.numberings import NUMBERINGS, in_rows, laid_out, pack_of
from klondike._game.cards import PACK, Card
from klondike._game.deal import FAMILY, KLONDIKE, STOCK_SIZE, Deal
from klondike._game.errors import InputError
from klondike._game.position import Position
from klondike._io.numbers import seed_number

# A flat list of 52 cards. It may be wrapped into lines of one length.

_OF_PILES = re.compile(r"[:<\[|]")


def _flat_list(lines: Lines) -> tuple[list[str], int] | None:
    """The words of the shuffle that starts here, if one does, and the line after it.

    The lines of a deal's columns grow longer, so they cannot pass for a wrapped shuffle.
    """
    words: list[str] = []
    width = 0
    for index, line in lines.ahead():
        more = [] if _OF_PILES.search(line) else words_in(re.sub("[\"']", " ", line))
        width, words = width or len(more), words + more
        if width > STOCK_SIZE + 2 or (len(words) == len(PACK) and len(more) <= width):
            return words, index + 1
        if not more or len(more) != width or len(words) > len(PACK):
            break
    return None


def _read_shuffle(lines: Lines) -> Iterator[Position]:
    words, lines.at = _flat_list(lines) or ([], len(lines.plain))
    yield lines.dealing.lay_out(tuple(map(card_named, words)))


SHUFFLE = Form(_flat_list, _read_shuffle)


# Klondike-Solver's form: a line of 156 digits, three for each card in the order it is dealt.

_CODES = {card: f"{card.rank:02}{'CDHS'.index(card.suit) + 1}" for card in PACK}
_CARDS = {code: card for card, code in _CODES.items()}
_LENGTH = 3 * len(PACK)
_LONGEST_SEED = 21  # digits, but for Microsoft's
_DIGITS = re.compile(r"[0-9\s]+")


def write_digits(deal: Deal) -> str:
    return "".join(_CODES[card] for card in pack_of(deal))


def _read_digits(lines: Lines) -> Iterator[Position]:
    digits, end = "", lines.at
    for index, line in lines.ahead():  # a deal may be wrapped
        if len(digits) >= _LENGTH or not _DIGITS.fullmatch(line):
            break
        digits, end = digits + "".join(line.split()), index + 1
    if len(lines.next) < _LONGEST_SEED and len(digits) != _LENGTH:
        raise InputError(
            "these are seeds, and not cards. Give one as the SEED, or the file as --seeds"
        )
    if len(digits) != _LENGTH:
        digits = "".join(lines.next.split())
    lines.at = end
    yield laid_out(_cards_in(digits), in_rows())


def _cards_in(digits: str) -> list[Card]:
    if len(digits) % 3:
        raise InputError(f"a deal has 156 digits, three for each card, and this has {len(digits)}")
    codes = [digits[start : start + 3] for start in range(0, len(digits), 3)]
    for code in codes:
        if code not in _CARDS:
            raise InputError(f"{code} is not a card: a rank from 01 to 13, then a suit from 1 to 4")
    return [_CARDS[code] for code in codes]


DIGITS = Form(lambda lines: _DIGITS.fullmatch(lines.next), _read_digits)


# `Game: 49` and `Ran: 49`, which Klondike-Solver and KSolve read as the deals of those numbers.

_NUMBERINGS = {"game": "klondike-solver", "ran": "ksolve"}
_LABEL = re.compile(r"(game|ran)\b\s*:?(.*)", re.I)


def _read_number(lines: Lines) -> Iterator[Position]:
    line = _LABEL.match(lines.next)
    assert line
    first, last, deal, _ = NUMBERINGS[_NUMBERINGS[line[1].lower()]]
    seed = seed_number("a game's number", line[2], first, last)
    lines.at += 1
    yield Position.of(deal(seed, FAMILY[KLONDIKE]))


GAME_NUMBER = Form(lambda lines: _LABEL.match(lines.next), _read_number)
