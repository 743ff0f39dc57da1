"""A game in progress, divided by who may know what.

A player is handed the View, and the Memory if it remembers. Neither holds an unseen card: only
the Position has the deal.
"""

from typing import Annotated

import numpy as np

from klondike.engine._cards import KINGS, children_of
from klondike.engine._compile import Array, Record, inlined
from klondike.engine._shuffle import column_start
from klondike.game._deal import COLUMNS, STOCK_SIZE
from klondike.game._moves import TRACE_START

UNLIMITED = 0
UNSEEN = -1


class Points(Record):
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


class View(Record):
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


class Memory(Record):
    """The card at each of the stock's places, from the moment it is turned."""

    turned: Annotated[Array, np.int64, STOCK_SIZE]


class Position(Record):
    visible: View
    memory: Memory
    deal: Annotated[Array, np.uint8, 52]
    points: Points
    score: int
    moves: int
    trace: Annotated[np.uint64, np.uint64]


@inlined
def lay_out(position: Position, deal: Array) -> None:
    """Start a game, under the rules that the position already holds."""
    view = position.visible
    for place in range(52):
        position.deal[place] = deal[place]
    for place in range(STOCK_SIZE):
        position.memory.turned[place] = UNSEEN

    view.face_up = 0
    for column in range(COLUMNS):
        view.runs[column] = 1 << deal[column_start(column) + column]
        view.face_down[column] = column
        view.face_up |= view.runs[column]
    view.tops = view.bases = view.face_up
    view.covering = view.bases ^ view.runs[0]
    view.home = view.spaces = view.waste = view.waste_top = 0
    view.stock = (1 << STOCK_SIZE) - 1
    view.passes = view.idle_passes = 1
    update_welcome(view)

    position.score = -position.points.stake
    position.moves = 0
    position.trace = np.uint64(TRACE_START)


@inlined
def update_welcome(view: View) -> None:
    view.welcome = children_of(view.tops) | (KINGS if view.spaces else 0)


@inlined
def columns_showing(view: View, cards: int) -> int:
    """The set of columns in which any of these cards is face up."""
    columns = 0
    for column in range(COLUMNS):
        columns |= (view.runs[column] & cards != 0) << column
    return columns


@inlined
def add_to_score(position: Position, points: int) -> None:
    score = position.score + points
    position.score = max(score, 0) if position.points.floored else score
