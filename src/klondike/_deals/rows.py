"""Laying out a pack as a person deals it: row by row from the left, then the stock."""

from collections.abc import Sequence

from klondike._game.cards import Card
from klondike._game.deal import COLUMNS, Deal

_COLUMN_OF_EACH = [column for row in range(COLUMNS) for column in range(row, COLUMNS)]


def deal_in_rows(pack: Sequence[Card]) -> Deal:
    dealt = list(zip(_COLUMN_OF_EACH, pack, strict=False))
    tableau = (tuple(card for to, card in dealt if to == column) for column in range(COLUMNS))
    return Deal(tuple(tableau), tuple(pack[len(dealt) :]))


def pack_of(deal: Deal) -> list[Card]:
    columns = list(map(iter, deal.tableau))
    return [*(next(columns[column]) for column in _COLUMN_OF_EACH), *deal.stock]
