"""Piles in JSON."""

from typing import Any

from klondike._deals.forms.card_names import card_named
from klondike._game.cards import UNKNOWN
from klondike._game.errors import InputError
from klondike._game.family import packs_for
from klondike._game.position import Pile, foundation_tops


def pile_from(data: Any) -> Pile:
    """An unknown card may also be null, as it is in a player's view."""
    if not isinstance(data, list) or not all(isinstance(name, str | None) for name in data):
        raise InputError('each pile must be a list of cards, such as ["AS", "TD"]')
    return tuple(UNKNOWN if name is None else card_named(name) for name in data)


def foundations_from(data: dict[str, Any], columns: int) -> Pile:
    """One list, or a list for each suit. lonelybot's key is `foundation`."""
    if {"foundation", "foundations"} <= data.keys():
        raise InputError("ambiguous: it has both `foundation` and `foundations`")
    given = data.get("foundations", data.get("foundation", []))
    if isinstance(given, list):
        given = [name for part in given for name in (part if isinstance(part, list) else [part])]
        given = [name for name in given if name not in (None, "")]
    return foundation_tops(pile_from(given), packs_for(columns))


def pile_as_data(pile: Pile) -> list[str]:
    return list(map(str, pile))
