"""A flat list of 52 cards, to be dealt row by row. It may be wrapped into lines of one length."""

import re
from collections.abc import Iterator

from klondike._deals.forms import Form, Lines
from klondike._deals.forms.card_names import card_named, words_in
from klondike._deals.rows import position_in_rows
from klondike._game.cards import PACK
from klondike._game.deal import STOCK_SIZE
from klondike._game.position import Position

_OF_PILES = re.compile(r"[:<\[|]")


def _flat_list(lines: Lines) -> tuple[list[str], int] | None:
    """Its words, and where it ends. A column's lines grow, so they cannot pass for one."""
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


def _read(lines: Lines) -> Iterator[Position]:
    words, lines.at = _flat_list(lines) or ([], len(lines.plain))
    yield position_in_rows(list(map(card_named, words)))


SHUFFLE = Form(_flat_list, _read)
