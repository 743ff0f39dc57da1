"""A KPatience save: XML in which the first state is the deal, and each later one an action."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from klondike._deals.forms import Form, Lines
from klondike._game.cards import PACK, SUITS, Card
from klondike._game.deal import COLUMNS, STOCK_SIZE
from klondike._game.errors import InputError, pick_name
from klondike._game.position import ColumnCards, Pile, Position, checked_tops
from klondike._io.numbers import whole_number

MOST_CHARACTERS = 2**22

_RANKS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
_SUITS = dict(zip(("clubs", "hearts", "spades", "diamonds"), SUITS, strict=True))
_STOCK, _WASTE = "talon", "pile"
_COLUMNS = [f"play{index}" for index in range(COLUMNS)]
_FOUNDATIONS = [f"target{index}" for index in range(len(SUITS))]


class _Place(NamedTuple):
    pile: str
    depth: int
    is_face_up: bool


def _read(lines: Lines) -> Iterator[Position]:
    game = _parsed("\n".join(lines.raw[lines.at :]).strip())
    lines.at, lines.begun_at = len(lines.raw), None
    if (game.tag, game.get("game-type")) != ("kpat-game", "klondike"):
        raise InputError("this XML is not a KPatience save of Klondike")
    options = game.get("game-type-options")
    draw = whole_number("game-type-options", options, 1, STOCK_SIZE) if options else None

    places: dict[Card, _Place] = {}
    passes = 0
    for state in game.iterfind("state"):
        before = sum(place.pile == _STOCK for place in places.values())
        _change(places, state)
        passes += sum(place.pile == _STOCK for place in places.values()) > before
        if state.get("current") == "true":
            break  # the rest were undone

    piles = _piles(places)
    yield Position(
        tuple(_column(piles[name], places) for name in _COLUMNS),
        piles[_STOCK][::-1],
        piles[_WASTE],
        tuple(sorted(_tops(piles), key=lambda top: SUITS.index(top.suit))),
        max(passes, 1),
        draw=draw,
    )


def _parsed(text: str) -> Element:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"XML is limited to {MOST_CHARACTERS:,} characters")
    try:
        game: Element = fromstring(text, forbid_dtd=True)
    except DefusedXmlException as error:
        raise InputError("it has a DOCTYPE or entities, which no KPatience save has") from error
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"not valid XML: {error}") from error
    return game


def _change(places: dict[Card, _Place], state: Element) -> None:
    for move in state.iterfind("move"):
        pile = pick_name("pile", move.get("pile", ""), (_STOCK, _WASTE, *_COLUMNS, *_FOUNDATIONS))
        first = whole_number("a move's position", move.get("position", ""), 0, len(PACK))
        for depth, moved in enumerate(move.iterfind("card"), first):
            rank = _RANKS.index(pick_name("rank", moved.get("rank", ""), _RANKS)) + 1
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
    lambda lines: lines.next.lower().startswith(("<?xml", "<kpat", "<!")), _read, False
)
