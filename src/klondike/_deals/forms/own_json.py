"""Our own JSON. A fresh deal has a list for each column, and a position has two."""

import json
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from klondike._deals.forms.json_piles import foundations_from, pile_as_data, pile_from
from klondike._deals.forms.pile_lines import MOST_PASSES_BEGUN
from klondike._game.cards import UNKNOWN
from klondike._game.deal import MOST_COLUMNS, packs_for, patience_dealt_as
from klondike._game.errors import InputError, unknown_name
from klondike._game.position import ColumnCards, Position, as_dealt
from klondike._io.numbers import whole_number

_KEYS = ("tableau", "foundations", "waste", "stock", "passes")


def position_as_data(position: Position) -> dict[str, Any]:
    stock = pile_as_data(position.stock)
    if position.is_fresh and not position.unknown_count:
        return {
            "tableau": [pile_as_data(down + up) for down, up in position.tableau],
            "stock": stock,
        }
    return {
        "tableau": [
            {"face_down": pile_as_data(down), "face_up": pile_as_data(up)}
            for down, up in position.tableau
        ],
        "foundations": pile_as_data(position.foundations),
        "waste": pile_as_data(position.waste),
        "stock": stock,
        "passes": position.passes,
    }


def write_json(position: Position) -> str:
    return json.dumps(position_as_data(position))


def position_from_data(data: dict[str, Any]) -> Position:
    _check_keys(data)
    position = Position(
        _tableau(data["tableau"]),
        pile_from(data.get("stock", [])),
        pile_from(data.get("waste", [])),
        foundations_from(data, packs_for(len(data["tableau"]))),
        whole_number("passes", data.get("passes", 1), 1, MOST_PASSES_BEGUN),
    )
    if "stock" not in data and position.unknown_count:
        left_over = len(position.unnamed) - position.unknown_count
        position = replace(position, stock=(UNKNOWN,) * left_over)
    _check_plain_lists(data["tableau"], position)
    return position


def _check_keys(data: dict[str, Any]) -> None:
    """An app's own keys are let be, but not one that may stand for a key that is left out."""
    is_plain = not any(isinstance(column, dict) for column in data["tableau"])
    if is_plain and "stock" in data and not data.keys() & {"waste", "foundations", "foundation"}:
        return
    for key in sorted(data.keys() - {*_KEYS, "foundation"}):
        is_slip = set(get_close_matches(key[:50], _KEYS, cutoff=0.7)) - data.keys()
        if is_slip or ("stock" not in data and isinstance(data[key], list | dict)):
            raise unknown_name("key", key, _KEYS)


def _tableau(columns: list[Any]) -> tuple[ColumnCards, ...]:
    if any(isinstance(column, dict) for column in columns):
        return tuple(map(_column, columns))
    return as_dealt(list(map(pile_from, columns)))


def _column(data: Any) -> ColumnCards:
    if not isinstance(data, dict):
        cards = pile_from(data)
        return ColumnCards(cards[:-1], cards[-1:])
    for key in data.keys() - set(ColumnCards._fields):
        raise unknown_name("key of a column", key, ColumnCards._fields)
    face_down = data.get("face_down", [])
    if isinstance(face_down, int | float):  # a count, as in a player's view
        face_down = [None] * whole_number("face_down", face_down, 0, MOST_COLUMNS - 1)
    return ColumnCards(pile_from(face_down), pile_from(data.get("face_up", [])))


def _check_plain_lists(columns: list[Any], position: Position) -> None:
    """They do not say which cards are face up, so they serve only while the tableau is as dealt."""
    sizes = [len(down + up) for down, up in position.tableau]
    is_dealt = patience_dealt_as(sizes) is not None
    if not is_dealt and any(isinstance(column, list) and len(column) > 1 for column in columns):
        position.check_packs()
        raise InputError(
            f"the columns of a fresh deal hold 1 to 7 cards, in that order, not {sizes}. In a game "
            'that has begun, write each as {"face_down": [...], "face_up": [...]}'
        )
