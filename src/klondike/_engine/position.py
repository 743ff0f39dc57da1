"""A position packed into sets of cards, and divided by who may know what.

A player is handed what is Visible, and the Memory if it remembers. Neither holds an unseen card:
only the PackedPosition has the deal.
"""

from typing import Annotated

import numpy as np

from klondike._engine.cards import KINGS, children_of
from klondike._engine.compile import Array, Struct, inlined
from klondike._engine.shuffle import column_start
from klondike._game.deal import COLUMNS, STOCK_SIZE
from klondike._game.moves import TRACE_START

UNLIMITED = 0
UNSEEN = -1


class Points(Struct):
    """The fields of the referee's Scoring."""

    to_foundation: int
    from_foundation: int
    waste_to_tableau: int
    turn_up_by_tableau_move: int
    turn_up_by_foundation_move: int
    redeal: int
    free_passes: int
    stake: int
    floored: int


class Visible(Struct):
    """The rules, and what shows now. Columns count from 0."""

    draw: int
    pass_limit: int
    returns: int

    runs: Annotated[Array, np.int64, COLUMNS]  # each column's face-up cards
    face_down: Annotated[Array, np.int64, COLUMNS]  # how many cards lie under each run
    home: int
    waste_top: int  # a set of one card, or of none

    # The stock's 24 places are numbered in drawing order; these sets of places name no card.
    stock: int
    waste: int

    passes: int
    idle_passes: int  # passes begun since a card last moved

    # Summaries of the runs, kept up to date because every decision needs them.
    face_up: int
    tops: int  # the cards that nothing lies on
    bases: int  # the deepest card of each run
    covering: int  # the bases that lie on a face-down card
    spaces: int  # a set of columns
    welcome: int  # the cards that some column would take


class Memory(Struct):
    """The card at each of the stock's places, from the moment it is turned."""

    turned: Annotated[Array, np.int64, STOCK_SIZE]


class PackedPosition(Struct):
    visible: Visible
    memory: Memory
    deal: Annotated[Array, np.uint8, 52]
    points: Points
    score: int
    moves: int
    trace: Annotated[np.uint64, np.uint64]


@inlined
def lay_out(position: PackedPosition, deal: Array) -> None:
    """Start a game, under the rules that the position already holds."""
    visible = position.visible
    for place in range(52):
        position.deal[place] = deal[place]
    for place in range(STOCK_SIZE):
        position.memory.turned[place] = UNSEEN

    visible.face_up = 0
    for column in range(COLUMNS):
        visible.runs[column] = 1 << deal[column_start(column) + column]
        visible.face_down[column] = column
        visible.face_up |= visible.runs[column]
    visible.tops = visible.bases = visible.face_up
    visible.covering = visible.bases ^ visible.runs[0]
    visible.home = visible.spaces = visible.waste = visible.waste_top = 0
    visible.stock = (1 << STOCK_SIZE) - 1
    visible.passes = visible.idle_passes = 1
    update_welcome(visible)

    position.score = -position.points.stake
    position.moves = 0
    position.trace = np.uint64(TRACE_START)


@inlined
def update_welcome(visible: Visible) -> None:
    visible.welcome = children_of(visible.tops) | (KINGS if visible.spaces else 0)


@inlined
def columns_showing(visible: Visible, cards: int) -> int:
    """The set of columns in which any of these cards is face up."""
    columns = 0
    for column in range(COLUMNS):
        columns |= (visible.runs[column] & cards != 0) << column
    return columns


@inlined
def add_to_score(position: PackedPosition, points: int) -> None:
    score = position.score + points
    position.score = max(score, 0) if position.points.floored else score
