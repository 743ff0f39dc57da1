"""A deal: where each card starts."""

from collections.abc import Iterable
from dataclasses import dataclass

from klondike._game.cards import PACK, UNKNOWN, Card, check_packs, parse_card
from klondike._game.errors import InputError
from klondike._game.family import FAMILY, KLONDIKE, Patience, packs_for, patience_dealt_as

# Klondike's, for the code that assumes classic rules.
COLUMNS, STOCK_SIZE = FAMILY[KLONDIKE].columns, FAMILY[KLONDIKE].stock_size


@dataclass(frozen=True)
class Deal:
    tableau: tuple[tuple[Card, ...], ...]  # each column from its deepest card
    stock: tuple[Card, ...]  # first drawn first

    def __post_init__(self) -> None:
        try:
            object.__setattr__(self, "tableau", tuple(map(_pile, self.tableau)))
            object.__setattr__(self, "stock", _pile(self.stock))
        except TypeError as error:
            raise InputError(
                "a Deal takes a list of cards for each column, and a list for the stock"
            ) from error
        cards = (card for pile in (*self.tableau, self.stock) for card in pile)
        check_packs(cards, packs_for(len(self.tableau)))
        self._patience  # noqa: B018 (it refuses any other layout)

    @property
    def _patience(self) -> Patience:
        """The game that is dealt so."""
        sizes = [len(column) for column in self.tableau]
        if patience := patience_dealt_as(sizes):
            return patience
        raise InputError(
            f"the columns must hold 1 to 7 cards, in that order, not {sizes}; or else as another "
            "game of the family deals them"
        )

    @property
    def face_up(self) -> list[Card]:
        dealt = zip(self.tableau, self._patience.face_down, strict=True)
        return [card for column, hidden in dealt for card in column[hidden:]]

    @property
    def face_down(self) -> list[Card]:
        dealt = zip(self.tableau, self._patience.face_down, strict=True)
        return [card for column, hidden in dealt for card in column[:hidden]]


def _pile(cards: Iterable[object]) -> tuple[Card, ...]:
    """A user may give the cards' names."""
    return tuple(
        card if isinstance(card, Card) and card != UNKNOWN else parse_card(_name_of(card))
        for card in (cards.split() if isinstance(cards, str) else cards)
    )


def _name_of(card: object) -> str:
    return str(Card(*card) if isinstance(card, tuple) and card in PACK else card)
