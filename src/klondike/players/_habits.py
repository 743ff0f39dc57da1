"""What players have in common: the order they scan in, where they put a card, how they stop."""

from klondike.engine._bits import highest, lowest
from klondike.engine._cards import lying_on, next_for_foundation, twins_of
from klondike.engine._compile import inlined
from klondike.engine._moves import DRAW, HOME, REDEAL, card_move, columns_taking
from klondike.engine._position import View, columns_showing
from klondike.engine._stock import on_last_pass
from klondike.game._deal import COLUMNS
from klondike.game._outcome import Ending

# A player stops by answering with one of these, which index ENDINGS from its end.
ENDINGS = tuple(Ending)
WON, NO_PROGRESS, NO_PASSES_LEFT, REPEATED_POSITION, MOVE_CAP, _ = range(-len(ENDINGS), 0)

NO_MOVE = WON - 1  # this rule has nothing to offer; the next may


@inlined
def first_of(view: View, cards: int, longest_first: bool) -> int:
    """The face-up card that a scan meets first: by column, then the deepest.

    Columns with the most face-down cards come first if `longest_first`; ties go to the left.
    """
    if cards & (cards - 1) == 0:
        return lowest(cards)
    best = 0
    for column in range(COLUMNS):
        urgency = (view.face_down[column] * 8 if longest_first else 0) + 7 - column
        best = max(best, urgency if view.runs[column] & cards else 0)
    return highest(view.runs[7 - (best & 7)] & cards)


@inlined
def send_home(card: int) -> int:
    return card_move(card, HOME)


@inlined
def build(view: View, card: int) -> int:
    """Put a card on the leftmost column that takes it."""
    return card_move(card, lowest(columns_taking(view, card)))


@inlined
def freeable(view: View) -> int:
    """Cards that could go home if the card on them slid across to their twin."""
    return view.face_up & ~view.tops & next_for_foundation(view.home) & twins_of(view.tops)


@inlined
def uncover(view: View, card: int) -> int:
    """Move the part of a run that lies on this card."""
    run = view.runs[lowest(columns_showing(view, 1 << card))]
    return build(view, highest(lying_on(run, card)))


@inlined
def turn_stock(view: View, patience: int) -> int:
    """Draw or redeal, or stop after `patience` whole passes in which no card moved."""
    if view.stock:
        return DRAW
    if on_last_pass(view):
        return NO_PASSES_LEFT
    if view.idle_passes >= patience or view.waste == 0:
        return NO_PROGRESS
    return REDEAL
