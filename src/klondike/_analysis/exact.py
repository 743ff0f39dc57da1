"""The exact chances of opening layouts, by counting."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb
from typing import NamedTuple

from klondike._game.cards import ACE, KING
from klondike._game.deal import COLUMNS, STOCK_SIZE

_PACK, _ACES = 52, 4
FACE_UP = COLUMNS
FACE_DOWN = _PACK - STOCK_SIZE - FACE_UP


def aces_among(cards: int) -> dict[int, Fraction]:
    """The chance of each number of Aces among so many cards."""
    return {
        aces: Fraction(comb(cards, aces) * comb(_PACK - cards, _ACES - aces), comb(_PACK, _ACES))
        for aces in range(_ACES + 1)
    }


def opening_moves() -> dict[int, Fraction]:
    """The chance of each number of moves among the face-up cards."""
    chances: dict[int, Fraction] = defaultdict(Fraction)
    for (moves, _), chance in _face_up_cards().items():
        chances[moves] += chance
    return dict(sorted(chances.items()))


def unplayable(draw: int) -> Fraction:
    """No face-up card can move, and no card that could is among those that drawing shows."""
    unseen, shown = _PACK - FACE_UP, STOCK_SIZE // draw
    chances = (
        chance * Fraction(comb(unseen - playable, shown), comb(unseen, shown))
        for (moves, playable), chance in _face_up_cards().items()
        if moves == 0
    )
    return sum(chances, Fraction())


class _Hand(NamedTuple):
    """The face-up cards up to some rank, as far as higher ranks care."""

    cards: int
    reds: int  # of the last rank
    blacks: int
    moves: int
    playable: int  # cards of the pack that are Aces or fit on one of these


@cache
def _face_up_cards() -> dict[tuple[int, int], Fraction]:
    """The chance of each number of moves and of playable cards. Hands grow a rank at a time."""
    hands = Counter({_Hand(0, 0, 0, 0, _ACES): 1})
    for rank in range(ACE, KING + 1):
        grown: Counter[_Hand] = Counter()
        for (hand, ways), reds, blacks in product(hands.items(), range(3), range(3)):
            cards = hand.cards + reds + blacks
            moves = reds + blacks if rank == ACE else reds * hand.blacks + blacks * hand.reds
            # A two's children are Aces, which are counted already.
            children = 2 * (bool(reds) + bool(blacks)) if rank > 2 else 0
            if cards <= FACE_UP:
                larger = _Hand(cards, reds, blacks, hand.moves + moves, hand.playable + children)
                grown[larger] += ways * comb(2, reds) * comb(2, blacks)
        hands = grown

    chances: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for hand, ways in hands.items():
        if hand.cards == FACE_UP:
            chances[hand.moves, hand.playable] += Fraction(ways, comb(_PACK, FACE_UP))
    return chances
