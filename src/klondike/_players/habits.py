"""What the compiled players share: how they scan, place a card, stop, and roll dice."""

from typing import Annotated

import numpy as np

from klondike._classic.cards import lying_on, next_for_foundation, twins_of
from klondike._classic.position import (
    DRAW,
    HOME,
    REDEAL,
    Visible,
    card_move,
    columns_showing,
    columns_taking,
    on_last_pass,
)
from klondike._game.deal import COLUMNS
from klondike._game.outcome import Ending
from klondike._kernels.bits import highest, lowest, scramble
from klondike._kernels.compile import Struct, code_of, inlined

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
def draw_on(visible: Visible) -> int:
    return DRAW if visible.stock else REDEAL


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


# Random numbers, from a SplitMix64 stream


class RandomState(Struct):
    state: Annotated[np.uint64, np.uint64]


@inlined
def seed_random_state(random_state: RandomState, visible: Visible, stream: int) -> None:
    """Start from the seven opening cards, never the seed, which would give away the rest."""
    random_state.state = scramble(stream)
    for run in visible.runs:
        random_state.state = scramble(random_state.state ^ np.uint64(run))


@inlined
def roll(random_state: RandomState, sides: int) -> int:
    """A random number from 0 to sides - 1."""
    random_state.state += np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(scramble(random_state.state) % np.uint64(sides)))
