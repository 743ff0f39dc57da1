"""What a user's own player is shown. It is a copy, with no card that it may not know."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from klondike._game.cards import Card
from klondike._game.table import RefereeTable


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


def view_of(table: RefereeTable, remembers: bool, random_state: Random) -> View:
    def names(cards: list[Card]) -> tuple[str, ...]:
        return tuple(map(str, cards))

    stock = names(table.stock[::-1]) if table.passes > 1 else (None,) * len(table.stock)
    return View(
        columns=tuple(ColumnView(len(c.face_down), names(c.face_up)) for c in table.columns),
        foundations=MappingProxyType({suit: len(p) for suit, p in table.foundations.items()}),
        waste_top=str(table.waste[-1]) if table.waste else None,
        waste_size=len(table.waste),
        stock_size=len(table.stock),
        waste=names(table.waste) if remembers else None,
        stock=stock if remembers else None,
        passes=table.passes,
        score=table.score,
        draw=table.rules.draw,
        pass_limit=table.rules.passes,
        returns=table.rules.returns,
        random=random_state,
    )
