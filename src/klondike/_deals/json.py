"""Deals in JSON: our own, and Solvitaire's.

Ours is `{"tableau": [7 lists, deepest card first], "stock": [first drawn first]}`. Solvitaire's has
`tableau piles`, a lower-case suit for a face-down card, and a stock whose last card is drawn first.
"""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from klondike._game.cards import Card, parse_card
from klondike._game.deal import Deal
from klondike._game.errors import InputError

MOST_NESTING = 8


def deal_as_data(deal: Deal) -> dict[str, Any]:
    return {
        "tableau": [list(map(str, column)) for column in deal.tableau],
        "stock": list(map(str, deal.stock)),
    }


def write_json(deal: Deal) -> str:
    return json.dumps(deal_as_data(deal))


def write_solvitaire(deal: Deal) -> str:
    def name(card: Card, face_up: bool = True) -> str:
        rank = str(card)[0].replace("T", "10")
        return rank + (card.suit if face_up else card.suit.lower())

    piles = [[name(card, card == column[-1]) for card in column] for column in deal.tableau]
    return json.dumps({"tableau piles": piles, "stock": list(map(name, deal.stock[::-1]))})


def read_json(text: str) -> list[Deal]:
    """One deal, a list of deals, or one deal after another."""
    brackets = re.findall(r"[\[\]{}]", re.sub(r'"(?:[^"\\\n]|\\.)*+"?', "", text))
    if max(accumulate(1 if mark in "[{" else -1 for mark in brackets)) > MOST_NESTING:
        raise InputError(f"the JSON is nested more than {MOST_NESTING} deep")
    try:
        values = list(_values_in(re.sub(r",(?=\s*+[\]}])", " ", text)))  # a trailing comma
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at line {error.lineno}: {error.msg}") from error
    found = [data for value in values for data in (value if isinstance(value, list) else [value])]
    return list(map(deal_from_data, found))


def deal_from_data(data: Any) -> Deal:
    match data:
        case {"tableau": _, "tableau piles": _}:
            raise InputError(
                "ambiguous: it has both our `tableau` and Solvitaire's `tableau piles`"
            )
        case {"waste": [_, *_]} | {"foundations": [str() | [_, *_], *_]}:
            raise InputError("this game has begun: only a fresh deal can be read")
        case {"tableau": list(columns), "stock": stock}:
            return Deal(tuple(map(_pile, columns)), _pile(stock))
        case {"tableau piles": list(columns), "stock": stock}:
            deal = Deal(tuple(map(_pile, columns)), _pile(stock)[::-1])
            _check_face_down(columns)
            return deal
        case {"deal": dict(inner)}:  # as `klondike audit --json` prints it
            return deal_from_data(inner)
    raise InputError('expected {"tableau": [7 lists of cards], "stock": [24 cards]}')


def _values_in(text: str) -> Iterator[Any]:
    # No number is needed, and Python refuses to make an int of a long one.
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_int=float, strict=False)
    end = 0
    while start := re.compile(r"[^\s,]").search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        name = " ".join(key.lower().split())
        if name in data:
            raise InputError(f"ambiguous: the key {key!r} is given twice")
        data[name] = value
    return data


def _pile(data: Any) -> tuple[Card, ...]:
    if not isinstance(data, list) or not all(isinstance(name, str) for name in data):
        raise InputError('each pile must be a list of cards, such as ["AS", "TD"]')
    return tuple(map(parse_card, data))


def _check_face_down(columns: list[list[str]]) -> None:
    for *face_down, face_up in columns:
        wrong = [name for name in face_down if name.strip()[-1].isupper()]
        if wrong or face_up.strip()[-1].islower():
            raise InputError(
                f"{(wrong or [face_up])[0]} is the wrong way up. In Solvitaire's format only the "
                "last card of a pile has an upper-case suit"
            )
