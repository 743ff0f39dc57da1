"""The referee's deals, rules and moves in the engine's form, and back."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice

import numpy as np

from klondike._engine.compile import Array
from klondike._engine.position import UNLIMITED, Position
from klondike._game.cards import CARD_NUMBERS, PACK
from klondike._game.deal import COLUMNS, Deal
from klondike._game.moves import ALL_MOVES, Move
from klondike._game.rules import Rules


def deal_rows(deals: Iterable[Deal]) -> Array:
    rows = [
        [CARD_NUMBERS[card] for pile in (*deal.tableau, deal.stock) for card in pile]
        for deal in deals
    ]
    return np.array(rows, np.uint8)


def deal_from_row(row: Array) -> Deal:
    cards = (PACK[number] for number in row.tolist())
    return Deal(tuple(tuple(islice(cards, size + 1)) for size in range(COLUMNS)), tuple(cards))


def position_under(rules: Rules) -> Position:
    """A position that holds the rules, ready to be laid out."""
    position: Position = Position.new()
    position.visible.draw = rules.draw
    position.visible.pass_limit = rules.passes or UNLIMITED
    position.visible.returns = rules.returns
    for field, points in asdict(rules.scoring).items():
        if field != "name":
            setattr(position.points, field, points)
    return position


def moves_from(numbers: Array) -> list[Move]:
    return [ALL_MOVES[number] for number in numbers.tolist()]
