"""Room on the tableau, counted by kind.

Twins are one *kind*: they take the same children, and a child can slide from one to the other. So
it never matters which child lies on which, only how many of each there are. A set of kinds is a
set of cards that holds both twins.
"""

from klondike._engine.cards import ALL_CARDS, CLUBS, other_colour, twins_of
from klondike._engine.compile import inlined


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
def suit_from(card: int) -> int:
    """This card and the higher ones of its suit."""
    return (CLUBS & ALL_CARDS >> card) << card


@inlined
def suit_up_to(card: int) -> int:
    return CLUBS << (card & 3) & (2 << card) - 1


@inlined
def safe_for_home(home: int, returns: int) -> int:
    """Cards that no line needs on the tableau once their turn comes (Blake and Gent)."""
    both_opposites = other_colour(pairs_in(home))
    # Any child could go home itself, and so could any grandchild.
    safe = (both_opposites << 8 | 0xFF) & ((twins_of(home) & ALL_CARDS >> 12) << 12 | 0xFFF)
    # Children that are home need no parent, unless they may come back.
    return safe if returns else safe | both_opposites << 4
