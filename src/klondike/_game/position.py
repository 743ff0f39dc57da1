"""A position: a game in progress, in which some cards may be unknown."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple, Self

from klondike._game.cards import ACE, PACK, SUITS, UNKNOWN, Card, check_pack
from klondike._game.deal import COLUMNS, STOCK_SIZE, Deal
from klondike._game.errors import InputError

Pile = tuple[Card, ...]


class ColumnCards(NamedTuple):
    face_down: Pile
    face_up: Pile


@dataclass(frozen=True, slots=True)
class Position:
    """Each pile starts with its deepest card, but the stock with the first to be drawn."""

    tableau: tuple[ColumnCards, ...]
    stock: Pile
    waste: Pile = ()
    foundations: Pile = ()  # the top card of each that has one
    passes: int = 1

    # Stock and waste cards that are named here, though the player cannot have seen them.
    unseen: frozenset[Card] = field(default=frozenset(), compare=False)
    draw: int | None = field(default=None, compare=False)  # where a file states it

    @classmethod
    def of(cls, deal: Deal) -> Self:
        tableau = tuple(ColumnCards(column[:-1], column[-1:]) for column in deal.tableau)
        return cls(tableau, deal.stock, unseen=frozenset(deal.stock))

    @property
    def is_fresh(self) -> bool:
        """Does it lie as it was dealt?"""
        sizes = [(len(down), len(up)) for down, up in self.tableau]
        is_dealt = sizes == [(hidden, 1) for hidden in range(COLUMNS)]
        return is_dealt and len(self.stock) == STOCK_SIZE and self.passes == 1

    @property
    def deal(self) -> Deal | None:
        """If it is fresh, and every card is known."""
        if not self.is_fresh or self.unknown_count:
            return None
        return Deal(tuple(down + up for down, up in self.tableau), self.stock)

    @property
    def unknown_count(self) -> int:
        return sum(pile.count(UNKNOWN) for pile in self._piles())

    @property
    def unnamed(self) -> list[Card]:
        """The cards that its unknown ones must be."""
        named = set(self._cards())
        return [card for card in PACK if card not in named]

    def as_dealers(self) -> Self:
        """As known to a dealer, and not to the player: a stock in its first pass is unseen."""
        return replace(self, unseen=frozenset(self.stock if self.passes == 1 else ()))

    def check_known(self, what: str) -> None:
        if count := self.unknown_count:
            raise InputError(
                f"{what} needs every card, and {count} are unknown. For a plan and its chance "
                "without them, use `klondike advise`, or `advise` in Python"
            )

    def fresh_deal(self, what: str) -> Deal:
        self.check_known(what)
        if (deal := self.deal) is None:
            raise InputError(f"{what} needs a fresh deal, and this game has begun")
        return deal

    def filled_with(self, cards: list[Card]) -> Self:
        """These cards take the places of the unknown ones: the tableau's, the waste's, the rest."""
        supply = iter(cards)

        def filled(pile: Pile) -> Pile:
            return tuple(next(supply) if card == UNKNOWN else card for card in pile)

        tableau = tuple(ColumnCards(filled(down), filled(up)) for down, up in self.tableau)
        return replace(self, tableau=tableau, waste=filled(self.waste), stock=filled(self.stock))

    def check_pack(self) -> None:
        check_pack(self._cards())

    def checked(self) -> Self:
        """Refuse what is impossible on its face, and work out a lone unknown card."""
        if len(self.tableau) != COLUMNS:
            raise InputError(f"a position has {COLUMNS} columns, and this has {len(self.tableau)}")
        self.check_pack()
        lone = self.unnamed if self.unknown_count == 1 else []
        position = self.filled_with(lone) if lone else self
        for number, column in enumerate(position.tableau, 1):
            _check_column(number, column)
        if (size := len(self.stock) + len(self.waste)) > STOCK_SIZE:
            raise InputError(f"the stock and the waste hold {size} cards, but were dealt 24")
        return replace(position, unseen=self.unseen | set(lone)) if lone else position

    def _piles(self) -> list[Pile]:
        return [*(pile for column in self.tableau for pile in column), self.waste, self.stock]

    def _cards(self) -> Iterator[Card]:
        for pile in self._piles():
            yield from pile
        for top in self.foundations:
            yield from foundation_up_to(top)


def foundation_up_to(top: Card) -> list[Card]:
    return [Card(rank, top.suit) for rank in range(ACE, top.rank + 1)]


def foundation_tops(cards: Pile) -> Pile:
    """Each suit may be given by its top card, or by all its cards."""
    if UNKNOWN in cards:
        raise InputError("a foundation's cards show, so none can be ??")
    tops = []
    for pile in filter(None, (sorted(c for c in cards if c.suit == suit) for suit in SUITS)):
        if len(pile) > 1 and pile != foundation_up_to(pile[-1]):
            names = " ".join(map(str, pile[:14]))
            raise InputError(f"{names} is no foundation: give its top card, or all from the Ace")
        tops.append(pile[-1])
    return tuple(tops)


def _check_column(number: int, column: ColumnCards) -> None:
    face_down, face_up = column
    if len(face_down) >= number:
        raise InputError(
            f"column {number} has {len(face_down)} cards face down, but was dealt {number - 1}"
        )
    if face_down and not face_up:
        raise InputError(f"column {number} has face-down cards, and none face up")
    for parent, card in pairwise(face_up):
        if UNKNOWN in (parent, card):
            raise InputError(f"column {number} has ?? in its face-up run. Name that card")
        if not card.fits_on(parent):
            raise InputError(f"column {number} has a broken run: {card} does not fit on {parent}")
