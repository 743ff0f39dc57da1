"""What a user's own player is shown. It is a copy, with no card that it may not know."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from klondike._game.cards import PACK, UNKNOWN, Card
from klondike._game.rules import Rules
from klondike._game.table import RefereeTable

_KNOWN_NAMES = {card: str(card) for card in PACK}
_NAMES = _KNOWN_NAMES | {UNKNOWN: str(UNKNOWN)}


class ColumnView(NamedTuple):
    face_down: int
    face_up: tuple[str, ...]  # deepest first


@dataclass(frozen=True)
class View:
    """docs/add-a-player.md describes each field."""

    columns: tuple[ColumnView, ...]
    foundations: Mapping[str, int]
    waste_top: str | None
    waste_size: int
    stock_size: int
    waste: tuple[str, ...] | None
    stock: tuple[str | None, ...] | None
    passes: int
    score: int
    draw: int
    pass_limit: int | None
    returns: bool
    random: Random
    game: str = Rules.game
    build: str = Rules.build.value
    spaces: str = Rules.spaces.value


def columns_of(table: RefereeTable) -> tuple[ColumnView, ...]:
    return tuple([ColumnView(len(c.face_down), _names(c.face_up)) for c in table.columns])


def view_of(
    table: RefereeTable,
    remembers: bool,
    random_state: Random,
    columns: tuple[ColumnView, ...] | None = None,
) -> View:
    """`columns` saves working them out again, where no card has moved since they were."""
    stock: tuple[str | None, ...] | None = None
    waste = None
    if remembers:
        waste = _names(table.waste)
        seen = table.stock[::-1] if table.passes > 1 else [UNKNOWN] * len(table.stock)
        stock = tuple(map(_KNOWN_NAMES.get, seen))
    return View(
        columns=columns or columns_of(table),
        foundations=MappingProxyType({suit: len(p) for suit, p in table.foundations.items()}),
        waste_top=_NAMES[table.waste[-1]] if table.waste else None,
        waste_size=len(table.waste),
        stock_size=len(table.stock),
        waste=waste,
        stock=stock,
        passes=table.passes,
        score=table.score,
        draw=table.rules.draw,
        pass_limit=table.rules.passes,
        returns=table.rules.returns,
        random=random_state,
        game=table.rules.game,
        build=table.rules.build.value,
        spaces=table.rules.spaces.value,
    )


def _names(cards: list[Card]) -> tuple[str, ...]:
    return tuple(map(_NAMES.__getitem__, cards))
