"""A position: a game in progress, in which some cards may be unknown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple, Self

from klondike._game.cards import ACE, PACK, SUITS, UNKNOWN, Card, check_packs
from klondike._game.deal import (
    FAMILY,
    KLONDIKE,
    Deal,
    Draws,
    Patience,
    packs_for,
    patience_dealt_as,
)
from klondike._game.errors import InputError, Message
from klondike._game.rules import TURN1, Rules
from klondike._game.sight import NOTHING_SEEN, Seen

Pile = tuple[Card, ...]


class ColumnCards(NamedTuple):
    face_down: Pile
    face_up: Pile


@dataclass(frozen=True, slots=True)
class Position:
    """Where every card lies. A pile starts with its deepest card, the stock with its next."""

    tableau: tuple[ColumnCards, ...]
    stock: Pile
    waste: Pile = ()
    foundations: Pile = ()  # the top card of each that has one
    passes: int = 1

    # The hidden cards that whoever wrote it down knows. Advice uses them, and no player does.
    told: Seen = field(default=NOTHING_SEEN, compare=False)
    draw: int | None = field(default=None, compare=False)  # where a file states it
    rules: Rules | None = field(
        default=None, compare=False
    )  # where a file has all its rules of play

    @classmethod
    def of(cls, deal: Deal) -> Self:
        return cls(as_dealt(deal.tableau), deal.stock)

    @property
    def dealt_for(self) -> Patience | None:
        """The game whose fresh deal it is, if it lies as one does."""
        patience = patience_dealt_as([len(down) + len(up) for down, up in self.tableau])
        if patience and (len(self.stock), self.passes) == (patience.stock_size, 1):
            is_dealt = tuple(len(down) for down, _ in self.tableau) == patience.face_down
            return patience if is_dealt else None
        return None

    @property
    def is_fresh(self) -> bool:
        return self.dealt_for is not None

    @property
    def packs(self) -> int:
        return packs_for(len(self.tableau))

    @property
    def deal(self) -> Deal | None:
        """Its deal, if it is fresh and every card is known."""
        if not self.is_fresh or self.unknown_count:
            return None
        return Deal(tuple(down + up for down, up in self.tableau), self.stock)

    @property
    def unknown_count(self) -> int:
        return sum(pile.count(UNKNOWN) for pile in self._piles())

    @property
    def unnamed(self) -> list[Card]:
        """The cards that its unknown ones must be."""
        return list((Counter(PACK * self.packs) - Counter(self._cards())).elements())

    @property
    def named(self) -> Seen:
        """The places of the hidden cards that have a name here."""
        row = (*self.waste, *self.stock)[::-1]
        return Seen(
            frozenset(place for place, card in enumerate(row) if card != UNKNOWN),
            frozenset(
                (column, depth)
                for column, (face_down, _) in enumerate(self.tableau)
                for depth, card in enumerate(face_down)
                if card != UNKNOWN
            ),
        )

    def as_told(self, rules: Rules) -> Self:
        """As a player's own notes, who knows the cards that they name.

        With no ?? it may well be a dealer's list, so its face-down cards do not count. Nor does a
        stock in its first pass under a limit, or one that is dealt once: nobody can have seen them.
        """
        stock, face_down = self.named
        if (rules.passes and self.passes == 1) or not rules.patience.has_waste:
            stock = stock.difference(range(len(self.stock)))
        return replace(self, told=Seen(stock, face_down if self.unknown_count else frozenset()))

    def as_known(self) -> Self:
        """As one who knows every card that it names."""
        return replace(self, told=self.named)

    def as_dealers(self) -> Self:
        """As a dealer has it. Its player knows only what play has shown."""
        return replace(self, told=NOTHING_SEEN)

    def with_only(self, seen: Seen) -> Self:
        """With ?? for every other hidden card."""

        def row(pile: Pile, cards_after: int) -> Pile:
            places = range(cards_after + len(pile) - 1, cards_after - 1, -1)
            both = zip(pile, places, strict=True)
            return tuple(card if place in seen.stock else UNKNOWN for card, place in both)

        def column(index: int, face_down: Pile) -> Pile:
            cards = enumerate(face_down)
            return tuple(card if (index, at) in seen.face_down else UNKNOWN for at, card in cards)

        tableau = (ColumnCards(column(i, down), up) for i, (down, up) in enumerate(self.tableau))
        stock, waste = row(self.stock, 0), row(self.waste, len(self.stock))
        return replace(self, tableau=tuple(tableau), stock=stock, waste=waste)

    def check_known(self, what: Message) -> None:
        if count := self.unknown_count:
            raise InputError(
                f"{what} needs every card, and {count} are unknown. For a plan and its chance "
                "without them, use `klondike advise` or `advise` in Python"
            )

    def fresh_deal(self, what: Message) -> Deal:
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

    def check_packs(self) -> None:
        check_packs(self._cards(), self.packs)

    def checked(self, rules: Rules = TURN1) -> Self:
        """Refuse what is impossible on its face, and work out a lone unknown card.

        A fresh deal of any game passes, since it shows which game it is of.
        """
        if not self.is_fresh:
            self._check_columns(rules.patience)
        self.check_packs()
        lone = self.unnamed if self.unknown_count == 1 else []
        position = self.filled_with(lone) if lone else self
        if not self.is_fresh:
            position._check_piles(rules)
        return position

    def check_fits(self, rules: Rules) -> None:
        """Can a game under these rules be in this position?"""
        if (dealt_for := self.dealt_for) is None:
            self._check_columns(rules.patience)
            self._check_piles(rules)
        elif dealt_for != rules.patience:
            name = next(name for name in FAMILY if FAMILY[name] == dealt_for)
            raise InputError(
                f"this is a deal of {dealt_for.title}, but the variant's game is {rules.game}. "
                f"Choose a variant whose game is {name}, or deal the seed for this variant"
            )
        if self.rules and not self.rules.plays_like(rules):
            raise InputError(
                f"the file's game has {self.rules}, but this variant has {rules}. "
                f"Choose one that agrees: {_variant_for(self.rules)}"
            )
        if self.draw not in (None, rules.draw):
            raise InputError(
                f"the file's game draws {self.draw} at a time, but this variant draws "
                f"{rules.draw}. Choose one that agrees, such as turn1 or turn3"
            )
        if rules.passes and self.passes > rules.passes:
            raise InputError(
                f"the position is in pass {self.passes}, but this variant allows {rules.passes}"
            )

    def _check_columns(self, patience: Patience) -> None:
        if len(self.tableau) != patience.columns:
            raise InputError(
                f"a position has {patience.columns} columns in {patience.title}, and this has "
                f"{len(self.tableau)}"
            )

    def _check_piles(self, rules: Rules) -> None:
        patience = rules.patience
        for number, column in enumerate(self.tableau, 1):
            _check_column(number, column, rules)
        if not patience.has_waste and (self.waste or self.passes > 1):
            raise InputError(f"{patience.title} has no waste, and no second pass")
        if (size := len(self.stock) + len(self.waste)) > patience.stock_size:
            raise InputError(
                f"the stock and the waste hold {size} cards, but were dealt {patience.stock_size}"
            )

    def _piles(self) -> list[Pile]:
        return [*(pile for column in self.tableau for pile in column), self.waste, self.stock]

    def _cards(self) -> Iterator[Card]:
        for pile in self._piles():
            yield from pile
        for top in self.foundations:
            yield from foundation_up_to(top)


def _variant_for(rules: Rules) -> Message:
    if rules.game == KLONDIKE:
        return f"turn{rules.draw}{'' if rules.returns else '-no-return'}"
    return f"{rules.game}{'' if rules.returns else ' with --no-returns'}"


def foundation_up_to(top: Card) -> list[Card]:
    return [Card(rank, top.suit) for rank in range(ACE, top.rank + 1)]


def checked_tops(cards: Pile, packs: int = 1) -> Pile:
    """The foundations' top cards. A suit may be given by those alone, or by all its cards."""
    if UNKNOWN in cards:
        raise InputError("a foundation's cards show, so none can be ??")
    suits = (sorted(card for card in cards if card.suit == suit) for suit in SUITS)
    return tuple(
        top for pile in suits for top in (pile if len(pile) <= packs else tops_among(pile, packs))
    )


def tops_among(cards: Sequence[Card], packs: int) -> list[Card]:
    """The top cards among these, which must be all the cards of some foundations."""
    counts = Counter(cards)
    tops = counts - Counter(Card(card.rank - 1, card.suit) for card in cards)
    whole = Counter(card for top in tops.elements() for card in foundation_up_to(top))
    if whole != counts or max(counts.values(), default=0) > packs:
        names = " ".join(map(str, cards[:14]))
        raise InputError(f"{names} is no foundation: give its top card, or all from the Ace")
    return list(tops.elements())


def as_dealt(columns: Sequence[Pile]) -> tuple[ColumnCards, ...]:
    """Turn up the cards that the game with such columns does, or else each last card."""
    patience = patience_dealt_as(list(map(len, columns)))
    hidden = patience.face_down if patience else [-1] * len(columns)
    return tuple(ColumnCards(c[:down], c[down:]) for c, down in zip(columns, hidden, strict=True))


def _check_column(number: int, column: ColumnCards, rules: Rules) -> None:
    face_down, face_up = column
    if len(face_down) > (dealt := rules.patience.face_down[number - 1]):
        raise InputError(
            f"column {number} has {len(face_down)} cards face down, but was dealt {dealt}"
        )
    if face_down and not face_up:
        raise InputError(f"column {number} has face-down cards, and none face up")
    is_just_dealt = rules.patience.draws is Draws.TO_COLUMNS and face_up[-1:] == (UNKNOWN,)
    for parent, card in pairwise(face_up[:-1] if is_just_dealt else face_up):
        if UNKNOWN in (parent, card):
            raise InputError(f"column {number} has ?? in its face-up run. Name that card")
        if rules.patience.shows_only_runs and not rules.fits(card, parent):
            raise InputError(f"column {number} has a broken run: {card} does not fit on {parent}")
