"""Laying out a pack as a person deals it: row by row from the left, then the stock."""

from collections.abc import Sequence

from klondike._game.cards import Card
from klondike._game.deal import COLUMNS, Deal
from klondike._game.position import ColumnCards, Position

_COLUMN_OF_EACH = [column for row in range(COLUMNS) for column in range(row, COLUMNS)]


def deal_in_rows(pack: Sequence[Card]) -> Deal:
    position = position_in_rows(pack)
    return Deal(tuple(down + up for down, up in position.tableau), position.stock)


def position_in_rows(pack: Sequence[Card]) -> Position:
    columns: list[list[Card]] = [[] for _ in range(COLUMNS)]
    for column, card in zip(_COLUMN_OF_EACH, pack, strict=False):
        columns[column].append(card)
    tableau = (ColumnCards(tuple(cards[:-1]), tuple(cards[-1:])) for cards in columns)
    return Position(tuple(tableau), tuple(pack[len(_COLUMN_OF_EACH) :]))


def pack_of(deal: Deal) -> list[Card]:
    columns = list(map(iter, deal.tableau))
    return [*(next(columns[column]) for column in _COLUMN_OF_EACH), *deal.stock]
