"""What players have in common: the order they scan in, where they put a card, how they stop."""

from klondike._engine.bits import highest, lowest
from klondike._engine.cards import lying_on, next_for_foundation, twins_of
from klondike._engine.compile import code_of, inlined
from klondike._engine.moves import DRAW, HOME, REDEAL, card_move, columns_taking
from klondike._engine.position import Visible, columns_showing
from klondike._engine.stock import on_last_pass
from klondike._game.deal import COLUMNS
from klondike._game.outcome import Ending

# A player stops by answering with one of these: the complement of its ending's code.
WON = ~code_of(Ending.WON)
NO_PROGRESS = ~code_of(Ending.NO_PROGRESS)
NO_PASSES_LEFT = ~code_of(Ending.NO_PASSES_LEFT)
REPEATED_POSITION = ~code_of(Ending.REPEATED_POSITION)
MOVE_CAP = ~code_of(Ending.MOVE_CAP)

NO_MOVE = ~len(Ending)  # this rule has nothing to offer; the next may


@inlined
def first_of(visible: Visible, cards: int, longest_first: bool) -> int:
    """The face-up card that a scan meets first: by column, then the deepest.

    Columns with the most face-down cards come first if `longest_first`; ties go to the left.
    """
    if cards & (cards - 1) == 0:
        return lowest(cards)
    best = 0
    for column in range(COLUMNS):
        urgency = (visible.face_down[column] * 8 if longest_first else 0) + 7 - column
        best = max(best, urgency if visible.runs[column] & cards else 0)
    return highest(visible.runs[7 - (best & 7)] & cards)


@inlined
def send_home(card: int) -> int:
    return card_move(card, HOME)


@inlined
def build(visible: Visible, card: int) -> int:
    """Put a card on the leftmost column that takes it."""
    return card_move(card, lowest(columns_taking(visible, card)))


@inlined
def freeable(visible: Visible) -> int:
    """Cards that could go home if the card on them slid across to their twin."""
    return (
        visible.face_up & ~visible.tops & next_for_foundation(visible.home) & twins_of(visible.tops)
    )


@inlined
def uncover(visible: Visible, card: int) -> int:
    """Move the part of a run that lies on this card."""
    run = visible.runs[lowest(columns_showing(visible, 1 << card))]
    return build(visible, highest(lying_on(run, card)))


@inlined
def turn_stock(visible: Visible, most_idle_passes: int) -> int:
    """Draw or redeal, or stop after `most_idle_passes` whole passes in which no card moved."""
    if visible.stock:
        return DRAW
    if on_last_pass(visible):
        return NO_PASSES_LEFT
    if visible.idle_passes >= most_idle_passes or visible.waste == 0:
        return NO_PROGRESS
    return REDEAL
