"""A deal: where each of the 52 cards starts."""

from collections.abc import Iterable
from dataclasses import dataclass

from klondike._game.cards import PACK, UNKNOWN, Card, check_pack, parse_card
from klondike._game.errors import InputError

COLUMNS = 7
STOCK_SIZE = 24


@dataclass(frozen=True)
class Deal:
    tableau: tuple[tuple[Card, ...], ...]  # seven columns, deepest card first
    stock: tuple[Card, ...]  # first drawn first

    def __post_init__(self) -> None:
        try:
            object.__setattr__(self, "tableau", tuple(map(_pile, self.tableau)))
            object.__setattr__(self, "stock", _pile(self.stock))
        except TypeError as error:
            raise InputError(
                "a Deal takes seven lists of cards, and a list for the stock"
            ) from error
        check_pack(card for pile in (*self.tableau, self.stock) for card in pile)
        sizes = [len(column) for column in self.tableau]
        if sizes != list(range(1, COLUMNS + 1)):
            raise InputError(f"the columns must hold 1 to 7 cards, in that order, not {sizes}")

    @property
    def face_up(self) -> list[Card]:
        return [column[-1] for column in self.tableau]

    @property
    def face_down(self) -> list[Card]:
        return [card for column in self.tableau for card in column[:-1]]


def _pile(cards: Iterable[object]) -> tuple[Card, ...]:
    """A user may give the cards' names."""
    return tuple(
        card if isinstance(card, Card) and card != UNKNOWN else parse_card(_name_of(card))
        for card in (cards.split() if isinstance(cards, str) else cards)
    )


def _name_of(card: object) -> str:
    return str(Card(*card) if isinstance(card, tuple) and card in PACK else card)
