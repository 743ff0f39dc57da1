"""Our JSON: `{"tableau": [7 lists, deepest card first], "stock": [first drawn first]}`."""

import json
from typing import Any

from klondike.game._cards import Card, parse_card
from klondike.game._deal import Deal
from klondike.game._errors import InputError


def deal_as_data(deal: Deal) -> dict[str, Any]:
    return {
        "tableau": [list(map(str, column)) for column in deal.tableau],
        "stock": list(map(str, deal.stock)),
    }


def write_json(deal: Deal) -> str:
    return json.dumps(deal_as_data(deal))


def deal_from_data(data: Any) -> Deal:
    match data:
        case {"tableau": list(columns), "stock": stock}:
            return Deal(tuple(map(pile_from_data, columns)), pile_from_data(stock))
    raise InputError('expected {"tableau": [7 lists of cards], "stock": [24 cards]}')


def pile_from_data(data: Any) -> tuple[Card, ...]:
    if not isinstance(data, list) or not all(isinstance(name, str) for name in data):
        raise InputError('each pile must be a list of cards, such as ["AS", "TD"]')
    return tuple(map(parse_card, data))
