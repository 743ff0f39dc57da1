"""Sets of cards. A card's number is its place in the unshuffled pack, and also its bit:

    bit   51 50 49 48  ...   7  6  5  4   3  2  1  0
    card  KD KS KH KC  ...  2D 2S 2H 2C  AD AS AH AC

So red cards have odd numbers, and the deepest card of a run is its highest bit. A card's *twin*
has its rank and colour, its *children* are the two that fit on it, and its *parents* the two
that it fits on.
"""

from klondike._engine.compile import inlined

ALL_CARDS = (1 << 52) - 1
ACES = 0xF
TWOS_AND_THREES = ACES << 4 | ACES << 8
KINGS = ACES << 48

CLUBS = ALL_CARDS // 0xF
_BLACK = CLUBS * 0b0101
_CLUBS_AND_HEARTS = CLUBS * 0b0011


@inlined
def twins_of(cards: int) -> int:
    return (cards & _CLUBS_AND_HEARTS) << 2 | (cards >> 2) & _CLUBS_AND_HEARTS


@inlined
def other_colour(cards: int) -> int:
    """Clubs for hearts, and spades for diamonds."""
    return (cards & _BLACK) << 1 | (cards >> 1) & _BLACK


@inlined
def opposites_of(cards: int) -> int:
    """The cards of the same rank and the other colour."""
    return other_colour(cards | twins_of(cards))


@inlined
def children_of(cards: int) -> int:
    return opposites_of(cards) >> 4


@inlined
def parents_of(cards: int) -> int:
    return opposites_of(cards) << 4 & ALL_CARDS


@inlined
def next_for_foundation(home: int) -> int:
    return (home << 4 | ACES) & ~home & ALL_CARDS


@inlined
def foundation_tops(home: int) -> int:
    return home & ~(home >> 4)


@inlined
def lying_on(run: int, card: int) -> int:
    """The cards of a run that lie on this one."""
    return run & ((1 << card) - 1)
