"""A KPatience save, in XML. The first state is the deal, and each later one an action.

Its older form has only the piles as they lie.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from klondike._deals.forms import RANK_WORDS, Form, Lines
from klondike._game.cards import ACE, KING, PACK, SUITS, Card
from klondike._game.deal import COLUMNS, KLONDIKE, STOCK_SIZE
from klondike._game.errors import InputError, pick_name
from klondike._game.position import ColumnCards, Pile, Position, checked_tops
from klondike._game.rules import TURN1, Rules
from klondike._io.numbers import whole_number

MOST_CHARACTERS = 2**22

_SUITS = {
    "clubs": "C",
    "diamonds": "D",
    "hearts": "H",
    "spades": "S",
}  # in the order of its numbers
_STOCK, _WASTE = "talon", "pile"
_FOUNDATIONS = [f"target{index}" for index in range(len(SUITS))]
_COLUMNS = {
    game: [f"{name}{index}" for index in range(COLUMNS)]
    for game, name in ((KLONDIKE, "play"), ("yukon", "store"))
}
# The older form's numbers for a game, each with the draw that it implies.
_OLD_GAMES = {
    "0": (KLONDIKE, "1"),
    "13": (KLONDIKE, "3"),
    "18": (KLONDIKE, ""),
    "10": ("yukon", ""),
}
_OLD_DOCTYPE, _OLD_WASTE = "<!DOCTYPE kpat>", "13"


class _Place(NamedTuple):
    pile: str
    depth: int
    is_face_up: bool


def _read(lines: Lines) -> Iterator[Position]:
    save = _parsed("\n".join(lines.raw[lines.at :]).strip().replace(_OLD_DOCTYPE, "", 1))
    lines.at, lines.begun_at = len(lines.raw), None
    game, draw = save.get("game-type", ""), save.get("game-type-options", "")
    if save.tag == "dealer":
        game, draw = _OLD_GAMES.get(save.get("id", ""), ("", ""))
    if save.tag not in ("kpat-game", "dealer") or game not in _COLUMNS:
        raise InputError("this XML is not a KPatience save of Klondike or Yukon")

    places, passes = _old_places(save, game) if save.tag == "dealer" else _places(save, game)
    piles = _piles(places)
    yield Position(
        tuple(_column(piles[name], places) for name in _COLUMNS[game]),
        piles[_STOCK][::-1],
        piles[_WASTE],
        tuple(sorted(_tops(piles), key=lambda top: SUITS.index(top.suit))),
        passes,
        rules=_rules_of(game, save.get("options") or draw),
    )


def _rules_of(game: str, draw: str) -> Rules | None:
    """KPatience lets a card return from its foundation only in Klondike with a draw of one."""
    if game != KLONDIKE:
        return replace(TURN1, game=game, returns=False)
    if not draw:
        return None
    cards = whole_number("the draw", draw, 1, STOCK_SIZE)
    return replace(TURN1, draw=cards, returns=cards == 1)


def _places(save: Element, game: str) -> tuple[dict[Card, _Place], int]:
    """Where each card lies now, and the pass."""
    places: dict[Card, _Place] = {}
    passes = 0
    for state in save.iterfind("state"):
        before = sum(place.pile == _STOCK for place in places.values())
        _change(places, state, game)
        passes += sum(place.pile == _STOCK for place in places.values()) > before
        if state.get("current") == "true":
            break  # the rest were undone
    return places, max(passes, 1)


def _old_places(save: Element, game: str) -> tuple[dict[Card, _Place], int]:
    """It does not count the passes."""
    names = {str(i): name for i, name in enumerate([_STOCK, *_FOUNDATIONS, *_COLUMNS[game]])}
    names[_OLD_WASTE], places = _WASTE, {}
    for pile in save.iterfind("pile"):
        name = names[pick_name("pile", pile.get("index", ""), names)]
        for depth, card in enumerate(pile.iterfind("card")):
            rank = whole_number("a card's value", card.get("value", ""), ACE, KING)
            suit = [*_SUITS.values()][whole_number("a card's suit", card.get("suit", ""), 0, 3)]
            places[Card(rank, suit)] = _Place(name, depth, card.get("faceup") == "1")
    return places, 1


def _parsed(text: str) -> Element:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"XML is limited to {MOST_CHARACTERS:,} characters")
    try:
        game: Element = fromstring(text, forbid_dtd=True)
    except DefusedXmlException as error:
        raise InputError("it has entities, or another DOCTYPE than KPatience writes") from error
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"not valid XML: {error}") from error
    return game


def _change(places: dict[Card, _Place], state: Element, game: str) -> None:
    for move in state.iterfind("move"):
        pile = pick_name(
            "pile", move.get("pile", ""), (_STOCK, _WASTE, *_COLUMNS[game], *_FOUNDATIONS)
        )
        first = whole_number("a move's position", move.get("position", ""), 0, len(PACK))
        for depth, moved in enumerate(move.iterfind("card"), first):
            rank = RANK_WORDS.index(pick_name("rank", moved.get("rank", ""), RANK_WORDS)) + 1
            card = Card(rank, _SUITS[pick_name("suit", moved.get("suit", ""), _SUITS)])
            was = "face-up" if card in places and places[card].is_face_up else "face-down"
            side = pick_name("turn", moved.get("turn", was), ("face-up", "face-down"))
            places[card] = _Place(pile, depth, side == "face-up")


def _piles(places: dict[Card, _Place]) -> dict[str, Pile]:
    piles: dict[str, Pile] = defaultdict(tuple)
    for card in sorted(places, key=places.__getitem__):
        pile, depth, _ = places[card]
        if depth != len(piles[pile]):
            raise InputError(f"{pile} has no card at position {depth - 1}, or two at {depth}")
        piles[pile] += (card,)
    return piles


def _column(cards: Pile, places: dict[Card, _Place]) -> ColumnCards:
    face_down = tuple(card for card in cards if not places[card].is_face_up)
    if face_down != cards[: len(face_down)]:
        raise InputError(f"{face_down[-1]} is face down, and lies on a face-up card")
    return ColumnCards(face_down, cards[len(face_down) :])


def _tops(piles: dict[str, Pile]) -> Iterator[Card]:
    for name in _FOUNDATIONS:
        yield from checked_tops(piles[name])


KPATIENCE = Form(
    lambda lines: lines.next.lower().startswith(("<?xml", "<kpat", "<dealer", "<!")), _read, False
)
