"""The games of the family, and a deal of any of them: where each card starts."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from klondike._game.cards import PACK, UNKNOWN, Card, check_packs, parse_card
from klondike._game.errors import InputError, Message

KLONDIKE = "klondike"


class Draws(Enum):
    """Where a draw puts its cards."""

    TO_WASTE = auto()
    TO_COLUMNS = auto()  # a card on each, from the left
    NEVER = auto()


@dataclass(frozen=True)
class Patience:
    """How a game is laid out, and the rules that make it that game."""

    title: str
    face_down: tuple[int, ...]  # cards dealt to each column
    face_up: tuple[int, ...]
    packs: int = 1
    draws: Draws = Draws.TO_WASTE
    moves_only_runs: bool = True  # or else a face-up card moves whatever lies on it
    deals_rightwards: bool = False
    usual_spaces: str = "kings"  # what goes without saying in its title

    @cached_property
    def columns(self) -> int:
        return len(self.face_down)

    @cached_property
    def sizes(self) -> list[int]:
        return [down + up for down, up in zip(self.face_down, self.face_up, strict=True)]

    @cached_property
    def cards(self) -> int:
        return self.packs * len(PACK)

    @cached_property
    def stock_size(self) -> int:
        return self.cards - sum(self.sizes)

    @property
    def has_waste(self) -> bool:
        return self.draws is Draws.TO_WASTE

    @property
    def shows_only_runs(self) -> bool:
        """Must each face-up card fit the face-up one beneath it?"""
        return self.has_waste and self.moves_only_runs

    @property
    def difference(self) -> Message:
        """How it differs from Klondike, as the rest of a sentence that starts with its title."""
        return {
            "Double Klondike": "has two packs and nine columns",
            "Easthaven": "starts with three cards in each column, and a draw puts one more on each",
            "Yukon": "has no stock, and a face-up card moves with all that lies on it",
        }.get(self.title, "")


# No rule of play outside this table depends on a game's name.
FAMILY = {
    KLONDIKE: Patience("Klondike", tuple(range(7)), (1,) * 7),
    "double": Patience("Double Klondike", tuple(range(9)), (1,) * 9, packs=2),
    "easthaven": Patience(
        "Easthaven",
        (2,) * 7,
        (1,) * 7,
        draws=Draws.TO_COLUMNS,
        deals_rightwards=True,
        usual_spaces="any",
    ),
    "yukon": Patience(
        "Yukon",
        tuple(range(7)),
        (1,) + (5,) * 6,
        draws=Draws.NEVER,
        moves_only_runs=False,
    ),
}
COLUMN_COUNTS = sorted({patience.columns for patience in FAMILY.values()})
MOST_COLUMNS = max(COLUMN_COUNTS)
MOST_PACKS = max(patience.packs for patience in FAMILY.values())
MOST_STOCK = max(patience.stock_size for patience in FAMILY.values())

# Klondike's sizes, for the code that assumes classic rules.
COLUMNS, STOCK_SIZE = FAMILY[KLONDIKE].columns, FAMILY[KLONDIKE].stock_size


def patience_dealt_as(sizes: list[int]) -> Patience | None:
    return next((patience for patience in FAMILY.values() if patience.sizes == sizes), None)


def packs_for(columns: int) -> int:
    """How many packs a game with so many columns uses."""
    return next((each.packs for each in FAMILY.values() if each.columns == columns), 1)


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
    """The cards of a pile, which a user may give by their names."""
    return tuple(
        card if isinstance(card, Card) and card != UNKNOWN else parse_card(_name_of(card))
        for card in (cards.split() if isinstance(cards, str) else cards)
    )


def _name_of(card: object) -> str:
    return str(Card(*card) if isinstance(card, tuple) and card in PACK else card)
