"""The referee's deals, rules and moves in the form that the classic kernels take, and back."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain, islice

import numpy as np

from klondike._classic.cards import KINGS
from klondike._classic.position import UNLIMITED, UNSEEN, PackedPosition, Points
from klondike._classic.shuffle import STOCK_START
from klondike._game.cards import CARD_NUMBERS, PACK, UNKNOWN, Card
from klondike._game.deal import STOCK_SIZE, Deal, Patience
from klondike._game.moves import ALL_MOVES, TRACE_START, Move
from klondike._game.position import Position
from klondike._game.rules import TURN1, Rules
from klondike._game.table import RefereeTable
from klondike._kernels.compile import Array

NO_CARD_YET = 255


def deal_rows(deals: Iterable[Deal | Position]) -> Array:
    """A row of card numbers for each deal. A position must be a fresh one."""
    rows = [
        [CARD_NUMBERS[card] for pile in (*chain(*fresh.tableau), fresh.stock) for card in pile]
        for fresh in (Position.of(deal) if isinstance(deal, Deal) else deal for deal in deals)
    ]
    return np.array(rows, np.uint8)


def deal_from_row(row: Array, patience: Patience = TURN1.patience) -> Deal:
    cards = (PACK[number] for number in row.tolist())
    return Deal(tuple(tuple(islice(cards, size)) for size in patience.sizes), tuple(cards))


def position_under(rules: Rules) -> PackedPosition:
    """A position that holds the rules, ready to be laid out."""
    position: PackedPosition = PackedPosition.new()
    position.visible.draw = rules.draw
    position.visible.pass_limit = rules.passes or UNLIMITED
    position.visible.returns = rules.returns
    position.points = points_under(rules)
    return position


def points_under(rules: Rules) -> Points:
    points: Points = Points.new()
    for field, value in asdict(rules.scoring).items():
        if field != "name":
            setattr(points, field, value)
    return points


def packed(table: RefereeTable, knows_stock: bool) -> PackedPosition:
    """The table as a packed position.

    An unknown card is NO_CARD_YET in its deal. The stock and the waste take the last of their 24
    places.
    """
    position = position_under(table.rules)
    visible, deal = position.visible, position.deal
    for index, column in enumerate(table.columns):
        deal[sum(range(index + 1)) :][: len(column.face_down)] = _numbers(column.face_down)
        visible.face_down[index], visible.runs[index] = (
            len(column.face_down),
            card_set(column.face_up),
        )
        visible.face_up |= visible.runs[index]
        visible.tops |= card_set(column.face_up[-1:])
        visible.bases |= card_set(column.face_up[:1])
        visible.covering |= card_set(column.face_up[:1]) if column.face_down else 0
        visible.spaces |= (not column.face_up) << index
    tops = [column.face_up[-1] for column in table.columns if column.face_up]
    children = (card for card in PACK if any(map(card.fits_on, tops)))
    visible.welcome = card_set(children) | (KINGS if visible.spaces else 0)
    visible.home = card_set(card for pile in table.foundations.values() for card in pile)

    cards = table.waste + table.stock[::-1]
    first, next_drawn = STOCK_SIZE - len(cards), STOCK_SIZE - len(table.stock)
    deal[STOCK_START + first :] = _numbers(cards)
    visible.waste, visible.stock = 2**next_drawn - 2**first, 2**STOCK_SIZE - 2**next_drawn
    visible.waste_top = card_set(table.waste[-1:])
    position.memory.turned[first:] = [CARD_NUMBERS.get(card, UNSEEN) for card in cards]
    if not knows_stock:
        position.memory.turned[next_drawn:] = UNSEEN

    visible.passes, visible.idle_passes = table.passes, not table.waste
    position.score, position.trace = table.score, np.uint64(TRACE_START)
    return position


def known_numbers(cards: list[Card]) -> list[int]:
    return [CARD_NUMBERS[card] for card in cards]


def _numbers(cards: list[Card]) -> list[int]:
    return [NO_CARD_YET if card == UNKNOWN else CARD_NUMBERS[card] for card in cards]


def card_set(cards: Iterable[Card]) -> int:
    return sum(1 << CARD_NUMBERS[card] for card in cards)


def moves_from(numbers: Array) -> list[Move]:
    return [ALL_MOVES[number] for number in numbers.tolist()]
