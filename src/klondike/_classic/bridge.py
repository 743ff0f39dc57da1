"""The referee's deals, rules and moves in the form that the classic kernels take, and back."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from itertools import chain, islice
from typing import Any

import numpy as np

from klondike._classic.cards import KINGS
from klondike._classic.position import UNLIMITED, UNSEEN, PackedPosition, Points
from klondike._classic.shuffle import STOCK_START
from klondike._game.cards import CARD_NUMBERS, PACK, UNKNOWN, Card
from klondike._game.deal import COLUMNS, STOCK_SIZE, Deal, Patience
from klondike._game.moves import ALL_MOVES, TRACE_START, Move
from klondike._game.position import Position
from klondike._game.rules import TURN1, Rules
from klondike._game.sight import Shows, Sight
from klondike._game.table import RefereeTable
from klondike._game.verdicts import Aim
from klondike._kernels.compile import Array

NO_CARD_YET = 255

_COLUMN_STARTS = [sum(range(column + 1)) for column in range(COLUMNS)]
_CHILDREN = {top: [card for card in PACK if card.fits_on(top)] for top in PACK}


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


def take_aim(problem: Any, aim: Aim) -> None:
    """Set what counts as a win, in either solver's problem."""
    problem.target = aim.cards_home
    problem.counted, problem.sought = card_set(aim.among), card_set(aim.turned_up)


def position_under(rules: Rules, sight: Sight) -> PackedPosition:
    """A position that holds the rules and the sight, ready to be laid out."""
    position: PackedPosition = PackedPosition.new()
    position.memory.top_only = sight.in_effect(rules).shows is Shows.TOP
    position.memory.undo = sight.undo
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


def packed(table: RefereeTable) -> PackedPosition:
    """The table as a packed position.

    An unknown card is NO_CARD_YET in its deal. The stock and the waste take the last of their 24
    places.
    """
    position = position_under(table.rules, table.sight)
    runs, stock = [column.face_up for column in table.columns], table.waste + table.stock[::-1]
    first, next_drawn = STOCK_SIZE - len(stock), STOCK_SIZE - len(table.stock)
    deal = np.zeros(len(PACK), np.uint8)
    for index, column in enumerate(table.columns):
        deal[_COLUMN_STARTS[index] :][: len(column.face_down)] = _numbers(column.face_down)
    deal[STOCK_START + first :] = _numbers(stock)

    tops = [run[-1] for run in runs if run]
    spaces = sum(1 << index for index, run in enumerate(runs) if not run)
    visible = {
        "runs": list(map(card_set, runs)),
        "face_down": [len(column.face_down) for column in table.columns],
        "home": card_set(chain(*table.foundations.values())),
        "waste_top": card_set(table.waste[-1:]),
        "stock": 2**STOCK_SIZE - 2**next_drawn,
        "waste": 2**next_drawn - 2**first,
        "passes": table.passes,
        "idle_passes": not table.waste,
        "face_up": card_set(chain(*runs)),
        "tops": card_set(tops),
        "bases": card_set(run[0] for run in runs if run),
        "covering": card_set(column.face_up[0] for column in table.columns if column.face_down),
        "spaces": spaces,
        "welcome": card_set({c for top in tops for c in _CHILDREN[top]}) | (KINGS if spaces else 0),
    }
    _fill(position.visible, visible)
    _fill(position.memory, _memory_of(table, deal))
    _fill(position, {"deal": deal, "score": table.score, "trace": TRACE_START})
    return position


def _memory_of(table: RefereeTable, deal: Array) -> dict[str, Any]:
    in_stock, face_down = table.seen
    places = [len(PACK) - 1 - cards_after for cards_after in in_stock]
    for column, depth in face_down:
        if depth < len(table.columns[column].face_down):
            places.append(_COLUMN_STARTS[column] + depth)
    places, cards = [place for place in places if deal[place] != NO_CARD_YET], [UNSEEN] * len(PACK)
    for place in places:
        cards[place] = deal[place]
    held = range(STOCK_SIZE - len(table.stock) - len(table.waste), STOCK_SIZE)
    holes = sum(1 << place for place in held if cards[STOCK_START + place] == UNSEEN)
    return {"face_down": cards[:STOCK_START], "turned": cards[STOCK_START:], "holes": holes}


def _fill(struct: Any, fields: Mapping[str, Any]) -> None:
    """By name, since a record's attributes are slow."""
    for name, value in fields.items():
        struct[name] = value


def known_numbers(cards: list[Card]) -> list[int]:
    return [CARD_NUMBERS[card] for card in cards]


def _numbers(cards: list[Card]) -> list[int]:
    return [NO_CARD_YET if card == UNKNOWN else CARD_NUMBERS[card] for card in cards]


def card_set(cards: Iterable[Card]) -> int:
    return sum(1 << CARD_NUMBERS[card] for card in cards)


def moves_from(numbers: Array) -> list[Move]:
    return [ALL_MOVES[number] for number in numbers.tolist()]
