"""Sets of cards, and the room that they leave on the tableau.

A card's number is its place in the unshuffled pack, and also its bit:

    bit   51 50 49 48  ...   7  6  5  4   3  2  1  0
    card  KD KS KH KC  ...  2D 2S 2H 2C  AD AS AH AC

So red cards have odd numbers, and the deepest card of a run is its highest bit. A card's *twin* has
its rank and colour, its *children* are the two that fit on it, and its *parents* the two that it
fits on.
"""

from klondike._kernels.compile import inlined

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


@inlined
def suit_from(card: int) -> int:
    """This card and the higher ones of its suit."""
    return (CLUBS & ALL_CARDS >> card) << card


@inlined
def suit_up_to(card: int) -> int:
    return CLUBS << (card & 3) & (2 << card) - 1


# Room on the tableau, counted by kind
#
# Twins are one *kind*: they take the same children, and a child can slide from one to the other. So
# it never matters which child lies on which, only how many of each there are. A set of kinds is a
# set of cards that holds both twins.


@inlined
def kinds_of(cards: int) -> int:
    return cards | twins_of(cards)


@inlined
def pairs_in(cards: int) -> int:
    return cards & twins_of(cards)


@inlined
def _outnumbering(these: int, those: int) -> int:
    """The kinds of which `these` has more cards than `those`."""
    return kinds_of(these) & ~kinds_of(those) | pairs_in(these) & ~pairs_in(those)


@inlined
def _slots_filled_by(built: int) -> int:
    return other_colour(built) << 4 & ALL_CARDS


@inlined
def open_kinds(face_up: int, built: int) -> int:
    """Kinds with a card that nothing need lie on: it can take a child, or go home."""
    return _outnumbering(face_up, _slots_filled_by(built))


@inlined
def overfull_kinds(face_up: int, built: int) -> int:
    return _outnumbering(_slots_filled_by(built), face_up)


@inlined
def fitting_on(kinds: int) -> int:
    return other_colour(kinds) >> 4


@inlined
def safe_for_home(home: int, returns: int) -> int:
    """Cards that no line needs on the tableau once their turn comes (Blake and Gent)."""
    both_opposites = other_colour(pairs_in(home))
    # Any child could go home itself, and so could any grandchild.
    safe = (both_opposites << 8 | 0xFF) & ((twins_of(home) & ALL_CARDS >> 12) << 12 | 0xFFF)
    # Children that are home need no parent, unless they may come back.
    return safe if returns else safe | both_opposites << 4
