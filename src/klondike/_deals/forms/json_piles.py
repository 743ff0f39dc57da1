"""Piles in JSON."""

from typing import Any

from klondike._deals.forms.card_names import card_named
from klondike._game.cards import UNKNOWN
from klondike._game.errors import InputError
from klondike._game.position import Pile, checked_tops, tops_among


def pile_from(data: Any) -> Pile:
    """An unknown card may also be null, as it is in a player's view."""
    if not isinstance(data, list) or not all(isinstance(name, str | None) for name in data):
        raise InputError('each pile must be a list of cards, such as ["AS", "TD"]')
    return tuple(UNKNOWN if name is None else card_named(name) for name in data)


def foundations_from(data: dict[str, Any], packs: int, lists_every_card: bool = False) -> Pile:
    """One list, or a list for each foundation. lonelybot's key is `foundation`.

    With two packs an Ace and a two may be one foundation or two, so the form must tell.
    """
    if {"foundation", "foundations"} <= data.keys():
        raise InputError("ambiguous: it has both `foundation` and `foundations`")
    given = data.get("foundations", data.get("foundation", []))
    if isinstance(given, list):
        lists_every_card |= any(isinstance(part, list) and len(part) > 1 for part in given)
        given = [name for part in given for name in (part if isinstance(part, list) else [part])]
        given = [name for name in given if name not in (None, "")]
    if packs > 1 and lists_every_card:
        return checked_tops(tuple(tops_among(pile_from(given), packs)), packs)
    return checked_tops(pile_from(given), packs)


def pile_as_data(pile: Pile) -> list[str]:
    return list(map(str, pile))
