"""Deals and positions in JSON: in our form, in Solvitaire's, or as a flat list of 52 cards."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import accumulate
from typing import Any

from klondike._deals.forms import MOST_PASSES_BEGUN, Dealing, Form, Lines, card_named
from klondike._game.cards import UNKNOWN, Card
from klondike._game.deal import MOST_COLUMNS, packs_for, patience_dealt_as
from klondike._game.errors import InputError, unknown_name
from klondike._game.position import (
    ColumnCards,
    Pile,
    Position,
    as_dealt,
    checked_tops,
    foundation_up_to,
    tops_among,
)
from klondike._io.numbers import whole_number
from klondike._io.text import QUOTED


def _pile_from(data: Any) -> Pile:
    """Read a list of cards. An unknown one may also be null, as it is in a player's view."""
    if not isinstance(data, list) or not all(isinstance(name, str | None) for name in data):
        raise InputError('each pile must be a list of cards, such as ["AS", "TD"]')
    return tuple(UNKNOWN if name is None else card_named(name) for name in data)


def _foundations_from(data: dict[str, Any], packs: int, lists_every_card: bool = False) -> Pile:
    """The foundations' top cards, from one list or a list for each. lonelybot says `foundation`.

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
        return checked_tops(tuple(tops_among(_pile_from(given), packs)), packs)
    return checked_tops(_pile_from(given), packs)


def _pile_as_data(pile: Pile) -> list[str]:
    return list(map(str, pile))


# Our own JSON. A fresh deal has a list for each column, and a position has two.

_KEYS = ("tableau", "foundations", "waste", "stock", "passes")


def position_as_data(position: Position) -> dict[str, Any]:
    stock = _pile_as_data(position.stock)
    if position.is_fresh and not position.unknown_count:
        return {
            "tableau": [_pile_as_data(down + up) for down, up in position.tableau],
            "stock": stock,
        }
    return {
        "tableau": [
            {"face_down": _pile_as_data(down), "face_up": _pile_as_data(up)}
            for down, up in position.tableau
        ],
        "foundations": _pile_as_data(position.foundations),
        "waste": _pile_as_data(position.waste),
        "stock": stock,
        "passes": position.passes,
    }


def write_json(position: Position) -> str:
    return json.dumps(position_as_data(position))


def position_from_data(data: dict[str, Any]) -> Position:
    _check_keys(data)
    position = Position(
        _tableau(data["tableau"]),
        _pile_from(data.get("stock", [])),
        _pile_from(data.get("waste", [])),
        _foundations_from(data, packs_for(len(data["tableau"]))),
        whole_number("passes", data.get("passes", 1), 1, MOST_PASSES_BEGUN),
    )
    if "stock" not in data and position.unknown_count:
        left_over = len(position.unnamed) - position.unknown_count
        position = replace(position, stock=(UNKNOWN,) * left_over)
    _check_plain_lists(data["tableau"], position)
    return position


def _check_keys(data: dict[str, Any]) -> None:
    """Refuse an unknown key that may be a slip for a missing one. An app's own keys are fine."""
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
    return as_dealt(list(map(_pile_from, columns)))


def _column(data: Any) -> ColumnCards:
    if not isinstance(data, dict):
        cards = _pile_from(data)
        return ColumnCards(cards[:-1], cards[-1:])
    for key in data.keys() - set(ColumnCards._fields):
        raise unknown_name("key of a column", key, ColumnCards._fields)
    face_down = data.get("face_down", [])
    if isinstance(face_down, int | float):  # a count, as in a player's view
        face_down = [None] * whole_number("face_down", face_down, 0, MOST_COLUMNS - 1)
    return ColumnCards(_pile_from(face_down), _pile_from(data.get("face_up", [])))


def _check_plain_lists(columns: list[Any], position: Position) -> None:
    """Refuse columns as plain lists in a begun game, since they do not say what is face up."""
    sizes = [len(down + up) for down, up in position.tableau]
    is_dealt = patience_dealt_as(sizes) is not None
    if not is_dealt and any(isinstance(column, list) and len(column) > 1 for column in columns):
        position.check_packs()
        raise InputError(
            f"the columns of a fresh deal hold 1 to 7 cards, in that order, not {sizes}. In a game "
            'that has begun, write each as {"face_down": [...], "face_up": [...]}'
        )


# Solvitaire's JSON. A lower-case suit is face down, and the stock's last card is drawn first.


def write_solvitaire(position: Position) -> str:
    def name(card: Card) -> str:
        return str(card).replace("T", "10")

    if position.unknown_count:
        raise InputError("Solvitaire's form has no unknown cards. Choose text or json")
    if position.passes > 1:
        raise InputError(
            f"Solvitaire's form does not count passes, and this game is in pass {position.passes}. "
            "Choose text or json"
        )
    piles = [
        [*(name(card)[:-1] + card.suit.lower() for card in down), *map(name, up)]
        for down, up in position.tableau
    ]
    data = {"tableau piles": piles, "stock": list(map(name, position.stock[::-1]))}
    if not position.is_fresh:
        data["waste"] = list(map(name, position.waste))
        data["foundations"] = [name(c) for t in position.foundations for c in foundation_up_to(t)]
    return json.dumps(data)


def _position_from_solvitaire(data: dict[str, Any]) -> Position:
    """Read Solvitaire's form. A fresh deal may mark no card face down, as its own sample does."""
    columns = [_solvitaire_column(names) for names in data["tableau piles"]]
    stock = _pile_from(data.get("stock", []))[::-1]
    patience = patience_dealt_as([len(up) for _, up in columns])
    if patience and len(stock) == patience.stock_size and not any(down for down, _ in columns):
        columns = list(as_dealt([cards for _, cards in columns]))
    waste = _pile_from(data.get("waste", []))
    foundations = _foundations_from(data, packs_for(len(columns)), lists_every_card=True)
    return Position(tuple(columns), stock, waste, foundations)


def _solvitaire_column(names: Any) -> ColumnCards:
    cards = _pile_from(names)
    is_down = [name is None or name.strip()[-1] in "chsd?" for name in names]
    hidden = sum(is_down)
    if any(is_down[hidden:]) or (names and is_down[-1]):
        wrong = names[-1] if is_down[-1] else names[is_down.index(False)]
        raise InputError(
            f"{wrong} is the wrong way up. In Solvitaire's form a face-down card has a lower-case "
            "suit, and lies under the face-up ones"
        )
    return ColumnCards(cards[:hidden], cards[hidden:])


# A file of JSON, in any of the forms.

MOST_NESTING = 8


def _read(lines: Lines) -> Iterator[Position]:
    """Read one position, a list of them, or one after another."""
    text = "\n" * lines.at + "\n".join(lines.plain[lines.at :])
    lines.at, lines.begun_at = len(lines.plain), None
    brackets = re.findall(r"[\[\]{}]", re.sub(QUOTED, "", text))
    if max(accumulate(1 if mark in "[{" else -1 for mark in brackets)) > MOST_NESTING:
        raise InputError(f"the JSON is nested more than {MOST_NESTING} deep")
    for line, value in _values_in(re.sub(r",(?=\s*+[\]}])", " ", text)):  # a trailing comma
        if isinstance(value, list) and not _is_flat(value):
            yield from (position_in_json(each, lines.dealing) for each in value)
        else:
            lines.begun_at = line
            yield position_in_json(value, lines.dealing)
            lines.begun_at = None


def position_in_json(data: Any, dealing: Dealing | None = None) -> Position:
    match data:
        case {"tableau": _, "tableau piles": _}:
            raise InputError(
                "ambiguous: it has both our `tableau` and Solvitaire's `tableau piles`"
            )
        case {"tableau": list()}:
            return position_from_data(data)
        case {"tableau piles": list()}:
            return _position_from_solvitaire(data)
        case {"deal": dict(inner)}:  # as `klondike audit --json` prints it
            return position_in_json(inner, dealing)
        case list() if _is_flat(data):
            return (dealing or Dealing()).lay_out(_pile_from(data))
    raise InputError('expected {"tableau": [7 columns], "stock": [cards]}, or a list of 52 cards')


def _is_flat(data: list[Any]) -> bool:
    return bool(data) and isinstance(data[0], str)


def _values_in(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value in the text, with the index of its first line."""
    # Numbers are read as floats, since Python refuses to make an int of a very long one.
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_int=float, strict=False)
    line = counted = end = 0
    while start := re.compile(r"[^\s,]").search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InputError(f"not valid JSON at line {error.lineno}: {error.msg}") from error
        yield line, value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        name = " ".join(key.lower().split())
        if name in data:
            raise InputError(f"ambiguous: the key {key!r} is given twice")
        data[name] = value
    return data


# A column of a text may start with a bracket too, as in `[9S] 8S`, but the first never does.
JSON = Form(lambda lines: lines.next.startswith(("{", "[")), _read)
