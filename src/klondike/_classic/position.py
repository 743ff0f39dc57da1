"""A position packed into sets of cards, and making moves in it.

It is divided by who may know what. A player is handed what is Visible, and the Memory if it
remembers. Neither holds an unseen card: only the PackedPosition has the deal.
"""

from typing import Annotated

import numpy as np

from klondike._classic.cards import KINGS, children_of, lying_on, parents_of
from klondike._classic.shuffle import STOCK_START, column_start
from klondike._game.deal import COLUMNS, STOCK_SIZE
from klondike._game.moves import MOVE_NUMBERS, TRACE_PRIME, TRACE_START, StockMove
from klondike._kernels.bits import count, highest, lowest, without_lowest
from klondike._kernels.compile import Array, Struct, inlined

UNLIMITED = 0
UNSEEN = -1

# A move is its number in the referee's list of all moves.
DRAW = MOVE_NUMBERS[StockMove.DRAW]
REDEAL = MOVE_NUMBERS[StockMove.REDEAL]
HOME = -1  # as a destination, beside columns 0 to 6

MOST_MOVES = 64  # on one table: 2 cards a column or 4 Kings a space, 4 cards home, a stock move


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
    """The sight, and each hidden card that it has shown. Any other is UNSEEN."""

    top_only: int
    undo: int
    turned: Annotated[Array, np.int64, STOCK_SIZE]  # by the stock's places
    holes: int  # the places that are still UNSEEN
    face_down: Annotated[Array, np.int8, STOCK_START]  # by their places in the deal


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
    for place in range(STOCK_START):
        position.memory.face_down[place] = UNSEEN

    visible.face_up = 0
    for column in range(COLUMNS):
        visible.runs[column] = 1 << deal[column_start(column) + column]
        visible.face_down[column] = column
        visible.face_up |= visible.runs[column]
    visible.tops = visible.bases = visible.face_up
    visible.covering = visible.bases ^ visible.runs[0]
    visible.home = visible.spaces = visible.waste = visible.waste_top = 0
    visible.stock = position.memory.holes = (1 << STOCK_SIZE) - 1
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


# The stock and the waste
#
# Their cards never change order, so each pile is a set of the stock's 24 places. The next card to
# be drawn is the stock's lowest place, and the top of the waste is the waste's highest.


@inlined
def on_last_pass(visible: Visible) -> bool:
    return visible.passes == visible.pass_limit


@inlined
def can_redeal(visible: Visible) -> bool:
    return visible.stock == 0 and visible.waste != 0 and not on_last_pass(visible)


@inlined
def draw(position: PackedPosition) -> None:
    visible = position.visible
    left_to_turn = visible.draw
    while True:
        place = lowest(visible.stock)
        visible.stock &= visible.stock - 1
        visible.waste |= 1 << place
        left_to_turn -= 1
        if left_to_turn == 0 or visible.stock == 0:
            visible.waste_top = _show(position, place)
            return
        if not position.memory.top_only:
            _show(position, place)


@inlined
def _show(position: PackedPosition, place: int) -> int:
    """Let the player see a card of the stock, and return it as a set."""
    card: int = position.deal[STOCK_START + place]
    position.memory.turned[place] = card
    position.memory.holes &= ~(1 << place)
    return 1 << card


@inlined
def redeal(position: PackedPosition) -> None:
    visible = position.visible
    visible.stock = visible.waste
    visible.waste = visible.waste_top = 0
    visible.passes += 1
    visible.idle_passes += 1
    if visible.passes > position.points.free_passes:
        add_to_score(position, position.points.redeal)


@inlined
def lift_from_waste(position: PackedPosition) -> None:
    visible = position.visible
    visible.waste ^= 1 << highest(visible.waste)
    visible.waste_top = _show(position, highest(visible.waste)) if visible.waste else 0


@inlined
def left_by_a_draw(stock: int, cards_a_draw: int) -> int:
    for _ in range(cards_a_draw):
        stock = without_lowest(stock)
    return stock


@inlined
def shown_by_drawing(stock: int, cards_a_draw: int) -> int:
    """The places that come to the top of the waste as this stock is drawn to its end."""
    shown = 1 << highest(stock) if stock else 0
    while stock:
        for _ in range(cards_a_draw - 1):
            stock = without_lowest(stock)
        shown |= stock & -stock
        stock = without_lowest(stock)
    return shown


@inlined
def reachable(stock: int, waste: int, cards_a_draw: int) -> tuple[int, int]:
    """The places that drawing alone can play: in this pass, and only after a redeal."""
    now = shown_by_drawing(stock, cards_a_draw) | (1 << highest(waste) if waste else 0)
    return now, shown_by_drawing(stock | waste, cards_a_draw) & ~now if waste else 0


@inlined
def has_free_look(visible: Visible, memory: Memory) -> bool:
    if memory.holes == 0 or visible.pass_limit != UNLIMITED:
        return False
    return trip_shows(visible.stock, visible.waste, memory.holes, visible.draw, memory.top_only)


@inlined
def trip_shows(stock: int, waste: int, holes: int, cards_a_draw: int, top_only: int) -> bool:
    """Would drawing on show a hole, while a later pass shows again all that this one can?"""
    shown = shown_by_drawing(stock | waste, cards_a_draw) if top_only else stock | waste
    is_in_step = stock == 0 or count(waste) % cards_a_draw == 0
    return is_in_step and holes & shown != 0


# Making moves


@inlined
def card_move(card: int, destination: int) -> int:
    return card * 8 + destination + 1


@inlined
def card_of(move: int) -> int:
    return move >> 3


@inlined
def destination_of(move: int) -> int:
    return (move & 7) - 1


@inlined
def columns_taking(visible: Visible, card: int) -> int:
    if 1 << card & KINGS:
        return visible.spaces
    return columns_showing(visible, parents_of(1 << card) & visible.tops)


@inlined
def make(position: PackedPosition, move: int) -> None:
    """Make a move, unchecked."""
    if move == DRAW:
        draw(position)
    elif move == REDEAL:
        redeal(position)
    else:
        _move_cards(position, card_of(move), destination_of(move))
    position.moves += 1
    position.trace = (position.trace ^ np.uint64(move)) * np.uint64(TRACE_PRIME)


@inlined
def _move_cards(position: PackedPosition, card: int, destination: int) -> None:
    visible, points = position.visible, position.points
    going_home = destination == HOME
    cards = 1 << card
    earned = points.to_foundation if going_home else 0

    if cards & visible.face_up:
        if cards & visible.covering:
            earned += (
                points.turn_up_by_foundation_move if going_home else points.turn_up_by_tableau_move
            )
        cards = _lift_from_column(position, card)
    elif cards & visible.waste_top:
        earned += 0 if going_home else points.waste_to_tableau
        lift_from_waste(position)
    else:
        earned += points.from_foundation
        visible.home ^= cards

    if going_home:
        visible.home |= cards
    else:
        _place_on_column(visible, card, cards, destination)
    visible.idle_passes = 0
    update_welcome(visible)
    add_to_score(position, earned)


@inlined
def _lift_from_column(position: PackedPosition, card: int) -> int:
    """Take up a card with all that lies on it, and turn up what it uncovers."""
    visible = position.visible
    column = lowest(columns_showing(visible, 1 << card))
    cards = 1 << card | lying_on(visible.runs[column], card)
    left = visible.runs[column] ^ cards
    if left == 0:
        visible.bases &= ~cards
        visible.covering &= ~cards
        if visible.face_down[column]:
            visible.face_down[column] -= 1
            place = column_start(column) + visible.face_down[column]
            position.memory.face_down[place] = position.deal[place]  # it may be taken back
            left = 1 << position.deal[place]
            visible.bases |= left
            visible.covering |= left if visible.face_down[column] else 0
        else:
            visible.spaces |= 1 << column
    visible.runs[column] = left
    visible.face_up = visible.face_up & ~cards | left
    visible.tops = visible.tops & ~cards | left & -left
    return cards


@inlined
def _place_on_column(visible: Visible, card: int, cards: int, column: int) -> None:
    run = visible.runs[column]
    visible.bases |= 0 if run else 1 << card
    visible.spaces &= ~(1 << column)
    visible.runs[column] = run | cards
    visible.face_up |= cards
    visible.tops = visible.tops & ~run | cards & -cards
